"""Burning a scenario from start to end, in one call."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.field import warm_up_field
from pyrelago.fire.islands import islands_meant, share_of
from pyrelago.fire.result import Burn, Burns
from pyrelago.fire.solver import Solver
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Grid
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.objects import Objects, Placement
from pyrelago.world.prefab import Kit, Part, Prefab, Room
from pyrelago.world.progress import Progress, silent
from pyrelago.world.scenario import Ignition, Scenario, Wind


def burn(
    world: World,
    scenario: Scenario,
    *,
    island: str | None = None,
    until_s: float = math.inf,
    progress: Progress = silent,
) -> Burn | Burns:
    """Solve a scenario's fire on every island that it lights, or on the one named, by default until it is out."""
    islands = islands_meant(world, scenario, island)
    burns = {
        one.name: burn_on(world, scenario, one, until_s, share_of(progress, number, len(islands)))
        for number, one in enumerate(islands)
    }
    return Burns(burns) if len(burns) > 1 else burns[islands[0].name]


def burn_on(
    world: World, scenario: Scenario, island: Island, until_s: float = math.inf, progress: Progress = silent
) -> Burn:
    """Solve a scenario's fire on one island."""
    if not until_s >= 0:
        raise InputError(f"A fire cannot be followed until {until_s:g} s. Give a time of 0 or more.")
    solver = Solver(Conditions.of(world, scenario, island), progress, revisable=False)
    solver.settle(until_s, progress)
    return solver.result().until(until_s)


def is_warm() -> bool:
    return bool(warm_up.cache_info().currsize)


@cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache, so that the first real fire does not wait for that."""
    kit = Kit(
        (
            Prefab(
                id="block",
                name="block",
                parts=(Part(id="block", size=(2, 2, 2), solid=True),),
                rooms=(Room(size=(1, 1, 1), shell=("block",)),),
            ),
        )
    )
    island = Island.blank(Grid(4, 4)).with_values(height=np.ones((4, 4)))
    world = World((replace(island, objects=Objects((Placement(name="block", prefab="block"),))),), kit=kit)
    scenario = Scenario(name="warm-up", ignitions=(Ignition(x=0, z=0),), wind=Wind(speed_m_s=1))
    solver = Solver(Conditions.of(world, scenario, world.island()))
    solver.advance(1)
    solver.result().story.intensities_at(0)
    warm_up_field()
