"""Marks, overrides, feedback and the report."""

import re
import subprocess
import sys

import pytest

ROSTER = "id,name\na,Ann\nb,Bo\nc,Cy\n"


def with_odds(course, student_id):
    return course.notebook(student_id, q1="{}/{}".format(*course.counts(student_id, 1)), q3="0.25")


def test_named_mistakes_and_partial_credit(course):
    (row,) = course.grade({"a.ipynb": with_odds(course, "a")})
    assert list(row)[:9] == ["id", "name", "status", "score", "max_score", "q1", "q2", "q3", "q4"]
    assert list(row.values())[2:9] == ["graded", "6", "10", "1", "1", "0", "4"]
    page = course.page(row["feedback"])
    assert "Those are the odds." in page and "<b>unadjusted</b>" in page and "6 out of 10" in page


def test_solutions_only_on_request(course):
    files = {"a.ipynb": with_odds(course, "a")}
    for solutions in (False, True, False):
        page = course.page(course.grade(files, solutions=solutions)[0]["feedback"])
        assert ("Weight the odds by four." in page, "4/7" in page) == (solutions, solutions)


def test_the_report(course):
    files = {"a": with_odds(course, "a"), "b": course.notebook("b", q3="0.25")}
    course.grade(files, ROSTER)
    words = " ".join(re.sub("<[^>]+>", " ", course.page("report.html")).split())
    assert "2 graded, 1 missing." in words
    assert "Mean 6.50 and median 6.5, out of 10. Lowest 6, highest 7." in words
    assert "3 fixed 0% 0 2 0 0 1 share 75% 1 1 0 0" in words
    assert re.search("advice 2 3 unadjusted .* 1 1 odds : Those are the odds", words)


def test_students_text_stays_text(course):
    markup, formula = "<script>alert(1)</script>", "=SUM(A1)"
    files = {"=a<img src=x>.ipynb": course.notebook(formula, q1=repr(markup)), "b": b""}
    files["c"] = course.notebook(markup)
    course.grade(files, f'id,name\n{formula},"@{markup}"\n', as_zip=True)
    for page in course.out.rglob("*.html"):
        assert not re.search("<script|<img", page.read_text(encoding="utf-8"))
    assert "&lt;script&gt;" in course.page("report.html")
    for name in ("grades.csv", "canvas.csv", "moodle.csv"):
        cells = [cell for row in course.sheet(name) for cell in row.values()]
        assert f"'{formula}" in cells and not any(cell.startswith(("=", "@")) for cell in cells)


def test_overrides_survive_a_regrade(course):
    files = {"a": with_odds(course, "a"), "b.pdf": b"%PDF"}
    course.override("A,,3,2.5,right method", "b,,,8,marked by hand")
    for _ in range(2):
        rows = course.grade(files, ROSTER)
        assert [(row["status"], row["score"], row["overridden"]) for row in rows] == [
            ("graded", "8.5", "q3"),
            ("graded", "8", "total"),
            ("missing", "", ""),
        ]
    assert "right method" in course.page(rows[0]["feedback"])


def test_feedback_agrees_with_a_mark_that_was_set(course):
    files = {"a": with_odds(course, "a")}
    assert "part of the points" in course.page(course.grade(files)[0]["feedback"])
    course.override("a,,1,2,the question was unclear", "a,,4,0,copied")
    page = course.page(course.grade(files)[0]["feedback"])
    assert "part of the points" not in page
    assert '"right">2 out of 2' in page and '"wrong">0 out of 4' in page


def test_a_question_that_is_settled_no_longer_needs_a_look(course):
    files = {"a": course.notebook("a", q1="x", q3="y")}
    course.override("a,,1,0,")
    assert course.grade(files)[0]["note"] == "could not read question 3"
    course.override("a,,3,3,")
    assert course.grade(files)[0]["note"] == ""
    assert "Nothing: every file" in course.page("report.html")


@pytest.mark.parametrize("line, score", [("a,,1,15,", "23"), ("a,,,11,", "11")])
def test_more_points_than_are_on_offer_count_with_a_warning(course, line, score):
    course.override(line)
    assert course.grade({"a": course.notebook("a")})[0]["score"] == score
    assert "line 2 gives more than" in course.warnings[0]


def test_an_override_for_everyone_gives_way_to_one_for_a_student(course):
    course.override("a,,q3,1,", "*,,3,3,the question was unclear")
    files = {name: with_odds(course, name) for name in "ab"}
    assert [row["q3"] for row in course.grade(files, ROSTER)] == ["1", "3", ""]


@pytest.mark.parametrize("line", ["z,,1,1,", "c,,1,1,", "a,gone.ipynb,,,", "z,a,,,", ",gone,,1,"])
def test_an_override_that_cannot_apply_is_reported(course, line):
    course.override(line)
    assert course.statuses({"a": course.notebook("a")}, ROSTER)[0] == ("a", "graded", "10")
    assert len(course.warnings) == 1


@pytest.mark.parametrize(
    "line, message",
    [
        ("a,,5,1,", "from 1 to 4"),
        ("a,,1,-1,", "0 or more"),
        ("a,,1,+1,", "the new mark itself"),
        ("a,,1,nan,", "0 or more"),
        ("a,,1,1,5", "If you meant 1.5"),
        ("a,,1,,", "changes nothing"),
        (",,1,1,", "whom it is for"),
        ("*,,,5,", "give a question"),
        ("a,,1,1,\nA,,1,2,", "the same thing"),
    ],
)
def test_a_doubtful_override_is_refused_before_anything_is_written(course, line, message):
    course.override(line)
    with pytest.raises(ValueError, match=message):
        course.grade({"a": course.notebook("a")})
    assert not course.out.exists()


def test_a_misspelt_column_of_overrides_is_refused(course):
    sheet = course.dir / "instructor" / "overrides.csv"
    sheet.write_text("id,qestion,points\na,1,2\n", encoding="utf-8")
    with pytest.raises(ValueError, match="'qestion'"):
        course.grade({"a": course.notebook("a")})


def test_a_mark_for_a_file_that_is_nobodys_is_pointed_out(course):
    course.override(",scan.pdf,,8,")
    assert course.statuses({"scan.pdf": b"%PDF"}, ROSTER)[-1] == ("", "graded", "8")
    assert "reaches no import file" in course.warnings[0]


def test_a_page_from_an_earlier_run_does_not_linger(course):
    course.grade({"x": course.notebook("aa")}, ROSTER)
    (course.out / "feedback" / "mine.html").touch()
    course.override("a,x,,,")
    course.grade(roster=ROSTER)
    names = sorted(path.name for path in (course.out / "feedback").iterdir())
    assert names == ["hw1-a.html", "hw1-b.html", "hw1-c.html", "mine.html"]


def test_the_command_regrades_to_the_same_bytes_and_loads_nothing_heavy(course, monkeypatch):
    files = {"a": with_odds(course, "a"), "x": course.notebook("王"), "c": b"%PDF"}
    course.grade(files, ROSTER)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-X", "importtime", "-m", "treelab", "homework", "grade"]
    command += ["hw", "inbox", "--roster", "roster.csv", "--out", "again"]
    done = subprocess.run(command, cwd=course.folder, capture_output=True, check=True)
    assert b"1 graded, 1 missing, 1 unreadable, 1 check-id" in done.stdout
    assert not re.search(rb"\| +(numpy|pandas|numba|sklearn|matplotlib)\b", done.stderr)

    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    assert contents(course.folder / "again") == contents(course.out)
