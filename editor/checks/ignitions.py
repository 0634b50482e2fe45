"""Checking that each ignition can light something."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.fire.analysis.protection import explain_failed_ignition
from pyrelago.fire.fuel.materials import calm_rates_m_s, fuel_table
from pyrelago.fire.risk.variants import islands_at_risk, seed_of_run, vary_scenario
from pyrelago.fire.solver.solve import burn_island
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.model.attachments import detached
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, Wind
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_FUEL_SEARCH_M = 30.0
_SAMPLED_RUNS = 20


def check_ignitions(job: CheckJob, scenario: Scenario) -> list[Result]:
    """Return a problem for each of a scenario's ignitions that lights nothing, or whose object is missing."""
    return job.attempt(CheckKind.IGNITION, scenario.name, partial(_ignition_problems, job.world, scenario))


def _ignition_problems(world: World, scenario: Scenario) -> Iterator[Result]:
    if zone := scenario.variation.zone:
        yield from _check_zone(world, scenario, zone)
    for number, ignition in enumerate(scenario.ignitions):
        problem = partial(Result, CheckKind.IGNITION, f"Ignition {number + 1}", scenario=scenario.name)
        replace_with = partial(_replace_ignition, scenario.name, ignition)
        place = ignition.x, ignition.z
        try:
            island = world.island_under(ignition)
        except InputError as error:
            if under := next((one for one in world.islands if one.grid.cell_at(*place)), None):
                take_off = Fix("Light it where it is", partial(replace_with, (detached(ignition),)))
                yield problem(str(error), island=under.name, place=place, fix=take_off)
            else:
                yield problem(str(error), fix=Fix("Remove it", partial(replace_with, ())))
            continue
        if message := _failure_reason(world, scenario, ignition, island):
            moved = _moved_onto_fuel(world, scenario, ignition, island)
            fix = Fix("Move it onto fuel", partial(replace_with, (moved,))) if moved else None
            yield problem(message, island=island.name, place=place, fix=fix)


def _check_zone(world: World, scenario: Scenario, name: str) -> Iterator[Result]:
    """Yield a problem if most runs that are lit at random in a zone light nothing, since any place would survive."""
    problem = partial(Result, CheckKind.IGNITION, name, scenario=scenario.name)
    try:
        (island,) = islands_at_risk(world, scenario)
    except InputError as error:
        is_gone = not any(island.zone(name) for island in world.islands)
        fix = Fix("Stop using the zone", partial(_without_zone, scenario.name)) if is_gone else None
        yield problem(str(error), fix=fix)
        return
    run_count = min(scenario.variation.runs, _SAMPLED_RUNS)
    runs = [vary_scenario(scenario, island, seed_of_run(scenario, number)) for number in range(run_count)]
    failed_runs = [
        run for run in runs if all(_failure_reason(world, run, ignition, island) for ignition in run.ignitions)
    ]
    if 2 * len(failed_runs) > len(runs):
        message = f"{len(failed_runs)} of the first {len(runs)} runs light nothing there. Draw the zone over more fuel."
        example = failed_runs[0].ignitions[0]
        yield problem(message, island=island.name, place=(example.x, example.z))


def _failure_reason(world: World, scenario: Scenario, ignition: Ignition, island: Island) -> str | None:
    return explain_failed_ignition(world, scenario, ignition) or _wide_failure_reason(world, scenario, ignition, island)


def _wide_failure_reason(world: World, scenario: Scenario, ignition: Ignition, island: Island) -> str | None:
    """Return why a line, an area or dynamite lights nothing, if burning it for one tick shows that."""
    if not (ignition.to or ignition.radius_m):
        return None
    alone = scenario.replace(ignitions=[ignition], wind=Wind(), wind_keys=())
    burn = burn_island(world, alone, island, ignition.time_s + world.fire.tick_s)
    if burn.burned_cells or burn.objects:
        return None
    return (
        f"The {ignition.kind} at ({ignition.x:.0f}, {ignition.z:.0f}) reaches nothing that burns. Move it, or widen it."
    )


def _moved_onto_fuel(world: World, scenario: Scenario, ignition: Ignition, island: Island) -> Ignition | None:
    """Return the ignition moved to the nearest cell that burns, or None if there is none nearby."""
    grid = island.grid
    cell = island.grid.cell_at(ignition.x, ignition.z)
    if cell is None or ignition.to:
        return None
    rect = Rect(*cell, cell[0] + 1, cell[1] + 1).grown(round(_FUEL_SEARCH_M / grid.spacing_m)).clipped(grid.rect)
    fuels = fuel_table(world.palette)[island.material.read(rect)]
    calm_m_s = calm_rates_m_s(fuels, island.flammability.read(rect), scenario.dryness, world.fire)
    fuel = np.argwhere((calm_m_s > 0) & (island.height.read(rect) > SEA_LEVEL_M))
    if not len(fuel):
        return None
    x, z = grid.position(*(rect[:2] + fuel[np.hypot(*(fuel + rect[:2] - cell).T).argmin()]).tolist())
    moved = detached(ignition).replace(x=x, z=z, height_m=0)
    return None if explain_failed_ignition(world, scenario, moved.replace(radius_m=0)) else moved


def _without_zone(name: str, world: World) -> World:
    scenario = world.scenario(name)
    return world.with_scenario(scenario.replace(variation=scenario.variation.replace(zone=None)))


def _replace_ignition(name: str, old: Ignition, replacements: tuple[Ignition, ...], world: World) -> World:
    scenario = world.scenario(name)
    ignitions: list[Ignition] = []
    for ignition in scenario.ignitions:
        ignitions += replacements if ignition == old else [ignition]
    return world.with_scenario(scenario.replace(ignitions=ignitions))
