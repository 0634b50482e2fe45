"""The solver's inputs that no random seed, wind or ignition changes, prepared once so that many runs can share them."""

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
    """The data from which one block of cells is filled in."""

    layers: BlockLayers
    trees: Array | None
    """The block's `CELL_TREE`s, as 32-bit numbers; None on an island with no plants."""
    regions: dict[Region, Array]
    """The regions that the block was read from, held in memory because its neighbours will need them too."""


@dataclass(frozen=True, eq=False)
class SolverInputs:
    """The terrain, fuel, flow map and objects that a solve reads. Any number of threads may share one."""

    conditions: FireConditions
    flow: FlowMap
    objects: ObjectState
    """The objects with nothing alight. A solver burns a copy."""
    max_cached_blocks: int = 0
    """How many blocks' inputs are kept for the next solver."""
    _cached_blocks: dict[TileKey, BlockInputs] = field(default_factory=dict)

    @classmethod
    def from_conditions(
        cls,
        conditions: FireConditions,
        old_flow: FlowMap | None = None,
        progress: Progress = no_progress,
        max_cached_blocks: int = 0,
    ) -> SolverInputs:
        """Prepare the inputs for a fire. In a calm the flow is not solved, and bends nothing."""
        island = conditions.island
        parts = conditions.parts
        settings = conditions.settings
        check_piles(island.objects, conditions.prefabs)
        flow = FlowMap() if conditions.is_calm else FlowMap.from_island(island, parts, settings, old_flow, progress)
        return cls(conditions, flow, build_object_state(parts, island, flow, settings), max_cached_blocks)

    def copy_objects(self) -> ObjectState:
        """Return the objects for one solver to burn, with its own copy of every array that a fire changes."""
        objects = self.objects
        return objects._replace(
            burn_states=_copy_records(objects.burn_states),
            rooms=_copy_records(objects.rooms),
            active=objects.active.copy(),
            falls_left=objects.falls_left.copy(),
        )

    def block_inputs(self, key: TileKey, *, with_trees: bool = True) -> BlockInputs:
        """Return the data for filling in one block, from the cache if it is there."""
        if (block := self._cached_blocks.get(key)) is None:
            block = self._read_block(self.conditions.island.grid.tile_rect(key, BLOCK_SIZE), with_trees)
            if with_trees and len(self._cached_blocks) < self.max_cached_blocks:
                self._cached_blocks[key] = block
        return block

    def _read_block(self, rect: Rect, with_trees: bool) -> BlockInputs:
        island = self.conditions.island
        margin = rect.grown(1).clipped(island.grid.rect)
        first_cell = (rect.top + 1) * (island.grid.columns + 2) + rect.left + 1
        regions = island.load(margin)
        has_plants = bool(island.plants.chunks)
        layers = island.material.view(rect), island.flammability.view(rect), island.wind.view(rect)
        heights = island.height.read(margin), rect.top - margin.top, rect.left - margin.left
        flow = self.flow.read(rect)
        buildings = self.flow.buildings(rect)
        flows = flow, self.flow.read_hills(rect) if buildings.size else flow, buildings
        block = BlockLayers(*heights, *layers, *flows, first_cell, self._has_objects(rect), has_plants)
        trees = trees_in_block(self.conditions, rect).view(np.uint32) if has_plants and with_trees else None
        return BlockInputs(block, trees, regions)

    def _has_objects(self, rect: Rect) -> bool:
        """Return whether the objects' spatial index overlaps a rectangle of samples."""
        west, north, side_m, rows, columns = self.objects.tiling[0].tolist()
        spacing_m = self.conditions.island.grid.spacing_m
        top, left, bottom, right = (edge * spacing_m for edge in rect)
        return bool(
            rows
            and north < bottom
            and top <= north + rows * side_m
            and west < right
            and left <= west + columns * side_m
        )


def _copy_records(records: Array) -> Array:
    """Copy a structured array as bytes, which is much faster than field by field."""
    return records.view(np.uint8).copy().view(records.dtype)
