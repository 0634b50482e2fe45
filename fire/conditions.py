"""Everything that one island's fire depends on, and what an edit to the world changes in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyrelago.fire.ellipse import Weather
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.island import SEA_LEVEL_M, Island
from pyrelago.world.model import World
from pyrelago.world.palette import lookup
from pyrelago.world.scenario import Ignition, Scenario


class Spark(NamedTuple):
    """An ignition, on the grid."""

    time_s: float
    row: int
    column: int


@dataclass(frozen=True, eq=False)
class Conditions:
    island: Island
    weather: Weather
    spread_m_s: Array
    """By material: the calm rate, with the scenario's dryness in it."""
    wind_response: Array
    burn_s: Array
    sparks: tuple[Spark, ...]
    """The ignitions that lie on this island, in order of time."""

    @classmethod
    def of(cls, world: World, scenario: Scenario, island: Island) -> Conditions:
        cells = [(ignition, island.grid.cell_at(ignition.x, ignition.z)) for ignition in scenario.ignitions]
        rules = world.fire
        weather = Weather(
            *scenario.wind.vector,
            rules.midflame_share,
            rules.slope_wind_m_s,
            rules.max_length_to_breadth,
            rules.min_spread_m_s,
            float(island.grid.spacing_m),
        )
        return cls(
            island,
            weather,
            lookup(world.palette, "spread_m_s") * scenario.dryness,
            lookup(world.palette, "wind_response"),
            lookup(world.palette, "burn_s"),
            tuple(sorted(Spark(ignition.time_s, *cell) for ignition, cell in cells if cell)),
        )

    def same_rules(self, other: Conditions) -> bool:
        """Whether all that differs is the layers and the ignitions."""
        return (
            self.island.grid == other.island.grid
            and self.weather == other.weather
            and np.array_equal(self.spread_m_s, other.spread_m_s)
            and np.array_equal(self.wind_response, other.wind_response)
        )

    def same_fire(self, other: Conditions) -> bool:
        return (
            self.same_rules(other)
            and (self.island.layers, self.sparks) == (other.island.layers, other.sparks)
            and np.array_equal(self.burn_s, other.burn_s)
        )

    def ground_changed_since(self, other: Conditions, matters: Callable[[Rect], bool]) -> Iterator[Rect]:
        """Blocks that hold every cell whose ellipse may differ. A region is read only if it `matters`."""
        for name, layer in self.island.layers.items():
            for key in layer.changed_since(other.island.layers[name]):
                rect = layer.grid.region_rect(key)
                if matters(rect.grown(1)):
                    differs = layer.read(rect) != other.island.layers[name].read(rect)
                    differs = differs.reshape(*rect.shape, -1)
                    rows, columns = np.flatnonzero(differs.any((1, 2))), np.flatnonzero(differs.any(0).any(1))
                    if rows.size:
                        box = Rect(int(rows[0]), int(columns[0]), int(rows[-1]) + 1, int(columns[-1]) + 1)
                        yield box.moved(rect.top, rect.left).grown(1)  # a height sets its neighbours' slopes


def why_nothing_burns(world: World, scenario: Scenario, ignition: Ignition) -> str | None:
    """Why an ignition cannot light its cell, and what to do about it; None if it can."""
    island = world.island_under(ignition)
    cell = island.grid.cell_at(ignition.x, ignition.z)
    assert cell is not None
    where = f"The ignition at ({ignition.x:.0f}, {ignition.z:.0f})"
    index, flammability = int(island.material.value(*cell)), float(island.flammability.value(*cell))
    if island.height.value(*cell) <= SEA_LEVEL_M:
        return f"{where} is in the sea, so nothing burns there. Move it onto land."
    if index >= len(world.palette):
        return f"{where} is on material {index}, which the palette lacks, so nothing burns there. Paint over it."
    material = world.palette[index]
    if material.spread_m_s == 0:
        return f"{where} is on {material.name}, which never burns. Move it, or paint something flammable there."
    if material.spread_m_s * scenario.dryness * flammability < world.fire.min_spread_m_s:
        return (
            f"{where} is on {material.name} with flammability {flammability:.2g} and dryness {scenario.dryness:g}, "
            "which is too little to carry fire. Raise one of them, or move it."
        )
    return None
