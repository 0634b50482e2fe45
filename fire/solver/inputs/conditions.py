"""Everything that one island's fire depends on, and what an edit to the world changes in it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import eq

import numpy as np

from pyrelago.fire.fuel.materials import fuel_table
from pyrelago.fire.solver.wind.weather import pack_params, pack_wind_keys
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.model.attachments import lit_object_id
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import NO_INDEX, PartTable, part_table
from pyrelago.world.scenario.scenario import Ignition, Scenario, Water
from pyrelago.world.scenario.settings import FireSettings


@dataclass(frozen=True, eq=False)
class FireConditions:
    """Everything that one island's fire depends on, taken from a world and a scenario. It never changes."""

    island: Island
    prefabs: PrefabLibrary
    settings: FireSettings
    fuels: Array
    """A `FUEL` for each material index."""
    plant_traits: Array
    """Each prototype's height and combustibility."""
    params: Array
    wind_keys: Array
    ignitions: tuple[Ignition, ...]
    """The ignitions that lie on this island, in order of time, without any whose object is missing."""
    water: tuple[Water, ...]

    @classmethod
    def from_world(cls, world: World, scenario: Scenario, island: Island) -> FireConditions:
        """Gather the conditions for a scenario's fire on one island of a world."""
        traits = [(plant.traits.height_m, plant.traits.combustibility) for plant in world.prototypes]
        world_fields = (
            island,
            world.prefabs,
            world.fire,
            fuel_table(world.palette),
            np.array(traits, float).reshape(-1, 2),
        )
        return cls(*world_fields, *_scenario_fields(world.placed(scenario), island, world.prefabs, world.fire))

    def with_scenario(self, scenario: Scenario) -> FireConditions:
        """Return the conditions for another scenario on the same island. It must be `World.placed` already."""
        world_fields = self.island, self.prefabs, self.settings, self.fuels, self.plant_traits
        other = FireConditions(*world_fields, *_scenario_fields(scenario, self.island, self.prefabs, self.settings))
        vars(other)["parts"] = self.parts  # fills the cached property
        return other

    @cached_property
    def parts(self) -> PartTable:
        """The island's objects, laid out as arrays."""
        return part_table(self.island.objects, self.prefabs)

    def object_lit_by(self, ignition: Ignition) -> int:
        """Return the index of the object that an ignition is on, or NO_INDEX."""
        id = lit_object_id(ignition, self.island, self.prefabs)
        index = None if id is None else self.parts.index_of(id)
        return NO_INDEX if index is None else index

    @cached_property
    def has_barriers(self) -> bool:
        """Whether water, or an ignition's limited reach, can keep any fuel from catching."""
        return bool(self.water) or any(ignition.reach_m for ignition in self.ignitions)

    @property
    def is_calm(self) -> bool:
        """Whether the scenario has no wind at any time."""
        return not self.wind_keys["speed_m_s"].any()

    @property
    def is_steady(self) -> bool:
        """Whether the wind is the same at all times."""
        return self.is_calm or (len(self.wind_keys) == 1 and not self.params["gusts"][0])

    def can_revise_from(self, other: FireConditions) -> bool:
        """Return whether a solver of `other` can be rewound to suit these conditions, instead of starting again.

        It can if all that differs is paint, ignitions and the wind's later keys.
        """
        ours = self.island
        theirs = other.island
        heights_matter = not self.is_calm or ours.objects.count or ours.plants.chunks
        return (
            (ours.grid, ours.plants, ours.objects) == (theirs.grid, theirs.plants, theirs.objects)
            and (self.prefabs, self.water) == (other.prefabs, other.water)
            and (ours.height is theirs.height or not heights_matter)
            and (self.is_calm, self.is_steady) == (other.is_calm, other.is_steady)
            and self.wind_keys[0].tolist() == other.wind_keys[0].tolist()
            and np.array_equal(self.params, other.params)
            and np.array_equal(self.fuels, other.fuels)
            and np.array_equal(self.plant_traits, other.plant_traits)
        )

    def same_fire(self, other: FireConditions) -> bool:
        """Return whether these conditions and `other` are sure to give the same fire."""
        same_layers = self.island.layers == other.island.layers
        return same_layers and self.can_revise_from(other) and self.scenario_diverges_s(other) == math.inf

    def scenario_diverges_s(self, other: FireConditions) -> float:
        """Return the first time at which the ignitions or the wind may differ from `other`'s, or infinity."""
        pairs = zip((*self.ignitions, None), (*other.ignitions, None), strict=False)
        times_s = [spot.time_s for pair in pairs if pair[0] != pair[1] for spot in pair if spot]
        if self.wind_keys.tolist() != other.wind_keys.tolist():
            shared = zip(self.wind_keys.tolist(), other.wind_keys.tolist(), strict=False)
            times_s.append(max((ours[0] for ours, _ in takewhile(lambda pair: eq(*pair), shared)), default=0.0))
        return min(times_s, default=math.inf)

    def ground_changed_since(self, other: FireConditions, matters: Callable[[Rect], bool]) -> Iterator[Rect]:
        """Yield rectangles that cover every cell whose spread ellipse may differ from that in `other`.

        A region is read only if `matters` returns true for it.
        """
        for name, layer in self.island.layers.items():
            for key in layer.changed_since(other.island.layers[name]):
                rect = layer.grid.region_rect(key)
                if matters(rect.grown(1)):
                    differs = layer.read(rect) != other.island.layers[name].read(rect)
                    differs = differs.reshape(*rect.shape, -1)
                    rows = np.flatnonzero(differs.any((1, 2)))
                    columns = np.flatnonzero(differs.any(0).any(1))
                    if rows.size:
                        box = Rect(int(rows[0]), int(columns[0]), int(rows[-1]) + 1, int(columns[-1]) + 1)
                        yield box.moved(rect.top, rect.left).grown(1)  # a height sets its neighbours' slopes


def _scenario_fields(
    scenario: Scenario, island: Island, prefabs: PrefabLibrary, settings: FireSettings
) -> tuple[Array, Array, tuple[Ignition, ...], tuple[Water, ...]]:
    on_island = (ignition for ignition in scenario.ignitions if island.grid.cell_at(ignition.x, ignition.z))
    lit = (ignition for ignition in on_island if not ignition.on or lit_object_id(ignition, island, prefabs))
    ignitions = tuple(sorted(lit, key=lambda ignition: (ignition.time_s, ignition.x, ignition.z)))
    return pack_params(settings, scenario, island.grid), pack_wind_keys(scenario), ignitions, scenario.water
