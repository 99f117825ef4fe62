import ast
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from treelab.questions import Key, Mistake, marking, read

KEY = Key("number", "4/7", 0.0005, mistakes=(Mistake("odds", "4/3", "Those are odds."),))


@pytest.mark.parametrize(
    "text",
    ["4/7", " 4 / 7 ", "0.5714", ".5714", "0,5714", "57.14%", "57,14 %", "1 - 3/7", "1 \u2212 3/7"]
    + ["(4/3)/(1 + 4/3)", "2^2 \u00f7 7", "5.714E-1", "= 0.5714", "+.571", 4 / 7, Fraction(4, 7)]
    + [read("4/7").shown, "p = 4/7 \u2248 0.5714"],
)
def test_every_way_to_write_the_answer(text):
    assert KEY.mark(text) == (True, True, None, "Correct.")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 - 0.82", Fraction(9, 50)),
        ("\u22123", -3),
        ("-2**2", -4),
        ("007", 7),
        ("1,234.5", 1234.5),
        ("1,234,567", 1234567),
        ("12,5", 12.5),
        ("\u00a350", 50),
        ("0.25 bits", 0.25),
        (0, 0),
        ("4/7 = 0.75", 0.75),
    ],
)
def test_numbers_are_read_exactly(text, value):
    assert read(text).value == value


def test_a_comma_that_could_mean_either_counts_both_ways_and_says_so():
    assert Key("number", "1250").mark("1,250") and Key("number", "5/4").mark("1,250")
    assert "1.25" in read("1,250").shown
    assert not Key("number", "250").mark("0,250")


@pytest.mark.parametrize(
    "text",
    ["", " ", None, ..., "N", "four", "1/0", "0**-1", "1 1/3", "2(3)", "1..2", "1,2,3", "()", "4/"]
    + [
        "nan",
        "inf",
        float("nan"),
        "1j",
        "p >= 0.5",
        "4/7 =",
        "0x10",
        "1_0",
        "7//2",
        "(-1)**.5",
        "2\u00b2",
        "1\u00bd",
        "1\x00",
    ]
    + ["abs(1)", "__import__('os')", "[1]", "True", "1 if 1 else 2", "0.5 or 0.6"]
    + ["9**9**9", "9^9^9", "(9**99)**99", "1e999999999", "1e-999999999", "(1e99**3)**99.5"],
)
def test_unreadable_is_not_wrong_and_says_what_is_wanted(text):
    mark = KEY.mark(text)
    assert (mark.correct, mark.readable, mark.mistake) == (False, False, None)
    assert "such as 0.5714" in mark.feedback


def test_long_and_deep_answers_are_refused():
    for text in ["9" * 10**6, "(" * 10**5, "(" * 199, 10**5000]:
        assert not read(text).readable


def test_no_text_raises():
    rng = Random(0)
    pieces = [*"0123456789.,+-*/^()% e", "**", "99", "\u2212", "\u0663"]
    readings = [read("".join(rng.choices(pieces, k=rng.randint(1, 9)))) for _ in range(5000)]
    assert 500 < sum(reading.readable for reading in readings) < 4500


def test_feedback_on_wrong_answers():
    assert KEY.mark("1.3333") == (False, True, "odds", "Not right. Those are odds.")
    assert "four decimals" in KEY.mark("0.57").feedback
    assert "% sign" in KEY.mark("57.14").feedback
    assert KEY.mark("0.9")[:3] == (False, True, None)


def test_the_tolerance_includes_its_edge():
    key = Key("number", "0.18", 0.0005)
    assert [bool(key.mark(x)) for x in ("0.1794", "0.1795", "0.1805", "0.1806")] == [0, 1, 1, 0]
    assert Key("number", "0.3").mark(0.1 + 0.2)


def test_labels_and_letters():
    label = Key("label", "P", options=("N", "P"))
    assert all(label.mark(text) for text in ["p", " P. ", "'P'", "Positive"])
    assert label.mark("n")[:2] == (False, True)
    assert label.mark("0.2") == (False, False, None, "I could not read that. Type one of: N, P.")
    choice = Key("choice", "B", options=tuple("ABC"), aliases={"I and II": "B", "a": "C"})
    assert all(choice.mark(text) for text in ["b", "(B)", "b)", "i and  ii"])
    assert choice.read("a").value == "A" and not choice.read("A or B").readable


def test_a_damaged_or_newer_key_is_refused():
    data = KEY.to_data()
    for change, cause in [
        ({"version": 2}, "Upgrade"),
        ({"mistakes": [{}]}, "damaged"),
        ({"tolerance": "wide"}, "damaged"),
        ({"tolerance": -1}, "tolerance"),
        ({"answer": "x"}, "cannot be read"),
        ({"form": "essay"}, "form"),
    ]:
        with pytest.raises(ValueError, match=cause):
            Key.from_data(data | change)


def test_a_copy_of_the_module_marks_without_treelab(tmp_path):
    source = Path(marking.__file__).read_text(encoding="utf-8")
    ast.parse(source, feature_version=(3, 10))
    (tmp_path / "marking.py").write_text(source, encoding="utf-8")
    script = (
        "import json, marking; "
        "print(marking.Key.from_data(json.loads(input())).mark('4/3').mistake)"
    )
    command = [sys.executable, "-S", "-E", "-c", script]
    printed = subprocess.check_output(
        command, input=json.dumps(KEY.to_data()), cwd=tmp_path, text=True
    )
    assert printed.strip() == "odds"
