"""Checking for what a clean merge can leave in a world that opens: steps, stale instances and overlapping islands."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.checks.assets import check_references
from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.world.edits.islands import find_overlapping_island, free_origin, move_island
from pyrelago.world.edits.objects.reuse.instance_matching import find_mismatches, match_assembly
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.version_control.merge.seams import describe_step, find_seam_steps, smooth_seam_steps


def check_agreement(job: CheckJob) -> Iterator[Result]:
    """Yield the problems of these kinds, and any art that is missing, which are all quick to find."""
    yield from check_references(job)
    yield from check_overlaps(job)
    for island in job.world.islands:
        job.progress(f"Checking {island.name}", 0)
        yield from check_seams(job, island)
        yield from check_instances(job, island)


def check_seams(job: CheckJob, island: Island) -> list[Result]:
    """Return a problem for each step at a seam. One fix smooths them all, since an edited region is not examined."""

    def find() -> Iterator[Result]:
        steps = find_seam_steps(island)
        label = "Smooth it" if len(steps) == 1 else f"Smooth all {len(steps):,} steps"
        fix = Fix(label, partial(smooth_seam_steps, island_id=island.id, steps=steps))
        for step in steps:
            yield Result(CheckKind.SEAM, island.name, describe_step(step), False, island.name, step.place, fix=fix)

    inputs = island.name, island.base.height
    return job.attempt(CheckKind.SEAM, island.name, lambda: job.cached((CheckKind.SEAM, island.id), inputs, find))


def check_instances(job: CheckJob, island: Island) -> Iterator[Result]:
    """Yield a problem for each instance that differs from its assembly."""
    west, north = island.grid.origin
    for instance, assembly, differences in find_mismatches(job.world, island):
        more = f", and {len(differences) - 1:,} more" if len(differences) > 1 else ""
        yield Result(
            CheckKind.INSTANCE,
            instance.path,
            f"The instance {instance.path!r} does not match its assembly {assembly.name!r}: {differences[0]}{more}.",
            island=island.name,
            place=(west + instance.east_m, north + instance.south_m),
            fix=Fix("Match the assembly", partial(match_assembly, island_id=island.id, path=instance.path)),
        )


def check_overlaps(job: CheckJob) -> Iterator[Result]:
    """Yield a problem for each island that overlaps an earlier one."""
    islands = job.world.islands
    for index, island in enumerate(islands[1:], 1):
        if other := find_overlapping_island(World(islands[:index]), island.grid):
            message = f"The island {island.name!r} overlaps {other.name!r}."
            fix = Fix("Move it to open sea", partial(_move_to_open_sea, island.name))
            yield Result(CheckKind.OVERLAP, island.name, message, False, island.name, island.grid.centre, fix=fix)


def _move_to_open_sea(name: str, world: World) -> World:
    return move_island(world, name, free_origin(world))
