"""The overlays that show erosion's masks: flow and sediment."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.drawables import Legend, Tint
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.fire.solver.result import ARRIVAL
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.ground import FLOW, SEDIMENT
from pyrelago.world.terrain.erosion.simulation import FULL_FLOW_M2, FULL_SEDIMENT_M

MASK_OVERLAYS = FLOW.name, SEDIMENT.name
"""The overlays' ids, which are also the names of their masks and of their colour ramps."""
_LEAST_SHOWN = 0.02
_TITLES = {
    FLOW.name: f"Flow (1 drains {FULL_FLOW_M2 / 10_000:g} ha or more)",
    SEDIMENT.name: f"Sediment (1 is {FULL_SEDIMENT_M:g} m deep or more)",
}


class MaskView(NamedTuple):
    """Scene data: one of an island's erosion masks, and its values as a tint takes them."""

    mask: Layer
    values: Layer
    """In memory, and infinite where the ground is left grey."""


def view_of_mask(mask: Layer, previous: MaskView | None, progress: Progress) -> MaskView:
    """Return the view of a mask. Only the regions that differ from an earlier view's are read."""
    if not previous or previous.mask.grid != mask.grid:
        previous = MaskView(Layer(mask.kind, mask.grid), Layer(ARRIVAL, mask.grid))
    keys = track_progress(mask.changed_since(previous.mask), "Reading the mask", progress)
    blocks = ((key, mask.read(mask.grid.region_rect(key))) for key in keys)
    shown = ((key, np.where(block < _LEAST_SHOWN, np.float32(np.inf), block)) for key, block in blocks)
    return MaskView(mask, previous.values.with_regions(shown))


def shown_mask(overlays: frozenset[str]) -> str | None:
    """Return the name of the mask that colours the ground when these overlays are on. Only one can."""
    return next((name for name in reversed(MASK_OVERLAYS) if name in overlays), None)


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register an overlay for each mask."""
    overlay = partial(Overlay, hides_plants=True, tint=_tint, prepare_still=_with_view)
    yield overlay(FLOW.name, "Flow", "", "mdi6.call-merge", 34, legends=partial(_legend, FLOW.name))
    yield overlay(SEDIMENT.name, "Sediment", "", "mdi6.grain", 35, legends=partial(_legend, SEDIMENT.name))


def _with_view(scene: Scene, world: World, progress: Progress) -> Scene:
    name = shown_mask(scene.overlays)
    if name is None or scene.find(MaskView) is not None:
        return scene
    return scene.with_data(view_of_mask(scene.island.erosion_masks[name], None, progress))


def _tint(scene: Scene) -> Tint | None:
    view = scene.find(MaskView)
    if not view:
        return None
    parts = scene.part_layout
    return Tint(view.values, np.broadcast_to(np.inf, len(parts)), parts, view.mask.kind.name, 1.0)


def _legend(name: str, scene: Scene) -> Iterator[Legend]:
    view = scene.find(MaskView)
    if view and view.mask.kind.name == name:
        title = _TITLES[name] if view.mask.regions else f"{name.title()} (none: the Erosion tool makes it)"
        yield Legend(title, scale=name, labels=("0", "0.5", "1"))
