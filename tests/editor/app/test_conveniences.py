"""The start screen, the history, the outliner, the keys, bookmarks, the layout and islands, in the real window."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from pyrelago.editor.app.window.keys_dialog import KeysDialog
from pyrelago.editor.features.islands.world_map import WorldMap
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.editor.features.welcome.hints import Hints
from pyrelago.editor.features.welcome.start_screen import StartScreen
from pyrelago.world import save_world
from pyrelago.world.modifiers.kinds.path import Pathway
from tests.support import scenario_at, with_placements, world_of


@pytest.fixture
def folder(tmp_path):
    save_world(
        with_placements(world_of((150, 150)), ("barn", 250, 40), ("hay", 30, 30)).with_scenario(scenario_at((9, 9))),
        tmp_path / "farm",
    )
    return tmp_path / "farm"


def click_row(designer, view, line):
    designer.click_on(view.viewport(), view.visualRect(view.model().index(line, 0)).center())


def test_the_history_the_outliner_and_assets_edit_and_go_back(start_editor, folder):
    designer = start_editor(folder)
    session = designer.session
    designer.press("Ctrl+F")
    designer.fill_in("object BARN")
    assert [entry.name for entry in designer.panel("outliner").model.entries] == ["barn-1"]
    assert (session.extension(ObjectEditor).selected.name, *session.camera.target) == pytest.approx(
        ("barn-1", 250, 10, 40)
    )
    designer.press("B")
    designer.choose_asset("hay")
    designer.enter(designer.panel("asset").burning.boxes["fuel_s"], 77)
    assert session.world.prefabs["hay"].parts[0].fuel_s == 77
    designer.command("remove the asset")
    assert list(session.island.objects.by_name) == ["barn-1"]
    designer.press("Ctrl+H")
    steps = designer.panel("history").steps
    assert [steps.item(at).text() for at in range(steps.count())] == ["Start  (saved)", "Edit Hay", "Remove Hay"]
    click_row(designer, steps, 0)
    assert not session.document.modified
    click_row(designer, steps, 1)
    assert (session.world.prefabs["hay"].parts[0].fuel_s, len(session.island.objects.placements)) == (77, 2)


def test_keys_bookmarks_the_layout_and_recent_worlds_outlast_the_window(start_editor, folder):
    designer = start_editor(folder)
    designer.command("change the keys")
    dialog = designer.window.findChild(KeysDialog)
    designer.qtbot.keyClicks(dialog.presets, "Unity")
    designer.qtbot.keyClicks(dialog.search, "sculpt")
    designer.click_on(
        dialog.commands.viewport(),
        dialog.commands.visualItemRect(dialog.commands.findItems("Sculpt tool", Qt.MatchFlag.MatchExactly)[0]).center(),
    )
    designer.press("M")
    designer.qtbot.waitUntil(lambda: "taken from “Material tool”" in dialog.feedback.text())
    designer.press("Esc", "Shift+U", "Ctrl+3", "Shift+U", "Ctrl+U")
    assert not designer.session.camera.orthographic
    designer.leave()

    designer = start_editor(None)
    window = designer.window
    session = designer.session
    window.start(None)
    designer.wait()
    assert window.editor.panels.widget("history").isVisible()
    assert window.editor.component(StartScreen).recent.item(0).text().startswith("farm\n")
    click_row(designer, window.editor.component(StartScreen).recent, 0)
    designer.wait()
    assert "Press Space" in window.editor.component(Hints).text.text()
    designer.press("Space", "Space", "M", "Alt+3")
    assert (window.editor.toolbox.current.label, "wheel zooms" in window.editor.component(Hints).text.text()) == (
        "Sculpt",
        True,
    )
    assert (session.camera.bearing_deg, session.camera.orthographic) == (0, True)
    eye = session.camera.eye
    QTest.mousePress(designer.view, Qt.MouseButton.RightButton)
    QTest.keyPress(window.windowHandle(), Qt.Key.Key_W)
    designer.qtbot.waitUntil(lambda: session.camera.eye != eye)
    QTest.keyRelease(window.windowHandle(), Qt.Key.Key_W)
    QTest.mouseRelease(designer.view, Qt.MouseButton.RightButton)
    assert window.editor.toolbox.current.label == "Sculpt"
    designer.press("W")
    assert window.editor.toolbox.current.label == "Select"


def test_islands_are_added_moved_renamed_and_removed_on_the_map(start_editor, folder):
    designer = start_editor(folder)
    session = designer.session
    world_map = designer.editor.component(WorldMap)
    designer.command("add a flat island")
    designer.fill_in(200)
    designer.wait()
    assert (session.island.name, session.island.grid.origin, world_map.isVisible()) == ("Island", (500, 0), True)
    designer.drag_on(world_map, [world_map.to_pixels().map(QPointF(*at)).toPoint() for at in ((100, 100), (50, 200))])
    assert (session.world.island("island").grid.origin, session.scenario.ignitions[0].z) == ((-50, 100), 109)
    designer.command("rename or move")
    designer.fill_in("<b>Skerry</b>", 0, 0)
    assert "would overlap" in designer.dialog.feedback.text()
    designer.fill_in(-400)
    designer.wait()
    assert (session.island.name, session.island.grid.origin) == ("<b>Skerry</b>", (0, -400))
    designer.command("remove the island")
    designer.wait()
    assert [island.name for island in session.world.islands] == [session.island.name] == ["island"]


def test_the_inspectors_tick_boxes_edit_a_prefab_a_path_and_a_zone(start_editor, folder):
    def ticked(box, read):
        designer.wait()
        before = read()
        designer.click_on(box, QPoint(7, box.height() // 2))
        return read() is not before

    designer = start_editor(folder)
    session = designer.session
    designer.press("B")
    designer.choose_asset("barn")
    assert ticked(designer.panel("asset").solid, lambda: session.world.prefabs["barn"].parts[0].solid)
    for key, box, read in (
        (
            "J",
            designer.panel("modifier").page_for(Pathway).switches["clears"],
            lambda: session.island.paths.pathways[0].clears,
        ),
        ("Shift+Z", designer.panel("zone").route, lambda: session.island.zones[0].route),
    ):
        designer.press(key)
        for corner in ((90, 90), (190, 90), (190, 190)):
            designer.drag(corner)
        assert ticked(box, read)
