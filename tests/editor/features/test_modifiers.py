"""Modifiers in the real window: picking and dragging them, their panel, and ground that is slow to shape."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from pyrelago.editor.app.session import refiner, slow_edits
from pyrelago.editor.app.tools import ground_draft
from pyrelago.editor.features.modifiers.overlays import TURN_HANDLE, area_handles
from pyrelago.editor.features.modifiers.tools.area import AreaTool
from pyrelago.editor.features.selection.state import GizmoState
from pyrelago.editor.scene.selected import SelectedModifier, SelectedObject
from pyrelago.world import InputError, ObjectLine, Pathway, add_stamp, put_line, put_modifier, save_world, settle_object
from pyrelago.world.modifiers import result
from pyrelago.world.modifiers.kinds import erosion
from pyrelago.world.modifiers.kinds.erosion import Erosion
from pyrelago.world.scenario.scenario import ScenarioView
from tests.editor.designer import LEFT, PLAIN
from tests.support import GRASS, ROCK, one_part_prefab, scenario_at, with_placements, world_of

CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
ROWS, COLUMNS = np.indices((100, 100))
HILLS = 30 + 0.2 * ROWS + 4 * np.sin(COLUMNS / 7)
ROAD = Pathway(name="road", points=((30, 60), (100, 60), (170, 60)))
AREA = {"east_m": 100, "south_m": 110, "width_m": 140, "depth_m": 120}


@pytest.fixture
def start(start_editor, tmp_path):
    """Hills with a block on them, and some modifiers."""

    def with_modifiers(*modifiers, change=lambda world: world):
        world = world_of((100, 100), height=HILLS, material=ROCK)
        world = with_placements(world, ("block", 60, 130), prefabs=[one_part_prefab("block", (4, 2, 4))])
        for modifier in modifiers:
            world = put_modifier(world, modifier)
        view = ScenarioView(target=(100, 40, 100), distance_m=260, pitch_deg=75)
        save_world(change(world).with_scenario(scenario_at(view=view)), tmp_path / "world")
        return start_editor(tmp_path / "world")

    return with_modifiers


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """However busy the machine is, nothing counts as slow unless a test says so."""
    monkeypatch.setattr(slow_edits, "_MAIN_THREAD_LIMIT_S", 60)
    monkeypatch.setattr(ground_draft, "_LIVE_S", 60)
    monkeypatch.setattr(ground_draft, "_FOLLOW_S", 60)
    monkeypatch.setattr(refiner, "_MAIN_THREAD_LIMIT_S", 60)


def names(designer):
    return [modifier.name for modifier in designer.session.island.stack.modifiers]


def steps(designer):
    return [step.label for step in designer.session.document.history.done]


def heights(designer):
    return designer.session.island.height.read()


def with_fence(world):
    return put_line(world, ObjectLine(name="fence", prefab="fence", points=((70, 90), (130, 90))))


def pieces(world):
    return [one for one in world.island().objects.placements if one.line]


def test_select_picks_modifiers_under_objects_and_moves_them_live(start, monkeypatch):
    still = Erosion(name="area", **AREA, hydraulic=0, thermal=0)
    designer = start(still, ROAD, change=lambda world: with_fence(settle_object(world, "block-1")))
    session = designer.session
    selection = session.selection
    designer.press("V")
    designer.click(150, 140)
    assert selection.selected == SelectedModifier("area")
    designer.drag((45, 115), (75, 145))
    assert selection.selected == SelectedObject("block-1")
    designer.click(150, 140)
    assert not selection.items

    def on_release():
        during.append((heights(designer), session.world))

    during = []
    before = heights(designer)
    laid = pieces(session.world)
    designer.click(168, 60)
    designer.drag((168, 60), (168, 90), before_release=on_release)
    assert np.array(session.island.stack.named("road").points)[:, 1] == pytest.approx(90, abs=2)
    assert np.array_equal(during[0][0], heights(designer))
    assert np.array_equal(heights(designer)[30], HILLS[30].astype("f4"))
    assert pieces(during[0][1]) == laid != pieces(session.world)
    moved = heights(designer)

    designer.press("Ctrl+Z")
    monkeypatch.setattr(ground_draft, "_LIVE_S", -1)
    designer.drag((168, 60), (168, 90), before_release=on_release)
    assert np.array_equal(during[1][0], before)
    assert during[1][1].island().stack.named("road") == session.island.stack.named("road")
    assert np.array_equal(heights(designer), moved)
    monkeypatch.setattr(ground_draft, "_LIVE_S", 60)

    designer.drag_on(
        designer.view, [designer.pixel(60, 130, 1), designer.pixel(150, 150, 1)], before_release=on_release
    )
    assert np.ptp(during[2][0][74:77, 74:77]) == 0
    assert during[2][0][65, 31] == np.float32(HILLS[65, 31])

    def on_rest():
        on_release()
        designer.qtbot.waitUntil(lambda: not session.island.result.is_provisional)
        on_release()

    monkeypatch.setattr(ground_draft, "_FOLLOW_S", 0)
    monkeypatch.setattr(ground_draft, "_MAX_REST_S", 0)
    designer.click(168, 90)
    for before_release in (on_rest, on_release):  # the road is dragged under the pad
        designer.drag((168, 90), (168, 150), before_release=before_release)
        assert not session.island.result.is_provisional
        assert np.array_equal(heights(designer), during[4][0])
        assert not np.array_equal(during[3][0], during[4][0])
        designer.press("Ctrl+Z")

    selection.select(SelectedObject("block-1"))
    designer.click(40, 160, held=SHIFT)
    designer.press("R")
    assert session.island.stack.named("area").turn_deg == session.island.objects.by_name["block-1"].turn_deg > 0
    designer.press("Ctrl+D")
    assert names(designer) == ["area", "area-2", "road", "block-1 pad"]
    designer.press("Del")
    assert (names(designer), session.island.objects.count) == (["area", "road", "block-1 pad"], len(laid) + 1)
    assert steps(designer) == ["Move path", "Move object", "Turn 2 things", "Duplicate 2 things", "Remove 2 things"]


def test_an_area_is_dragged_out_resized_turned_moved_and_edited(start):
    class StillTool(AreaTool):
        record = Erosion
        label = "Still"

        def new_fields(self):
            return {"hydraulic": 0, "thermal": 0}

    def place():
        area = designer.session.island.stack.named("erosion-1")
        return pytest.approx((area.east_m, area.south_m, area.width_m, area.depth_m, area.turn_deg), abs=1.5)

    designer = start()
    toolbox = designer.editor.toolbox
    toolbox.choose(toolbox.add(StillTool))
    said = []
    designer.drag((50, 60), (130, 100), before_release=lambda: said.append(designer.window.readout.text()))
    assert place() == (90, 80, 80, 40, 0)
    assert said[0].startswith("Add erosion: ")
    designer.drag((130, 100), (150, 120))
    assert place() == (100, 90, 100, 60, 0)
    designer.drag(area_handles(designer.session.island.stack.modifiers[0])[TURN_HANDLE], (170, 90))
    assert place() == (100, 90, 100, 60, 90)
    designer.drag((100, 120), (90, 130))
    assert place() == (90, 100, 100, 60, 90)
    designer.enter(designer.panel("modifier").page.boxes["depth_m"], 30)
    assert place() == (90, 100, 100, 30, 90)
    designer.click(90, 100, held=CTRL)
    assert steps(designer) == [f"{verb} erosion" for verb in ("Add", "Resize", "Turn", "Move", "Edit", "Remove")]


def test_the_panel_adds_switches_reorders_renames_and_bakes(start):
    designer = start()
    session = designer.session
    designer.press("Ctrl+Shift+M")
    panel = designer.panel("modifiers")
    view = panel.view
    tabs = designer.window.docks.left_tabs.tabBar()
    assert tabs.rect().contains(tabs.tabRect(tabs.count() - 1))

    def at(row, column=1):
        return view.visualRect(panel.rows.index(row, column)).center()

    def click(row, column=1, held=PLAIN):
        QTest.mouseClick(view.viewport(), LEFT, held, at(row, column))

    def add(noun):
        next(action for action in panel.add.menu().actions() if action.text() == f"New {noun}").trigger()

    assert (panel.rows.rowCount(), "Add a path" in panel.hint.text()) == (1, True)
    for points in (((30, 60), (170, 60)), ((100, 20), (100, 180))):
        add("path")
        for point in points:
            designer.click(*point)
    add("sculpt layer")
    assert [panel.rows.index(row, 1).data() for row in range(4)] == ["sculpt-1", "road-2", "road-1", "Base"]
    assert [index.row() for index in view.selectionModel().selectedRows()] == [0]
    assert not session.extension(GizmoState).gizmo
    QTest.mouseDClick(view.viewport(), LEFT, PLAIN, at(0, 2))
    designer.fill_in(40)
    designer.qtbot.waitUntil(lambda: session.island.stack.named("sculpt-1").strength == 40)

    crossing = heights(designer)
    click(1)
    click(2, held=SHIFT)
    assert session.selected_items.items.modifiers == ("road-2", "road-1")
    assert session.extension(GizmoState).gizmo
    click(1, 0)
    assert np.array_equal(heights(designer), HILLS.astype("f4"))
    click(2, 0)
    assert np.array_equal(heights(designer), crossing)
    designer.drag_on(view.viewport(), [at(2), at(0) - QPoint(0, 8)])
    assert names(designer) == ["sculpt-1", "road-1", "road-2"]
    click(0)
    designer.press("Ctrl+Down")
    assert names(designer) == ["sculpt-1", "road-2", "road-1"]
    assert not np.array_equal(heights(designer), crossing)
    designer.press("Up", "F2")
    designer.fill_in("<b>lane")
    designer.qtbot.waitUntil(lambda: session.selection.selected == SelectedModifier("<b>lane"))
    click(2)
    designer.click_on(panel.buttons["object.copy"])
    assert names(designer) == ["sculpt-1", "sculpt-1-2", "road-2", "<b>lane"]
    designer.click_on(panel.buttons["remove"])
    session.selection.select(SelectedObject(next(iter(session.island.objects.by_name))))
    assert not any(button.isEnabled() for button in panel.buttons.values())

    ground = heights(designer)
    click(0)
    designer.click_on(panel.buttons["modifier.bake"])
    assert any(text.text().endswith("road-2") for text in designer.dialog.findChildren(QLabel))
    designer.answer("Bake them all")
    assert names(designer) == ["sculpt-1"]
    assert np.array_equal(session.island.base.height.read(), ground)
    assert steps(designer)[4:] == [
        "Add sculpt layer",
        "Edit sculpt layer",
        "Switch off 2 modifiers",
        "Switch on 2 modifiers",
        "Reorder 2 modifiers",
        "Reorder path",
        "Rename path",
        "Duplicate sculpt layer",
        "Remove sculpt layer",
        "Bake path",
    ]


def test_slow_ground_is_refined_while_editing_goes_on(start, monkeypatch, tmp_path):
    def cut_a_trench(operator, height_m, progress):
        """Stands in for the simulation, and waits to be let through."""
        assert threading.current_thread() is not threading.main_thread()
        while not gate.wait(0.01):
            progress("Eroding", 0.5)
        if operator.erosion.seed == 13:
            raise InputError("The rain has failed.")
        change_m = np.where(np.indices(height_m.shape)[1] > 35, -5, 0).astype("f4")
        return {"height": change_m, "flow": 0 * change_m, "sediment": 0 * change_m}

    gate = threading.Event()
    monkeypatch.setattr(erosion._ErosionOperator, "_eroded", cut_a_trench)
    monkeypatch.setattr(erosion._cache, "load", lambda name: None)
    monkeypatch.setattr(erosion._cache, "store", lambda name, arrays: None)
    designer = start(Erosion(name="rain", **AREA, enabled=False), change=with_fence)
    session = designer.session
    document = session.document
    progress = designer.window.ground_progress
    notice = designer.editor.notices.label
    laid = pieces(session.world)
    session.selection.select(SelectedModifier("rain"))
    designer.click_on(designer.panel("modifier").enabled)
    assert progress.isVisible()
    designer.click_on(progress.cancel)
    designer.wait()
    assert (progress.isVisible(), "out of date" in notice.text()) == (False, True)
    designer.command("Finish shaping")
    designer.qtbot.waitUntil(lambda: progress.stage.text() == "Eroding")
    session.selection.next_seed()
    saved = session.world
    gate.set()
    designer.wait()
    document.mark_saved(saved, tmp_path / "world")
    assert (heights(designer) - HILLS).min() == pytest.approx(-5)
    assert pieces(session.world) != laid
    assert (steps(designer), document.modified, notice.text()) == (["Switch on erosion", "Change the seed"], False, "")
    designer.press("Ctrl+Z", "Ctrl+Y")
    assert (session.island.result.is_provisional, document.modified) == (False, False)

    designer.enter(designer.panel("modifier").page.boxes["seed"], 13)
    designer.wait()
    assert notice.text() == "The rain has failed. The ground is shown without it."
    assert np.array_equal(heights(designer), HILLS.astype("f4"))
    designer.press("Ctrl+Z")
    assert notice.text() == ""

    monkeypatch.setattr(refiner, "_MAIN_THREAD_LIMIT_S", -1)
    before = heights(designer)
    document.edit(
        "A plug-in's road",
        session.world.with_island(session.island.with_stack(session.island.stack.with_modifiers([ROAD]))),
    )
    assert np.array_equal(heights(designer), before)
    designer.wait()
    assert designer.value_at("material", 100, 60) != ROCK
    assert steps(designer)[-1] == "A plug-in's road"


def test_a_world_opens_off_the_main_thread_though_a_stamp_has_lost_its_image(start_editor, tmp_path, monkeypatch):
    np.save(tmp_path / "hill.npy", np.outer(np.hanning(16), np.hanning(16)))
    world = add_stamp(world_of((100, 100), height=HILLS, material=GRASS), tmp_path / "hill.npy", 100, 100, width_m=80)
    save_world(put_modifier(world, ROAD), tmp_path / "world")
    (image,) = (tmp_path / "world/art").rglob("hill.npy")
    image.write_bytes(b"no array")
    threads = set()
    plan_stack = result.plan_stack
    monkeypatch.setattr(
        result, "plan_stack", lambda *a, **k: threads.add(threading.current_thread()) or plan_stack(*a, **k)
    )
    designer = start_editor(tmp_path / "world")
    assert threads
    assert threading.main_thread() not in threads
    assert "hill.npy" in designer.editor.notices.label.text()
    assert designer.value_at("height", 100, 100) == np.float32(HILLS[50, 50])
    assert (designer.value_at("material", 100, 60) != GRASS, designer.session.document.modified) == (True, False)
