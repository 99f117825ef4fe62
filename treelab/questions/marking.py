"""Read a typed answer and mark it against a key. Nothing typed is ever run.

This file stands alone: it imports only the standard library and works on Python 3.10, so that
an autograder can carry a copy of it without treelab.
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

VERSION = 1
FORMS = ("number", "label", "choice")
MAX_LENGTH = 200  # characters in an answer
MAX_POWER = 100  # size of an exponent
MAX_BITS = 1000  # size of any numerator or denominator on the way

_WANTED = "Type a number, such as 0.5714, 4/7, 57.14% or 1 - 0.82."
_SIGNS = str.maketrans("\u2212\u2013\u2014\u00d7\u00b7\u00f7\u2044\u2215", "---*.///")
_UNITS = re.compile(r"^ ?[$\u00a3\u20ac]?| ?(bits?|nats?)$")
_WORKING = re.compile(r"^.*(?<![<>!=])[=\u2248]")  # in 4/7 = 0.5714, the answer comes last
_NUMBER = re.compile(r"([\d.,]+)(?:e([+-]?\d+))?( ?%)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_SYNONYMS = {"n": "negative", "p": "positive", "yes": "y", "no": "n"}


class Reading(NamedTuple):
    """What a typed answer was taken to mean. It says nothing of whether that is right."""

    value: Fraction | str | None  # None if it could not be read
    shown: str  # the value, to echo; or what to type instead
    alternative: Fraction | None = None  # 1,234 is 1234 in London and 1.234 in Paris

    @property
    def readable(self) -> bool:
        """Whether the text had the wanted form."""
        return self.value is not None


class Mark(NamedTuple):
    """The verdict on one answer. `feedback` is plain text, and never gives the answer away."""

    correct: bool
    readable: bool
    mistake: str | None
    feedback: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.feedback


@dataclass(frozen=True)
class Mistake:
    """A wrong method, the answer that it leads to, and plain-text advice."""

    name: str
    answer: Any
    advice: str


@dataclass(frozen=True)
class Key:
    """All that marking needs, as plain data. Answers are held as text, such as "4/7" or "B".

    >>> key = Key("number", "1/6", 0.0005, mistakes=(Mistake("odds", "1/5", "Those are odds."),))
    >>> key.mark("16.67%").correct, key.mark("0,2").mistake, Key.from_data(key.to_data()) == key
    (True, 'odds', True)
    """

    form: str
    answer: str
    tolerance: float = 0.0  # absolute
    options: tuple[str, ...] = ()  # the labels, or the letters of the choices
    mistakes: tuple[Mistake, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # other words for an option

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise ValueError(f"form must be one of {', '.join(FORMS)}; got {self.form!r}.")
        if not 0 <= self.tolerance < float("inf"):
            raise ValueError(f"tolerance must be a number, 0 or more; got {self.tolerance!r}.")
        for answer in [self.answer, *(mistake.answer for mistake in self.mistakes)]:
            if not (reading := self.read(answer)).readable:
                raise ValueError(f"The key's answer {answer!r} cannot be read. {reading.shown}")

    def read(self, text: Any) -> Reading:
        """Read `text` in the form that this question wants."""
        return read(text, self.form, self.options, self.aliases)

    def mark(self, text: Any) -> Mark:
        """Mark `text`, and name the mistake if it is a known one."""
        reading = self.read(text)
        if not reading.readable:
            return Mark(False, False, None, reading.shown)
        values = [value for value in (reading.value, reading.alternative) if value is not None]
        for low, high, mark in self._verdicts:
            if any(low <= value <= high for value in values):
                return mark
        return Mark(False, True, None, self._unnamed(reading.value))

    @cached_property  # one key may mark a whole class
    def _verdicts(self) -> list[tuple[Any, Any, Mark]]:
        """The answer and then each mistake: the range that counts as it, and the mark it earns."""
        verdicts = [(*self._range(self.answer), Mark(True, True, None, "Correct."))]
        for slip in self.mistakes:
            mark = Mark(False, True, slip.name, f"Not right. {slip.advice}")
            verdicts.append((*self._range(slip.answer), mark))
        return verdicts

    def _range(self, answer: str) -> tuple[Any, Any]:
        target = self.read(answer).value
        if not isinstance(target, Fraction):
            return target, target
        # The sliver lets a float such as 0.1 + 0.2 meet an exact key.
        within = Fraction(str(self.tolerance)) + abs(target) / 10**12
        return target - within, target + within

    def _unnamed(self, value: Any) -> str:
        answer = self.read(self.answer).value
        if isinstance(answer, Fraction) and self.tolerance:
            if 0 < answer < 1 < value and abs(value / 100 - answer) <= self.tolerance:
                return "Not right as typed. If you meant a percentage, add the % sign."
            if abs(value - answer) <= min(10 * self.tolerance, abs(answer) / 10):
                return "Close, but not close enough. Carry four decimals through every step."
        return "Not right, and not a mistake that I recognise. Check each step of your working."

    def to_data(self) -> dict[str, Any]:
        """The key as lists, dicts, text and numbers, ready for JSON."""
        data = asdict(self)
        lists = {"options": list(self.options), "mistakes": list(data["mistakes"])}
        return {"version": VERSION, **data, **lists}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Key:
        """The key that `to_data` wrote."""
        try:
            if data["version"] != VERSION:
                raise ValueError(
                    f"This answer key has version {data['version']!r}, but only version "
                    f"{VERSION} can be read here. Upgrade treelab."
                )
            mistakes = tuple(Mistake(**mistake) for mistake in data["mistakes"])
            options, aliases = tuple(data["options"]), dict(data["aliases"])
            return cls(data["form"], data["answer"], data["tolerance"], options, mistakes, aliases)
        except (KeyError, TypeError) as error:
            raise ValueError(f"This answer key is damaged ({error}). Restore a copy.") from None


def read(
    text: Any,
    form: str = "number",
    options: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> Reading:
    """Read a number, a label or the letter of a choice. No key is needed.

    >>> read("4/7").shown, read("57.14%").shown, read("(b)", "choice", "ABCDE").shown
    ('4/7 = 0.571429', '0.5714', 'B')
    >>> read("9**9**9").readable
    False
    """
    wanted = _WANTED if form == "number" else f"Type one of: {', '.join(options)}."
    if isinstance(text, int) and text.bit_length() > MAX_BITS:  # even printing it is slow
        return Reading(None, f"That number is too large. {wanted}")
    words = "" if text is None or text is ... else str(text).strip()
    if not words:
        return Reading(None, f"No answer was given. {wanted}")
    if len(words) > MAX_LENGTH:
        return Reading(None, f"That is longer than {MAX_LENGTH} characters. {wanted}")
    try:
        if form == "number":
            return _read_number(words)
        return _read_option(words, options, aliases or {})
    except OverflowError:
        return Reading(None, f"That is too large to work out. {wanted}")
    except ZeroDivisionError:
        return Reading(None, f"That divides by zero. {wanted}")
    except (ValueError, SyntaxError, MemoryError):  # Python 3.10 runs out of room for brackets
        return Reading(None, f"I could not read that. {wanted}")


def _read_option(words: str, options: Sequence[str], aliases: Mapping[str, str]) -> Reading:
    if words in list(options):
        return Reading(words, words)
    known = {_bare(alias): option for alias, option in aliases.items()}
    known |= {_SYNONYMS[_bare(option)]: option for option in options if _bare(option) in _SYNONYMS}
    known |= {_bare(option): option for option in options}
    if _bare(words) not in known:
        raise ValueError(words)
    return Reading(known[_bare(words)], known[_bare(words)])


def _bare(words: str) -> str:
    return " ".join(words.casefold().split()).lstrip("(['\"* ").rstrip(")].'\"* ")


@lru_cache(maxsize=4096)  # in a class, many students type the same thing
def _read_number(words: str) -> Reading:
    words = " ".join(words.lower().translate(_SIGNS).split())
    words = _UNITS.sub("", _WORKING.sub("", words)).strip()
    value = _arithmetic(words, thousands=True)
    if re.search(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])", words):
        other = _arithmetic(words, thousands=False)
        return Reading(value, f"{_shown(value)} (or {_shown(other)}: either counts)", other)
    return Reading(value, _shown(value))


def _arithmetic(words: str, thousands: bool) -> Fraction:
    """Swap each number for its place in a list, then walk what is left: signs and brackets."""
    numbers = []

    def lift(match: re.Match[str]) -> str:
        digits, power, percent = match.groups()
        if _THOUSANDS.fullmatch(digits) and (thousands or not digits.replace(",", "", 1).isdigit()):
            digits = digits.replace(",", "")
        if abs(int(power or 0)) > MAX_POWER:
            raise OverflowError
        scale = Fraction(10) ** (int(power or 0) - 2 * bool(percent))
        numbers.append(Fraction(digits.replace(",", ".")) * scale)
        return f" {len(numbers) - 1} "

    def walk(node: ast.expr) -> Fraction:
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            return numbers[node.value]
        if isinstance(node, ast.UnaryOp):
            return -walk(node.operand) if isinstance(node.op, ast.USub) else walk(node.operand)
        if not isinstance(node, ast.BinOp) or type(node.op) not in _OPERATORS:
            raise ValueError(words)
        left, right = walk(node.left), walk(node.right)
        if isinstance(node.op, ast.Pow) and abs(right) > MAX_POWER:
            raise OverflowError
        outcome = _OPERATORS[type(node.op)](left, right)
        if isinstance(outcome, complex):
            raise ValueError(words)
        value = Fraction(outcome)
        if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
            raise OverflowError
        return value

    skeleton = _NUMBER.sub(lift, words).replace("^", "**").strip()
    if not re.fullmatch(r"[0-9+\-*/() ]+", skeleton):
        raise ValueError(words)
    return walk(ast.parse(skeleton, mode="eval").body)


def _shown(value: Fraction) -> str:
    if value.denominator == 1 and abs(value) < 10**15:
        return str(value)
    if 10**6 % value.denominator and value.denominator < 10**4 and abs(value) < 10**6:
        return f"{value} = {float(value):.6f}"
    return f"{float(value):.10g}"
