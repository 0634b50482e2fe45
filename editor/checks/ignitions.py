"""The validator of ignitions: that each can light something."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.fire.analysis.protection import explain_failed_ignition
from pyrelago.fire.risk.variants import islands_at_risk, seed_of_run, vary_scenario
from pyrelago.fire.solver.solve import burn_island
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, Wind
from pyrelago.world.terrain.palette import material_table
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_NEAR_M = 30.0
_RUNS = 20


def check_ignitions(world: World, scenario: Scenario) -> Iterator[Result]:
    if zone := scenario.variation.zone:
        yield from _check_zone(world, scenario, zone)
    for number, ignition in enumerate(scenario.ignitions):
        found = partial(Result, CheckKind.IGNITION, f"Ignition {number + 1}", scenario=scenario.name)
        try:
            island = world.island_under(ignition)
        except InputError as error:
            yield found(str(error), fix=Fix("Remove it", partial(_replaced, scenario.name, ignition, ())))
            continue
        if words := _why_dead(world, scenario, ignition, island):
            moved = _on_fuel(world, scenario, ignition, island)
            fix = Fix("Move it onto fuel", partial(_replaced, scenario.name, ignition, (moved,))) if moved else None
            yield found(words, island=island.name, place=(ignition.x, ignition.z), fix=fix)


def _check_zone(world: World, scenario: Scenario, name: str) -> Iterator[Result]:
    """Runs that light nothing would let any place survive."""
    found = partial(Result, CheckKind.IGNITION, name, scenario=scenario.name)
    try:
        (island,) = islands_at_risk(world, scenario)
    except InputError as error:
        yield found(str(error))
        return
    runs = [
        vary_scenario(scenario, island, seed_of_run(scenario, at)) for at in range(min(scenario.variation.runs, _RUNS))
    ]
    duds = [run for run in runs if all(_why_dead(world, run, ignition, island) for ignition in run.ignitions)]
    if 2 * len(duds) > len(runs):
        words = f"{len(duds)} of the first {len(runs)} runs light nothing there. Draw the zone over more fuel."
        yield found(words, island=island.name, place=(duds[0].ignitions[0].x, duds[0].ignitions[0].z))


def _why_dead(world: World, scenario: Scenario, ignition: Ignition, island: Island) -> str | None:
    return explain_failed_ignition(world, scenario, ignition) or _why_no_wider_one(world, scenario, ignition, island)


def _why_no_wider_one(world: World, scenario: Scenario, ignition: Ignition, island: Island) -> str | None:
    """A line, an area or dynamite is simply tried."""
    if not (ignition.to or ignition.radius_m):
        return None
    alone = scenario.replace(ignitions=[ignition], wind=Wind(), wind_keys=())
    tried = burn_island(world, alone, island, ignition.time_s + world.fire.tick_s)
    if tried.burned_cells or tried.objects:
        return None
    return (
        f"The {ignition.kind} at ({ignition.x:.0f}, {ignition.z:.0f}) reaches nothing that burns. Move it, or widen it."
    )


def _on_fuel(world: World, scenario: Scenario, ignition: Ignition, island: Island) -> Ignition | None:
    grid = island.grid
    cell = island.grid.cell_at(ignition.x, ignition.z)
    if cell is None or ignition.to:
        return None
    rect = Rect(*cell, cell[0] + 1, cell[1] + 1).grown(round(_NEAR_M / grid.spacing_m)).clipped(grid.rect)
    calm_m_s = material_table(world.palette, "spread_m_s")[island.material.read(rect)] * island.flammability.read(rect)
    fuel = np.argwhere(
        (calm_m_s * scenario.dryness >= world.fire.min_spread_m_s) & (island.height.read(rect) > SEA_LEVEL_M)
    )
    if not len(fuel):
        return None
    x, z = grid.position(*(rect[:2] + fuel[np.hypot(*(fuel + rect[:2] - cell).T).argmin()]).tolist())
    moved = ignition.replace(x=x, z=z, height_m=0)
    return None if explain_failed_ignition(world, scenario, moved.replace(radius_m=0)) else moved


def _replaced(name: str, old: Ignition, heirs: tuple[Ignition, ...], world: World) -> World:
    scenario = world.scenario(name)
    ignitions = [new for one in scenario.ignitions for new in (heirs if one == old else (one,))]
    return world.with_scenario(scenario.replace(ignitions=ignitions))
