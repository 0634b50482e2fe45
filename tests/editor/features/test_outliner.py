"""The outliner's tree, its search, and hiding, locking, renaming and regrouping, in the real window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pyrelago.editor.scene.selected import SelectedGroup, SelectedLine, SelectedMarker, SelectedObject, SelectedSpot
from pyrelago.world import Marker, ObjectLine, Zone, put_line, put_marker, put_zone, save_world
from tests.editor.designer import LEFT, PLAIN
from tests.support import ROCK, scenario_at, with_placements, world_of

CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def folder(tmp_path):
    world = with_placements(
        world_of((100, 100), material=ROCK),
        ("barn", 60, 100, {"group": "town/farm"}),
        ("hay", 80, 100, {"group": "town/farm", "properties": {"team": "red"}}),
        ("house", 110, 100, {"group": "town"}),
        ("house", 140, 100),
        ("hay", 160, 100),
    )
    world = put_marker(world, Marker("start", "spawn", 100, 130, properties={"team": "red"}))
    world = put_line(world, ObjectLine(name="row", prefab="hay", points=[(60, 60), (70, 60)], group="town"))
    world = put_zone(world, Zone(name="yard", points=[(20, 20), (40, 20), (40, 40)]))
    world = world.with_scenario(scenario_at((9, 9), name="day")).with_scenario(scenario_at((9, 9), name="night"))
    save_world(world, tmp_path / "town")
    return tmp_path / "town"


class Tree:
    """The outliner, worked by the names in its rows."""

    def __init__(self, designer):
        designer.press("Ctrl+F")
        designer.wait()
        self.designer = designer
        self.panel = designer.panel("outliner")
        self.surface = self.panel.view.viewport()

    def listed(self, start=None):
        """The rows' names, with a dot for each group that they are in."""
        rows = self.panel.model.entries
        names = ["." * rows.depth(number) + entry.name for number, entry in enumerate(rows)]
        return names[names.index(start) :] if start else names

    def parts(self, name):
        return self.panel.view.parts([entry.name for entry in self.panel.model.entries].index(name))

    def at(self, name):
        return self.parts(name).text.center()

    def click(self, name, held=PLAIN):
        QTest.mouseClick(self.surface, LEFT, held, self.at(name))

    def flip(self, name, flag):
        self.designer.click_on(self.surface, self.parts(name).flags[flag].center())

    def drag(self, name, onto, **how):
        end = self.at(onto) if onto else QPoint(80, self.surface.height() - 30)
        self.designer.drag_on(self.surface, [self.at(name), end], **how)

    def choose(self, name, words):
        """From a row's context menu, or a submenu of it."""
        QTest.mouseClick(self.surface, Qt.MouseButton.RightButton, PLAIN, self.at(name))
        menu = QApplication.activePopupWidget()
        actions = [one for top in menu.actions() for one in (top.menu().actions() if top.menu() else [top])]
        menu.close()
        next(action for action in actions if action.text() == words).trigger()

    def search(self, words):
        self.panel.search.clear()
        QTest.keyClicks(self.panel.search, words)
        return self.listed()


def groups(designer):
    return {name: one.group for name, one in designer.session.island.objects.by_name.items() if not one.line}


def test_the_tree_is_searched_selected_renamed_and_regrouped(start_editor, folder):
    designer = start_editor(folder)
    session = designer.session
    first = session.world
    refusals = []
    session.failed.connect(lambda error: refusals.append(str(error)))
    tree = Tree(designer)
    assert tree.listed("yard") == ["yard", "town", "start", "house-2", "hay-2"]

    assert tree.search("team=RED") == ["town", ".farm", "..hay-1", "start"]
    assert tree.search("farm barn") == ["town", ".farm", "..barn-1"]
    assert tree.search("spawn") == ["start"]
    assert tree.search("hay") == ["town", ".farm", "..hay-1", ".row", "hay-2"]
    designer.press("Return")
    assert session.selection.selected == SelectedObject("hay-1")
    assert session.camera.target[::2] == pytest.approx((80, 100))
    designer.press("Ctrl+A")
    assert set(session.selection.items) == {SelectedObject("hay-1"), SelectedLine("row"), SelectedObject("hay-2")}
    tree.search("")

    designer.press("I")
    tree.click("start")
    tree.click("hay-2", SHIFT)
    tree.click("house-2", CTRL)
    assert session.selection.items == (SelectedMarker("start"), SelectedObject("hay-2"))
    assert session.view_options.handles == "selection"
    session.selection.select(SelectedObject("barn-1", "roof-left"))
    assert tree.listed("town")[:6] == ["town", ".farm", "..barn-1", "..hay-1", ".row", ".house-1"]
    picture = tree.surface.grab().toImage()
    colours = [picture.pixelColor(1, tree.at(name).y()).name() for name in ("barn-1", "hay-1")]
    assert colours == ["#5a3a24", "#15181d"]

    tree.click("hay-1")
    designer.press("Up", "Left", "F2")
    designer.fill_in("<b>stead")
    assert (groups(designer)["barn-1"], session.selection.selected) == ("town/<b>stead", SelectedGroup("town/<b>stead"))
    assert tree.listed("town")[:3] == ["town", ".<b>stead", "..barn-1"]
    designer.press("Ctrl+Z")
    for name, new_name in {"row": "hedge", "start": "home", "yard": "court", "hay-2": "house-1"}.items():
        tree.choose(name, "Rename…")
        designer.fill_in(new_name)
    assert "Two objects are called 'house-1'" in refusals.pop()
    assert (session.island.lines[0].name, session.island.markers[0].name) == ("hedge", "home")
    assert session.island.zones[0].name == "court"
    designer.press("F2", "X", "Esc")
    assert session.selection.selected == SelectedObject("hay-2")

    tree.click("house-2", CTRL)
    tree.drag("hay-2", "barn-1")
    assert [groups(designer)[name] for name in ("house-2", "hay-2")] == ["town/farm", "town/farm"]
    regrouped = session.world
    tree.drag("town", "farm")
    assert refusals == ["The group 'town' cannot go inside itself."]
    tree.drag("farm", None, before_release=lambda: designer.press("Esc"))
    assert session.world is regrouped
    tree.drag("farm", None)
    assert (groups(designer)["barn-1"], session.selection.selected) == ("farm", SelectedGroup("farm"))
    designer.press(*["Ctrl+Z"] * 5)
    assert session.world is first

    built = tree.panel.model.tree
    QTest.mouseDClick(tree.surface, LEFT, PLAIN, tree.at("house-2"))
    assert session.camera.target[::2] == pytest.approx((140, 100))
    designer.drag((140, 100), (146, 104))
    assert (session.island.objects.by_name["house-2"].east_m > 142, tree.panel.model.tree) == (True, built)

    designer.press("Ctrl+1")
    tree.choose("Bookmark 1", "Remove the bookmark")
    tree.choose("night", "Rename")
    designer.fill_in("dusk")
    tree.choose("dusk", "Switch to it")
    tree.choose("day", "Remove the scenario")
    tree.choose("island", "Rename")
    designer.fill_in("isle")
    assert tree.listed()[:4] == ["World", "isle", "dusk", "Scenario"]


def test_what_is_hidden_or_locked_stays_so_through_edits_and_the_next_start(start_editor, folder):
    designer = start_editor(folder)
    session = designer.session
    selected = session.selected_items
    tree = Tree(designer)
    tree.choose("Island", "Open all groups")
    tree.flip("farm", "hidden")
    tree.flip("house-2", "locked")
    tree.flip("Point", "locked")
    tree.choose("hay-2", "Hide")
    assert session.scene().hidden.placements == {"barn-1", "hay-1", "hay-2"}
    assert (selected.with_flag("locked"), session.document.modified) == (
        {SelectedObject("house-2"), SelectedSpot(0)},
        False,
    )
    tree.click("start")
    QTest.mouseDClick(tree.surface, LEFT, PLAIN, tree.at("house-2"))
    tree.click("start")
    designer.click(140, 100)
    assert session.selection.items == ()

    for name, new_name in {"town": "city", "house-2": "inn"}.items():
        tree.click(name)
        designer.press("F2")
        designer.fill_in(new_name)
    assert (SelectedGroup("city/farm") in selected.hidden, selected.locked.placements) == (True, {"inn"})
    tree.drag("farm", None)
    assert selected.with_flag("hidden") == {SelectedGroup("farm"), SelectedObject("hay-2")}
    designer.press("Ctrl+Z", "Ctrl+Z")
    assert (selected.hidden.placements, selected.locked.placements) == ({"barn-1", "hay-1", "hay-2"}, {"house-2"})
    tree.click("hay-2")
    designer.press("Del")
    session.document.edit("Add", with_placements(session.world, ("hay", 20, 90, {"name": "hay-2", "id": "other"})))
    assert selected.hidden.placements == {"barn-1", "hay-1"}
    tree.click("house-2")
    designer.press("Ctrl+F", "Shift+F2")
    designer.fill_in("never saved")
    assert selected.locked.placements == {"never saved"}

    designer.leave()
    designer = start_editor(folder)
    selected = designer.session.selected_items
    assert (selected.with_flag("hidden"), selected.locked.placements) == ({SelectedGroup("town/farm")}, {"house-2"})
    designer.press("Ctrl+Shift+H")
    designer.command("unlock all")
    assert selected.hidden.things | selected.locked.things == set()
