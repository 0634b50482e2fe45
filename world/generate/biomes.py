"""Biomes: the materials that cover each kind of island, by height, slope and moisture, and the plants on each."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from pyrelago import resources
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.generate.landform import TerrainFields
from pyrelago.world.terrain.palette import Material, Palette, default_palette, material_index

MaterialRules = Iterator[tuple[str, Array | bool]]
"""Pairs of a material's name and the samples that get it. A later rule paints over an earlier one."""


class Biome(NamedTuple):
    """The rules that choose a generated island's materials, and the plants that grow on each material."""

    material_rules: Callable[[TerrainFields], MaterialRules]
    growth: Mapping[str, Mapping[str, float]]
    """For each material, how many of each species stand on a hectare."""

    def materials(self, terrain: TerrainFields) -> Array:
        """Return each sample's material, as an index into `demo_palette`."""
        material = np.zeros(terrain.height.shape, np.uint8)
        for name, where in self.material_rules(terrain):
            material[where] = material_index(demo_palette(), name)
        return material


@cache
def demo_palette() -> Palette:
    """Return the palette of generated worlds: the default materials, followed by those that biomes add."""
    return (
        *default_palette(),
        *(Material(**fields) for fields in json.loads(resources.read_text("palettes/demo.json"))),
    )


def _moisture(terrain: TerrainFields) -> Array:
    return np.asarray(0.62 * terrain.wetness + 0.3 * terrain.broad_noise + 0.12 * terrain.fine_noise)


def _steeper(terrain: TerrainFields, slope: float) -> Array:
    return np.asarray(terrain.slope + 0.25 * terrain.fine_noise - 0.5 * terrain.wetness > slope)


def _beach(terrain: TerrainFields, top_m: float = 1.3) -> Array:
    return np.asarray(
        (terrain.height < top_m * (1 + 0.54 * terrain.broad_noise)) & ((terrain.slope < 0.6) | (terrain.height < -1))
    )


def _cay(terrain: TerrainFields) -> MaterialRules:
    moisture = _moisture(terrain) + 0.85 * smoothstep(0.07, 0.36, terrain.altitude)
    moisture += 0.35 * smoothstep(0.0, -0.6, terrain.z)  # the north takes the rain
    yield "dry-grass", True
    yield "green-grass", moisture > 0.36
    yield "scrub", (moisture > 0.52) | ((terrain.fine_noise > 0.55) & (terrain.broad_noise > 0.1))
    yield "forest", moisture > 0.64
    yield "pine-forest", (moisture > 0.64) & (terrain.altitude + 0.15 * terrain.fine_noise > 0.42)
    yield "reeds", (terrain.wetness > 0.55) & (terrain.height < 5)
    yield "dirt", (terrain.fine_noise < -0.6) & (moisture < -0.08)
    yield "rock", _steeper(terrain._replace(slope=terrain.slope + 0.9 * smoothstep(0.45, 0.95, terrain.altitude)), 1.45)
    yield "sand", _beach(terrain)


def _volcano(terrain: TerrainFields) -> MaterialRules:
    barren = terrain.altitude + 0.1 * terrain.broad_noise + 0.04 * terrain.fine_noise - 0.1 * terrain.wetness
    flows = abs(
        np.sin(1.5 * np.arctan2(terrain.z, terrain.x) + 3 * np.hypot(terrain.x, terrain.z)) + 0.3 * terrain.broad_noise
    )
    yield "green-grass", True
    yield "forest", _moisture(terrain) + 2.2 * terrain.altitude > 0.14
    yield "scrub", barren > 0.2
    yield "dry-grass", barren > 0.28
    yield "ash", (barren > 0.36) | (flows + 0.1 * terrain.fine_noise < 0.2)
    yield "cinders", barren > 0.74
    yield "basalt", _steeper(terrain, 1.25) | (flows + 0.1 * terrain.fine_noise < 0.12)
    yield "ash", _beach(terrain, 2.0)


def _jungle(terrain: TerrainFields) -> MaterialRules:
    yield "jungle", True
    yield (
        "green-grass",
        (terrain.broad_noise + 0.3 * terrain.fine_noise < -0.36)
        | (terrain.altitude + 0.15 * terrain.fine_noise > 0.72),
    )
    yield "palm-grove", terrain.height < 7 + 7 * terrain.broad_noise
    yield "reeds", (terrain.wetness > 0.7) & (terrain.height < 3.5)
    yield "rock", _steeper(terrain, 1.65)
    yield "sand", _beach(terrain, 1.6)


def _savanna(terrain: TerrainFields) -> MaterialRules:
    moisture = _moisture(terrain)
    yield "dry-grass", True
    yield "green-grass", moisture + 0.5 * terrain.broad_noise > 0.42
    yield "red-earth", (terrain.fine_noise + 0.6 * terrain.broad_noise < -0.62) & (terrain.wetness < 0.2)
    yield (
        "scrub",
        (moisture + 0.5 * terrain.broad_noise > 0.56) | ((terrain.slope > 0.33) & (terrain.fine_noise > -0.2)),
    )
    yield "forest", moisture + 0.4 * terrain.broad_noise > 0.7
    yield "rock", _steeper(terrain, 0.62)
    yield "sand", _beach(terrain)


def _highland(terrain: TerrainFields) -> MaterialRules:
    cold = terrain.altitude + 0.1 * terrain.broad_noise + 0.05 * terrain.fine_noise
    yield "pine-forest", True
    yield "green-grass", (terrain.broad_noise + 0.35 * terrain.fine_noise < -0.34) | (cold > 0.4) | (terrain.height < 4)
    yield "rock", _steeper(terrain, 1.2) | (cold - 0.1 * terrain.wetness > 0.5)
    yield "snow", (cold + 0.16 * terrain.wetness > 0.62) & ~_steeper(terrain, 1.45)
    yield "shingle", _beach(terrain)


def _mesa(terrain: TerrainFields) -> MaterialRules:
    yield "dunes", True
    yield "red-earth", (terrain.slope + 0.1 * terrain.fine_noise > 0.2) | (terrain.altitude > 0.3)
    yield "dry-grass", (terrain.slope < 0.3) & (terrain.fine_noise + terrain.broad_noise + 0.6 * terrain.wetness > 0.5)
    yield "red-rock", terrain.slope + 0.15 * terrain.fine_noise > 0.7
    yield "palm-grove", (_moisture(terrain) > 0.66) & (terrain.altitude < 0.07)
    yield "sand", _beach(terrain)


def _atoll(terrain: TerrainFields) -> MaterialRules:
    yield "palm-grove", True
    yield "jungle", terrain.height + 5 * terrain.fine_noise > 13
    yield "rock", _steeper(terrain, 1.3)
    yield "sand", terrain.height < 1.7 + 0.6 * terrain.fine_noise


def _marsh(terrain: TerrainFields) -> MaterialRules:
    yield "green-grass", True
    yield "forest", terrain.broad_noise + 0.3 * terrain.fine_noise + 1.1 * terrain.altitude > 0.3
    yield "reeds", terrain.height < 1.9 + 1.1 * terrain.broad_noise + 0.5 * terrain.fine_noise
    yield "peat", (terrain.height < 0.9 * terrain.fine_noise) & (terrain.height > -0.5)


def _skerries(terrain: TerrainFields) -> MaterialRules:
    yield "green-grass", True
    yield "scrub", terrain.altitude + 0.4 * terrain.broad_noise + 0.4 * terrain.fine_noise > 0.3
    yield (
        "heather",
        terrain.altitude + 0.5 * terrain.broad_noise + 0.5 * terrain.fine_noise - 0.5 * terrain.wetness > 0.52,
    )
    yield "peat", (terrain.fine_noise < -0.62) & (terrain.slope < 0.12)
    yield "forest", _moisture(terrain) - 0.6 * terrain.altitude > 0.3
    yield "rock", _steeper(terrain, 0.72)
    yield "shingle", _beach(terrain)


CAY = Biome(
    _cay,
    {
        "dry-grass": {"dry-tuft": 520, "bush": 2, "granite": 1.5, "oak": 0.5},
        "green-grass": {"green-tuft": 480, "bush": 10, "oak": 4},
        "scrub": {"bush": 190, "dry-tuft": 200, "oak": 14},
        "forest": {"oak": 170, "bush": 60, "green-tuft": 120},
        "pine-forest": {"pine": 210, "granite": 6, "green-tuft": 60},
        "reeds": {"reed": 700},
        "rock": {"granite": 22},
        "sand": {"coconut-palm": 9},
    },
)
VOLCANO = Biome(
    _volcano,
    {
        "green-grass": {"green-tuft": 450, "fern": 60, "flame-tree": 3},
        "forest": {"fig": 150, "flame-tree": 4, "fern": 170},
        "scrub": {"bush": 170, "fern": 90, "burnt-snag": 8},
        "dry-grass": {"dry-tuft": 380, "burnt-snag": 12, "basalt": 8},
        "ash": {"basalt": 20, "burnt-snag": 4},
        "basalt": {"basalt": 70},
        "cinders": {"basalt": 14},
    },
)
JUNGLE = Biome(
    _jungle,
    {
        "jungle": {"fig": 150, "kapok": 4, "tall-palm": 30, "flame-tree": 2, "fern": 220},
        "green-grass": {"green-tuft": 420, "fern": 80, "tall-palm": 5},
        "palm-grove": {"coconut-palm": 110, "fern": 160, "green-tuft": 160},
        "reeds": {"reed": 700},
        "rock": {"fern": 50},
        "sand": {"coconut-palm": 14},
    },
)
SAVANNA = Biome(
    _savanna,
    {
        "dry-grass": {"dry-tuft": 560, "acacia": 3.2, "baobab": 0.35, "snag": 0.3, "sage": 6},
        "green-grass": {"green-tuft": 400, "dry-tuft": 120, "acacia": 9, "bush": 10},
        "red-earth": {"dry-tuft": 70, "sandstone": 10},
        "scrub": {"sage": 150, "dry-tuft": 260, "acacia": 26},
        "forest": {"acacia": 110, "bush": 110, "green-tuft": 160},
        "rock": {"granite": 40},
    },
)
HIGHLAND = Biome(
    _highland,
    {
        "pine-forest": {"spruce": 130, "pine": 66, "larch": 20, "snag": 2, "fern": 70, "granite": 8},
        "green-grass": {"green-tuft": 440, "granite": 14, "spruce": 6},
        "rock": {"granite": 36},
        "shingle": {"granite": 30},
    },
)
MESA = Biome(
    _mesa,
    {
        "dunes": {"saguaro": 5, "barrel-cactus": 12, "sage": 22, "dry-tuft": 30},
        "red-earth": {"sage": 55, "saguaro": 5, "barrel-cactus": 10, "sandstone": 26, "snag": 0.6},
        "dry-grass": {"dry-tuft": 340, "sage": 70, "saguaro": 7, "stone-pine": 3},
        "red-rock": {"sandstone": 24},
        "palm-grove": {"date-palm": 90, "green-tuft": 300},
    },
)
ATOLL = Biome(
    _atoll,
    {
        "palm-grove": {"coconut-palm": 120, "tall-palm": 14, "bush": 50, "green-tuft": 300},
        "jungle": {"fig": 150, "tall-palm": 30, "flame-tree": 6, "fern": 200},
        "sand": {"coconut-palm": 12},
    },
)
MARSH = Biome(
    _marsh,
    {
        "green-grass": {"green-tuft": 520, "willow": 7, "bush": 14},
        "forest": {"willow": 50, "birch": 70, "maple": 60, "fern": 150},
        "reeds": {"reed": 800, "snag": 1.5, "willow": 1.5},
        "peat": {"reed": 160},
    },
)
SKERRIES = Biome(
    _skerries,
    {
        "green-grass": {"green-tuft": 480, "granite": 9, "heather": 24},
        "scrub": {"dry-tuft": 200, "green-tuft": 200, "heather": 70, "bush": 16, "granite": 10},
        "heather": {"heather": 480, "dry-tuft": 90, "granite": 12, "fir": 0.8},
        "forest": {"birch": 110, "fir": 50, "maple": 16, "fern": 150},
        "rock": {"granite": 36},
        "shingle": {"granite": 40},
    },
)
