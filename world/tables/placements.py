"""Props, buildings and plants as a table, with a row for each."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.assets import prefab_named
from pyrelago.world.brushes.seeding import Mix
from pyrelago.world.errors import InputError, Warn, ignore
from pyrelago.world.grid import Grid
from pyrelago.world.island import SEA_LEVEL_M, Island
from pyrelago.world.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.model import World
from pyrelago.world.objects import Placement
from pyrelago.world.piles import check_plant_piles
from pyrelago.world.placing import place_objects
from pyrelago.world.plants import LARGEST_SCALE, PLACED, Plants, check_plant_count, into_chunks
from pyrelago.world.prefab import Prefab
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.species import Species, species_named
from pyrelago.world.surface import heights_at
from pyrelago.world.tables.palettes import colour_of
from pyrelago.world.tables.reading import Row, Table, as_cell, is_total
from pyrelago.world.tables.writing import write_table

COLUMNS = {
    "name": ("label",),
    "prefab": ("type", "kind", "asset", "model", "mesh", "object", "prototype", "species", "plant"),
    "x": ("posx", "positionx"),
    "z": ("posz", "positionz"),
    "east_m": ("east",),
    "south_m": ("south",),
    "turn_deg": ("turn", "yaw", "rotation", "angle"),
    "lift_m": ("lift",),
    "flammability": ("catches",),
    "fuel": (),
    "paint": ("colour", "color"),
    "missing": (),
    "luck": (),
    "scale": ("size",),
}
_NUMBERS = "turn_deg", "lift_m", "flammability", "fuel", "luck"
_NOT_FOR_PLANTS = "lift_m", "flammability", "fuel", "luck", "paint", "missing"


def holds_places(table: Table) -> bool:
    return {"x", "z"} <= set(table.fields) or {"east_m", "south_m"} <= set(table.fields)


def import_placements(
    world: World,
    file: Path | str,
    *,
    island: str | None = None,
    code_page: str | int | None = None,
    warn: Warn = ignore,
    progress: Progress = silent,
) -> World:
    """The world with a table's objects and plants on an island. An object takes the place of any with its name."""
    table, target = Table(Path(file), COLUMNS, code_page, warn), world.island(island)
    table.check_headings("a prefab, an x and a z (which runs south)", "prefab" in table.fields and holds_places(table))
    objects, plants, parts, find = [], [], 0, cache(partial(_asset, world))
    for row in table.rows(partial(_is_placement, world)):
        try:
            asset = find(row.cells.get("prefab", ""))
        except InputError as error:
            raise InputError(f"{table.path}, line {row.line}: {error}") from error
        if isinstance(asset, Prefab):
            objects.append((row, asset))
            if (parts := parts + len(asset.parts) - len(row.cells.get("missing", "").split())) > MAX_ISLAND_OBJECTS:
                raise InputError(
                    f"{table.path} is over the limit of {MAX_ISLAND_OBJECTS:,} objects, where each part is one."
                )
        else:
            plants.append((row, asset))
    if not (objects or plants):
        raise InputError(f"{table.path} has headings, and nothing under them.")
    if any("scale" in row.cells and row.cells["scale"].strip("0.,") != "1" for row, _ in objects):
        warn(f"{table.path} gives objects a scale, which was not used: only plants have one.")
    if unused := [field for field in _NOT_FOR_PLANTS if any(field in row.cells for row, _ in plants)]:
        warn(f"{table.path} gives plants {', '.join(unused)}, which only objects have.")
    if objects:
        placed = _placements(table, objects, target, progress)
        world = place_objects(world, placed, island=target.name)
        wet = heights_at(target, *np.array([(one.east_m, one.south_m) for one in placed]).T) <= SEA_LEVEL_M
        if wet.any():
            warn(f"{table.path} puts {wet.sum():,} of its objects in the sea, first {placed[wet.argmax()].name!r}.")
    return _planted(world, table, plants, target.id, progress) if plants else world


def extract_placements(world: World, file: Path | str, *, island: str | None = None) -> None:
    """An island's props and buildings."""
    target = world.island(island)
    west, north = target.grid.origin
    rows = (
        (
            *(as_cell(one.name), one.prefab, round(west + one.east_m, 6), round(north + one.south_m, 6)),
            *(*(getattr(one, field) for field in _NUMBERS), one.paint, " ".join(one.missing)),
        )
        for one in target.objects.placements
    )
    write_table(Path(file), ("name", "prefab", "x", "z", *_NUMBERS, "paint", "missing"), rows)


def _is_placement(world: World, row: Row) -> bool:
    """Whether a row that looks like a note or a total is an object: it has a prefab that exists, or one and a place."""
    prefab = row.cells.get("prefab", "")
    with suppress(InputError):
        return bool(_asset(world, prefab))
    has_place = {"x", "z"} <= row.cells.keys() or {"east_m", "south_m"} <= row.cells.keys()
    return has_place and any(map(str.isalpha, prefab)) and not (is_total(prefab) or prefab.startswith(("#", "=")))


def _asset(world: World, name: str) -> Prefab | Species:
    for spelling in (name, unicodedata.normalize("NFKC", name)):
        for find in (prefab_named, species_named):
            with suppress(InputError):
                return find(world, spelling)
    raise InputError(f"There is no prefab or plant called {name!r:.60}. Import its mesh first, or correct the name.")


def _place(table: Table, row: Row, grid: Grid) -> tuple[float, float]:
    """From the island's origin."""
    fields, (west, north) = (
        (("x", "z"), grid.origin) if "x" in table.fields and "z" in table.fields else (("east_m", "south_m"), (0, 0))
    )
    if lacking := [field for field in fields if field not in row.cells]:
        raise InputError(f"It has no {lacking[0]}.")
    x, z = (table.number(row, field) for field in fields)
    if not (0 <= x - west <= grid.extent_m[0] and 0 <= z - north <= grid.extent_m[1]):
        spans = f"{west:g} to {west + grid.extent_m[0]:g} and {north:g} to {north + grid.extent_m[1]:g}"
        raise InputError(f"({x:g}, {z:g}) is off the island, which runs from {spans}.")
    return round(x - west, 6), round(z - north, 6)


def _placements(table: Table, rows: list[tuple[Row, Prefab]], island: Island, progress: Progress) -> list[Placement]:
    """A row with no name is the object that already stands there, so a table can be imported again."""
    named = {row.cells.get("name") for row, _ in rows}
    taken, numbers, standing = {*island.objects.by_name, *named}, count(1), defaultdict[object, list[str]](list)
    for one in reversed(island.objects.placements):
        standing[one.prefab, one.east_m, one.south_m, one.lift_m] += [one.name] * (one.name not in named)
    made: dict[str, Placement] = {}
    for row, prefab in tracked(rows, "Placing", progress):
        with table.naming(row):
            east_m, south_m = _place(table, row, island.grid)
            values = {field: table.number(row, field) for field in _NUMBERS if field in row.cells}
            there = standing[prefab.id, east_m, south_m, values.get("lift_m", 0)]
            new_names = (new for number in numbers if (new := f"{prefab.id}-{number}") not in taken)
            name = row.cells.get("name") or (there.pop() if there else next(new_names))
            if name in made:
                raise InputError(f"An earlier row is called {name!r} too. Give each its own name, or none.")
            made[name] = Placement.checked(
                name=name,
                prefab=prefab.id,
                east_m=east_m,
                south_m=south_m,
                paint=colour_of(row.cells["paint"]) if "paint" in row.cells else None,
                missing=row.cells.get("missing", "").split(),
                **values,
            )
    return list(made.values())


def _planted(world: World, table: Table, rows: list[tuple[Row, Species]], island_id: str, progress: Progress) -> World:
    island, plants, mixes = world.island_with_id(island_id), np.empty(len(rows), PLACED), dict[str, Mix]()
    check_plant_count(len(rows))
    for at, (row, species) in enumerate(tracked(rows, "Planting", progress)):
        with table.naming(row):
            if species.id not in mixes:
                world, mixes[species.id] = Mix.of(world, {species.id: 1})
            turn_deg, scale = (
                table.number(row, field) if field in row.cells else usual
                for field, usual in (("turn_deg", 137.5 * at), ("scale", 1))
            )
            if not 0 < scale <= LARGEST_SCALE:
                raise InputError(f"The scale is {scale:g}. It must be above 0, and at most {LARGEST_SCALE:.2f}.")
            variants = mixes[species.id].numbers
            plants[at] = (
                *_place(table, row, island.grid),
                variants[at % len(variants)],
                math.radians(turn_deg % 360),
                scale,
            )
    check_plant_piles(plants["x"], plants["z"])
    grown = _replanted(island.plants, plants, mixes.values())
    check_plant_count(grown.count)
    return world.with_island(replace(island, plants=grown))


def _replanted(old: Plants, plants: Array, mixes: Iterable[Mix]) -> Plants:
    """Each takes the place of any of its species on the same spot, so a table can be imported again."""
    species, new = np.arange(2**16, dtype=np.int64), dict(into_chunks(plants))
    for mix in mixes:
        species[mix.numbers] = mix.numbers[0]

    def spots(records: Array) -> Array:
        return np.asarray((species[records["prototype"]] << 16 | records["z"]) << 16 | records["x"])

    standing = {key: old.chunks[key].read() for key in new if key in old.chunks}
    kept = {key: records[~np.isin(spots(records), spots(new[key]))] for key, records in standing.items()}
    return old.with_chunks(kept).adding(new.items())
