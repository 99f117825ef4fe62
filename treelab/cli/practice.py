"""`treelab practice` and `treelab progress`."""

from typing import Annotated

import typer


def practice(
    what: Annotated[
        list[str] | None,
        typer.Argument(
            help="Topics, lesson numbers or kinds; srm, mas-ii, concepts, mistakes, checks or "
            "written. By default, everything.",
            show_default=False,
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Ask the same questions every time.")] = None,
    level: Annotated[
        int | None, typer.Option(min=1, max=3, help="By default, it follows your results.")
    ] = None,
    count: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the topics and kinds.")] = False,
) -> None:
    """Answer questions, and learn which mistake led to a wrong answer."""
    from treelab.study import drill, terminal

    if list_:
        terminal.list_drills()
        return
    chosen = drill.practice(what, seed, level=level)
    if isinstance(chosen, drill.Drill):
        terminal.run_drill(chosen, count)
    else:
        terminal.run_written(chosen, count)


def progress() -> None:
    """Show your mastery of each topic, and the mistakes still to put right."""
    from treelab.study import history, mastery

    print(mastery.progress())
    print(f"\nKept in {history.path()}")
