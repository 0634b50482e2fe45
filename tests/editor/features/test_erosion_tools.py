"""The erosion brush, the Erosion tool and the masks' overlays, with the mouse in the real window."""

import threading

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.session import slow_edits
from pyrelago.editor.features.erosion.overlays import MaskView
from pyrelago.editor.features.sculpt import erosion_drag
from pyrelago.world import Erosion, ObjectLine, open_world, put_line, put_modifier, save_world
from pyrelago.world.core.arrays import box_blur
from pyrelago.world.edits.brushes import erosion_paint
from pyrelago.world.edits.line_pieces import lay_lines_again
from pyrelago.world.scenario.scenario import ScenarioView
from tests.support import ROCK, scenario_at, world_of

SOUTH_M, EAST_M = np.indices((100, 100)) * 4.0
HILL_M = (np.maximum(110 - np.hypot(EAST_M - 200, SOUTH_M - 200), 0) * 0.5 + 10).astype(np.float32)


@pytest.fixture
def designer(start_editor, tmp_path):
    view = ScenarioView(target=(200, 10, 200), distance_m=520, pitch_deg=75)
    save_world(world_of((100, 100), 4.0, height=HILL_M).with_scenario(scenario_at(view=view)), tmp_path / "world")
    return start_editor(tmp_path / "world")


def change_m(designer):
    designer.wait()
    return designer.session.island.height.read() - HILL_M


def test_the_window_lives_while_the_erosion_brush_works_and_a_stroke_is_one_step(designer, monkeypatch):
    allowed = threading.Event()
    erode = erosion_paint.erode_heights

    def held_up(*arguments, **options):
        assert threading.current_thread() is not threading.main_thread()
        allowed.wait(30)
        return erode(*arguments, **options)

    monkeypatch.setattr(erosion_paint, "erode_heights", held_up)
    handed_over = []
    history = designer.session.document.history
    designer.press("Z")
    designer.choose("hydraulic")
    designer.drag((150, 200), (160, 230))
    assert np.array_equal(designer.session.island.height.read(), HILL_M)
    allowed.set()
    assert change_m(designer).min() < -1
    assert not change_m(designer)[:, 60:].any()
    designer.press("Ctrl+Z")

    def see_it_and_go_on():
        assert change_m(designer).min() < -1
        designer.move_mouse(designer.pixel(260, 200))

    designer.drag((150, 200), (160, 230), before_release=see_it_and_go_on)
    assert change_m(designer)[:, 60:].min() < -1
    assert [step.label for step in history.done] == ["Sculpt: hydraulic"]
    designer.press("Ctrl+Z")
    monkeypatch.setattr(erosion_drag, "_END_WAIT_S", 60)
    monkeypatch.setattr(slow_edits, "_MAIN_THREAD_LIMIT_S", 60)
    designer.session.slow_edits.handed_over.connect(lambda edit: handed_over.append(edit.label))
    designer.click(150, 200)
    assert (designer.session.island.height.read() - HILL_M).min() < -1
    assert handed_over == []
    designer.press("Ctrl+Z")
    designer.drag((150, 200), (160, 230), before_release=lambda: designer.press("Escape"))
    assert not change_m(designer).any()
    assert not history.done


def test_an_eroded_area_shows_its_masks_and_brushes_and_growth_can_be_limited_to_them(designer):
    session = designer.session
    designer.command("Erode the whole island")
    assert change_m(designer).min() < -3
    designer.press("Ctrl+Z")
    designer.drag((20, 20), (380, 380))
    assert change_m(designer).min() < -3
    assert [one.width_m for one in session.island.stack.modifiers] == [pytest.approx(360, abs=5)]
    masks = {name: layer.read() for name, layer in session.island.erosion_masks.items()}

    def middle_of_the_most(name):
        row, column = np.unravel_index(box_blur(masks[name], 1).argmax(), HILL_M.shape)
        return 4.0 * column, 4.0 * row

    designer.command("Sediment")
    red, _, blue = designer.colour_at(*middle_of_the_most("sediment"))
    assert red > blue + 60
    assert np.ptp(designer.colour_at(200, 220)) < 20
    designer.command("Sediment")
    designer.command("Flow")
    red, _, blue = designer.colour_at(*middle_of_the_most("flow"))
    assert blue > red + 60
    designer.command("Flow")
    assert session.scene().find(MaskView) is None

    designer.press("M")
    designer.choose_material(ROCK)
    designer.click_on(designer.window.tool_panel.limits)
    popup = QApplication.activePopupWidget()
    popup.form.boxes["least_flow"].setValue(0.2)
    popup.close()
    designer.drag((120, 200), (280, 200))
    painted = session.island.material.read() == ROCK
    assert painted.any()
    assert masks["flow"][painted].min() >= 0.2

    designer.command("Fill the island with plants")
    table = designer.dialog.table
    assert designer.dialog.rect().contains(table.geometry())
    assert table.horizontalScrollBar().maximum() == 0
    headers = [table.horizontalHeaderItem(column).text() for column in range(table.columnCount())]
    table.setRowCount(1)
    table.cellWidget(0, headers.index("Sediment from")).setValue(0.5)
    designer.answer("Fill")
    designer.wait()
    assert [rule.least_sediment for rule in session.world.growth] == [0.5]


def test_a_save_before_the_erosion_is_done_has_the_fences_on_the_eroded_ground(designer, tmp_path):
    session = designer.session
    fenced = put_line(session.world, ObjectLine(name="fence", prefab="fence", points=[(150, 260), (200, 280)]))
    session.document.edit("Fence", fenced)
    weather = Erosion(name="weather", east_m=200, south_m=200, width_m=380, depth_m=380, seed=22)
    session.document.edit("Erode", put_modifier(fenced, weather))
    session.refiner.stop()
    assert session.island.result.is_deferred
    designer.press("Ctrl+S")
    designer.wait()
    saved = open_world(tmp_path / "world")
    assert saved.island().objects.by_name != fenced.island().objects.by_name
    assert lay_lines_again(saved, saved.island(), saved.island().lines) is saved
