"""Worlds and helpers that tests in several folders use."""

import json
import warnings
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import rasterio

from pyrelago.world import HoleLayer, Ignition, Scenario, Wind, World, put_modifier, standard_material
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.assets.sources.model import files_of
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.model.species import species_id_of
from pyrelago.world.modifiers.kinds.layers import CUT
from pyrelago.world.objects.placements import Placement
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.terrain.palette import default_palette, material_index
from pyrelago.world.vegetation.built_in_species import build_variants
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks, unpack_chunk

ROOT = Path(__file__).parents[1]
GRASS, FOREST, PINES, ROCK = (
    material_index(default_palette(), name) for name in ("dry-grass", "forest", "pine-forest", "rock")
)


def world_of(shape, spacing_m=2.0, origin=(0.0, 0.0), **layers):
    """Return a world of one island: level dry grass at 10 m, except for the layers given."""
    layers = {"height": 10.0, **layers}
    arrays = {name: np.broadcast_to(value, (*shape, 3) if name == "wind" else shape) for name, value in layers.items()}
    return World((Island.blank(Grid(*shape, spacing_m, origin)).with_values(**arrays),))


def rough_world(seed, shape=(300, 280), spacing_m=2.0):
    """Return a world with hills, a sea, mixed fuel, rocks and swirling wind."""
    random = np.random.default_rng(seed)
    z, x = np.indices(shape)
    swirl = np.sin(x / 31 + seed) + np.cos(z / 43)
    return world_of(
        shape,
        spacing_m,
        height=14 + 9 * np.sin(x / 23) + 7 * np.cos(z / 17 + seed),
        material=random.choice([GRASS, FOREST, ROCK], shape, p=[0.9, 0.06, 0.04]),
        flammability=random.uniform(0.5, 1, shape),
        wind=np.dstack([9 * np.cos(swirl), 9 * np.sin(swirl), (x > shape[1] / 3) * 0.8]),
    )


def with_standard_fuels(world, codes=(102, 145, 1, 183, 101)):
    """Return the world with its dry grass in stripes, of which all but one in six are standard fuels."""
    island = world.island()
    stripes = np.indices(island.grid.shape).sum(0) // 7 % (len(codes) + 1)
    material = island.material.read()
    material = np.where((material == GRASS) & (stripes > 0), len(world.palette) + stripes - 1, material)
    world = replace(world, palette=(*world.palette, *map(standard_material, codes)))
    return world.with_island(island.with_values(material=material))


@cache
def _first_variant(species):
    return build_variants(species, seed=0)[0]


def with_plants(world, count=4000, seed=0, species=("oak", "bush", "granite"), within=None):
    """Return the world with random plants on every island, or `within` a (west, north, east, south) box on each."""
    random = np.random.default_rng(seed)
    prototypes = tuple(replace(one, mesh=one.mesh.copy()) for one in map(_first_variant, species))
    for island in world.islands:
        west, north, east, south = within or (0, 0, *island.grid.extent_m)
        plants = np.zeros(count, UNPACKED_PLANT)
        plants["x"] = random.uniform(west, east, count)
        plants["z"] = random.uniform(north, south, count)
        plants["prototype"] = random.integers(len(species), size=count)
        plants["scale"] = 1
        plants["turn"] = random.uniform(0, 2 * np.pi, count)
        chunks = {key: Region.from_array(records) for key, records in pack_into_chunks(plants)}
        world = world.with_island(island.with_plants(Plants(chunks)))
    return replace(world, prototypes=prototypes)


def with_placements(world, *placements, prefabs=(), **rules):
    """Return the world with objects added, and with these fire settings.

    A placement is (prefab, east, south), optionally followed by a dictionary of other fields.
    """
    island = world.island()
    numbers = Counter()
    made = []
    for prefab, east_m, south_m, *fields in placements:
        numbers[prefab] += 1
        named = {"name": f"{prefab}-{numbers[prefab]}", **dict(*fields)}
        made.append(Placement(prefab=prefab, east_m=east_m, south_m=south_m, **named))
    world = replace(world, fire=world.fire.replace(**rules))
    return world.with_objects(island, island.objects.with_added(made), (*prefabs, *frontier_kit().entries))


def one_part_prefab(id, size=(1, 1, 1), **fields):
    """Return a prefab of one part."""
    return Prefab(id=id, name=id, parts=[Part(id=id, size=size, **fields)])


def with_holes(world, where, island=None):
    """Return the world with a hole layer called "caves" that cuts these samples: an index into an island's array."""
    if "caves" not in world.island(island).stack.by_name:
        world = put_modifier(world, HoleLayer(name="caves"), island=island)
    owner = world.island(island)
    cut = np.zeros(owner.grid.shape, bool)
    cut[where] = True
    raster = Layer(CUT, owner.grid).write(cut)
    return world.with_island(owner.with_stack(owner.stack.with_raster(owner.stack.named("caves"), raster)))


def with_island_copy(world, name, origin):
    """Return the world with a copy of its first island at another origin."""
    first = world.islands[0]
    blank = Island.blank(replace(first.grid, origin=origin), name, name)
    twin = blank.with_values(**{layer: values.read() for layer, values in first.base.layers.items()})
    chunks = {key: Region.from_array(chunk.read().copy()) for key, chunk in first.base.plants.chunks.items()}
    return world.with_island(twin.with_plants(Plants(chunks)))


def scenario_at(*places, wind=(0, 0), name="test", **fields):
    """Return a scenario with an ignition at each place: (x, z), (x, z, time_s), or a dictionary of its fields."""
    named = (at if isinstance(at, dict) else dict(zip(("x", "z", "time_s"), at, strict=False)) for at in places)
    ignitions = [Ignition(**fields) for fields in named]
    return Scenario(name=name, ignitions=ignitions, wind=Wind(speed_m_s=wind[0], bearing_deg=wind[1]), **fields)


def world_contents(world, known=None):
    """Return all that a world holds, in a form that compares by value.

    The order of its prototypes and prefabs means nothing, and is left out. `known` is a dictionary that is kept from
    call to call, so that a chunk which several worlds share is read only once.
    """
    legend = IdLegend(map(str, range(256)), (one.traits.id for one in world.prototypes))
    by_id = legend.tables_to(IdLegend(legend.materials, sorted(legend.prototypes)))
    read = ({} if known is None else known).setdefault(by_id, {})

    def records(region):
        if region and region not in read:
            read[region] = by_id.applied_to(region.read()).tobytes()
        return region and read[region]

    islands = [
        (
            (island.id, island.name, island.grid),
            {name: layer.read().tobytes() for name, layer in island.layers.items()},
            {key: records(chunk) for key, chunk in island.plants.chunks.items()},
            island.objects.placements,
            island.stack.modifiers,
            {
                name: {key: records(region) for key, region in group.items()}
                for name, group in island.region_groups.items()
                if name != "material" and group
            },
            island.base.material.read().tobytes(),
            island.zones,
            island.markers,
            island.lines,
            dict(island.instances),
        )
        for island in world.islands
    ]
    return (
        islands,
        {one.traits.id: (one.traits, [file.read() for file in files_of(one.mesh)]) for one in world.prototypes},
        world.palette,
        world.scenarios,
        world.fire,
        world.budgets,
        world.home,
        world.prefabs.by_id,
        {checksum: [file.read() for file in files_of(mesh)] for checksum, mesh in world.prefabs.models.items()},
        world.presentation,
        world.growth,
        world.assemblies,
    )


def plants_of(world, island=None):
    """Return an island's plants as one array of unpacked records."""
    chunks = world.island(island).plants.chunks
    return np.concatenate(
        [np.zeros(0, UNPACKED_PLANT), *(unpack_chunk(key, chunks[key].read()) for key in sorted(chunks))]
    )


def species_of_plants(world, island=None):
    """Return the species id of each plant, in the order of `plants_of`."""
    return np.array([species_id_of(one.traits.id) for one in world.prototypes])[plants_of(world, island)["prototype"]]


def files_in(folder):
    """Return the bytes of every file under a folder, by relative path."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit_json(path, **changes):
    """Change some fields of a JSON file, as a designer might by hand."""
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def replace_in_files(folder, old, new):
    """Replace some text in every JSON file under a folder. At least one must have it."""
    texts = {path: path.read_text("utf-8") for path in folder.rglob("*.json")}
    assert any(old in text for text in texts.values())
    for path, text in texts.items():
        path.write_text(text.replace(old, new), "utf-8")


def write_raster(path, values, **options):
    """Write an array as a raster file with rasterio, and return its path."""
    bands = np.moveaxis(np.atleast_3d(values), -1, 0)
    shape = dict(zip(("count", "height", "width"), bands.shape, strict=True))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with rasterio.open(path, "w", dtype=bands.dtype, **shape, **options) as out:
            out.write(bands)
    return path
