"""The clipboard, arranging and assemblies, in the real window."""

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.scene.selected import SelectedGroup, SelectedObject
from pyrelago.world import import_model, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.mesh_files import write_shed
from tests.support import ROCK, scenario_at, with_placements, world_of

VIEW = ScenarioView(target=(120, 10, 100), distance_m=110, bearing_deg=0, pitch_deg=60)
GROUND = world_of((120, 120), material=ROCK).with_scenario(scenario_at().replace(view=VIEW))


def position(designer, name):
    placement = designer.session.island.objects.by_name[name]
    return pytest.approx((placement.east_m, placement.south_m), abs=0.4)


def steps(designer):
    return [step.label for step in designer.session.document.history.done]


def hover(designer, x, z):
    at = QPointF(designer.pixel(x, z))
    no_button = Qt.MouseButton.NoButton
    event = QMouseEvent(QEvent.Type.MouseMove, at, at, no_button, no_button, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(designer.view, event)


def choose_from_context_menu(designer, place, text):
    QTest.mouseClick(designer.view, Qt.MouseButton.RightButton, pos=designer.pixel(*place))
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_copy_paste_arrange_and_reuse_a_yard_and_take_it_to_another_world(start_editor, tmp_path, monkeypatch):
    write_shed(tmp_path / "shed.glb")
    world = import_model(GROUND, "prop", tmp_path / "shed.glb")
    save_world(with_placements(world, ("hay", 90, 90), ("shed", 100, 94)), tmp_path / "first")
    save_world(GROUND, tmp_path / "second")
    designer = start_editor(tmp_path / "first")
    session = designer.session
    notice = designer.editor.notices.label

    designer.press("V")
    designer.click(90, 90)
    designer.press("Ctrl+C")
    hover(designer, 140, 90)
    designer.press("Ctrl+V")
    assert ((140, 90), session.selection.items) == (position(designer, "hay-2"), (SelectedObject("hay-2"),))
    choose_from_context_menu(designer, (150, 110), "Paste")
    assert position(designer, "hay-3") == (150, 110)
    designer.press("Ctrl+X")
    QApplication.sendEvent(designer.view, QEvent(QEvent.Type.Leave))
    designer.press("Ctrl+V", "Ctrl+Shift+V")
    assert [position(designer, "hay-3"), position(designer, "hay-4")] == [(120, 100), (150, 110)]
    assert steps(designer) == ["Paste", "Paste", "Cut object", "Paste", "Paste"]

    designer.drag((112, 80), (160, 118))
    designer.command("Align north edges")
    assert [position(designer, "hay-3"), position(designer, "hay-4")] == [(120, 90), (150, 90)]
    designer.command("Replace a prefab")
    QTest.keyClicks(designer.dialog.new, "Wagon")
    designer.answer("Replace")
    assert [one.prefab for one in session.island.objects.placements] == ["hay", "shed", "wagon", "wagon", "wagon"]
    assert steps(designer)[5:] == ["Align 3 objects", "Replace with Wagon"]

    before = session.world
    with monkeypatch.context() as patch:
        patch.setattr("sys.excepthook", lambda kind, error, trace: designer.window.crash_handler.report(error))
        QApplication.clipboard().setImage(QImage(4, 4, QImage.Format.Format_RGB32))
        designer.press("Ctrl+V")
        assert "a picture" in notice.text()
        QApplication.clipboard().setText("hay")
        designer.press("Ctrl+V")
        assert "holds text" in notice.text()
    assert session.world is before

    designer.drag((80, 80), (108, 102))
    designer.press("Ctrl+Alt+G")
    designer.fill_in("Yard")
    designer.press("B")
    designer.choose_asset("house")
    designer.choose_asset(session.world.assembly("Yard").id)
    bare = designer.colour_at(115, 118)
    hover(designer, 120, 120)
    assert abs(designer.colour_at(115, 118) - bare).max() > 10
    designer.drag((120, 120), (100, 120))
    assert ((122, 115), session.selection.items) == (position(designer, "hay-5"), (SelectedGroup("Yard-2"),))
    assert designer.panel("assembly").count.text() == "2 instances"

    designer.press("V")
    QTest.mouseDClick(designer.view, Qt.MouseButton.LeftButton, pos=designer.pixel(90, 90))
    QTest.mouseRelease(designer.view, Qt.MouseButton.LeftButton, pos=designer.pixel(90, 90))
    designer.drag((90, 90), (80, 90))
    assert [position(designer, "hay-1"), position(designer, "hay-5")] == [(80, 90), (122, 105)]
    designer.press("Ctrl+Z")
    assert [position(designer, "hay-1"), position(designer, "hay-5")] == [(90, 90), (122, 115)]
    assert steps(designer)[7:] == ["Save as an assembly", "Place assembly"]

    designer.press("Backspace", "Ctrl+C")
    designer.wait()
    designer.leave()
    designer = start_editor(tmp_path / "second")
    designer.press("Ctrl+Shift+V")
    designer.wait()
    designer.press("Ctrl+D")
    assert (list(designer.session.island.instances), len(designer.session.world.prefabs.models) > 0) == (
        ["Yard", "Yard-2"],
        True,
    )
    designer.command("Unlink the instance")
    assert list(designer.session.island.instances) == ["Yard"]
    designer.click(90, 90)
    designer.command("Remove the assembly")
    assert (designer.session.world.assemblies, designer.session.island.objects.count) == ((), 4)
