"""The scenario's crowds on the current island, and when the fire catches each of their members."""

from collections.abc import Sequence

from pyrelago.editor.scene.scene import SolvedFire
from pyrelago.fire.presentation.gameplay.crowds import CrowdSimulation
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.world.core.grid import Grid
from pyrelago.world.scenario.scenario import Crowd


class CrowdWorker(BackgroundValue[CrowdSimulation]):
    """Keeps a `CrowdSimulation` up to date in the background."""

    def update(self, crowds: Sequence[Crowd], grid: Grid, fire: SolvedFire | None) -> None:
        """Simulate these crowds in this fire, or drop the simulation if none of them starts on the grid."""

        def work(old: CrowdSimulation | None, progress: object) -> CrowdSimulation:
            simulation = CrowdSimulation.from_crowds(crowds, grid)
            return simulation.with_fire(fire.burn, fire.conditions) if fire else simulation

        if any(grid.cell_at(*crowd.route[0]) for crowd in crowds):
            self.request((crowds, grid, fire and fire.burn.events), work)
        else:
            self.set(None, None)
