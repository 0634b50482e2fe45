"""The land in real Godot: its heights, plants and objects, its streaming, and the packed game."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from pyrelago.world import Placement, import_model, place_objects
from pyrelago.world.terrain.surface import heights_at, interpolate_heights
from pyrelago.world.vegetation.plants import unpack_chunk
from tests.godot.engine import decode_floats, export_project, run_godot_editor, run_script
from tests.support import rough_world, scenario_at, with_island_copy, with_placements, with_plants
from tests.textured_art import RED, write_card

ORIGIN = (-310.0, 1200.0)
SHAPE = (200, 330)
NAMES = ['say "hi"\\n', "=1+1 [node] %s $HOME", "火事 пожар"]


@pytest.fixture(scope="module")
def world():
    """It spans two regions, has no symmetry, and is rough enough that two triangles a cell would miss by decimetres."""
    rough = rough_world(3, SHAPE).island()
    height = rough.height.read() + 6 + np.random.default_rng(0).uniform(0, 1, SHAPE)
    island = rough.blank(replace(rough.grid, origin=ORIGIN), NAMES[0]).with_values(
        height=height, flammability=rough.flammability.read()
    )
    things = [
        ("house", 100, 60, {"turn_deg": 30, "name": NAMES[1]}),
        ("hay", 520, 300, {"lift_m": 2, "name": NAMES[2]}),
    ]
    world = with_placements(with_plants(replace(rough_world(3, (2, 2)), islands=(island,)), 900), *things)
    return with_island_copy(world, "twin", (3000, 0)).with_scenario(
        scenario_at((ORIGIN[0] + 100, ORIGIN[1] + 60), name="../a/b")
    )


@pytest.fixture(scope="module")
def project(world, tmp_path_factory):
    return export_project(world, tmp_path_factory.mktemp("land"))


HEIGHTS = """
    result.asked = []
    result.hit = []
    result.flammability = []
    for at in given.places:
        result.asked.append(level.height_at(at[0], at[1]))
        result.flammability.append(level.flammability_at(at[0], at[1]))
        await physics_frame
        var ray = PhysicsRayQueryParameters3D.create(Vector3(at[0], 200, at[1]), Vector3(at[0], -200, at[1]))
        result.hit.append(root.world_3d.direct_space_state.intersect_ray(ray).position.y)
"""


def check_heights(world, project):
    island = world.island(NAMES[0])
    random = np.random.default_rng(1)
    borders = [(0.01, 0.01), (657.99, 397.99), (511.3, 77.7), (512.4, 200.1), (31.99, 32.01)]
    places = np.vstack([borders, random.uniform((130, 0), (500, 398), (60, 2))])
    found = run_script(project, HEIGHTS, places=(places + ORIGIN).tolist())
    expected = interpolate_heights(island.height, *(places[:, ::-1].T / 2))
    assert found["asked"] == pytest.approx(expected, abs=1e-4)
    assert found["hit"] == pytest.approx(expected, abs=0.01)
    assert found["flammability"] == pytest.approx(island.flammability.at(*np.rint(places[:, ::-1].T / 2).astype(int)))


def test_heights_match_by_query_and_by_physics_ray_with_no_camera(world, project):
    check_heights(world, project)


PLANTS = """
    await camera_at(Vector3(given.x, 40, given.z))
    result.plants = []
    for chunk in level.scenery.plants.chunks.values():
        for batch in chunk.get_children():
            if batch.visibility_range_begin == 0:
                var buffer = Marshalls.raw_to_base64(batch.multimesh.buffer.to_byte_array())
                result.plants.append([batch.get_meta("prototype"), chunk.position.x, chunk.position.z, buffer])
    result.props = level.scenery.props.get_children().map(func(node): return Array(node.multimesh.buffer))
    result.props_at = [level.scenery.props.position.x, level.scenery.props.position.z]
"""


def check_plants_and_objects(world, project):
    island = world.island(NAMES[0])
    found = run_script(project, PLANTS, x=ORIGIN[0] + 329, z=ORIGIN[1] + 200)
    rows = []
    for prototype, west, north, buffer in found["plants"]:
        for matrix in decode_floats(buffer, -1, 3, 4):
            x, y, z = matrix[:, 3]
            east = matrix[:, 0]
            assert np.linalg.det(matrix[:, :3]) > 0
            rows.append((x + west - ORIGIN[0], z + north - ORIGIN[1], y, east[0], east[2], prototype))
    plants = np.concatenate([unpack_chunk(key, chunk.read()) for key, chunk in island.plants.chunks.items()])
    x, z = plants["x"].astype(float), plants["z"].astype(float)
    expected = zip(
        x, z, heights_at(island, x, z), np.cos(plants["turn"]), np.sin(plants["turn"]), plants["prototype"], strict=True
    )
    assert np.array(sorted(rows)) == pytest.approx(np.array(sorted(expected)), abs=1e-3)

    house, hay = (np.reshape(buffer[:12], (3, 4)) for buffer in sorted(found["props"], key=lambda one: one[3]))
    grounds_m = heights_at(island, np.array([100, 520]), np.array([60, 300]))
    assert tuple(found["props_at"]) == ORIGIN
    assert [*house[:, 3], *hay[:, 3]] == pytest.approx([100, grounds_m[0], 60, 520, grounds_m[1] + 2, 300])
    assert house[:, 0] == pytest.approx((np.cos(np.pi / 6), 0, 0.5))  # its east side has turned to the south


def test_every_plant_and_object_is_in_place(world, project):
    check_plants_and_objects(world, project)


def test_the_editor_imports_it_cleanly_and_the_packed_game_has_all_of_it(world, tmp_path):
    with_card = import_model(world, "prop", write_card(tmp_path / "card.glb"))
    with_card = place_objects(with_card, [Placement(name="card", prefab="card", east_m=9, south_m=9)], island="twin")
    project = export_project(with_card, tmp_path / "project")
    pack = tmp_path / "game.pck"
    run_godot_editor(project, "--export-pack", "Linux", pack)
    shutil.rmtree(project)
    check_heights(world, pack)
    check_plants_and_objects(world, pack)
    body = """
        level.play_scenario("../a/b", true)
        level.advance(30.0)
        result.objects = level.object_ignitions()
        await camera_at(Vector3(3009, 40, 9))
        var material = level.scenery.props.get_child(0).material_override
        result.texel = material.get_shader_parameter("colour_map").get_image().get_pixel(0, 0).to_html(false)
        var ground = level.scenery.terrain.near.values()[0].get_child(0).material_override
        result.ground_side = ground.get_shader_parameter("patterns").get_width()
        result.uniforms = material.shader.get_shader_uniform_list().map(func(one): return one.name)
    """
    found = run_script(pack, body)
    assert f"{NAMES[1]}/floor" in found["objects"]
    assert found["texel"] == bytes(RED).hex()
    assert "surface_roughness" in found["uniforms"]
    assert found["ground_side"] == 512


def test_two_levels_load_at_once_and_one_answers_before_it_is_in_the_tree(project):
    body = """
        var other = load("res://level/level.tscn").instantiate()
        result.heat = other.heat_at(Vector3(0, 10, 1300))
        other.add_player(null)
        root.add_child(other)
        await camera_at(Vector3(0, 40, 1300))
        while not other.is_loaded():
            await process_frame
        result.regions = other.scenery.terrain.near.size()
    """
    assert run_script(project, body) == {"heat": 0, "regions": 2}


def test_names_stay_text_and_out_of_file_names(project):
    body = """
        result.names = [level.island_names(), level.scenario_names(), level._fires.islands[0].objects.ids[-1]]
    """
    assert run_script(project, body)["names"] == [[NAMES[0], "twin"], ["../a/b"], NAMES[2]]
    assert all(path.name.replace("_", "").replace("-", "").replace(".", "").isalnum() for path in project.rglob("*"))


def test_plants_stream_within_400_m_and_travel_drops_the_island(project):
    body = """
        await camera_at(Vector3(given.x, 40, given.z))
        result.west = level.scenery.plants.chunks.keys().map(func(key): return [key.x, key.y])
        await camera_at(Vector3(given.x + 655, 40, given.z))
        result.east = level.scenery.plants.chunks.keys().map(func(key): return [key.x, key.y])
        var old = weakref(level.scenery)
        result.held = [level._fires.islands[0].regions.size()]
        await camera_at(level.travel("twin"))
        result.held.append(level._fires.islands[0].regions.size())
        result.after = [old.get_ref() == null, level.scenery.island.name, level.travel("nowhere").is_finite()]
    """
    found = run_script(project, body, x=ORIGIN[0] + 1, z=ORIGIN[1] + 1)

    def within(x, reach_m):
        gaps = np.maximum(abs(np.indices((6, 4)).T * 128 + 64 - (x, 1)) - 64, 0)
        return {(column, row) for row, column in np.argwhere(np.linalg.norm(gaps, axis=2) <= reach_m).tolist()}

    assert set(map(tuple, found["west"])) == within(1, 400)
    assert within(656, 400) - {(5, 3)} <= set(map(tuple, found["east"])) <= within(656, 432)
    assert (found["held"], found["after"]) == ([2, 0], [True, "twin", False])


def test_a_wall_stops_a_ray_until_it_falls(world, project):
    body = """
        await camera_at(Vector3(given.x, given.y + 20, given.z))
        var above = root.get_camera_3d().position
        var ray = PhysicsRayQueryParameters3D.create(above, above + 99 * Vector3.DOWN)
        result.heights = []
        for step in 3:
            level.reset()
            if step == 1:
                level.detonate(given.x, given.z, 12.0)
                level.advance(900.0)
            await frames(3)
            await physics_frame
            result.heights.append(root.world_3d.direct_space_state.intersect_ray(ray).position.y - given.y)
    """
    ground_m = float(heights_at(world.island(NAMES[0]), np.array([101.0]), np.array([60.0]))[0])
    standing, fallen, again = run_script(project, body, x=ORIGIN[0] + 101, y=ground_m, z=ORIGIN[1] + 60)["heights"]
    assert standing == again > 3
    assert fallen == pytest.approx(0, abs=0.01)
