"""What a linked game has told the editor. None of it is part of the world."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from psygnal import Signal

from pyrelago.editor.features.game.link.fire import GameFire
from pyrelago.editor.scene import entities
from pyrelago.editor.scene.entities import EntityBuffer, EntitySnapshot
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.scenario.scenario import MAX_CROWD_COUNTS, Scenario, Wind

MAX_PLAYERS = 64
MAX_BUILDINGS = 2000
_CAPACITIES = MAX_CROWD_COUNTS | {"players": MAX_PLAYERS, "buildings": MAX_BUILDINGS}


class LinkedPlayer(NamedTuple):
    id: int
    name: str
    x: float
    z: float
    bearing_deg: float


class LinkedGame:
    changed = Signal()
    """It has come or gone, or its weather is different."""

    players: tuple[LinkedPlayer, ...]
    _demolished_so_far: frozenset[str]
    _weather: dict[str, object]
    _weathered: tuple[Scenario, Scenario] | None

    def __init__(self, workers: WorkerPool) -> None:
        self.fire = GameFire(workers)
        self.linked = False
        self._start_afresh()

    @property
    def viewpoint(self) -> tuple[float, float] | None:
        """Where its first player is."""
        return (self.players[0].x, self.players[0].z) if self.players else None

    @property
    def overflowed(self) -> list[str]:
        return [f"{len(one.ids):,} {kind}" for kind, one in self.buffers.items() if one.overflowed]

    def set_linked(self, linked: bool) -> None:
        self.linked = linked
        self._start_afresh()
        self.changed.emit()

    def snapshot(self) -> EntitySnapshot | None:
        """Its clock stops with the last glide, so that a still game makes no new scene."""
        if not self.linked:
            return None
        if len(self._demolished_so_far) != len(self._demolished):
            self._demolished_so_far = frozenset(self._demolished)
        version = sum(one.version for one in self.buffers.values())
        return EntitySnapshot(self.buffers, min(self._now_s, self._moved_s + 1), version, self._demolished_so_far)

    def tick(self) -> None:
        self._now_s = time.monotonic() - self._linked_at

    def scenario_for(self, scenario: Scenario) -> Scenario:
        """The scenario, under the game's weather and without its crowds, which the game reports itself."""
        if self._weathered is None or self._weathered[0] is not scenario:
            self._weathered = (
                scenario,
                scenario.replace(**self._weather, wind_keys=(), crowds=()),
            )
        return self._weathered[1]

    def set_weather(self, wind: Wind, gusts: float, seed: int) -> None:
        if (weather := {"wind": wind, "gusts": gusts, "seed": seed}) != self._weather:
            self._weather = weather
            self._weathered = None
            self.changed.emit()

    def set_players(self, players: Sequence[LinkedPlayer]) -> None:
        if tuple(players) == self.players:
            return
        figures = self.buffers["players"]
        ids = np.array([one.id for one in players], np.int64)
        figures.remove(np.setdiff1d(figures.ids[: figures.count], ids))
        slots = self.move("players", ids, np.reshape([(one.x, one.z) for one in players], (-1, 2)))
        figures.rows[slots, entities.BEARING] = np.radians([one.bearing_deg for one in players])
        figures.rows[slots, entities.STATE] = entities.PLAYER
        figures.name({one.id: one.name for one in players})
        self.players = tuple(players)

    def move(self, kind: str, ids: Array, places: Array) -> Array:
        self._moved_s = self._now_s
        return self.buffers[kind].move(ids, places, self._now_s)

    def build(self, id: str, x: float, z: float, bearing_deg: float, size_m: Sequence[float]) -> None:
        """With the id of one of the level's own objects, it takes that one's place."""
        buildings = self.buffers["buildings"]
        number = self._buildings.get(id) or next(self._numbers)
        for slot in self.move("buildings", np.array([number]), np.array([(x, z)])):
            buildings.rows[slot, entities.PATH] = (x, z, x, z)
            buildings.rows[slot, entities.SIZE] = size_m
            buildings.rows[slot, entities.BEARING] = math.radians(bearing_deg)
            self._buildings[id] = number
            self._hide(id)

    def demolish(self, id: str) -> None:
        self.buffers["buildings"].remove(np.array([self._buildings.pop(id, 0)]))
        self._hide(id)

    def _hide(self, id: str) -> None:
        if len(self._demolished) < MAX_ISLAND_OBJECTS:
            self._demolished.add(id)

    def _start_afresh(self) -> None:
        self.buffers = {kind: EntityBuffer(capacity * self.linked) for kind, capacity in _CAPACITIES.items()}
        self.players = ()
        self._weather = {"wind": Wind()}
        self._weathered = None
        self._buildings = dict[str, int]()
        self._numbers = count(1)
        self._demolished = set[str]()
        self._demolished_so_far = frozenset[str]()
        self._linked_at = time.monotonic()
        self._now_s = 0.0
        self._moved_s = 0.0
        self.fire.clear()
