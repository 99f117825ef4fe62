"""Read and check the short TOML file in which an instructor describes a homework."""

import difflib
import math
import re
import tomllib
from pathlib import Path
from typing import Any

from treelab.hand.inputs import listing

VERSION = 1
MAX_SIZE, MAX_QUESTIONS, MAX_VARIANTS = 10**6, 100, 500

# Each setting's types, and how to describe them to someone who typed something else.
TEXT = (str,), "text in quotes"
WHOLE = (int,), "a whole number"
NUMBER = (int, float), "a number"
ANSWER = (int, float, str), "a number, or text in quotes"
TEXTS = (list,), 'a list such as ["a", "b"]'
TOP = {
    "version": WHOLE,
    "name": TEXT,
    "title": TEXT,
    "instructions": TEXT,
    "variants": WHOLE,
    "difficulty": WHOLE,
    "kinds_from": TEXTS,
    "question": ((list,), "tables that each start with [[question]]"),
}
EITHER = {"points": NUMBER, "partial": ((dict,), "a table such as { swapped-costs = 0.5 }")}
DRAWN = EITHER | {"kind": TEXT, "difficulty": WHOLE, "five_choice": ((bool,), "true or false")}
FIXED = EITHER | {
    "prompt": TEXT,
    "answer": ANSWER,
    "tolerance": NUMBER,
    "labels": TEXTS,
    "choices": TEXTS,
    "solution": TEXT,
    "mistake": ((list,), "tables that each start with [[question.mistake]]"),
}
MISTAKE = {"name": TEXT, "answer": ANSWER, "advice": TEXT}


def read_spec(path: Path) -> dict[str, Any]:
    """The spec with its defaults filled in."""
    if path.stat().st_size > MAX_SIZE:
        raise ValueError(f"{path} is larger than 1 MB, so it is not a spec. Give the .toml file.")
    try:
        spec = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{path} is not valid TOML: {error}. Save it as UTF-8, and put any text that holds "
            "a backslash in single quotes."
        ) from None
    _check(spec, TOP, str(path))
    name = spec.get("name", re.sub(r"[^\w.-]+", "-", path.stem))
    defaults = {"version": VERSION, "title": name, "instructions": "", "kinds_from": []}
    spec = {**defaults, "name": name, "variants": 50, "difficulty": 2, "question": [], **spec}
    if spec["version"] != VERSION:
        raise ValueError(f"{path} has version {spec['version']}, not {VERSION}. Upgrade treelab.")
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(f"{path}: name becomes a file name. Use up to 60 letters, digits or -.")
    _within(spec["variants"], 1, MAX_VARIANTS, f"{path}: variants")
    _within(len(spec["question"]), 1, MAX_QUESTIONS, f"{path}: the number of [[question]] tables")
    spec["title"] = " ".join(spec["title"].split()) or name
    spec["question"] = [
        _question(question, spec["difficulty"], f"{path}, question {number}")
        for number, question in enumerate(spec["question"], 1)
    ]
    return spec


def _question(given: Any, difficulty: int, where: str) -> dict[str, Any]:
    if not isinstance(given, dict) or not ("kind" in given or {"prompt", "answer"} <= set(given)):
        raise ValueError(f"{where} needs either a kind, or a prompt and an answer.")
    _check(given, DRAWN if "kind" in given else FIXED, where)
    question = {"points": 1, "partial": {}, "difficulty": difficulty, "mistake": [], **given}
    _within(question["points"], 0.01, 1000, f"{where}: points")
    _within(question["difficulty"], 1, 3, f"{where}: difficulty")
    for name, share in question["partial"].items():
        _within(share, 0, 1, f"{where}: the share of the points for {name!r}")
    for mistake in question["mistake"]:
        if not isinstance(mistake, dict) or not set(MISTAKE) <= set(mistake):
            raise ValueError(f"{where}: each mistake needs a name, an answer and advice.")
        _check(mistake, MISTAKE, where)
    return question


def _check(table: dict[str, Any], settings: dict[str, Any], where: str) -> None:
    for name, value in table.items():
        if name not in settings:
            close = difflib.get_close_matches(name, settings, n=1)
            cure = f"Did you mean {close[0]!r}?" if close else f"Use {listing(settings, 12)}."
            raise ValueError(f"{where}: {name!r} is not a setting here. {cure}")
        types, description = settings[name]
        right = type(value) in types and (type(value) is not float or math.isfinite(value))
        if not right or settings[name] is TEXTS and {type(each) for each in value} - {str}:
            raise ValueError(f"{where}: {name} must be {description}; got {value!r}.")


def _within(value: Any, least: float, most: float, name: str) -> None:
    if type(value) not in (int, float) or not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}; got {value!r}.")
