"""Why an ignition lights nothing, as far as that can be told without waiting for a file."""

from pyrelago.fire.analysis.protection import explain_failed_ignition
from pyrelago.streaming.island_stream import IslandStream
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario


def ignition_regions(scenario: Scenario, grid: Grid) -> list[TileKey]:
    """Return the regions under a scenario's ignitions, which `ignition_failures` needs in memory."""
    return [key for ignition in scenario.ignitions if (key := _region_under(ignition, grid))]


def ignition_failures(world: World, scenario: Scenario, stream: IslandStream) -> list[str | None]:
    """Return, for each ignition, why it lights nothing; None if it does, or that is not known."""

    def failure(ignition: Ignition) -> str | None:
        try:
            here = world.island_under(ignition).id == stream.island.id
            key = _region_under(ignition, stream.island.grid) if here else None
            known = key is not None and stream.regions.is_loaded(key) and key not in stream.regions.damaged
            return explain_failed_ignition(world, scenario, ignition) if known else None
        except InputError as error:
            return str(error)

    return [failure(ignition) for ignition in scenario.ignitions]


def _region_under(ignition: Ignition, grid: Grid) -> TileKey | None:
    cell = grid.cell_at(ignition.x, ignition.z)
    return cell and (cell[0] // grid.region_side, cell[1] // grid.region_side)
