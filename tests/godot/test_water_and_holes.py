"""Holes, rivers and lakes in real Godot: in one launch of the small game, linked to a real session."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from pyrelago.fire import burn
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import Lake, River, put_modifier, remove_modifier
from pyrelago.world.core.arrays import box_blur, sample_bilinear
from pyrelago.world.terrain.surface import interpolate_heights
from tests.editor.games import Editor
from tests.godot.engine import GodotScript, decode_floats, export_project, grid_as_json, run_script
from tests.support import GRASS, ROCK, scenario_at, with_holes, with_plants, world_of

ORIGIN = np.array([-300.0, 500.0])
SPACING_M = 4.0
ROWS, COLUMNS = np.indices((40, 330))
"""Three regions. The river, the lake and a hole lie near the first border, at 512 m."""
VIEW = (320, 0, 320, 156)
"""The west, north, width and depth of the pictures, which have a pixel to a metre."""
HOLE = ((ROWS // 4 == 3) & (COLUMNS >= 142) & (COLUMNS < 147)) | ((ROWS // 8 == 2) & (COLUMNS == 144))
HOLE |= (ROWS == 34) & (COLUMNS == 90)
IN_HOLE, BESIDE_HOLE = (576, 54), (563, 54)
RIVER = River(name="river", points=[(500, 0), (516, 80), (508, 156)], width_m=14, depth_m=2)
LAKE = Lake(name="lake", points=[(340, 20), (440, 20), (440, 110), (340, 110)], depth_m=3)

SCRIPT = """
    root.size = Vector2i(given.view[2], given.view[3])
    RenderingServer.render_loop_enabled = false
    var game = load("res://game/game.tscn").instantiate()
    root.add_child(game)
    for part in ["Sight", "Words"]:
        game.get_node(part).hide()
    level = game.get_node("Level")
    level.sun = level.Outdoors.Presence.OFF
    level.sea = level.Outdoors.Presence.OFF
    level.auto_advance = false
    var player = game.get_node("Player")
    var at = func(place, y = 0.0): return Vector3(given.grid.west + place[0], y, given.grid.north + place[1])
    var land = func():
        var found = {"water": [], "holes": [], "hit": []}
        var rocks = level.find_children("", "StaticBody3D", true, false).filter(
            func(body): return body.has_meta("species"))
        for place in given.places.map(at):
            var ray = PhysicsRayQueryParameters3D.create(place + 99 * Vector3.UP, place)
            ray.exclude = (rocks + [player]).map(func(body): return body.get_rid())
            found.water.append(maxf(level.land.water_height_at(place.x, place.z), -1))
            found.holes.append(level.land.is_hole(place.x, place.z))
            found.hit.append(root.world_3d.direct_space_state.intersect_ray(ray).get("position", place).y)
        return found
    var above = Camera3D.new()
    root.add_child(above)
    above.projection = Camera3D.PROJECTION_ORTHOGONAL
    above.size = given.view[3]
    above.rotation_degrees.x = -90
    var middle = [given.view[0] + given.view[2] / 2, given.view[1] + given.view[3] / 2]
    var plain = Environment.new()
    plain.background_mode = Environment.BG_COLOR
    plain.background_color = Color.RED
    plain.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
    plain.ambient_light_color = Color.WHITE
    var blue = StandardMaterial3D.new()
    blue.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
    blue.albedo_color = Color.BLUE
    above.environment = plain
    var picture = func(title, viewer, height_m):
        above.make_current()
        await camera_at(at.call(viewer, 50))
        level.scenery.plants.hide()
        level.set_process(false)
        above.position = at.call(middle, height_m)
        await frames(1)
        RenderingServer.force_draw()
        root.get_texture().get_image().save_png(given.folder.path_join(title + ".png"))
        level.set_process(true)
        var water = level.scenery.water
        result[title] = [water.near.values().filter(is_instance_valid).size(), water.far.values().filter(
            func(surface): return surface.visible).size()]

    level.play_scenario("test")
    level.advance(3000.0)
    result.arrivals = arrivals(given.grid)
    level.reset()

    var stand_in = Node3D.new()
    root.add_child(stand_in)
    stand_in.position = at.call([420, 80])
    level.add_player(stand_in)
    player.stand_at(at.call(given.beside), 0.0)
    await picture.call("own", [550, 80], 150)
    above.size = given.view[3] / 20.0
    above.position = at.call([516, 80], 60)
    await frames(1)
    for moment in 3:
        RenderingServer.force_draw(true, 0.1)
        root.get_texture().get_image().save_png(given.folder.path_join("ripples %d.png" % moment))
    above.size = given.view[3]
    result.land = land.call()
    result.plants = []
    for chunk in level.scenery.plants.chunks.values():
        for batch in chunk.get_children():
            var buffer = batch.multimesh.buffer
            for first in range(0, buffer.size(), 12):
                result.plants.append([chunk.position.x + buffer[first + 3], chunk.position.z + buffer[first + 11]])

    result.balls = await drop_balls.call()
    player.position = at.call(given.inside, player.position.y + 1)
    result.lowest = INF
    for tick in 500:
        await physics_frame
        result.lowest = minf(result.lowest, player.position.y)
        if -20 < player.position.y and player.position.y < 0:
            player.position.x = at.call([600, 0]).x  # on, under the ground
    result.back = [player.position.x, player.position.z]
    player.stand_at(at.call([390, 60]), 0.0)
    await frames(60)
    result.afloat = player.position.y

    level.water_material = blue
    level.darken_holes = false
    await picture.call("near", [550, 80], 150)
    await picture.call("coarse", [550, 80], 600)
    await picture.call("far", [1900, 80], 600)

    level.link.open(given.address)
    await level.link.synced
    result.is_edited_at_first = level._fires.is_edited
    player.stand_at(at.call(given.beside), 0.0)
    await camera_at(at.call([550, 80], 50))
    print("edit")
    await level.link.synced
    await picture.call("edited", [550, 80], 150)
    result.edited_land = land.call()
    await picture.call("edited far", [1900, 80], 600)
"""
BALLS = """
    var drop_balls = func():
        var balls = [given.inside, given.beside].map(func(place):
            var ball = RigidBody3D.new()
            var collider = CollisionShape3D.new()
            collider.shape = SphereShape3D.new()
            ball.add_child(collider)
            ball.lock_rotation = true
            ball.collision_layer = 2
            ball.position = Vector3(given.grid.west + place[0], 0, given.grid.north + place[1] + 2)
            ball.position.y = level.height_at(ball.position.x, ball.position.z) + 1
            root.add_child(ball)
            return ball)
        for tick in 120:
            await physics_frame
        return balls.map(func(ball):
            ball.queue_free()
            return ball.position.y - level.height_at(ball.position.x, ball.position.z))
"""


@pytest.fixture(scope="module")
def world():
    """Grass lies on both banks, with rock beyond, and it is lit on the west one."""
    height = 30 - ROWS / 8 + np.random.default_rng(0).uniform(0, 0.3, ROWS.shape)
    material = np.where(abs(COLUMNS - 128) < 14, GRASS, ROCK)
    world = world_of(ROWS.shape, SPACING_M, tuple(ORIGIN), height=height, material=material)
    world = with_plants(world, 400, species=("granite",), within=(480, 30, 600, 100))
    world = with_holes(put_modifier(put_modifier(world, RIVER), LAKE), HOLE)
    world = replace(world, presentation=world.presentation.replace(near_m=1, middle_m=2, far_m=3, scan_m=16))
    return world.with_scenario(scenario_at(tuple(np.add(ORIGIN, (470, 80))), wind=(2, 90)))


def edit(world):
    """Move the river and the hole, and take the lake away."""
    river = world.island().stack.named("river")
    world = put_modifier(world, river.replace(points=[(440, 0), (470, 156)]))
    return with_holes(remove_modifier(world, "lake"), np.s_[25:29, 134:138])


@pytest.fixture(scope="module")
def places():
    """Anywhere, and a fortieth of a sample to each side of the holes' straight edges, and round their corners."""
    scattered = np.random.default_rng(1).uniform((330, 0), (630, 156), (900, 2))
    steps = SPACING_M / 2 + np.array([-0.1, 0.1])
    offsets = np.dstack(np.meshgrid(*[np.r_[steps, -steps, 0, 1.05, 1.3]] * 2)).reshape(-1, 1, 2)
    return np.vstack([scattered, (np.argwhere(HOLE)[:, ::-1] * SPACING_M + offsets).reshape(-1, 2)])


@pytest.fixture(scope="module")
def project(world, tmp_path_factory):
    return export_project(world, tmp_path_factory.mktemp("water and holes"))


@pytest.fixture(scope="module")
def given(world, places):
    grid = grid_as_json(world.island().grid)
    return {"grid": grid, "places": places.tolist(), "inside": IN_HOLE, "beside": BESIDE_HOLE, "view": VIEW}


@pytest.fixture(scope="module")
def found(world, project, given):
    workers = WorkerPool()
    editor = Editor(workers, world)
    options = {"folder": str(project), "address": editor.link.address, "flags": ("--fixed-fps", "60")}
    script = GodotScript(project, BALLS + SCRIPT, drawn=True, bare=True, **options, **given)
    try:
        editor.until(lambda: "edit" in script.log or "ERROR" in script.log, 200)
        editor.edit(edit)
        editor.until(lambda: not script.is_running or "ERROR" in script.log, 200)
        return script.result()
    finally:
        script.stop()
        editor.link.close()
        workers.close()


def land_at(island, places):
    """Return the editor's ground, its water and its holes at some places."""
    columns, rows = np.moveaxis(places, -1, 0) / SPACING_M
    holes = sample_bilinear(island.holes.read().astype(float), rows, columns) > 0.5
    return interpolate_heights(island.height, rows, columns), interpolate_heights(island.water, rows, columns), holes


def check_land(island, places, land):
    ground, water, holes = land_at(island, places)
    assert land["holes"] == holes.tolist()
    assert land["hit"] == pytest.approx(np.where(holes, 0, ground), abs=0.01)
    assert land["water"] == pytest.approx(np.where(water > ground, water, -1), abs=0.001)
    assert (water > ground).sum() > 25
    assert holes.any()


def picture(project, title):
    return np.asarray(Image.open(project / f"{title}.png").convert("RGB")).astype(int)


def check_picture(island, pixels, shore_m):
    """Water is the game's blue, and the red of the background shows through holes."""
    west, north, width, depth = VIEW
    ground, water, holes = land_at(
        island, np.dstack(np.meshgrid(np.arange(width) + west, np.arange(depth) + north)) + 0.5
    )
    is_water, is_open = ((pixels == colour).all(2) for colour in ((0, 0, 255), (255, 0, 0)))
    assert (is_open == holes).all()
    assert is_water[box_blur(water <= ground, min(shore_m, 4)) == 0].all()
    assert not is_water[box_blur(water > ground, shore_m) == 0].any()


def test_a_ball_falls_through_a_hole_and_rests_on_the_ground_beside_it(found):
    inside, beside = found["balls"]
    assert inside < -10
    assert beside == pytest.approx(0.5, abs=0.03)


def test_so_it_does_under_jolt(project, given, found):
    (project / "override.cfg").write_text('[physics]\n3d/physics_engine="Jolt Physics"\n')
    body = """
    await camera_at(Vector3(given.grid.west + given.inside[0], 50, given.grid.north + given.inside[1]))
    result.balls = await drop_balls.call()
    result.is_jolt = root.world_3d.direct_space_state.get_class().begins_with("Jolt")
    """
    jolt = run_script(project, BALLS + body, flags=("--fixed-fps", "60"), **given)
    assert jolt == {"balls": [pytest.approx(found["balls"][0], abs=1), pytest.approx(0.5, abs=0.03)], "is_jolt": True}


def test_the_water_the_holes_and_their_collision_are_where_the_editor_has_them(world, places, found):
    check_land(world.island(), places, found["land"])


@pytest.mark.parametrize(("title", "shore_m"), [("near", 1), ("coarse", 1), ("far", 7)])
def test_they_are_drawn_there_at_every_level_of_detail(world, project, found, title, shore_m):
    check_picture(world.island(), picture(project, title), shore_m)


def test_surfaces_stream_with_their_regions(found):
    assert (found["near"], found["far"]) == ([2, 0], [0, 2])


def test_the_rivers_ripples_drift_downstream(project, found):
    """The pictures are 0.1 s apart, with 20 pixels to a metre. Their differences leave out the bed."""
    first, second = np.diff([picture(project, f"ripples {moment}")[:, 100:220, 1] for moment in range(3)], axis=0)
    steps = [(south, east) for south in range(-8, 9) for east in range(-8, 9)]
    south, east = max(steps, key=lambda step: (np.roll(first, step, (0, 1)) * second).sum())
    assert 2 <= south <= 6
    assert abs(east) <= 1


def test_the_small_games_holes_are_dark(project, found):
    assert ((picture(project, "own").max(2) < 80) == (picture(project, "near") == (255, 0, 0)).all(2)).all()


def test_no_plant_stands_in_the_water_or_over_a_hole(world, found):
    plants = np.unique(found["plants"], axis=0) - ORIGIN
    ground, water, _ = land_at(world.island(), plants)
    holes = HOLE[tuple(np.rint(plants[:, ::-1].T / SPACING_M).astype(int))]
    assert 250 < len(plants) < 370
    assert not (holes | (water > ground)).any()


def test_a_fire_stops_at_the_river_as_in_the_editor(world, found):
    arrivals = decode_floats(found["arrivals"], *ROWS.shape)
    assert np.array_equal(arrivals, burn(world, world.scenarios[0], until_s=3000).arrival)
    assert np.isfinite(arrivals[:, 116:121]).all()
    assert np.isinf(arrivals[:, 129:]).all()
    assert np.isfinite(burn(remove_modifier(world, "river"), world.scenarios[0], until_s=3000).arrival[:, 135]).all()


def test_the_player_falls_through_a_hole_is_put_back_and_swims_in_a_lake(world, found):
    assert found["lowest"] < -95
    assert found["back"] == pytest.approx(ORIGIN + BESIDE_HOLE, abs=0.1)
    assert found["afloat"] == pytest.approx(world.island().water.value(15, 97) - 1, abs=0.1)


def test_they_follow_edits_over_the_live_link(world, places, project, found):
    island = edit(world).island()
    assert not found["is_edited_at_first"]
    check_land(island, places, found["edited_land"])
    check_picture(island, picture(project, "edited"), 1)
    check_picture(island, picture(project, "edited far"), 7)
