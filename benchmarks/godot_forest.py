"""The add-on's time a frame in real Godot, beside a forest fire: in its busiest minute, and at 300,000 cells.

Each minute is timed for the level alone, and in a game that asks more of it.

Given a folder, it keeps the export and the saved fires there, so that a second run starts from those.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from pyrelago.fire import burn
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world import Scenario, Water, WindKey, World, demo_world, set_species_scene
from pyrelago.world.terrain.surface import height_at
from tests.godot.engine import GodotScript, export_project
from tests.support import scenario_at

_CELLS = 300_000
_TIMED_S = 60
_SETTLING_S = 3
_TREES = ("birch", "fir", "larch", "maple", "oak", "pine", "spruce", "willow")
_TIMEOUT_S = 1200
_SAVE = """
    level.play_scenario("test")
    result.moments = given.moments
    for moment in given.moments:
        level.advance(moment.from_s - level.time_s)
        var started = Time.get_ticks_usec()
        var bytes = level.saves.save_state()
        moment.merge({"save_ms": (Time.get_ticks_usec() - started) / 1000.0, "bytes": bytes.size()})
        FileAccess.open(moment.save, FileAccess.WRITE).store_buffer(bytes)
"""
_TIMED = """
    var bytes = FileAccess.get_file_as_bytes(given.save)
    var enemy = Node3D.new()
    root.add_child(enemy)
    enemy.position = Vector3(given.x, given.y, given.z + 40.0)
    if given.in_a_game:
        level.navigation_mesh = NavigationMesh.new()
        level.navigation.add_agent(enemy)
    else:
        level.scenes.plant_reach_m = 0.0
    var camera = await camera_at(Vector3(given.x, given.y, given.z))
    for node in [level, level.net, level.link]:
        node.set_process(false)
    level.set_physics_process(false)
    level.auto_advance = true
    Engine.max_fps = 60
    var started = Time.get_ticks_usec()
    assert(level.saves.load_state(bytes), level.saves.error)
    result = {"load_ms": (Time.get_ticks_usec() - started) / 1000.0, "times_us": [], "lags_s": [], "scenes": 0}
    var ways = []
    var front = null
    result.scans = 0
    for frame in int(given.frames):
        camera.position.x = given.x + frame / (12.0 if given.in_a_game else 60.0)
        camera.position.y = level.height_at(camera.position.x, given.z) + 1.6
        enemy.position.x = camera.position.x
        enemy.position.y = level.height_at(enemy.position.x, enemy.position.z)
        started = Time.get_ticks_usec()
        if frame % 600 == 317:
            level.douse(camera.position.x, given.z + 20.0, 6.0)
        if given.in_a_game and frame % 600 == 451:
            level.detonate(camera.position.x + 60.0, given.z - 30.0, 12.0)
        if given.in_a_game and frame % 120 == 7:
            ways.append(level.navigation.safe_path(enemy.position, camera.position + Vector3(30, 0, 0), 5.0))
        level._physics_process(1.0 / 60.0)
        for node in [level, level.net, level.link]:
            node._process(1.0 / 60.0)
        result.times_us.append(Time.get_ticks_usec() - started)
        result.lags_s.append(level.lag_s)
        result.scans += int(not is_same(front, level.flames.director._scan.found))
        front = level.flames.director._scan.found
        result.scenes = max(result.scenes, level.scenes.get_child_count())
        await process_frame
    result.answers = ways.filter(func(way): return way.status != "pending").size()
"""
_TREE_FILES = {
    "tree.gd": "extends StaticBody3D\n\nfunc fire_ignited(_ago_s):\n\t$Trunk.disabled = true\n",
    "tree.tscn": """[gd_scene format=3]
[ext_resource type="Script" path="res://tree.gd" id="script"]
[sub_resource type="CylinderShape3D" id="trunk"]
[node name="Tree" type="StaticBody3D"]
script = ExtResource("script")
[node name="Trunk" type="CollisionShape3D" parent="."]
shape = SubResource("trunk")
[node name="Mesh" type="MeshInstance3D" parent="."]
""",
}


def turning_gale() -> Scenario:
    keys = [WindKey(time_s=1190, speed_m_s=14, bearing_deg=45), WindKey(time_s=1200, speed_m_s=14, bearing_deg=90)]
    return scenario_at((-3458, -1896), wind=(14, 45), wind_keys=keys, water=[Water(x=-3300, z=-2000, radius_m=30)])


def save_moments(demo: World, scenario: Scenario, folder: Path) -> list[dict]:
    """Export the forest, and save its live fire just before each minute to be timed. Return where and when they are."""
    (island,) = lit_islands(demo, scenario)
    arrival = burn(demo, scenario).arrival
    times_s = np.sort(arrival[np.isfinite(arrival)])
    in_a_minute = np.searchsorted(times_s, times_s + _TIMED_S) - np.arange(len(times_s))
    moments = []
    for cells in sorted((int(in_a_minute.argmax()), _CELLS)):
        row, column = np.unravel_index(abs(arrival - times_s[cells]).argmin(), island.grid.shape)
        x, z = island.grid.position(int(row), int(column))
        moment = {"x": x, "y": height_at(island, x, z) + 1.6, "z": z, "from_s": float(times_s[cells]) - _SETTLING_S}
        moment |= {"cells": cells, "rate": int(in_a_minute[cells]) / _TIMED_S, "save": str(folder / f"{cells}.bin")}
        moments.append(moment)
    for species in _TREES:
        demo = set_species_scene(demo, species, "res://tree.tscn")
    project = export_project(demo.with_scenario(scenario), folder / "game", island.name)
    for name, text in _TREE_FILES.items():
        (project / name).write_text(text, encoding="utf-8")
    return GodotScript(project, _SAVE, moments=moments).result(_TIMEOUT_S)["moments"]


def time_a_minute(project: Path, moment: dict, *, in_a_game: bool) -> dict:
    """A player walks from a place on the front, at 60 frames a second, and throws water every 10 s.

    In a game they run at 5 m/s and throw dynamite too, the trees are the game's scenes, navigation meshes stream,
    and an enemy asks for a safe way every 2 s.
    """
    frames = 60 * (_SETTLING_S + _TIMED_S)
    found = GodotScript(project, _TIMED, frames=frames, in_a_game=in_a_game, **moment).result(_TIMEOUT_S)
    times_ms = np.array(found["times_us"][60 * _SETTLING_S :]) / 1000
    figures = times_ms.mean(), *np.quantile(times_ms, (0.99, 1))
    print(f"  in a game, with {found['scenes']} scenes and {found['answers']} ways:" if in_a_game else "  alone:")
    print("    mean {:.2f} ms, 99th percentile {:.2f}, worst {:.2f}".format(*figures))
    print(f"    behind the clock by {max(found['lags_s']):.2f} s at most, and {found['lags_s'][-1]:.2f} s at the end")
    print(f"    the flames find the front afresh every {frames / 60 / found['scans']:.1f} s")
    return found


def forest_fire(folder: Path) -> None:
    listed = folder / "moments.json"
    if not listed.exists():
        listed.write_text(json.dumps(save_moments(demo_world(), turning_gale(), folder)), encoding="utf-8")
    for moment in json.loads(listed.read_text(encoding="utf-8")):
        at_s = moment["from_s"] + _SETTLING_S
        print(f"{moment['cells']:,.0f} cells at {at_s:,.0f} s, and {moment['rate']:.0f} more a second:")
        load_ms = time_a_minute(folder / "game", moment, in_a_game=False)["load_ms"]
        time_a_minute(folder / "game", moment, in_a_game=True)
        print(f"  {moment['bytes'] / 1e6:.1f} MB; saving {moment['save_ms']:.0f} ms, loading {load_ms:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        forest_fire(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve())
