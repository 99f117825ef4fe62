import pytest

from treelab.course import copying, sheets

LABS = sorted(copying.source().glob("exercises/labs/*.ipynb"))


@pytest.fixture(params=LABS, ids=lambda path: path.stem)
def lab(request):
    return request.param


@pytest.fixture
def solved(lab):
    return sheets.read(lab)
