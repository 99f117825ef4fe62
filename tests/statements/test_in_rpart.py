import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with rpart")
def test_r_bears_out_the_keys(keys):
    script = Path(__file__).with_name("rpart.R")
    output = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    found = {id: holds == "TRUE" for id, holds in map(str.split, output.splitlines())}
    assert len(found) == 16
    assert found == {id: keys[id] for id in found}
