"""The example scripts, run as a user would, and the levels that they make, played in real Godot."""

import re
import subprocess
import sys

import numpy as np
import pytest

from pyrelago.fire import Hazards, burn
from pyrelago.world import open_world
from tests.commands import run_example
from tests.godot.engine import run_script
from tests.support import ROOT

GAME = """
    var game = load("res://game/game.tscn").instantiate()
    root.add_child(game)
    level = game.get_node("Level")
    level.auto_advance = false
    level.play_scenario(level.scenario_names()[0])
    var player = game.get_node("Player")
"""


def verdicts(printed):
    return [line.split()[0] for line in printed.splitlines()]


def test_the_tutorials_level(tmp_path):
    assert "--range=-45,52" in run_example("tutorial_files.py", tmp_path)
    assert re.fullmatch(r"grassfire: .* ha and .*house-0.*\narson: .* barn.*\n", run_example("hamlet.py", tmp_path))
    assert open_world(tmp_path / "hamlet").presentation.light_budget == 32
    assert (tmp_path / "hamlet-game/level/level.tscn").exists()


def test_the_valleys_fire_stops_at_its_river(tmp_path):
    run_example("valley.py", tmp_path)
    world = open_world(tmp_path / "valley")
    island = world.island()
    row = 1010 // 2
    river = np.flatnonzero(island.water.read()[row] > island.height.read()[row].clip(0))
    burnt = np.flatnonzero(np.isfinite(burn(world, world.scenarios[0], until_s=300).arrival[row]))
    assert 0 < river.min() - burnt.max() <= 3


def test_the_manuals_python_example(tmp_path):
    manual = (ROOT / "docs/python-api.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split() == ["5000"]


def test_the_barns_smoke_lets_the_player_stand_where_the_guard_would_see(tmp_path):
    assert verdicts(run_example("stealth.py", tmp_path)) == ["ok"] * 3
    body = """
    player.stand_at(Vector3(219, 0, 212), 0.0)
    result.looks = []
    for time_s in given.times_s:
        level.advance(time_s - level.time_s)
        await create_timer(0.3).timeout
        var guard = game.get_node("Guards").get_child(0)
        result.looks.append([guard.position.x, guard.position.z, guard.radius_m, guard.sees_player])
    """
    times_s = [2, *range(70, 111, 5)]
    looks = np.array(run_script(tmp_path / "stealth-game", GAME + body, bare=True, times_s=times_s)["looks"])
    world = open_world(tmp_path / "stealth")
    mission = world.scenarios[0]
    hazards = Hazards(world, mission, viewpoint=(219, 212))
    assert looks[:, :3] == pytest.approx(np.array([hazards.guard_at(mission.guards[0], s) for s in times_s]), abs=0.3)
    assert looks[:, 3].tolist() == [True] + [False] * 9


def test_the_forest_fire_follows_a_running_player_to_the_beach(samples, tmp_path):
    assert verdicts(run_example("chase.py", tmp_path, samples / "N44W072.hgt")) == ["ok"] * 5
    body = """
    var trail = load("res://game/route.gd").new(given.trail)
    result.heats = []
    for second in 240:
        var place = trail.place(minf(player.WALK_M_S * second, trail.get_baked_length() / 2))
        player.stand_at(Vector3(place.x, 0, place.y), 270.0)
        await frames(1)
        result.heats.append(level.heat_at(player.position + 0.8 * Vector3.UP))
        level.advance(1.0)
    result.arrivals = given.trail.slice(0, 4).map(func(at): return level.arrival_at(at[0], at[1] + 6))
    result.houses = level.object_ignitions()
    """
    trail = [(290, 520), (230, 535), (170, 510), (110, 525), (45, 520)]
    found = run_script(tmp_path / "chase-game", GAME + body, bare=True, trail=trail)
    assert max(found["heats"]) < 0.25
    for (x, _), arrival_s in zip(trail, found["arrivals"], strict=False):
        assert 0 < arrival_s - (trail[0][0] - x) / 4 < 120
    assert found["houses"] == {}


def test_the_town_of_500_burns_down_within_its_pool(tmp_path):
    assert verdicts(run_example("town.py", tmp_path)) == ["ok"] * 7
    world = open_world(tmp_path / "town")
    assert len({part.split("/")[0] for part in burn(world, world.scenarios[0]).objects}) == 500
    body = """
    level.advance(300.0)
    result.wanting = []
    result.served = []
    for x in [130, 150, 170]:
        player.stand_at(Vector3(x, 0, 264), 90.0)
        await create_timer(1.0).timeout
        var flames = level.flames.director.flames.values()
        result.wanting.append(flames.filter(func(flame): return flame.wanted_tier <= 1).size())
        result.served.append(flames.filter(func(flame): return flame.system >= 0).size())
    """
    found = run_script(tmp_path / "town-game", GAME + body, bare=True)
    assert found["served"] == found["wanting"]
    assert 60 < max(found["wanting"]) <= 128
