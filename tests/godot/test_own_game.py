"""The level inside a studio's own game, from the link to the enemy's arrival, in real Godot."""

import numpy as np
import pytest
from PIL import Image

import pyrelago.world as api
from tests.commands import pyrelago
from tests.godot.engine import run_script
from tests.godot.small_game import START_GAME, write_small_game
from tests.support import GRASS, ROCK, plants_of, scenario_at, with_placements, with_plants, world_of

Z, X = 2.0 * np.indices((56, 81))
OAK, BARN, FIRE = (30, 20), (70, 46), (76, 58)
MARKERS = {"spawn": (22, 20), "enemy": (25, 58), "goal": (130, 58)}
SCRIPT = """
    RenderingServer.render_loop_enabled = false
    root.size = Vector2i(given.size[0], given.size[1])
    player.get_node("Eyes").clear_current(false)
    var goal = level.markers("goal")[0]
    level.navigation.add_agent(goal)
    await frames(2)
    while not (level.is_loaded() and level.navigation.is_baked()):
        OS.delay_msec(1)
        await process_frame
    for frame in 20:
        OS.delay_msec(5)
        await physics_frame

    player.walk = Vector3(6, 0, 0)
    for tick in 120:
        await physics_frame
    player.walk = Vector3.ZERO
    result.player = [player.position.x, player.position.z]
    result.met = range(player.get_slide_collision_count()).map(func(index):
        return player.get_slide_collision(index).get_collider().get_meta("species", ""))

    var start = enemy.position
    result.walks = []
    for baked in [true, false]:
        level.play_scenario("test", baked)
        level.advance(40.0)
        enemy.position = start
        var walk = {"heat": 0.0, "straight_heat": 0.0}
        for share in 100:
            walk.straight_heat = maxf(walk.straight_heat, level.heat_at(start.lerp(goal.position, share / 100.0)))
        walk.status = await enemy.go_safely_to(goal.global_position)
        for tick in 3000:
            await physics_frame
            level.advance(1.0 / Engine.physics_ticks_per_second)
            walk.heat = maxf(walk.heat, level.heat_at(enemy.position))
            if not enemy.waypoints:
                break
        walk.short_m = enemy.position.distance_to(goal.global_position)
        result.walks.append(walk)
    result.barn_heard_s = level.scenes.find("barn-1").ignited_s
    result.barn_caught_s = level.object_ignitions().values()[0]

    player.position = Vector3(52, 10, 60)
    player.look_at(Vector3(70, 10, 50))
    level.frame_budget_ms = 1000.0
    player.get_node("Eyes").make_current()
    await camera_at(1.6 * Vector3.UP)
    await frames(90)
    for frame in given.drawn_frames:
        await process_frame
        RenderingServer.force_draw(true, 1.0 / 30.0)
    root.get_texture().get_image().save_png(given.picture)
"""


def test_a_studios_game_has_the_level_with_its_own_barn_flames_player_and_enemy(tmp_path):
    world = world_of(X.shape, material=np.where((X > 40) & (X < 115), GRASS, ROCK))
    world = with_plants(with_placements(world, ("barn", *BARN)), 1, species=("oak",), within=(*OAK, *OAK))
    for kind, place in MARKERS.items():
        world = api.put_marker(world, api.Marker(kind, kind, *place))
    api.save_world(world.with_scenario(scenario_at(FIRE, (*BARN, 10), wind=(2, 0))), tmp_path / "world")
    game = write_small_game(tmp_path / "game")
    world = api.link_godot_project(api.open_world(tmp_path / "world"), game)
    api.save_world(api.set_prefab_scene(world, "barn", "res://barn.tscn"), tmp_path / "world")
    assert pyrelago("export", tmp_path / "world").stderr == ""

    view = {"picture": str(tmp_path / "flames.png"), "size": (160, 90), "drawn_frames": 3}
    found = run_script(game, START_GAME + SCRIPT, bare=True, drawn=True, flags=("--fixed-fps", "60"), **view)

    assert found["barn_heard_s"] == pytest.approx(found["barn_caught_s"])
    red, _, blue = np.moveaxis(np.asarray(Image.open(view["picture"]).convert("RGB"), int), -1, 0)
    assert ((blue > 200) & (blue > red + 80)).mean() > 0.01, "only the game's flames are blue"
    assert "oak" in found["met"]
    assert 0.5 < plants_of(world)["x"][0] - found["player"][0] < 1.2
    for walk in found["walks"]:
        assert walk["straight_heat"] > 0.5
        assert (walk["status"], walk["heat"]) == ("safe", 0)
        assert walk["short_m"] < 1.5
