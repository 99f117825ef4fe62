"""The `treelab` command. Each command imports what it needs only when it runs."""

import io
import sys

import typer

from treelab.cli import exam, fit, homework, lab, practice

app = typer.Typer(
    help="Decision trees when the class that matters is rare.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command(context_settings=lab.PASS_ON)(lab.lab)
app.command()(practice.practice)
app.command()(practice.progress)
app.command()(exam.exam)
app.command()(fit.fit)
app.add_typer(homework.app, name="homework")
app.command()(lab.otter)


def main() -> None:
    """Run the command line, reporting bad input as a message instead of a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit a Windows pipe's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (ValueError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
