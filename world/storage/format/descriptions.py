"""Saying which thing or region a file holds, and where that is, in a designer's words."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import REGION_M
from pyrelago.world.model.species import species_id_of
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    ISLANDS_FOLDER,
    REGION_GROUPS,
    TEXT_SUFFIX,
    parse_key,
    path_parts,
    region_key_of,
    thing_path,
)
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.vegetation.plants import unpack_chunk

_NOUNS = {"species": "species", "assemblies": "assembly", "world": "settings", "growth": "growth rules"}
_GROUP_NOUNS = {"height": "ground", "material": "paint"}
_MAX_LISTED = 3
Place = tuple[float, float]
"""A position in the world, as x and z."""


def noun_of(kind: str) -> str:
    """Return the word for one thing of a kind, or for what a layer holds."""
    return (_NOUNS | _GROUP_NOUNS).get(kind, kind if kind in REGION_GROUPS else kind.removesuffix("s"))


def place_of(path: str, things: WorldThings) -> Place | None:
    """Return where the thing or the region in a file is, or None if it is in no one place."""
    island_id, kind, id = path_parts(path)
    island = things.by_path.get(thing_path(ISLANDS_FOLDER, island_id)) if island_id else None
    if island is None:
        return None
    grid = island.record.grid
    thing = things.by_path.get(thing_path(kind, id, island_id))
    if thing and isinstance(thing.record, Pad):
        return place_of(thing_path("objects", thing.record.object_id, island_id), things)
    if kind in (*REGION_GROUPS, MODIFIERS_GROUP) and path.endswith(ARRAY_SUFFIX):
        south_m, east_m = (REGION_M * index for index in region_key_of(path))
        east_m = (east_m + min(east_m + REGION_M, grid.extent_m[0])) / 2
        south_m = (south_m + min(south_m + REGION_M, grid.extent_m[1])) / 2
    elif thing and isinstance(thing.record, Modifier):
        if not (positions := thing.record.positions):
            return None
        east_m, south_m = positions[len(positions) // 2]
    elif thing and kind != ISLANDS_FOLDER:
        points = getattr(thing.record, "points", None)
        east_m, south_m = points[len(points) // 2] if points else (thing.record.east_m, thing.record.south_m)
    elif kind != ISLANDS_FOLDER:
        return None
    else:
        east_m, south_m = (extent_m / 2 for extent_m in grid.extent_m)
    return grid.origin[0] + east_m, grid.origin[1] + south_m


def place_of_use(file: ArrayFile, missing: str, things: WorldThings) -> Place | None:
    """Return a spot in a region's file that has the material, or a plant of the species, whose path is `missing`."""
    island_id, group, _ = path_parts(file.path)
    _, kind, id = path_parts(missing)
    island = things.by_path.get(thing_path(ISLANDS_FOLDER, island_id))
    if island is None or group not in (*REGION_GROUPS, MODIFIERS_GROUP) or kind not in ("materials", "species"):
        return None
    grid = island.record.grid
    spots = [np.zeros((0, 2))]
    with suppress(InputError):
        for name, array in file.read_arrays(file.legend).items():
            if kind == "materials":
                rect = grid.region_rect(region_key_of(file.path))
                cells = np.argwhere(array == file.legend.materials.index(id))
                spots.append((cells[:, ::-1] + (rect.left, rect.top)) * grid.spacing_m)
            else:
                own = [index for index, other in enumerate(file.legend.prototypes) if species_id_of(other) == id]
                plants = unpack_chunk(parse_key(name), array[np.isin(array["prototype"], own)])
                spots.append(np.column_stack([plants["x"], plants["z"]]))
    places = np.concatenate(spots) + grid.origin
    if not len(places):
        return None
    x, z = places[np.linalg.norm(places - places.mean(0), axis=1).argmin()].tolist()
    return x, z


def describe_place(place: Place | None) -> str:
    """Return " near X, Z", or "" for no place."""
    return f" near {place[0]:.0f}, {place[1]:.0f}" if place else ""


def name_thing(path: str, things: WorldThings) -> str:
    """Return words such as "the object 'barn-1'" or "the paint" for what a file holds."""
    island_id, kind, id = path_parts(path)
    if kind in REGION_GROUPS or not id:
        return f"the {noun_of(kind)}"
    thing = things.by_path.get(thing_path(kind, id, island_id, TEXT_SUFFIX))
    name = (getattr(thing.record, "name", None) or getattr(thing.record, "group", None)) if thing else None
    noun = thing.record.noun if thing and isinstance(thing.record, Modifier) else noun_of(kind)
    return f"the {noun} {name or id!r}"


def describe_island(path: str, things: WorldThings) -> str:
    """Return " on 'NAME'" for the island that a file belongs to, or "" if the world has only one or it has none."""
    island_id, kind, _ = path_parts(path)
    island = things.by_path.get(thing_path(ISLANDS_FOLDER, island_id)) if island_id and kind != ISLANDS_FOLDER else None
    return f" on {island.record.name!r}" if island and len(things.of(ISLANDS_FOLDER)) > 1 else ""


def describe_thing(path: str, things: WorldThings, place: Place | None = None) -> str:
    """Return what a file holds, with where that is, or else with the file's path."""
    place = place or place_of(path, things)
    return name_thing(path, things) + (
        describe_place(place) + describe_island(path, things) if place else f" in {path}"
    )


def describe_files(paths: Sequence[str], things: WorldThings, place_in: Callable[[str], Place | None]) -> str:
    """Return what the first few of some files hold, and how many more there are."""
    listed = "; ".join(dict.fromkeys(describe_thing(path, things, place_in(path)) for path in paths[:_MAX_LISTED]))
    return listed + (f"; and {len(paths) - _MAX_LISTED:,} more" if len(paths) > _MAX_LISTED else "")
