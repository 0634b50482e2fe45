"""The burn state in a game's own materials, and its own terrain material, by their pixels in one launch of Godot."""

import re

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.editor.export.godot.encoding import write_resource
from pyrelago.editor.export.godot.pieces import layer_pieces
from pyrelago.fire import burn
from tests.godot.engine import MANUAL, GodotScript
from tests.godot.small_game import build_small_game
from tests.support import (
    FOREST,
    GRASS,
    ROCK,
    one_part_prefab,
    scenario_at,
    with_holes,
    with_island_copy,
    with_placements,
    world_of,
)

WEST, NORTH = 1000, -300
SPACING_M = 4
Z, X = SPACING_M * np.indices((31, 330))
TIME_S = 40
ROW_M = 40
SITES_M = (100, 512, 1240)
"""Three fires: under the camera, across the edge of two regions, and beyond the terrain's near maps."""
EASTINGS_M = [site + off for site in SITES_M for off in range(-32, 33, SPACING_M)]
SHEDS = {"lit": (60, 100), "unlit": (80, 100)}
INCLUDES = "res://addons/pyrelago/shaders/include"
SHOW_STATE = """
    vec3 shown = vec3(state.is_reached ? 0.5 + state.since_s / 100.0 : 0.0, state.burning, state.charred);
    ALBEDO = 0.2 + 0.8 * shown;
"""
"""The Compatibility renderer's dark colours are inexact."""
EXAMPLES = re.findall(r"```glsl\n(.*?)```", MANUAL, re.DOTALL)
FILES = {
    **{f"example_{number}.gdshader": code for number, code in enumerate(EXAMPLES)},
    "sheet.gdshader": f"""shader_type spatial;
render_mode unshaded;
#include "{INCLUDES}/burn.gdshaderinc"
void fragment() {{
    BurnState state = burn_at((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz);{SHOW_STATE}}}
""",
    "ground.gdshader": f"""shader_type spatial;
render_mode unshaded;
#include "{INCLUDES}/terrain.gdshaderinc"
uniform float tint = 0.0;
void fragment() {{
    Ground ground = ground_here(VERTEX);
    BurnState state = ground.burn;{SHOW_STATE}
    if (tint > 0.0) ALBEDO = 0.2 + 0.8 * vec3(tint, ground.position.y / 20.0, float(ground.material == {ROCK}));
}}
""",
    "shed.gdshader": f"""shader_type spatial;
render_mode unshaded;
#include "{INCLUDES}/object_burn.gdshaderinc"
void fragment() {{
    BurnState state = OBJECT_BURN;{SHOW_STATE}}}
""",
    "shed.tscn": """[gd_scene format=3]
[ext_resource type="Shader" path="res://shed.gdshader" id="1"]
[sub_resource type="ShaderMaterial" id="planks"]
shader = ExtResource("1")
[sub_resource type="BoxMesh" id="box"]
size = Vector3(8, 8, 8)
material = SubResource("planks")
[node name="Shed" type="Node3D"]
[node name="Walls" type="MeshInstance3D" parent="."]
mesh = SubResource("box")
""",
}
SCRIPT = """
    RenderingServer.render_loop_enabled = false
    root.size = Vector2i(330, 64)
    level.sea = level.Outdoors.Presence.OFF
    for slot in ["flame_near", "flame_middle", "flame_far", "smoke_near", "smoke_middle", "smoke_far"]:
        level.set(slot, level.NO_EFFECT)
    var camera = await camera_at(Vector3(1100, 100, -260))
    var pictures = SubViewport.new()
    var lens = Camera3D.new()
    pictures.size = Vector2i(330, 31)
    pictures.render_target_update_mode = SubViewport.UPDATE_ALWAYS
    root.disable_3d = true
    root.add_child(pictures)
    pictures.add_child(lens)
    lens.set_orthogonal(124.0, 1.0, 200.0)
    lens.position = Vector3(1000 + 658, 100, -300 + 60)
    lens.rotation_degrees.x = -90
    lens.environment = Environment.new()
    lens.environment.background_mode = Environment.BG_COLOR
    lens.environment.background_color = Color.MAGENTA
    lens.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
    lens.environment.ambient_light_color = Color.WHITE
    var take = func(title):
        await frames(8)
        await camera_at(camera.position)
        RenderingServer.force_draw()
        var image = pictures.get_texture().get_image()
        image.convert(Image.FORMAT_RGB8)
        result[title] = Array(image.get_data())
    var material_of = func(file):
        var material = ShaderMaterial.new()
        material.shader = load("res://%s.gdshader" % file)
        return material
    var sheet = MeshInstance3D.new()
    sheet.mesh = PlaneMesh.new()
    sheet.mesh.size = Vector2(9000, 80)
    sheet.position = Vector3(1000, 50, -260)
    sheet.material_override = material_of.call("sheet")
    root.add_child(sheet)
    level.play_scenario("test", true)
    level.advance(given.time_s)
    await take.call("not_listed")
    level.burn_materials.append(sheet.material_override)
    await take.call("listed")
    var saved = level.saves.save_state()
    level.reset()
    await take.call("reset")
    level.saves.load_state(saved)
    await take.call("load")
    level._parts.view.burn_materials.max_layers = 1
    camera.position.x = 5100
    await take.call("away")
    camera.position.x = 1100
    await take.call("one_layer")
    camera.position.x = 2240
    await take.call("one_layer_moved")
    camera.position.x = 1100
    level.link.edits.apply_piece(given.piece, "edited", load("res://wooded.res").get_meta("data"))
    await take.call("edited")
    level.burn_materials.clear()
    await take.call("taken_off")

    level.saves.load_state(saved)
    sheet.hide()
    await take.call("ours")
    level.terrain_material = material_of.call("ground")
    await take.call("terrain")
    level.terrain_material.set_shader_parameter("tint", 0.5)
    await take.call("tinted")
    camera.position.x = 2240
    await take.call("tinted_moved")
    camera.position.x = 1100
    level.terrain_material = StandardMaterial3D.new()
    await take.call("standard")

    level.terrain_material = material_of.call("example_1")
    await take.call("example_terrain")
    sheet.material_override = material_of.call("example_0")
    level.burn_materials.append(sheet.material_override)
    sheet.show()
    await take.call("example_sheet")
"""


@pytest.fixture(scope="module")
def world():
    material = np.where(Z > 80, ROCK, np.where(X > 512, FOREST, GRASS))
    world = world_of(X.shape, SPACING_M, (WEST, NORTH), material=material, height=np.where(Z > 108, 15, 10))
    shed = one_part_prefab("shed", (4, 3, 4), flammability=1, fuel_s=100, ember_yield=0)
    world = with_placements(world, *(("shed", *at) for at in SHEDS.values()), prefabs=[shed])
    world = with_holes(api.set_prefab_scene(world, "shed", "res://shed.tscn"), np.s_[23:27, 40:44])
    ground = (
        {"x": WEST + site + off, "z": NORTH + ROW_M, "radius_m": 10, "time_s": time_s}
        for site in SITES_M
        for off, time_s in ((-8, 0), (12, 30))
    )
    scenario = scenario_at((WEST + SHEDS["lit"][0], NORTH + SHEDS["lit"][1], 5), *ground)
    return with_island_copy(world.with_scenario(scenario), "other", (5000.0, NORTH))


@pytest.fixture(scope="module")
def found(world, tmp_path_factory):
    """Each picture has a pixel for each sample, from 0 to 1 as the shaders' values are."""
    project = build_small_game(world, tmp_path_factory.mktemp("game"), FILES)
    wooded = world.islands[0].with_values(material=np.where(Z > 80, ROCK, FOREST))
    (piece,) = layer_pieces(wooded, (0, 0), ["material"])
    write_resource(project / "wooded.res", piece.data())
    script = GodotScript(project, SCRIPT, drawn=True, time_s=TIME_S, piece=piece.name)
    pictures = script.result(expected="WARNING: Pyrelago: terrain_material")
    found = {title: (np.reshape(data, (*X.shape, 3)) / 255 - 0.2) / 0.8 for title, data in pictures.items()}
    return found | {"warnings": script.log.count("Pyrelago: terrain_material")}


@pytest.fixture(scope="module")
def since_s(world):
    """Along the row of the fires. It is negative where the fire has yet to come."""
    return TIME_S - burn(world, world.scenarios[0]).arrival[ROW_M // SPACING_M]


def states(world, since_s, material):
    burn_s = np.array([one.burn_s for one in world.palette])[material]
    used = np.clip(since_s / burn_s, 0, 1)
    burning = np.clip(np.minimum(since_s / 0.6, (1 - used) / 0.88), 0, 1)
    return np.column_stack([np.where(since_s >= 0, 0.5 + since_s / 100, 0), burning, used])


def row(picture):
    return picture[ROW_M // SPACING_M]


def at(picture, x, z):
    return picture[z // SPACING_M, x // SPACING_M]


def test_a_listed_material_has_the_solvers_times_near_and_far_and_after_a_load(world, found, since_s):
    expected = states(world, since_s, np.where(X[0] > 512, FOREST, GRASS))
    assert all(expected[site // SPACING_M - 2, 0] > 0.8 for site in SITES_M)
    assert np.ptp(expected, axis=0).min() > 0.8
    for title in "listed", "load":
        assert row(found[title]) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("title", ["not_listed", "reset", "away", "taken_off"])
def test_a_material_is_unburnt_with_no_fire_or_no_level(found, title):
    assert abs(row(found[title])).max() < 0.02


def test_with_too_few_layers_the_regions_near_the_camera_have_them(found):
    for title, is_near in ("one_layer", X[0] < 512), ("one_layer_moved", X[0] >= 1024):
        assert row(found[title]) == pytest.approx(row(found["listed"]) * is_near[:, None], abs=0.02)


def test_a_live_edit_to_the_fuel_changes_the_burn_time(world, found, since_s):
    assert row(found["edited"])[:100] == pytest.approx(states(world, since_s, FOREST)[:100], abs=0.03)
    assert abs(row(found["edited"]) - row(found["listed"]))[:100].max() > 0.2


def test_instances_that_share_a_material_each_have_their_own_objects_state(found):
    for title in "listed", "load", "one_layer":
        assert at(found[title], *SHEDS["lit"]) == pytest.approx([0.5 + 35 / 100, 1, 35 / 100], abs=0.03)
        assert at(found[title], *SHEDS["unlit"]) == pytest.approx([0, 0, 0], abs=0.02)
    assert at(found["reset"], *SHEDS["lit"]) == pytest.approx([0, 0, 0], abs=0.02)


def test_the_games_terrain_material_has_heights_holes_materials_the_fire_and_its_own_uniforms(found):
    for site in SITES_M:
        assert at(found["terrain"], site - 8, ROW_M)[0] == pytest.approx(0.5 + TIME_S / 100, abs=0.03)
        assert at(found["terrain"], site + 60, 4) == pytest.approx([0, 0, 0], abs=0.02)
    for title in "tinted", "tinted_moved":
        for x in 20, 700, 1240:
            assert at(found[title], x, 20) == pytest.approx([0.5, 10 / 20, 0], abs=0.02)
            assert at(found[title], x, 96)[2] == pytest.approx(1, abs=0.02)
        assert at(found[title], 168, 100) == pytest.approx([1, -0.25, 1], abs=0.02)
    assert at(found["tinted"], 600, 116)[1] == pytest.approx(15 / 20, abs=0.02)


def test_a_standard_material_on_the_terrain_gives_one_warning_and_ours(found):
    assert found["warnings"] == 1
    assert found["standard"] == pytest.approx(found["ours"], abs=0.01)


@pytest.mark.parametrize("title", ["example_terrain", "example_sheet"])
def test_the_manuals_examples_blacken_where_the_ground_has_burnt(found, title):
    assert at(found[title], 92, ROW_M)[1] < at(found[title], 200, ROW_M)[1] - 0.15
