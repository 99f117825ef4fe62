import re
from collections import Counter

import pytest

import treelab as tl
from treelab import pages, questions
from treelab.study import syllabus


def key(mock):
    return "".join(question.answer for question in mock.questions)


@pytest.mark.parametrize("count", [1, 20, 100])
@pytest.mark.parametrize("name", syllabus.BLUEPRINTS)
def test_a_paper_follows_its_blueprint_without_repeating_itself(name, count):
    blueprint = syllabus.BLUEPRINTS[name]
    assert sum(blueprint.weights.values()) == 100
    for seed in range(2):
        paper = tl.exam(name, seed, questions=count).questions
        assert [list(question.choices) for question in paper] == [list("ABCDE")] * count
        assert {question.kind for question in paper} <= set(blueprint.kinds())
        topics = Counter(question.topic for question in paper)
        assert all(abs(topics[t] - count * w / 100) < 1 for t, w in blueprint.weights.items())
        claims = [c for q in paper for c in re.findall(r"\*\*I+\.\*\* (.+)", q.prompt)]
        assert len(set(claims)) == len(claims) and len({q.stem for q in paper}) == count
        if count == 20:
            assert abs(len(claims) / 3 - count * blueprint.concepts) <= 1.5


def test_blueprints_name_real_kinds():
    assert {k for b in syllabus.BLUEPRINTS.values() for k in b.without} <= set(questions.kinds())


def test_a_seed_is_one_paper():
    assert tl.exam("SRM", 3).paper == tl.exam("srm", 3).paper != tl.exam("srm", 4).paper


def test_a_late_answer_does_not_count(clock, scores):
    mock = tl.exam(seed=1, questions=3, minutes=2)
    clock.now = 1000  # the clock starts with the first answer, not with the cell
    mock.answer(1, key(mock)[0])
    clock.now += 59
    assert mock.clock == "1:01"
    clock.now += 61
    with pytest.raises(ValueError, match="over"):
        mock.answer(2, key(mock)[1])
    assert mock.finish().score == mock.finish().score == 1
    assert scores() == [1]


def test_a_sitting_on_paper_is_marked_and_diagnosed(scores):
    mock = tl.exam(seed=1, questions=3)
    trap = mock.questions[1].key.mistakes[0]
    result = mock.mark(f"{key(mock)[0].lower()}, {trap.answer} -")
    assert result.score == 1 and scores() == [1, 0]
    assert trap.advice in result.verdict(1) and result.verdict(2) == "Not answered."


def test_answers_to_another_paper_are_refused(scores):
    with pytest.raises(ValueError, match="not this paper's"):
        tl.exam(seed=1, questions=3).mark("ABC", tl.exam(seed=2, questions=3).paper.code)
    assert scores() == []


@pytest.mark.parametrize("letters", ["AB", "ABCD", "ABF"])
def test_letters_that_do_not_fit_are_refused(letters, scores):
    with pytest.raises(ValueError, match="Give 3 answers"):
        tl.exam(seed=1, questions=3).mark(letters)
    assert scores() == []


@pytest.mark.parametrize(
    "arguments", [{"name": "pa"}, {"questions": 0}, {"questions": 101}, {"minutes": 0}]
)
def test_bad_settings_are_refused(arguments):
    with pytest.raises(ValueError, match="must be"):
        tl.exam(**arguments)


def test_the_printed_paper_stands_alone_and_apart_from_its_key(tmp_path):
    mock = tl.exam(seed=2)
    paper, answers = (f.read_text(encoding="utf-8") for f in mock.save(tmp_path / "mock.html"))
    for question in mock.questions:
        assert pages.html(question.stem) in paper
        assert pages.html(question.solution) in answers
        assert pages.html(question.solution) not in paper
    assert "".join(re.findall("<td>([A-E])</td>", answers.partition("</table>")[0])) == key(mock)
    assert "<math" in answers and not re.search(r"https?:|<script|\\frac", paper + answers)


def test_printing_replaces_nothing_unasked(tmp_path):
    (tmp_path / "mock-key.html").write_text("mine", encoding="utf-8")
    mock = tl.exam(seed=2, questions=1)
    with pytest.raises(ValueError, match="already exists"):
        mock.save(tmp_path / "mock.html")
    with pytest.raises(ValueError, match="For a PDF"):
        mock.save(tmp_path / "mock.pdf")
    assert [file.name for file in tmp_path.iterdir()] == ["mock-key.html"]
    assert mock.save(tmp_path / "mock.html", overwrite=True)[1].stat().st_size > 4
