"""Linking a game, and choosing and dropping its scenes, in the real window."""

import shutil

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QComboBox

import pyrelago.world as api
from pyrelago.editor.features.imports.originals.scene_watcher import SceneWatcher
from pyrelago.editor.scene.selected import SelectedAsset, SelectedMarker, SelectedObject
from pyrelago.world import Marker, put_marker, save_world
from pyrelago.world.edits.game_scenes import link_godot_project
from pyrelago.world.model.document import Document
from tests.game_project import BARN, SILO, write_game
from tests.support import with_placements, world_of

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


def test_linking_an_unsaved_world_saves_it_first_and_says_so(start_editor, tmp_path):
    game = write_game(tmp_path / "game")
    save_world(world_of((40, 40)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.session.open(Document(world_of((40, 40))))
    designer.wait()
    designer.command("Link a Godot project")
    designer.answer("Save")
    designer.fill_in(tmp_path / "new")
    designer.wait()
    designer.fill_in(game)
    assert designer.session.world.game.godot_project == "../game"
    assert designer.editor.notices.label.text().startswith(f"Linked to {game}.")


def test_a_changed_scene_comes_in_with_its_tuning_and_offers_its_variables(start_editor, tmp_path):
    scene = write_game(tmp_path / "game") / "things/barn.tscn"
    save_world(world_of((40, 40)), tmp_path / "world")
    world = api.import_model(api.open_world(tmp_path / "world"), "building", scene)
    world = with_placements(api.edit_prefab(world, "barn-v2", fuel_s=77), ("barn-v2", 30, 30))
    save_world(world, tmp_path / "world")
    scene.write_text(BARN + SILO)
    designer = start_editor(tmp_path / "world")
    session = designer.session
    watcher = designer.editor.component(SceneWatcher)

    def parts():
        while watcher.timer.isActive() or not session.workers.idle:
            designer.qtbot.wait(20)
        designer.wait()
        return {part.id: part.fuel_s == 77 for part in session.world.prefabs["barn-v2"].parts}

    assert parts() == {"walls": True, "silo": False}
    designer.press("Ctrl+Z")
    QApplication.sendEvent(designer.window, QEvent(QEvent.Type.WindowActivate))
    assert parts() == {"walls": True}
    scene.write_text(BARN + SILO.replace("Silo", "Tower"))
    QApplication.sendEvent(designer.window, QEvent(QEvent.Type.WindowActivate))
    assert parts() == {"walls": True, "tower": False}
    designer.press("Ctrl+Z")
    session.selection.select_many([SelectedAsset("barn-v2", False)])
    designer.click_on(designer.panel("source").reload)
    assert parts() == {"walls": True, "tower": False}

    designer.drop(scene)
    assert designer.dialog.findChild(QComboBox).currentText() == "A building"
    designer.answer("Import")
    assert parts() == {"walls": True, "tower": False}
    assert "replaces the building of that name" in designer.editor.notices.label.text()

    designer.command("Import settings")
    dialog = designer.dialog
    designer.qtbot.waitUntil(lambda: dialog.plan.entries[0].facts is not None and dialog.details.isVisible())
    assert dialog.plan.entries[0].facts.is_pack
    assert not any([dialog.plan.packs, dialog.details.z_up.isVisible(), dialog.details.split.isVisible()])
    designer.press("Escape")

    (barn,) = session.island.objects.placements
    session.selection.select_many([SelectedObject(barn.name)])
    panel = designer.panel("properties")
    for offer in ("floors\tWhole, 1", "Another property"):
        designer.click_on(panel.add)
        menu = QApplication.activePopupWidget()
        designer.click_on(
            menu, menu.actionGeometry(next(one for one in menu.actions() if one.text() == offer)).center()
        )
    designer.fill_in("cattle")
    designer.enter(panel.rows[1].value, "12")
    assert session.island.objects.placements[0].properties == {"floors": 1, "cattle": 12}
