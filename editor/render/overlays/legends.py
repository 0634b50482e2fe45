"""The legends of the overlays that are on, as one picture."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pyrelago.editor.scene.colour_ramps import (
    ramp,
)
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_WIDTH = 224
_PAD = 10
_LINE = 18
_GAP = 6
_PANEL = (20, 23, 28, 222)
_TITLE = (236, 239, 244, 255)
_TEXT = (188, 195, 206, 255)


def legends_for(scene: Scene) -> tuple[Legend, ...]:
    """Return the legends of the overlays that are drawn."""
    return tuple(legend for overlay in scene.active_overlays for legend in overlay.legends(scene))


def _height(legend: Legend) -> int:
    return 2 * _PAD + _LINE * (1 + 2 * bool(legend.scale) + -(-len(legend.swatches) // 2))


def paint_legends(legends: tuple[Legend, ...], pixel_ratio: float) -> Array:
    """RGBA8, stacked from the top. Drawn large and shrunk, since Pillow does not smooth its shapes."""
    zoom = int(2 * pixel_ratio + 0.5)
    height = sum(_height(legend) + _GAP for legend in legends) - _GAP
    sheet = Image.new("RGBA", (_WIDTH * zoom, height * zoom), (*_PANEL[:3], 0))
    top = 0
    for legend in legends:
        sheet.paste(_panel(legend, zoom), (0, top * zoom))
        top += _height(legend) + _GAP
    return np.asarray(sheet.resize((round(_WIDTH * pixel_ratio), round(height * pixel_ratio)), Image.Resampling.BOX))


def paint_captions(captions: tuple[tuple[str, int, int], ...], size: tuple[int, int], pixel_ratio: float) -> Array:
    """RGBA8: a panel with words on it, each from its left and its middle."""
    zoom = int(2 * pixel_ratio + 0.5)
    panel = Image.new("RGBA", (size[0] * zoom, size[1] * zoom), (*_PANEL[:3], 0))
    draw = ImageDraw.Draw(panel)
    draw.rounded_rectangle((0, 0, size[0] * zoom - 1, size[1] * zoom - 1), 6 * zoom, _PANEL)
    for words, x, y in captions:
        draw.text((x * zoom, y * zoom), words, _TEXT, _font("Regular", 12 * zoom), "lm")
    return np.asarray(panel.resize((round(size[0] * pixel_ratio), round(size[1] * pixel_ratio)), Image.Resampling.BOX))


def paint_label(words: str, size: tuple[int, int], pixel_ratio: float) -> Array:
    """RGBA8: words on a plate that fits them, in the middle of a clear picture."""
    width, height = (round(side * pixel_ratio) for side in size)
    picture = Image.new("RGBA", (width, height), (*_PANEL[:3], 0))
    font = _font("Regular", round(11 * pixel_ratio))
    words = _fitted(words, font, width - height)
    draw = ImageDraw.Draw(picture)
    half = (font.getlength(words) + 0.6 * height) / 2
    draw.rounded_rectangle((width / 2 - half, 1, width / 2 + half, height - 2), 3, _PANEL)
    draw.text((width / 2, height / 2), words, _TITLE, font, "mm")
    return np.asarray(picture)


def _fitted(words: str, font: ImageFont.FreeTypeFont, room: float) -> str:
    words = " ".join(words.split())
    while font.getlength(words) > room:
        words = words[:-2] + "…"
    return words


def _panel(legend: Legend, zoom: int) -> Image.Image:
    panel = Image.new("RGBA", (_WIDTH * zoom, _height(legend) * zoom), (*_PANEL[:3], 0))
    draw = ImageDraw.Draw(panel)
    inner = _WIDTH - 2 * _PAD

    def box(left: float, top: float, width: float, height: float, radius: int, fill: str | tuple[int, ...]) -> None:
        corners = (left * zoom, top * zoom, (left + width) * zoom - 1, (top + height) * zoom - 1)
        draw.rounded_rectangle(corners, radius * zoom, fill)

    def text(x: float, y: float, words: str, room: float = inner, anchor: str = "lm", title: bool = False) -> None:
        font = _font("Bold" if title else "Regular", 12 * zoom)
        words = _fitted(words, font, room * zoom)
        draw.text((x * zoom, (y + _LINE / 2) * zoom), words, _TITLE if title else _TEXT, font, anchor)

    box(0, 0, _WIDTH, _height(legend), 6, _PANEL)
    text(_PAD, _PAD - 2, legend.title, title=True)
    for index, (name, colour) in enumerate(legend.swatches):
        left = _PAD + index % 2 * inner / 2
        top = _PAD + _LINE * (1 + 2 * bool(legend.scale) + index // 2)
        box(left, top + 3, 12, 12, 3, colour)
        text(left + 17, top, name, room=inner / 2 - 20)
    if legend.scale:
        bar = Image.fromarray(np.repeat(ramp(legend.scale, inner * zoom)[None], 11 * zoom, axis=0))
        panel.paste(bar, (_PAD * zoom, (_PAD + _LINE + 4) * zoom))
        for index, (label, anchor) in enumerate(zip(legend.labels, ("lm", "mm", "rm"), strict=True)):
            text(_PAD + index * inner / 2, _PAD + 2 * _LINE + 1, label, anchor=anchor)
    return panel


@cache
def _font(weight: str, size: int) -> ImageFont.FreeTypeFont:
    """vispy brings Open Sans, so legends look the same on a machine with no fonts."""
    return ImageFont.truetype(str(files("vispy.util.fonts") / "data" / f"OpenSans-{weight}.ttf"), size)
