"""Importing props, buildings and plants from a CSV table with a row for each, and extracting the objects to one."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Set
from contextlib import suppress
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np

from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.brushes.plant_sites import PlantMix
from pyrelago.world.edits.objects.placing import place_objects
from pyrelago.world.exchange.object_cells import DETAIL_COLUMNS, detail_cells, has_usable_id, read_details
from pyrelago.world.io.table.cells import escape_name
from pyrelago.world.io.table.reader import CsvRow, CsvTable, is_total_label
from pyrelago.world.io.table.writer import write_table
from pyrelago.world.model.island import Island
from pyrelago.world.model.spared_plants import with_plants_shown
from pyrelago.world.model.species import Species, species_named
from pyrelago.world.model.world import World
from pyrelago.world.objects.piles import check_plant_piles
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import without_noise
from pyrelago.world.terrain.surface import SEA_LEVEL_M, heights_at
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
    **DETAIL_COLUMNS,
}
"""Each field of a row, with the other headings that its column may have."""
_OBJECT_ONLY_FIELDS = [field for field in DETAIL_COLUMNS if field not in ("turn_deg", "scale")]
_GOLDEN_ANGLE_DEG = 137.5
"""Each plant that is given no turn is turned this much further than the last, so that no two look alike."""


def import_placements(
    world: World,
    file: Path | str,
    *,
    island: str | None = None,
    code_page: str | int | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a CSV file's objects and plants on an island. An object replaces any with its name."""
    table = CsvTable(Path(file), COLUMNS, code_page, warn)
    target = world.island(island)
    has_required = "prefab" in table.known_fields and _has_position(table.known_fields)
    table.check_headings("a prefab, an x and a z (which runs south)", has_required)
    objects, plants = _split_rows(world, table)
    if not (objects or plants):
        raise InputError(f"{table.path} has headings, and nothing under them.")
    plant_fields = {field for row, _ in plants for field in row.cells}
    if unused := [field for field in _OBJECT_ONLY_FIELDS if field in plant_fields]:
        warn(f"{table.path} gives plants {', '.join(unused)}, which only objects have.")
    if objects:
        prefabs = world.prefabs.with_missing(prefab for _, prefab in objects)
        placements = _read_placements(table, objects, target, prefabs, progress)
        world = place_objects(world, placements, island=target.name)
        _warn_of_unused_cells(table.path, [row for row, _ in objects], target, warn)
        _warn_if_in_sea(table.path, placements, target, warn)
    return _add_plants(world, table, plants, target.id, progress) if plants else world


def extract_placements(world: World, file: Path | str, *, island: str | None = None) -> None:
    """Write an island's props and buildings to a CSV file, which `import_placements` reads back."""
    target = world.island(island)
    west, north = target.grid.origin
    rows = (
        (
            escape_name(placement.name),
            placement.prefab,
            without_noise(west + placement.east_m),
            without_noise(north + placement.south_m),
            *detail_cells(placement),
        )
        for placement in target.objects.placements
    )
    write_table(Path(file), ("name", "prefab", "x", "z", *DETAIL_COLUMNS), rows)


def _split_rows(world: World, table: CsvTable) -> tuple[list[tuple[CsvRow, Prefab]], list[tuple[CsvRow, Species]]]:
    """Return the rows of objects and the rows of plants, each with its asset. Too many objects are refused early."""
    objects = []
    plants = []
    part_count = 0
    find_asset = cache(partial(_find_asset, world))
    for row in table.rows(partial(_is_placement, world)):
        try:  # cheaper than `locating_errors`, in a loop that must reach the limit quickly
            asset = find_asset(row.cells.get("prefab", ""))
        except InputError as error:
            raise InputError(f"{table.path}, line {row.line}: {error}") from error
        if isinstance(asset, Prefab):
            objects.append((row, asset))
            part_count += len(asset.parts) - len(row.cells.get("missing", "").split())
            if part_count > MAX_ISLAND_OBJECTS:
                raise InputError(
                    f"{table.path} is over the limit of {MAX_ISLAND_OBJECTS:,} objects, where each part is one."
                )
        else:
            plants.append((row, asset))
    return objects, plants


def _has_position(fields: Set[str]) -> bool:
    return {"x", "z"} <= fields or {"east_m", "south_m"} <= fields


def _is_placement(world: World, row: CsvRow) -> bool:
    """Return whether a row that looks like a note or a total is a placement.

    It is if it names an asset that exists, or has a position and something like an asset's name.
    """
    prefab = row.cells.get("prefab", "")
    with suppress(InputError):
        return bool(_find_asset(world, prefab))
    is_name = any(map(str.isalpha, prefab)) and not (is_total_label(prefab) or prefab.startswith(("#", "=")))
    return is_name and _has_position(row.cells.keys())


def _find_asset(world: World, name: str) -> Prefab | Species:
    for spelling in (name, unicodedata.normalize("NFKC", name)):
        for find in (prefab_named, species_named):
            with suppress(InputError):
                return find(world, spelling)
    raise InputError(f"There is no prefab or plant called {name!r:.60}. Import its mesh first, or correct the name.")


def _read_position(table: CsvTable, row: CsvRow, grid: Grid) -> tuple[float, float]:
    """Return a row's position, east and south of the island's origin. One that is off the island is refused."""
    in_world_metres = "x" in table.fields and "z" in table.fields
    fields = ("x", "z") if in_world_metres else ("east_m", "south_m")
    west, north = grid.origin if in_world_metres else (0, 0)
    if missing := [field for field in fields if field not in row.cells]:
        raise InputError(f"It has no {missing[0]}.")
    x, z = (table.number(row, field) for field in fields)
    east_m = without_noise(x - west)
    south_m = without_noise(z - north)
    if not (0 <= east_m <= grid.extent_m[0] and 0 <= south_m <= grid.extent_m[1]):
        spans = f"{west:g} to {west + grid.extent_m[0]:g} and {north:g} to {north + grid.extent_m[1]:g}"
        raise InputError(f"({x:g}, {z:g}) is off the island, which runs from {spans}.")
    return east_m, south_m


def _read_placements(
    table: CsvTable, rows: list[tuple[CsvRow, Prefab]], island: Island, prefabs: PrefabLibrary, progress: Progress
) -> list[Placement]:
    """Return the placements that rows of objects describe.

    A row with no name takes that of a matching object at its position, so that a table can be imported again. One
    that takes the place of a piece of a line is that line's piece.
    """
    named = {row.cells.get("name") for row, _ in rows}
    taken = {*island.objects.by_name, *named}
    numbers = count(1)
    existing_names = defaultdict[object, list[str]](list)
    for placement in reversed(island.objects.placements):
        if placement.name not in named:
            spot = _spot(placement.prefab, placement.east_m, placement.south_m, placement.lift_m)
            existing_names[spot].append(placement.name)
    lines = {line.name for line in island.lines}
    placements: dict[str, Placement] = {}
    for row, prefab in track_progress(rows, "Placing", progress):
        with table.locating_errors(row):
            east_m, south_m = _read_position(table, row, island.grid)
            values = read_details(table, row)
            names_here = existing_names[_spot(prefab.id, east_m, south_m, values.get("lift_m", 0))]
            new_names = (candidate for number in numbers if (candidate := f"{prefab.id}-{number}") not in taken)
            name = row.cells.get("name") or (names_here.pop() if names_here else next(new_names))
            if name in placements:
                raise InputError(f"An earlier row is called {name!r} too. Give each its own name, or none.")
            if values.get("line") not in lines:
                values["line"] = island.objects.by_name[name].line if name in island.objects.indices else None
            placements[name] = Placement.create(name=name, prefab=prefab.id, east_m=east_m, south_m=south_m, **values)
            placements[name].check(prefabs, island.grid.extent_m)
    return list(placements.values())


def _spot(prefab_id: str, *position_m: float) -> tuple[object, ...]:
    """Return a key that copies of a prefab share if they stand within about a micrometre."""
    return prefab_id, *(round(coordinate_m, 6) for coordinate_m in position_m)


def _warn_of_unused_cells(path: Path, rows: list[CsvRow], island: Island, warn: Warn) -> None:
    """Warn of ids that cannot be used and of lines that the island lacks. Another program's table may have either."""
    if row := next((row for row in rows if "id" in row.cells and not has_usable_id(row)), None):
        warn(
            f"{path}, line {row.line}: ids such as {row.cells['id']!r:.50} were not used. "
            "An id has up to 40 small letters, digits and hyphens."
        )
    named_lines = {row.cells["line"] for row in rows if "line" in row.cells}
    if unknown := named_lines.difference(line.name for line in island.lines):
        warn(f"{path} has pieces of {min(unknown)!r:.90}, and {island.name} has no such line. They are plain objects.")


def _warn_if_in_sea(path: Path, placements: list[Placement], island: Island, warn: Warn) -> None:
    east_m, south_m = np.array([(placement.east_m, placement.south_m) for placement in placements]).T
    in_sea = heights_at(island, east_m, south_m) <= SEA_LEVEL_M
    if in_sea.any():
        warn(f"{path} puts {in_sea.sum():,} of its objects in the sea, first {placements[in_sea.argmax()].name!r}.")


def _add_plants(
    world: World, table: CsvTable, rows: list[tuple[CsvRow, Species]], island_id: str, progress: Progress
) -> World:
    """Return the world with rows of plants added to an island, and with any built-in species that they need."""
    island = world.island_with_id(island_id)
    plants = np.empty(len(rows), UNPACKED_PLANT)
    mixes = dict[str, PlantMix]()
    check_plant_count(len(rows))
    for index, (row, species) in enumerate(track_progress(rows, "Planting", progress)):
        with table.locating_errors(row):
            if species.id not in mixes:
                world, mixes[species.id] = PlantMix.from_weights(world, {species.id: 1})
            turn_deg = table.number(row, "turn_deg") if "turn_deg" in row.cells else _GOLDEN_ANGLE_DEG * index
            scale = table.number(row, "scale") if "scale" in row.cells else 1
            if not 0 < scale <= MAX_PLANT_SCALE:
                raise InputError(f"The scale is {scale:g}. It must be above 0, and at most {MAX_PLANT_SCALE:.2f}.")
            variants = mixes[species.id].prototype_indices
            plants[index] = (
                *_read_position(table, row, island.grid),
                variants[index % len(variants)],
                math.radians(turn_deg % 360),
                scale,
            )
    check_plant_piles(plants["x"], plants["z"])
    merged = _merge_plants(island.base.plants, plants, mixes.values())
    check_plant_count(merged.count)
    return world.with_island(with_plants_shown(island.with_plants(merged), pack_into_chunks(plants)))


def _merge_plants(old: Plants, plants: Array, mixes: Iterable[PlantMix]) -> Plants:
    """Add plants, each replacing any of its species at the same spot, so that a table can be imported again."""
    species = np.arange(2**16, dtype=np.int64)
    new = dict(pack_into_chunks(plants))
    for mix in mixes:
        species[mix.prototype_indices] = mix.prototype_indices[0]

    def spot_keys(records: Array) -> Array:
        return np.asarray((species[records["prototype"]] << 16 | records["z"]) << 16 | records["x"])

    existing = {key: old.chunks[key].read() for key in new if key in old.chunks}
    kept = {key: records[~np.isin(spot_keys(records), spot_keys(new[key]))] for key, records in existing.items()}
    return old.with_chunks(kept).with_added(new.items())
