"""How much the scenario burns on the islands other than the current one."""

from collections.abc import Iterator

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.formatting import M2_PER_HECTARE
from pyrelago.fire.analysis.area import AreaCounter, AreaCurve
from pyrelago.fire.risk.variants import fire_fields
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solver import Solver
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress

Areas = dict[str, AreaCurve | None]
"""Each island's area curve by its name, or None where the fire cannot be solved."""


class OtherIslandFires(Extension):
    """The burning area over time of each other island that is lit, kept up to date by a worker."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._names: list[str] = []
        self._areas: BackgroundValue[Areas] = BackgroundValue(session.workers)
        self._areas.changed.connect(session.timeline_changed.emit)

    def on_world_changed(self) -> None:
        """Solve the other islands' fires again, if the edit bears on them."""
        session = self._session
        if not session.ready or session.fire_driver:
            return
        world = session.world
        scenario = session.shown_scenario
        others = [
            island
            for island in world.islands
            if island.id != session.island.id
            and any(island.grid.cell_at(ignition.x, ignition.z) for ignition in scenario.ignitions)
        ]

        def solve(old: Areas | None, progress: Progress) -> Areas:
            return {
                island.name: _area(FireConditions.from_world(world, scenario, island), progress) for island in others
            }

        self._names = [island.name for island in others]
        if others:
            inputs = (others, world.prototypes, world.prefabs, world.palette, world.fire, fire_fields(scenario))
            self._areas.request(inputs, solve)
        else:
            self._areas.set(None, None)

    def describe(self, time_s: float) -> Iterator[str]:
        """Yield, for each other island that is lit, words for how much of it the fire has reached by a time."""
        for name in self._names:
            if self._areas.working or self._areas.value is None:
                yield f"also lit on {name}"
            elif area := self._areas.value.get(name):
                yield f"also {sum(area.at(time_s)) / M2_PER_HECTARE:,.2f} ha on {name}"
            else:
                yield f"the fire on {name} cannot be solved"


def _area(conditions: FireConditions, progress: Progress) -> AreaCurve | None:
    try:
        solver = Solver(conditions, progress, revisable=False)
        solver.advance(progress=progress)
        return AreaCounter().count(solver.result(), conditions)
    except InputError:
        return None
