"""The pieces from which the notebook's drills and mocks are built."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from treelab import pages
from treelab.study.syllabus import lesson_title


def button(label: str, action: Callable[[], Any], style: str = "") -> widgets.Button:
    """A button as wide as its label."""
    layout = {"width": "auto", "min_width": "3.5em"}
    made = widgets.Button(description=label, button_style=style, layout=layout)
    made.on_click(lambda _: action())
    return made


def row(*children: widgets.Widget) -> widgets.HBox:
    """Controls side by side, wrapping on a narrow screen."""
    return widgets.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def panel(*children: widgets.Widget) -> widgets.VBox:
    """The frame around an activity, with the styles that its text needs."""
    style = widgets.HTML(f"<style>{pages.STYLE}</style>", layout={"display": "none"})
    layout = {"max_width": "58em", "padding": "0.4em 1em", "border_left": "4px solid #0072b2"}
    return widgets.VBox([style, *children], layout=layout)


def show(widget: widgets.Widget, visible: bool) -> None:
    """Show or hide a control."""
    widget.layout.display = None if visible else "none"


class Text(widgets.HTML):
    """A block of typeset text."""

    def html(self, html: str) -> None:
        """Replace the text with trusted HTML."""
        self.value = f'<div class="treelab">{html}</div>' if html else ""

    def markdown(self, markdown: str) -> None:
        """Replace the text with Markdown."""
        self.html(pages.html(markdown))

    def plain(self, words: str, tone: str = "note") -> None:
        """Replace the text with plain words, in the tone "note", "right" or "wrong"."""
        self.html(words and f'<p class="{tone}" role="status">{escape(words)}</p>')


class LessonLinks(widgets.Output):
    """Links to lessons. They go through Jupyter's own Markdown, which opens them in place."""

    def to(self, *lessons: str) -> None:
        """Replace the links."""
        links = [f"[{lesson_title(name)}]({name}.ipynb)" for name in lessons if name]
        data = {"text/markdown": "Read more: " + "; ".join(links)}
        output = {"output_type": "display_data", "data": data, "metadata": {}}
        self.outputs = (output,) if links else ()
