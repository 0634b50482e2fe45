"""Everything that one island's fire depends on, and what an edit to the world changes in it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import eq

import numpy as np

from pyrelago.fire.solver.core.records import FUEL
from pyrelago.fire.solver.wind.weather import pack_params, pack_wind_keys
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import PartTable, part_table
from pyrelago.world.scenario.scenario import Ignition, Scenario, Water
from pyrelago.world.scenario.settings import FireSettings
from pyrelago.world.terrain.palette import material_table


@dataclass(frozen=True, eq=False)
class FireConditions:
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
    """Those that lie on this island, in order of time."""
    water: tuple[Water, ...]

    @classmethod
    def from_world(cls, world: World, scenario: Scenario, island: Island) -> FireConditions:
        fuels = np.zeros(MAX_MATERIALS, FUEL)
        for name in FUEL.names or ():
            fuels[name] = material_table(world.palette, name)
        traits = [(one.traits.height_m, one.traits.combustibility) for one in world.prototypes]
        of_world = island, world.prefabs, world.fire, fuels, np.array(traits, float).reshape(-1, 2)
        return cls(*of_world, *_scenario_fields(scenario, island, world.fire))

    def with_scenario(self, scenario: Scenario) -> FireConditions:
        """The same island, with another scenario."""
        of_world = self.island, self.prefabs, self.settings, self.fuels, self.plant_traits
        other = FireConditions(*of_world, *_scenario_fields(scenario, self.island, self.settings))
        vars(other)["parts"] = self.parts
        return other

    @cached_property
    def parts(self) -> PartTable:
        return part_table(self.island.objects, self.prefabs)

    @cached_property
    def has_barriers(self) -> bool:
        """Whether anything can bar fuel from catching."""
        return bool(self.water) or any(ignition.reach_m for ignition in self.ignitions)

    @property
    def is_calm(self) -> bool:
        """Whether the scenario has no wind at any time."""
        return not self.wind_keys["speed_m_s"].any()

    @property
    def is_steady(self) -> bool:
        return self.is_calm or (len(self.wind_keys) == 1 and not self.params["gusts"][0])

    def can_revise_from(self, other: FireConditions) -> bool:
        """Whether all that differs is paint, ignitions and the wind's keys: what a solver can go back for."""
        ours = self.island
        theirs = other.island
        on_heights = not self.is_calm or ours.objects.placements or ours.plants.chunks
        return (
            (ours.grid, ours.plants, ours.objects) == (theirs.grid, theirs.plants, theirs.objects)
            and (self.prefabs, self.water) == (other.prefabs, other.water)
            and (ours.height is theirs.height or not on_heights)
            and (self.is_calm, self.is_steady, self.wind_keys[0])
            == (other.is_calm, other.is_steady, other.wind_keys[0])
            and all(np.array_equal(getattr(self, name), getattr(other, name)) for name in ("rules", "fuels", "traits"))
        )

    def same_fire(self, other: FireConditions) -> bool:
        same_layers = self.island.layers == other.island.layers
        return same_layers and self.can_revise_from(other) and self.scenario_diverges_s(other) == math.inf

    def scenario_diverges_s(self, other: FireConditions) -> float:
        """The first moment at which the ignitions or the wind may differ."""
        lit = zip((*self.ignitions, None), (*other.ignitions, None), strict=False)
        times_s = [spot.time_s for pair in lit if pair[0] != pair[1] for spot in pair if spot]
        if self.wind_keys.tolist() != other.wind_keys.tolist():
            shared = zip(self.wind_keys.tolist(), other.wind_keys.tolist(), strict=False)
            times_s.append(max((ours[0] for ours, _ in takewhile(lambda pair: eq(*pair), shared)), default=0.0))
        return min(times_s, default=math.inf)

    def ground_changed_since(self, other: FireConditions, matters: Callable[[Rect], bool]) -> Iterator[Rect]:
        """Blocks that hold every cell whose ellipse may differ. A region is read only if it `matters`."""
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
    scenario: Scenario, island: Island, settings: FireSettings
) -> tuple[Array, Array, tuple[Ignition, ...], tuple[Water, ...]]:
    here = (ignition for ignition in scenario.ignitions if island.grid.cell_at(ignition.x, ignition.z))
    ignitions = tuple(sorted(here, key=lambda ignition: (ignition.time_s, ignition.x, ignition.z)))
    return pack_params(settings, scenario, island.grid), pack_wind_keys(scenario), ignitions, scenario.water
