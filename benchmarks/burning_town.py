"""What showing the burning town costs: beside seven of it, with no display; and as it plays in the real window.

Each figure comes from a new process. It needs a display.
"""

import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.streaming import ROUNDS, in_the_window, run
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world import World, demo_world, save_world
from pyrelago.world.objects.island_objects import IslandObjects

_COPIES_AT = [(east_m, south_m) for east_m in (-75, 75) for south_m in (-120, -60, 60)]


def seven_towns(demo: World) -> World:
    """Six more streets round the first, each lit as it is."""
    town = demo.scenario("town")
    island = lit_islands(demo, town)[0]
    (lamp,) = town.ignitions
    copies = [
        one.replace(name=f"{one.name}-{number}", east_m=one.east_m + east_m, south_m=one.south_m + south_m)
        for number, (east_m, south_m) in enumerate(_COPIES_AT)
        for one in island.objects.placements
    ]
    lamps = [lamp.replace(x=lamp.x + east_m, z=lamp.z + south_m) for east_m, south_m in _COPIES_AT]
    world = demo.with_island(replace(island, objects=IslandObjects((*island.objects.placements, *copies))))
    return world.with_scenario(town.replace(ignitions=(lamp, *lamps)))


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        demo = demo_world()
        worlds = [Path(temporary) / name for name in ("one", "seven")]
        save_world(demo, worlds[0])
        save_world(seven_towns(demo), worlds[1])
        command = "-P", "-m", "pyrelago.editor", "profile", "--scenario", "town", "--json"
        rounds = [[run(*command, world) for world in worlds] for _ in range(ROUNDS)]
        medians_ms = [[report["update_ms"]["p50"] for report in reports] for reports in zip(*rounds, strict=True)]
        for report, times_ms in zip(rounds[0], medians_ms, strict=True):
            print(f"Main thread, each run's median: {times_ms} ms. The first run:", report)
        print(f"Seven towns take {statistics.median(medians_ms[1]) / statistics.median(medians_ms[0]):.2f}× one")
        print("Frames a second:", in_the_window(Path(temporary) / "cache", "town", worlds[0]))


if __name__ == "__main__":
    main()
