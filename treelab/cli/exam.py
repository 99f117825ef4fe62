"""`treelab exam`."""

from pathlib import Path
from typing import Annotated

import typer


def exam(
    name: Annotated[str, typer.Argument(help="course, srm or mas-ii.")] = "course",
    seed: Annotated[
        int | None, typer.Option(help="The paper's number. By default, a new paper.")
    ] = None,
    questions: Annotated[int, typer.Option(help="How many questions.")] = 20,
    minutes: Annotated[float | None, typer.Option(help="By default, 4 a question.")] = None,
    print_to: Annotated[
        Path | None,
        typer.Option("--print", help="Write the paper to this .html file, and its key beside it."),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let --print replace.")] = False,
    answers: Annotated[
        str | None, typer.Option(help="Mark a printed paper: BDA-C..., with - for a blank.")
    ] = None,
    code: Annotated[
        str | None, typer.Option(help="From the printed key: checks that the paper is the same.")
    ] = None,
) -> None:
    """Sit a timed five-choice mock and review every solution, or print it."""
    from treelab.study import mock, terminal

    if answers is not None and (seed is None or print_to):
        raise ValueError("--answers needs the paper's number as --seed, and no --print.")
    sitting = mock.exam(name, seed, questions=questions, minutes=minutes)
    if print_to:
        paper, key = sitting.save(print_to, overwrite)
        print(f"{sitting.paper.title}\nPaper: {paper}\nKey: {key}\nPrint each from a browser.")
    elif answers is not None:
        terminal.review(sitting.mark(answers, code))
    else:
        terminal.run_mock(sitting)
