"""The account and its pictures, as one page that needs no network."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from treelab import pages, plots
from treelab.analysis import layout, wording
from treelab.plots.judging import MOST_CLASSES

if TYPE_CHECKING:
    from treelab.analysis.result import Analysis

STYLE = """
figure { margin: 1.2em 0; break-inside: avoid; }
figcaption { font-size: .9em; opacity: .75; }
.verdict { font-size: 1.15em; }
@media print { .rules { font-size: 8.5pt; } }
"""


def page(result: Analysis, spell: layout.Spell) -> str:
    """The report's HTML."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # letters a font lacks
        pictures = {wording.RULES: _of_the_tree(result), wording.TESTED: _of_unseen_rows(result)}
    parts = [f'<p class="verdict">{layout.sentence(wording.verdict(result), spell)}</p>']
    for heading, blocks in wording.sections(result).items():
        parts += [layout.as_html(heading, blocks, spell), *pictures.get(heading, [])]
    return pages.page(wording.title(result), "\n".join(parts), layout.STYLE + STYLE)


def _of_the_tree(result: Analysis) -> list[str]:
    model = result.model
    shown = [_figure(plots.tree(model, numbers=True), "The tree. Its counts are training rows.")]
    if result.n_leaves > 2:
        caption = "What the splits rest on. A column that is absent may only overlap with another."
        shown.append(_figure(plots.importances(model), caption))
    if len(model.cp_table_) > 1:
        caption = "Training error always falls as a tree grows. Error on unseen rows need not."
        if "xerror" in model.cp_table_:
            caption += " The dotted line is one standard error above its minimum."
        shown.append(_figure(plots.pruning_curve(model), caption))
    return shown


def _of_unseen_rows(result: Analysis) -> list[str]:
    held = result.held_out
    if not 0 < len(result.class_counts) <= MOST_CLASSES:
        return []
    caption = "The calls on unseen rows" + ", weighted" * bool((held.weights != 1).any())
    shown = [_figure(plots.confusion_matrix(held.confusion), f"{caption}.")]
    if held.positive is not None and max(held.n_leaves) > 1:
        left, right = plots.panels(2)
        options = {"positive": held.positive, "sample_weight": held.weights}
        plots.gain(held.truth, held.probabilities, ax=left, **options)
        both = plots.calibration(held.truth, held.probabilities, ax=right, **options)
        caption = "How well the probabilities rank unseen rows, and whether they can be believed."
        shown.append(_figure(both, caption))
    return shown


def _figure(picture: plots.Picture, caption: str) -> str:
    image = pages.image(picture.figure, caption)
    return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
