"""Selecting things and transforming them with the gizmo, in the real window."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.features.selection.gizmo import Handle, HandleShape
from pyrelago.editor.features.selection.state import GizmoState
from pyrelago.editor.scene.selected import SelectedGroup, SelectedMarker, SelectedSpot, SelectedZone
from pyrelago.world import Marker, Zone, group_objects, put_marker, put_zone, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.editor.designer import LEFT, PLAIN
from tests.support import GRASS, ROCK, one_part_prefab, scenario_at, with_placements, world_contents, world_of

CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
VIEW = ScenarioView(target=(100, 10, 100), distance_m=110, bearing_deg=20, pitch_deg=55)
BLOCK = one_part_prefab("block", (4, 2, 4))
BLOCKS = ("block", 70, 90), ("block", 90, 90), ("block", 130, 90)
EAST_ARROW = Handle(HandleShape.AXIS, 0)
UP_ARROW = Handle(HandleShape.AXIS, 1)
LEVEL_SQUARE = Handle(HandleShape.PLANE, 1)
LEVEL_RING = Handle(HandleShape.RING, 1)
CENTRE = Handle(HandleShape.CENTRE)


@pytest.fixture
def start(start_editor, tmp_path):
    def on(world, scenario=None):
        save_world(world.with_scenario((scenario or scenario_at()).replace(view=VIEW)), tmp_path / "world")
        designer = start_editor(tmp_path / "world")
        designer.press("V")
        return designer

    return on


def yard(*more, material=ROCK):
    return with_placements(world_of((100, 100), material=material), *BLOCKS, *more, prefabs=[BLOCK])


def selected(designer):
    return sorted(designer.session.selected_items.expanded.placements)


def placement(designer, name):
    return designer.session.island.objects.by_name[name]


def position(designer, name):
    return pytest.approx((placement(designer, name).east_m, placement(designer, name).south_m), abs=1e-3)


def handle_pixels(designer, handle):
    """The pixels along one of the gizmo's handles."""
    session = designer.session
    outline = session.extension(GizmoState).gizmo.outlines(session.camera, session.island.grid)[handle]
    return [QPoint(round(x), round(y)) for x, y in session.camera.pixels(outline, designer.view.size().toTuple())]


def drag_handle(designer, handle, typed="", **how):
    """Drag an arrow or a square outward, or a ring an eighth of the way round, clockwise. Then type an amount."""
    pixels = handle_pixels(designer, handle)
    if handle.shape is HandleShape.RING:
        way = pixels[len(pixels) * 3 // 8], pixels[len(pixels) // 2]
    else:
        grip = (pixels[0] + pixels[2]) / 2 if handle.shape is HandleShape.PLANE else pixels[-1]
        way = grip, grip + (QPoint(40, 0) if handle == CENTRE else grip - pixels[0])
    designer.drag_on(designer.view, way, before_release=lambda: QTest.keyClicks(designer.view, typed), **how)


def test_clicks_boxes_and_lassos_select_things_of_every_kind(start):
    world = put_marker(yard(("hay", 110, 120)), Marker("start", "spawn", 80, 120))
    world = put_zone(world, Zone(name="pen", points=[(120, 105), (135, 105), (128, 115)]))
    designer = start(world, scenario_at((100, 75)))
    selection = designer.session.selection
    designer.click(70, 90)
    designer.click(130, 90, SHIFT)
    assert selected(designer) == ["block-1", "block-3"]
    designer.click(70, 90, CTRL)
    assert selected(designer) == ["block-3"]
    designer.press("Shift+V")
    assert selected(designer) == ["block-1", "block-2", "block-3"]
    designer.press("Ctrl+Shift+A")
    assert selected(designer) == ["hay-1"]
    assert {SelectedMarker("start"), SelectedZone("pen"), SelectedSpot(0)} < set(selection.items)
    everything = len(selection.items) + 3
    designer.press("Esc")
    assert not selection.items

    corners = [QPoint(3, 60), designer.view.rect().bottomRight() - QPoint(3, 3)]
    designer.drag_on(designer.view, corners)
    assert len(selection.items) == everything
    designer.press("Esc", "Q")
    designer.drag((62, 98), (62, 82), (138, 82), (138, 98), (122, 98), (122, 85), (78, 85), (78, 98))
    assert selected(designer) == ["block-1", "block-3"]
    designer.click(100, 135)
    assert not selection.items
    assert not designer.session.document.modified


def test_each_handle_does_its_own_thing_in_one_undo_step(start):
    designer = start(yard())
    first = world_contents(designer.session.world)
    designer.click(90, 90)
    drag_handle(designer, EAST_ARROW)
    assert placement(designer, "block-2").east_m > 95
    assert placement(designer, "block-2").south_m == 90
    designer.press("Ctrl+Z")
    drag_handle(designer, LEVEL_SQUARE, "3,-4.5")
    assert position(designer, "block-2") == (93, 85.5)
    drag_handle(designer, UP_ARROW, "2")
    drag_handle(designer, LEVEL_RING)
    block = placement(designer, "block-2")
    assert (block.lift_m, block.turn_deg) == (2, pytest.approx(45, abs=2))
    designer.press("Ctrl+Z", "E")
    drag_handle(designer, Handle(HandleShape.RING, 2), "10")
    block = placement(designer, "block-2")
    assert (abs(block.roll_deg), block.pitch_deg, block.turn_deg) == pytest.approx((10, 0, 0))
    designer.press("S")
    drag_handle(designer, CENTRE, "2")
    drag_handle(designer, UP_ARROW, "1.5")
    block = placement(designer, "block-2")
    assert (block.scale, block.stretch) == (2, (1, 1.5, 1))
    assert len(designer.session.document.history.done) == 5
    designer.press(*["Ctrl+Z"] * 5)
    assert world_contents(designer.session.world) == first


def test_several_things_turn_about_the_chosen_pivot(start):
    designer = start(yard())
    designer.click(70, 90)
    designer.click(90, 90, SHIFT)
    for first, second in (((80, 80), (80, 100)), ((90, 70), (90, 90)), ((70, 90), (90, 90))):
        drag_handle(designer, LEVEL_RING, "90")
        assert (position(designer, "block-1"), position(designer, "block-2")) == (first, second)
        assert placement(designer, "block-1").turn_deg == 90
        designer.press("Ctrl+Z", "Shift+Q")


def test_a_move_snaps_to_the_grid_to_a_neighbour_and_down_off_a_stack(start):
    designer = start(yard(("block", 100.3, 120.4), ("block", 130, 90, {"lift_m": 2})))
    designer.click(100.3, 120.4)
    drag_handle(designer, LEVEL_SQUARE, held=CTRL)
    block = placement(designer, "block-4")
    assert (block.east_m % 1, block.south_m % 1) == (0, 0)
    designer.press("Ctrl+Z")
    designer.click(70, 90)
    pixels = designer.pixel(70, 90), designer.pixel(94.3, 90.2)
    QTest.mousePress(designer.view, LEFT, PLAIN, pixels[0])
    designer.move_mouse(pixels[1], CTRL)
    QTest.mouseRelease(designer.view, LEFT, CTRL, pixels[1])
    assert position(designer, "block-1") == (94, 90)
    designer.press("Esc")
    top = designer.pixel(130, 90, 4)
    designer.drag_on(designer.view, [top, top + QPoint(-30, 90)])
    assert (placement(designer, "block-5").lift_m, position(designer, "block-3")) == (0, (130, 90))


def test_esc_or_a_bad_amount_changes_nothing(start):
    designer = start(yard())
    first = designer.session.world
    designer.drag((90, 90), (100, 110), before_release=lambda: designer.press("Esc"))
    assert selected(designer) == ["block-2"]
    drag_handle(designer, EAST_ARROW, "5000")
    assert "island" in designer.editor.notices.label.text()
    designer.press("S")
    drag_handle(designer, CENTRE, "0")
    assert "scale" in designer.editor.notices.label.text().lower()
    assert world_contents(designer.session.world) == world_contents(first)
    assert not designer.session.document.history.done


def test_the_fire_follows_before_the_mouse_is_released(start):
    material = np.full((100, 100), ROCK)
    material[55:] = GRASS
    designer = start(yard(("hay", 100, 80), material=material), scenario_at((100, 130)))
    burnt = []

    def look():
        designer.wait()
        burnt.append(len(designer.session.preview.fire.burn.objects))

    look()
    designer.drag((100, 80), (100, 122), before_release=look)
    assert burnt == [0, 1]


def test_a_click_takes_a_group_a_double_click_enters_it_and_the_context_menu_acts_on_it(start):
    world = group_objects(yard(), ["block-1", "block-2"], "farm/sheds")
    designer = start(group_objects(world, ["block-3"], "farm"))
    selection = designer.session.selection
    designer.click(70, 90)
    assert list(selection.items) == [SelectedGroup("farm")]
    QTest.mouseDClick(designer.view, LEFT, PLAIN, designer.pixel(70, 90))
    assert list(selection.items) == [SelectedGroup("farm/sheds")]
    designer.press("Backspace")
    assert list(selection.items) == [SelectedGroup("farm")]
    designer.press("Esc")
    QTest.mouseClick(designer.view, Qt.MouseButton.RightButton, PLAIN, designer.pixel(130, 90))
    menu = QApplication.activePopupWidget()
    ungroup = next(action for action in menu.actions() if action.text() == "Ungroup")
    designer.click_on(menu, menu.actionGeometry(ungroup).center())
    assert [one.group for one in designer.session.island.objects.placements] == ["sheds", "sheds", None]


def test_the_dialog_transforms_by_typed_amounts_and_f_frames_the_selection(start):
    designer = start(yard())
    designer.click(70, 90)
    designer.click(90, 90, SHIFT)
    designer.press("Shift+X")
    designer.fill_in(10, 50, 0, 90, 2)
    assert (position(designer, "block-1"), position(designer, "block-2")) == ((90, 120), (90, 160))
    designer.press("F")
    designer.qtbot.waitUntil(lambda: math.dist(designer.session.camera.target[::2], (90, 140)) < 0.1)
    assert all(designer.view.rect().contains(designer.pixel(90, z)) for z in (116, 164))
