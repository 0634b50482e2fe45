"""The small worlds of tests/data/golden/worlds.json, in which the golden vectors' whole fires burn."""

import json
from dataclasses import replace
from functools import cache

import numpy as np

from pyrelago.world import Scenario
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.region import Region
from pyrelago.world.terrain.palette import default_palette, material_index
from pyrelago.world.vegetation.built_in_species import build_variants
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks
from tests.fire.golden.vectors import FOLDER
from tests.support import with_placements, world_of

_MATERIALS = {".": "dry-grass", "s": "scrub", "f": "forest", "T": "forest", "#": "rock", "~": "dry-grass"}
"""What each character of a world's `ground` is made of. A pine stands on each T, and each ~ is under the sea."""
_BASE_HEIGHT_M = 10.0
"""A digit of a world's `heights` counts steps of its `height_step_m` above this."""


@cache
def golden_worlds():
    """Return each world by its name. Each has one scenario, called "golden"."""
    descriptions = json.loads((FOLDER / "worlds.json").read_text(encoding="utf-8"))
    return {name: _build_world(**description) for name, description in descriptions.items()}


def _build_world(
    *,
    about,
    spacing_m,
    ground,
    scenario,
    origin=(0, 0),
    heights=None,
    height_step_m=1,
    painted_wind=None,
    prefabs=(),
    objects=(),
    settings=None,
):
    characters = np.array([list(row) for row in ground])
    steps = np.array([list(row) for row in heights], float) if heights else 0
    wind = np.zeros((*characters.shape, 3))
    if painted_wind:
        wind[painted_wind["from_row"] :] = painted_wind["east_m_s"], painted_wind["south_m_s"], painted_wind["weight"]
    palette = default_palette()
    world = world_of(
        characters.shape,
        float(spacing_m),
        tuple(map(float, origin)),
        height=np.where(characters == "~", -1, _BASE_HEIGHT_M + height_step_m * steps),
        material=[[material_index(palette, _MATERIALS[character]) for character in row] for row in ground],
        wind=wind,
    )
    world = _with_pines(world, spacing_m * np.argwhere(characters == "T"))
    world = with_placements(world, *objects, prefabs=[Prefab(**fields) for fields in prefabs])
    return world.with_settings(**settings or {}).with_scenario(Scenario(name="golden", **scenario))


def _with_pines(world, positions):
    """Return the world with a pine at each row of z and x."""
    plants = np.zeros(len(positions), UNPACKED_PLANT)
    plants["z"], plants["x"] = positions.T
    plants["scale"] = 1
    chunks = {key: Region.from_array(records) for key, records in pack_into_chunks(plants)}
    world = world.with_island(world.island().with_plants(Plants(chunks)))
    return replace(world, prototypes=(build_variants("pine", seed=0)[0],))
