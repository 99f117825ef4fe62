"""Write numbers and labels as Markdown with LaTeX, and read that back as plain text.

Working is written once, for Jupyter. `plain` derives the terminal's version, in ASCII so
that it prints under any encoding.
"""

import math
import re
from fractions import Fraction
from typing import Any

from treelab.hand.inputs import exact

# fmt: off
SYMBOLS = {
    "times": "*", "cdot": "*", "div": "/", "approx": "~", "le": "<=", "ge": ">=", "ne": "!=",
    "sum": "sum", "Delta": "change in ", "to": "->", "ldots": "...", "pm": "+/-",
    "left": "", "right": "", "quad": " ", "infty": "infinity",
}
# fmt: on
_PIECES = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|\$\$?(.+?)\$\$?|\*\*", re.DOTALL)
_GROUP = r"\{([^{}]*)\}"


def decimals(value: Any, places: int = 4) -> str:
    """A number rounded half up, as on paper.

    >>> decimals(4.285, 2), decimals(Fraction(1, 75)), decimals(-0.00001)
    ('4.29', '0.0133', '0.0000')
    """
    units = math.floor(abs(exact(value, "value")) * 10**places + Fraction(1, 2))
    whole, part = divmod(units, 10**places)
    sign = "-" if value < 0 and units else ""
    return f"{sign}{whole}.{part:0{places}d}" if places else f"{sign}{whole}"


def rounded(value: Any) -> str:
    """Four decimals, or more where those would show fewer than two digits of a small number."""
    return decimals(value, max(4, 1 - math.floor(math.log10(abs(value)))) if value else 4)


def number(value: Any) -> str:
    r"""LaTeX for a number put into a formula: 40, 0.18, or a fraction if no short decimal is exact.

    >>> number(40), number(Fraction(9, 50)), number(Fraction(5, 18))
    ('40', '0.18', '\\frac{5}{18}')
    """
    meant = exact(value, "value")
    if (meant * 10**4).denominator == 1:
        return decimals(meant).rstrip("0").rstrip(".")
    return _fraction(value) if _is_simple(value) else rounded(value)


def factor(value: Any) -> str:
    """`number`, in brackets if it is negative."""
    return f"({number(value)})" if value < 0 else number(value)


def ratio(top: Any, bottom: Any) -> str:
    """LaTeX for one number over another, left uncancelled so that the counts stay visible."""
    return rf"\frac{{{number(top)}}}{{{number(bottom)}}}"


def result(value: Any) -> str:
    r"""LaTeX for an answer: the fraction, then four decimals.

    >>> result(Fraction(1, 75)), result(Fraction(30)), result(0.24675)
    ('\\frac{1}{75} = 0.0133', '30', '0.2468')
    """
    if value == int(value):
        return str(int(value))
    return f"{_fraction(value)} = {rounded(value)}" if _is_simple(value) else rounded(value)


def text(label: Any) -> str:
    """Someone's label or column name, made safe to put in Markdown.

    >>> text("fraud"), text("<b>$5</b>")
    ('fraud', '`<b>$5</b>`')
    """
    words = " ".join(str(label).split())
    if re.fullmatch(r"[^\W_]+([ _-][^\W_]+)*", words):
        return words
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    pad = " " if "`" in words or not words else ""
    return f"{fence}{pad}{words}{pad}{fence}"


def plain(markdown: str) -> str:
    r"""Markdown with LaTeX, as text for a terminal. Code spans and blocks pass through.

    >>> plain(r"**Gini** is $1 - \left(\frac{9}{10}\right)^2 \times \frac{1}{1 + 5}$")
    'Gini is 1 - (9/10)^2 * 1/(1 + 5)'
    """

    def piece(match: re.Match[str]) -> str:
        fence, code, latex = match.groups()
        if fence:
            return code.partition("\n")[2].rstrip() if "\n" in code else code.strip()
        return _plain_maths(latex) if latex else ""

    return _PIECES.sub(piece, markdown)


def _plain_maths(latex: str) -> str:
    latex = latex.replace("{,}", ",").replace(r"\,", " ").replace(r"\%", "%")
    # A fraction that follows a division sign needs brackets once it is on one line.
    latex = re.sub(rf"\\div *(\\frac{_GROUP}{_GROUP})", r"\\div (\1)", latex)
    before = None
    while latex != before:  # innermost groups first
        before = latex
        latex = re.sub(rf"\\(?:text|mathrm|operatorname){_GROUP}", r"\1", latex)
        latex = re.sub(rf"\\(sqrt|bar|hat){_GROUP}", r"\1(\2)", latex)
        latex = re.sub(rf"([_^]){_GROUP}", lambda m: m[1] + _bracketed(m[2]), latex)
        latex = re.sub(
            rf"\\[dt]?frac{_GROUP}{_GROUP}", lambda m: "/".join(map(_bracketed, m.groups())), latex
        )
    latex = re.sub(r"\\([A-Za-z]+)", lambda m: SYMBOLS.get(m[1], m[1]), latex)
    return " ".join(latex.split())


def _bracketed(term: str) -> str:
    return term if re.fullmatch(r"[\w.,\\]+", term) else f"({term})"


def _is_simple(value: Any) -> bool:
    return isinstance(value, Fraction) and value.denominator < 10**5


def _fraction(value: Fraction) -> str:
    return ("-" if value < 0 else "") + ratio(abs(value.numerator), value.denominator)
