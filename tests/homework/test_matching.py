"""Whose paper is whose: nobody lost, and nobody given a mark that is in doubt."""

import zipfile
from random import Random

import pytest

from treelab import homework

PLAIN = "id,name\nS1,Jane Doe\nS2,José Roe\nS3,Ann Poe\n"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (77),Final Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Doe, Jane",41,S1,jdoe,A,,
"Roe, José",42,S2,jroe,A,,
"Poe, Ann",43,S3,apoe,B,,
"Student, Test",99,,9f8e7d,A,,
"""
MOODLE = """\
First name,Last name,ID number,Institution,Department,Email address,Course total (Real)
Jane,Doe,S1,,,J.Doe@example.org,-
José,Roe,S2,,,roe@example.org,-
Ann,Poe,S3,,,poe@example.org,-
"""
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade
Participant 7,Jane Doe,J.Doe@example.org,Submitted for grading - 2 hours 5 mins late,
Participant 8,Jane Doe,other@example.org,Submitted for grading,
Participant 9,Ann Poe,poe@example.org,No submission,
"""
MISSING = [("S2", "missing", ""), ("S3", "missing", "")]


def test_a_canvas_download(course):
    files = {
        "doejane_LATE_41_500_hw1.ipynb": course.notebook(" s1"),
        "roejosé_42_501_hw1.pdf": b"%PDF-1.4",
    }
    rows = course.grade(files, CANVAS, as_zip=True)
    assert [(r["id"], r["name"], r["status"], r["score"], r["late"]) for r in rows] == [
        ("S1", "Doe, Jane", "graded", "10", "late"),
        ("S2", "Roe, José", "unreadable", "", ""),
        ("S3", "Poe, Ann", "missing", "", ""),
    ]
    assert (course.out / "canvas.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (77)",
        "    Points Possible,,,,,10",
        '"Doe, Jane",41,S1,jdoe,A,10',
        '"Roe, José",42,S2,jroe,A,',
        '"Poe, Ann",43,S3,apoe,B,',
    ]


def test_the_canvas_assignment_is_found_in_any_case(course):
    course.grade({"a": course.notebook("S1")}, CANVAS.replace("Homework", "HOMEWORK"))
    assert course.sheet("canvas.csv")[1]["HOMEWORK 1 (77)"] == "10"


def test_a_canvas_export_in_another_language_that_passed_through_a_program(course):
    roster = CANVAS.replace("Points Possible", "Puntos posibles").replace(",41,", ",41.0,")
    rows = course.statuses({"doejane_41_500_hw1.ipynb": course.notebook("S1")}, roster)
    assert rows == [("S1", "graded", "10"), *MISSING]


def test_canvas_gets_its_own_id_back_when_the_roster_lacks_it(course):
    course.grade({"doejane_41_500_hw1.ipynb": course.notebook("S1")}, PLAIN)
    assert list(course.sheet("canvas.csv")[1].values()) == ["Jane Doe", "41", "S1", "", "", "10"]


@pytest.mark.parametrize("typed", ["41", "jdoe"])
def test_any_of_a_students_ids_will_do(course, typed):
    rows = course.statuses({"doejane_41_500_hw1.ipynb": course.notebook(typed)}, CANVAS)
    assert rows[0] == (typed, "graded", "10")


@pytest.mark.parametrize("name", ["_file_/hw1.ipynb", "_file/hw1.ipynb", "_file_hw1.ipynb"])
def test_a_moodle_download(course, name):
    rows = course.statuses({f"Jane Doe_7_assignsubmission{name}": course.notebook("S1")}, MOODLE)
    assert rows == [("S1", "graded", "10"), *MISSING]
    assert [list(row.values()) for row in course.sheet("moodle.csv")[:2]] == [
        ["S1", "J.Doe@example.org", "Jane Doe", "10"],
        ["S2", "roe@example.org", "José Roe", ""],
    ]
    with zipfile.ZipFile(course.out / "moodle-feedback.zip") as archive:
        (entry,) = archive.namelist()
        assert entry.split("_")[1:] == ["7", "assignsubmission", "file", "feedback.html"]
        assert b"Jane Doe" in archive.read(entry)


def test_moodles_worksheet_tells_namesakes_apart_and_shows_lateness(course):
    files = {
        "Jane Doe_7_assignsubmission_file/hw1.ipynb": course.notebook("S1"),
        "Jane Doe_8_assignsubmission_file/hw1.ipynb": course.notebook("S4", q3="0"),
    }
    rows = course.grade(files, WORKSHEET)
    assert [(row["id"], row["status"], row["score"], row["late"]) for row in rows] == [
        ("J.Doe@example.org", "graded", "10", "late"),
        ("other@example.org", "graded", "7", ""),
        ("poe@example.org", "missing", "", ""),
    ]
    assert list(course.sheet("moodle.csv")[0].values())[:2] == ["", "J.Doe@example.org"]


@pytest.mark.parametrize(
    "roster, names",
    [
        (CANVAS, ["doejane_41_1_hw.ipynb", "roejose_42_2_hw.ipynb"]),
        (PLAIN, ["doejane_41_1_hw.ipynb", "roejose_42_2_hw.ipynb"]),
        (MOODLE, ["Jane Doe_7_assignsubmission_file_/a", "José Roe_8_assignsubmission_file_/a"]),
    ],
    ids=["canvas", "plain", "moodle"],
)
def test_handing_in_a_friends_paper_does_not_harm_the_friend(course, roster, names):
    rows = course.statuses(dict.fromkeys(names, course.notebook("S1")), roster)
    assert rows == [("S1", "graded", "10"), ("S2", "check-id", "10"), MISSING[1]]
    assert [row["Homework 1"] for row in course.sheet("moodle.csv")] == ["10", "", ""]


def test_a_mistyped_id_is_marked_on_the_paper_that_it_showed(course):
    files = {"hw.ipynb": course.notebook("S11")}
    rows = course.grade(files, PLAIN)
    assert [row["status"] for row in rows] == ["missing"] * 3 + ["check-id"]
    assert rows[3]["score"] == "10" and "may be from S1" in rows[3]["note"]
    course.override("S1,hw.ipynb,,,typing slip")
    assert course.statuses(files, PLAIN) == [("S1", "graded", "10"), *MISSING]


def test_a_sender_who_is_not_on_the_roster_cannot_take_a_place(course):
    rows = course.statuses({"newcomer_77_1_hw.ipynb": course.notebook("S1")}, CANVAS)
    assert rows == [("S1", "missing", ""), *MISSING, ("", "check-id", "10")]


def test_a_file_named_for_someone_else_is_pointed_out(course):
    first, second, _ = course.grade({"S2.ipynb": course.notebook("S1")}, PLAIN)
    assert "named for another student, S2" in first["note"]
    assert (second["status"], second["note"]) == ("missing", "perhaps S2.ipynb")


def test_a_friends_copy_in_a_folder_is_not_set_aside_silently(course):
    files = dict.fromkeys(["hw1 Jane Doe.ipynb", "roe_jose_hw1.ipynb"], course.notebook("S1"))
    first, second, _, copy = course.grade(files, PLAIN)
    assert (first["status"], copy["status"]) == ("graded", "duplicate")
    assert "there is also roe_jose_hw1.ipynb" in first["note"]
    assert (second["status"], second["note"]) == ("missing", "perhaps roe_jose_hw1.ipynb")


def test_a_file_with_no_id_reaches_the_student_in_its_name(course):
    files = {"DoeJane-hw1.pdf": b"%PDF", "Jose\u0301 Roe/hw1.ipynb": course.notebook("")}
    files["hw1.py"] = b'STUDENT_ID = "S3"\nhw.answer(3, 4/7)'
    assert course.statuses(files, PLAIN) == [
        ("S1", "unreadable", ""),
        ("S2", "check-id", ""),
        ("S3", "unreadable", ""),
    ]


def test_no_id_means_no_score(course):
    assert course.statuses({"doejane_41_1_a.ipynb": course.notebook("")}, CANVAS) == [
        ("S1", "check-id", ""),
        *MISSING,
    ]


def test_an_unreadable_file_reaches_its_owner(course):
    files = {"S1.pdf": b"%PDF", "hw.ipynb": course.content(course.notebook("S2"))[:2000]}
    assert [row[1] for row in course.statuses(files, PLAIN)] == ["unreadable"] * 2 + ["missing"]


def test_another_build_is_not_marked_against_this_key(course):
    notebook = course.notebook("S1")
    other = homework.build(course.folder / "hw1.toml", course.folder / "again")
    content = course.content(notebook).replace(
        homework.load(course.dir).build.encode(), other.build.encode()
    )
    (row,) = course.grade({"a.ipynb": content})
    assert (row["status"], row["score"]) == ("unreadable", "") and "another homework" in row["note"]


@pytest.mark.parametrize("roster", [CANVAS, None], ids=["roster", "none"])
def test_the_latest_canvas_upload_counts(course, roster):
    files = {
        "doejane_41_999_hw1.ipynb": course.notebook("S1"),
        "doejane_LATE_41_1000_hw1-1.ipynb": course.notebook("S1", q3="0"),
    }
    first, *_, last = course.grade(files, roster)
    assert (first["status"], first["score"], first["late"]) == ("graded", "7", "late")
    assert "hw1.ipynb, which scores 10" in first["note"]
    assert (last["id"], last["status"]) == ("", "duplicate")


def test_sending_the_same_answers_again_is_not_late(course):
    names = ["doejane_41_1_hw1.ipynb", "doejane_LATE_41_2_hw1.ipynb"]
    first = course.grade(dict.fromkeys(names, course.notebook("S1")), CANVAS)[0]
    assert (first["status"], first["late"], first["note"]) == ("graded", "", "")


def test_extra_files_do_not_displace_the_paper(course):
    files = {
        "doejane_41_1_hw1.ipynb": course.notebook("S1"),
        "doejane_41_2_working.pdf": b"%PDF",
        "doejane_41_3_untouched.ipynb": course.posted.encode(),
    }
    spares = [("", "unreadable", ""), ("", "duplicate", "")]
    assert course.statuses(files, CANVAS) == [("S1", "graded", "10"), *MISSING, *spares]


def test_different_papers_in_no_known_order_wait_for_the_instructor(course):
    files = {"a.ipynb": course.notebook("S1"), "b.ipynb": course.notebook("s1", q3="0")}
    assert [row[1] for row in course.statuses(files)] == ["duplicate"] * 2
    assert course.sheet("canvas.csv")[1]["Homework 1"] == ""
    course.override("S1,b.ipynb,,,")
    assert course.statuses(files) == [("S1", "graded", "7"), ("", "duplicate", "10")]


def test_without_a_roster_two_senders_cannot_share_an_id(course):
    files = dict.fromkeys(["doe_41_1_a.ipynb", "roe_42_2_a.ipynb"], course.notebook("S1"))
    files["poe_43_3_a.ipynb"] = course.notebook("S3")
    assert [row[1] for row in course.statuses(files)] == ["check-id", "check-id", "graded"]
    course.override("S2,roe_42_2_a.ipynb,,0,copied")
    assert course.statuses() == [
        ("S1", "graded", "10"),
        ("S2", "graded", "0"),
        ("S3", "graded", "10"),
    ]
    assert [row["ID"] for row in course.sheet("canvas.csv")[1:]] == ["41", "42", "43"]


def test_without_a_roster_a_class_that_types_canvas_ids_is_held_to_them(course):
    files = {f"x_{k}_{k}_a.ipynb": course.notebook(str(min(k, 43))) for k in range(41, 45)}
    assert [row[:2] for row in course.statuses(files)] == [
        *[(str(k), "graded") for k in (41, 42, 43)],
        ("44", "check-id"),
    ]


def test_names_that_only_look_like_canvass(course):
    files = {f"hw_1_{k}_final.ipynb": course.notebook(f"S{k}") for k in (1, 2, 3)}
    assert [row[1] for row in course.statuses(files, PLAIN)] == ["graded"] * 3


@pytest.mark.parametrize("roster", [PLAIN, WORKSHEET], ids=["another class", "no IDs"])
def test_the_wrong_roster_is_pointed_out(course, roster):
    course.grade({f"{k}.ipynb": course.notebook(f"T{k}") for k in range(3)}, roster)
    assert "No typed ID" in course.warnings[0]


@pytest.mark.parametrize(
    "roster, message",
    [
        ("name,year\nJane,2", "no column of student IDs"),
        ("id,name\n007,Jane\n7,José", "line 3.*both have the ID"),
        ("id,name\n", "lists no students"),
    ],
)
def test_a_roster_that_cannot_be_used(course, roster, message):
    with pytest.raises(ValueError, match=message):
        course.grade({"a.ipynb": course.notebook("7")}, roster)


@pytest.mark.parametrize("roster", [CANVAS, PLAIN, None], ids=["canvas", "plain", "none"])
def test_any_muddle_keeps_every_student_and_file(course, roster):
    contents = [b"%PDF", *(course.notebook(i) for i in ["S1", "S2", "S3", "S9", ""])]
    contents += [course.notebook(i, q3="0") for i in ["S1", "S2"]]
    prefixes = ["doejane_41_", "roejose_42_", "poeann_LATE_43_", "guest_50_", "mail"]
    for seed in range(25):
        rng = Random(seed)
        files = {f"{rng.choice(prefixes)}{k}_hw.ipynb": rng.choice(contents) for k in range(6)}
        rows = course.grade(files, roster, as_zip=True)
        assert sorted(row["file"] for row in rows if row["file"]) == sorted(files)
        assert all(row["score"] == "" for row in rows if row["status"] in ("missing", "unreadable"))
        graded = [row["id"] for row in rows if row["status"] == "graded"]
        assert len(set(graded)) == len(graded) and "" not in graded
        imported = [row["Homework 1"] for row in course.sheet("moodle.csv") if row["Homework 1"]]
        assert imported == [row["score"] for row in rows if row["status"] == "graded"]
        if roster:
            assert [row["id"] for row in rows if row["id"] in ("S1", "S2", "S3")] == [
                "S1",
                "S2",
                "S3",
            ]
