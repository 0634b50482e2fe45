"""Editing many things at once in the Inspect tab, and their properties, in the real window."""

import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from pyrelago.editor.features.inspector.property_values import converted, typed_value
from pyrelago.editor.scene.selected import SelectedGroup, SelectedObject
from pyrelago.world import (
    Ignition,
    InputError,
    Marker,
    ObjectLine,
    place_assembly,
    put_line,
    put_marker,
    save_assembly,
    save_world,
)
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of


@pytest.fixture
def designer(start_editor, tmp_path):
    world = with_placements(
        world_of((100, 100), origin=(1000, 0), material=ROCK),
        ("block", 60, 100, {"group": "camp", "properties": {"team": "red", "loot": 3}}),
        ("block", 80, 100, {"group": "camp/east", "scale": 0.01, "stretch": (1, 2, 1), "properties": {"team": "blue"}}),
        ("block", 60, 100, {"name": "top", "lift_m": 1}),
        ("barn", 140, 100),
        prefabs=[one_part_prefab("block")],
    )
    world = put_marker(world, Marker("start", "spawn", 100, 130, group="camp"))
    world = put_line(world, ObjectLine(name="row", prefab="hay", points=[(60, 60), (70, 60)], group="camp"))
    scenario = scenario_at((1009, 9)).replace(ignitions=[Ignition(on="block-2")])
    save_world(world.with_scenario(scenario), tmp_path / "camp")
    return start_editor(tmp_path / "camp")


def fits(designer):
    designer.wait()
    scrollers = designer.window.findChildren(QScrollArea)
    return not any(one.verticalScrollBar().isVisible() or one.horizontalScrollBar().isVisible() for one in scrollers)


def test_a_group_shows_mixed_values_and_takes_typed_ones_and_properties_whole(designer, monkeypatch):
    refusals = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: refusals.append(str(error)))
    session = designer.session
    first = session.world

    def values(field):
        return [getattr(session.island.objects.by_name[name], field) for name in ("block-1", "block-2")]

    designer.press("V")
    session.selection.select(SelectedGroup("camp"))
    form, summary, properties = map(designer.panel, ("object", "summary", "properties"))
    assert fits(designer)
    assert summary.counts.text().startswith("2 objects, 1 line and 1 marker.")
    boxes = form.place.boxes["x"], form.place.boxes["z"], form.form.boxes["scale"], form.stretch.boxes["y"]
    assert [box.text() for box in boxes] == ["1074.0 m", "90.0 m", "1.00 ×", "–"]
    designer.click_on(form.stretch.boxes["y"])
    designer.press("Up", "Return")
    assert session.world is first

    designer.enter(form.form.boxes["scale"], 0)
    designer.qtbot.waitUntil(lambda: bool(refusals))
    assert (refusals.pop(), session.world) == ("A scale must be from 0.01 to 100.", first)
    designer.enter(form.form.boxes["turn_deg"], 90)
    assert (values("east_m"), values("turn_deg")) == ([64, 64], [90, 90])
    designer.press("Ctrl+Z")
    designer.enter(form.stretch.boxes["x"], 3)
    designer.enter(form.form.boxes["pitch_deg"], 10)
    assert (values("stretch"), values("pitch_deg")) == ([(3, 1, 1), (3, 2, 1)], [10, 10])
    designer.press("Ctrl+Z", "Ctrl+Z")
    designer.enter(form.place.boxes["z"], 110)
    assert values("south_m") == [120, 120]
    assert (session.island.objects.by_name["top"].south_m, session.scenario.ignitions[0].z) == (120, 120)
    designer.click_on(form.paint)
    designer.dialog.setCurrentColor(QColor("#336699"))
    designer.answer("OK")
    assert values("paint") == ["#336699", "#336699"]
    designer.click_on(form.unpaint)
    assert values("paint") == [None, None]
    designer.enter(summary.name, "base")
    assert (values("group"), session.selection.selected) == (["base", "base/east"], SelectedGroup("base"))
    designer.press(*["Ctrl+Z"] * 4)
    assert session.world is first

    def all_properties():
        return [*values("properties"), session.island.markers[0].properties, session.island.lines[0].properties]

    session.selection.select(SelectedGroup("camp"))
    loot, team = properties.rows
    assert [(row.name.text(), row.kind.currentText(), row.value.placeholderText()) for row in (loot, team)] == [
        ("loot", "Whole", "– 1 of 4"),
        ("team", "Text", "– 2 of 4"),
    ]
    designer.enter(loot.value, "2.5")
    designer.enter(loot.name, "team")
    QTest.keyClick(team.kind, Qt.Key.Key_Down)
    assert [text[:28] for text in refusals] == [
        "'2.5' is not a whole number.",
        "There is a property called '",
        "'red' is not a number.",
    ]
    assert (session.world, loot.name.text(), team.kind.currentText()) == (first, "loot", "Text")
    designer.enter(loot.name, "worth")
    designer.enter(loot.value, "7")
    designer.click_on(team.remove)
    assert all_properties() == [{"worth": 7}] * 4
    designer.click_on(properties.add)
    designer.fill_in("armed")
    armed = properties.rows[1]
    for _ in range(3):
        QTest.keyClick(armed.kind, Qt.Key.Key_Down)
    assert (fits(designer), armed.switch.isVisible()) == (True, True)
    assert all_properties() == [{"worth": 7, "armed": False}] * 4
    designer.click_on(armed.switch, QPoint(6, 11))
    assert all_properties() == [{"worth": 7, "armed": True}] * 4
    designer.press(*["Ctrl+Z"] * 9)
    assert session.world is first

    session.selection.select(SelectedObject("barn-1", "roof-left"))
    for _ in range(3):
        designer.click_on(properties.add)
    assert (fits(designer), summary.isVisible(), form.name.text()) == (True, False, "barn-1")


def test_values_typed_for_one_instance_leave_the_others_alone(designer):
    session = designer.session
    world = place_assembly(save_assembly(session.world, "camp", "Camp"), "Camp", 140, 150, group="copy")
    session.document.edit("Place", world)
    designer.press("V")
    session.selection.select(SelectedGroup("copy"))
    form = designer.panel("object").form
    for field, value in (("turn_deg", 90), ("scale", 1.2), ("pitch_deg", 5)):
        designer.enter(form.boxes[field], value)
        designer.wait()
    blocks = [one for one in session.island.objects.placements if one.prefab == "block" and one.scale > 0.5]
    poses = {one.group: (one.turn_deg, one.scale, one.pitch_deg) for one in blocks}
    assert (poses["camp"], poses["copy"]) == ((0, 1, 0), pytest.approx((90, 1.2, 5)))


def test_a_propertys_value_is_converted_or_refused():
    cases = ("", int), (" 2.6 ", int), (True, str), ("No", bool), (3, float), (0.5, bool)
    assert [repr(converted(*case)) for case in cases] == ["0", "3", "'true'", "False", "3.0", "True"]
    assert typed_value("9007199254740991", int) == 2**53 - 1
    for text in ("nan", "1e999", "", "two"):
        with pytest.raises(InputError, match="is not a number"):
            typed_value(text, float)
