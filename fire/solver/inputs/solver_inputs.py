"""All that a solver lays out before a fire and that no seed, wind or ignition changes, so that runs can share it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.core.records import BLOCK_SIZE, ObjectState
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.object_state import build_object_state
from pyrelago.fire.solver.inputs.trees import trees_in_block
from pyrelago.fire.solver.kernels.block_fill import BlockLayers
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.region import Region
from pyrelago.world.objects.piles import check_piles


class BlockInputs(NamedTuple):
    """What one block of cells is filled in from."""

    layers: BlockLayers
    trees: Array | None
    """Its `STAND`s, as 32-bit numbers; None on an island with no plants."""
    regions: dict[Region, Array]
    """Its neighbours will want them too."""


@dataclass(frozen=True, eq=False)
class SolverInputs:
    """Any number of threads may use it at once."""

    conditions: FireConditions
    flow: FlowMap
    objects: ObjectState
    """With nothing alight. A solver burns a copy."""
    max_cached_blocks: int = 0
    """How many are kept for the next solver."""
    _plots: dict[TileKey, BlockInputs] = field(default_factory=dict)

    @classmethod
    def from_conditions(
        cls,
        conditions: FireConditions,
        old_flow: FlowMap | None = None,
        progress: Progress = no_progress,
        most_plots: int = 0,
    ) -> SolverInputs:
        """In a calm the flow is not worked out, and bends nothing."""
        island = conditions.island
        parts = conditions.parts
        settings = conditions.settings
        check_piles(island.objects, conditions.prefabs)
        flow = FlowMap() if conditions.is_calm else FlowMap.from_island(island, parts, settings, old_flow, progress)
        return cls(conditions, flow, build_object_state(parts, island, flow, settings), most_plots)

    def copy_objects(self) -> ObjectState:
        town = self.objects
        return town._replace(
            burn_states=_copy(town.burn_states),
            rooms=_copy(town.rooms),
            active=town.active.copy(),
            falls_left=town.falls_left.copy(),
        )

    def block_inputs(self, key: TileKey, *, with_trees: bool = True) -> BlockInputs:
        if (plot := self._plots.get(key)) is None:
            plot = self._lay_out(self.conditions.island.grid.tile_rect(key, BLOCK_SIZE), with_trees)
            if with_trees and len(self._plots) < self.max_cached_blocks:
                self._plots[key] = plot
        return plot

    def _lay_out(self, rect: Rect, with_trees: bool) -> BlockInputs:
        island = self.conditions.island
        margin = rect.grown(1).clipped(island.grid.rect)
        first = (rect.top + 1) * (island.grid.columns + 2) + rect.left + 1
        regions = island.load(margin)
        has_plants = bool(island.plants.chunks)
        layers = island.material.view(rect), island.flammability.view(rect), island.wind.view(rect)
        heights = island.height.read(margin), rect.top - margin.top, rect.left - margin.left
        flow = self.flow.read(rect)
        buildings = self.flow.buildings(rect)
        flows = flow, self.flow.read_hills(rect) if buildings.size else flow, buildings
        block = BlockLayers(*heights, *layers, *flows, first, self._has_objects(rect), has_plants)
        return BlockInputs(
            block, trees_in_block(self.conditions, rect).view(np.uint32) if has_plants and with_trees else None, regions
        )

    def _has_objects(self, rect: Rect) -> bool:
        """Whether the objects' index reaches it."""
        (west, north, side_m, rows, columns) = self.objects.tiling[0].tolist()
        spacing_m = self.conditions.island.grid.spacing_m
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
