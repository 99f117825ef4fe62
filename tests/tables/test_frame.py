import random

import numpy as np
import pandas as pd
import pytest

import treelab as tl
from treelab.tables import long_files
from treelab.tables.numbers import number

STYLES = {  # delimiter, and how an amount is written
    "plain": (",", "{:.2f}".format),
    "dollars": (",", lambda x: f'"{"-" * (x < 0)}${abs(x):,.2f}"'),
    "accounting": ("\t", lambda x: f"(£{-x:,.2f})" if x < 0 else f" £{x:,.2f} "),
    "comma": (";", lambda x: f"{x:.2f}".replace(".", ",")),
    "euros": (";", lambda x: f"{x:,.2f} €".translate(str.maketrans(",.", ".,"))),
    "french": (";", lambda x: f"{x:,.2f}".translate(str.maketrans(",.", "\u202f,"))),
    "swiss": (";", lambda x: f"CHF {x:,.2f}".replace(",", "'")),
}


def table(rows, style="plain"):
    """The lines of a file, and the frame that they stand for."""
    rng, (delimiter, write) = random.Random(rows), STYLES[style]
    data = [
        [rng.randint(-(10**5), 10**7) / 100, rng.randint(18, 90), rng.choice(["None", "NA", "2"])]
        for _ in range(rows)
    ]
    lines = [["amount", "age", "cover"]] + [[write(a), str(b), c] for a, b, c in data]
    expected = pd.DataFrame(data, columns=lines[0]).astype({"cover": "category"})
    return [delimiter.join(line) for line in lines], expected


def assert_same(read, expected):
    pd.testing.assert_frame_equal(read, expected, check_exact=True, check_categorical=False)


@pytest.mark.parametrize("rows", [40, 1500])
@pytest.mark.parametrize("style", STYLES)
def test_every_way_of_writing_amounts(saved, style, rows):
    lines, expected = table(rows, style)
    assert_same(tl.read_table(saved("\n".join(lines))), expected)


@pytest.mark.parametrize("place", [5, 1200, 1501])
@pytest.mark.parametrize("extra", ["", ",,", "  ", "amount,age,cover", "South\namount,age,cover"])
def test_clutter_anywhere_changes_nothing(saved, extra, place):
    lines, expected = table(1500)
    lines.insert(place, extra)
    assert_same(tl.read_table(saved("Claims\n\n" + "\n".join(lines))), expected)


@pytest.mark.parametrize("rows", [40, 1500])
@pytest.mark.parametrize("footer", ["Total,2000,", "Source: our records", "Total,1,2\nEND,,"])
def test_footers_are_skipped_and_named(saved, footer, rows):
    lines, expected = table(rows)
    read = tl.read_table(saved("\n".join([*lines, footer])))
    assert_same(read, expected)
    assert str(rows + 2) in read.attrs["notes"][0]


@pytest.mark.parametrize("seed", range(40))
def test_the_quick_and_careful_readers_agree(saved, monkeypatch, seed):
    rng = random.Random(seed)
    lines, _ = table(60, rng.choice(["plain", "comma"]))
    delimiter = lines[0][6]
    odd = ["", " ", "NA", "inf", "nan", "-", "1.234", "1,5", " 7 ", "1e3", "TRUE", "x", '"a" b']
    for _ in range(2):
        row = rng.randrange(1, len(lines))
        cells = lines[row].split(delimiter)
        cells[rng.randrange(3)] = rng.choice(odd)
        lines[row] = delimiter.join(cells)
    path, outcomes = saved("\n".join(lines)), []
    for head in (10, 1000):
        monkeypatch.setattr(long_files, "HEAD", head)
        try:
            read = tl.read_table(path)
            outcomes.append((read.to_csv(), read.attrs))
        except ValueError as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1] or "quotation mark" in outcomes[1]


@pytest.mark.parametrize(("rows", "line"), [(5, 3), (40, 7), (1500, 1400)])
def test_a_stray_word_is_reported_with_its_cures(saved, rows, line):
    lines, _ = table(rows)
    lines[line - 1] = "unknown,30,None"
    path = saved("\n".join(lines))
    with pytest.raises(ValueError, match=f"line {line}, column 'amount': 'unknown' cannot be"):
        tl.read_table(path)
    assert np.isnan(tl.read_table(path, missing="Unknown").amount[line - 2])
    assert tl.read_table(path, text="amount").amount[line - 2] == "unknown"
    assert list(tl.read_table(path, drop="AMOUNT")) == ["age", "cover"]


@pytest.mark.parametrize("late", ["3", "NA"])
def test_a_long_file_with_few_different_values_loses_none(saved, late):
    path = saved("code,paid,n,m\n" + "007,TRUE,1,5\n1.50,FALSE,2,6\n" * 400 + f"007,TRUE,{late},5")
    read = tl.read_table(path, text="code")
    assert read.iloc[:2].to_numpy().tolist() == [["007", "TRUE", 1, 5], ["1.50", "FALSE", 2, 6]]
    assert read.isna().sum().sum() == (late == "NA")


def test_gaps_among_numbers_and_codes_for_missing(saved):
    read = tl.read_table(saved("a,b\n1,x\nN/A,\n-999,?\n,x\n"), missing=["-999", "?"])
    assert read.isna().to_numpy().T.tolist() == [[0, 1, 1, 1], [0, 1, 1, 0]]
    assert read.attrs["notes"] == ["In 'a', 'N/A' is read as missing (1 row)."]


def test_case_and_padding_do_not_make_new_categories(saved):
    read = tl.read_table(saved("a,b\n1,not fire \n2,Not  Fire\n3,not fire\n4, fire\n"))
    assert read.b.tolist() == ["not fire"] * 3 + ["fire"]
    assert "'Not  Fire' is read as 'not fire'" in read.attrs["notes"][0]


def test_an_unclear_decimal_mark_is_asked_for(saved):
    path = saved("a;b\n1.234;x\n12.500;y\n")
    with pytest.raises(ValueError, match="line 2, column 'a': '1.234' could be 1.234 or 1234"):
        tl.read_table(path)
    assert tl.read_table(path, decimal=",").a.tolist() == [1234, 12500]
    assert tl.read_table(path, decimal=".").a.tolist() == [1.234, 12.5]


@pytest.mark.parametrize("copies", [1, 1500])
def test_another_column_can_settle_the_decimal_mark(saved, copies):
    read = tl.read_table(saved("a;b\n" + "1.234;0,5\n" * copies))
    assert read.iloc[-1].tolist() == [1234, 0.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n12%,x\n15,y\n", "line 3, column 'a': '15' has no percent sign"),
        ("a,b\n$12,x\n€15,y\n", "one currency"),
        ("a,b\n", "no rows"),
    ],
)
def test_refusals(saved, text, message):
    with pytest.raises(ValueError, match=message):
        tl.read_table(saved(text))


@pytest.mark.parametrize(
    ("cell", "value"),
    [("7%", 0.07), ("−5", -5), ("5-", -5), ("$ -", 0), ("12,34,567", 1234567), ("1E-3", 0.001)]
    + [(cell, None) for cell in ["1,23", "(5", "3 to 4", "1-2", "inf", "1e999", "1" * 16, "1_0"]],
)
def test_numbers(cell, value):
    assert number(cell) == value


def test_a_point_is_doubtful_in_a_workbooks_text_but_not_in_its_numbers(tmp_path):
    path = tmp_path / "book.xlsx"
    pd.DataFrame({"amount": [450, 19.205], "cover": ["a", "b"]}).to_excel(path, index=False)
    assert tl.read_table(path)["amount"].tolist() == [450, 19.205]
    pd.DataFrame({"amount": ["450", "19.205"], "cover": ["a", "b"]}).to_excel(path, index=False)
    with pytest.raises(ValueError, match="could be 19.205 or 19205"):
        tl.read_table(path)
    assert tl.read_table(path, decimal=",")["amount"].tolist() == [450, 19205]
