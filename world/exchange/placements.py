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

from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.brushes.plant_sites import PlantMix
from pyrelago.world.edits.objects import place_objects
from pyrelago.world.exchange.palettes import parse_colour
from pyrelago.world.io.table.reader import CsvRow, CsvTable, escape_name, is_total_label
from pyrelago.world.io.table.writer import write_table
from pyrelago.world.model.island import SEA_LEVEL_M, Island
from pyrelago.world.model.species import Species, species_named
from pyrelago.world.model.world import World
from pyrelago.world.objects.piles import check_plant_piles
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import heights_at
from pyrelago.world.vegetation.plants import (
    MAX_PLANT_SCALE,
    UNPACKED_PLANT,
    Plants,
    check_plant_count,
    pack_into_chunks,
)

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
_NUMBER_FIELDS = "turn_deg", "lift_m", "flammability", "fuel", "luck"
_OBJECT_ONLY_FIELDS = "lift_m", "flammability", "fuel", "luck", "paint", "missing"


def has_position_columns(table: CsvTable) -> bool:
    return {"x", "z"} <= set(table.fields) or {"east_m", "south_m"} <= set(table.fields)


def import_placements(
    world: World,
    file: Path | str,
    *,
    island: str | None = None,
    code_page: str | int | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """The world with a table's objects and plants on an island. An object takes the place of any with its name."""
    table = CsvTable(Path(file), COLUMNS, code_page, warn)
    target = world.island(island)
    table.check_headings(
        "a prefab, an x and a z (which runs south)", "prefab" in table.fields and has_position_columns(table)
    )
    objects = []
    plants = []
    parts = 0
    find = cache(partial(_find_asset, world))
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
    if unused := [field for field in _OBJECT_ONLY_FIELDS if any(field in row.cells for row, _ in plants)]:
        warn(f"{table.path} gives plants {', '.join(unused)}, which only objects have.")
    if objects:
        placed = _read_placements(table, objects, target, progress)
        world = place_objects(world, placed, island=target.name)
        wet = heights_at(target, *np.array([(one.east_m, one.south_m) for one in placed]).T) <= SEA_LEVEL_M
        if wet.any():
            warn(f"{table.path} puts {wet.sum():,} of its objects in the sea, first {placed[wet.argmax()].name!r}.")
    return _add_plants(world, table, plants, target.id, progress) if plants else world


def extract_placements(world: World, file: Path | str, *, island: str | None = None) -> None:
    """An island's props and buildings."""
    target = world.island(island)
    west, north = target.grid.origin
    rows = (
        (
            *(escape_name(one.name), one.prefab, round(west + one.east_m, 6), round(north + one.south_m, 6)),
            *(*(getattr(one, field) for field in _NUMBER_FIELDS), one.paint, " ".join(one.missing)),
        )
        for one in target.objects.placements
    )
    write_table(Path(file), ("name", "prefab", "x", "z", *_NUMBER_FIELDS, "paint", "missing"), rows)


def _is_placement(world: World, row: CsvRow) -> bool:
    """Whether a row that looks like a note or a total is an object: it has a prefab that exists, or one and a place."""
    prefab = row.cells.get("prefab", "")
    with suppress(InputError):
        return bool(_find_asset(world, prefab))
    has_place = {"x", "z"} <= row.cells.keys() or {"east_m", "south_m"} <= row.cells.keys()
    return has_place and any(map(str.isalpha, prefab)) and not (is_total_label(prefab) or prefab.startswith(("#", "=")))


def _find_asset(world: World, name: str) -> Prefab | Species:
    for spelling in (name, unicodedata.normalize("NFKC", name)):
        for find in (prefab_named, species_named):
            with suppress(InputError):
                return find(world, spelling)
    raise InputError(f"There is no prefab or plant called {name!r:.60}. Import its mesh first, or correct the name.")


def _read_position(table: CsvTable, row: CsvRow, grid: Grid) -> tuple[float, float]:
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


def _read_placements(
    table: CsvTable, rows: list[tuple[CsvRow, Prefab]], island: Island, progress: Progress
) -> list[Placement]:
    """A row with no name is the object that already stands there, so a table can be imported again."""
    named = {row.cells.get("name") for row, _ in rows}
    taken = {*island.objects.by_name, *named}
    numbers = count(1)
    standing = defaultdict[object, list[str]](list)
    for one in reversed(island.objects.placements):
        standing[one.prefab, one.east_m, one.south_m, one.lift_m] += [one.name] * (one.name not in named)
    made: dict[str, Placement] = {}
    for row, prefab in track_progress(rows, "Placing", progress):
        with table.locating_errors(row):
            east_m, south_m = _read_position(table, row, island.grid)
            values = {field: table.number(row, field) for field in _NUMBER_FIELDS if field in row.cells}
            there = standing[prefab.id, east_m, south_m, values.get("lift_m", 0)]
            new_names = (new for number in numbers if (new := f"{prefab.id}-{number}") not in taken)
            name = row.cells.get("name") or (there.pop() if there else next(new_names))
            if name in made:
                raise InputError(f"An earlier row is called {name!r} too. Give each its own name, or none.")
            made[name] = Placement.create(
                name=name,
                prefab=prefab.id,
                east_m=east_m,
                south_m=south_m,
                paint=parse_colour(row.cells["paint"]) if "paint" in row.cells else None,
                missing=row.cells.get("missing", "").split(),
                **values,
            )
    return list(made.values())


def _add_plants(
    world: World, table: CsvTable, rows: list[tuple[CsvRow, Species]], island_id: str, progress: Progress
) -> World:
    island = world.island_with_id(island_id)
    plants = np.empty(len(rows), UNPACKED_PLANT)
    mixes = dict[str, PlantMix]()
    check_plant_count(len(rows))
    for at, (row, species) in enumerate(track_progress(rows, "Planting", progress)):
        with table.locating_errors(row):
            if species.id not in mixes:
                world, mixes[species.id] = PlantMix.from_weights(world, {species.id: 1})
            turn_deg, scale = (
                table.number(row, field) if field in row.cells else usual
                for field, usual in (("turn_deg", 137.5 * at), ("scale", 1))
            )
            if not 0 < scale <= MAX_PLANT_SCALE:
                raise InputError(f"The scale is {scale:g}. It must be above 0, and at most {MAX_PLANT_SCALE:.2f}.")
            variants = mixes[species.id].prototype_indices
            plants[at] = (
                *_read_position(table, row, island.grid),
                variants[at % len(variants)],
                math.radians(turn_deg % 360),
                scale,
            )
    check_plant_piles(plants["x"], plants["z"])
    grown = _merge_plants(island.plants, plants, mixes.values())
    check_plant_count(grown.count)
    return world.with_island(replace(island, plants=grown))


def _merge_plants(old: Plants, plants: Array, mixes: Iterable[PlantMix]) -> Plants:
    """Each takes the place of any of its species on the same spot, so a table can be imported again."""
    species = np.arange(2**16, dtype=np.int64)
    new = dict(pack_into_chunks(plants))
    for mix in mixes:
        species[mix.prototype_indices] = mix.prototype_indices[0]

    def spots(records: Array) -> Array:
        return np.asarray((species[records["prototype"]] << 16 | records["z"]) << 16 | records["x"])

    standing = {key: old.chunks[key].read() for key in new if key in old.chunks}
    kept = {key: records[~np.isin(spots(records), spots(new[key]))] for key, records in standing.items()}
    return old.with_chunks(kept).with_added(new.items())
