"""A level cut into pieces, each with a stamp: a checksum of what its data is made from.

An export lists its stamps, so that the live link need send a game only the pieces that it lacks.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.export.common.meshes import images_of, prefab_models
from pyrelago.editor.export.common.poses import marker_transforms
from pyrelago.editor.export.common.water import may_have_water
from pyrelago.editor.export.godot import models
from pyrelago.editor.export.godot.encoding import PackedVectors, Vector3, variant_bytes
from pyrelago.editor.export.godot.land import ground, terrain, water
from pyrelago.editor.export.godot.surfaces import image_data
from pyrelago.editor.export.islands import OPTIONAL_LAYERS, materials_in_use
from pyrelago.fire.fuel.materials import rothermel_values
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.fire.solver.wind.weather import pack_wind_keys
from pyrelago.world.assets.ground.images import ground_source, source_checksum
from pyrelago.world.assets.sources.model import Model
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import Region, checksum_of
from pyrelago.world.model.attachments import lit_object_id, object_under
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.palette import Material
from pyrelago.world.vegetation.plants import CHUNK_M

PieceData = dict[str, Any]
OWN_STAMP_DIGITS = 8
"""How many digits of a layer piece's stamp are of its own region. The rest cover its neighbours too."""
BLANK_STAMP = ""
"""The stamp of water or holes where there are none. An export leaves such a piece out."""


class LevelPiece(NamedTuple):
    """A named part of a level's data for Godot, with a checksum and a function that builds the data."""

    name: str
    stamp: str
    data: Callable[[], PieceData]
    images: Callable[[], Iterable[LevelPiece]] = tuple
    """Returns the pieces with the images that the data names. Other pieces may name the same ones."""

    @classmethod
    def from_data(cls, name: str, data: PieceData) -> LevelPiece:
        """Make a piece from data that is already built, with that data's checksum as its stamp."""
        return cls(name, checksum_of(variant_bytes(data)), lambda: data)

    def with_images(self, stamps: Container[str]) -> Iterator[LevelPiece]:
        """Yield those of the piece's images that have no stamp yet, and then the piece."""
        yield from (image for image in self.images() if image.name not in stamps)
        yield self


def settings_piece(world: World) -> LevelPiece:
    """Return the piece with the world's fire and presentation settings, and its materials' and plants' traits."""
    fuel_fields = "spread_m_s", "wind_response", "burn_s", "flame_height_m", "smoke_yield", "ember_yield"
    data = {
        **vars(world.fire),
        **vars(world.presentation),
        **{name: np.array([getattr(material, name) for material in world.palette], float) for name in fuel_fields},
        "rothermel": [_rothermel_numbers(material) for material in world.palette],
        "colour": PackedVectors(np.array([(*material.rgb, 255) for material in world.palette]) / 255, are_colours=True),
        "plant_height_m": np.array(world.prototype_heights_m, float),
        "combustibility": np.array([prototype.traits.combustibility for prototype in world.prototypes], float),
        **models.scenes_data(world),
    }
    return LevelPiece.from_data("settings", data)


def _rothermel_numbers(material: Material) -> Array:
    """Return a standard fuel's `ROTHERMEL_FIELDS` in order, or none if it is simple or cannot burn."""
    return np.array([*rothermel_values(material).values()] if material.spread_m_s else [], float)


def scenarios_piece(world: World) -> LevelPiece:
    """Return the piece with all of the world's scenarios."""
    return LevelPiece.from_data(
        "scenarios", {"scenarios": [scenario_data(world, scenario) for scenario in world.scenarios]}
    )


def scenario_data(world: World, scenario: Scenario) -> PieceData:
    """Return a scenario as the dictionary that the add-on reads."""
    weather = {"seed": scenario.seed, "dryness": scenario.dryness, "pace": scenario.pace, "gusts": scenario.gusts}
    listed = {name: [vars(item) for item in getattr(scenario, name)] for name in ("water", "guards", "crowds")}
    listed["ignitions"] = list(_ignition_data(world, scenario))
    view = vars(scenario.view) if scenario.view else None
    return {"name": scenario.name, "wind_keys": pack_wind_keys(scenario).tolist(), "view": view, **weather, **listed}


def _ignition_data(world: World, scenario: Scenario) -> Iterator[PieceData]:
    """Yield each ignition, with the id of any `object` that it lights. One whose object is missing is left out."""
    for ignition in scenario.ignitions:
        under = (island for island in world.islands if object_under(ignition, island))
        id = next((lit_object_id(ignition, island, world.prefabs) for island in under), None)
        if id or not ignition.on:
            yield vars(ignition) | {"object": id}


def markers_piece_name(island: Island) -> str:
    """Return the name of the piece with an island's markers."""
    return f"markers/{island.id}"


def markers_piece(island: Island) -> LevelPiece:
    """Return the piece with an island's markers, as the add-on's markers.gd reads them."""
    markers = [
        {
            "position": Vector3(*position),
            "turn_deg": marker.turn_deg,
            "metadata": marker.model_dump(include={"name", "id", "kind", "size_m", "properties"})
            | {"group": marker.group or ""},
        }
        for marker, position in zip(island.markers, marker_transforms(island).positions.tolist(), strict=True)
    ]
    return LevelPiece.from_data(markers_piece_name(island), {"markers": markers})


def ground_piece_name(island: Island) -> str:
    """Return the name of the piece that lists an island's materials."""
    return f"ground/{island.id}"


def ground_piece(world: World, island: Island) -> LevelPiece:
    """Return the piece that gives each material that an island uses its texture."""
    sources = {index: ground_source(world.palette[index], world.art) for index in materials_in_use(island)}
    data = {"ground": [ground.material_data(index, world.palette[index], source) for index, source in sources.items()]}
    images = [_texture_piece(source_checksum(one), partial(ground.texture_data, one)) for one in sources.values()]
    return LevelPiece.from_data(ground_piece_name(island), data)._replace(images=lambda: images)


def plant_model_piece(world: World, number: int) -> LevelPiece:
    """Return the piece with the meshes of the plant prototype that has this index."""
    prototype = world.prototypes[number]
    return LevelPiece(
        f"models/plant_{number}",
        _stamp(prototype.mesh.checksum, prototype.traits),
        partial(models.plant_data, prototype),
        partial(_image_pieces, [prototype.mesh]),
    )


def prop_model_pieces(world: World, island: Island) -> Iterator[LevelPiece]:
    """Yield a piece with the meshes of each prop or building model that an island uses."""
    by_model = {models.prop_name(placement): placement for placement in island.objects.placements}
    for name, placement in by_model.items():
        prefab = world.prefabs[placement.prefab]
        yield LevelPiece(
            f"models/{name}",
            _stamp(prefab.model_dump_json()),
            partial(models.prop_data, world.prefabs, placement),
            partial(_image_pieces, prefab_models(prefab, world.prefabs)),
        )


def layer_pieces(island: Island, key: TileKey, names: Iterable[str]) -> Iterator[LevelPiece]:
    """Yield a piece for each of the named layers in one region of an island."""
    for name in names:
        layer = island.layers[name]
        nearby = _checksums(layer.regions, _with_neighbours(key))
        stamp = BLANK_STAMP
        if nearby or layer.kind not in OPTIONAL_LAYERS:
            stamp = _stamp(_checksums(layer.regions, [key]))[:OWN_STAMP_DIGITS] + _stamp(nearby)[:8]
        yield LevelPiece(_piece_name(island, key, name), stamp, partial(terrain.layer_data, layer, key))


def water_mesh_piece(island: Island, key: TileKey) -> LevelPiece:
    """Return the piece with the surface of the rivers and lakes in one region of an island."""
    stamp = BLANK_STAMP
    if may_have_water(island, key):
        layers = island.water, island.height, island.holes
        stamp = _stamp(*(_checksums(layer.regions, _with_neighbours(key)) for layer in layers))
    return LevelPiece(_piece_name(island, key, "water_mesh"), stamp, partial(water.near_water_data, island, key))


def plants_piece(conditions: FireConditions, key: TileKey) -> LevelPiece:
    """Return the piece with the plants in one region of an island."""
    island = conditions.island
    top, left, bottom, right = (
        int(edge * island.grid.spacing_m // CHUNK_M) for edge in island.grid.region_rect(key).grown(1)
    )
    chunks = _checksums(island.plants.chunks, product(range(top, bottom + 1), range(left, right + 1)))
    heights = _checksums(island.height.regions, _with_neighbours(key)), conditions.settings.tree_least_m
    stamp = _stamp(chunks, heights, checksum_of(conditions.plant_traits.tobytes())) if chunks else _stamp()
    return LevelPiece(_piece_name(island, key, "plants"), stamp, partial(terrain.plants_data, conditions, key))


def bend_piece(island: Island, flow: FlowMap, key: TileKey) -> LevelPiece:
    """Return the piece that says how buildings deflect the wind in one region of an island."""
    rect = island.grid.region_rect(key)
    patches = [patch for patch in flow.patches if not patch.rect.clipped(rect).is_empty]
    stamp = _stamp(
        *((tuple(map(int, patch.rect)), checksum_of(patch.solids + patch.placements.tobytes())) for patch in patches)
    )
    return LevelPiece(_piece_name(island, key, "bend"), stamp, partial(terrain.bend_data, patches, rect))


def _image_pieces(shapes: Iterable[Model]) -> list[LevelPiece]:
    return [_texture_piece(image.checksum, partial(image_data, image)) for image in images_of(shapes)]


def _texture_piece(checksum: str, data: Callable[[], PieceData]) -> LevelPiece:
    """It is named for its content, so it never changes."""
    return LevelPiece(f"textures/{checksum}", checksum, data)


def _piece_name(island: Island, key: TileKey, content: str) -> str:
    return f"islands/{island.id}/{content}/{key[0]}/{key[1]}"


def _with_neighbours(key: TileKey) -> Iterator[TileKey]:
    return product(range(key[0] - 1, key[0] + 2), range(key[1] - 1, key[1] + 2))


def _checksums(regions: Mapping[TileKey, Region], keys: Iterable[TileKey]) -> list[tuple[TileKey, str]]:
    return [(key, regions[key].checksum) for key in keys if key in regions]


def _stamp(*inputs: object) -> str:
    return checksum_of(repr(inputs).encode())
