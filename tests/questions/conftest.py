from functools import cache

import pytest

from treelab import questions

CALCULATIONS = [kind for kind in questions.kinds() if ".bank." in questions.find(kind).__module__]


@cache
def _drawn(kind):
    return [questions.draw(kind, seed, level) for level in questions.LEVELS for seed in range(100)]


@pytest.fixture(params=CALCULATIONS)
def drawn(request):
    """300 questions of one kind: 100 at each level."""
    return _drawn(request.param)
