"""Pins on objects, and rules about markers, lines and groups, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.features.walk.simulation import clearance_test
from pyrelago.editor.scene.selected import SelectedGroup, SelectedLine, SelectedMarker, SelectedObject
from pyrelago.world import Marker, ObjectLine, Variation, move_objects, put_line, put_marker, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.support import ROCK, scenario_at, with_placements, world_of


def test_a_pin_goes_on_and_off_an_object_and_rules_are_made_for_what_is_selected(start_editor, qtbot, tmp_path):
    hay = ("hay", 50, 50, {"scale": 2, "group": "farm/yard"}), ("hay", 65, 50, {"stretch": (3, 1, 1), "roll_deg": 10})
    ground = world_of((50, 50), material=ROCK, height=10 + (np.arange(50)[:, None] - 36).clip(0))
    slanted = "barn", 20, 85, {"slant": (0, 0.5), "stretch": (1, 0.5, 1)}
    world = put_marker(with_placements(ground, *hay, slanted), Marker("gate", "spawn", 40, 60, 4))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(40, 35), (60, 35)]))
    view = ScenarioView(target=(55, 10, 50), distance_m=70, pitch_deg=60)
    save_world(world.with_scenario(scenario_at(view=view, variation=Variation(runs=2))), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    session = designer.session
    placed = designer.panel("scenario").placed

    def pin():
        return session.scenario.ignitions[0]

    def drag_pin(x, z):
        size = designer.view.width(), designer.view.height()
        tip = QPoint(*map(int, session.camera.pixel((pin().x, 10 + pin().height_m, pin().z), size)))
        designer.drag_on(designer.view, [tip - QPoint(0, 15), designer.pixel(x, z) - QPoint(0, 15)])

    def lit():
        designer.wait()
        return list(session.preview.fire.burn.objects)

    designer.press("I")
    designer.click(50, 50)
    assert (placed.item(0).text(), lit()) == ("on hay-1   at 0:00", ["hay-1"])
    designer.enter(designer.panel("ignition").boxes["height_m"], 1.5)
    x = pin().x
    session.document.edit("Move", move_objects(session.world, ["hay-1"], east_m=-4))
    assert (pin().x, pin().height_m, pin().on) == (pytest.approx(x - 4), 1.5, "hay-1")
    drag_pin(55, 62)
    assert (pin().on, pin().height_m, lit()) == (None, 0, [])
    drag_pin(65, 50)
    assert (pin().on, lit()) == ("hay-2", ["hay-2"])

    is_clear = clearance_test(session.scene(), 65, 50, 10)
    assert [is_clear(*position) for position in ((68, 50), (70, 50), (65, 52))] == [False, True, True]
    is_clear = clearance_test(session.scene(), 20, 77, 2)
    assert [is_clear(20, z) for z in (77.5, 76.5)] == [False, True], "the barn's downhill wall is below its origin"

    things = {"gate": SelectedMarker("gate"), "rails": SelectedLine("rails"), "farm/yard": SelectedGroup("farm/yard")}
    for thing in things.values():
        session.selection.select(thing)
        menu = designer.editor.actions.context_menu(designer.view)
        next(action for action in menu.actions() if action.text().startswith("Add a rule")).trigger()
        menu.deleteLater()
        offered = designer.dialog.place
        assert " ".join(map(offered.itemText, range(offered.count()))) == "gate farm farm/yard rails barn-1 hay-1 hay-2"
        designer.answer("Add")
    assert [rule.place for rule in session.scenario.rules] == list(things)
    qtbot.waitUntil(lambda: session.extension(ProblemChecker).checked is session.world, timeout=60_000)
    problems = designer.panel("problems").list
    for row, thing in enumerate(things.values(), problems.count() - len(things)):
        designer.click_on(problems.viewport(), problems.visualItemRect(problems.item(row)).center())
        assert session.selection.selected == thing

    session.selection.select(SelectedObject("hay-2"))
    session.selected_items.remove()
    assert "'hay-2', and there is no object of that name" in session.ignition_problems()[0]
    designer.wait()
    designer.press("Ctrl+Z")
    assert (session.ignition_problems(), lit()) == ([None], ["hay-2"])
