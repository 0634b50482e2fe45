"""Building, lighting and questioning a town in the real window."""

import math
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from pyrelago.editor.app.dialogs.world_settings import WorldSettingsDialog
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.editor.scene.camera import Camera
from pyrelago.fire import burn
from pyrelago.fire.solver.events import FireEventKind
from pyrelago.world import open_world, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.support import GRASS, ROCK, scenario_at, with_placements, with_plants, world_contents, world_of

LEFT = Qt.MouseButton.LeftButton
CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
VIEW = ScenarioView(target=(120, 10, 100), distance_m=95, bearing_deg=0, pitch_deg=40)


@pytest.fixture
def start(start_editor, tmp_path):
    def on(world, scenario=None):
        save_world(world.with_scenario((scenario or scenario_at()).replace(view=VIEW)), tmp_path / "world")
        return start_editor(tmp_path / "world")

    return on


def choose(designer, key, choice):
    designer.press(key)
    (designer.choose_asset if key == "B" else designer.choose)(choice)


def above(designer, x, height_m, z):
    return QPoint(*map(int, designer.session.camera.pixel((x, 10 + height_m, z), designer.view.size().toTuple())))


def patch(designer, at):
    return designer.picture()[at.y() - 4 : at.y() + 5, at.x() - 4 : at.x() + 5].mean((0, 1))


def placements(designer):
    return designer.session.island.objects.by_name


def test_build_a_street_light_it_scrub_ask_why_the_barn_burned_move_it_and_see_it_survive(start, tmp_path):
    designer = start(world_of((120, 120), material=ROCK))
    session = designer.session
    inspector = designer.panel("why")
    roof = above(designer, 100, 4.8, 100)
    empty = patch(designer, roof)
    choose(designer, "B", "house")
    designer.drag((100, 100))
    designer.press("Ctrl+D", "Ctrl+D")
    choose(designer, "B", "barn")
    designer.drag((128.5, 100))
    assert [(name, round(one.east_m)) for name, one in placements(designer).items()] == [
        *(("house-1", 100), ("house-2", 109), ("house-3", 118), ("barn-1", 128))
    ]
    standing = patch(designer, roof)
    assert abs(standing - empty).max() > 25

    designer.press("I")
    designer.click_on(designer.view, above(designer, 98, 4.3, 100))
    designer.wait()
    story = session.preview.fire.burn.events
    assert next(iter(session.preview.fire.burn.objects)) == "house-1/roof-left"

    lane = designer.panel("event_lane")
    fall_s = float(story.by_kind[FireEventKind.COLLAPSE].times_s[0])
    designer.press("N")
    assert session.playhead.time_s == fall_s
    assert "house-1/roof" in lane.tooltip_at(lane.x_of(fall_s))
    ridge = above(designer, 100, 5.3, 96.5)
    designer.scrub(fall_s, fall_s - 8)
    before = patch(designer, ridge)
    designer.scrub(fall_s, story.end_s)
    assert patch(designer, ridge) == pytest.approx(empty, abs=22)
    designer.scrub(fall_s, fall_s - 8)
    assert abs(before - empty).max() > 40
    assert (patch(designer, ridge) == before).all()

    designer.press("Home", "Y")
    plain = designer.picture()
    designer.click_on(designer.view, above(designer, 130, 7.5, 100))
    assert (abs(designer.picture() - plain).max(2)[:, : above(designer, 120, 0, 100).x()] > 40).sum() > 300
    assert inspector.verdict.text().startswith("barn-1/roof-right catches at")
    told = [inspector.lines.item(row).text() for row in range(inspector.lines.count())]
    (match,) = session.scenario.ignitions
    assert re.fullmatch(f"0:00  An ignition at x.{match.x:.0f}.m, z.{match.z:.0f}.m lights house-1/roof-left", told[0])
    assert [any(name in line for line in told) for name in placements(designer)] == [True] * 4

    designer.press("Ctrl+P", "V")
    designer.drag_on(designer.view, [above(designer, 125, 2, 107), above(designer, 140, 2, 107)])
    designer.wait()
    assert inspector.verdict.text() == "barn-1 survives."
    assert not any(id.startswith("barn") for id in session.preview.fire.burn.objects)
    assert [curve.isVisible() for curve in designer.panel("area_plot").pinned_curves] == [False, False, True]
    designer.press("9")
    red, green, blue = patch(designer, above(designer, placements(designer)["barn-1"].east_m - 3, 7, 100))
    assert green > 1.4 * red
    assert green > blue

    designer.press("Ctrl+S")
    designer.wait()
    saved = open_world(tmp_path / "world")
    assert world_contents(saved) == world_contents(session.world)
    assert burn(saved, saved.scenarios[0]).objects == session.preview.fire.burn.objects
    designer.press("Ctrl+Z")
    designer.wait()
    assert "catches at" in inspector.verdict.text()


def test_an_object_is_turned_edited_renamed_stripped_and_removed_each_in_one_undo_step(start):
    designer = start(with_placements(world_of((120, 120), material=ROCK), ("store", 120, 100)))
    first = designer.session.world
    form = designer.panel("object")
    wall = above(designer, 118, 5, 100)
    designer.press("V")
    designer.click_on(designer.view, wall)
    assert (designer.session.world, form.part.text()[:9]) == (first, "roof-left")
    designer.press("Shift+Del")
    designer.enter(form.form.boxes["fuel"], 3)
    designer.enter(form.name, "<b>Feed & seed")
    designer.press("R")
    designer.drag_on(designer.view, [designer.pixel(120, 103), designer.pixel(112, 100)], held=SHIFT)
    (store,) = placements(designer).values()
    assert (store.name, store.missing, store.fuel, store.turn_deg) == ("<b>Feed & seed", ("roof-left",), 3, 105)
    designer.press("Del")
    assert not placements(designer)
    designer.press(*["Ctrl+Z"] * 6)
    assert designer.session.world is first


def test_a_copy_never_hides_in_another_and_del_removes_only_what_a_panel_shows(start):
    designer = start(
        with_placements(
            world_of((70, 120), material=ROCK), *(("house", x, 100) for x in (120, 128.5)), ("hay", 237, 60)
        )
    )
    designer.press("V")
    for name in ("house-1", "hay-1"):
        designer.session.extension(ObjectEditor).select(name)
        designer.press("Ctrl+D")
    assert [round(placements(designer)[name].east_m) for name in ("house-3", "hay-2")] == [138, 234]
    designer.enter(designer.panel("object").form.boxes["turn_deg"], -90)
    designer.press("I", "Del")
    assert placements(designer)["hay-2"].turn_deg == 270


def test_each_kind_of_ignition_and_water_is_drawn_out_with_the_mouse(start):
    designer = start(world_of((120, 120)))
    for kind, places in {
        "line": ((90, 80), (90, 110)),
        "area": ((150, 80), (156, 80)),
        "dynamite": ((150, 110),),
    }.items():
        choose(designer, "I", kind)
        designer.drag(*places)
    designer.enter(designer.panel("ignition").boxes["reach_m"], 25)
    designer.session.playhead.seek(12)
    choose(designer, "I", "water")
    designer.drag((120, 100), (130, 100))
    line, area, dynamite, water = designer.session.scenario.spots
    assert (line.to, area.radius_m, dynamite.kind, dynamite.reach_m) == ((90, 110), 6, "dynamite", 25)
    assert (water.x, water.radius_m, water.time_s) == (120, 10, 12)
    assert [designer.arrival_at(*at) for at in ((90, 96), (154, 80), (144, 110), (120, 100))] == [0, 0, 0, math.inf]
    designer.press("Y")
    designer.drag((120, 100))
    designer.wait()
    assert designer.panel("why").verdict.text().endswith("never catches. Water has been dropped there.")
    designer.press("I")
    designer.drag_on(designer.view, [designer.pixel(120, 100) - QPoint(0, 15)], held=CTRL)
    assert designer.arrival_at(120, 100) < math.inf


def test_wind_keys_are_added_dragged_turned_and_removed_on_the_timeline(start):
    designer = start(world_of((300, 300)), scenario_at((300, 300)))
    lane = designer.panel("wind_lane")
    dial = designer.panel("wind").dial
    calm_s = designer.arrival_at(560, 300)
    QTest.mouseDClick(lane, LEFT, pos=QPoint(round(lane.x_of(300)), 20))
    (key,) = designer.session.scenario.wind_keys
    assert key.time_s == pytest.approx(300, abs=2)
    at = lane.key_point(key.time_s, key).toPoint()
    designer.drag_on(lane, [at, QPoint(round(lane.x_of(100)), at.y() - 25)])
    (key,) = designer.session.scenario.wind_keys
    assert (key.time_s, key.speed_m_s) == (pytest.approx(100, abs=3), 8)
    designer.click_on(dial, dial.rect().center() + QPoint(36, 0))
    assert (designer.session.scenario.wind.speed_m_s, designer.session.scenario.wind_keys[0].bearing_deg) == (
        0,
        pytest.approx(90, abs=2),
    )
    assert designer.arrival_at(560, 300) < calm_s / 3
    designer.press("Del")
    assert designer.arrival_at(560, 300) == calm_s


def test_the_winds_streaks_move_downwind_while_the_rest_of_the_picture_stands(start, qtbot):
    designer = start(world_of((120, 120), material=ROCK), scenario_at(wind=(8, 90)))
    designer.session.set_camera(Camera.from_view(VIEW.replace(pitch_deg=89)))
    plain = designer.picture()
    designer.press("3")
    designer.wait()
    frames = []
    designer.editor.viewport.drawn.connect(lambda: frames.append(designer.editor.viewport.renderer.draws))
    qtbot.waitUntil(lambda: len(frames) > 3)
    assert max(frames[1:]) <= 4

    def streaks_at(time_s):
        designer.editor.viewport.streak_clock = lambda: time_s
        return (designer.picture() - plain)[:300, 100:700, 2].clip(0)

    first = streaks_at(1.0)
    second = streaks_at(1.2)
    matches = [(first * np.roll(second, -shift, axis=1)).sum() for shift in range(-25, 26)]
    assert np.argmax(matches) > 25 + 3


def test_a_tree_catches_from_the_ground_and_the_flame_climbs_it(start):
    material = np.full((120, 120), ROCK)
    material[48:53, 58:63] = GRASS
    world = with_plants(
        world_of((120, 120), material=material), 1, species=["spruce"], within=(120, 100, 120.01, 100.01)
    )
    designer = start(world, scenario_at((120, 100)))
    height_m = world.prototypes[0].traits.height_m
    designer.session.set_camera(Camera.from_view(ScenarioView(target=(120, 18, 100), distance_m=32, pitch_deg=2)))

    def is_green(share, time_s):
        designer.session.playhead.seek(time_s)
        red, green, blue = patch(designer, above(designer, 120, share * height_m, 100))
        return green > red and green > blue

    climb_s = height_m / (0.8 * 0.9)
    assert [is_green(0.25, 0), is_green(0.75, 0)] == [True, True]
    assert [is_green(0.25, 0.55 * climb_s), is_green(0.75, 0.55 * climb_s)] == [False, True]
    assert not is_green(0.75, 4 * climb_s)


def test_a_fire_rule_is_changed_in_its_dialog(start):
    designer = start(
        with_placements(world_of((120, 120), material=ROCK), ("hay", 120, 100), ("hay", 126, 100)),
        scenario_at((120, 100)),
    )
    designer.editor.actions["fire.rules"].trigger()
    dialog = designer.window.findChild(WorldSettingsDialog)
    assert list(designer.session.preview.fire.burn.objects) == ["hay-1"]
    next(form for form in dialog.forms if "catch_range_m" in form.boxes).boxes["catch_range_m"].setValue(8)
    designer.wait()
    assert list(designer.session.preview.fire.burn.objects) == ["hay-1", "hay-2"]
    designer.click_on(dialog.reset)
    assert designer.session.world.fire.catch_range_m == 2.5
