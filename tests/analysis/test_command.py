import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import treelab as tl
from treelab.analysis import fitting

COSTED = "old.csv --target outcome --positive fraud --cost-fp 1 --cost-fn 5"


@pytest.fixture(autouse=True)
def files(tmp_path, two_groups):
    two_groups.to_csv(tmp_path / "old.csv", index=False)
    (tmp_path / "new.csv").write_text("ID;Group\n007;B\n=1+1;a\n009;z\n", encoding="utf-8")
    (tmp_path / "costs.csv").write_text("truth,ok,fraud\nok,0,1\nfraud,5,0\n", encoding="utf-8")


@pytest.mark.parametrize(
    "words",
    [
        COSTED,
        "old.csv --target outcome --class-weight fraud=5 --cp 0.01",
        "old.csv --target outcome --costs costs.csv --cp none --max-depth 1",
    ],
)
def test_json(run, words):
    code, out, _ = run(words, "--json")
    figures = json.loads(out)
    assert (code, figures["version"], figures["rows"], figures["n_leaves"]) == (0, 1, 100, 2)
    assert figures["class_counts"] == {"ok": 90, "fraud": 10}
    assert figures["cost_per_case"] == pytest.approx(0.2)
    assert figures["baseline_cost_per_case"] == pytest.approx(0.5)
    assert "group = b" in figures["rules"]


@pytest.mark.parametrize("priors", ["equal", "0.5", "fraud=1/2", "ok=0.5,fraud=0.5"])
def test_priors(run, priors):
    _, out, _ = run("old.csv --target outcome --json --priors", priors)
    assert json.loads(out)["baseline_cost_per_case"] == pytest.approx(0.5)


def test_zero_is_a_value_and_not_an_absent_option(run):
    assert json.loads(run(COSTED, "--max-depth", "0", "--json")[1])["n_leaves"] == 1


def test_advice_is_given_as_flags(run):
    _, out, _ = run("old.csv --target outcome")
    assert "--cost-fp 1 and --cost-fn 9" in " ".join(out.split()) and "`" not in out


def test_scoring_keeps_every_row_and_cell(run):
    code, out, errors = run(COSTED, "--predict", "new.csv", "--out", "scored.csv", "--json")
    with Path("scored.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["ID", "Group", "predicted", "probability_fraud", "leaf"]
    assert [row[:3] for row in rows] == [
        ["007", "B", "fraud"],
        ["'=1+1", "a", "ok"],
        ["009", "z", "ok"],
    ]
    assert [float(row[3]) for row in rows] == pytest.approx([8 / 18, 2 / 82, 2 / 82])
    assert code == 0 and json.loads(out) and "never saw: 'z'" in errors


def test_scoring_a_long_file_keeps_its_numbers_as_written(run):
    lines = ["group,n,amount"] + ["a,01,2.50", "b,2,1e3"] * 400
    Path("long.csv").write_text("\n".join(lines), encoding="utf-8")
    run(COSTED, "--predict", "long.csv", "--out", "scored.csv")
    written = Path("scored.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [line.rsplit(",", 3)[0] for line in written] == lines


def test_names_and_levels_stay_text_in_the_report_and_in_jupyter(run, two_groups):
    name, level = "<script>x</script> $a^$", "<img src=//x> $5 to $_"
    frame = two_groups.replace({"b": level, "fraud": "<b>$x^$</b>"}).rename(columns={"group": name})
    frame.to_csv("odd.csv", index=False)
    code, *_ = run("odd.csv --target outcome --priors equal --report page.html")
    report = BeautifulSoup(Path("page.html").read_text(encoding="utf-8"), "html.parser")
    shown = BeautifulSoup(tl.fit(frame, "outcome", priors="equal")._repr_html_(), "html.parser")
    for page in (report, shown):
        assert f"{name} = {level}" in page.text and not page.select("script, b, link")
    sources = [image["src"] for image in report.select("img")]
    assert code == 0 and len(sources) == 4 and all(s.startswith("data:image/") for s in sources)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("absent.csv --target y", "There is no file"),
        ("old.csv --target outcom", "Did you mean 'outcome'"),
        ("old.csv --target outcome --cost-fn 5", "Name it with --positive"),
        (f"{COSTED} --predict new.csv", "go together"),
        (f"{COSTED} --predict new.csv --out new.csv", "would replace new.csv"),
        (f"{COSTED} --predict new.csv --out ./old.csv", "would replace old.csv"),
        (f"{COSTED} --report nowhere/page.html", "no folder"),
        (f"{COSTED} --report page.pdf", "ends in .html"),
        (f"{COSTED} --cp some", "--cp must be"),
    ],
)
def test_refusals_lose_nothing(run, words, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    code, out, errors = run(words)
    assert (code, out) == (1, "") and message in errors
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_long_work_shows_progress_apart_from_the_result(run, monkeypatch):
    monkeypatch.setattr(fitting, "LONG_WORK", 0)
    monkeypatch.setattr(fitting, "PATIENCE", -1)
    _, out, errors = run(COSTED, "--json", "--folds", "3")
    assert json.loads(out)["rows"] == 100 and "Fitted 4 of 4 trees." in errors


def test_any_label_survives_a_narrow_pipe(tmp_path, two_groups):
    two_groups.replace({"fraud": "欺诈"}).to_csv(path := tmp_path / "wide.csv", index=False)
    command = [sys.executable, "-m", "treelab", "fit", path, "--target", "outcome"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"\u6b3a\u8bc8 (positive)" in out
