"""Solving a scenario from start to end in one call, and loading the kernels beforehand."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from pyrelago.fire.solver.cell_grid import load_grid_kernels
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.islands import island_progress, islands_to_burn
from pyrelago.fire.solver.result import Burn, Burns
from pyrelago.fire.solver.solver import Solver
from pyrelago.world.assets.prefab import Part, Prefab, PrefabLibrary, Room
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.scenario import Ignition, Scenario, Wind


def burn(
    world: World,
    scenario: Scenario,
    *,
    island: str | None = None,
    until_s: float = math.inf,
    progress: Progress = no_progress,
) -> Burn | Burns:
    """Solve a scenario's fire on every island that it lights, or on the one named, by default until it is out."""
    islands = islands_to_burn(world, scenario, island)
    burns = {
        target.name: burn_island(
            world, scenario, target.evaluated(progress), until_s, island_progress(progress, number, len(islands))
        )
        for number, target in enumerate(islands)
    }
    return Burns(burns) if len(burns) > 1 else burns[islands[0].name]


def burn_island(
    world: World, scenario: Scenario, island: Island, until_s: float = math.inf, progress: Progress = no_progress
) -> Burn:
    """Solve a scenario's fire on one island."""
    if not until_s >= 0:
        raise InputError(f"A fire cannot be followed until {until_s:g} s. Give a time of 0 or more.")
    solver = Solver(FireConditions.from_world(world, scenario, island), progress, revisable=False)
    solver.settle(until_s, progress)
    return solver.result().until(until_s)


def kernels_are_loaded() -> bool:
    """Return whether `load_kernels` has finished, so that a solve will not wait for the compiler."""
    return bool(load_kernels.cache_info().currsize)


@cache
def load_kernels() -> None:
    """Compile the kernels, or load them from the cache, so that the first real fire does not wait for that."""
    part = Part(id="block", size=(2, 2, 2), solid=True)
    prefab = Prefab(id="block", name="block", parts=(part,), rooms=(Room(size=(1, 1, 1), shell=("block",)),))
    objects = IslandObjects((Placement(name="block", prefab="block"),))
    island = Island.blank(Grid(4, 4)).with_values(height=np.ones((4, 4)))
    world = World((replace(island, objects=objects),), prefabs=PrefabLibrary((prefab,)))
    scenario = Scenario(name="warm-up", ignitions=(Ignition(x=0, z=0),), wind=Wind(speed_m_s=1))
    solver = Solver(FireConditions.from_world(world, scenario, world.island()))
    solver.advance(1)
    solver.result().events.intensities_at(0)
    load_grid_kernels()
