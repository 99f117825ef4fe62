"""`treelab lab`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

FOLDER = "treelab-course"
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def lab(
    context: typer.Context,
    folder: Annotated[str, Argument(metavar="DIR", help="Your working folder.")] = FOLDER,
    no_launch: Annotated[bool, Option("--no-launch", help="Only copy the course.")] = False,
    instructor: Annotated[
        bool, Option("--instructor", help="Add the solved labs and the homework specs.")
    ] = False,
    port: Annotated[int | None, Option(min=0, max=65535, help="0 takes any free one.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Copy the course to a working folder, keeping your edits, and open it in JupyterLab.

    Any other option, after DIR, goes to JupyterLab.
    """
    from treelab.course import copying, launching

    options = list(context.args)
    if folder.startswith("-"):  # no DIR was given, and one of JupyterLab's options took its place
        folder, options = FOLDER, [folder, *options]
    if options and (no_launch or not options[0].startswith("-")):
        raise ValueError(f"Did not expect {options[0]}. See: treelab lab --help")
    path = Path(folder).expanduser()
    copied = copying.copy_course(path, instructor)
    typer.echo(f"The course is in {path.resolve()}")
    typer.echo(
        f"Files added: {len(copied.added)}. Updated: {len(copied.updated)}. "
        f"Kept with your edits: {len(copied.edited)}."
    )
    for name in copied.outdated:
        typer.echo(f"There is a newer {name}. To get it, rename yours and run this again.")
    if instructor:
        typer.echo("This folder holds solutions: do not share it with students.")
    if no_launch:
        return
    if port is not None:
        options.append(f"--port={port}")
    if no_browser:
        options.append("--no-browser")
    typer.echo("Starting JupyterLab. Leave this window open; Ctrl-C stops it.")
    launching.launch(path, options)


def otter(
    out: Annotated[Path, Argument(metavar="DIR", help="A new folder for the assignment.")],
    labs: Annotated[
        list[int] | None,
        Option("--lab", min=1, max=6, help="Only this lab's exercises; may be repeated."),
    ] = None,
) -> None:
    """Export the labs' coding exercises as an otter-grader assignment, for credit."""
    from treelab.coding.otter import MASTER, export
    from treelab.course.copying import source

    numbers = "".join(map(str, labs)) if labs else "1-9"
    typer.echo("Building the assignment, and grading the model solutions.")
    names = export(sorted(source().glob(f"exercises/labs/lab[{numbers}]_*.ipynb")), out)
    autograder = next(out.glob("dist/autograder/*.zip"))
    typer.echo(f"One point each: {', '.join(names)}")
    typer.echo(f"Post this folder: {out / 'dist' / 'student'}")
    typer.echo(f"Keep private:     {autograder} (for Gradescope)")
    typer.echo(f"Grade one here:   otter run -a {autograder} {MASTER}")
