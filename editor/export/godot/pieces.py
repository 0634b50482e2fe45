"""A level cut into pieces, each with a stamp that differs whenever its data may.

An export lists its stamps, so that the live link need send a game only the pieces that it lacks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.export.godot import land, models
from pyrelago.editor.export.godot.encoding import Vectors, variant_bytes
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.flow import Flow
from pyrelago.fire.weather import keys_of
from pyrelago.world.grid import Key
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.plants import CHUNK_M
from pyrelago.world.region import Region, checksum_of
from pyrelago.world.scenario import Scenario

Data = dict[str, Any]
OWN_DIGITS = 8
"""A region's stamp starts with this many of its own. The rest are of its neighbours, which reach into its margin."""


class Piece(NamedTuple):
    name: str
    stamp: str
    data: Callable[[], Data]

    @classmethod
    def of(cls, name: str, data: Data) -> Piece:
        return cls(name, checksum_of(variant_bytes(data)), lambda: data)


def settings_piece(world: World) -> Piece:
    fuels = "spread_m_s", "wind_response", "burn_s", "flame_height_m", "smoke_yield", "ember_yield"
    data = {
        **vars(world.fire),
        **vars(world.presentation),
        **{name: np.array([getattr(material, name) for material in world.palette], float) for name in fuels},
        "colour": Vectors(np.array([(*material.rgb, 255) for material in world.palette]) / 255, are_colours=True),
        "plant_height_m": np.array(world.prototype_heights_m, float),
        "combustibility": np.array([one.traits.combustibility for one in world.prototypes], float),
    }
    return Piece.of("settings", data)


def scenarios_piece(world: World) -> Piece:
    return Piece.of("scenarios", {"scenarios": [scenario_data(one) for one in world.scenarios]})


def scenario_data(scenario: Scenario) -> Data:
    weather = {"seed": scenario.seed, "dryness": scenario.dryness, "gusts": scenario.gusts}
    listed = {
        name: [vars(one) for one in getattr(scenario, name)] for name in ("ignitions", "water", "guards", "crowds")
    }
    view = vars(scenario.view) if scenario.view else None
    return {"name": scenario.name, "wind_keys": keys_of(scenario).tolist(), "view": view, **weather, **listed}


def plant_model(world: World, number: int) -> Piece:
    prototype = world.prototypes[number]
    return Piece(
        f"models/plant_{number}",
        _stamp(prototype.mesh.checksum, prototype.traits),
        partial(models.plant_data, prototype),
    )


def prop_models(world: World, island: Island) -> Iterator[Piece]:
    for name, one in {models.prop_name(one): one for one in island.objects.placements}.items():
        yield Piece(
            f"models/{name}", _stamp(world.kit[one.prefab].model_dump_json()), partial(models.prop_data, world.kit, one)
        )


def ground_pieces(island: Island, key: Key, names: Iterable[str]) -> Iterator[Piece]:
    """Of one region, for the layers that are named."""
    for name in names:
        layer = island.layers[name]
        stamp = (
            _stamp(_checksums(layer.regions, [key]))[:OWN_DIGITS] + _stamp(_checksums(layer.regions, _round(key)))[:8]
        )
        yield Piece(_name(island, key, name), stamp, partial(land.layer_data, layer, key))


def plants_piece(conditions: Conditions, key: Key) -> Piece:
    island = conditions.island
    top, left, bottom, right = (
        int(edge * island.grid.spacing_m // CHUNK_M) for edge in island.grid.region_rect(key).grown(1)
    )
    chunks = _checksums(island.plants.chunks, product(range(top, bottom + 1), range(left, right + 1)))
    stands_on = _checksums(island.height.regions, _round(key)), conditions.settings.tree_least_m
    stamp = _stamp(chunks, stands_on, checksum_of(conditions.traits.tobytes())) if chunks else _stamp()
    return Piece(_name(island, key, "plants"), stamp, partial(land.plants_data, conditions, key))


def bend_piece(island: Island, flow: Flow, key: Key) -> Piece:
    rect = island.grid.region_rect(key)
    patches = [patch for patch in flow.patches if not patch.rect.clipped(rect).empty]
    stamp = _stamp(
        *((tuple(map(int, patch.rect)), checksum_of(patch.solids + patch.placements.tobytes())) for patch in patches)
    )
    return Piece(_name(island, key, "bend"), stamp, partial(land.bend_data, patches, rect))


def _name(island: Island, key: Key, what: str) -> str:
    return f"islands/{island.id}/{what}/{key[0]}/{key[1]}"


def _round(key: Key) -> Iterator[Key]:
    return product(range(key[0] - 1, key[0] + 2), range(key[1] - 1, key[1] + 2))


def _checksums(shelf: Mapping[Key, Region], keys: Iterable[Key]) -> list[tuple[Key, str]]:
    return [(key, shelf[key].checksum) for key in keys if key in shelf]


def _stamp(*inputs: object) -> str:
    return checksum_of(repr(inputs).encode())
