"""The add-on's time a frame in real Godot, at the peak of a forest fire of 300,000 cells.

Given a folder, it keeps the export and the saved fire there, so that a second run starts at the peak.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from pyrelago.fire import burn
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world import Water, WindKey, World, demo_world
from pyrelago.world.terrain.surface import height_at
from tests.godot.engine import GodotScript, export_project, run_script
from tests.support import scenario_at

_CELLS = 300_000
_SETTLING_S = 3
_FRAMES = 3600
_TO_THE_PEAK = """
    level.play_scenario("test")
    level.advance(given.from_s)
    var started = Time.get_ticks_usec()
    var bytes = level.saves.save_state()
    result = {"save_ms": (Time.get_ticks_usec() - started) / 1000.0, "bytes": bytes.size()}
    FileAccess.open(given.save, FileAccess.WRITE).store_buffer(bytes)
"""
_TIMED = """
    var bytes = FileAccess.get_file_as_bytes(given.save)
    var camera = await camera_at(Vector3(given.x, given.y, given.z))
    level.set_process(false)
    level.auto_advance = true
    OS.low_processor_usage_mode_sleep_usec = 0
    Engine.max_fps = 60
    for name in ["live", "baked"]:
        var started = Time.get_ticks_usec()
        if name == "live":
            assert(level.saves.load_state(bytes), level.saves.error)
            result.load_ms = (Time.get_ticks_usec() - started) / 1000.0
        else:
            level.play_scenario("test", true)
            level.advance(given.from_s)
        result[name] = {"times_us": [], "lags_s": []}
        for frame in int(given.frames):
            camera.position.x = given.x + frame / 60.0
            camera.position.y = level.height_at(camera.position.x, given.z) + 1.6
            started = Time.get_ticks_usec()
            if name == "live" and frame % 600 == 317:
                level.douse(camera.position.x, given.z + 20.0, 6.0)
            level._process(1.0 / 60.0)
            result[name].times_us.append(Time.get_ticks_usec() - started)
            result[name].lags_s.append(level.lag_s)
            await process_frame
"""


def reach_the_peak(demo: World, folder: Path) -> dict:
    """Export the forest, lit in a gale that turns, and save its live fire. Return where and when that is."""
    keys = [WindKey(time_s=1190, speed_m_s=14, bearing_deg=45), WindKey(time_s=1200, speed_m_s=14, bearing_deg=135)]
    scenario = scenario_at((-3458, -1896), wind=(14, 45), wind_keys=keys, water=[Water(x=-3300, z=-2000, radius_m=30)])
    (island,) = lit_islands(demo, scenario)
    arrival = burn(demo, scenario).arrival
    peak_s = float(np.sort(arrival, axis=None)[_CELLS])
    row, column = np.unravel_index(abs(arrival - peak_s).argmin(), island.grid.shape)
    x, z = island.grid.position(int(row), int(column))
    peak = {"x": x, "y": height_at(island, x, z) + 1.6, "z": z, "from_s": peak_s - _SETTLING_S}
    peak["cells_a_second"] = np.count_nonzero((arrival > peak_s) & (arrival <= peak_s + 60)) / 60
    project = export_project(demo.with_scenario(scenario), folder / "game", island.name)
    return peak | GodotScript(project, _TO_THE_PEAK, save=str(folder / "fire.bin"), **peak).result(timeout_s=1200)


def forest_fire(folder: Path) -> None:
    """A player walks at the front for a minute, at 60 frames a second, and throws water every 10 s."""
    if not (folder / "peak.json").exists():
        peak = reach_the_peak(demo_world(), folder)
        (folder / "peak.json").write_text(json.dumps(peak), encoding="utf-8")
    peak = json.loads((folder / "peak.json").read_text(encoding="utf-8"))
    settling = 60 * _SETTLING_S
    found = run_script(folder / "game", _TIMED, save=str(folder / "fire.bin"), frames=settling + _FRAMES, **peak)
    print(f"{_CELLS:,} cells at {peak['from_s'] + _SETTLING_S:,.0f} s, and {peak['cells_a_second']:.0f} more a second:")
    for name in ("live", "baked"):
        times_ms = np.array(found[name]["times_us"][settling:]) / 1000
        lags_s = found[name]["lags_s"][settling:]
        print(
            f"  {name}: mean {times_ms.mean():.2f} ms, 99th percentile {np.quantile(times_ms, 0.99):.2f}, "
            f"worst {times_ms.max():.2f}; late by {max(lags_s):.2f} s at most, and last {lags_s[-1]:.2f} s"
        )
    print(f"  saved in {peak['save_ms']:.0f} ms, as {peak['bytes'] / 1e6:.1f} MB; loaded in {found['load_ms']:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        forest_fire(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve())
