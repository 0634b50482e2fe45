"""A solved fire, made ready to be shown."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.fire.presentation.sources.air import AirField
from pyrelago.fire.presentation.sources.burn_map import BurnMap, GroundSampling
from pyrelago.fire.presentation.sources.flames import effect_records, object_sources
from pyrelago.fire.presentation.sources.records import settings_record
from pyrelago.fire.presentation.sources.room_smoke import room_smoke
from pyrelago.fire.presentation.sources.smoke import SmokeFilter, smoke_volumes
from pyrelago.fire.solver.events import FireEvents
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.model.world import World
from pyrelago.world.scenario.presentation import PresentationSettings


@dataclass(frozen=True, eq=False)
class FireSources:
    conditions: FireConditions
    presentation: PresentationSettings
    air: AirField
    burn_map: BurnMap
    objects: Array
    rooms: Array
    effects: Array

    @classmethod
    def build(
        cls,
        arrival: Layer,
        story: FireEvents,
        conditions: FireConditions,
        world: World,
        air: AirField,
        old: FireSources | None = None,
    ) -> FireSources:
        """Of the world, only the palette and the presentation's settings are read."""
        island = conditions.island
        settings = conditions.settings
        ground_m = story.parts.ground_heights_m(island)
        burn_map = BurnMap(arrival, conditions, world, old.burn_map if old else None)
        objects = object_sources(story, ground_m, settings)
        effects = effect_records(story, ground_m, settings)
        return cls(conditions, world.presentation, air, burn_map, objects, room_smoke(story, ground_m), effects)

    @property
    def nbytes(self) -> int:
        return self.burn_map.nbytes + self.objects.nbytes + self.rooms.nbytes + self.effects.nbytes

    @cached_property
    def settings(self) -> Array:
        return settings_record(self.presentation)

    def effects_at(self, time_s: float) -> Array:
        """Under the cap, a new one takes the place of the oldest."""
        first, last = self._effect_times_s.searchsorted((time_s - self.presentation.effect_s, time_s), "right").tolist()
        return self.effects[max(first, last - self.presentation.effects) : last]

    def ground_smoke_sources(self, rect: Rect, from_s: float, to_s: float) -> Array:
        """The sources of all the ground's volumes that are in the air between these times. It reads files."""
        sampling = GroundSampling(
            float(from_s - self.presentation.smoke_life_s), float(to_s), float(self.presentation.smoke_pitch_m)
        )
        return self.burn_map.sources(rect, sampling)

    def smoke_at(self, time_s: float, ground: Array, focus: SmokeFilter) -> Array:
        """`ground` is from `smoking_ground`."""
        return smoke_volumes(self.settings, (self.objects, ground), self.rooms, self.air, time_s, focus)

    @cached_property
    def _effect_times_s(self) -> Array:
        return np.ascontiguousarray(self.effects["time_s"])
