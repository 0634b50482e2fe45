"""Starting, travelling and touring: in the demo, at half its spacing, and in a world of ten times as many islands.

Each figure comes from a new process. It needs a display, a quarter of an hour and 1 GB of disk.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from pyrelago.world import demo_world, open_world, save_world

ROUNDS = 3


def run(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    variables = os.environ | {k: str(v) for k, v in environment.items()}
    return json.loads(subprocess.run(command, env=variables, check=True, stdout=subprocess.PIPE).stdout)


def in_the_window(home, mode, *world):
    """Everything that is cached lies under `home`, the compiled kernels too."""
    with tempfile.TemporaryDirectory() as settings:
        folders = {
            "XDG_CACHE_HOME": home,
            "NUMBA_CACHE_DIR": home / "numba",
            "XDG_CONFIG_HOME": settings,
            "XDG_STATE_HOME": settings,
        }
        return run("-m", "benchmarks.window", time.time(), mode, *world, **folders)


def ten_times(demo):
    """The archipelago, and nine copies of it round about."""
    islands = list(demo.islands)
    for number, (east, south) in enumerate([(x, z) for x in (-1, 0, 1) for z in (-1, 0, 1) if x or z] + [(2, 0)]):
        for island in demo.islands:
            grid = replace(
                island.grid, origin=(island.grid.origin[0] + 12_500 * east, island.grid.origin[1] + 12_500 * south)
            )
            islands.append(
                replace(
                    island, id=f"{island.id}-{number}", name=f"{island.name} {number}", base=island.base.on_grid(grid)
                )
            )
    return replace(demo, islands=tuple(islands))


def load_everything(folder):
    """The baseline: every region, chunk and mesh read into memory, and none of it sent to the GPU."""
    import psutil

    from pyrelago.world.assets.meshes import read_prototype_lods

    started = time.perf_counter()
    world = open_world(folder)
    held = [region.read() for island in world.islands for region in island.regions()]
    held += [read_prototype_lods(prototype) for prototype in world.prototypes]
    print(json.dumps({"load_s": time.perf_counter() - started, "ram_mb": psutil.Process().memory_info().rss / 2**20}))


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary) / "cache"
        worlds = {name: Path(temporary) / name for name in ("2 m", "1 m", "ten times")}
        print("A first start: {start_s:.1f} s, and its fire at {fire_s:.1f} s".format(**in_the_window(home, "start")))
        print("Later starts:", ", ".join(f"{in_the_window(home, 'start')['start_s']:.1f} s" for _ in range(ROUNDS)))
        save_world(demo_world(), worlds["2 m"])
        save_world(demo_world(spacing_m=1), worlds["1 m"])
        save_world(ten_times(open_world(worlds["2 m"])), worlds["ten times"])

        for name in ("2 m", "1 m"):
            print(
                f"The tour at {name}:", run("-P", "-m", "pyrelago.editor", "profile", worlds[name], "--tour", "--json")
            )

        rounds = [
            {name: in_the_window(home, "fly", worlds[name]) for name in ("2 m", "ten times")} for _ in range(ROUNDS)
        ]
        for key in rounds[0]["2 m"]:
            nine, ninety = (statistics.median(one[name][key] for one in rounds) for name in rounds[0])
            print(f"{key}: {nine:,.2f} with 9 islands, {ninety:,.2f} with 90, a ratio of {ninety / nine:.2f}")
        for name in rounds[0]:
            whole = run("-m", "benchmarks.streaming", worlds[name])
            start_s, ram_mb = (statistics.median(one[name][key] for one in rounds) for key in ("start_s", "ram_mb"))
            print(
                f"Loading all of the {name} world: {whole['load_s']:.1f} s and {whole['ram_mb']:,.0f} MB, which is "
                f"{whole['load_s'] / start_s:.2f} times the editor's whole start, "
                f"and {whole['ram_mb'] / ram_mb:.2f} times its memory"
            )


if __name__ == "__main__":
    load_everything(sys.argv[1]) if sys.argv[1:] else main()
