"""Tables in R's own formats. record.R says how policies.rda and policies.rds were saved."""

from pathlib import Path

import pandas as pd
import pytest

import treelab as tl

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["policies.rda", "policies.rds"])
def test_columns_keep_their_meaning(name):
    frame = tl.read_table(HERE / name)
    assert frame["amount"].fillna(-1).tolist() == [1.234, 1e6, -1, 1 / 3]
    assert frame["zone"].tolist() == ["01", "2", "2", "10"]
    assert frame["cover"].cat.ordered
    assert list(frame["cover"].cat.categories) == ["None", "part", "full"]
    assert frame["town"].tolist()[:3] == ["Zürich", "a, b", "NA"]
    assert pd.isna(frame["town"][3])
    assert str(frame["start"][0]).startswith("2024-02-29")


def test_the_largest_table_is_read_unless_another_is_named():
    assert "not 'zones'" in " ".join(tl.read_table(HERE / "policies.rda").attrs["notes"])
    assert tl.read_table(HERE / "policies.rda", sheet="zones")["load"].tolist() == [1, 2]
    with pytest.raises(ValueError, match="no table 'seed'.*'policies'"):
        tl.read_table(HERE / "policies.rda", sheet="seed")


def test_a_file_cut_short_is_named(tmp_path):
    (path := tmp_path / "cut.rda").write_bytes((HERE / "policies.rda").read_bytes()[:100])
    with pytest.raises(ValueError, match="cut.rda cannot be read as R data"):
        tl.read_table(path)
