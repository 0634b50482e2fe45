"""The overlays that show how a game presents the fire: its tiers, smoke and heat, the front scan and the fluid."""

import math
from collections.abc import Iterator

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import TIER_COLOURS, VIEWPOINT_COLOUR
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.scene import Overlay, Scene, ShaderOverlay
from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.terrain.surface import height_at

_TIER_RGBA = np.array([lines.rgba(colour) for colour in TIER_COLOURS])
_VIEWPOINT = lines.rgba(VIEWPOINT_COLOUR)


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the four overlays of the fire's presentation."""
    yield Overlay(
        ShaderOverlay.TIERS, "Fire tiers", "F5", "mdi6.bullseye", 110, lines=_tier_rings, legends=_tier_legend
    )
    yield Overlay(ShaderOverlay.SMOKE, "Smoke and heat", "F6", "mdi6.weather-fog", 120, legends=_hazard_legends)
    yield Overlay(
        ShaderOverlay.SCAN,
        "Front scan",
        "F7",
        "mdi6.view-grid-plus-outline",
        130,
        lines=_scan_lines,
        legends=_scan_legend,
    )
    yield Overlay(ShaderOverlay.FLUID, "Fluid textures", "F8", "mdi6.waves", 140)


def _tier_legend(scene: Scene) -> Iterator[Legend]:
    settings = scene.presentation
    names = f"{settings.near_particles} particles", f"{settings.middle_particles} particles", "billboard", "simulated"
    title = f"Tiers, to {settings.near_m:g}, {settings.middle_m:g} and {settings.far_m:g} m"
    yield Legend(title, swatches=tuple(zip(names, TIER_COLOURS, strict=True)))


def _hazard_legends(scene: Scene) -> Iterator[Legend]:
    settings = scene.presentation
    visibilities = tuple(f"{1 - share * settings.smoke_hides:.0%}" for share in (0, 0.5, 1))
    yield Legend("Visibility at eye level", scale="smoke", labels=visibilities)
    losses = "0", f"{settings.heat_damage / 2:g}", f"{settings.heat_damage:g}% a second"
    yield Legend("Health lost to heat", scale="heat", labels=losses)


def _scan_legend(scene: Scene) -> Iterator[Legend]:
    swatches = ("being scanned", VIEWPOINT_COLOUR), ("has flames", TIER_COLOURS[1])
    yield Legend(f"The burn map, in {scene.presentation.scan_parts} parts", swatches)


def _tier_rings(scene: Scene) -> Iterator[Array]:
    """Yield a ring where each tier's sphere meets the ground, and a dot on each fire."""
    x, y, z = scene.viewpoint
    settings = scene.presentation
    origin = scene.island.grid.origin
    lift_m = y - height_at(scene.ground, x + origin[0], z + origin[1])
    for colour, radius_m in zip(_TIER_RGBA, (settings.near_m, settings.middle_m, settings.far_m), strict=False):
        if radius_m > lift_m:
            yield lines.outlined(
                lines.polyline((x, z) + math.sqrt(radius_m**2 - lift_m**2) * lines.CIRCLE, colour, 1.3, 1)
            )
    if scene.fire_frame:
        yield _fire_dots(scene.fire_frame.fires, _TIER_RGBA[scene.fire_frame.fires["tier"]])


def _scan_lines(scene: Scene) -> Iterator[Array]:
    if frame := scene.fire_frame:
        outlines = [_outline(part.rect, scene.island.grid.spacing_m) for part in frame.scan.parts]
        yield from (lines.polyline(outline, (1, 1, 1, 0.6), 0.6) for outline in outlines)
        yield _fire_dots(frame.fires[frame.fires["id"] >= FIRST_GROUND_ID], _TIER_RGBA[1])
        if 0 <= frame.scan.last_part < len(outlines):
            yield lines.outlined(lines.polyline(outlines[frame.scan.last_part], _VIEWPOINT, 2, 1))


def _fire_dots(fires: Array, colours: Array) -> Array:
    shapes = fires["shape"]
    return lines.dots(np.column_stack([shapes["x"], (shapes["bottom"] + shapes["top"]) / 2, shapes["z"]]), colours, 2.4)


def _outline(rect: Rect, spacing_m: float) -> Array:
    top, left, bottom, right = (np.array(rect) - 0.5) * spacing_m
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    return np.column_stack([np.interp(np.linspace(0, 4, 65), range(5), axis) for axis in corners.T])
