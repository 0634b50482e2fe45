"""Real Godot, linked to a real session."""

import numpy as np
import psutil
import pytest

from pyrelago import world as api
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.fire import burn
from tests.editor.games import TOKEN, Editor
from tests.godot.engine import GodotScript, decode_floats, export_project, grid_as_json
from tests.ground_files import save_image, stripes
from tests.support import scenario_at, with_placements, with_plants, world_of
from tests.textured_art import BLUE, RED, flat, write_card

BRUSH = api.Brush(size_m=20)
WORLD = with_placements(with_plants(world_of((90, 80), origin=(200, 100)), 60), ("hay", 90, 60), ("fence", 20, 20))
WORLD = WORLD.with_scenario(scenario_at((240, 160), wind=(3, 90)))
GRID = grid_as_json(WORLD.island().grid)


@pytest.fixture
def linked(workers, tmp_path):
    """The script starts once the game has been sent all that it lacks."""
    editor = Editor(workers, WORLD)
    scripts = []

    def start(body, **given):
        opening = "\n        level.link.open(given.address)\n        await level.link.synced"
        project = export_project(editor.session.world, tmp_path / "game")
        scripts.append(GodotScript(project, opening + body, **{"address": editor.link.address, "grid": GRID, **given}))
        return scripts[-1]

    yield editor, start
    editor.link.close()
    for script in scripts:
        script.stop()


def wait_until_printed(editor, script, word):
    editor.until(lambda: word in script.log or "ERROR" in script.log)
    assert word in script.log, script.log


def make_every_kind_of_edit(world):
    world = api.paint(world, "material", "rock", [(270, 100), (270, 150)], BRUSH)
    world = world.with_material(grass := api.standard_material(104))
    world = api.paint(world, "material", grass.name, [(220, 180), (290, 180)], BRUSH)
    world = api.paint(world, "flammability", 0.4, [(220, 200), (300, 200)], BRUSH)
    world = api.paint(world, "wind", 9, [(250, 180), (250, 260)], BRUSH)
    world = api.sculpt(world, "raise", [(300, 180)], api.Brush(size_m=60), metres=8)
    world = api.scatter(world, {"pine": 1}, [(320, 160)], api.Brush(size_m=50), per_hectare=200)
    world = api.place_objects(world, [api.Placement(name="new barn", prefab="barn", east_m=60, south_m=70)])
    world = api.remove_objects(world, ["fence-1"]).with_settings(catch_chance=0.5)
    return world.with_scenario(world.scenarios[0].replace(wind=api.Wind(speed_m_s=6, bearing_deg=120), pace=3))


def test_after_every_kind_of_edit_the_game_burns_as_a_new_export_would_and_the_editor_shows_its_fire(linked):
    editor, start = linked
    script = start("""
        await camera_at(Vector3(300, 30, 180))
        print("first")
        await level.link.synced
        level.play_scenario("test")
        level.advance(2000.0)
        await camera_at(Vector3(300, 30, 180))
        result.arrivals = arrivals(given.grid)
        result.objects = level.object_ignitions()
        var ray = PhysicsRayQueryParameters3D.create(Vector3(300, 99, 180), Vector3(300, 0, 180))
        result.ground_m = root.world_3d.direct_space_state.intersect_ray(ray).position.y
        print("burnt")
        await level.scenario_started
    """)
    wait_until_printed(editor, script, "first")
    editor.edit(make_every_kind_of_edit)
    wait_until_printed(editor, script, "burnt")
    session = editor.session
    solved = burn(session.world, session.scenario, until_s=2000)
    editor.until(lambda: (fire := session.preview.fire) and fire.burn.burned_cells == solved.burned_cells)
    editor.until(lambda: session.workers.idle)
    shown = session.preview.fire.burn
    editor.link.restart_scenario()
    found = script.result()
    assert np.array_equal(decode_floats(found["arrivals"], 90, 80), solved.arrival)
    assert np.array_equal(shown.arrival, solved.arrival)
    assert found["objects"] == shown.objects == solved.objects
    assert any(id.startswith("new barn/") for id in solved.objects)
    assert found["ground_m"] == pytest.approx(18, abs=0.01)


def test_a_textured_model_a_new_version_of_its_image_and_a_ground_texture_reach_the_game(linked, tmp_path):
    def with_card(colour):
        return lambda world: api.import_model(world, "prop", write_card(tmp_path / "card.glb", flat(*colour)))

    editor, start = linked
    script = start("""
        result.colours = []
        result.textures = []
        for step in ["import", "settings", "repaint"]:
            await camera_at(Vector3(290, 30, 160))
            print(step)
            await level.link.synced
            await camera_at(Vector3(290, 30, 160))
            var maps = level.scenery.props.get_children().map(
                func(node): return node.material_override.get_shader_parameter("colour_map"))
            var texture = maps.filter(is_instance_valid)[0]
            result.colours.append(texture.get_image().get_pixel(0, 0).to_html(false))
            result.textures.append(str(texture.get_instance_id()))
        var ground = level.scenery.terrain.near.values()[0].get_child(0).material_override
        var own = ground.get_shader_parameter("own_textures")
        result.ground = [own.get_width(), own.get_layers()]
    """)
    card = api.Placement(name="card", prefab="card", east_m=60, south_m=70)
    wait_until_printed(editor, script, "import")
    editor.edit(lambda world: api.place_objects(with_card(RED)(world), [card]))
    wait_until_printed(editor, script, "settings")
    editor.edit(lambda world: world.with_settings(catch_chance=0.5))
    wait_until_printed(editor, script, "repaint")
    paving = save_image(tmp_path / "paving.png", stripes(RED, BLUE))
    editor.edit(lambda world: api.import_texture(with_card(BLUE)(world), paving, material="dry-grass"))
    found = script.result()
    assert found["colours"] == [bytes(colour).hex() for colour in (RED, RED, BLUE)]
    assert found["textures"][0] == found["textures"][1]
    assert found["ground"] == [64, 2]


def test_markers_transforms_and_properties_follow_the_editor_and_a_marker_keeps_its_node(linked):
    def change(world):
        world = api.put_marker(world, api.Marker("gate", "door", 40, 50, 3, {"key": 1.0}), replacing="start")
        world = api.put_marker(api.remove_marker(world, "old"), api.Marker("new", "spawn", 5, 5))
        world = world.with_island(world.island().with_values(height=np.full((90, 80), 12)))
        hay = world.island().objects.by_name["hay-1"]
        return api.place_objects(world, [hay.replace(scale=2, roll_deg=90, group="farm", properties={"bales": 4})])

    editor, start = linked
    for name in ("old", "start"):
        editor.edit(lambda world, name=name: api.put_marker(world, api.Marker(name, "spawn", 9, 9, 0, {"key": 1})))
    script = start("""
        await camera_at(Vector3(290, 30, 160))
        var kept = level.markers("spawn")[1]
        print("first")
        result.island = await level.markers_changed
        await level.link.synced
        await camera_at(Vector3(290, 30, 160))
        result.names = level.markers().map(func(node): return node.name)
        result.kept = [level.markers("door") == [kept], var_to_str(kept.get_meta("properties").key)]
        result.at = [kept.global_position.x, kept.global_position.y, kept.global_position.z]
        result.hay = [level.object_info("hay-1").group, level.object_info("hay-1").properties]
        var ray = PhysicsRayQueryParameters3D.create(Vector3(270, 13, 160), Vector3(290, 13, 160))
        result.hay_top_x = root.world_3d.direct_space_state.intersect_ray(ray).position.x
    """)
    wait_until_printed(editor, script, "first")
    editor.edit(change)
    assert script.result() == {
        "island": "island",
        "names": ["gate", "new"],
        "kept": [True, "1.0"],
        "at": [240, 12, 150],
        "hay": ["farm", {"bales": 4}],
        "hay_top_x": pytest.approx(290 - 2 * 2.5, abs=0.01),
    }


def test_a_break_that_is_painted_ahead_of_the_games_fire_stops_it_and_one_that_is_undone_does_not(linked):
    editor, start = linked
    script = start("""
        level.play_scenario("test")
        level.advance(20.0)
        result.before = arrivals(given.grid)
        for step in ["paint", "more", "undo"]:
            print(step)
            await level.link.synced
        level.advance(2000.0)
        result.after = arrivals(given.grid)
    """)
    for step, x in (("paint", 330), ("more", 300)):
        wait_until_printed(editor, script, step)
        editor.edit(lambda world, x=x: api.paint(world, "flammability", 0, [(x, 90), (x, 290)], BRUSH))
    wait_until_printed(editor, script, "undo")
    editor.session.document.undo()
    before, after = (decode_floats(script.result()[name], 90, 80) for name in ("before", "after"))
    assert np.array_equal(after[np.isfinite(before)], before[np.isfinite(before)])
    assert np.isfinite(after[:, 45:55]).all()
    assert np.isinf(after[:, 65:]).all()


def test_the_small_games_player_and_crowd_move_in_the_editor_and_a_new_editor_is_caught_up_with(linked, workers):
    editor, start = linked
    crowd = api.Crowd(route=[(210, 250), (340, 250)], count=30)
    editor.edit(lambda world: world.with_scenario(world.scenarios[0].replace(crowds=[crowd])))
    script = start("""
        level.queue_free()
        await frames(2)
        var game = load("res://game/game.tscn").instantiate()
        root.add_child(game)
        level = game.get_node("Level")
        level.link.open(given.address)
        level.play_scenario("test")
        level.advance(30.0)
        level.link.entities.build("hut", Vector3(250, 0, 250), Vector3.ONE)
        while level.flammability_at(340, 260) > 0.0 or level.time_s > 30.0:
            game.get_node("Player").stand_at(Vector3(220 + fmod(level.time_s, 100.0), 0, 120), 90.0)
            await process_frame
    """)
    game = editor.session.extension(LinkedGame)
    editor.until(lambda: game.players and game.buffers["people"].count == 30 and game.viewpoint[1] == 120)
    player = game.viewpoint
    crowd = game.buffers["people"].rows[:30, 2:4].copy()
    editor.until(lambda: game.viewpoint[0] > player[0] + 0.5)
    assert np.median(abs(game.buffers["people"].rows[:30, 2] - crowd[:, 0])) > 0.2
    assert abs(crowd[:, 1] - 250).max() <= 3.01
    assert editor.session.scene().marker == game.viewpoint

    editor.link.close()
    editor.edit(lambda world: api.paint(world, "flammability", 0, [(340, 260)], BRUSH))
    editor.link = type(editor.link)(editor.session, editor.link.server.port, TOKEN)
    editor.until(lambda: game.linked and game.buffers["people"].count == 30 and game.buffers["buildings"].count == 1)
    editor.until(lambda: (fire := editor.session.preview.fire) and fire.burn.layer.value(30, 20) == 0)
    editor.link.restart_scenario()
    assert script.result() == {}


def test_a_game_with_the_wrong_token_is_told_so(linked):
    editor, start = linked
    script = start("""
        level.link.open(given.address + "x")
        result.reason = await level.link.refused
        result.linked = level.link.is_linked()
    """)
    editor.until(lambda: editor.said and "refused" in editor.said[-1])
    assert script.result() == {"reason": "Its token is wrong. Copy the link's address again.", "linked": False}


def test_a_game_links_to_an_editor_that_is_told_to_listen_on_another_address(workers, tmp_path):
    editor = Editor(workers, world_of((9, 9)), host="127.0.0.2")
    body = "    level.link.open(given.address)\n    await level.link.synced\n    result.linked = level.link.is_linked()"
    try:
        listening = [one.laddr for one in psutil.Process().net_connections("tcp") if one.status == "LISTEN"]
        assert [ip for ip, port in listening if port == editor.link.server.port] == ["127.0.0.2"]
        assert GodotScript(export_project(editor.session.world, tmp_path), body, address=editor.link.address).result(
            30
        )["linked"]
    finally:
        editor.link.close()
