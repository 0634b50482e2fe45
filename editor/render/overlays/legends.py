"""The legends of the overlays that are on, as one picture."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pyrelago.editor.app.session.fire.playhead import clock_text
from pyrelago.editor.features.risk.risk_map import RiskMeasure, RiskView
from pyrelago.editor.render.terrain.patches import LOD_LEVELS
from pyrelago.editor.scene.colour_ramps import (
    CHANGE_COLOURS,
    LEVEL_COLOURS,
    STATE_COLOURS,
    WIND_SCALE_M_S,
    contour_step_s,
    ramp,
)
from pyrelago.editor.scene.colours import ROUTE_COLOUR, TIER_COLOURS, VIEWPOINT_COLOUR
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.streaming.ranges import PLANT_RADIUS_M
from pyrelago.world.core.arrays import Array

_WIDTH = 224
_PAD = 10
_LINE = 18
_GAP = 6
_MAX_SWATCHES = 20
_PANEL = (20, 23, 28, 222)
_TITLE = (236, 239, 244, 255)
_TEXT = (188, 195, 206, 255)


class Legend(NamedTuple):
    """A colour scale with labels along it, swatches, or both."""

    title: str
    swatches: tuple[tuple[str, str], ...] = ()
    scale: str = ""
    labels: tuple[str, ...] = ()

    @property
    def height(self) -> int:
        return 2 * _PAD + _LINE * (1 + 2 * bool(self.scale) + -(-len(self.swatches) // 2))


def legends_for(scene: Scene) -> tuple[Legend, ...]:
    more = len(scene.palette) - _MAX_SWATCHES
    states = tuple(zip(("not loaded", "queued", "resident", "lingering", "missing"), STATE_COLOURS, strict=False))
    levels = tuple(
        (f"{level}: {scene.island.grid.spacing_m * 2**level:g} m", LEVEL_COLOURS[level]) for level in range(LOD_LEVELS)
    )
    every = {
        ShaderOverlay.MATERIAL: Legend(
            "Material" + (f" ({more} more in the palette)" if more > 0 else ""),
            swatches=tuple((material.name, material.colour) for material in scene.palette[:_MAX_SWATCHES]),
        ),
        ShaderOverlay.FLAMMABILITY: Legend("Flammability", scale="flammability", labels=("0", "0.5", "1")),
        ShaderOverlay.WIND: Legend(
            "Wind", scale="wind", labels=("0", f"{WIND_SCALE_M_S / 2:g}", f"{WIND_SCALE_M_S:g} m/s")
        ),
        ShaderOverlay.ARRIVAL: Legend(
            f"Arrival (a line every {clock_text(contour_step_s(scene.span_s))})",
            scale="arrival",
            labels=("0:00", clock_text(scene.span_s / 2), f"{clock_text(scene.span_s)} or later"),
        ),
        ShaderOverlay.REGIONS: Legend("Regions", swatches=states),
        ShaderOverlay.LOD: Legend("Terrain level, and its quads", swatches=levels),
        ShaderOverlay.CHUNKS: Legend("Plant chunks", swatches=states),
        ShaderOverlay.RING: Legend(
            "Plants are resident within", swatches=((f"{PLANT_RADIUS_M:g} m", STATE_COLOURS[5]),)
        ),
    }
    if scene.risk:
        every[ShaderOverlay.RISK] = _of_risk(scene.risk, every.pop(ShaderOverlay.ARRIVAL))
    elif scene.difference:
        scale = clock_text(scene.difference.scale_s)
        del every[ShaderOverlay.ARRIVAL]
        every[ShaderOverlay.DIFFERENCE] = Legend(
            "Against the pinned fire",
            swatches=tuple(zip(("newly burnt", "spared"), CHANGE_COLOURS, strict=True)),
            scale="shift",
            labels=(f"{scale} sooner", "same", f"{scale} later"),
        )
    return (*(legend for overlay, legend in every.items() if overlay in scene.overlays), *_of_the_show(scene))


def _of_risk(view: RiskView, arrival: Legend) -> Legend:
    runs = f"{view.risk.runs:,} run{'s' * (view.risk.runs > 1)}"
    swatches = (("main routes", ROUTE_COLOUR),) * view.routes
    if view.measure is RiskMeasure.CHANCE:
        return Legend(f"Chance of burning, in {runs}", swatches, "chance", ("over 0", "50%", "100%"))
    return arrival._replace(title=f"{view.measure.title()} arrival, in {runs}", swatches=swatches)


def _of_the_show(scene: Scene) -> Iterator[Legend]:
    rules = scene.presentation
    if ShaderOverlay.TIERS in scene.overlays:
        names = f"{rules.near_particles} particles", f"{rules.middle_particles} particles", "billboard", "simulated"
        title = f"Tiers, to {rules.near_m:g}, {rules.middle_m:g} and {rules.far_m:g} m"
        yield Legend(title, swatches=tuple(zip(names, TIER_COLOURS, strict=True)))
    if ShaderOverlay.SMOKE in scene.overlays:
        yield Legend(
            "Visibility at eye level",
            scale="smoke",
            labels=tuple(f"{1 - share * rules.smoke_hides:.0%}" for share in (0, 0.5, 1)),
        )
        yield Legend(
            "Health lost to heat",
            scale="heat",
            labels=("0", f"{rules.heat_damage / 2:g}", f"{rules.heat_damage:g}% a second"),
        )
    if ShaderOverlay.SCAN in scene.overlays:
        yield Legend(
            f"The burn map, in {rules.scan_parts} parts",
            swatches=(("being scanned", VIEWPOINT_COLOUR), ("has flames", TIER_COLOURS[1])),
        )


def paint_legends(legends: tuple[Legend, ...], pixel_ratio: float) -> Array:
    """RGBA8, stacked from the top. Drawn large and shrunk, since Pillow does not smooth its shapes."""
    zoom = int(2 * pixel_ratio + 0.5)
    height = sum(legend.height + _GAP for legend in legends) - _GAP
    sheet = Image.new("RGBA", (_WIDTH * zoom, height * zoom), (*_PANEL[:3], 0))
    top = 0
    for legend in legends:
        sheet.paste(_panel(legend, zoom), (0, top * zoom))
        top += legend.height + _GAP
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
    panel = Image.new("RGBA", (_WIDTH * zoom, legend.height * zoom), (*_PANEL[:3], 0))
    draw = ImageDraw.Draw(panel)
    inner = _WIDTH - 2 * _PAD

    def box(left: float, top: float, width: float, height: float, radius: int, fill: str | tuple[int, ...]) -> None:
        corners = (left * zoom, top * zoom, (left + width) * zoom - 1, (top + height) * zoom - 1)
        draw.rounded_rectangle(corners, radius * zoom, fill)

    def text(x: float, y: float, words: str, room: float = inner, anchor: str = "lm", title: bool = False) -> None:
        font = _font("Bold" if title else "Regular", 12 * zoom)
        words = _fitted(words, font, room * zoom)
        draw.text((x * zoom, (y + _LINE / 2) * zoom), words, _TITLE if title else _TEXT, font, anchor)

    box(0, 0, _WIDTH, legend.height, 6, _PANEL)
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
