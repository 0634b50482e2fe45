"""A game's own flame, smoke, ember and sound scenes in the level's slots, in one launch of real Godot."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.world.scenario.presentation import PresentationSettings
from tests.godot.engine import GodotScript
from tests.godot.small_game import build_small_game
from tests.support import ROCK, one_part_prefab, scenario_at, with_island_copy, with_placements, world_of

WEST = 1000
NEAR, MIDDLE, FAR = [(69, 100)], [(76, 100)], [(91, 90), (91, 95), (91, 100), (91, 105), (91, 110)]
SYSTEMS = 3
FILES = {
    "sparks.tscn": '[gd_scene format=3]\n[node name="Sparks" type="CPUParticles3D"]\nlifetime = 2.0\n',
    "menu.tscn": '[gd_scene format=3]\n[node name="Menu" type="Control"]\n',
    "roar.tscn": """[gd_scene format=3]
[sub_resource type="AudioStreamGenerator" id="sound"]
[node name="Roar" type="AudioStreamPlayer3D"]
stream = SubResource("sound")
volume_db = -6.0206
[node name="Lamp" type="OmniLight3D" parent="."]
light_energy = 3.0
""",
    "told.tscn": """[gd_scene format=3]
[ext_resource type="Script" path="res://told.gd" id="1"]
[node name="Told" type="Node3D"]
script = ExtResource("1")
""",
    "told.gd": """extends Node3D
var told = {"events": [], "fades": []}
func fire_started(): told.events.append("started")
func FireStopped(): told.events.append("stopped")
func fire_burning(intensity): told.intensity = intensity
func FireFading(fade): told.fades.append(fade)
func fire_sized(box, flames): told.size = [box.x, box.y, box.z, flames]
func fire_blown(wind): told.wind = [wind.x, wind.y, wind.z]
""",
}
SCRIPT = """
    RenderingServer.render_loop_enabled = false
    level.frame_budget_ms = 1000.0
    var named = func(title): return level.find_children(title, "", true, false)
    var shown = func(title): return named.call(title).filter(func(node): return node.is_visible_in_tree())
    var places = func(title): return shown.call(title).map(func(node):
        return [node.global_position.x - 1000, node.global_position.y, node.global_position.z])
    var drawn = func(batch): return range(batch.multimesh.instance_count).filter(func(at):
        return batch.multimesh.get_instance_transform(at).origin != Vector3.ZERO).size()
    var ours = func():
        var voices = level.flames.lights_and_sounds
        return {
            "systems": drawn.call(level.flames._systems),
            "billboards": drawn.call(level.flames._billboards),
            "puffs": drawn.call(level.flames._puffs),
            "lights": voices.filter(func(one): return one.light.is_visible_in_tree()).size(),
            "sounds": voices.filter(func(one): return one.player.playing).size(),
            "smoke": level.smoke_at(Vector3(1060, 11.6, 100), Vector3(1110, 25, 100)),
        }
    var look_from = func(x, count):
        root.get_camera_3d().position.x = 1000 + x
        await frames(count)
    await camera_at(Vector3(1060, 11, 100))
    level.play_scenario("test")
    level.advance(60.0)
    await frames(60)
    result.empty = ours.call()

    level.flame_near = load("res://flame.tscn")
    level.flame_middle = load("res://menu.tscn")
    level.flame_far = load("res://told.tscn")
    level.smoke_near = level.NO_EFFECT
    level.embers_near = load("res://menu.tscn")
    level.embers_middle = load("res://sparks.tscn")
    level.sound_near = load("res://roar.tscn")
    level.frame_budget_ms = 0.0
    await frames(3)
    result.with_no_time = named.call("Told").size()
    level.frame_budget_ms = 1000.0
    await frames(30)
    result.filled = ours.call()
    result.places = ["Flame", "Sparks", "Roar", "Told"].map(places)
    var flame = shown.call("Flame")[0]
    var roar = shown.call("Roar")[0]
    var state = func(): return [
        flame.emitting, flame.is_visible_in_tree(), roar.playing, roar.volume_linear, roar.get_child(0).light_energy]
    roar.stop()
    roar.finished.emit()
    result.bare = [state.call()]
    result.stretch = [flame.global_basis.x.length(), flame.global_basis.y.y, flame.global_basis.y.x]
    result.told = shown.call("Told")[0].told.duplicate(true)
    level.set_wind(4.0, 180.0)
    level.advance(8.0)
    await frames(10)
    result.new_wind = shown.call("Told")[0].told.wind

    await look_from.call(0, 30)
    result.bare.append(state.call())
    result.stopped = named.call("Told").map(func(node): return [node.told.events[-1], node.told.fades[-1]])
    await frames(130)
    result.bare.append(state.call())
    var made = named.call("Flame") + named.call("Told") + named.call("Sparks") + named.call("Roar")
    await look_from.call(60, 60)
    result.bare.append(state.call())
    result.is_reused = made == named.call("Flame") + named.call("Told") + named.call("Sparks") + named.call("Roar")

    result.counts = {}
    var count = func(when):
        await frames(60)
        var titles = ["Flame", "Sparks", "Roar", "Told"]
        result.counts[when] = titles.map(func(title): return shown.call(title).size())
    var saved = level.saves.save_state()
    level.reset()
    await count.call("reset")
    level.saves.load_state(saved)
    await count.call("load")
    level.link.edits.apply_piece("settings", "edited", {"systems": 2})
    await count.call("edit")
    result.after_edit = named.call("Told").size()
    await look_from.call(2060, 0)
    await count.call("travel")
    await look_from.call(60, 60)
    shown.call("Flame")[0].free()
    level.saves.load_state(saved)
    await count.call("freed")

    level.link.edits.apply_piece("settings", "edited", {"systems": 3})
    level.smoke_middle = level.NO_EFFECT
    level.smoke_far = level.NO_EFFECT
    level.flame_near = level.NO_EFFECT
    level.flame_far = level.NO_EFFECT
    level.play_scenario("test")
    level.advance(60.0)
    await frames(60)
    result.none = ours.call()
    level.flame_near = load("res://roar.tscn")
    await frames(20)
    result.with_own_light = ours.call()
    for slot in level.get_property_list():
        if slot.class_name == "PackedScene":
            level.set(slot.name, null)
    await frames(150)
    result.emptied = ours.call()
    result.left = level._parts.view.game_effects.get_child_count() + Node.get_orphan_node_ids().size()
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    pyres = (("pyre", *at) for at in NEAR + MIDDLE + FAR)
    world = world_of((100, 100), origin=(WEST, 0), material=ROCK)
    world = with_placements(world, *pyres, prefabs=[one_part_prefab("pyre", (2, 3, 6), fuel_s=400, ember_yield=0)])
    world = replace(world, presentation=PresentationSettings(near_m=10, middle_m=20, far_m=40, systems=SYSTEMS))
    scenario = scenario_at({"x": WEST + 80, "z": 100, "radius_m": 40}, wind=(5, 90))
    world = with_island_copy(world.with_scenario(scenario), "other", (3000.0, 0.0))
    project = build_small_game(world, tmp_path_factory.mktemp("game"), FILES)
    script = GodotScript(project, SCRIPT, drawn=True, flags=("--fixed-fps", "60"))
    result = script.result(expected="WARNING: Pyrelago: the scene")
    return result | {"warnings": [line for line in script.log.splitlines() if "Pyrelago:" in line]}


def test_a_filled_slot_replaces_only_its_own_effect_and_tier_and_no_query_of_smoke_changes(found):
    empty, filled = found["empty"], found["filled"]
    assert [empty[name] for name in ("systems", "billboards", "lights", "sounds")] == [2, len(FAR), 1, 1]
    assert [filled[name] for name in ("systems", "lights", "sounds")] == [1, 1, 0]
    assert 0 < filled["puffs"] < empty["puffs"]
    assert filled["smoke"] == empty["smoke"] > 0.1
    assert found["emptied"] == empty


def test_a_slot_can_have_nothing(found):
    none = found["none"]
    assert [none[name] for name in ("systems", "billboards", "puffs", "lights")] == [1, 0, 0, 0]
    assert none["smoke"] == found["empty"]["smoke"]


def test_flames_that_bring_a_light_replace_ours(found):
    assert (found["filled"]["lights"], found["with_own_light"]["lights"]) == (1, 0)


def test_a_wrong_scene_gives_one_warning(found):
    (warning,) = found["warnings"]
    assert "res://menu.tscn has no Node3D" in warning


def test_instances_stand_on_their_fires_and_are_told_of_them(found):
    flames_m = 0.9 + 0.55 * np.sqrt(3 * 6)
    flame, sparks, roar, told = found["places"]
    assert flame == [pytest.approx([69, 10, 100])]
    assert sparks + roar == [pytest.approx([x, 10 + (3 + flames_m) / 2, 100], abs=1e-3) for x in (76, 69)]
    assert {(x, z) for x, _, z in told} < set(FAR)
    assert found["stretch"] == pytest.approx([2, 3 + flames_m, 0.3 * (3 + flames_m)], abs=1e-3)
    assert found["told"]["size"] == pytest.approx([2, 3, 6, flames_m], abs=1e-3)
    assert found["told"]["intensity"] == pytest.approx(1, abs=0.021)
    assert [found["told"]["wind"], found["new_wind"]] == [
        pytest.approx(one, abs=0.01) for one in ([5, 0, 0], [0, 0, 4])
    ]
    assert found["told"]["events"] == ["started"]
    assert np.diff(found["told"]["fades"])[-7:-1] == pytest.approx(1 / 60 / 0.15, abs=1e-3)
    assert found["stopped"] == [["stopped", 0]] * SYSTEMS


def test_a_scene_with_no_script_starts_fades_dies_out_and_starts_again(found):
    burning, dying, resting, again = found["bare"]
    assert burning == again == pytest.approx([True, True, True, 0.5, 3], abs=0.01)
    assert dying == pytest.approx([False, True, False, 0, 0], abs=1e-3)
    assert resting == pytest.approx([False, False, False, 0, 0], abs=1e-3)


def test_instances_keep_to_the_worlds_pool_and_the_frames_budget_and_are_used_again(found):
    assert 0 < found["with_no_time"] < SYSTEMS == len(found["places"][3])
    assert found["filled"]["billboards"] == len(FAR) - SYSTEMS
    assert found["is_reused"]
    assert found["after_edit"] == 2


def test_nothing_is_left_behind(found):
    assert found["counts"] == {
        "reset": [0, 0, 0, 0],
        "load": [1, 1, 1, SYSTEMS],
        "edit": [1, 1, 1, 2],
        "travel": [0, 0, 0, 0],
        "freed": [1, 1, 1, 2],
    }
    assert found["left"] == 0
