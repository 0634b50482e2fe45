"""All that a solver lays out before a fire and that no seed, wind or ignition changes, so that runs can share it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.flow import Flow
from pyrelago.fire.kernels.filling import Block
from pyrelago.fire.kernels.state import BLOCK, Town
from pyrelago.fire.stands import trees_on
from pyrelago.fire.town import town_of
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Key, Rect
from pyrelago.world.piles import check_piles
from pyrelago.world.progress import Progress, silent
from pyrelago.world.region import Region


class Plot(NamedTuple):
    """What one block of cells is filled in from."""

    block: Block
    trees: Array | None
    """Its `STAND`s, as 32-bit numbers; None on an island with no plants."""
    regions: dict[Region, Array]
    """Its neighbours will want them too."""


@dataclass(frozen=True, eq=False)
class Groundwork:
    """Any number of threads may use it at once."""

    conditions: Conditions
    flow: Flow
    town: Town
    """With nothing alight. A solver burns a copy."""
    most_plots: int = 0
    """How many are kept for the next solver."""
    _plots: dict[Key, Plot] = field(default_factory=dict)

    @classmethod
    def of(
        cls, conditions: Conditions, old_flow: Flow | None = None, progress: Progress = silent, most_plots: int = 0
    ) -> Groundwork:
        """In a calm the flow is not worked out, and bends nothing."""
        island, parts, settings = conditions.island, conditions.parts, conditions.settings
        check_piles(island.objects, conditions.kit)
        flow = Flow() if conditions.calm else Flow.of(island, parts, settings, old_flow, progress)
        return cls(conditions, flow, town_of(parts, island, flow, settings), most_plots)

    def fresh_town(self) -> Town:
        town = self.town
        return town._replace(
            fates=_copy(town.fates),
            rooms=_copy(town.rooms),
            active=town.active.copy(),
            falls_left=town.falls_left.copy(),
        )

    def plot(self, key: Key, *, with_trees: bool = True) -> Plot:
        if (plot := self._plots.get(key)) is None:
            plot = self._lay_out(self.conditions.island.grid.tile_rect(key, BLOCK), with_trees)
            if with_trees and len(self._plots) < self.most_plots:
                self._plots[key] = plot
        return plot

    def _lay_out(self, rect: Rect, with_trees: bool) -> Plot:
        island = self.conditions.island
        margin, first = (
            rect.grown(1).clipped(island.grid.rect),
            (rect.top + 1) * (island.grid.columns + 2) + rect.left + 1,
        )
        regions, has_plants = island.load(margin), bool(island.plants.chunks)
        layers = island.material.view(rect), island.flammability.view(rect), island.wind.view(rect)
        heights = island.height.read(margin), rect.top - margin.top, rect.left - margin.left
        flow = self.flow.read(rect)
        buildings = self.flow.buildings(rect)
        flows = flow, self.flow.read_hills(rect) if buildings.size else flow, buildings
        block = Block(*heights, *layers, *flows, first, self._has_objects(rect), has_plants)
        return Plot(
            block, trees_on(self.conditions, rect).view(np.uint32) if has_plants and with_trees else None, regions
        )

    def _has_objects(self, rect: Rect) -> bool:
        """Whether the objects' index reaches it."""
        (west, north, side_m, rows, columns), spacing_m = (
            self.town.tiling[0].tolist(),
            self.conditions.island.grid.spacing_m,
        )
        top, left, bottom, right = (edge * spacing_m for edge in rect)
        return bool(
            rows
            and north < bottom
            and top <= north + rows * side_m
            and west < right
            and left <= west + columns * side_m
        )


def _copy(records: Array) -> Array:
    """As bytes, which are copied far sooner."""
    return records.view(np.uint8).copy().view(records.dtype)
