"""Markdown with LaTeX as safe HTML, and pages that need no network to read or print.

Mathematics becomes MathML, which browsers typeset themselves.
"""

import base64
import io
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# LaTeX can also ask for links and styles. Only these attributes, all about layout, get through.
# fmt: off
_LAYOUT = {
    "accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "lspace",
    "mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy",
    "width",
}
# fmt: on

# For what `html` returns, inside an element of class "treelab": on a page or in a widget.
STYLE = """
.treelab { line-height: 1.55; }
.treelab math { font: 1.08em "Cambria Math", "STIX Two Math", "DejaVu Math TeX Gyre", math; }
.treelab math[display=block] { margin: .6em 0; }
.treelab mfrac { math-style: normal; margin: .15em 0; }
.treelab mfrac mfrac { math-style: compact; }
.treelab li { margin: .3em 0; }
.treelab img { max-width: 100%; }
.treelab table { border-collapse: collapse; margin: .8em 0; font-variant-numeric: tabular-nums; }
.treelab th, .treelab td { padding: .25em .8em; border-bottom: 1px solid #8885; text-align: left; }
.treelab th { border-bottom: 2px solid #888; }
.treelab code { font: .9em ui-monospace, Consolas, Menlo, monospace; }
.treelab pre { padding: .6em .8em; background: #8881; overflow-x: auto; line-height: 1.35; }
.treelab blockquote { margin: .8em 0; padding: .1em 1em; border-left: 4px solid #8886; }
.treelab .right { color: #1a7f37; }
.treelab .wrong { color: #c9461b; }
.treelab .note { opacity: .75; font-size: .9em; }
"""
_PAGE_STYLE = """
body { max-width: 48em; margin: 2em auto; padding: 0 1em; color: #1c2128; background: white;
       font-family: system-ui, "Segoe UI", Helvetica, Arial, sans-serif; }
h1 { font-size: 1.7em; line-height: 1.2; padding-bottom: .3em; border-bottom: 3px solid #0072b2; }
h2 { font-size: 1.25em; margin: 1.6em 0 .4em; }
h3 { font-size: 1.05em; margin: 1.3em 0 .3em; }
@page { margin: 18mm; }
@media print {
  body { max-width: none; margin: 0; font-size: 10.5pt; }
  h1, h2, h3 { break-after: avoid; }
  section, img, pre, tr { break-inside: avoid; }
  pre { white-space: pre-wrap; }
}
"""


@lru_cache(maxsize=4096)
def html(markdown: str) -> str:
    """Markdown with tables and `$LaTeX$` as HTML. Any HTML in the text stays text.

    >>> print(html("**Gini** is $0$ <b>"), end="")
    <p><strong>Gini</strong> is <math display="inline"><mrow><mn>0</mn></mrow></math> &lt;b&gt;</p>
    """
    return _PARSER.render(markdown)


def inline(markdown: str) -> str:
    """`html` without the paragraph around it, for a table cell or a heading."""
    return _PARSER.renderInline(markdown)


def page(title: str, body_html: str, style: str = "") -> str:
    """A whole page, headed by `title`, with any extra CSS in `style`. Save it as UTF-8.

    It runs no script and fetches nothing. A `<section>` is kept on one sheet when printed.
    """
    return f"""<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
<style>{_PAGE_STYLE}{STYLE}{style}</style>
</head>
<body class="treelab">
<h1>{escape(title)}</h1>
{body_html}
</body>
</html>
"""


def image(figure: Any, alt: str = "") -> str:
    """A matplotlib figure as an `<img>` that holds its own data.

    `alt` describes it to those who cannot see it; by default, the figure's titles do.
    """
    titles = [figure.get_suptitle()]
    titles += [axes.get_title(side) for axes in figure.axes for side in ("left", "center")]
    alt = alt or "; ".join(filter(None, titles)) or "Figure"
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=144, bbox_inches="tight", metadata={"Software": None})
    data = base64.b64encode(png.getvalue()).decode("ascii")
    width = round(figure.get_figwidth() * 96)  # its true size in CSS pixels
    return f'<img alt="{escape(alt)}" width="{width}" src="data:image/png;base64,{data}">'


@lru_cache(maxsize=16384)
def _mathml(latex: str, display: str) -> str:
    try:
        math = convert_to_element(latex, display=display)
    except Exception:  # latex2mathml's errors share no base class
        return f"<code>{escape(latex)}</code>"
    # The library's own serialiser leaves "<" in \text{...} unescaped, so it is not used.
    for element in math.iter():
        if element.tag == "mrow":
            _tighten(element)
        element.text = element.text and unescape(element.text)
        element.attrib = {name: value for name, value in element.items() if name in _LAYOUT}
        if element.text in ("ln", "log", "exp"):  # as operators, they get space around them
            element.tag = "mo"
            element.attrib = {"lspace": "0.15em", "rspace": "0.15em"}
        if element.tag == "mover" and element[-1].text == "\u00af":
            element.set("accent", "true")  # or the bar of a mean shrinks into its letter
            element[-1].set("stretchy", "false")
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _tighten(row: Element) -> None:
    """Set TP as one name, not a product, and a minus after "=" as a sign, not a subtraction."""
    for left, right in pairwise(list(row)):
        if left.tag == right.tag == "mi" and f"{left.text}{right.text}" in ("TP", "TN", "FP", "FN"):
            left.text = f"{left.text}{right.text}"
            row.remove(right)
        elif [unescape(part.text or "") for part in (left, right)] == ["=", "\N{MINUS SIGN}"]:
            right.set("form", "prefix")


def _render_maths(_: Any, tokens: Any, index: int, *__: Any) -> str:
    token = tokens[index]
    return _mathml(token.content.strip(), "inline" if token.type == "math_inline" else "block")


_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_PARSER.use(dollarmath_plugin, allow_labels=False, double_inline=True)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _PARSER.add_render_rule(_rule, _render_maths)
