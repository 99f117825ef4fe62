import pytest
from bs4 import BeautifulSoup


@pytest.fixture
def shown():
    """The text in some part of an explorer, as the browser would be sent it."""

    def read(explorer, selector=".headline"):
        page = BeautifulSoup(explorer.view.value, "html.parser")
        return " ".join(part.get_text() for part in page.select(selector)).replace("\u200b", "")

    return read
