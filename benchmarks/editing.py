"""Brush dabs, a save after one stroke, the largest heightmap, and how soon input past a limit is refused."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import seconds
from pyrelago.world import Brush, Mask, World, demo_world, open_world, paint, save_world, scatter, sculpt
from pyrelago.world.edits.brushes import height_paints, paints
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.plant_sites import PlantMix
from pyrelago.world.edits.brushes.plant_strokes import ErasePlantsStroke, PlantBrush, ScatterStroke
from pyrelago.world.edits.brushes.stroke import BrushStroke, LayerStroke
from pyrelago.world.storage.backup import save_copy
from tests.oversized_files import OVERSIZED
from tests.support import write_raster

DABS = 120
STEP_M = 8.0
LIMITED = Mask(most_slope_deg=30, lowest_m=2, material="dry-grass")
MEMORY_CAP = 2 * 2**30


def strokes(world: World, size_m: float) -> Iterator[tuple[str, Callable[[Mask], BrushStroke]]]:
    island = world.island()
    brush = PlantBrush(size_m=size_m)
    _, mix = PlantMix.from_weights(world, {"oak": 1, "bush": 1})
    allowed = partial(IslandMask, island=island, palette=world.palette)
    laid = {
        **{name: ("height", lay) for name, lay in height_paints.sculpt_modes(5, 1).items()},
        "material": ("material", partial(paints.paint_material, 10)),
        "smooth material": ("material", paints.smooth_material),
        "flammability": ("flammability", partial(paints.paint_flammability, 0.0)),
        "smooth flammability": ("flammability", paints.smooth_flammability),
        "wind": ("wind", partial(paints.paint_wind, 10.0)),
        "smooth wind": ("wind", paints.smooth_wind),
    }
    for name, (layer, lay) in laid.items():
        yield name, lambda mask, layer=layer, lay=lay: LayerStroke(island.layers[layer], brush, lay, allowed(mask))
    yield "scatter", lambda mask: ScatterStroke(allowed(mask), brush, 1, mix, world.prefabs)
    yield "erase", lambda mask: ErasePlantsStroke(allowed(mask), brush, 1, None)


def dabs(world: World) -> None:
    """Along a diagonal of the home island, through corners where four regions meet."""
    held = world.island().load(), [chunk.read() for chunk in world.island().plants.chunks.values()]
    for size_m in (100, 500):
        side = round(size_m / world.island().grid.spacing_m)
        block = np.ones((side, side), np.float32)
        baseline_ms = 1000 * statistics.median(seconds(partial(np.hypot, block, block)) for _ in range(50))
        print(f"A {size_m} m dab: median and 95%, free and limited. np.hypot takes {baseline_ms:.3f} ms")
        for name, begin in strokes(world, size_m):
            figures = []
            for mask in (Mask(), LIMITED):
                stroke = begin(mask)
                times_ms = [1000 * seconds(partial(stroke.move_to, *[800 + at * STEP_M] * 2)) for at in range(DABS)]
                figures.append("{:5.1f} {:5.1f} ms".format(*np.percentile(times_ms, (50, 95))))
                figures.append(f"({np.median(times_ms) / baseline_ms:3.0f}×)")
            print(f"  {name:20}", *figures)
    del held


def saves(world: World, folder: Path) -> None:
    whole_s = seconds(partial(save_world, world, folder / "demo"))
    edits = {
        "paint": lambda world, at: paint(world, "material", "rock", at, Brush(size_m=100)),
        "sculpt": lambda world, at: sculpt(world, "raise", at, Brush(size_m=100)),
        "scatter": lambda world, at: scatter(world, {"pine": 1}, at, Brush(size_m=100)),
    }
    print(f"Saving the demo whole takes {whole_s:.2f} s. After one stroke of 100 m:")
    for name, edit in edits.items():
        world = open_world(folder / "demo")
        times_s = []
        written = []
        for turn in range(7):
            world = edit(world, [(1100 + 40 * turn, 1700), (1200 + 40 * turn, 1800)])
            begun_ns = time.time_ns()
            times_s.append(seconds(partial(save_world, world, folder / "demo")))
            written.append(sum(path.is_file() and path.stat().st_mtime_ns >= begun_ns for path in folder.rglob("*")))
        middle_s = statistics.median(times_s)
        print(f"  {name:8} {middle_s:.3f} s ({middle_s / whole_s:.1%}), first {times_s[0]:.3f} s; {max(written)} files")
    first_s = seconds(partial(save_copy, world, folder / "autosave"))
    world = edits["sculpt"](world, [(900, 900)])
    next_s = seconds(partial(save_copy, world, folder / "autosave"))
    print(f"An autosave takes {first_s:.2f} s, and the next {next_s:.2f} s")


def command(*arguments: object) -> tuple[int, float, float]:
    """Its status, seconds and peak megabytes, under the cap."""
    report = "import atexit, resource; atexit.register(lambda: print(resource.getrusage(0).ru_maxrss));"
    code = f"{report} from pyrelago.editor.cli import main; main()"
    begun = time.perf_counter()
    capped = partial(resource.setrlimit, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    done = subprocess.run(
        [sys.executable, "-P", "-c", code, *map(str, arguments)], capture_output=True, preexec_fn=capped
    )
    return done.returncode, time.perf_counter() - begun, int(done.stdout.split()[-1]) / 1024


def imports(folder: Path) -> None:
    z, x = np.ogrid[:8193, :8193]
    heights = (200 + 150 * np.sin(x / 310) * np.cos(z / 470) + 9 * np.sin(x / 17 + z / 23)).astype(np.float32)
    write_raster(folder / "big.png", (heights * 150).astype(np.uint16), zlevel=1)
    heights[4000:4100, 4000:4100] = np.nan
    write_raster(folder / "big.tif", heights, compress="deflate", tiled=True)
    del heights
    for name in ("big.png", "big.tif"):
        status, taken_s, peak_mb = command("new", folder / f"{name}-world", "--heightmap", folder / name)
        print(f"8,193² from {name}: status {status}, {taken_s:.1f} s, {peak_mb:,.0f} MB")


def refusals(folder: Path) -> None:
    command("new", folder / "small", "--flat", 100)
    _, idle_s, _ = command("info", folder / "small")
    print(f"`info` on a small world takes {idle_s:.2f} s. Refusing:")
    for name, (make, _) in OVERSIZED.items():
        (room := folder / name).mkdir()
        status, taken_s, peak_mb = command(*make(room))
        print(f"  {name:28} status {status}, {taken_s:.2f} s ({taken_s / idle_s:.1f}×), {peak_mb:,.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        refusals(Path(name))
        imports(Path(name))
        dabs(demo := demo_world())
        saves(demo, Path(name) / "saves")
