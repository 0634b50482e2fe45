"""A level cut into pieces, each with a stamp that differs whenever its data may.

An export lists its stamps, so that the live link need send a game only the pieces that it lacks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.export.godot import models, terrain
from pyrelago.editor.export.godot.encoding import PackedVectors, variant_bytes
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.fire.solver.wind.weather import pack_wind_keys
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import Region, checksum_of
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.vegetation.plants import CHUNK_M

Data = dict[str, Any]
OWN_STAMP_DIGITS = 8
"""A region's stamp starts with this many of its own. The rest are of its neighbours, which reach into its margin."""


class LevelPiece(NamedTuple):
    name: str
    stamp: str
    data: Callable[[], Data]

    @classmethod
    def from_data(cls, name: str, data: Data) -> LevelPiece:
        return cls(name, checksum_of(variant_bytes(data)), lambda: data)


def settings_piece(world: World) -> LevelPiece:
    fuels = "spread_m_s", "wind_response", "burn_s", "flame_height_m", "smoke_yield", "ember_yield"
    data = {
        **vars(world.fire),
        **vars(world.presentation),
        **{name: np.array([getattr(material, name) for material in world.palette], float) for name in fuels},
        "colour": PackedVectors(np.array([(*material.rgb, 255) for material in world.palette]) / 255, are_colours=True),
        "plant_height_m": np.array(world.prototype_heights_m, float),
        "combustibility": np.array([one.traits.combustibility for one in world.prototypes], float),
    }
    return LevelPiece.from_data("settings", data)


def scenarios_piece(world: World) -> LevelPiece:
    return LevelPiece.from_data("scenarios", {"scenarios": [scenario_data(one) for one in world.scenarios]})


def scenario_data(scenario: Scenario) -> Data:
    weather = {"seed": scenario.seed, "dryness": scenario.dryness, "gusts": scenario.gusts}
    listed = {
        name: [vars(one) for one in getattr(scenario, name)] for name in ("ignitions", "water", "guards", "crowds")
    }
    view = vars(scenario.view) if scenario.view else None
    return {"name": scenario.name, "wind_keys": pack_wind_keys(scenario).tolist(), "view": view, **weather, **listed}


def plant_model_piece(world: World, number: int) -> LevelPiece:
    prototype = world.prototypes[number]
    return LevelPiece(
        f"models/plant_{number}",
        _stamp(prototype.mesh.checksum, prototype.traits),
        partial(models.plant_data, prototype),
    )


def prop_model_pieces(world: World, island: Island) -> Iterator[LevelPiece]:
    for name, one in {models.prop_name(one): one for one in island.objects.placements}.items():
        yield LevelPiece(
            f"models/{name}",
            _stamp(world.prefabs[one.prefab].model_dump_json()),
            partial(models.prop_data, world.prefabs, one),
        )


def layer_pieces(island: Island, key: TileKey, names: Iterable[str]) -> Iterator[LevelPiece]:
    """Of one region, for the layers that are named."""
    for name in names:
        layer = island.layers[name]
        stamp = (
            _stamp(_checksums(layer.regions, [key]))[:OWN_STAMP_DIGITS]
            + _stamp(_checksums(layer.regions, _round(key)))[:8]
        )
        yield LevelPiece(_name(island, key, name), stamp, partial(terrain.layer_data, layer, key))


def plants_piece(conditions: FireConditions, key: TileKey) -> LevelPiece:
    island = conditions.island
    top, left, bottom, right = (
        int(edge * island.grid.spacing_m // CHUNK_M) for edge in island.grid.region_rect(key).grown(1)
    )
    chunks = _checksums(island.plants.chunks, product(range(top, bottom + 1), range(left, right + 1)))
    stands_on = _checksums(island.height.regions, _round(key)), conditions.settings.tree_least_m
    stamp = _stamp(chunks, stands_on, checksum_of(conditions.plant_traits.tobytes())) if chunks else _stamp()
    return LevelPiece(_name(island, key, "plants"), stamp, partial(terrain.plants_data, conditions, key))


def bend_piece(island: Island, flow: FlowMap, key: TileKey) -> LevelPiece:
    rect = island.grid.region_rect(key)
    patches = [patch for patch in flow.patches if not patch.rect.clipped(rect).is_empty]
    stamp = _stamp(
        *((tuple(map(int, patch.rect)), checksum_of(patch.solids + patch.placements.tobytes())) for patch in patches)
    )
    return LevelPiece(_name(island, key, "bend"), stamp, partial(terrain.bend_data, patches, rect))


def _name(island: Island, key: TileKey, what: str) -> str:
    return f"islands/{island.id}/{what}/{key[0]}/{key[1]}"


def _round(key: TileKey) -> Iterator[TileKey]:
    return product(range(key[0] - 1, key[0] + 2), range(key[1] - 1, key[1] + 2))


def _checksums(shelf: Mapping[TileKey, Region], keys: Iterable[TileKey]) -> list[tuple[TileKey, str]]:
    return [(key, shelf[key].checksum) for key in keys if key in shelf]


def _stamp(*inputs: object) -> str:
    return checksum_of(repr(inputs).encode())
