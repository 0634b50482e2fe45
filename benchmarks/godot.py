"""The add-on in real Godot: its scripts' time a frame, its parity on the full demo, and its traffic."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyrelago.editor.export.exporting import export
from pyrelago.fire import burn
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world import World, demo_world
from pyrelago.world.terrain.surface import height_at
from tests.godot.engine import decode_floats, export_project, grid_as_json, run_script
from tests.godot.multiplayer import run_host_and_clients
from tests.godot.test_parity import PLAY
from tests.support import scenario_at, with_placements, with_plants, world_of

_FROM_S = 35
_FRAMES = 1200
_TIMED = """
    var camera = await camera_at(Vector3(given.x, given.y, given.z))
    for node in [level, level.net, level.link]:
        node.set_process(false)
    level.set_physics_process(false)
    level.auto_advance = true
    for baked in [false, true]:
        level.play_scenario("test", baked)
        level.advance(given.from_s - 3.0)
        var times_us = []
        for frame in 180 + int(given.frames):
            camera.position.x = given.x + frame / 20.0
            var started = Time.get_ticks_usec()
            level._physics_process(1.0 / 60.0)
            for node in [level, level.net, level.link]:
                node._process(1.0 / 60.0)
            times_us.append(Time.get_ticks_usec() - started)
            await process_frame
        result["baked" if baked else "live"] = times_us.slice(180)
    var asked = Time.get_ticks_usec()
    for query in 100:
        level.visibility(camera.position, camera.position + Vector3(20, 0, 0))
    result.query_us = (Time.get_ticks_usec() - asked) / 100.0
"""


def frame_time(folder: Path) -> None:
    """A player walks between two rows of burning houses, and a line of grass fire 500 m long runs past their backs."""
    houses = [("house", 470 + 9 * lot, z) for lot in range(4) for z in (488, 512)]
    world = with_placements(with_plants(world_of((512, 512)), 20_000), *houses)
    lines = ({"x": 465, "z": z, "to": (502, z), "radius_m": 5} for z in (488, 512))
    scenario = scenario_at({"x": 250, "z": 530, "to": (750, 530)}, *lines, wind=(5, 30), gusts=0.3)
    result = burn(world, scenario, until_s=_FROM_S + 60)
    span_s = (_FROM_S, _FROM_S + _FRAMES / 60)
    burnt = result.arrival <= _FROM_S
    beside = np.logical_or.reduce([np.roll(~burnt, way, axis) for way in (1, -1) for axis in (0, 1)])
    alight = min(int(result.events.count_burning_at(time_s)) for time_s in span_s)
    found = run_script(
        export_project(world.with_scenario(scenario), folder),
        _TIMED,
        x=460,
        y=11.6,
        z=500,
        from_s=_FROM_S,
        frames=_FRAMES,
    )
    print(f"{alight} or more burning objects, and {2 * (burnt & beside).sum():,} m or more of front:")
    _print_times(found)


def _print_times(found: dict) -> None:
    for name in ("live", "baked"):
        times_ms = np.array(found[name]) / 1000
        figures = (
            times_ms.mean(),
            *np.quantile(times_ms, (0.5, 0.99, 1)),
            times_ms.mean() / np.mean(found["baked"]) * 1000,
        )
        print(
            "  {}: mean {:.2f} ms, median {:.2f}, 99th percentile {:.2f}, worst {:.2f}; {:.1f}× baked".format(
                name, *figures
            )
        )
    print(f"  a query of visibility: {found['query_us'] / 1000:.2f} ms")


def the_demo(demo: World, folder: Path) -> None:
    export(demo, folder, "godot")
    for scenario in demo.scenarios:
        island = lit_islands(demo, scenario)[0]
        result = burn(demo, scenario)
        found = run_script(
            folder, PLAY, name=scenario.name, until=300, steps=[1 / 60], rest=1e6, grid=grid_as_json(island.grid)
        )
        differ = np.count_nonzero(decode_floats(found["arrivals"], *island.grid.shape) != result.arrival)
        same = list(found["objects"].items()) == list(result.objects.items())
        print(f"{scenario.name}: {differ:,} of {result.burned_cells:,} times differ; same objects: {same}")


def traffic(demo: World, folder: Path) -> None:
    for name, until_s in (("town", 240), ("grassfire", 1200)):
        scenario = demo.scenario(name)
        island = lit_islands(demo, scenario)[0]
        (match,) = scenario.ignitions
        place = {"x": match.x, "y": height_at(island, match.x, match.z), "z": match.z, "asks": [(match.x, match.z, 0)]}
        project = export_project(demo, folder / name, island.name)
        grid = grid_as_json(replace(island.grid, rows=2, columns=2))
        host, *_ = run_host_and_clients(project, project, scenario=name, until=until_s, grid=grid, **place)
        print(f"{name}, in its first {until_s // 2} s: {host['bytes_a_second']:,.0f} bytes a second to each client")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for _ in range(3):
            frame_time(Path(temporary) / "street")
        the_demo(demo := demo_world(), Path(temporary) / "demo")
        traffic(demo, Path(temporary))
