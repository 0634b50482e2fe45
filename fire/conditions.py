"""Everything that one island's fire depends on, and what an edit to the world changes in it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import eq

import numpy as np

from pyrelago.fire.kernels.state import FUEL
from pyrelago.fire.weather import keys_of, rules_of
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.island import Island
from pyrelago.world.limits import MAX_MATERIALS
from pyrelago.world.model import World
from pyrelago.world.palette import lookup
from pyrelago.world.parts import Parts, parts_of
from pyrelago.world.prefab import Kit
from pyrelago.world.scenario import Ignition, Scenario, Water
from pyrelago.world.settings import FireSettings


@dataclass(frozen=True, eq=False)
class Conditions:
    island: Island
    kit: Kit
    settings: FireSettings
    fuels: Array
    """A `FUEL` for each material index."""
    traits: Array
    """Each prototype's height and combustibility."""
    rules: Array
    keys: Array
    ignitions: tuple[Ignition, ...]
    """Those that lie on this island, in order of time."""
    water: tuple[Water, ...]

    @classmethod
    def of(cls, world: World, scenario: Scenario, island: Island) -> Conditions:
        fuels = np.zeros(MAX_MATERIALS, FUEL)
        for name in FUEL.names or ():
            fuels[name] = lookup(world.palette, name)
        traits = [(one.traits.height_m, one.traits.combustibility) for one in world.prototypes]
        of_world = island, world.kit, world.fire, fuels, np.array(traits, float).reshape(-1, 2)
        return cls(*of_world, *_of_scenario(scenario, island, world.fire))

    def under(self, scenario: Scenario) -> Conditions:
        """The same island, with another scenario."""
        of_world = self.island, self.kit, self.settings, self.fuels, self.traits
        other = Conditions(*of_world, *_of_scenario(scenario, self.island, self.settings))
        vars(other)["parts"] = self.parts
        return other

    @cached_property
    def parts(self) -> Parts:
        return parts_of(self.island.objects, self.kit)

    @cached_property
    def guarded(self) -> bool:
        """Whether anything can bar fuel from catching."""
        return bool(self.water) or any(ignition.reach_m for ignition in self.ignitions)

    @property
    def calm(self) -> bool:
        """Whether the scenario has no wind at any time."""
        return not self.keys["speed_m_s"].any()

    @property
    def steady(self) -> bool:
        return self.calm or (len(self.keys) == 1 and not self.rules["gusts"][0])

    def same_stage(self, other: Conditions) -> bool:
        """Whether all that differs is paint, ignitions and the wind's keys: what a solver can go back for."""
        ours, theirs = self.island, other.island
        on_heights = not self.calm or ours.objects.placements or ours.plants.chunks
        return (
            (ours.grid, ours.plants, ours.objects) == (theirs.grid, theirs.plants, theirs.objects)
            and (self.kit, self.water) == (other.kit, other.water)
            and (ours.height is theirs.height or not on_heights)
            and (self.calm, self.steady, self.keys[0]) == (other.calm, other.steady, other.keys[0])
            and all(np.array_equal(getattr(self, name), getattr(other, name)) for name in ("rules", "fuels", "traits"))
        )

    def same_fire(self, other: Conditions) -> bool:
        same_layers = self.island.layers == other.island.layers
        return same_layers and self.same_stage(other) and self.plan_differs_from_s(other) == math.inf

    def plan_differs_from_s(self, other: Conditions) -> float:
        """The first moment at which the ignitions or the wind may differ."""
        lit = zip((*self.ignitions, None), (*other.ignitions, None), strict=False)
        times_s = [spot.time_s for pair in lit if pair[0] != pair[1] for spot in pair if spot]
        if self.keys.tolist() != other.keys.tolist():
            shared = zip(self.keys.tolist(), other.keys.tolist(), strict=False)
            times_s.append(max((ours[0] for ours, _ in takewhile(lambda pair: eq(*pair), shared)), default=0.0))
        return min(times_s, default=math.inf)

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


def _of_scenario(
    scenario: Scenario, island: Island, settings: FireSettings
) -> tuple[Array, Array, tuple[Ignition, ...], tuple[Water, ...]]:
    here = (ignition for ignition in scenario.ignitions if island.grid.cell_at(ignition.x, ignition.z))
    ignitions = tuple(sorted(here, key=lambda ignition: (ignition.time_s, ignition.x, ignition.z)))
    return rules_of(settings, scenario, island.grid), keys_of(scenario), ignitions, scenario.water
