"""Painting the overlays' legends, captions and labels into RGBA images."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pyrelago.editor.scene.colour_ramps import ramp
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_WIDTH_PX = 224
_PADDING_PX = 10
_LINE_PX = 18
_GAP_PX = 6
_PANEL_COLOUR = (20, 23, 28, 222)
_TITLE_COLOUR = (236, 239, 244, 255)
_TEXT_COLOUR = (188, 195, 206, 255)


def legends_for(scene: Scene) -> tuple[Legend, ...]:
    """Return the legends of the overlays that are drawn."""
    return tuple(legend for overlay in scene.active_overlays for legend in overlay.legends(scene))


def _first_swatch_line(legend: Legend) -> int:
    """Return how many lines the title and any colour scale take."""
    return 3 if legend.scale else 1


def _height(legend: Legend) -> int:
    swatch_lines = (len(legend.swatches) + 1) // 2
    return 2 * _PADDING_PX + _LINE_PX * (_first_swatch_line(legend) + swatch_lines)


def paint_legends(legends: tuple[Legend, ...], pixel_ratio: float) -> Array:
    """Return an RGBA8 image of legends, stacked from the top.

    It is drawn large and shrunk, since Pillow does not smooth its shapes.
    """
    zoom = int(2 * pixel_ratio + 0.5)
    height = sum(_height(legend) + _GAP_PX for legend in legends) - _GAP_PX
    image = Image.new("RGBA", (_WIDTH_PX * zoom, height * zoom), (*_PANEL_COLOUR[:3], 0))
    top = 0
    for legend in legends:
        image.paste(_panel(legend, zoom), (0, top * zoom))
        top += _height(legend) + _GAP_PX
    return np.asarray(image.resize((round(_WIDTH_PX * pixel_ratio), round(height * pixel_ratio)), Image.Resampling.BOX))


def paint_captions(captions: tuple[tuple[str, int, int], ...], size: tuple[int, int], pixel_ratio: float) -> Array:
    """Return an RGBA8 image of a panel with captions. Each is a text, its left x and its middle y."""
    zoom = int(2 * pixel_ratio + 0.5)
    panel = Image.new("RGBA", (size[0] * zoom, size[1] * zoom), (*_PANEL_COLOUR[:3], 0))
    draw = ImageDraw.Draw(panel)
    draw.rounded_rectangle((0, 0, size[0] * zoom - 1, size[1] * zoom - 1), 6 * zoom, _PANEL_COLOUR)
    for text, x, y in captions:
        draw.text((x * zoom, y * zoom), text, _TEXT_COLOUR, legend_font("Regular", 12 * zoom), "lm")
    return np.asarray(panel.resize((round(size[0] * pixel_ratio), round(size[1] * pixel_ratio)), Image.Resampling.BOX))


def paint_label(text: str, size: tuple[int, int], pixel_ratio: float) -> Array:
    """Return an RGBA8 image of a text on a plate that fits it, centred on a transparent background."""
    width, height = (round(side * pixel_ratio) for side in size)
    picture = Image.new("RGBA", (width, height), (*_PANEL_COLOUR[:3], 0))
    font = legend_font("Regular", round(11 * pixel_ratio))
    text = _elided(text, font, width - height)
    draw = ImageDraw.Draw(picture)
    half = (font.getlength(text) + 0.6 * height) / 2
    draw.rounded_rectangle((width / 2 - half, 1, width / 2 + half, height - 2), 3, _PANEL_COLOUR)
    draw.text((width / 2, height / 2), text, _TITLE_COLOUR, font, "mm")
    return np.asarray(picture)


def _elided(text: str, font: ImageFont.FreeTypeFont, max_width: float) -> str:
    text = " ".join(text.split())
    while font.getlength(text) > max_width:
        text = text[:-2] + "…"
    return text


def _panel(legend: Legend, zoom: int) -> Image.Image:
    panel = Image.new("RGBA", (_WIDTH_PX * zoom, _height(legend) * zoom), (*_PANEL_COLOUR[:3], 0))
    draw = ImageDraw.Draw(panel)
    inner = _WIDTH_PX - 2 * _PADDING_PX

    def box(left: float, top: float, width: float, height: float, radius: int, fill: str | tuple[int, ...]) -> None:
        corners = (left * zoom, top * zoom, (left + width) * zoom - 1, (top + height) * zoom - 1)
        draw.rounded_rectangle(corners, radius * zoom, fill)

    def write(x: float, y: float, text: str, max_width: float = inner, anchor: str = "lm", title: bool = False) -> None:
        font = legend_font("Bold" if title else "Regular", 12 * zoom)
        text = _elided(text, font, max_width * zoom)
        draw.text((x * zoom, (y + _LINE_PX / 2) * zoom), text, _TITLE_COLOUR if title else _TEXT_COLOUR, font, anchor)

    box(0, 0, _WIDTH_PX, _height(legend), 6, _PANEL_COLOUR)
    write(_PADDING_PX, _PADDING_PX - 2, legend.title, title=True)
    for index, (name, colour) in enumerate(legend.swatches):
        left = _PADDING_PX + index % 2 * inner / 2
        top = _PADDING_PX + _LINE_PX * (_first_swatch_line(legend) + index // 2)
        box(left, top + 3, 12, 12, 3, colour)
        write(left + 17, top, name, max_width=inner / 2 - 20)
    if legend.scale:
        bar = Image.fromarray(np.repeat(ramp(legend.scale, inner * zoom)[None], 11 * zoom, axis=0))
        panel.paste(bar, (_PADDING_PX * zoom, (_PADDING_PX + _LINE_PX + 4) * zoom))
        for index, (label, anchor) in enumerate(zip(legend.labels, ("lm", "mm", "rm"), strict=True)):
            write(_PADDING_PX + index * inner / 2, _PADDING_PX + 2 * _LINE_PX + 1, label, anchor=anchor)
    return panel


@cache
def legend_font(weight: str, size: int) -> ImageFont.FreeTypeFont:
    """Return Open Sans, which comes with vispy, so that legends look the same on a machine with no fonts."""
    return ImageFont.truetype(str(files("vispy.util.fonts") / "data" / f"OpenSans-{weight}.ttf"), size)
