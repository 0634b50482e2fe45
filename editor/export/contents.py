"""What an export covers: islands, each with its fires, under names that are safe for files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from pyrelago.fire.burning import burn, islands_alight
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.flow import Flow
from pyrelago.fire.result import Burn
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.progress import Progress
from pyrelago.world.record import unused_name
from pyrelago.world.scenario import Scenario


@dataclass(frozen=True)
class Part:
    world: World
    island: Island
    fires: tuple[Scenario, ...]
    """The scenarios that light it."""

    @cached_property
    def conditions(self) -> Conditions:
        """Of a calm day with nothing lit."""
        return Conditions.of(self.world, Scenario(name="calm"), self.island)

    def flow(self, progress: Progress) -> Flow:
        return Flow.of(self.island, self.conditions.parts, self.world.fire, None, progress)

    def burns(self, progress: Progress) -> Iterator[tuple[Scenario, str, Burn]]:
        """Each fire, with the stem of its files' names."""
        for scenario, stem in zip(self.fires, stems_of((one.name for one in self.fires), "fire"), strict=True):
            yield scenario, stem, burn(self.world, scenario, island=self.island.name, progress=progress)


def parts_to_export(world: World, island: str | None) -> Iterator[Part]:
    """Each is made when it is wanted, so that it can be let go of."""
    alight = {scenario.name: _ids_alight(world, scenario) for scenario in world.scenarios}
    for one in world.islands if island is None else (world.island(island),):
        yield Part(world, one, tuple(scenario for scenario in world.scenarios if one.id in alight[scenario.name]))


def stems_of(names: Iterable[str], otherwise: str) -> list[str]:
    """Lower-case letters, digits and hyphens, and no two alike."""
    stems: list[str] = []
    for name in names:
        stems.append(unused_name(re.sub("[^a-z0-9]+", "-", name.lower()).strip("-") or otherwise, stems))
    return stems


def _ids_alight(world: World, scenario: Scenario) -> set[str]:
    try:
        return {island.id for island in islands_alight(world, scenario)}
    except InputError as error:
        raise InputError(f"Scenario {scenario.name!r} cannot be exported. {error}") from error
