"""Finding the pieces of the level that one game lacks. It reads files, so it is not for the main thread."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyrelago.editor.export.godot import pieces
from pyrelago.editor.export.godot.objects import objects_data
from pyrelago.editor.export.godot.pieces import OWN_STAMP_DIGITS, LevelPiece
from pyrelago.editor.export.godot.terrain import overview_data
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.features.game.link.protocol import HelloMessage
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World


class LevelSnapshot(NamedTuple):
    world: World
    island_id: str
    """The one on show, which goes first."""


class LevelFeed:
    """There is no queue of edits: each look compares the newest world with what the game has."""

    def __init__(self, hello: HelloMessage, warn: Warn) -> None:
        self._hello = hello
        self._has = dict(hello.stamps)
        self._warn = warn
        self._done: dict[tuple[str, str], object] = {}
        """What each kind of piece on each island was last wholly sent for."""
        self._flows: dict[str, FlowMap] = {}

    def islands(self, latest: LevelSnapshot) -> list[Island]:
        """Those that the game has, at the same place and size."""
        shared = (
            one for one in latest.world.islands if (own := self._hello.islands.get(one.id)) and own.is_on(one.grid)
        )
        return sorted(shared, key=lambda island: island.id != latest.island_id)

    def urgent(self, latest: LevelSnapshot) -> Iterator[dict[str, object]]:
        """Messages for what a brush changes. Each is taken as sent."""
        world = latest.world
        yield from self._lacking([pieces.settings_piece(world), pieces.scenarios_piece(world)])
        for island in self.islands(latest):
            keys = island.grid.regions_in(island.grid.rect)
            for name, layer in island.layers.items():
                ground = (piece for key in keys for piece in pieces.layer_pieces(island, key, [name]))
                yield from self._once((island.id, name), layer, ground)
            conditions = ExportedIsland(world, island, ()).conditions
            models = range(len(world.prototypes))
            yield from self._once(
                ("", "models"), world.prototypes, (pieces.plant_model_piece(world, one) for one in models)
            )
            inputs = island.plants, island.height, world.prototypes, world.fire
            yield from self._once((island.id, "plants"), inputs, (pieces.plants_piece(conditions, key) for key in keys))

    def patient(self, latest: LevelSnapshot) -> Iterator[dict[str, object]]:
        """And for what needs the whole of an island."""
        world = latest.world
        for island in self.islands(latest):
            inputs = island.height, island.material, island.wind, island.objects, world.prefabs, world.fire
            yield from self._once((island.id, "whole"), inputs, self._of_the_whole(world, island))

    def _of_the_whole(self, world: World, island: Island) -> Iterator[LevelPiece]:
        conditions = ExportedIsland(world, island, ()).conditions
        flow = self._flows[island.id] = FlowMap.from_island(
            island, conditions.parts, world.fire, self._flows.get(island.id)
        )
        yield from pieces.prop_model_pieces(world, island)
        yield LevelPiece.from_data(f"islands/{island.id}/objects", objects_data(conditions, flow))
        yield from (pieces.bend_piece(island, flow, key) for key in island.grid.regions_in(island.grid.rect))
        yield LevelPiece.from_data(f"islands/{island.id}/overview", overview_data(island, flow))

    def _once(self, what: tuple[str, str], inputs: object, wanted: Iterable[LevelPiece]) -> Iterator[dict[str, object]]:
        if self._done.get(what) != inputs:
            self._done[what] = None
            try:
                yield from self._lacking(wanted)
            except InputError as error:
                self._warn(f"The game cannot be sent all of the level. {error}")
            self._done[what] = inputs

    def _lacking(self, wanted: Iterable[LevelPiece]) -> Iterator[dict[str, object]]:
        """A region that has itself changed goes before one that has only in its margin."""
        lacking = [piece for piece in wanted if self._has.get(piece.name) != piece.stamp]
        lacking.sort(
            key=lambda piece: self._has.get(piece.name, "")[:OWN_STAMP_DIGITS] == piece.stamp[:OWN_STAMP_DIGITS]
        )
        for name, stamp, data in lacking:
            message: dict[str, object] = {"type": "piece", "name": name, "stamp": stamp, "data": data()}
            self._has[name] = stamp
            yield message
