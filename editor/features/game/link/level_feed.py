"""Finding the pieces of the level that one game lacks. It reads files, so it is not for the main thread."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from pyrelago.editor.export.godot import pieces
from pyrelago.editor.export.godot.land.terrain import overview_data
from pyrelago.editor.export.godot.objects import objects_data
from pyrelago.editor.export.godot.pieces import BLANK_STAMP, OWN_STAMP_DIGITS, LevelPiece
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.features.game.link.protocol import HelloMessage
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World


class LevelSnapshot(NamedTuple):
    """The world and its current island, as handed to the server's thread."""

    world: World
    island_id: str
    """The current island, which is sent first."""


class LevelFeed:
    """Produces the messages that bring one game's level up to date.

    There is no queue of edits: each pass compares the newest world with what the game has.
    """

    def __init__(self, hello: HelloMessage, warn: Warn) -> None:
        self._hello = hello
        self._game_stamps = dict(hello.stamps)
        self._warn = warn
        self._sent_inputs: dict[tuple[str, str], object] = {}
        """For each island and kind of piece, the inputs for which all the pieces were last sent."""
        self._flows: dict[str, FlowMap] = {}

    def islands(self, latest: LevelSnapshot) -> list[Island]:
        """Return the islands that the game has at the same place and size, with the current one first."""
        shared = (island for island in latest.world.islands if self._hello.has_island(island))
        return sorted(shared, key=lambda island: island.id != latest.island_id)

    def quick_messages(self, latest: LevelSnapshot) -> Iterator[dict[str, object]]:
        """Yield messages for the quick pieces, which a brush changes. Each counts as sent once it is yielded."""
        world = latest.world
        yield from self._missing_messages([pieces.settings_piece(world), pieces.scenarios_piece(world)])
        for island in self.islands(latest):
            keys = island.grid.regions_in(island.grid.rect)
            for name, layer in island.layers.items():
                ground = (piece for key in keys for piece in pieces.layer_pieces(island, key, [name]))
                yield from self._group_messages((island.id, name), layer, ground)
            meshes = (pieces.water_mesh_piece(island, key) for key in keys)
            yield from self._group_messages(
                (island.id, "water_mesh"), (island.water, island.height, island.holes), meshes
            )
            conditions = ExportedIsland(world, island, ()).conditions
            models = range(len(world.prototypes))
            yield from self._group_messages(
                ("", "models"), world.prototypes, (pieces.plant_model_piece(world, index) for index in models)
            )
            inputs = island.plants, island.height, world.prototypes, world.fire
            yield from self._group_messages(
                (island.id, "plants"), inputs, (pieces.plants_piece(conditions, key) for key in keys)
            )

    def slow_messages(self, latest: LevelSnapshot) -> Iterator[dict[str, object]]:
        """Yield messages for the slow pieces, which are computed from a whole island."""
        world = latest.world
        for island in self.islands(latest):
            markers = map(pieces.markers_piece, [island])  # lazy, so that it is built only if it is wanted
            yield from self._group_messages((island.id, "markers"), (island.markers, island.height), markers)
            ground = map(pieces.ground_piece, [world], [island])
            yield from self._group_messages((island.id, "ground"), (island.material, world.palette, world.art), ground)
            layers = island.height, island.material, island.wind, island.water, island.holes
            inputs = *layers, island.objects, world.prefabs, world.fire
            yield from self._group_messages((island.id, "whole"), inputs, self._whole_island_pieces(world, island))

    def _whole_island_pieces(self, world: World, island: Island) -> Iterator[LevelPiece]:
        conditions = ExportedIsland(world, island, ()).conditions
        flow = FlowMap.from_island(island, conditions.parts, world.fire, self._flows.get(island.id))
        self._flows[island.id] = flow
        yield from pieces.prop_model_pieces(world, island)
        yield LevelPiece.from_data(f"islands/{island.id}/objects", objects_data(conditions, flow))
        yield from (pieces.bend_piece(island, flow, key) for key in island.grid.regions_in(island.grid.rect))
        yield LevelPiece.from_data(f"islands/{island.id}/overview", overview_data(island, flow))

    def _group_messages(
        self, group: tuple[str, str], inputs: object, wanted: Iterable[LevelPiece]
    ) -> Iterator[dict[str, object]]:
        """Yield messages for the missing pieces of a group, unless it was already sent for these inputs."""
        if self._sent_inputs.get(group) != inputs:
            self._sent_inputs[group] = None
            try:
                yield from self._missing_messages(wanted)
            except InputError as error:
                self._warn(f"The game cannot be sent all of the level. {error}")
            self._sent_inputs[group] = inputs

    def _missing_messages(self, wanted: Iterable[LevelPiece]) -> Iterator[dict[str, object]]:
        """Yield a message for each piece that the game lacks. Regions changed only in their margins go last."""
        missing = [piece for piece in wanted if self._game_stamps.get(piece.name, BLANK_STAMP) != piece.stamp]
        missing.sort(
            key=lambda piece: self._game_stamps.get(piece.name, "")[:OWN_STAMP_DIGITS] == piece.stamp[:OWN_STAMP_DIGITS]
        )
        for name, stamp, data, _ in chain.from_iterable(piece.with_images(self._game_stamps) for piece in missing):
            message: dict[str, object] = {"type": "piece", "name": name, "stamp": stamp, "data": data()}
            self._game_stamps[name] = stamp
            yield message
