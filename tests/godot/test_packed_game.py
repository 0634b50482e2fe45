"""A studio's game, run from its pack alone. It uses the add-on's whole interface by name, as C# must."""

import re
import shutil

import numpy as np
import pytest

import pyrelago.world as api
from tests.game_project import write_game
from tests.godot.engine import MANUAL, run_godot_editor, run_script
from tests.godot.small_game import START_GAME, build_small_game
from tests.support import plants_of, scenario_at, with_holes, with_placements, with_plants, world_of

COMPRESSED_TOKENS = 2
"""A preset's `script_export_mode`."""
SILO = """extends Node3D
@export var MaxHealth := 0.0
@export var TeamName := ""
var Heard = []
func FireIgnited(_ago_s): Heard.append("ignited")
func FireBurning(_intensity): Heard.append("burning")
func FireCollapsed(_ago_s): Heard.append("collapsed")
func FirePutOut(_ago_s): Heard.append("put out")
"""
"""With the names that a C# script has."""
SILO_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://silo.gd" id="1"]
[node name="Silo" type="Node3D"]
script = ExtResource("1")
"""
INTERFACE = """
    var parts = {"level": level}
    for part in ["saves", "land", "navigation", "scenes", "net", "link"]:
        parts[part] = level.get(part)
    parts.entities = parts.link.get("entities")
    var called = {}
    var call = func(part, method, arguments = []):
        called[part + "." + method] = true
        return parts[part].callv(method, arguments)
    var documented = func(members):
        return members.filter(func(one): return one.name in given.words)
    var variables = func(part):
        var all = documented.call(parts[part].get_script().get_script_property_list())
        return all.filter(func(one): return one.usage & PROPERTY_USAGE_SCRIPT_VARIABLE)
    var heard = {}
    for part in parts:
        for event in documented.call(parts[part].get_script().get_script_signal_list()):
            parts[part].connect(event.name, func(...values): heard[event.name] = values.map(typeof).map(type_string))
    result.heard = heard
    var listed = func(vector): return [vector.x, vector.y, vector.z]
    var hit = func(from, to):
        return root.world_3d.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
"""
PLAY = """
    result.packed = [FileAccess.file_exists("res://addons/pyrelago/level.gd"), level.get_script().has_source_code()]
    call.call("level", "add_player", [player, 1.0])
    call.call("navigation", "add_agent", [enemy])
    var island = call.call("level", "island_names")[0]
    result.landing = call.call("level", "travel", [StringName(island)]).y
    await camera_at(Vector3(30, 20, 30))
    while not (call.call("navigation", "is_baked") and call.call("level", "is_loaded")):
        await process_frame
    for frame in 5:
        await physics_frame
    var trunk = Vector3(given.trunk[0], 11, given.trunk[1])
    result.trunk = hit.call(trunk + 3 * Vector3.LEFT, trunk).collider.get_meta("species")
    result.far_trees = level.scenery.forests.stands.size()
    result.sea_uniforms = level.find_child("Sea", true, false).mesh.material.shader.get_shader_uniform_list().size()
    result.ground = [call.call("level", "height_at", [5, 5]), call.call("level", "flammability_at", [5, 5])]
    result.hole = [call.call("land", "is_hole", [56, 6]), hit.call(Vector3(56, 20, 6), Vector3(56, 0, 6)).is_empty()]
    result.water = [call.call("land", "water_height_at", [30, 58]), level.height_at(30, 58)]
    var surface = level.scenery.water.near.values()[0].mesh.surface_get_material(0)
    result.water_uniforms = surface.shader.get_shader_uniform_list().size()
    var silo = call.call("scenes", "find", ["barn-1"])
    result.silo = [silo.get("MaxHealth"), silo.get("TeamName")]

    parts.way = call.call("navigation", "safe_path", [Vector3(4, 10, 10), Vector3(40, 10, 10), 4])
    await Signal(parts.way, "finished")
    result.way = [parts.way.get("status"), listed.call(parts.way.get("points")[-1])]

    var lists = {
        "scenario_names": [], "scenario": ["test"], "markers": ["spawn"], "object_info": ["barn-1"], "objects_in": []
    }
    result.lists = lists.keys().map(func(method):
        var answer = call.call("level", method, lists[method])
        return [type_string(typeof(answer)), not answer.is_empty()])
    level.set("flame_near", load("res://things/bare.tscn"))
    result.started = [
        call.call("level", "play_scenario", ["test"]),
        call.call("level", "detonate", [30, 30, 10]),
        call.call("level", "ignite", [10, 40]),
        call.call("level", "douse", [50, 20, 3]),
    ]
    call.call("level", "set_wind", [3, 90])
    call.call("level", "advance", [20])
    await frames(30)
    var is_flame = func(node): return node.scene_file_path == "res://things/bare.tscn"
    for frame in 600:
        result.own_flames = level.find_children("", "Node3D", true, false).any(is_flame)
        if result.own_flames:
            break
        await process_frame
    var place = Vector3(30, 11, 30)
    result.hazards = [
        call.call("level", "heat_at", [place]), call.call("level", "smoke_at", [place]),
        call.call("level", "visibility", [place, Vector3(60, 11, 30)]), call.call("level", "detection_at", [place]),
        call.call("level", "blast_harm", [place, 8, place]),
    ]
    var bytes = call.call("saves", "save_state")
    var play_on = func():
        for step in 30:
            call.call("level", "advance", [30])
            await frames(2)
        return [call.call("level", "object_ignitions"), call.call("level", "arrival_at", [10, 20])]
    result.unbroken = await play_on.call()
    result.told = silo.get("Heard")
    call.call("level", "reset")
    result.loaded = [level.get("time_s"), call.call("saves", "load_state", [bytes]), level.get("time_s")]
    result.resumed = await play_on.call()

    result.link = [call.call("link", "open", ["not an address"]), call.call("link", "is_linked")]
    call.call("link", "close")
    call.call("entities", "track", [enemy, "people", "enemy"])
    for id in [1, 2.0]:
        call.call("entities", "move", ["sheep", id, place])
    call.call("entities", "label", ["sheep", 1.0, &"Dolly"])
    call.call("entities", "remove", ["sheep", 2])
    call.call("entities", "build", ["tent", place, Vector3.ONE, 90])
    call.call("entities", "demolish", ["barn-1"])
    result.changes = parts.entities.take_changes().map(func(one): return one.type)
    level.get("burn_materials").append(ShaderMaterial.new())
    result.added = level.get("burn_materials").size()
    var wanted = [
        ["level", "frame_budget_ms", 3], ["scenes", "reach_m", 300], ["navigation", "wading_depth_m", 1],
        ["net", "requests_a_second", 5], ["net", "judge", func(_peer, _request): return false],
    ]
    result.set = wanted.map(func(one):
        parts[one[0]].set(one[1], one[2])
        return parts[one[0]].get(one[1]) == one[2])
"""
SURVEY = """
    var is_typed_collection = func(value):
        return value.type in [TYPE_ARRAY, TYPE_DICTIONARY] and value.hint_string != ""
    result.merge({"uncalled": [], "typed": [], "mistyped": [], "members": 0})
    for part in parts:
        for method in documented.call(parts[part].get_script().get_script_method_list()):
            if method.name == "_ready" or method.name == "advance" and part != "level":  # private, with a public name
                continue
            result.members += 1
            if not called.has(part + "." + method.name):
                result.uncalled.append(part + "." + method.name)
            if method.args.any(is_typed_collection):
                result.typed.append(part + "." + method.name)
        for variable in variables.call(part):
            result.members += 1
            if is_typed_collection.call(variable):
                result.typed.append(part + "." + variable.name)
            var value = parts[part].get(variable.name)
            if typeof(value) != variable.type and not (value == null and variable.usage & PROPERTY_USAGE_EDITOR):
                result.mistyped.append(part + "." + variable.name)
    result.heat_damage = level.get("settings").get("heat_damage")
"""


@pytest.fixture(scope="module")
def world():
    world = with_plants(world_of((33, 33)), 1, species=("oak",), within=(8, 24, 9, 25))
    world = with_placements(world, ("barn", 30, 30, {"properties": {"max_health": 70, "team_name": "red"}}))
    world = with_holes(world, np.s_[2:5, 27:30])
    world = api.put_modifier(world, api.River(name="brook", points=[(5, 58), (55, 58)], width_m=4))
    for kind, east_m in ("spawn", 4), ("enemy", 12):
        world = api.put_marker(world, api.Marker(kind, kind, east_m, 4))
    return api.set_prefab_scene(world, "barn", "res://silo.tscn").with_scenario(scenario_at((20, 44)))


@pytest.fixture(scope="module")
def found(world, tmp_path_factory):
    project = write_game(tmp_path_factory.mktemp("game"))
    preset = (project / "export_presets.cfg").read_text()
    preset = preset.replace("runnable", f"script_export_mode={COMPRESSED_TOKENS}\nrunnable")
    build_small_game(world, project, {"silo.gd": SILO, "silo.tscn": SILO_SCENE, "export_presets.cfg": preset})
    pack = tmp_path_factory.mktemp("pack") / "game.pck"
    run_godot_editor(project, "--export-pack", "Linux", pack)
    shutil.rmtree(project)
    manual = re.sub(r"```.*?```", "", MANUAL, flags=re.DOTALL)
    words = sorted({word for code in re.findall(r"`(.+?)`", manual) for word in re.findall(r"\w+", code.split("(")[0])})
    (tree,) = plants_of(world)
    trunk = [float(tree["x"]), float(tree["z"])]
    return run_script(pack, START_GAME + INTERFACE + PLAY + SURVEY, bare=True, words=words, trunk=trunk)


def test_the_land_and_its_trunks_forests_water_holes_and_navigation_come_from_a_pack_of_binary_tokens(found):
    assert found["packed"] == [False, False]
    assert (found["ground"], found["landing"], found["trunk"], found["hole"]) == ([10, 1], 10, "oak", [True, True])
    surface_m, bed_m = found["water"]
    assert bed_m < surface_m <= 10
    assert min(found["water_uniforms"], found["sea_uniforms"], found["far_trees"]) > 0
    assert found["way"] == ["safe", pytest.approx([40, 10, 10], abs=1)]


def test_a_scene_with_names_in_pascal_case_gets_its_properties_and_hears_of_its_fire(found):
    assert found["silo"] == [70, "red"]
    assert list(dict.fromkeys(found["told"])) == ["ignited", "burning", "collapsed", "put out"]


def test_a_packed_games_fire_burns_and_goes_on_from_a_save(found):
    assert found["started"] == [True] * 4
    assert found["own_flames"]
    assert found["loaded"] == [0, True, 20]
    assert found["resumed"] == found["unbroken"]
    assert found["unbroken"][0]
    assert found["unbroken"][1] < 900


def test_every_documented_member_works_by_name_with_types_that_c_sharp_has(found, world):
    assert (found["uncalled"], found["typed"], found["mistyped"]) == ([], ["level.burn_materials"], [])
    assert found["added"] == 1
    assert found["members"] > 60
    kinds = ["PackedStringArray", "Dictionary", "Array", "Dictionary", "PackedStringArray"]
    assert found["lists"] == [[kind, True] for kind in kinds]
    assert all(0 < value <= 1 for value in found["hazards"])
    assert found["heat_damage"] == world.presentation.heat_damage
    assert (found["link"], found["set"]) == ([False, False], [True] * 5)
    assert sorted(found["changes"]) == ["build", "demolish", "label", "label", "move", "move", "remove"]
    of_object = ["String", "Vector3"]
    assert found["heard"] == {
        **dict.fromkeys(("object_ignited", "object_collapsed", "object_burnt_out"), of_object),
        "exploded": ["Vector3", "float"],
        "intensity_changed": ["String", "float"],
        "scenario_started": ["String"],
        "travelled": ["String"],
        "loaded": [],
    }
