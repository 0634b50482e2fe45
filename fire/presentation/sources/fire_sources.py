"""A solved fire, laid out as the sources of its flames, smoke and effects."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.fire.presentation.sources.air import AirField
from pyrelago.fire.presentation.sources.burn_map import BurnMap, GroundSampling
from pyrelago.fire.presentation.sources.objects import effect_records, object_sources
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
    """All the sources of a solved fire's flames, smoke and effects on one island, over its whole time."""

    conditions: FireConditions
    presentation: PresentationSettings
    air: AirField
    burn_map: BurnMap
    objects: Array
    """A `SOURCE` for each object that catches fire, in order of id."""
    rooms: Array
    """A `ROOM_SMOKE` for each room that fills with smoke."""
    effects: Array
    """Every `EFFECT`, in order of time."""

    @classmethod
    def build(
        cls,
        arrival: Layer,
        events: FireEvents,
        conditions: FireConditions,
        world: World,
        air: AirField,
        previous: FireSources | None = None,
    ) -> FireSources:
        """Lay out a solved fire's sources, reusing the land that the `previous` ones have read.

        Of the world, only the palette and the presentation's settings are used.
        """
        island = conditions.island
        settings = conditions.settings
        ground_m = events.parts.ground_heights_m(island)
        burn_map = BurnMap(arrival, conditions, world, previous.burn_map if previous else None)
        objects = object_sources(events, ground_m, settings)
        effects = effect_records(events, ground_m, settings)
        return cls(conditions, world.presentation, air, burn_map, objects, room_smoke(events, ground_m), effects)

    @property
    def nbytes(self) -> int:
        """The memory that the sources take."""
        return self.burn_map.nbytes + self.objects.nbytes + self.rooms.nbytes + self.effects.nbytes

    @cached_property
    def settings(self) -> Array:
        """The presentation's settings, as the record that kernels read."""
        return settings_record(self.presentation)

    def effects_at(self, time_s: float) -> Array:
        """Return the effects that are playing at a time. Past the cap, a new one ends the oldest."""
        first, last = self._effect_times_s.searchsorted((time_s - self.presentation.effect_s, time_s), "right").tolist()
        return self.effects[max(first, last - self.presentation.effects) : last]

    def ground_smoke_sources(self, rect: Rect, from_s: float, to_s: float) -> Array:
        """Return the ground sources in a rectangle whose smoke is in the air between two times.

        This reads the island's files.
        """
        emitted_from_s = from_s - self.presentation.smoke_life_s
        sampling = GroundSampling(float(emitted_from_s), float(to_s), float(self.presentation.smoke_pitch_m))
        return self.burn_map.sources(rect, sampling)

    def smoke_at(self, time_s: float, ground: Array, wanted: SmokeFilter) -> Array:
        """Return the wanted smoke volumes at a time. `ground` comes from `ground_smoke_sources`."""
        return smoke_volumes(self.settings, (self.objects, ground), self.rooms, self.air, time_s, wanted)

    @cached_property
    def _effect_times_s(self) -> Array:
        return np.ascontiguousarray(self.effects["time_s"])
