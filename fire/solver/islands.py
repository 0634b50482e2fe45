"""Support for scenarios that light several islands, each of which has a fire of its own."""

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
    """Return the islands that a scenario's ignitions lie on, home first.

    An ignition on no island is an `InputError`.
    """
    ids = {world.island_under(ignition).id for ignition in scenario.ignitions}
    return sorted((island for island in world.islands if island.id in ids), key=lambda island: island.id != world.home)


def islands_to_burn(world: World, scenario: Scenario, name: str | None = None) -> list[Island]:
    """Return the named island, or else all that the scenario lights, or else the home island."""
    alight = lit_islands(world, scenario)
    return alight if alight and name is None else [world.island(name)]


def island_progress(progress: Progress, number: int, count: int) -> Progress:
    """Return a callback that reports one island's progress as its part of the work on `count` islands."""
    return lambda stage, share: progress(stage, (number + share) / count)


def merge_objects(by_island: Mapping[str, Mapping[str, T]]) -> dict[str, T]:
    """Merge several islands' dictionaries of objects. An id that more than one island has becomes `island: id`."""
    counts = Counter(id for objects in by_island.values() for id in objects)
    return {
        id if counts[id] == 1 else f"{island}: {id}": value
        for island, objects in by_island.items()
        for id, value in objects.items()
    }


def several_islands_error(what: str, names: Mapping[str, object]) -> InputError:
    """Return the error to raise when a single map is asked of a fire on several islands."""
    return InputError(
        f"The fire is on {' and '.join(map(repr, names))}, and each has its own grid. "
        f"Take `islands[name].{what}`, or name one with `island=`."
    )
