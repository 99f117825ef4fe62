"""What lesson 13 says of R, checked by running R."""

import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest

import treelab as tl

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with rpart")

CELLS = nbformat.read(Path(__file__).parents[2] / "notebooks/13_reading_r_output.ipynb", 4).cells
PLAIN, COSTLY = (code for cell in CELLS for code in re.findall(r"(?s)```r\n(.*?)```", cell.source))
EQUAL_PRIORS = "rpart(default ~ ., data = Default, parms = list(prior = c(0.5, 0.5)))"
SALARY = "rpart(log(Salary) ~ Years + Hits, data = Hitters, cp = 0.05)"


def saved(last_line):
    (cell,) = [cell for cell in CELLS if cell.source.endswith(last_line)]
    return cell.outputs[0].data["text/plain"]


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    folder, setup = tmp_path_factory.mktemp("r"), "library(rpart)\n"
    for name, table in {"Default": tl.datasets.default(), "Hitters": tl.datasets.hitters()}.items():
        table.frame.to_csv(folder / f"{name}.csv", index=False)
        setup += f'{name} <- read.csv("{name}.csv", stringsAsFactors = TRUE)\n'

    def run(code):
        (folder / "fit.R").write_text(setup + code, encoding="utf-8")
        return subprocess.check_output(["Rscript", "fit.R"], cwd=folder, text=True)

    return run


@pytest.mark.parametrize(
    ("model", "code"),
    [("fit", PLAIN), ("costly", COSTLY), ("balanced", EQUAL_PRIORS), ("pay", SALARY)],
    ids=["plain", "loss matrix", "priors", "regression"],
)
def test_r_prints_the_tree_shown(r, model, code):
    assert r(code).split() == saved(f"{model}.as_rpart()").split()


def test_the_cp_table_is_rs_apart_from_the_random_folds(r):
    def rows(text):
        return re.findall(r"(?m)^\d+ +(\S+) +(\d+) +(\S+)", text)

    table = rows(r("printcp(rpart(default ~ ., data = Default, cp = 0))"))
    assert len(table) == 11
    assert table == rows(saved("grown.printcp()"))


def test_improve_and_importance_are_as_quoted(r):
    summary = r(f"{PLAIN}summary(fit)")
    assert re.search(r"balance +income +student\s+94 +3 +3\s", summary)
    chosen = re.findall(r"Primary splits:\n.*improve= *([\d.]+)", summary)
    assert [round(float(improve), 2) for improve in chosen] == [166.09, 16.03, 6.15]


def test_forgetting_byrow_catches_only_56_defaults(r):
    code = COSTLY.replace(", byrow = TRUE", "").replace("rpart(", "fit <- rpart(")
    caught = 'cat(sum(predict(fit, type = "class") == "Yes" & Default$default == "Yes"))'
    assert r(code + caught) == "56"
