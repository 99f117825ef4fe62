"""Read a student's ID and answers out of a saved notebook. Nothing in it is ever run.

Cells are recognised by what they say, never by position or metadata, so they may be moved,
copied, typed again or saved by any editor.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from treelab.homework.ids import normalise, printable
from treelab.questions.marking import read

MAX_CELL = 20_000  # characters; a longer cell is read line by line instead of being parsed
MAX_MENTIONS = 1_000  # of hw.answer and STUDENT_ID in one notebook

# What `Paper` prints, and so what a saved output holds. Part of the versioned format.
GAVE = 'Question {number}: you gave "{text}".'
OPENED = 'Paper {build} for student ID "{student_id}".'
SAVED_ANSWER = re.compile(r'Question (\d{1,3}): you gave "(.{1,300})"\.$', re.MULTILINE)
SAVED_PAPER = re.compile(r'Paper ([0-9a-f]{8}) for student ID "(.{1,300})"\.$', re.MULTILINE)

BUILD = re.compile(r"""build\s*=\s*["']([0-9a-f]{8})["']""")
ID_LINE = re.compile(r"\s*STUDENT_ID\s*(?::\s*str\s*)?=(?!=)(.*)")
ID_ANYWHERE = re.compile(rb'STUDENT_ID = \\?"([^"\\\n]{1,100})\\?"')
CALL_LINE = re.compile(r"[\s`]*hw\.answer\s*\(\s*(\d{1,4})(?:\s*,|\s)(.*)")
UNTOUCHED = re.compile(r"^hw\.answer\((\d{1,4}), \.\.\.\)", re.MULTILINE)
DOTS = re.compile(r"^(\.\.\.|\u2026)|(\.\.\.|\u2026)$")
ASSIGNED = re.compile(r"^[ \t]*(\w[\w, ]{0,200})=(?!=)", re.MULTILINE)
QUOTES = "\"'\u2018\u2019\u201c\u201d"
SIGNS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.BitXor, ast.UAdd, ast.USub)
UNPARSABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


class Answer(NamedTuple):
    """An answer's text. If `unsaved`, it is code whose value was not saved."""

    text: str
    unsaved: bool = False


@dataclass
class Script:
    """What one notebook says."""

    student_id: str = ""
    shown_id: str = ""  # the ID whose questions the saved outputs show
    answers: dict[int, Answer] = field(default_factory=dict)  # a blank has empty text
    repeated: set[int] = field(default_factory=set)  # answered in more ways than one
    variables: set[str] = field(default_factory=set, compare=False)  # to tell p from the label P


def as_text(value: Any) -> str:
    """A value as the text to be marked, alike in a running notebook and in a saved one.

    >>> as_text(Fraction(4, 7)), as_text(["I", "III"]), as_text(...), as_text(0.25)
    ('4/7', 'I, III', '', '0.25')
    """
    if hasattr(value, "steps") and hasattr(value, "value"):  # a Working
        value = value.value
    if hasattr(value, "expected_costs"):  # a Decision
        value = value.label
    if hasattr(value, "tolist"):  # numpy and pandas
        value = value.tolist()
    if value is ... or value is None:
        return ""
    if isinstance(value, Fraction) and value.denominator > 10**9:
        value = float(value)
    if isinstance(value, int) and value.bit_length() > 1000:  # Python refuses to print it
        return "a number too large to mark"
    if isinstance(value, set):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return printable(", ".join(map(as_text, value[:100])))
    return "" if (text := printable(str(value))) == "..." else text


def read_script(content: bytes, build: str) -> Script:
    """Read a notebook of this `build`, or raise a ValueError that says why it cannot be read."""
    script = Script()
    calls: list[tuple[bool, int, Answer]] = []
    ids: list[tuple[bool, str]] = []
    builds: set[str] = set()
    cells = list(_cells(content))
    mentions = sum(cell[1].count(word) for cell in cells for word in ("hw.answer", "STUDENT_ID"))
    if mentions > MAX_MENTIONS:
        raise ValueError(f"it has more than {MAX_MENTIONS:,} answers and IDs")
    for is_code, source, printed in cells:
        if "STUDENT_ID" in source:
            found = filter(None, map(ID_LINE.match, source.split("\n")))
            ids += [(is_code, _typed_id(line[1])) for line in found]
            builds.update(BUILD.findall(source))
        for shown_build, shown_id in SAVED_PAPER.findall(printed):
            builds.add(shown_build)
            script.shown_id = printable(shown_id)
        if "hw.answer" in source:
            calls += [(is_code, *call) for call in _answers(source, printed)]
            calls += [(is_code, *call) for call in _beside_the_dots(source) if is_code]
        if is_code:
            script.variables.update(re.findall(r"\w+", " ".join(ASSIGNED.findall(source))))
    # The last one counts, as under Run All. A cell that was turned into text counts if no code
    # cell answers the question, and nothing known gives way to a blank.
    for _, number, answer in sorted(calls, key=lambda c: (not c[2].unsaved, c[0])):
        earlier = script.answers.get(number, Answer(""))
        if answer.text and earlier.text and answer != earlier:
            script.repeated.add(number)
        script.answers[number] = answer if answer.text else earlier
    typed = [text for _, text in sorted(ids, key=lambda pair: pair[0]) if normalise(text)]
    script.student_id = typed[-1] if typed else script.shown_id
    if not script.answers:
        raise ValueError("it is a notebook with no hw.answer cells")
    if builds and build not in builds:
        raise ValueError(f"it is from another homework (build {min(builds)}, not {build})")
    return script


def salvage_id(content: bytes) -> str:
    """The ID in a damaged notebook or an exported script, so that its owner can be told."""
    found = ID_ANYWHERE.search(content)
    return printable(found[1].decode(errors="replace")) if found else ""


def _cells(content: bytes) -> Iterator[tuple[bool, str, str]]:
    """Whether each cell is code, its source, and what it printed."""
    try:
        cells = json.loads(content)["cells"]
        if not isinstance(cells, list):
            raise TypeError
    except (*UNPARSABLE, KeyError):
        if content.startswith(b"%PDF"):
            raise ValueError("it is a PDF, not a notebook") from None
        if b'"cells"' in content:
            raise ValueError("the notebook is damaged or cut short") from None
        raise ValueError("it is not a notebook" if content else "the file is empty") from None
    for cell in _dicts(cells):
        printed = "".join(_joined(output.get("text")) for output in _dicts(cell.get("outputs")))
        yield cell.get("cell_type") == "code", _joined(cell.get("source")), printed


def _dicts(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _joined(lines: Any) -> str:
    """Editors save text as one string or as a list of lines."""
    parts = lines if isinstance(lines, list) else [lines]
    return "".join(part for part in parts if isinstance(part, str)).replace("\r\n", "\n")


def _parse(source: str) -> ast.Module | None:
    if len(source) > MAX_CELL:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source.strip())
    except UNPARSABLE:
        return None


def _typed_id(rest_of_line: str) -> str:
    """The ID after `STUDENT_ID =`, quoted or not. An expression gives none."""
    text = rest_of_line[:300].strip()
    match _parse(text):
        case ast.Module(body=[ast.Expr(value=ast.Constant(value=value)), *_]):
            return as_text(value)  # exactly what the running notebook saw
    if quoted := re.match(f"[{QUOTES}]+(.*?)[{QUOTES}]+ *(#|;|$)", text):
        return printable(quoted[1])
    bare = text.partition("#")[0].strip().strip(QUOTES)
    return bare if re.fullmatch(r"[\w@.-]*\d[\w@.-]*", bare) else ""


def _answers(source: str, printed: str) -> list[tuple[int, Answer]]:
    """The answers in one cell."""
    saved = {int(number): printable(text) for number, text in SAVED_ANSWER.findall(printed)}
    tree = _parse(source)
    if tree is not None:
        return list(_parsed_answers(tree, source.strip(), saved))
    # A magic command, a slip or plain text elsewhere in the cell must not cost the answer.
    without_magics = re.sub(r"(?m)^[ \t]*[%!].*", "", source)
    if without_magics != source:
        return _answers(without_magics, printed)
    answers: list[tuple[int, Answer]] = []
    for line in source.split("\n"):
        if len(line) < MAX_CELL and (found := CALL_LINE.match(line)):
            line = line.strip(" \t`")
            if tree := _parse(line):
                answers += _parsed_answers(tree, line, saved)
            else:  # such as 57.14% without quotes
                text = found[2].partition("#")[0].strip(" \t`;").removesuffix(")")
                text = as_text(DOTS.sub("", text.strip()).strip(QUOTES + " "))
                if not UNTOUCHED.match(line):
                    answers.append((int(found[1]), Answer(text or printable(line), not text)))
    return answers


def _beside_the_dots(source: str) -> Iterator[tuple[int, Answer]]:
    """What was typed into an answer cell whose dots were left, so that it is not overlooked."""
    if source.count("hw.answer") == 1 and (found := UNTOUCHED.search(source)):
        rest = printable(source.replace(found[0], "")).strip("#=; " + QUOTES)
        yield int(found[1]), Answer(rest, unsaved=bool(rest))


def _parsed_answers(
    tree: ast.Module, source: str, saved: dict[int, str]
) -> Iterator[tuple[int, Answer]]:
    calls = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and (getattr(node.func.value, "id", ""), node.func.attr) == ("hw", "answer")
    ]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        named = sorted(call.keywords, key=lambda keyword: keyword.arg != "number")
        match [*call.args, *(keyword.value for keyword in named)]:
            case [ast.Constant(value=int(number)), *values]:
                yield number, _answer(values, source, saved.get(number, ""))
            case [ast.Constant(value=str(digits)), *values] if re.fullmatch("[0-9]{1,4}", digits):
                yield int(digits), _answer(values, source, "")
            case _:  # a loop over the questions, say
                yield from ((number, Answer(text)) for number, text in saved.items())


def _answer(values: list[ast.expr], source: str, saved: str) -> Answer:
    # Dots left beside the answer are not part of it.
    values = [value for value in values[:10] if getattr(value, "value", 0) is not ...]
    if len(values) == 1 and isinstance(values[0], ast.Constant):
        return Answer(as_text(values[0].value))
    # As written, so that the marker sees the zeros of 1,000 and takes 0.9^2 for a power.
    written = printable(",".join(ast.get_source_segment(source, value) or "" for value in values))
    if all(_is_plain(node) for value in values for node in ast.walk(value)):
        written = written.replace("_", "")
        return Answer(saved if saved and values and not read(written).readable else written)
    try:
        return Answer(as_text([ast.literal_eval(value) for value in values]))
    except UNPARSABLE:
        return Answer(saved) if saved else Answer(written, unsaved=True)


def _is_plain(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    return isinstance(node, (ast.BinOp, ast.UnaryOp, *SIGNS))
