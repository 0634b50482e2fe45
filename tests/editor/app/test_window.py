"""The window's tools, panels and guards."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea, QToolButton

from pyrelago.editor.features.minimap.minimap import MinimapCard
from pyrelago.world import open_world, save_world
from tests.commands import pyrelago
from tests.support import FOREST, GRASS, ROCK, scenario_at, world_contents, world_of

CTRL = Qt.KeyboardModifier.ControlModifier
ALT = Qt.KeyboardModifier.AltModifier


@pytest.fixture
def folder(tmp_path):
    z, x = np.indices((300, 300))
    world = world_of((300, 300), height=20 + 6 * np.sin(x / 40), material=np.where(z < 40, ROCK, GRASS))
    save_world(world.with_scenario(scenario_at((300, 300))), tmp_path / "world")
    return tmp_path / "world"


@pytest.fixture
def designer(start_editor, folder):
    return start_editor(folder)


def fire_pixels(picture):
    return ((picture[..., 0] > 245) & (picture[..., 2] < 150) & (picture[..., 1] > 130)).sum()


@pytest.mark.full_drawing
def test_a_first_start_opens_the_demo_and_space_shows_a_fire(start_editor, qtbot):
    QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "pyrelago", "pyrelago").clear()
    designer = start_editor(None)
    assert (designer.session.scenario.name, designer.session.document.modified) == ("grassfire", False)
    unlit = fire_pixels(designer.picture())
    designer.press("Space")
    qtbot.waitUntil(lambda: designer.session.playhead.time_s > 80, timeout=60_000)
    designer.press("Space")
    assert fire_pixels(designer.picture()) > unlit + 50


def test_render_draws_the_windows_picture(designer, folder, tmp_path):
    designer.press("Ctrl+Shift+P")
    designer.fill_in("finest")
    designer.press("4", "3", *["Right"] * 10)
    designer.wait()
    size = f"{designer.view.width()}x{designer.view.height()}"
    pyrelago(
        "render", folder, tmp_path / "a.png", "--time", 200, "--overlay", "arrival", "--overlay", "wind", "--size", size
    )
    assert np.abs(np.asarray(Image.open(tmp_path / "a.png")) - designer.picture()).mean() < 0.5


def test_the_ring_lies_on_the_ground_where_the_brush_will_paint(designer):
    designer.press("M", "]", "]", "]")
    QTest.mouseMove(designer.view, designer.pixel(200, 400))
    designer.qtbot.waitUntil(lambda: "x 200 m" in designer.window.readout.text())
    radius_m = designer.editor.toolbox.current.options.size_m / 2
    picture = designer.picture()
    for angle in np.arange(8) * np.pi / 4:
        at = designer.pixel(200 + radius_m * np.cos(angle), 400 + radius_m * np.sin(angle))
        assert picture[at.y() - 2 : at.y() + 3, at.x() - 2 : at.x() + 3].min(2).max() > 225


def test_escape_cancels_a_stroke_and_ctrl_inverts(designer):
    designer.press("L")
    designer.drag((100, 200), (500, 200), before_release=lambda: designer.press("Esc"))
    assert not designer.session.document.modified
    designer.drag((100, 200), (500, 200))
    designer.drag((300, 200), held=CTRL)
    assert (designer.value_at("flammability", 150, 200), designer.value_at("flammability", 300, 200)) == (0, 1)
    assert designer.arrival_at(150, 200) == np.inf


def test_the_dial_turns_the_fire_in_one_undo_step(designer):
    calm_s = designer.arrival_at(300, 500)
    dial = designer.panel("wind").dial
    designer.drag_on(dial, [QPoint(100, 64), QPoint(64, 99)])
    assert dict(designer.session.scenario.wind) == {"speed_m_s": 9.8, "bearing_deg": 180}
    assert designer.arrival_at(300, 500) < calm_s / 5
    designer.press("Ctrl+Z")
    assert (designer.arrival_at(300, 500), designer.session.document.modified) == (calm_s, False)


def test_an_ignition_is_moved_timed_and_removed_and_on_rock_it_says_why(designer):
    notice = designer.editor.notices.label
    designer.drag((300, 300), (300, 40))
    designer.wait()
    assert notice.isVisible()
    assert "on rock" in notice.text()
    designer.drag((300, 40), (200, 400))
    designer.enter(designer.panel("ignition").boxes["time_s"], 30)
    (ignition,) = designer.session.scenario.ignitions
    assert (ignition.x, ignition.z) == pytest.approx((200, 400), abs=4)
    assert (designer.arrival_at(ignition.x, ignition.z), notice.isVisible()) == (30, False)
    designer.press("Del")
    assert designer.arrival_at(200, 400) == np.inf


def test_editing_the_palette_changes_the_fire_and_the_picture(designer):
    panel = designer.panel("palette")
    before_s = designer.arrival_at(300, 500)
    designer.press("M")
    designer.enter(panel.form.boxes["spread_m_s"], 0.6)
    assert designer.arrival_at(300, 500) == pytest.approx(before_s / 2, rel=1e-3)
    designer.enter(panel.name, "<b>hay</b>")
    designer.click_on(panel.colour)
    designer.dialog.setCurrentColor(Qt.GlobalColor.blue)
    designer.press("Return")
    assert panel.materials.item(GRASS).text() == "<b>hay</b>"
    assert designer.colour_at(200, 400).argmax() == 2
    designer.press("Ctrl+Shift+P")
    designer.fill_in("remove material")
    designer.press("Return")
    designer.wait()
    assert designer.session.world.palette[designer.value_at("material", 200, 400)].name == "green-grass"


def test_the_camera_orbits_pans_zooms_flies_and_focuses(designer, qtbot):
    session = designer.session
    place = (200, 400)
    start = session.camera
    at = designer.pixel(*place)
    designer.drag_on(designer.view, [at, at + QPoint(100, 0)], held=ALT)
    designer.wheel(at, 2)
    assert session.camera.bearing_deg == pytest.approx(22)
    assert session.camera.eye[1] < 0.8 * start.eye[1]
    assert (designer.pixel(*place) - at).manhattanLength() <= 2
    designer.drag_on(designer.view, [at, at + QPoint(60, -40)], button=Qt.MouseButton.MiddleButton)
    assert (designer.pixel(*place) - at - QPoint(60, -40)).manhattanLength() <= 3
    designer.press("F")
    assert (designer.pixel(*place) - designer.view.rect().center()).manhattanLength() <= 6

    def climb():
        height_m = session.camera.eye[1]
        QTest.keyPress(designer.view, Qt.Key.Key_E)
        qtbot.waitUntil(lambda: session.camera.eye[1] > height_m + 20)

    designer.drag_on(designer.view, [at], button=Qt.MouseButton.RightButton, before_release=climb)
    assert not session.document.modified


def test_a_layer_is_imported_with_undo_and_extracted(designer, tmp_path):
    np.save(tmp_path / "sunk.npy", np.full((4, 4), -5.0))
    designer.press("Ctrl+I")
    designer.fill_in(tmp_path / "sunk.npy")
    designer.wait()
    assert designer.colour_at(200, 400).argmax() != 0
    assert "under the sea" in designer.editor.notices.label.text()
    designer.press("Ctrl+Z")
    assert not designer.editor.is_loading  # what undo needs was kept in memory
    designer.press("Ctrl+Shift+P")
    designer.fill_in("extract")
    designer.fill_in(tmp_path / "out.npy")
    assert designer.colour_at(200, 400).argmax() == 0
    assert np.load(tmp_path / "out.npy")[0, 0] == 20


def test_a_folder_that_is_no_world_is_refused_and_the_open_one_stays(designer, tmp_path):
    designer.press("Ctrl+O")
    designer.fill_in(tmp_path)
    designer.wait()
    assert "is not a world" in designer.dialog.feedback.text()
    assert designer.session.island.grid.shape == (300, 300)


def test_closing_with_changes_asks_first(designer, folder):
    designer.drag((100, 400))
    designer.press("Ctrl+Q", "Esc")
    assert designer.window.isVisible()
    designer.press("Ctrl+Q", "Return")
    designer.qtbot.waitUntil(lambda: not designer.window.isVisible())
    assert len(open_world(folder).scenarios[0].ignitions) == 2


def test_a_value_that_is_still_being_typed_is_kept(designer, folder):
    designer.click_on(designer.panel("scenario").weather.boxes["dryness"])
    designer.press("Ctrl+A", "2", "Ctrl+S")
    designer.wait()
    assert open_world(folder).scenarios[0].dryness == 2
    designer.press("M")
    designer.click_on(designer.panel("palette").form.boxes["spread_m_s"])
    designer.press("Ctrl+A", "3")
    designer.choose_material(ROCK)
    assert [designer.session.world.palette[index].spread_m_s for index in (GRASS, ROCK)] == [3, 0]


def test_saving_over_a_change_from_outside_asks_first(designer, folder):
    save_world(world_of((5, 5)), folder)
    designer.press("Ctrl+S")
    assert "Something else has changed" in designer.dialog.text()
    assert open_world(folder).island().grid.shape == (5, 5)
    designer.click_on(next(button for button in designer.dialog.buttons() if "Overwrite" in button.text()))
    designer.wait()
    assert world_contents(open_world(folder)) == world_contents(designer.session.world)


def test_after_a_cancelled_save_the_world_counts_as_unsaved(designer):
    designer.drag((100, 400))
    designer.editor.files.save()
    designer.editor.actions["cancel"].trigger()
    designer.wait()
    designer.press("Ctrl+Z")
    assert designer.session.document.modified


def test_a_save_during_another_task_follows_it(designer, folder):
    go_on = threading.Event()
    designer.drag((100, 400))
    designer.editor.tasks.run("Exporting", lambda progress: go_on.wait(), print, exclusive=False)
    designer.press("Ctrl+S")
    go_on.set()
    designer.wait()
    assert (len(open_world(folder).scenarios[0].ignitions), designer.session.document.modified) == (2, False)


def test_a_failed_import_brings_its_dialog_back_filled_in(designer, tmp_path):
    np.linspace(0, 1, 64, dtype="<f4").tofile(tmp_path / "unit.r32")
    designer.press("Ctrl+N")
    designer.fill_in(tmp_path / "unit.r32")
    designer.wait()
    assert "Give the heights of 0 and 1 with Range" in designer.dialog.feedback.text()
    designer.click_on(designer.dialog.source.ranged, QPoint(6, 8))
    designer.press("Return")
    designer.wait()
    assert designer.session.island.height.read().max() == 200


def test_quitting_in_mid_task_asks_first(designer):
    go_on = threading.Event()
    designer.editor.tasks.run("Exporting", lambda progress: go_on.wait(), print, exclusive=False)
    designer.press("Ctrl+Q")
    asked = designer.dialog.text()
    go_on.set()
    designer.wait()
    assert (asked, designer.window.isVisible()) == ("Exporting is not finished.", True)


def test_on_a_small_screen_nothing_is_clipped_and_every_button_has_a_tip(designer):
    window = designer.window
    menus = [action.menu() for action in window.menuBar().actions()]
    assert [menu.title() for menu in menus if menu.sizeHint().width() > 560 or menu.sizeHint().height() > 740] == []
    for keys in (*(tool.key for tool in window.editor.toolbox.tools), "F3", "I F2", "Ctrl+H", "Ctrl+F"):
        designer.press(*keys.split())
        designer.wait()
        assert (window.width() <= 1366, window.height() <= 768) == (True, True)
        for scroller in window.findChildren(QScrollArea):
            assert not scroller.verticalScrollBar().isVisible(), keys
            assert not scroller.horizontalScrollBar().isVisible(), keys
        assert all(button.toolTip() for button in window.findChildren(QToolButton) if button.isVisible()), keys
        assert not window.editor.view_bar.geometry().intersects(window.editor.component(MinimapCard).geometry())


def test_a_scenario_on_another_island_takes_the_editor_there(start_editor, folder):
    far = replace(world_of((99, 99), 3, (9000, -4000), material=FOREST).island(), id="far", name="far")
    save_world(open_world(folder).with_island(far).with_scenario(scenario_at((9030, -3970), name="far")), folder)
    designer = start_editor(folder)
    panel = designer.panel("scenario")
    QTest.keyClick(panel.scenarios, Qt.Key.Key_Down)
    assert designer.arrival_at(9030, -3970) == 0
    assert designer.colour_at(9150, -3850).argmax() == 1
    QTest.keyClick(panel.islands, Qt.Key.Key_Up)
    assert designer.arrival_at(300, 300) == np.inf
    assert designer.colour_at(200, 400).argmax() == 0


@pytest.mark.full_drawing
def test_an_idle_window_draws_nothing(designer, qtbot):
    frames = []
    qtbot.wait(400)
    designer.editor.viewport.drawn.connect(lambda: frames.append(1))
    qtbot.wait(400)
    assert not frames
