"""How much the scenario burns on the islands that are not on show."""

from pyrelago.fire.area import AreaCounter, AreaCurve
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.risk.variants import fire_of
from pyrelago.fire.solver import Solver
from pyrelago.streaming.latest import Latest
from pyrelago.streaming.workers import Workers
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.progress import Progress
from pyrelago.world.scenario import Scenario

Areas = dict[str, AreaCurve | None]
"""By the island's name. It is None for one whose fire cannot be solved."""


class OtherIslands(Latest[Areas]):
    """The burning area over time of each other island that is lit, kept up to date by a worker."""

    def __init__(self, workers: Workers) -> None:
        super().__init__(workers)
        self.names: list[str] = []

    def follow(self, world: World, scenario: Scenario, on_show: Island) -> None:
        def work(old: Areas | None, progress: Progress) -> Areas:
            return {island.name: _area(Conditions.of(world, scenario, island), progress) for island in others}

        others = [
            island
            for island in world.islands
            if island.id != on_show.id and any(island.grid.cell_at(one.x, one.z) for one in scenario.ignitions)
        ]
        self.names = [island.name for island in others]
        if others:
            self.ask((others, world.prototypes, world.kit, world.palette, world.fire, fire_of(scenario)), work)
        else:
            self.put(None, None)


def _area(conditions: Conditions, progress: Progress) -> AreaCurve | None:
    try:
        solver = Solver(conditions, progress, revisable=False)
        solver.advance(progress=progress)
        return AreaCounter().count(solver.result(), conditions)
    except InputError:
        return None
