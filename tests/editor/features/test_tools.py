"""Sculpting, planting, paths, the bucket, the eyedropper and the tape, with the mouse in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QPointingDevice, QTabletEvent
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.session import slow_edits as slow_edits
from pyrelago.editor.app.tools import ground_draft
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.world import save_world
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.palette import default_palette, material_index
from tests.editor.designer import PLAIN
from tests.support import (
    FOREST,
    GRASS,
    ROCK,
    plants_of,
    scenario_at,
    species_of_plants,
    with_placements,
    world_contents,
    world_of,
)

CTRL = Qt.KeyboardModifier.ControlModifier
DIRT = material_index(default_palette(), "dirt")
COLUMNS = np.indices((150, 150))[1]


@pytest.fixture
def designer(start_editor, tmp_path):
    """Grass in the west, forest in the east, and a barn."""
    world = with_placements(world_of((150, 150), material=np.where(COLUMNS < 100, GRASS, FOREST)), ("barn", 90, 90))
    save_world(
        world.with_scenario(scenario_at(view=ScenarioView(target=(150, 10, 150), distance_m=300, pitch_deg=60))),
        tmp_path / "world",
    )
    return start_editor(tmp_path / "world")


def pen(designer, kind, pressure):
    button = Qt.MouseButton.LeftButton
    at = QPointF(designer.pixel(150, 200))
    held = Qt.MouseButton.NoButton if kind == QEvent.Type.TabletRelease else button
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        designer.view, QTabletEvent(kind, device, at, at, pressure, 0, 0, 0, 0, 0, PLAIN, button, held)
    )


def test_sculpting_carries_plants_and_objects_and_keeps_to_limits_and_the_pen(designer):
    session = designer.session
    designer.press("Shift+P")
    designer.choose_asset("pine")
    designer.choose_asset("granite", CTRL)
    designer.drag((120, 90), (150, 90))
    assert set(species_of_plants(session.world)) == {"pine", "granite"}
    designer.press("Z")
    designer.enter(designer.window.tool_panel.forms[designer.editor.toolbox.current].boxes["amount_m"], 40)
    designer.drag((80, 90), (150, 90))
    designer.wait()
    standing = np.concatenate(list(session.scenery.stream.resident().plants.values()))
    assert standing["y"] == pytest.approx(
        designer.session.ground.height.at(*np.rint([standing["z"] / 2, standing["x"] / 2]).astype(int)), abs=1.5
    )
    assert (standing["y"].max(), designer.value_at("height", 120, 90)) == pytest.approx((50, 50), abs=0.5)
    roof = QPoint(*map(int, session.camera.pixel((90, 54, 90), designer.view.size().toTuple())))
    designer.qtbot.mouseMove(designer.view, roof)
    designer.qtbot.waitUntil(lambda: designer.window.readout.text().startswith("barn-1/"))

    designer.press("Ctrl+Z")
    designer.click_on(designer.window.tool_panel.limits)
    limits = QApplication.activePopupWidget()
    designer.qtbot.keyClicks(limits.material, "forest")
    limits.close()
    pen(designer, QEvent.Type.TabletPress, 0.5)
    designer.drag((150, 200), (230, 200))
    pen(designer, QEvent.Type.TabletRelease, 0)
    assert [designer.value_at("height", *at) for at in ((180, 200), (214, 200), (214, 240))] == pytest.approx(
        [10, 30, 10], abs=0.2
    )

    designer.press("Shift+P")
    designer.click_on(designer.window.tool_panel.limits)
    designer.click_on((limits := QApplication.activePopupWidget()).reset)
    limits.close()
    designer.choose_asset("granite")
    designer.drag((100, 90), (170, 90), (135, 110), (135, 70), held=CTRL)
    assert (species_of_plants(session.world) == "granite").sum() < (
        species_of_plants(session.world) == "pine"
    ).sum() / 4


@pytest.mark.parametrize("slow", [False, True], ids=["at once", "behind the loading screen"])
def test_a_road_is_drawn_through_a_wood_reshaped_widened_and_lifted(designer, monkeypatch, slow):
    for module, name in ((slow_edits, "_MAIN_THREAD_LIMIT_S"), (ground_draft, "_LIVE_S")):
        monkeypatch.setattr(module, name, -1 if slow else 60)

    def click(*place, **how):
        designer.click(*place, **how)
        designer.wait()

    session = designer.session
    designer.press("Shift+P")
    designer.click_on(designer.window.tool_panel.commands["plants.fill"])
    designer.answer("Fill")
    designer.wait()
    plants = plants_of(session.world)
    before = world_contents(session.world)
    assert (species_of_plants(session.world)[plants["x"] > 201] == "oak").sum() > 250
    designer.press("J")
    for place in ((60, 200), (150, 200), (260, 200)):
        click(*place)
    left = plants_of(session.world)
    assert designer.value_at("material", 230, 200) == DIRT
    assert abs(left["z"] - 200)[abs(left["x"] - 160) < 100].min() > 3
    designer.drag((150, 200), (150, 150))
    designer.wait()
    assert [designer.value_at("material", 150, z) for z in (150, 200)] == [DIRT, GRASS]
    designer.enter(designer.panel("modifier").page.boxes["width_m"], 30)
    designer.wait()
    assert designer.value_at("material", 150, 162) == DIRT
    click(150, 150, held=CTRL)
    assert (len(session.extension(ModifierEditor).selected.points), designer.value_at("material", 150, 150)) == (
        2,
        GRASS,
    )
    designer.press("Del")
    designer.wait()
    assert world_contents(session.world) == before
    assert [step.label for step in session.document.history.done][1:] == [
        "Add path",
        *["Extend path"] * 2,
        "Change path",
        "Edit path",
        "Change path",
        "Remove path",
    ]


def test_the_eyedropper_the_bucket_the_tape_and_a_powder_trail(designer):
    window = designer.window
    designer.press("Shift+M", "Shift+I")
    designer.click(250, 150)
    assert (window.editor.toolbox.current.label, designer.session.selection.material_index) == ("Fill", FOREST)
    assert [action.text() for action in window.editor.actions.starting("tool.") if action.isChecked()] == ["Fill tool"]
    designer.choose_material(ROCK)
    designer.click(100, 200)
    designer.wait()
    assert ((designer.session.island.material.read() == ROCK) == (COLUMNS < 100)).all()

    designer.press("J")
    designer.choose("powder")
    for place in ((60, 200), (160, 200)):
        designer.click(*place)
    designer.press("Esc", "I")
    designer.click(*designer.session.island.paths.pathways[0].points[0])
    assert designer.arrival_at(*designer.session.island.paths.pathways[0].points[1]) == pytest.approx(
        100 / 2.5, rel=0.08
    )

    designer.press("Shift+L")
    designer.drag((100, 220), (160, 140))
    metres, bearing = (float(word.rstrip("°")) for word in window.tool_panel.result.text().split()[0:4:3])
    assert (metres, bearing) == pytest.approx((100, 36.9), abs=1.5)
