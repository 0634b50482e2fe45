"""A world's link to its game, and its scenes: saved, compared, merged, checked and exported to."""

import json

import pytest

import pyrelago.world as api
from pyrelago.editor.checks.runner import check_world
from pyrelago.world.version_control.diff.compare import compare_worlds
from tests.commands import pyrelago
from tests.game_project import write_game
from tests.support import files_in, with_placements, with_plants, world_of
from tests.world.version_control.levels import settle

BARN = "res://things/barn.tscn"


def test_the_fields_are_saved_and_compared_and_leave_no_trace_once_unset(tmp_path):
    plain = with_placements(with_plants(world_of((20, 20)), 3, species=("oak",)), ("hay", 9, 9))
    with pytest.raises(api.InputError, match="Save the world first"):
        api.link_godot_project(plain, write_game(tmp_path / "game"))
    api.save_world(plain, tmp_path / "world")
    before = files_in(tmp_path / "world")
    assert b'"game"' not in before["world.json"]
    assert b'"scene"' not in before["prefabs/hay.json"] + before["species/oak.json"]
    with pytest.raises(api.InputError, match="not a Godot project"):
        api.link_godot_project(plain, tmp_path)

    def with_scenes(world, project, scene):
        world = api.set_prefab_scene(api.link_godot_project(world, project), "hay", scene)
        return api.set_marker_scene(api.set_species_scene(world, "oak", scene), "loot", scene)

    api.save_world(with_scenes(plain, tmp_path / "game", BARN), tmp_path / "world")
    saved = json.loads((tmp_path / "world/world.json").read_bytes())
    assert saved["game"] == {"godot_project": "../game", "marker_scenes": {"loot": BARN}}
    opened = api.open_world(tmp_path / "world")
    texts = [change.text for change in compare_worlds(plain, opened)]
    assert [text.split()[0] for text in texts if BARN in text] == ["Species", "Prefab", "Game"]
    api.save_world(with_scenes(opened, None, None), tmp_path / "world")
    after = files_in(tmp_path / "world")
    assert all(after[name] == data for name, data in before.items() if not name.startswith("cache"))


@pytest.mark.parametrize(
    "scene", ["barn.tscn", "res://barn.gd", "res://../barn.tscn", "res://a\n.tscn", "user://a.scn"]
)
def test_a_path_that_is_not_a_scenes_in_the_project_is_refused(scene):
    for edit in api.set_prefab_scene, api.set_marker_scene:
        with pytest.raises(api.InputError, match="it must"):
            edit(world_of((9, 9)), "hay", scene)


def test_two_peoples_first_scenes_merge(team):
    team.diverge(
        lambda world: api.set_prefab_scene(api.set_marker_scene(world, "x", BARN), "hay", BARN),
        lambda world: api.edit_prefab(api.set_marker_scene(world, "z", "res://z.scn"), "hay", fuel_s=99),
    )
    assert not team.merge()
    settle(team)
    merged = api.open_world(team.folder)
    assert merged.game.marker_scenes == {"x": BARN, "z": "res://z.scn"}
    assert (merged.prefabs["hay"].scene, merged.prefabs["hay"].parts[0].fuel_s) == (BARN, 99)


def test_export_goes_to_the_linked_game_and_it_and_check_name_a_missing_scene_once(tmp_path):
    game = write_game(tmp_path / "game")
    world = api.set_marker_scene(api.link_godot_project(world_of((9, 9)), "../game"), "door", BARN)
    world = api.set_prefab_scene(api.set_marker_scene(world, "loot", "res://a.tscn"), "hay", "res://a.tscn")
    api.save_world(world, tmp_path / "world")
    assert pyrelago("export", tmp_path / "world").stderr.count("res://") == 1
    assert (game / "level/level.res").exists()
    (problem,) = check_world(world)
    assert (problem.kind, problem.subject) == ("scene", "res://a.tscn")
    assert "the prefab 'Hay" in problem.message
    assert "the marker kind 'loot'" in problem.message
    (game / "project.godot").unlink()
    assert ["not a Godot project" in problem.message for problem in check_world(world)] == [True]
