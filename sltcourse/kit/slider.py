"""Figures with a slider, which need no kernel and no network: every frame is drawn beforehand."""

import html
import io
import re
import urllib.parse
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

_SHOW_FRAME = (
    "const root = this.closest('.slt-slider'), chosen = Number(this.value);"
    "const frames = root.querySelectorAll('img');"
    "frames.forEach((frame, i) => { frame.style.display = i === chosen ? 'block' : 'none'; });"
    "root.querySelector('output').textContent = frames[chosen].alt;"
    "this.setAttribute('aria-valuetext', frames[chosen].alt);"
)


@dataclass(frozen=True, repr=False)
class Slider:
    """Shows as a slider in a browser, and as the opening frame on paper."""

    markup: str
    still: bytes

    def _repr_html_(self) -> str:
        return self.markup

    def _repr_png_(self) -> bytes:
        return self.still

    def __repr__(self) -> str:
        return "<figure with a slider>"


def slider[Setting](
    draw: Callable[[Any, Setting], str],
    values: Iterable[Setting],
    *,
    label: str,
    start: Setting,
    panels: int = 1,
    figsize: tuple[float, float] | None = None,
) -> Slider:
    """A figure with one frame for each of `values`, opening at the value `start`.

    `draw(ax, value)` draws a frame and returns one plain sentence that reads it out, beginning
    with the value. The sentence appears under the slider and is the frame's alt text. With
    `panels` above 1, `ax` is an array of axes, one above the other. Fix the axis limits in `draw`,
    so that the data move and the axes do not.
    """
    settings = list(values)
    if start not in settings:
        raise ValueError(f"start must be one of the slider's values, got {start!r}")
    figure = Figure(figsize=figsize)
    axes = figure.subplots(panels, 1)

    # The opening frame fixes the layout, so that the axes stay still as the slider moves.
    draw(axes, start)
    still = io.BytesIO()
    figure.savefig(still, format="png", dpi=130)
    figure.set_layout_engine(None)

    frames = []
    for value in settings:
        for ax in figure.axes:
            ax.clear()
        readout = draw(axes, value)
        frames.append((_svg_address(figure), readout))
    return Slider(_slider_markup(frames, label, settings.index(start)), still.getvalue())


def _svg_address(figure: Figure) -> str:
    drawing = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": "slider"}):
        figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    svg = drawing.getvalue()
    svg = re.sub(r"<!--.*?-->|<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], flags=re.S)
    # Coordinates are in points, so two decimals are finer than any screen.
    svg = re.sub(r"(\b[1-9]\d*\.\d\d)\d+", r"\1", " ".join(svg.split()))
    # Percent-encoded rather than base64, so that gzip sees what the frames have in common.
    return "data:image/svg+xml," + urllib.parse.quote(svg.replace('"', "'"), safe=" '=/:;,()")


def _slider_markup(frames: list[tuple[str, str]], label: str, opening: int) -> str:
    images = "".join(
        f'<img src="{address}" alt="{html.escape(readout)}" '
        f'style="display:{"block" if index == opening else "none"};width:100%">'
        for index, (address, readout) in enumerate(frames)
    )
    readout = html.escape(frames[opening][1])
    return (
        f'<div class="slt-slider" style="max-width:40rem">{images}'
        '<label style="display:flex;gap:1em;align-items:center">'
        f"<span>{html.escape(label)}</span>"
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{opening}" style="flex:1" '
        f'aria-valuetext="{readout}" autocomplete="off" data-lm-suppress-shortcuts="true" '
        f'oninput="{_SHOW_FRAME}"></label>'
        f'<output style="display:block;min-height:3em">{readout}</output></div>'
    )
