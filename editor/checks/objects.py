"""Checking that no object floats, is buried, or has parts that nothing holds up."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.feet import measure_feet
from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.objects.lines import put_line
from pyrelago.world.edits.objects.placing import change_objects, check_objects_exist
from pyrelago.world.edits.objects.settling import settle_object
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.line_layout import line_pieces
from pyrelago.world.objects.parts import part_table
from pyrelago.world.objects.piles import check_piles
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import is_tilted
from pyrelago.world.objects.stacks import REST_GAP_M, find_supports
from pyrelago.world.terrain.surface import SEA_LEVEL_M, interpolate_heights

_SLOPE_M = 1.0
"""The ground may be this far below or above one corner of an object's foot."""
_LIFT = Placement.quantities()["lift_m"]


def check_objects(job: CheckJob, island: Island) -> list[Result]:
    """Return a problem for each of an island's objects that floats, is buried, or has unsupported parts."""
    inputs = (
        island.name,
        island.grid,
        island.height,
        island.water,
        island.holes,
        island.objects,
        island.lines,
        job.world.prefabs,
    )
    find = partial(_object_problems, job.world, island, job.progress)
    return job.attempt(CheckKind.FLOATING, island.name, partial(job.cached, ("objects", island.id), inputs, find))


def _object_problems(world: World, island: Island, progress: Progress) -> Iterator[Result]:
    check_piles(island.objects, world.prefabs)
    parts = part_table(island.objects, world.prefabs)
    if not len(parts):
        return
    least_m, greatest_m, heights_m, under_water_m, hole_share = measure_feet(island, world.prefabs)
    most_sunk_m = (heights_m / 2).clip(REST_GAP_M, _SLOPE_M)
    is_sunk = -least_m > most_sunk_m
    is_buried = is_sunk & (hole_share < 1)  # what is sunk into a hole is its cave or its cellar
    is_drowned = (under_water_m > most_sunk_m) & ~is_sunk
    is_over_hole = (hole_share == 1) & ~is_sunk
    is_aloft = (least_m > REST_GAP_M) | (greatest_m > _SLOPE_M) | is_over_hole
    supports = find_supports([island.objects.at(index) for index in np.flatnonzero(is_aloft).tolist()], parts, island)
    keeps_its_tilt = is_tilted(island.objects.poses) & (greatest_m - least_m <= _SLOPE_M)
    has_unsupported = np.bincount(parts.objects["placement"], parts.objects["unsupported"]) > 0
    line_fix = cache(partial(_line_fix, world, island))
    suspects = np.flatnonzero(is_buried | is_drowned | is_aloft | has_unsupported).tolist()
    for number in track_progress(suspects, "Checking objects", progress):
        placement = island.objects.at(number)
        place = island.grid.origin[0] + placement.east_m, island.grid.origin[1] + placement.south_m
        problem = partial(Result, subject=placement.name, island=island.name, place=place)
        is_floating = is_aloft[number] and placement.name not in supports
        if is_drowned[number]:
            yield problem(CheckKind.BURIED, message=f"It is {under_water_m[number]:.1f} m under water.")
        elif is_floating and is_over_hole[number]:
            yield problem(CheckKind.FLOATING, message="It is over a hole.")
        elif is_buried[number] or is_floating:
            bed = _bed_under(placement, island)
            if placement.line and island.line(placement.line):
                fix = line_fix(placement.line)
            else:
                fix = None if bed else _ground_fix(island, placement, least_m[number], keeps_its_tilt[number])
            if is_buried[number]:
                yield problem(
                    CheckKind.BURIED, message=f"It is up to {-least_m[number]:.1f} m under the ground.", fix=fix
                )
            else:
                message = _floating_message(least_m[number], greatest_m[number], bed)
                yield problem(CheckKind.FLOATING, message=message, fix=fix)
        if has_unsupported[number]:
            first, *others = sorted(world.prefabs[placement.prefab].unsupported_without(placement.missing))
            message = f"Nothing holds up {first} and {len(others)} more." if others else f"Nothing holds up {first}."
            yield problem(
                CheckKind.UNSUPPORTED,
                message=message,
                fix=Fix("Put its parts back", partial(_change_object, island.name, placement.name, missing=())),
            )


def _floating_message(least_gap_m: float, greatest_gap_m: float, bed: str | None) -> str:
    gap = f"It is {least_gap_m:.1f} m" if least_gap_m > REST_GAP_M else f"One corner is {greatest_gap_m:.1f} m"
    return f"{gap} above the {bed or 'ground'}."


def _bed_under(placement: Placement, island: Island) -> str | None:
    """Return what to call the ground under an object that is on water, or None for one on land."""
    row, column = np.array([[placement.south_m], [placement.east_m]]) / island.grid.spacing_m
    ground_m = interpolate_heights(island.height, row, column)[0]
    if island.water.value(round(row[0]), round(column[0])) > max(ground_m, SEA_LEVEL_M):
        return "bed of the water"
    return "sea bed" if ground_m <= SEA_LEVEL_M else None


def _ground_fix(island: Island, placement: Placement, least_gap_m: float, keeps_its_tilt: bool) -> Fix:
    """Return the fix that lowers or raises an object whose tilt suits the ground, and stands any other upright."""
    if not keeps_its_tilt:
        return Fix("Put it on level ground", partial(_put_on_level_ground, island.name, placement.name))
    lift_m = min(max(round(float(placement.lift_m - least_gap_m), 3), _LIFT.low), _LIFT.high)
    return Fix("Put it on the ground", partial(_change_object, island.name, placement.name, lift_m=lift_m))


def _line_fix(world: World, island: Island, name: str) -> Fix | None:
    """Return the fix that lays a line's pieces out again, unless that would leave them as they are."""
    line = island.line(name)
    pieces = [island.objects.by_name[piece] for piece in island.objects.names_by_line[name]]
    if line is None or pieces == line_pieces(line, world.prefabs[line.prefab], island):
        return None
    return Fix("Lay its line again", partial(put_line, line=line, island=island.name))


def _change_object(island: str, name: str, world: World, **changes: object) -> World:
    target = world.island(island)
    check_objects_exist(target, [name])
    return change_objects(world, target, [target.objects.by_name[name].replace(**changes)])


def _put_on_level_ground(island: str, name: str, world: World) -> World:
    upright = _change_object(island, name, world, lift_m=0, pitch_deg=0, roll_deg=0, slant=(0, 0))
    return settle_object(upright, name, island=island)
