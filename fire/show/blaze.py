"""A solved fire, made ready to be shown."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.show.air import Air
from pyrelago.fire.show.front import BurnMap, Sampling
from pyrelago.fire.show.records import settings_of
from pyrelago.fire.show.rooms import smoky_rooms
from pyrelago.fire.show.smoke import Focus, volumes_of
from pyrelago.fire.show.sources import effects_of, object_sources
from pyrelago.fire.story import Story
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.layer import Layer
from pyrelago.world.model import World
from pyrelago.world.presentation import Presentation


@dataclass(frozen=True, eq=False)
class Blaze:
    conditions: Conditions
    rules: Presentation
    air: Air
    burn_map: BurnMap
    objects: Array
    rooms: Array
    effects: Array

    @classmethod
    def of(
        cls, arrival: Layer, story: Story, conditions: Conditions, world: World, air: Air, old: Blaze | None = None
    ) -> Blaze:
        """Of the world, only the palette and the presentation's settings are read."""
        island, settings = conditions.island, conditions.settings
        ground_m, burn_map = (
            story.parts.ground_m(island),
            BurnMap(arrival, conditions, world, old.burn_map if old else None),
        )
        objects, effects = object_sources(story, ground_m, settings), effects_of(story, ground_m, settings)
        return cls(conditions, world.presentation, air, burn_map, objects, smoky_rooms(story, ground_m), effects)

    @property
    def nbytes(self) -> int:
        return self.burn_map.nbytes + self.objects.nbytes + self.rooms.nbytes + self.effects.nbytes

    @cached_property
    def settings(self) -> Array:
        return settings_of(self.rules)

    def effects_at(self, time_s: float) -> Array:
        """Under the cap, a new one takes the place of the oldest."""
        first, last = self._effect_times_s.searchsorted((time_s - self.rules.effect_s, time_s), "right").tolist()
        return self.effects[max(first, last - self.rules.effects) : last]

    def smoking_ground(self, rect: Rect, from_s: float, to_s: float) -> Array:
        """The sources of all the ground's volumes that are in the air between these times. It reads files."""
        sampling = Sampling(float(from_s - self.rules.smoke_life_s), float(to_s), float(self.rules.smoke_pitch_m))
        return self.burn_map.sources(rect, sampling)

    def smoke_at(self, time_s: float, ground: Array, focus: Focus) -> Array:
        """`ground` is from `smoking_ground`."""
        return volumes_of(self.settings, (self.objects, ground), self.rooms, self.air, time_s, focus)

    @cached_property
    def _effect_times_s(self) -> Array:
        return np.ascontiguousarray(self.effects["time_s"])
