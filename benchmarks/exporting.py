"""Exporting the demo for Godot: in full, unchanged, and after one stroke, as shares of the full export's time."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pyrelago.editor.export import export_level
from pyrelago.fire import burn
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.fire.solver.solve import load_kernels
from pyrelago.world import Brush, World, demo_world, open_world, paint, save_world, sculpt

_BRUSH = Brush(size_m=40)
_MOST_NAMED = 6


def _file_states(folder: Path) -> dict[str, tuple[int, int]]:
    files = {path.relative_to(folder).as_posix(): path.stat() for path in folder.rglob("*") if path.is_file()}
    return {name: (stat.st_ino, stat.st_mtime_ns) for name, stat in files.items()}


def _timed_export(world: World, folder: Path) -> tuple[float, list[str]]:
    """Return the seconds that an export takes, and the files that it touches, as the file system tells."""
    before = _file_states(folder)
    started = time.perf_counter()
    export_level(world, folder)
    seconds = time.perf_counter() - started
    return seconds, sorted({name for name, _ in before.items() ^ _file_states(folder).items()})


def _edited(world: World) -> Iterator[tuple[str, World]]:
    """Yield the world after each of some strokes on the grass fire's island."""
    scenario = world.scenario("grassfire")
    island = lit_islands(world, scenario)[0]
    arrival_s = burn(world, scenario).arrival
    burnt = np.argwhere(np.isfinite(arrival_s))
    land = np.argwhere(island.height.read()[::16, ::16] > 5) * 16
    gaps = np.hypot(*(land[:, None] - burnt[:: len(burnt) // 200 + 1]).T).min(0)
    far = [island.grid.position(*land[gaps.argmax()].tolist())]
    late = [island.grid.position(*burnt[arrival_s[tuple(burnt.T)].argsort()[len(burnt) * 9 // 10]].tolist())]
    world = paint(world, "flammability", 0.5, far, _BRUSH, island=island.name)
    yield "Flammability painted far from the fire", world
    world = paint(world, "material", "sand", far, _BRUSH, island=island.name)
    yield "A material painted there", world
    world = paint(world, "flammability", 0, late, _BRUSH, island=island.name)
    yield "A firebreak painted where nine tenths of the fire have burnt", world
    world = sculpt(world, "raise", far, _BRUSH, metres=5, island=island.name)
    yield "A hill raised far from the fire", world


def main(folder: Path, spacing_m: float) -> None:
    save_world(demo_world(spacing_m=spacing_m), folder / "world")
    load_kernels()
    level = folder / "level"
    full_s, touched = _timed_export(open_world(folder / "world"), level)
    print(f"The demo at {spacing_m:g} m, in full: {full_s:.1f} s, {len(touched):,} files")
    world = open_world(folder / "world")
    for what, edited in (("Unchanged, and just opened", open_world(folder / "world")), *_edited(world)):
        seconds, touched = _timed_export(edited, level)
        names = " ".join(name.removeprefix("level/") for name in touched[:_MOST_NAMED])
        print(f"{what}: {seconds:.2f} s, {seconds / full_s:.1%} of that; {len(touched):,} files touched  {names}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), float(sys.argv[1]) if sys.argv[1:] else 2.0)
