"""Read numbers as people write them: 1,234.50, 1.234,50 €, (75), 12%."""

import re

MARKS = (".", ",")  # either may be the decimal mark; the other then groups thousands
# In a column of numbers these mean "no value". Among words, they are words.
GAPS = {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "-", "–", "—", "?", "."}

_CURRENCY = r"[$£€¥₹]|(?:US|A|C|NZ|HK|R)\$|USD|EUR|GBP|CHF|CAD|AUD|NZD|INR|ZAR|kr\.?|zł"
_UNIT = re.compile(rf"{_CURRENCY}|%")
_ACCOUNTING_ZERO = rf"(?:{_CURRENCY})\s*-|-\s*(?:{_CURRENCY})"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    digits = rf"(?:\d{{1,15}}|{grouped})(?:[{decimal}]\d*)?|\d*[{decimal}]\d+"
    amount = rf"(?:{digits})(?:[eE][-+]?\d{{1,3}})?".replace(r"\d", "[0-9]")
    return re.compile(
        rf"(?P<before>[-−+(]?\s*(?:(?:{_CURRENCY})\s*[-−(]?)?)(?P<amount>{amount})"
        rf"(?P<after>\)?\s*(?:%|{_CURRENCY})?[-)]?)|{_ACCOUNTING_ZERO}"
    )


_WRITTEN = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_SIMPLE = {mark: re.compile(rf"-?[0-9]{{1,15}}(?:[{mark}][0-9]+)?") for mark in MARKS}
_NOT_DIGITS = {".": re.compile(r"[,\s'’]"), ",": re.compile(r"[.\s'’]")}


def number(cell: str, decimal: str = ".") -> float | None:
    """The number that `cell` spells with this decimal mark, or None if it spells none.

    More than 15 digits in a row are a code, not a number: a float would lose the last ones.

    >>> number("$1,234.50"), number("1.234,50 €", ","), number("(75)"), number("12.3%")
    (1234.5, 1234.5, -75.0, 0.123)
    """
    if _SIMPLE[decimal].fullmatch(cell):  # most cells need none of what follows
        return float(cell.replace(",", "."))
    match = _WRITTEN[decimal].fullmatch(cell)
    if match is None:
        return None
    before, amount, after = match.groups()
    if amount is None:  # Excel's accounting format shows zero as a dash
        return 0.0
    if ("(" in before) != (")" in after):
        return None
    amount = _NOT_DIGITS[decimal].sub("", amount).replace(",", ".")
    if "%" in after:  # moving the point is exact, and dividing by 100 is not
        digits, _, power = amount.lower().partition("e")
        amount = f"{digits}e{int(power or 0) - 2}"
    signs = before + after
    value = -float(amount) if "-" in signs or "−" in signs or "(" in signs else float(amount)
    return value if abs(value) < float("inf") else None


def units(cells: list[str]) -> list[str]:
    """The currency and percent signs that these numbers carry."""
    return sorted(set(_UNIT.findall("\n".join(cells))))
