"""The level in Godot's editor: its preview, the nodes that people place on it, and exports while it is open."""

import time

import pytest

import pyrelago.world as api
from pyrelago.editor.export import export_level
from tests.game_project import write_game
from tests.godot.engine import GodotScript, run_script
from tests.support import files_in, with_island_copy, with_plants, world_of

MAIN = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://level/level.tscn" id="1"]
[node name="Main" type="Node3D"]
[node name="Level" parent="." instance=ExtResource("1")]
[node name="Crate" type="Node3D" parent="."]
position = Vector3(5500, 40, -2950)
"""
INHERITED = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://level/level.tscn" id="1"]
[node name="Night" instance=ExtResource("1")]
"""
SCRIPT = """
    var listed = func(vector): return [vector.x, vector.y, vector.z]
    var camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()
    var under = func(node, type): return node.find_children("", type, true, false)
    var ground_at = func(x, z):
        var ray = PhysicsRayQueryParameters3D.create(Vector3(x, 60, z), Vector3(x, 0, z))
        return root.world_3d.direct_space_state.intersect_ray(ray).get("position", Vector3.ZERO).y
    var settle = func():
        await frames(15)
        while not level.is_loaded():
            await process_frame
    var open = func(path):
        EditorInterface.open_scene_from_path(path)
        await frames(2)
        var scene = EditorInterface.get_edited_scene_root()
        level = scene.get_node("Level") if scene.has_node("Level") else scene
        await settle.call()
        return scene
    var save = func(): EditorInterface.save_scene_as(EditorInterface.get_edited_scene_root().scene_file_path, false)
    var changes_when_idle = func():
        for attempt in 10:  # the editor has work of its own after it starts
            RenderingServer.force_draw()
            await frames(40)
            if not RenderingServer.has_changed():
                return false
        return true
    var choose = func(text):
        for menu in under.call(EditorInterface.get_editor_main_screen(), "PopupMenu"):
            for item in menu.item_count:
                if menu.get_item_text(item) == text:
                    menu.id_pressed.emit(menu.get_item_id(item))
        await frames(3)

    await frames(5)
    while EditorInterface.get_resource_filesystem().is_scanning():
        await process_frame
    EditorInterface.set_main_screen_editor("3D")
    var main = await open.call("res://main.tscn")
    result.first = [level.island_name, listed.call(camera.position), camera.far]
    var barn = level.scenes.find("barn-1")
    result.barn = [listed.call(barn.global_position), barn.get("heard")]
    result.drawn = [level.scenery.terrain.near.size(), level.scenery.water.near.values().any(is_instance_valid)]
    result.batches = [level.scenery.props, level.scenery.plants].map(func(part):
        return under.call(part, "MultiMeshInstance3D").size())
    result.outdoors = ["Sea", "Sun"].map(func(part): return level.find_child(part, true, false).visible)
    result.outdoors.append(root.world_3d.fallback_environment != null)
    result.labels = under.call(level, "Label3D").map(func(label): return label.text)
    result.running = [level.time_s, level.net.is_inside_tree(), level.link.is_inside_tree(), level.get_child_count()]
    result.idle = await changes_when_idle.call()
    var plant = under.call(level.scenery.plants, "MultiMeshInstance3D")[0].material_override
    var water = level.scenery.water.far.values()[0].mesh.surface_get_material(0)
    var sea = level.find_child("Sea", true, false).mesh.material
    result.still = [plant, water, sea].map(func(material): return material.shader.code.begins_with("#define TIME "))

    result.floor = [ground_at.call(5040, -2980), ground_at.call(5500, -2950)]
    EditorInterface.get_selection().add_node(main.get_node("Crate"))
    await frames(3)
    await choose.call("Snap Object to Floor")
    for frame in 2:  # the editor snaps in its next physics frame
        await physics_frame
    result.snapped = main.get_node("Crate").position.y
    EditorInterface.get_selection().clear()
    camera.look_at_from_position(Vector3(5040, 200, -2960), Vector3(5340, 10, -2960))
    await settle.call()
    result.looked_at = ground_at.call(5340, -2960)

    var in_range = func():
        return under.call(level.scenery.props, "MultiMeshInstance3D").filter(func(node):
            var away_m = camera.global_position.distance_to(Vector3(5020, 10, -2910))
            var is_in_range = node.visibility_range_begin <= away_m and away_m < node.visibility_range_end
            return is_in_range and node.multimesh.instance_count > 0).size()
    result.in_range = []
    result.misses_m = []
    for projection in ["Orthogonal", "Perspective"]:
        await choose.call(projection)
        EditorInterface.set_main_screen_editor("Script")
        level.get("go_to_island_0").call()
        await settle.call()
        result.in_range.append([camera.projection, in_range.call()])
        result.misses_m.append((Vector3(5040, 10, -2970) - camera.position).cross(camera.basis.z).length())

    var copy = level.duplicate()
    result.copied = copy.get_child_count(true)
    copy.free()
    var buttons = level.get_property_list().filter(func(one): return one.hint == PROPERTY_HINT_TOOL_BUTTON)
    result.buttons = buttons.map(func(one): return one.hint_string)
    level.get(buttons[1].name).call()
    await settle.call()
    result.second = [level.island_name, listed.call(camera.position)]
    save.call()

    var own = await open.call("res://level/level.tscn")
    var well = Node3D.new()
    well.name = "Well"
    own.add_child(well)
    well.owner = own
    save.call()
    await open.call("res://night.tscn")
    result.inherited = [level.island_name, level.has_node("Well")]
    save.call()
    EditorInterface.close_scene()
    await open.call("res://game/game.tscn")
    save.call()
    await open.call("res://main.tscn")
    result.back = [level.island_name, under.call(root, "Label3D").size()]

    printerr("READY TO EXPORT")
    while level.height_at(5040, -2980) < 11:
        await process_frame
    level.get("go_to_island_0").call()
    await settle.call()
    result.refreshed = ground_at.call(5040, -2980)
"""


def farm(height_m):
    world = with_plants(world_of((17, 81), 8.0, (5000, -3000), height=height_m), 20, within=(80, 0, 170, 30))
    world = with_island_copy(world, "Far, away", (-4000, 2000))
    first = world.islands[0].name
    barn = api.Placement(name="barn-1", prefab="barn", east_m=60, south_m=60)
    world = api.place_objects(
        world, [barn, api.Placement(name="hay", prefab="hay", east_m=20, south_m=90)], island=first
    )
    world = api.put_marker(world, api.Marker("start", "spawn", 40, 30), island=first)
    world = api.put_modifier(world, api.River(name="brook", points=[(100, 100), (200, 100)], width_m=16), island=first)
    return api.set_prefab_scene(world, "barn", "res://things/barn.tscn")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    export_level(farm(10.0), folder)
    write_game(folder)
    (folder / "main.tscn").write_text(MAIN)
    (folder / "night.tscn").write_text(INHERITED)
    return folder


@pytest.fixture(scope="module")
def found(project):
    """The link's address is not one, which would be an error in the log if the link ran."""
    editor = GodotScript(project, SCRIPT, in_editor=True, arguments=["--link=none"], bare=True)
    deadline = time.monotonic() + 120
    while editor.is_running and not any(word in editor.log for word in ("READY TO EXPORT", "SCRIPT ERROR")):
        if time.monotonic() > deadline:
            break
        time.sleep(0.05)
    exported = export_level(farm(14.0), project)
    return editor.result(60) | {"exported": exported}


def test_a_scene_that_has_the_level_opens_at_its_spawn_with_all_of_it_on_show(found):
    assert found["first"] == [farm(10.0).islands[0].name, pytest.approx([5040, 45, -2900], abs=0.01), 16_000]
    assert found["drawn"] == [2, True]
    assert min(found["batches"]) > 0
    assert found["outdoors"] == [True] * 3
    assert found["labels"] == ["start (spawn)"]


def test_the_games_scenes_are_there_but_neither_their_scripts_nor_the_fire_nor_the_network_runs(found):
    assert found["barn"] == [[5060, 10, -2940], None]
    assert found["running"] == [0, False, False, 0]


def test_an_idle_editor_has_nothing_to_draw(found):
    assert (found["idle"], found["still"]) == (False, [True] * 3)


def test_the_ground_collides_near_the_camera_where_it_looks_and_under_what_is_selected(found):
    assert found["floor"] == pytest.approx([10, 0], abs=0.01)
    assert [found["snapped"], found["looked_at"]] == pytest.approx([10, 10], abs=0.01)


def test_objects_are_drawn_once_in_an_orthogonal_view_and_after_it(found):
    assert found["in_range"] == [[1, 1], [0, 1]]


def test_a_button_sends_the_camera_to_each_island_and_each_tab_keeps_its_own(found):
    first = farm(10.0).islands[0].name
    assert found["buttons"] == [f"Go to {first},Camera3D", "Go to Far away,Camera3D"]
    assert max(found["misses_m"]) < 1
    island, (x, _, z) = found["second"]
    assert (island, -4000 <= x <= -3360, 2000 <= z <= 2128) == ("Far, away", True, True)
    assert found["inherited"] == [first, True]
    assert found["back"] == ["Far, away", 1]


def test_nothing_of_the_preview_is_saved_or_copied(found, project):
    assert found["copied"] == 0
    for name, nodes in ("main", 3), ("night", 1), ("level/level", 2):
        text = (project / f"{name}.tscn").read_text()
        assert ("uid://" in text, text.count("[node "), "sub_resource" in text) == (True, nodes, False)
        assert "go_to" not in text


def test_an_export_shows_at_once_and_keeps_peoples_nodes_without_a_word(found, project):
    assert found["refreshed"] == pytest.approx(14, abs=0.01)
    assert (found["exported"].kept, found["exported"].notes) == ((), ())
    assert "unique_id" in (project / "game/game.tscn").read_text()
    before = files_in(project)
    assert export_level(farm(14.0), project, overwrite=True).changed == 0
    assert files_in(project) == before
    body = """
        var main = load("res://main.tscn").instantiate()
        root.add_child(main)
        result.nodes = [main.has_node("Level/Well"), main.get_node("Crate").position.y]
        result.height = main.get_node("Level").height_at(5040, -2980)
    """
    assert run_script(project, body, bare=True) == {"nodes": [True, pytest.approx(10, abs=0.01)], "height": 14}
