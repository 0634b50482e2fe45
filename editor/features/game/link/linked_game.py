"""What a linked game has told the editor. None of it is part of the world."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.game.link.fire import GameFire
from pyrelago.editor.scene import entities
from pyrelago.editor.scene.entities import EntityBuffer, EntitySnapshot
from pyrelago.editor.scene.scene import Scene
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.scenario.scenario import MAX_CROWD_COUNTS, Scenario, Wind

MAX_PLAYERS = 64
MAX_BUILDINGS = 2000
_CAPACITIES = MAX_CROWD_COUNTS | {"players": MAX_PLAYERS, "buildings": MAX_BUILDINGS}


class LinkedPlayer(NamedTuple):
    """A linked game's player, with a position in world metres."""

    id: int
    name: str
    x: float
    z: float
    bearing_deg: float


class LinkedGame(Extension):
    """A linked game's players, entities, weather and fire. While it is linked, it is the session's `FireDriver`."""

    players: tuple[LinkedPlayer, ...]
    _demolished_snapshot: frozenset[str]
    _weather: dict[str, object]
    _scenario_cache: tuple[Scenario, Scenario] | None

    def __init__(self, session: Session) -> None:
        self._session = session
        self.fire = GameFire(session.workers)
        self.fire.changed.connect(self._show_fire)
        self.linked = False
        self._reset()

    @property
    def viewpoint(self) -> tuple[float, float] | None:
        """The x and z of the game's first player, if it has one."""
        return (self.players[0].x, self.players[0].z) if self.players else None

    @property
    def overflowed(self) -> list[str]:
        """A phrase such as "2,000 people" for each kind of entity that has outgrown its buffer."""
        return [f"{len(buffer.ids):,} {kind}" for kind, buffer in self.buffers.items() if buffer.overflowed]

    def set_linked(self, linked: bool) -> None:
        """Link or unlink a game, and forget all that was reported before."""
        self.linked = linked
        self._reset()
        if not linked:
            self.fire.update(None)
        self._session.set_fire_driver(self if linked else None)

    def set_conditions(self, conditions: FireConditions) -> None:
        """Set the conditions of the island on which the game's fire is shown."""
        self.fire.update(conditions)

    @property
    def is_animating(self) -> bool:
        """Whether a game is linked."""
        return self.linked

    def timeline_status(self) -> str:
        """Say that the timeline cannot be used while a game is linked."""
        return "The game keeps the time" if self.linked else ""

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the game's entities, and put the viewpoint at its player if that is on this island."""
        if not self.linked:
            return scene
        player = self.viewpoint
        marker = player if player and scene.island.grid.cell_at(*player) else scene.marker
        return replace(scene, entities=self.snapshot(), marker=marker)

    def snapshot(self) -> EntitySnapshot | None:
        """Return the game's entities now. Its clock stops after the last move, so a still game needs no redraw."""
        if not self.linked:
            return None
        if len(self._demolished_snapshot) != len(self._demolished):
            self._demolished_snapshot = frozenset(self._demolished)
        version = sum(buffer.version for buffer in self.buffers.values())
        return EntitySnapshot(self.buffers, min(self._now_s, self._moved_s + 1), version, self._demolished_snapshot)

    def tick(self, elapsed_s: float, from_s: float) -> None:
        """Advance the entities' interpolation."""
        self.read_clock()

    def read_clock(self) -> None:
        """Note the real time, by which entities are interpolated between their reported positions."""
        self._now_s = time.monotonic() - self._linked_at

    def with_game_weather(self, scenario: Scenario) -> Scenario:
        """Return a scenario with the game's weather and without its crowds, which the game reports itself."""
        if self._scenario_cache is None or self._scenario_cache[0] is not scenario:
            self._scenario_cache = scenario, scenario.replace(**self._weather, wind_keys=(), crowds=())
        return self._scenario_cache[1]

    def receive_weather(self, wind: Wind, gusts: float, seed: int) -> None:
        """Set the wind, gusts and seed that the game reports."""
        weather = {"wind": wind, "gusts": gusts, "seed": seed}
        if weather != self._weather:
            self._weather = weather
            self._scenario_cache = None
            self._session.refresh()

    def receive_players(self, players: Sequence[LinkedPlayer]) -> None:
        """Replace the players, and update their figures and labels."""
        if tuple(players) == self.players:
            return
        figures = self.buffers["players"]
        ids = np.array([player.id for player in players], np.int64)
        figures.remove(np.setdiff1d(figures.ids[: figures.count], ids))
        slots = self.move("players", ids, np.reshape([(player.x, player.z) for player in players], (-1, 2)))
        figures.rows[slots, entities.BEARING] = np.radians([player.bearing_deg for player in players])
        figures.rows[slots, entities.STATE] = entities.PLAYER
        figures.name({player.id: player.name for player in players})
        self.players = tuple(players)

    def move(self, kind: str, ids: Array, positions: Array) -> Array:
        """Move entities of one kind to new positions, and return their rows in that kind's buffer."""
        self._moved_s = self._now_s
        return self.buffers[kind].move(ids, positions, self._now_s)

    def build(self, id: str, x: float, z: float, bearing_deg: float, size_m: Sequence[float]) -> None:
        """Add or move a building. With the id of one of the level's own objects, it replaces that object."""
        buildings = self.buffers["buildings"]
        number = self._building_numbers.get(id) or next(self._numbers)
        for slot in self.move("buildings", np.array([number]), np.array([(x, z)])):
            buildings.rows[slot, entities.PATH] = (x, z, x, z)
            buildings.rows[slot, entities.SIZE] = size_m
            buildings.rows[slot, entities.BEARING] = math.radians(bearing_deg)
            self._building_numbers[id] = number
            self._hide(id)

    def demolish(self, id: str) -> None:
        """Remove a building that the game added, or hide one of the level's own objects."""
        self.buffers["buildings"].remove(np.array([self._building_numbers.pop(id, 0)]))
        self._hide(id)

    def _show_fire(self) -> None:
        fire = self.fire.fire
        island = self._session.island
        if self.linked and fire and (fire.conditions.island.id, fire.burn.layer.grid) == (island.id, island.grid):
            self._session.preview.show_external(fire)

    def _hide(self, id: str) -> None:
        if len(self._demolished) < MAX_ISLAND_OBJECTS:
            self._demolished.add(id)

    def _reset(self) -> None:
        self.buffers = {kind: EntityBuffer(capacity if self.linked else 0) for kind, capacity in _CAPACITIES.items()}
        self.players = ()
        self._weather = {"wind": Wind()}
        self._scenario_cache = None
        self._building_numbers = dict[str, int]()
        self._numbers = count(1)
        self._demolished = set[str]()
        self._demolished_snapshot = frozenset[str]()
        self._linked_at = time.monotonic()
        self._now_s = 0.0
        self._moved_s = 0.0
        self.fire.clear()
