"""Linking a game, and choosing and dropping its scenes, in the real window."""

import shutil

from pyrelago.editor.scene.selected import SelectedAsset, SelectedMarker
from pyrelago.world import Marker, put_marker, save_world
from pyrelago.world.edits.game_scenes import link_godot_project
from tests.game_project import write_game
from tests.support import world_of

BARE = "res://things/bare.tscn"


def test_link_a_game_drop_a_scene_and_name_others(start_editor, tmp_path, monkeypatch):
    game = write_game(tmp_path / "game")
    save_world(put_marker(world_of((40, 40)), Marker("chest", "loot", 20, 20)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    session = designer.session
    designer.command("Link a Godot project")
    designer.fill_in(game)
    assert session.world.game.godot_project == "../game"
    designer.press("Ctrl+E")
    assert designer.dialog.focusWidget().text() == str(game)
    designer.press("Escape")

    designer.drop(game / "things/barn.tscn")
    designer.qtbot.waitUntil(lambda: designer.dialog is not None)
    designer.answer("Import")
    designer.wait()
    (barn,) = session.world.prefabs.entries
    assert barn.parts[0].size == (4, 3, 6)
    field = designer.panel("asset").scene.path
    assert field.text() == barn.scene == "res://things/barn.tscn"
    session.selection.select_many([SelectedAsset("oak", True)])
    designer.enter(field, BARE)
    assert {prototype.traits.scene for prototype in session.world.prototypes} == {BARE}

    session.selection.select_many([SelectedMarker("chest")])
    designer.enter(designer.panel("marker").scene.path, BARE)
    assert session.world.game.marker_scenes == {"loot": BARE}
    designer.press("Ctrl+Z")
    assert designer.panel("marker").scene.path.text() == ""

    monkeypatch.setenv("GODOT", shutil.which("true"))
    session.document.edit("Unlink", link_godot_project(session.world, None))
    designer.wait()
    designer.press("F9")
    designer.wait()
    assert designer.editor.notices.label.text().endswith(
        "has none of your scenes. Link your Godot project to see them."
    )
    assert "res://" not in designer.editor.notices.label.text()
