"""Write a matplotlib figure as inline SVG, fast enough to follow a slider.

Matplotlib's own PNG and SVG writers spend most of their time shaping letters. This one leaves
the letters to the browser, so they also stay sharp on a projector.
"""

from functools import lru_cache
from html import escape
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

DPI = 96  # CSS pixels in an inch
FONT = "'DejaVu Sans', Verdana, sans-serif"  # the two have nearly the same widths
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


def svg(figure: Figure, description: str) -> str:
    """`figure` as an `<svg>` element that shrinks or grows with its container."""
    width, height = figure.bbox.size
    renderer = _Renderer(width, height)
    figure.draw(renderer)
    return (
        f'<svg viewBox="0 0 {width:.0f} {height:.0f}" role="img" font-family="{FONT}" '
        f'aria-label="{escape(description)}">{"".join(renderer.parts)}</svg>'
    )


class _Renderer(RendererBase):
    """Matplotlib reduces markers, patches and collections to these few calls."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.parts: list[str] = []

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        size, weight = self.points_to_pixels(prop.get_size_in_points()), prop.get_weight()
        return size * sum(_advance(letter, weight) for letter in s), 0.97 * size, 0.21 * size

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, *_: Any, **__: Any
    ) -> None:
        # Anchored at its middle, text stays centred in whichever font the browser has.
        half = self.get_text_width_height_descent(s, prop, False)[0] / 2
        self.parts.append(
            f'<text transform="translate({x:.1f} {y:.1f}) rotate({-angle:g})" x="{half:.1f}" '
            f'text-anchor="middle" font-weight="{prop.get_weight()}" fill="{_hex(gc.get_rgb())}" '
            f'font-size="{self.points_to_pixels(prop.get_size_in_points()):.1f}">{escape(s)}</text>'
        )

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        steps = []
        for points, code in path.iter_segments(transform, simplify=False):
            pairs = points.reshape(-1, 2).tolist()
            places = " ".join(f"{x:.1f} {self.height - y:.1f}" for x, y in pairs)
            steps.append("Z" if code == Path.CLOSEPOLY else _COMMANDS[code] + places)
        style = f'fill="{"none" if rgbFace is None else _hex(tuple(rgbFace))}"'
        if line := self.points_to_pixels(gc.get_linewidth()):
            style += f' stroke="{_hex(gc.get_rgb())}" stroke-width="{line:.2f}"'
            if (dashes := gc.get_dashes()[1]) is not None:
                lengths = " ".join(f"{self.points_to_pixels(dash):.1f}" for dash in dashes)
                style += f' stroke-dasharray="{lengths}"'
        element = f'<path d="{"".join(steps)}" {style}/>'
        if (clip := gc.get_clip_rectangle()) is not None:  # an inner <svg> hides its overflow
            x, y, w, h = (f"{v:.1f}" for v in (clip.x0, self.height - clip.y1, *clip.size))
            frame = f'x="{x}" y="{y}" width="{w}" height="{h}" viewBox="{x} {y} {w} {h}"'
            element = f"<svg {frame}>{element}</svg>"
        self.parts.append(element)


@lru_cache(maxsize=4096)
def _advance(letter: str, weight: Any) -> float:
    """How far a letter moves the pen, as a share of the font's size."""
    if ord(letter) >= 0x2E80:  # East Asian scripts and emoji: square, and not in the font
        return 1.0
    font = FontProperties(family="DejaVu Sans", weight=weight, size=100)
    between, bars = (
        text_to_path.get_text_width_height_descent(s, font, False)[0] for s in (f"|{letter}|", "||")
    )
    return (between - bars) / 100


@lru_cache(maxsize=1024)
def _hex(colour: tuple[float, ...]) -> str:
    return to_hex(colour, keep_alpha=True)  # type: ignore[arg-type]
