import csv
import subprocess
import sys
from datetime import datetime
from fractions import Fraction

import numpy as np
import openpyxl
import pytest

from treelab.tables import find_column, read_cells, write_csv

ROSTER = [["Name", "ID", "Fee"], ["Müller, Zoë", "00123", "€5"], ["Li, Bo", "00124", ""]]


def as_text(rows, delimiter=",", end="\n"):
    def quoted(cell):
        return f'"{cell}"' if delimiter in cell else cell

    return "".join(delimiter.join(map(quoted, row)) + end for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_every_dialect_gives_the_same_cells(saved, delimiter, end, encoding):
    table = read_cells(saved(as_text(ROSTER, delimiter, end), encoding))
    assert [table.header, *table.rows] == ROSTER
    assert (table.lines, table.notes, table.delimiter) == ([2, 3], [], delimiter)


@pytest.mark.parametrize(
    "above", ["Class list\n", "Class list,,\n,,\n", "Term,Spring\n\n", "# a, b, c\n", "sep=,\n"]
)
def test_lines_above_the_header(saved, above):
    table = read_cells(saved(above + as_text(ROSTER)))
    assert [table.header, *table.rows] == ROSTER
    assert table.lines[0] == above.count("\n") + 2


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("Claims, 2024\n\na\tb\tc\nDoe, J\t1,5\tx\nLi, B\t2,5\ty\n", "\t"),
        ("a;b\n1,5;0\n2,25;1\n", ";"),
        ("a,b\nx; y,no\nz; w,yes\n", ","),
        ('a;b\n"x,\ny";1,5\n"z, w";2,5\n', ";"),
    ],
)
def test_other_marks_inside_cells_do_not_mislead(saved, text, delimiter):
    table = read_cells(saved(text))
    assert (table.delimiter, table.header[:2], len(table.rows)) == (delimiter, ["a", "b"], 2)


def test_a_second_block_with_its_own_title(saved):
    table = read_cells(saved("North\na, b ,c \n1,2,x \n\nSouth\na,b,c\n3,4, y\n"))
    assert [table.header, *table.rows] == [["a", "b", "c"], ["1", "2", "x"], ["3", "4", "y"]]
    assert "lines 1, 5, 6" in table.notes[0]


def test_a_gradebook_loses_no_row(saved):
    rows = [
        ["Student", "ID", "SIS User ID", "Section", "Homework 1 (123)"],
        ["", "", "", "", "Manual Posting"],
        ["    Points Possible", "", "", "", "10,00"],
        ["Doe, Jane", "4021", "007", "A", "EX"],
        ["Only A Name", "", "", "", ""],
    ]
    table = read_cells(saved(as_text(rows, ";")))
    assert [table.header, *table.rows] == [[cell.strip() for cell in row] for row in rows]


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("name\nJane Doe\nBo Li\n", ["name"], 2),
        ("1001,Jane\n1002,Bo\n", ["V1", "V2"], 2),
        ("A1 6 2\nA2  48 1\nA1 12 2\n", ["V1", "V2", "V3"], 3),
        ("name,2023,2024\nJane,5,7\nBo,1,2\n", ["name", "2023", "2024"], 2),
        (",a,a,\n1,2,3,\n4,5,6,\n", ["V1", "a", "a (2)"], 2),
    ],
)
def test_headers(saved, text, header, rows):
    table = read_cells(saved(text))
    assert (table.header, len(table.rows)) == (header, rows)


def test_the_header_can_be_stated(saved):
    assert read_cells(saved("a,b\nc,d\n"), header=False).rows == [["a", "b"], ["c", "d"]]
    assert read_cells(saved("5,9\n1,2\n"), header=True).header == ["5", "9"]


def test_another_encoding_can_be_stated(saved):
    assert read_cells(saved("name\nŁukasz\n", "cp1250"), encoding="cp1250").rows == [["Łukasz"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,b,c\n1,2,3\n4,5,6,7\n8,9,0\n1,2,3\n", "line 3: there are 4 cells but 3"),
        ('a,b\n1,"two\n3,4\n', "line 2: a quotation mark"),
        ("a\0b", "neither a workbook nor text"),
        ("PK\x03\x04 and no more", "cannot be opened as a workbook"),
    ],
)
def test_refusals_name_the_cause(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_cells(saved(text))


def test_r_files_and_absent_files(saved, tmp_path):
    with pytest.raises(ValueError, match="write.csv"):
        read_cells(saved("", name="cars.rda"))
    with pytest.raises(ValueError, match="There is no file"):
        read_cells(tmp_path / "absent.csv")


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Claims")
    for row in [["Motor claims"], [], [None, "id", "n", "paid", "on"]]:
        sheet.append(row)
    sheet.append([None, "007", 12, True, datetime(2024, 3, 1)])
    book.save(path := tmp_path / "book.xlsx")
    table = read_cells(path)
    assert table.header == ["id", "n", "paid", "on"]
    assert (table.rows, table.lines) == ([["007", "12", "TRUE", "2024-03-01"]], [4])
    assert "'Claims', and not 'Sheet'" in table.notes[0]
    assert read_cells(path, sheet="sheet").header == ["Read me"]
    with pytest.raises(ValueError, match="Its sheets are 'Sheet', 'Claims'"):
        read_cells(path, sheet="Policies")


def test_a_merged_cell_fills_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["region", "n"], ["North", 1], [None, 2], [None, 3]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path := tmp_path / "book.xlsx")
    assert read_cells(path).rows == [["North", "1"], ["North", "2"], ["", "3"]]


def test_reading_cells_does_not_load_pandas(saved):
    code = "import sys, treelab.tables as t; t.read_cells(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, saved("a;b,c\n1;2,3\n")])
    assert not {b"pandas", b"numpy"} & set(loaded.split())


def test_finding_a_column():
    assert find_column("age", ["Age", "age"]) == "age"
    assert find_column("claim_id", ["Claim ID"]) == "Claim ID"
    with pytest.raises(ValueError, match="could mean"):
        find_column("AGE", ["Age", "age"])
    with pytest.raises(ValueError, match="Did you mean 'Fraud'"):
        find_column("fruad", ["Age", "Fraud"])


def test_written_text_cannot_run_and_numbers_stay_numbers(tmp_path):
    text = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1"]
    same = ["-3.5", "-3,5", "-", "00123", "Zoë", 'a,"b"\nc']
    numbers = [-2, np.float64(-0.5), np.int64(-7), Fraction(3, 4), None, float("nan")]
    write_csv(path := tmp_path / "out.csv", text, [same, numbers])
    with path.open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.reader(file))
    assert written == [["'" + cell for cell in text], same, ["-2", "-0.5", "-7", "0.75", "", ""]]
