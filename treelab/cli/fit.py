"""`treelab fit`."""

import json
import re
import shutil
from pathlib import Path
from typing import Annotated, Any

import typer

COSTS, COLUMNS, TREE, FILE = "Costs and classes", "Columns", "The tree", "Reading the file"
OUTPUT = "Output"


def _option(panel: str, about: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=about, metavar=metavar, rich_help_panel=panel)


# fmt: off
def fit(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A table: CSV, TSV, xlsx, rda or rds.")],
    target: Annotated[str, typer.Option(help="The column to predict.", metavar="COL")],
    positive: Annotated[str | None, _option(COSTS, "The class to find.", "LABEL")] = None,
    cost_fp: Annotated[float | None, _option(COSTS, "Cost of a false alarm. By default 1.")] = None,
    cost_fn: Annotated[float | None, _option(COSTS, "Cost of a miss. By default 1.")] = None,
    cost_tp: Annotated[float | None, _option(COSTS, "Cost of a right flag.")] = None,
    cost_tn: Annotated[float | None, _option(COSTS, "Cost of a right pass.")] = None,
    costs: Annotated[Path | None, _option(
        COSTS, "A table of costs: a row for each truth, a column for each call.", "FILE")] = None,
    priors: Annotated[list[str] | None, _option(
        COSTS, "A class's share of new cases; or the positive share alone; or equal.", "LABEL=P",
        "--priors", "--prior")] = None,
    class_weight: Annotated[list[str] | None, _option(
        COSTS, "A cost for missing a class; or balanced.", "LABEL=W")] = None,
    resample: Annotated[str | None, _option(COSTS, "Balance the classes.", "over|under")] = None,
    drop: Annotated[list[str] | None, _option(COLUMNS, "Leave out. Repeatable.", "COL")] = None,
    keep: Annotated[list[str] | None, _option(
        COLUMNS, "Use, though it looks like an identifier.", "COL")] = None,
    weight: Annotated[str | None, _option(COLUMNS, "What each row counts for.", "COL")] = None,
    exposure: Annotated[str | None, _option(
        COLUMNS, "Time at risk: fits a claim-frequency tree.", "COL")] = None,
    report: Annotated[Path | None, _option(OUTPUT, "Write a page with pictures.", "HTML")] = None,
    predict: Annotated[Path | None, _option(OUTPUT, "New rows to score.", "FILE")] = None,
    out: Annotated[Path | None, _option(OUTPUT, "Where the scored rows go.", "CSV")] = None,
    as_json: Annotated[bool, _option(OUTPUT, "Print JSON, not text.", None, "--json")] = False,
    criterion: Annotated[str | None, _option(
        TREE, "gini, entropy, cost, squared_error or poisson.", "NAME")] = None,
    cp: Annotated[str | None, _option(
        TREE, "Pruning: 1se (the default), min, a number, or none.", "RULE")] = None,
    max_depth: Annotated[int | None, _option(TREE, "Most splits on a path.")] = None,
    min_samples_leaf: Annotated[int | None, _option(TREE, "Fewest rows in a leaf.")] = None,
    min_samples_split: Annotated[int | None, _option(TREE, "Fewest rows to split.")] = None,
    min_gain: Annotated[float | None, _option(TREE, "Least gain for a split.")] = None,
    shrink: Annotated[float | None, _option(TREE, "Poisson credibility; 0 is none.")] = None,
    folds: Annotated[int | None, _option(TREE, "By default 10, or 5 on a large table.")] = None,
    seed: Annotated[int, _option(TREE, "Decides the folds.")] = 0,
    text: Annotated[list[str] | None, _option(FILE, "Read as categories.", "COL")] = None,
    missing: Annotated[list[str] | None, _option(FILE, "Means no value.", "WORD")] = None,
    decimal: Annotated[str | None, _option(FILE, "The decimal mark: . or ,", "MARK")] = None,
    header: Annotated[bool | None, _option(
        FILE, "Whether there is one.", None, "--header/--no-header")] = None,
    sheet: Annotated[str | None, _option(FILE, "By default, the largest.", "NAME")] = None,
    encoding: Annotated[str | None, _option(FILE, "Such as cp1250.", "NAME")] = None,
) -> None:
    # fmt: on
    """Fit a pruned tree to your own file, and test it on rows that it has not seen."""
    names = set(context.params)

    def spell(sentence: str) -> str:
        """Python's `cost_fp` is --cost-fp here."""
        def flag(match: re.Match[str]) -> str:
            return "--" + match[1].replace("_", "-") if match[1] in names else match[0]
        return re.sub(r"`(\w+)`", flag, sentence)

    if (predict is None) != (out is None):
        raise ValueError("--predict and --out go together: --predict new.csv --out scored.csv.")
    _check_outputs({"--report": report, "--out": out}, [file, predict, costs])
    options = {name: value for name, value in context.params.items() if value not in (None, (), [])}
    for name in ("file", "report", "out", "as_json"):
        options.pop(name, None)
    for name in options.keys() & {"priors", "class_weight"}:
        options[name] = _by_label(options[name], spell(f"`{name}`"))
    if cp is not None:
        options["cp"] = _pruning(cp.lower())

    from treelab import analysis, tables

    try:
        if costs is not None:
            options["costs"] = _cost_table(costs)
        result = analysis.fit(file, **options)
    except ValueError as error:
        raise ValueError(spell(str(error))) from None

    if as_json:
        figures = result.as_dict()
        for name in ("assumptions", "warnings", "notes"):
            figures[name] = list(map(spell, figures[name]))
        print(json.dumps(figures, indent=2))
    else:
        account = result.as_text(spell, min(max(shutil.get_terminal_size().columns, 40), 100))
        print(account, end="\n\n")
    if out and (scored := result.scored) is not None:
        columns = [column.tolist() for _, column in scored.items()]
        tables.write_csv(out, scored.columns, zip(*columns, strict=True))
        for note in [*map(spell, scored.attrs["notes"]), f"Scored {len(scored):,} rows: {out}"]:
            typer.echo(note, err=True)
    if report:
        result.save_report(report, spell)
        typer.echo(f"Report: {report}", err=True)


def _check_outputs(outputs: dict[str, Path | None], inputs: list[Path | None]) -> None:
    """Refuse, before any long work, a path that cannot be written or would replace the data."""
    for flag, path in outputs.items():
        if path is None:
            continue
        if path.exists() and any(p and p.exists() and path.samefile(p) for p in inputs):
            raise ValueError(f"{flag} would replace {path.name}, which is input. Use another name.")
        endings = (".html", ".htm") if flag == "--report" else (".csv",)
        if path.suffix.lower() not in endings or path.is_dir():
            raise ValueError(f"{flag} needs the name of a file that ends in {endings[0]}.")
        if not path.parent.is_dir():
            raise ValueError(f"{flag}: there is no folder {str(path.parent)!r}. Make it first.")


def _by_label(typed: list[str], flag: str) -> Any:
    """A word such as equal, or LABEL=NUMBER once for each label."""
    if len(typed) == 1 and "=" not in typed[0]:
        return typed[0]
    if not all("=" in pair for pair in typed):
        raise ValueError(f"Write {flag} LABEL=NUMBER, once for each label.")
    pairs = [pair.rpartition("=") for pair in _split(typed)]
    return {label: number for label, _, number in pairs}


def _split(typed: list[str]) -> list[str]:
    """Also accept a=0.9,b=0.1."""
    return [pair for text in typed for pair in (text.split(",") if text.count("=") > 1 else [text])]


def _pruning(cp: str) -> str | float | None:
    try:
        return {"none": None, "min": "min", "1se": "1se"}[cp] if cp[-1:].isalpha() else float(cp)
    except (KeyError, ValueError):
        raise ValueError(f"--cp must be 1se, min, none or a number; got {cp!r}.") from None


def _cost_table(path: Path) -> Any:
    from treelab.hand.costs import Costs
    from treelab.tables.frame import read_table

    table = read_table(path, header=True)
    table = table.set_index(table.iloc[:, 0].astype(str)).iloc[:, 1:]
    return Costs.from_table(table.to_dict("index"))
