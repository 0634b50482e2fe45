"""Tiers, the pool, signals, sound, smoke and heat in real Godot, and the game that it draws."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from pyrelago.fire import Hazards, burn
from pyrelago.world.scenario.presentation import PresentationSettings
from tests.godot.engine import export_project, run_script
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, with_plants, world_of

PYRE = one_part_prefab("pyre", (2, 2, 2), fuel_s=40)


def world_with_pyres(places, **presentation):
    world = with_placements(world_of((100, 100), material=ROCK), *(("pyre", *at) for at in places), prefabs=[PYRE])
    return replace(world, presentation=PresentationSettings(**presentation)).with_scenario(
        scenario_at({"x": 100, "z": 100, "radius_m": 140})
    )


TIERS_ALONG_A_WALK = """
    level.play_scenario("test")
    level.advance(15.0)
    result.looks = []
    for x in given.walk:
        await camera_at(Vector3(x, 11, 100))
        await create_timer(0.6).timeout
        var flames = level.flames.director.flames
        var ids = flames.keys()
        ids.sort()
        result.looks.append({
            "tiers": ids.map(func(id): return flames[id].tier),
            "systems": ids.map(func(id): return flames[id].system),
            "owners": level.flames.director.owners.map(func(flame): return flame.source.id if flame else -1),
            "lights": level.flames.lights_and_sounds.filter(func(one): return one.visible).size(),
        })
"""


def test_the_tiers_are_the_worlds_with_their_hysteresis(tmp_path):
    world = world_with_pyres([(60 + gap_m, 100) for gap_m in (9, 16, 31, 46)], near_m=10, middle_m=20, far_m=40)
    first, little, far = run_script(export_project(world, tmp_path), TIERS_ALONG_A_WALK, walk=[60, 56.5, 54])["looks"]
    assert [look["tiers"] for look in (first, little, far)] == [[0, 1, 2, 3], [0, 1, 2, 3], [1, 1, 2, 3]]
    assert [look["lights"] for look in (first, little, far)] == [1, 1, 0]


def test_the_pool_of_128_goes_to_the_nearest_and_no_system_has_two_owners(tmp_path):
    places = np.array([(75 + 2.5 * column, 90 + 2.5 * row) for row in range(9) for column in range(20)])
    looks = run_script(export_project(world_with_pyres(places.tolist()), tmp_path), TIERS_ALONG_A_WALK, walk=[95, 105])[
        "looks"
    ]
    for x, look in zip((95, 105), looks, strict=True):
        systems = np.array(look["systems"])
        gaps_m = np.linalg.norm(np.maximum(abs(places - (x, 100)) - 1, 0), axis=1)
        assert systems[look["owners"]].tolist() == list(range(128))
        assert ((systems >= 0) == (np.array(look["tiers"]) < 2)).all()
        assert (systems >= 0).sum() == 128
        assert gaps_m[systems >= 0].max() <= gaps_m[systems < 0].min() + 2.001
    assert looks[0]["owners"] != looks[1]["owners"]


def test_signals_tell_of_ignition_collapse_and_burning_out_and_intensity_is_throttled(tmp_path):
    body = """
        result.told = []
        result.intensities = []
        result.mix = []
        for name in ["object_ignited", "object_collapsed", "object_burnt_out"]:
            level.connect(name, func(id, place): result.told.append([name, id, level.time_s, place.x, place.y]))
        level.intensity_changed.connect(func(id, value): result.intensities.append([level.time_s, value]))
        await camera_at(Vector3(95, 11, 100))
        level.play_scenario("test")
        for frame in 80 * 60:
            level.advance(1.0 / 60.0)
            level._process(1.0 / 60.0)
            if frame in [2 * 60, 25 * 60]:
                var mix = level.flames.lights_and_sounds[0].player.stream
                result.mix.append([0, 1].map(func(sound): return db_to_linear(mix.get_sync_stream_volume(sound))))
    """
    world = world_with_pyres([(100, 100)])
    found = run_script(export_project(world, tmp_path), body)
    (fate,) = burn(world, world.scenario("test")).events.burn_states
    names, ids, times_s, *place = zip(*found["told"], strict=True)
    assert (names, set(ids), place) == (
        ("object_ignited", "object_collapsed", "object_burnt_out"),
        {"pyre-1"},
        [(100,) * 3, (11,) * 3],
    )
    assert times_s == pytest.approx(fate[["caught_s", "fell_s", "out_s"]].tolist(), abs=0.05)
    *signals, last = found["intensities"]
    assert all(later - at >= 0.15 - 1e-6 and abs(new - old) > 0.02 for (at, old), (later, new) in pairwise(signals))
    assert (max(value for _, value in signals), last[1]) == (pytest.approx(1, abs=0.021), 0)
    assert 60 < len(signals) < 100
    (crackle, inferno), (late_crackle, late_inferno) = found["mix"]
    assert (crackle > 0.9 > 0.3 > inferno, late_inferno > 0.9 > 0.1 > late_crackle) == (True, True)


def test_smoke_and_heat_are_the_editors_and_count_near_any_player(tmp_path):
    world = with_placements(
        with_plants(world_of((200, 100)), 300), ("house", 100, 100), ("hay", 100, 100), ("barn", 100, 330)
    )
    scenario = scenario_at((100, 100), (80, 110), {"x": 100, "z": 330, "radius_m": 9}, wind=(2, 100), gusts=0.3, seed=7)
    places = np.random.default_rng(0).uniform((85, 0.3, 88), (125, 6, 118), (60, 3))
    body = """
        await camera_at(Vector3(100, 11.6, 110))
        level.play_scenario("test")
        result.found = []
        for time_s in [12.0, 50.0]:
            level.advance(time_s - level.time_s)
            for at in given.places:
                var place = Vector3(at[0], at[1] + 10, at[2])
                var seen = level.visibility(place, Vector3(100, 11.6, 120))
                result.found.append([level.detection_at(place), level.heat_at(place), seen])
        var line = [Vector3(100, 14, 330), Vector3(140, 14, 335)]
        result.afar = [level.visibility.callv(line)]
        var player = Node3D.new()
        root.add_child(player)
        player.position = Vector3(100, 11, 315)
        level.add_player(player)
        result.afar.append(level.visibility.callv(line))
    """
    found = run_script(export_project(world.with_scenario(scenario), tmp_path), body, places=places.tolist())
    hazards = Hazards(world, scenario, viewpoint=(100, 110))
    expected = np.array([
        (hazards.detection(at, time_s), hazards.heat(at, time_s), hazards.visibility(at, (100, 120), time_s))
        for time_s in (12, 50)
        for at in places[:, [0, 2, 1]]
    ])  # fmt: skip
    assert (np.ptp(expected, axis=0) > 0.4).all()
    assert np.array(found["found"]) == pytest.approx(expected, abs=0.01)
    assert found["afar"][0] == 1 > 0.7 > found["afar"][1]


def test_a_blast_is_hot_and_hurts_the_games_player(tmp_path):
    body = """
        var game = load("res://game/game.tscn").instantiate()
        root.add_child(game)
        level = game.get_node("Level")
        level.auto_advance = false
        var player = game.get_node("Player")
        player.stand_at(Vector3(100, 0, 100), 0.0)
        level.detonate(104.0, 100.0, 8.0, 0.8)
        level.advance(0.5)
        result.health = player.health
        result.heats = [100.0, 113.5, 116.0].map(func(x): return level.heat_at(Vector3(x, 10.8, 100)))
        level.advance(1.5)
        result.later = level.heat_at(Vector3(100, 10.8, 100))
    """
    found = run_script(export_project(world_of((100, 100), material=ROCK), tmp_path), body, bare=True)
    assert found["health"] == pytest.approx(0.5)
    assert found["heats"] == pytest.approx([0.75, 0.375, 0], abs=1e-4)
    assert found["later"] == 0


def test_the_games_player_walks_and_throws_dynamite_and_the_fire_is_seen_and_heard(tmp_path):
    body = """
        root.size = Vector2i(320, 180)
        RenderingServer.render_loop_enabled = false
        Engine.max_fps = 30
        var game = load("res://game/game.tscn").instantiate()
        root.add_child(game)
        level = game.get_node("Level")
        var player = game.get_node("Player")
        var key = func(code, pressed):
            var event = InputEventKey.new()
            event.physical_keycode = code
            event.pressed = pressed
            Input.parse_input_event(event)
        game.get_node("Words").hide()
        player.stand_at(Vector3(100, 0, 125), 0.0)
        player.eyes.rotation_degrees.x = -6
        while not level.is_loaded():
            await process_frame
        RenderingServer.force_draw()
        root.get_texture().get_image().save_png(given.before)
        key.call(KEY_W, true)
        while player.position.z > 122:
            await process_frame
        key.call(KEY_W, false)
        result.stands_at = player.position.y
        key.call(KEY_G, true)
        var blast = await level.exploded
        result.blast = [blast[0].x, blast[0].z]
        level.advance(12.0)
        await create_timer(1.5).timeout
        RenderingServer.force_draw()
        root.get_texture().get_image().save_png(given.after)
        result.sounding = level.flames.lights_and_sounds.filter(func(one): return one.player.playing).size()
        result.objects = level.object_ignitions().size()
    """
    world = with_placements(with_plants(world_of((100, 100)), 60, species=("bush",)), ("house", 100, 105))
    pictures = {name: str(tmp_path / f"{name}.png") for name in ("before", "after")}
    found = run_script(export_project(world, tmp_path / "game"), body, drawn=True, bare=True, **pictures)
    before, after = (np.asarray(Image.open(path), int) for path in pictures.values())
    flames = [((one[..., 0] > 230) & (one[..., 2] < 80) & (one[..., 1] < 190)).mean() for one in (before, after)]
    assert flames[0] < 0.001 < 0.03 < flames[1]
    assert found["stands_at"] == pytest.approx(10, abs=0.1)
    assert found["blast"] == pytest.approx([100, 112], abs=9)
    assert min(found["sounding"], found["objects"]) > 0
