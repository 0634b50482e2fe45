"""A level in a team's own game, whose scenes stand for its objects, plants and markers. It runs from a pack."""

import shutil

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.godot.encoding import write_resource
from pyrelago.editor.export.godot.objects import objects_data
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.fire import burn
from pyrelago.world.core.progress import no_progress
from pyrelago.world.io.godot.labelled_box import labelled_box_glb
from tests.commands import pyrelago
from tests.game_project import BARN_BOUNDS, meshes_of, write_game
from tests.godot import engine
from tests.mesh_files import bounds
from tests.support import files_in, plants_of, with_placements, with_plants, world_of

ORIGIN = 1000, -300
MOTTO = '"]\n[node name="x"] %s {0}'
PROPERTIES = {"cattle": 12, "price": 3, "motto": MOTTO, "team": "red", "locked": True, "floors": "many"}
PROPERTIES |= {"script": "res://x.gd", "two words": 1.5}

SCRIPT = """
    var scenes = level.scenes
    var listed = func(vector): return [vector.x, vector.y, vector.z]
    var drawn = func(parent):
        var found = []
        for node in parent.find_children("", "MultiMeshInstance3D", true, false):
            var stride = 20 if node.multimesh.use_custom_data else 12
            for at in range(0, node.multimesh.instance_count * stride, stride):
                var place = Vector2(node.multimesh.buffer[at + 3], node.multimesh.buffer[at + 11])
                found.append([node.global_position.x + place.x, node.global_position.z + place.y])
        return found
    var hit = func(x, z):
        var ray = PhysicsRayQueryParameters3D.create(Vector3(1000 + x, 60, z - 300), Vector3(1000 + x, 0, z - 300))
        return root.world_3d.direct_space_state.intersect_ray(ray).position.y
    var trees = func():
        return scenes.get_children().filter(func(node): return not node.get_meta("pyrelago").has("name"))
    var visit = func(x):
        await camera_at(Vector3(1000 + x, 12, -260))
        await frames(2)
        await physics_frame

    await visit.call(40)
    var barn = scenes.find("barn-1")
    result.at_ready = barn.at_ready
    result.meta = Array(barn.get_meta_list()).map(func(key): return [key, barn.get_meta(key)]).slice(1)
    result.properties = barn.get_meta("pyrelago").properties
    result.barn_point = listed.call(barn.global_transform * Vector3(1, 0, 0))
    result.chest = [listed.call(scenes.find("chest").global_transform * Vector3(0, 0, 1)), scenes.find("chest").cattle]
    result.imported = listed.call(scenes.find("shed-1").get_node("Walls").global_position)
    result.absent = ["barn-2", "hay-1", "crates-1"].map(scenes.find)
    result.props = drawn.call(level.scenery.props)
    result.plants = drawn.call(level.scenery.plants)
    var bodies = level.find_children("", "StaticBody3D", true, false)
    result.trunks = bodies.any(func(body): return body.has_meta("species"))
    result.trees = trees.call().map(func(node): return listed.call(node.global_position))
    result.hits = [hit.call(40, 40), hit.call(20, 100), hit.call(40, 100)]

    level.play_scenario("test")
    for second in range(2, 900, 2):
        level.advance(2.0)
        scenes.advance(PackedVector3Array([root.get_camera_3d().position]))
    await frames(20)
    result.heard = barn.heard
    result.hottest = barn.hottest
    result.ground = ([scenes.find("chest")] + trees.call()).map(func(node):
        return [node.heard.map(func(one): return one[0]), level.arrival_at(node.position.x, node.position.z) < INF])

    await visit.call(440)
    result.far = [is_instance_valid(barn), scenes.find("barn-2").heard, trees.call().size()]
    result.far_props = drawn.call(level.scenery.props)
    await visit.call(40)
    result.late = scenes.find("barn-1").heard
    level.reset()
    await frames(20)
    await visit.call(40)
    result.after_reset = scenes.find("barn-1").heard

    var chest = scenes.find("chest")
    var prefab_scenes = level.settings.prefab_scenes
    level.link.edits.apply_piece("settings", "edited", {"prefab_scenes": {}})
    await visit.call(40)
    result.edited = [scenes.find("barn-1"), scenes.find("chest") == chest, hit.call(40, 40) > 13]
    result.edited_props = drawn.call(level.scenery.props)

    level.link.edits.apply_piece("settings", "as before", {"prefab_scenes": prefab_scenes})
    await visit.call(40)
    level.douse(1100, -200, 1)
    level.link.edits.apply_piece(given.objects_piece, "razed", load(given.razed).get_meta("data"))
    await visit.call(40)
    result.razed = [scenes.find("barn-1"), scenes.find("chest") == chest]
"""
BUILD = """
    var farm = Node3D.new()
    var code = GDScript.new()
    code.source_code = given.code
    code.reload()
    farm.set_script(code)
    for part in [load("res://things/barn.tscn").instantiate(), load("res://card.glb").instantiate(), CSGBox3D.new()]:
        part.position.z = 10 * farm.get_child_count()
        farm.add_child(part)
        part.owner = farm
    var packed = PackedScene.new()
    packed.pack(farm)
    ResourceSaver.save(packed, "res://farm.scn", ResourceSaver.FLAG_COMPRESS)
    farm.free()
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = write_game(tmp_path_factory.mktemp("game"))
    (folder / "card.glb").write_bytes(labelled_box_glb("card"))
    return folder


@pytest.fixture(scope="module")
def world(project):
    world = with_plants(world_of((17, 61), 8.0, ORIGIN), 40, species=("oak",), within=(60, 0, 170, 60))
    world = api.import_model(world, "prop", project / "things/barn.tscn", name="Shed", scale=2)
    barns = ("barn", 40, 40, {"properties": PROPERTIES, "turn_deg": 90}), ("barn", 440, 40)
    world = with_placements(world, *barns, ("hay", 20, 100), ("crates", 40, 100), ("shed", 80, 100))
    world = api.put_marker(world, api.Marker("chest", "loot", 60, 20, properties={"cattle": 2.0}, turn_deg=90))
    for prefab, scene in ("barn", "barn"), ("hay", "gone"), ("crates", "menu"):
        world = api.set_prefab_scene(world, prefab, f"res://things/{scene}.tscn")
    world = api.set_species_scene(world, "oak", "res://things/bare.tscn")
    world = api.set_marker_scene(world, "loot", "res://things/bare.tscn")
    ignitions = [api.Ignition(x=ORIGIN[0] + 40, z=ORIGIN[1] + 40, radius_m=30, reach_m=70, time_s=5)]
    return world.with_scenario(api.Scenario(name="test", ignitions=ignitions))


@pytest.fixture(scope="module")
def found(world, project, tmp_path_factory):
    notes = export(world, project, "godot").notes
    pack = tmp_path_factory.mktemp("pack") / "game.pck"
    engine.run_godot_editor(project, "--export-pack", "Linux", pack)
    bare = with_placements(world_of((17, 61), 8.0, ORIGIN), ("hay", 20, 100))
    island = ExportedIsland(bare, bare.island(), ())
    razed = pack.with_name("razed.res")
    write_resource(razed, objects_data(island.conditions, island.flow_map(no_progress)))
    script = engine.GodotScript(pack, SCRIPT, objects_piece=f"islands/{world.island().id}/objects", razed=str(razed))
    result = script.result(expected="WARNING: Pyrelago: the scene")
    return result | {"notes": notes, "warnings": [line for line in script.log.splitlines() if "WARNING" in line]}


def places(listed):
    return {(round(x - ORIGIN[0], 2), round(z - ORIGIN[1], 2)) for x, *_, z in listed}


def test_a_scene_has_its_typed_properties_before_it_is_ready_and_the_rest_as_metadata(found):
    typed = [[12, "int"], [3, "float"], [MOTTO, "String"], ["red", "StringName"], [True, "bool"], [1, "int"]]
    assert found["at_ready"] == typed
    assert found["meta"] == [["floors", "many"], ["script", "res://x.gd"]]
    assert found["properties"] == PROPERTIES
    assert found["chest"][1] == 2


def test_scenes_stand_where_their_things_do_in_place_of_our_meshes_and_colliders(found):
    assert found["barn_point"] == pytest.approx([1040, 10, -259], abs=1e-3)
    assert found["chest"][0] == pytest.approx([1059, 10, -280], abs=1e-3)
    assert found["imported"] == pytest.approx([1080 + 2 * 2, 10 + 2 * 1, -200], abs=1e-3)
    assert places(found["props"]) == {(440, 40), (20, 100), (40, 100)}
    assert places(found["far_props"]) == {(40, 40), (20, 100), (40, 100), (80, 100)}
    assert found["hits"][0] == pytest.approx(11, abs=0.01)


def test_only_the_near_plants_are_scenes_and_the_others_are_our_meshes(world, found):
    plants = plants_of(world)
    everywhere = np.column_stack([plants["x"], plants["z"]]).astype(float)
    is_near = np.hypot(np.hypot(*(everywhere - 40).T), 2) <= 48
    assert 0 < is_near.sum() < len(plants)
    assert not found["trunks"]
    for listed, expected in (found["trees"], everywhere[is_near]), (found["plants"], everywhere[~is_near]):
        assert np.array(sorted(places(listed))) == pytest.approx(np.array(sorted(expected.tolist())), abs=0.02)


def test_the_barn_hears_of_its_fire_once_as_a_whole_and_again_when_it_comes_back(world, found):
    caught_s = min(time_s for id, time_s in burn(world, world.scenarios[0]).objects.items() if id.startswith("barn-1/"))
    events, times_s = zip(*found["heard"], strict=True)
    assert events == ("ignited", "collapsed", "put out")
    assert times_s[0] == pytest.approx(caught_s)
    assert times_s[0] < times_s[1] < times_s[2]
    assert found["hottest"] > 0.9
    assert found["far"] == [False, [], 0]
    assert found["late"] == [[event, pytest.approx(time_s)] for event, time_s in found["heard"]]
    assert found["after_reset"] == []


def test_plants_and_markers_burn_with_the_ground(found):
    assert found["ground"][0][1]
    assert found["ground"][1][1]
    for events, is_burnt in found["ground"]:
        assert events == (["ignited", "put out"] if is_burnt else [])


def test_a_live_edit_swaps_only_the_scenes_that_it_changes(found):
    assert found["edited"] == [None, True, True]
    assert {(40, 40), (80, 100)} < places(found["edited_props"])


def test_a_live_edit_may_remove_an_object_whose_scene_listens_to_a_fire(found):
    assert found["razed"] == [None, True]


def test_a_scene_that_cannot_be_used_gives_one_warning_and_our_own_collider(found):
    missing, mistyped = found["notes"]
    assert missing.startswith("res://things/gone.tscn")
    assert mistyped.startswith("The property 'floors'")
    unfit, gone, menu = sorted(found["warnings"])
    assert "barn.tscn has 'floors' as int, and the level gives a String" in unfit
    assert "gone.tscn is missing" in gone
    assert "menu.tscn has no Node3D" in menu
    assert found["absent"] == [None] * 3
    assert min(found["hits"][1:]) > 11.5


def test_a_binary_scene_comes_in_with_its_origin_and_textures_and_none_of_the_games_code_runs(project, found, tmp_path):
    game = shutil.copytree(project, tmp_path / "game", ignore=shutil.ignore_patterns("addons", "level"))
    trace = tmp_path / "ran"
    code = f'extends Node\nstatic func _static_init():\n\tFileAccess.open("{trace.as_posix()}", FileAccess.WRITE)\n'
    engine.run_script(game, BUILD, code=code)
    trace.unlink()
    (game / "things/listener.gd").write_text(code)
    (game / "project.godot").write_text('config_version=5\n[autoload]\nSpy="*res://things/listener.gd"\n')
    before = files_in(game)
    api.save_world(world_of((9, 9)), tmp_path / "world")
    assert pyrelago("import", tmp_path / "world", "building", game / "farm.scn").stderr == ""
    assert not trace.exists()
    assert files_in(game) == before
    world = api.open_world(tmp_path / "world")
    assert (world.game.godot_project, world.prefabs["farm"].scene) == ("../game", "res://farm.scn")
    barn, card, box = sorted(meshes_of(world, "farm"), key=lambda mesh: mesh.corners[..., 2].mean())
    assert np.array(bounds(barn)) == pytest.approx(np.array(BARN_BOUNDS))
    assert barn.materials[0].colour == pytest.approx((1, 0, 0, 1))
    assert card.materials[0].colour_texture.image.decode()[20, 20, :3] == pytest.approx((0x47, 0x8C, 0xBF), abs=10)
    assert np.array(bounds(box)) == pytest.approx(np.array([(-0.5, -0.5, 19.5), (0.5, 0.5, 20.5)]))

    for file in (game / ".godot/imported").iterdir():
        file.unlink()
    with pytest.raises(api.InputError, match="Open its project in Godot once"):
        api.import_model(world, "prop", game / "farm.scn")
