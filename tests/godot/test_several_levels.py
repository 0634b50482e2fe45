"""Two worlds in one game's project."""

import pytest

import pyrelago.world as api
from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.godot import scripts
from tests.godot.engine import run_script
from tests.support import files_in, world_of

INHERITED = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://levels/harbour/level.tscn" id="1"]
[node name="Level" instance=ExtResource("1")]
"""
SCRIPT = """
    result.heights = []
    for path in ["res://level/level.tscn", "res://levels/harbour/level.tscn", "res://inherited.tscn"]:
        level = load(path).instantiate()
        root.add_child(level)
        var player = CharacterBody3D.new()
        player.add_child(CollisionShape3D.new())
        player.get_child(0).shape = SphereShape3D.new()
        root.add_child(player)
        level.add_player(player)
        level.set_process(false)
        for place in [Vector3(9, 0, 9), Vector3(150, 0, 30)]:
            player.position = place + (level.height_at(place.x, place.z) + 0.6) * Vector3.UP
            for tick in 6:
                await physics_frame
                player.move_and_collide(0.3 * Vector3.DOWN)
            result.heights.append(player.position.y - 0.5)
        player.free()
        level.free()
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/project.godot").write_text("config_version=5\n")
    return tmp_path / "game"


def linked_world(folder, height):
    api.save_world(api.link_godot_project(world_of((20, 90), height=height), "../game"), folder)
    return api.open_world(folder)


def test_each_has_its_own_level_and_a_player_stands_on_it_before_anything_has_streamed(game, tmp_path):
    worlds = linked_world(tmp_path / "a", 10), api.set_level_folder(linked_world(tmp_path / "b", 25), "levels/harbour")
    for world in worlds:
        assert export(world, game, "godot").removed == ()
    before = files_in(game)
    for world in worlds:
        assert export(world, game, "godot").written == ()
    assert files_in(game) == before
    (game / "inherited.tscn").write_text(INHERITED)
    assert run_script(game, SCRIPT, bare=True)["heights"] == pytest.approx([10] * 2 + [25] * 4, abs=0.05)


def test_an_add_on_that_one_levels_export_has_upgraded_is_no_edit_to_the_other(game, tmp_path, monkeypatch):
    first, second = linked_world(tmp_path / "a", 10), api.set_level_folder(linked_world(tmp_path / "b", 25), "two")
    bundled = dict(scripts.files_under(scripts.resources.folder("godot")))
    for version, world in enumerate([first, second, first, second]):
        (tmp_path / "land.gd").write_text(f"# version {version}\n")
        files = bundled | {"addons/pyrelago/land.gd": tmp_path / "land.gd"}
        monkeypatch.setattr(scripts, "files_under", lambda _, files=files: files.items())
        assert export(world, game, "godot").kept == ()
        assert (game / "addons/pyrelago/land.gd").read_text() == f"# version {version}\n"


def test_a_linked_worlds_level_is_replaced_only_on_request_or_once_that_world_has_moved(game, tmp_path):
    export(linked_world(tmp_path / "a", 10), game, "godot")
    before = files_in(game)
    for other in linked_world(tmp_path / "b", 25), world_of((20, 20)):
        with pytest.raises(api.InputError, match=r"level of another world.*a\. To have both"):
            export(other, game, "godot")
    assert files_in(game) == before
    result = export(api.open_world(tmp_path / "b"), game, "godot", overwrite=True)
    assert files_in(result.backup)["level/level.res"] == before["level/level.res"]
    (tmp_path / "b").rename(tmp_path / "c")
    assert export(api.open_world(tmp_path / "c"), game, "godot").written == ()


@pytest.mark.parametrize("folder", ["", "../x", "/x", "Level", "level/two", "addons/x", "game", "a b", "con", 'a"'])
def test_a_level_folder_that_could_clash_or_leave_the_project_is_refused(folder):
    with pytest.raises(api.InputError, match="level_folder"):
        api.set_level_folder(world_of((9, 9)), folder)
