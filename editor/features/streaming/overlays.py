"""The overlays that show what is streamed: regions, the terrain's levels of detail, plant chunks and their ring."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.colour_ramps import LEVEL_COLOURS, STATE_COLOURS
from pyrelago.editor.scene.colours import LOD_LEVELS
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.scene import Overlay, Scene, ShaderOverlay
from pyrelago.streaming.ranges import PLANT_RADIUS_M

_STATES = tuple(zip(("not loaded", "queued", "resident", "lingering", "missing"), STATE_COLOURS, strict=False))
_RADIUS = f"{PLANT_RADIUS_M:g} m"


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the four overlays of the streaming."""
    overlay = partial(Overlay, button_group=1)
    regions = Legend("Regions", _STATES)
    chunks = Legend("Plant chunks", _STATES)
    ring = Legend("Plants are resident within", ((_RADIUS, STATE_COLOURS[5]),))
    yield overlay(ShaderOverlay.REGIONS, "Region grid", "5", "mdi6.grid-large", 50, legends=lambda scene: [regions])
    yield overlay(
        ShaderOverlay.LOD, "Terrain LOD", "6", "mdi6.layers-triple-outline", 60, hides_plants=True, legends=_lod_legend
    )
    yield overlay(ShaderOverlay.CHUNKS, "Chunk state", "7", "mdi6.grid", 70, legends=lambda scene: [chunks])
    yield overlay(ShaderOverlay.RING, f"{_RADIUS} ring", "8", "mdi6.radius-outline", 80, legends=lambda scene: [ring])


def _lod_legend(scene: Scene) -> Iterator[Legend]:
    spacing_m = scene.island.grid.spacing_m
    levels = tuple((f"{level}: {spacing_m * 2**level:g} m", LEVEL_COLOURS[level]) for level in range(LOD_LEVELS))
    yield Legend("Terrain level, and its quads", levels)
