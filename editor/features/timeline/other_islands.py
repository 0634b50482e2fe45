"""How much the scenario burns on the islands that are not on show."""

from pyrelago.fire.analysis.area import AreaCounter, AreaCurve
from pyrelago.fire.risk.variants import fire_fields
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solver import Solver
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario

Areas = dict[str, AreaCurve | None]
"""By the island's name. It is None for one whose fire cannot be solved."""


class OtherIslandFires(BackgroundValue[Areas]):
    """The burning area over time of each other island that is lit, kept up to date by a worker."""

    def __init__(self, workers: WorkerPool) -> None:
        super().__init__(workers)
        self.names: list[str] = []

    def update(self, world: World, scenario: Scenario, on_show: Island) -> None:
        def work(old: Areas | None, progress: Progress) -> Areas:
            return {
                island.name: _area(FireConditions.from_world(world, scenario, island), progress) for island in others
            }

        others = [
            island
            for island in world.islands
            if island.id != on_show.id and any(island.grid.cell_at(one.x, one.z) for one in scenario.ignitions)
        ]
        self.names = [island.name for island in others]
        if others:
            self.request(
                (others, world.prototypes, world.prefabs, world.palette, world.fire, fire_fields(scenario)), work
            )
        else:
            self.set(None, None)


def _area(conditions: FireConditions, progress: Progress) -> AreaCurve | None:
    try:
        solver = Solver(conditions, progress, revisable=False)
        solver.advance(progress=progress)
        return AreaCounter().count(solver.result(), conditions)
    except InputError:
        return None
