"""Draw a spec's questions once, and freeze them as a key and a student's notebook."""

import runpy
import secrets
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from treelab import questions
from treelab.hand.inputs import listing
from treelab.homework import fitting
from treelab.homework.key import KEY_FILE, Homework, Item, Variant
from treelab.homework.notebook import student_notebook
from treelab.homework.overrides import COLUMNS, OVERRIDES_FILE
from treelab.homework.spec import read_spec
from treelab.questions import Kind, Mistake, Question
from treelab.tables import write_csv


def build(
    spec: str | PathLike[str], out: str | PathLike[str], *, secret: int | None = None
) -> Homework:
    """Write `out/student/NAME.ipynb` and `out/instructor/`.

    The questions come from a random secret that is never stored. Give a `secret` only in tests:
    anyone who has it and the spec can draw the key.
    """
    spec, out = Path(spec), Path(out)
    settings = read_spec(spec)
    notebook = out / "student" / f"{settings['name']}.ipynb"
    for path in (out / KEY_FILE, notebook):
        if path.exists():
            raise ValueError(
                f"{path} already exists, and papers may have been set from it. "
                "Building again draws other questions, so choose another folder."
            )
    homework = _draw(settings, spec, secret)
    text = student_notebook(homework)
    for path, content in [(out / KEY_FILE, homework.to_json()), (notebook, text)]:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(content)
    if not (out / OVERRIDES_FILE).exists():
        write_csv(out / OVERRIDES_FILE, COLUMNS, [])
    return homework


def all_kinds(files: list[Path]) -> dict[str, type[Kind]]:
    """The bank, the tree-fitting kinds, and those defined in an instructor's Python files."""
    kinds = {name: questions.find(name) for name in questions.kinds()} | questions.kinds_in(fitting)
    for file in files:
        if not file.is_file():
            raise ValueError(
                f"There is no file {file}. Give kinds_from paths from the spec's folder."
            )
        module = ModuleType(file.stem)
        vars(module).update(runpy.run_path(str(file)))
        kinds |= questions.kinds_in(module)
    return kinds


def _draw(settings: dict[str, Any], spec: Path, secret: int | None) -> Homework:
    # The seeds and the public name come from separate generators, so neither tells of the other.
    seeds = secrets.SystemRandom() if secret is None else Random(secret)
    name = secrets.token_hex(4) if secret is None else f"{Random(str(secret)).getrandbits(32):08x}"
    kinds = all_kinds([spec.parent / file for file in settings["kinds_from"]])
    items = []
    for number, asked in enumerate(settings["question"], 1):
        try:
            if "kind" in asked:
                kind = find_kind(asked["kind"], kinds)
                drawn = _variants(kind, asked, settings["variants"], seeds)
            else:
                drawn = [_fixed(asked)]
            _check_partial(asked, drawn, kinds.get(asked.get("kind", "")))
        except ValueError as error:
            raise ValueError(f"{spec}, question {number}: {error}") from None
        first, variants = drawn[0], [_frozen(question) for question in drawn]
        items.append(
            Item(number, first.kind, first.lesson, asked["points"], asked["partial"], variants)
        )
    return Homework(settings["name"], settings["title"], settings["instructions"], name, items)


def find_kind(name: str, kinds: dict[str, type[Kind]]) -> type[Kind]:
    """The kind with this id, or an error that suggests one."""
    if name in kinds:
        return kinds[name]
    close = " or ".join(map(repr, get_close_matches(name, kinds)))
    guess = f" Did you mean {close}?" if close else ""
    raise ValueError(f"No kind is called {name!r}.{guess} 'treelab homework kinds' lists them.")


def _variants(kind: type[Kind], asked: dict[str, Any], count: int, seeds: Random) -> list[Question]:
    """`count` different questions, or as many as the kind readily gives."""
    found: dict[tuple[str, str], Question] = {}
    for _ in range(10 * count):
        question = questions.draw(kind, seeds.getrandbits(128), asked["difficulty"])
        if asked.get("five_choice"):
            question = question.five_choice()
        found.setdefault((question.prompt, _data(question)), question)
        if len(found) == count:
            break
    return list(found.values())


def _fixed(asked: dict[str, Any]) -> Question:
    options = {name: asked[name] for name in ("tolerance", "labels", "choices") if name in asked}
    mistakes = [Mistake(**mistake) for mistake in asked["mistake"]]
    solution = asked.get("solution", "")
    question = questions.fixed(
        asked["prompt"], asked["answer"], solution=solution, mistakes=mistakes, **options
    )
    for name, answer in question.mistakes.items():
        if question.mark(str(answer)).mistake != name:
            raise ValueError(f"the mistake {name!r} cannot be told from another answer. Change it.")
    return question


def _check_partial(asked: dict[str, Any], drawn: list[Question], kind: type[Kind] | None) -> None:
    """A misspelt mistake would quietly earn nothing."""
    names = {name for question in drawn for name in question.mistakes}
    names |= set(declared_mistakes(kind) if kind else ())
    if unknown := [name for name in asked["partial"] if name not in names]:
        raise ValueError(
            f"partial names {listing(unknown)}, but the mistakes here are "
            f"{listing(sorted(names), 20) or 'none'}."
        )


def declared_mistakes(kind: type[Kind]) -> dict[str, str]:
    """The advice for each of a kind's `@mistake` methods, by name."""
    methods = {name.replace("_", "-"): getattr(kind, name) for name in dir(kind)}
    return {name: method.advice for name, method in methods.items() if hasattr(method, "advice")}


def _data(question: Question) -> str:
    table = question.given.get("student_data")
    return "" if table is None else table.to_csv(index=False, lineterminator="\n")


def _frozen(question: Question) -> Variant:
    prompt, solution = str(question.prompt), str(question.solution)
    return Variant(question.stem, prompt, question.choices, _data(question), solution, question.key)
