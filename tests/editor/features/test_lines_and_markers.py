"""Drawing lines of objects and placing markers in the real window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolBar

from pyrelago.editor.features.lines import drag
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.selected import SelectedLine, SelectedMarker, SelectedObject
from pyrelago.world import Marker, save_world
from pyrelago.world.core.arrays import polygon_contains
from pyrelago.world.edits.objects.markers import with_markers
from pyrelago.world.scenario.scenario import ScenarioView
from tests.commands import pyrelago
from tests.support import ROCK, plants_of, scenario_at, with_placements, with_plants, world_of
from tests.world.edits.objects.test_lines import assert_ring_is_whole

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
VIEW = ScenarioView(target=(120, 10, 100), distance_m=105, pitch_deg=55)
FIELD = world_of((120, 120), origin=(20, 10), material=ROCK).with_scenario(scenario_at(view=VIEW))
SPAWN_GREEN = 0x4F, 0xE0, 0x7C


@pytest.fixture
def start(start_editor, tmp_path):
    def on(world):
        save_world(world, tmp_path / "world")
        return start_editor(tmp_path / "world")

    return on


def steps(designer):
    return [step.label for step in designer.session.document.history.done]


def from_context_menu(designer, x, z, words):
    QTest.mouseClick(designer.view, Qt.MouseButton.RightButton, PLAIN, designer.pixel(x, z))
    menu = QApplication.activePopupWidget()
    designer.click_on(menu, menu.actionGeometry(next(one for one in menu.actions() if words in one.text())).center())


def test_draw_a_fence_reshape_it_sculpt_under_it_and_take_every_step_back(start, monkeypatch):
    designer = start(with_plants(FIELD, 1500, species=("bush",), within=(70, 60, 130, 120)))
    session = designer.session
    first = session.world

    def line():
        return session.island.lines[0]

    def places():
        return np.add(line().points, (20, 10))

    designer.press("Shift+J")
    designer.wait()
    square = [(100, 80), (140, 80), (140, 120), (100, 120)]
    for place in (*square, square[0]):
        designer.click(*place)
    assert (line().prefab, line().closed) == ("fence", True)
    assert places() == pytest.approx(np.array(square), abs=0.5)
    assert steps(designer) == ["Add line", *["Extend line"] * 3, "Close line"]
    plants = plants_of(session.world)
    for piece in session.island.objects.placements:
        assert np.hypot(plants["x"] - piece.east_m, plants["z"] - piece.south_m).min() > 1

    QTest.mouseDClick(designer.view, LEFT, PLAIN, designer.pixel(*square[0]))
    from_context_menu(designer, *square[1], "Sharp corner")
    designer.click(110, 80)
    designer.click(120, 80)
    assert (line().corners, places()[1:3]) == ((0, 3), pytest.approx(np.array([(110, 80), (120, 80)]), abs=1))
    count = session.island.objects.count
    designer.click(*np.add(line().spans()[1].mean(0), (20, 10)), CTRL)
    assert (line().gaps, count - session.island.objects.count) == ((1,), pytest.approx(2.5, abs=1.5))
    designer.click(*places()[2], CTRL)
    assert (len(line().points), line().corners, line().gaps) == (5, (0, 2), ())

    def pieces_have_followed():
        followed.append(session.island.objects is not before)

    followed = []
    for limit, target in (3000, (145, 125)), (0, (135, 112)):
        monkeypatch.setattr(drag, "_MAX_LIVE_OBJECTS", limit)
        before = session.island.objects
        designer.drag(places()[3], target, before_release=pieces_have_followed)
        assert places()[3] == pytest.approx(target, abs=0.5)
    assert followed == [True, False]
    kept = session.world
    monkeypatch.undo()
    designer.drag(places()[3], (120, 100), before_release=lambda: designer.press("Esc"))
    assert session.world is kept

    form = designer.panel("line")
    designer.enter(form.name, "paddock")
    assert session.island.objects.at(0).name == "paddock.1"
    assert form.about.text().startswith(f"{session.island.objects.count} pieces over 1")
    designer.press("Esc", "Z")
    designer.drag((100, 80), (110, 85))
    designer.wait()
    assert max(abs(piece.slant[0]) for piece in session.island.objects.placements) > 0.02
    assert_ring_is_whole(session.world)
    assert len(steps(designer)) == 15

    designer.press("V")
    piece = session.island.objects.at(2)
    QTest.mouseDClick(designer.view, LEFT, PLAIN, designer.pixel(piece.east_m + 20, piece.south_m + 10) - QPoint(0, 1))
    assert (designer.editor.toolbox.current.label, session.selection.selected) == ("Line", SelectedLine("paddock"))
    designer.press(*["Ctrl+Z"] * 15)
    assert session.world is first


def test_ring_a_hamlet_with_a_prop_from_assets_then_change_it_and_break_it_up(start):
    houses = [("house", 90 + 11 * step, 85 + 4 * step, {"turn_deg": 20}) for step in range(3)]
    designer = start(with_placements(FIELD, *houses))
    session = designer.session
    toolbox = designer.editor.toolbox
    designer.press("Shift+J")
    designer.choose("lamp-post")
    designer.wait()
    designer.click(96, 122)
    designer.click(144, 122)
    assert len(session.island.objects.names_by_line["lamp-post-line-1"]) == 5
    designer.choose_asset("hay")
    assert (toolbox.current.label, toolbox.current.mode) == ("Line", "asset")

    designer.press("V")
    session.selection.select_many(SelectedObject(f"house-{number}") for number in (1, 2, 3))
    from_context_menu(designer, 121, 99, "Ring with a line of Hay")
    ring = session.island.lines[1]
    assert (ring.prefab, ring.closed, session.selection.selected) == ("hay", True, SelectedLine(ring.name))
    outline = np.vstack(ring.spans())
    centres = np.array([house[1:3] for house in houses])
    assert polygon_contains(outline, *centres.T).all()
    assert all(7.5 < np.hypot(*(outline - centre).T).min() < 10 for centre in centres)

    form = designer.panel("line")
    form.prefab.setCurrentIndex(form.prefab.findData("stone-wall"))
    form.prefab.activated.emit(form.prefab.currentIndex())
    designer.enter(form.form.boxes["scale"], 2)
    pieces = session.island.objects.names_by_line[ring.name]
    assert len(pieces) == pytest.approx(ring.length_m / 6, abs=2)
    designer.command("Break the line")
    loose = [session.island.objects.by_name[thing.name] for thing in session.selection.items]
    assert [(one.prefab, one.scale, one.line) for one in loose] == [("stone-wall", 2, None)] * len(pieces)
    assert [line.prefab for line in session.island.lines] == ["lamp-post"]


def test_place_face_and_size_markers_edit_several_and_see_them(start):
    designer = start(FIELD)
    session = designer.session

    def flag_colour(x, z):
        at = designer.pixel(x, z) + QPoint(5, -18)
        return designer.picture()[at.y(), at.x()]

    def marker(name):
        return session.island.marker(name)

    toolbar = designer.window.findChild(QToolBar)
    assert toolbar.sizeHint().height() <= toolbar.height()
    designer.press("Shift+K")
    designer.drag((100, 100), (115, 100))
    designer.choose("trigger")
    designer.drag((130, 100), (130, 88))
    assert [(one.kind, one.east_m, one.south_m, one.turn_deg, one.size_m) for one in session.island.markers] == [
        pytest.approx(("spawn", 80, 90, 270, 0), abs=1.5),
        pytest.approx(("trigger", 110, 90, 180, 24), abs=1.5),
    ]
    designer.drag((142, 100), (150, 100))
    assert marker("trigger-1").size_m == pytest.approx(40, abs=1.5)
    designer.drag((100, 100), (90, 110))
    assert (marker("spawn-1").east_m, marker("spawn-1").south_m) == pytest.approx((70, 100), abs=0.6)
    assert flag_colour(90, 110) == pytest.approx(SPAWN_GREEN, abs=8)
    assert designer.editor.viewport.renderer.labels.shown.count("spawn-1") == 1

    form = designer.panel("marker")
    designer.enter(form.name, "start")
    designer.click(130, 100, SHIFT)
    assert (form.name.text(), form.kind.currentText()) == ("2 markers", "")
    designer.enter(form.form.boxes["size_m"], 6)
    designer.enter(form.kind.lineEdit(), "loot/rare")
    assert [(one.name, one.kind, one.size_m) for one in session.island.markers] == [
        ("start", "loot/rare", 6),
        ("trigger-1", "loot/rare", 6),
    ]
    assert [mode.id for mode, button in designer.window.tool_panel.modes.items() if button.isChecked()] == ["loot/rare"]
    designer.click(120, 120)
    assert marker("loot-rare-1").size_m == 6
    designer.click(120, 120, CTRL)
    assert (len(session.island.markers), len(steps(designer))) == (2, 9)

    designer.press(*["Ctrl+Z"] * 4)
    assert flag_colour(90, 110) == pytest.approx(SPAWN_GREEN, abs=8)
    session.selected_items.set_flag("hidden", [SelectedMarker("start")], True)
    assert flag_colour(90, 110) != pytest.approx(SPAWN_GREEN, abs=30)


def test_render_draws_thousands_of_markers_but_not_in_the_game_view(tmp_path):
    far = [Marker(f"far-{number}", "patrol", number % 100 * 2, number // 100, 3) for number in range(4999)]
    save_world(with_markers(FIELD, FIELD.island(), [*far, Marker("near", "spawn", 100, 110)]), tmp_path / "world")
    across, down = map(round, Camera.from_view(VIEW).pixel((120, 10, 120), (320, 240)))
    distances = []
    for options in (), ("--game",):
        pyrelago("render", tmp_path / "world", tmp_path / "out.png", "--size", "320x240", *options)
        colour = np.asarray(Image.open(tmp_path / "out.png")).astype(float)[down - 18, across + 5, :3]
        distances.append(abs(colour - SPAWN_GREEN).max())
    assert distances[0] < 8 < 30 < distances[1]
