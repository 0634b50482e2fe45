"""A scenario may light several islands. Each has a fire of its own, and these bring the results together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario

T = TypeVar("T")


def lit_islands(world: World, scenario: Scenario) -> list[Island]:
    """The islands that a scenario's ignitions lie on, home first. An ignition that is on none is an `InputError`."""
    ids = {world.island_under(ignition).id for ignition in scenario.ignitions}
    return sorted((island for island in world.islands if island.id in ids), key=lambda island: island.id != world.home)


def islands_to_burn(world: World, scenario: Scenario, name: str | None = None) -> list[Island]:
    """The island that is named, or else all that the scenario lights. With nothing lit, it is the home island."""
    alight = lit_islands(world, scenario)
    return alight if alight and name is None else [world.island(name)]


def island_progress(progress: Progress, number: int, count: int) -> Progress:
    """The progress of one of several islands' work, as a part of the whole."""
    return lambda stage, share: progress(stage, (number + share) / count)


def merge_objects(by_island: Mapping[str, Mapping[str, T]]) -> dict[str, T]:
    """Several islands' objects in one dictionary. An id that more than one has becomes `island: id`."""
    counts = Counter(id for objects in by_island.values() for id in objects)
    return {
        id if counts[id] == 1 else f"{island}: {id}": value
        for island, objects in by_island.items()
        for id, value in objects.items()
    }


def several_islands_error(what: str, names: Mapping[str, object]) -> InputError:
    """The error for a map that is asked of several islands at once."""
    return InputError(
        f"The fire is on {' and '.join(map(repr, names))}, and each has its own grid. "
        f"Take `islands[name].{what}`, or name one with `island=`."
    )
