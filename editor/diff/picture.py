"""A picture of a diff: for each changed island a shaded map with the changes on it, a legend and a numbered list."""

from __future__ import annotations

import io
import math
import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from pyrelago.editor.app.previews.map_picture import map_picture
from pyrelago.editor.diff.colours import change_swatch, legend_swatches
from pyrelago.editor.render.overlays.legends import legend_font
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.surface import water_cover
from pyrelago.world.version_control.diff.change import ChangeKind, WorldChange
from pyrelago.world.version_control.diff.wording import place_text

MAX_MAPS = 24
_ZOOM = 2
"""All is drawn this much larger and then shrunk, since Pillow does not smooth its shapes."""
_MAP_PX = 720 * _ZOOM
_LIST_PX = 480 * _ZOOM
_MARGIN_PX = 16 * _ZOOM
_LINE_PX = 19 * _ZOOM
_TEXT_PX = 13 * _ZOOM
_BADGE_PX = 9 * _ZOOM
_BADGE_OFFSET_PX = np.array([1.4, -1.4]) * _BADGE_PX
_LINE_CHARACTERS = 60
_LEGEND_COLUMNS = 4
_MIN_VIEW_M = 200.0
_MAX_DOTS = 20_000
_DARK = "#15181d"
_MAP_LAYERS = "height", "material", "water", "holes"
_SEA = "#123a5e"
_TEXT = "#dde2ea"
_MUTED = "#939cab"


class _MapView(NamedTuple):
    """The square of an island that a map shows, in metres from the island's origin."""

    corner: Array
    side_m: float

    def pixels(self, points: Array) -> Array:
        return np.asarray((points - self.corner) * _MAP_PX / self.side_m)


def diff_picture(old: World, new: World, changes: Sequence[WorldChange], progress: Progress = no_progress) -> bytes:
    """Return a PNG file with a map for each of the first `MAX_MAPS` changed islands, or else the home island."""
    placed = (change for change in changes if change.island_id)
    by_island = [(str(id), list(group)) for id, group in groupby(placed, lambda change: change.island_id)]
    shown = by_island[:MAX_MAPS] or [(new.home_island.id, [])]
    width = (_MAP_PX + _LIST_PX) // _ZOOM
    height = _MAP_PX // _ZOOM
    picture = Image.new("RGB", (width, (height + 2) * len(shown) - 2), _MUTED)
    for row, (id, found) in enumerate(track_progress(shown, "Drawing the maps", progress)):
        world = new if new.find_island(id) else old
        island = world.island_with_id(id)
        view = _view_of(island, found)
        panel = Image.new("RGB", (_MAP_PX + _LIST_PX, _MAP_PX), _DARK)
        panel.paste(_marked(_base_map(world, island, view), island, view, found))
        _draw_list(ImageDraw.Draw(panel), island, view, found)
        picture.paste(panel.reduce(_ZOOM), (0, (height + 2) * row))
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()


def _view_of(island: Island, changes: Sequence[WorldChange]) -> _MapView:
    """Return a view that has all the changes, and enough round them to tell where they are."""
    extent_m = np.array(island.grid.extent_m)
    points = np.concatenate([change.shape.points for change in changes] or [np.outer((0, 1), extent_m)])
    low, high = points.min(0), points.max(0)
    side_m = min(max(1.6 * float((high - low).max()), _MIN_VIEW_M), 1.04 * float(extent_m.max()))
    slack_m = np.maximum(1.04 * extent_m - side_m, 0) / 2
    middle = ((low + high) / 2).clip(extent_m / 2 - slack_m, extent_m / 2 + slack_m)
    return _MapView(middle - side_m / 2, side_m)


def _base_map(world: World, island: Island, view: _MapView) -> Image.Image:
    """Return the island's shaded map, dimmed so that the changes stand out."""
    grid = island.grid
    step = math.ceil(view.side_m / grid.spacing_m * _ZOOM / _MAP_PX)
    cell_m = step * grid.spacing_m
    first = np.floor(view.corner / cell_m).astype(int) - 1
    count = math.ceil(view.side_m / cell_m) + 4
    columns, rows = np.meshgrid(*((start + np.arange(count)) * step for start in first))
    height, material, water, holes = (island.layers[name].at(rows, columns) for name in _MAP_LAYERS)
    texels = map_picture(height, material, cell_m, world.palette, water_cover(water, height, holes))
    texels[..., :3] = 0.45 * texels[..., :3] + 0.25 * texels[..., :3].mean(2, keepdims=True)
    texels[(rows < 0) | (rows >= grid.rows) | (columns < 0) | (columns >= grid.columns)] = 0
    land = Image.alpha_composite(Image.new("RGBA", (count, count), _SEA), Image.fromarray(texels))
    left, top = (view.corner / cell_m - first + 0.5).tolist()
    box = left, top, left + view.side_m / cell_m, top + view.side_m / cell_m
    return land.convert("RGB").resize((_MAP_PX, _MAP_PX), Image.Resampling.BILINEAR, box)


def _marked(image: Image.Image, island: Island, view: _MapView, changes: Sequence[WorldChange]) -> Image.Image:
    """Draw the changes, their numbers and a scale bar on a map, and return it."""
    draw = ImageDraw.Draw(image)
    for change in changes:
        if change.kind is not ChangeKind.ISLAND and not len(change.shape.dots):
            image.paste(change_swatch(change)[1], mask=_fill_mask(change, view))
    for change in changes:
        _draw_shape(draw, change, view)
    taken: list[Array] = []
    for number, change in enumerate(changes, 1):
        at = view.pixels(np.subtract(change.place or (0, 0), island.grid.origin)) + _BADGE_OFFSET_PX
        at = at.clip(_BADGE_PX, _MAP_PX - _BADGE_PX)
        nudge = 2 * _BADGE_PX * np.sign(_MAP_PX / 2 - at[0] + 0.25), 0
        while any(math.dist(at, other) < 2 * _BADGE_PX for other in taken):
            at = at + nudge
        taken.append(at)
        _draw_badge(draw, float(at[0]), float(at[1]), number, change)
    _draw_scale_bar(draw, view)
    return image


def _fill_mask(change: WorldChange, view: _MapView) -> Image.Image:
    """Return a faint mask of what is within a patch's outlines, without its holes."""
    inside = np.zeros((_MAP_PX, _MAP_PX), np.bool_)
    for outline in change.shape.outlines:
        pixels = view.pixels(outline).clip(0, _MAP_PX - 1)
        left, top = pixels.min(0).astype(int).tolist()
        right, bottom = (pixels.max(0) + 1).astype(int).tolist()
        ring = Image.new("1", (right - left, bottom - top))
        ImageDraw.Draw(ring).polygon((pixels - (left, top)).ravel().tolist(), 1)
        inside[top:bottom, left:right] ^= np.asarray(ring)
    return Image.fromarray(inside * np.uint8(70))


def _draw_shape(draw: ImageDraw.ImageDraw, change: WorldChange, view: _MapView) -> None:
    colour = change_swatch(change)[1]
    shape = change.shape
    stride = len(shape.dots) // _MAX_DOTS + 1
    for outline in shape.outlines:
        for line_colour, width in ((_DARK, 4 * _ZOOM), (colour, 2 * _ZOOM)):
            draw.line(view.pixels(outline).ravel().tolist(), line_colour, width, "curve")
    for trail in view.pixels(shape.trails[::stride]):
        draw.line(trail.ravel().tolist(), colour, _ZOOM)
    for x, y in view.pixels(shape.dots[::stride]).tolist():
        draw.circle((x, y), 4 * _ZOOM, colour, _DARK, _ZOOM)


def _draw_badge(draw: ImageDraw.ImageDraw, x: float, y: float, number: int, change: WorldChange) -> None:
    draw.circle((x, y), _BADGE_PX, change_swatch(change)[1], _DARK, _ZOOM)
    draw.text((x, y), str(number), _DARK, legend_font("Bold", 11 * _ZOOM), "mm")


def _draw_scale_bar(draw: ImageDraw.ImageDraw, view: _MapView) -> None:
    power = 10 ** math.floor(math.log10(view.side_m / 4))
    length_m = max(digit * power for digit in (1, 2, 5) if digit * power <= view.side_m / 4)
    left = _MARGIN_PX
    right = left + length_m * _MAP_PX / view.side_m
    bottom = _MAP_PX - _MARGIN_PX
    draw.rectangle((left, bottom - 4 * _ZOOM, right, bottom), _TEXT, _DARK, _ZOOM)
    font = legend_font("Regular", _TEXT_PX)
    draw.text((left, bottom - 8 * _ZOOM), f"{length_m:,g} m", _TEXT, font, "ls", stroke_width=_ZOOM, stroke_fill=_DARK)


def _draw_list(draw: ImageDraw.ImageDraw, island: Island, view: _MapView, changes: Sequence[WorldChange]) -> None:
    """Write the island's name, the legend and as many of the changes as there is room for."""
    font = legend_font("Regular", _TEXT_PX)
    left = _MAP_PX + _MARGIN_PX
    y = _MARGIN_PX + _LINE_PX // 2
    draw.text((left, y), " ".join(island.name.split()), _TEXT, legend_font("Bold", 17 * _ZOOM), "lm")
    y += _LINE_PX + 4 * _ZOOM
    west, north = (view.corner + island.grid.origin).tolist()
    corners = place_text((west, north)), place_text((west + view.side_m, north + view.side_m))
    draw.text((left, y), f"North is up. The map runs from {corners[0]} to {corners[1]}.", _MUTED, font, "lm")
    for index, (name, colour) in enumerate(legend_swatches(changes)):
        y += 0 if index % _LEGEND_COLUMNS else _LINE_PX + 4 * _ZOOM
        x = left + index % _LEGEND_COLUMNS * (_LIST_PX - 2 * _MARGIN_PX) // _LEGEND_COLUMNS
        draw.rectangle((x, y - 6 * _ZOOM, x + 12 * _ZOOM, y + 6 * _ZOOM), colour)
        draw.text((x + 17 * _ZOOM, y), name, _TEXT, font, "lm")
    y += 2 * _LINE_PX
    if not changes:
        draw.text((left, y), "Nothing has changed on any island.", _TEXT, font, "lm")
    for number, change in enumerate(changes, 1):
        lines = textwrap.wrap(change.text, _LINE_CHARACTERS, max_lines=3, placeholder="…")
        if y + (len(lines) + 1) * _LINE_PX > _MAP_PX:
            draw.text((left, y), f"and {len(changes) - number + 1} more, in the order of the text", _MUTED, font, "lm")
            return
        _draw_badge(draw, left + _BADGE_PX, y, number, change)
        for line in lines:
            draw.text((left + 3 * _BADGE_PX, y), line, _TEXT, font, "lm")
            y += _LINE_PX
        y += 4 * _ZOOM
