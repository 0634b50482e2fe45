"""What an export covers: islands, each with its fires, under names that are safe for files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.solve import burn_island
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import is_reserved_name, unused_name
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario

_OWN_FOLDERS = "addons", "game", "level", "meshes", "models", "textures"


@dataclass(frozen=True)
class ExportedIsland:
    world: World
    island: Island
    fires: tuple[Scenario, ...]
    """The scenarios that light it."""
    is_carried: bool = False
    """Whether the previous export's files for it stay as they are."""

    @property
    def folder(self) -> str:
        return folder_name(self.island)

    @cached_property
    def conditions(self) -> FireConditions:
        """Of a calm day with nothing lit."""
        return FireConditions.from_world(self.world, Scenario(name="calm"), self.island)

    def flow(self, progress: Progress) -> FlowMap:
        return FlowMap.from_island(self.island, self.conditions.parts, self.world.fire, None, progress)

    @property
    def fire_stems(self) -> list[tuple[Scenario, str]]:
        """Each fire, with the stem of its files' names."""
        return list(zip(self.fires, stems_of((one.name for one in self.fires), "fire"), strict=True))

    def burn(self, scenario: Scenario, progress: Progress) -> Burn:
        return burn_island(self.world, scenario, self.island, progress=progress)


def folder_name(island: Island) -> str:
    """Its id, with an underscore after one that Windows or the export has another use for. No id has one."""
    return island.id + "_" * (is_reserved_name(island.id) or island.id in _OWN_FOLDERS)


def fires_by_island(world: World) -> dict[str, tuple[Scenario, ...]]:
    """The scenarios that light each island, by its id."""
    alight = [(scenario, _ids_alight(world, scenario)) for scenario in world.scenarios]
    return {island.id: tuple(scenario for scenario, ids in alight if island.id in ids) for island in world.islands}


def stems_of(names: Iterable[str], otherwise: str) -> list[str]:
    """Lower-case letters, digits and hyphens, and no two alike."""
    stems: list[str] = []
    for name in names:
        stems.append(unused_name(re.sub("[^a-z0-9]+", "-", name.lower()).strip("-") or otherwise, stems))
    return stems


def _ids_alight(world: World, scenario: Scenario) -> set[str]:
    try:
        return {island.id for island in lit_islands(world, scenario)}
    except InputError as error:
        raise InputError(f"Scenario {scenario.name!r} cannot be exported. {error}") from error
