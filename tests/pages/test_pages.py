import base64
import re
from html.parser import HTMLParser

import pytest
from matplotlib.figure import Figure

import treelab as tl
from treelab import pages
from treelab.explain import markup


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_working_is_typeset():
    html = pages.html(tl.explain.gain([[40, 0], [50, 10]]).markdown)
    assert "<mfrac><mrow><mn>1</mn></mrow><mrow><mn>75</mn></mrow></mfrac>" in html
    assert "$" not in html and "\\" not in html


def test_tables_and_displayed_formulas():
    found = tags(pages.html("| a |\n|---|\n| $x < 2$ |\n\n$$p^2$$"))
    assert ("td", {}) in found
    assert [at["display"] for tag, at in found if tag == "math"] == ["inline", "block"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        r"$\text{<script>x</script>}$",
        r"$\text{&lt;script&gt;}$",
        r"$\href{javascript:x}{y}$",
        r"$\style{color:red}{y}$",
        "[x](javascript:x)",
        r"$\frac{<script>}{$",
    ],
)
def test_text_stays_text(text):
    for tag, attributes in tags(pages.html(text)):
        assert tag != "script" and not {"href", "style"} & set(attributes)


def test_a_label_with_dollars_is_not_mathematics():
    assert pages.inline(markup.text("$5 or $6")) == "<code>$5 or $6</code>"


def test_a_page_escapes_its_title_and_keeps_its_body():
    page = pages.page("<i>R&D</i>", "<p>body</p>")
    assert page.count("&lt;i&gt;R&amp;D&lt;/i&gt;") == 2 and "<p>body</p>" in page


def test_an_image_holds_its_data_and_is_described():
    figure = Figure(figsize=(2, 1))
    figure.subplots().set_title('Cost of "P"')
    [(tag, attributes)] = tags(pages.image(figure))
    assert (tag, attributes["alt"]) == ("img", 'Cost of "P"')
    assert base64.b64decode(re.sub(".*,", "", attributes["src"])).startswith(b"\x89PNG")


def test_a_cell_of_the_matrix_is_one_name_and_a_sign_is_not_a_subtraction():
    assert "<mn>2</mn><mi>TP</mi><mo>+</mo><mi>FN</mi>" in pages.html("$2TP + FN$")
    assert "<mi>FP</mi>" in pages.html("$C_{FP}$")
    assert "<mi>T</mi><mi>P</mi></msub>" in pages.html("$T_P$")
    assert pages.html("$D = -2 - 1$").count('form="prefix"') == 1
