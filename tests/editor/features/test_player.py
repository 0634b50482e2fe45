"""Seeing a fire as the player will, and what it costs, in the real window."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from pyrelago.editor.app.dialogs.world_settings import WorldSettingsDialog
from pyrelago.editor.app.viewport.clock import AnimationClock
from pyrelago.editor.features.gpu_spread.gpu_spread import GpuSpread
from pyrelago.editor.features.walk.simulation import WalkSimulation
from pyrelago.world import open_world, save_world
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import ScenarioView
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of

CTRL = Qt.KeyboardModifier.ControlModifier
VIEW = ScenarioView(target=(120, 10, 100), distance_m=95, bearing_deg=0, pitch_deg=40)
PYRES = [(90, 100), (110, 100), (130, 100), (160, 100)]
ALL_PYRES = {"x": 125, "z": 140, "radius_m": 70}


@pytest.fixture
def start(start_editor, tmp_path):
    """By default, four pyres in a row, 30 s after they were lit."""

    def on(world=None, scenario=None, wind=(0, 0), **presentation):
        pyres = (("pyre", *place) for place in PYRES)
        world = world or with_placements(
            world_of((120, 120), material=ROCK), *pyres, prefabs=[one_part_prefab("pyre", (5, 1, 5), fuel_s=300)]
        )
        world = replace(world, presentation=PresentationSettings(**presentation))
        save_world(
            world.with_scenario((scenario or scenario_at(ALL_PYRES, wind=wind)).replace(view=VIEW)), tmp_path / "world"
        )
        designer = start_editor(tmp_path / "world")
        designer.session.playhead.seek(30)
        designer.wait()
        return designer

    return on


def flame_pixels(designer):
    """Above each pyre, where only flames can reach."""
    picture = designer.picture()
    counts = []
    for x, z in PYRES:
        across, down = map(int, designer.session.camera.pixel((x, 12.5, z - 2.5), designer.view.size().toTuple()))
        red, _, blue = np.moveaxis(picture[down - 15 : down, across - 14 : across + 14], -1, 0)
        counts.append(int(((red > 200) & (red > blue + 90)).sum()))
    return counts


def tiers_told(designer, expected):
    panel = designer.panel("costs")
    designer.qtbot.waitUntil(lambda: [int(text.text().split()[1]) for text in panel.tiers] == expected)
    return True


def test_a_dropped_viewpoint_sets_the_tiers_and_the_game_view_draws_only_what_they_allow(start):
    designer = start()
    panel = designer.panel("costs")
    designer.press("O", "H")
    designer.drag((120, 110), (85, 108))
    assert tiers_told(designer, [1, 1, 1, 1])
    assert panel.pool.text().startswith("2 of 128 in use")
    assert re.match(r"System \d: pyre-\d\n\d+ m away", panel.grid.tooltip_at(panel.grid.cell(0).center().toPoint()))

    designer.press("V")  # a tool with no overlay of its own
    assert min(flame_pixels(designer)) > 5
    designer.press("G")
    *within, beyond = flame_pixels(designer)
    assert (min(within) > 5, beyond) == (True, 0)

    designer.press("O")
    designer.drag((85, 108), held=CTRL)
    assert tiers_told(designer, [0, 0, 0, 4])


def test_a_pool_that_is_too_small_is_marked_on_the_timeline_until_the_setting_is_raised(start, tmp_path):
    designer = start(systems=1)
    window = designer.window
    lane = designer.panel("event_lane")
    designer.press("O")
    designer.drag((100, 108))
    designer.wait()
    assert tiers_told(designer, [1, 0, 2, 1])
    designer.qtbot.waitUntil(lambda: window.editor.panels.widget("cost_plots").plots["systems"].value.text() == "3 / 1")
    assert "budget" in lane.tooltip_at(lane.x_of(150))

    window.editor.actions["fire.presentation"].trigger()
    dialog = window.findChild(WorldSettingsDialog)
    boxes = {name: box for form in dialog.forms for name, box in form.boxes.items()}

    def enter(name, text):
        boxes[name].selectAll()
        QTest.keyClicks(boxes[name], text + "\r")
        designer.wait()

    enter("systems", "99999")
    assert designer.session.world.presentation.systems == 512
    enter("systems", "8")
    assert tiers_told(designer, [2, 1, 0, 1])
    assert "budget" not in lane.tooltip_at(lane.x_of(150))
    enter("near_m", "45")
    assert [boxes[name].value() for name in ("near_m", "middle_m", "far_m")] == [45, 45, 50]
    dialog.close()
    designer.press("Ctrl+S")
    designer.wait()
    assert open_world(tmp_path / "world").presentation == PresentationSettings(systems=8, near_m=45, middle_m=45)


def test_a_finer_preset_warms_its_own_fluid_and_comes_to_rest(start):
    designer = start()
    designer.session.view_options.set_marker((100, 108))
    designer.editor.actions["quality.medium"].trigger()
    designer.wait()
    assert designer.editor.viewport.renderer.fire.fluid_pass.fluid.texels == 512


def test_smoke_is_the_same_whether_played_or_scrubbed_to(start):
    designer = start(world_of((120, 120)), scenario_at((100, 100), wind=(4, 90)))
    session = designer.session
    designer.press("Space")
    designer.qtbot.waitUntil(lambda: session.playhead.time_s > 50, timeout=30_000)
    designer.press("Space")
    designer.wait()
    time_s = session.playhead.time_s
    played = session.presenter.last_frame.smoke.copy()
    for moment_s in (time_s + 100, time_s):
        session.playhead.seek(moment_s)
        designer.wait()
    assert len(played) > 20
    assert session.presenter.last_frame.smoke.tobytes() == played.tobytes()


def test_an_edit_while_paused_shows_the_flames_at_their_new_strength(start):
    designer = start(scenario=scenario_at({**ALL_PYRES, "time_s": 29.8}))
    assert designer.session.presenter.last_frame.fires["shown"].max() < 0.1
    designer.session.selection.edit_scenario("Light it sooner", ignitions=[ALL_PYRES])
    designer.wait()
    assert designer.session.presenter.last_frame.fires["shown"].tolist() == [1] * 4


def test_each_overlay_and_the_smoke_can_be_switched(start):
    designer = start()
    designer.session.view_options.set_marker((100, 108))
    plain = designer.picture()
    for key in ("F5", "F6", "F7", "F8", "H"):
        designer.press(key)
        assert (abs(designer.picture() - plain).max(2) > 25).sum() > 1000, key
        designer.press(key)
    assert (abs(designer.picture() - plain).max(2) > 25).sum() < 50


def test_a_guards_route_is_clicked_out_and_shows_when_smoke_hides_it(start):
    designer = start(wind=(2, 180), smoke_every_s=1)
    session = designer.session
    timeline = designer.panel("timeline")

    def route():
        return np.round(session.scenario.guards[0].route).tolist()

    designer.press("U")
    for place in ((80, 112), (140, 112), (140, 125), (80, 112)):
        designer.drag(place)
    assert route() == [[80, 112], [140, 112], [140, 125], [80, 112]]
    designer.drag((80, 112), (84, 110))
    designer.drag((140, 125), held=CTRL)
    assert route() == [[84, 110], [140, 112]]
    designer.wait()
    assert 10 < int(re.fullmatch(r"Smoke hides (\d+)% of the route", timeline.status.text())[1]) < 90
    designer.press("Home")
    designer.wait()
    assert timeline.status.text() == "Smoke hides 0% of the route"
    designer.press("I")
    listed = designer.panel("scenario").placed
    designer.click_on(listed.viewport(), listed.visualItemRect(listed.item(listed.count() - 1)).center())
    assert designer.editor.toolbox.current.label == "Guard"
    designer.press("Delete")
    assert session.scenario.guards == ()
    designer.press("Ctrl+Z")
    assert route() == [[84, 110], [140, 112]]


def test_the_walkers_camera_keeps_clear_of_a_roof_that_it_would_graze(start):
    world = with_placements(
        world_of((120, 120), material=ROCK),
        ("roof", 100, 106, {"lift_m": 2.8}),
        prefabs=[one_part_prefab("roof", (12, 0.5, 10))],
    )
    designer = start(world, scenario_at())
    session = designer.session
    tops_m = []
    session.view_options.set_marker((100, 100))
    designer.press("X")
    for _ in range(25):
        session.extension(WalkSimulation).turn(0, 1)
        tops_m.append(session.camera.eye[1] - 10)
    assert 2.4 < max(tops_m) < 2.8 - 0.25


def test_a_walker_is_stopped_by_what_stands_and_hurt_by_its_fire(start, qtbot):
    designer = start(heat_damage=60)
    designer.window.findChild(AnimationClock).blockSignals(True)  # the test takes the steps, whatever the load
    session = designer.session
    camera = designer.session.camera
    session.view_options.set_marker((110, 108))
    designer.press("X")
    assert (session.extension(WalkSimulation).walker.position, session.playhead.speed, session.playhead.playing) == (
        (110, 108),
        1,
        True,
    )
    seen = []
    session.view_changed.connect(lambda: seen.append(session.extension(WalkSimulation).walker))
    QTest.keyPress(designer.view, Qt.Key.Key_W)
    designer.view.setUpdatesEnabled(False)
    for _ in range(100):
        if "You burned" not in designer.editor.notices.label.text():
            session.tick(0.1)
            session.presenter.look_ahead()
            qtbot.waitUntil(lambda: not session.presenter.is_working, timeout=300_000)
            session.presenter.frame(session.scene())
    designer.view.setUpdatesEnabled(True)
    QTest.keyRelease(designer.view, Qt.Key.Key_W)
    assert "You burned" in designer.editor.notices.label.text()
    assert 102.8 <= min(walker.position[1] for walker in seen) < 103.2
    assert min(walker.health for walker in seen) < 0.5
    assert all(walker.health == 1 for walker in seen if walker.position[1] > 106.5)

    designer.drag_on(designer.view, [QPoint(300, 200), QPoint(660, 200)])
    assert session.camera.bearing_deg == pytest.approx(90)
    designer.press("Shift+F")
    assert session.camera.distance_m < 6
    designer.press("Esc")
    assert (session.extension(WalkSimulation).walker, session.camera) == (None, camera)
    assert (session.playhead.speed, session.playhead.playing) == (20, False)


def test_dynamite_on_bare_rock_hurts_the_walker_by_how_near_it_is(start, qtbot):
    blast = {"x": 110, "z": 104, "height_m": 0.8, "radius_m": 8, "time_s": 30.5, "dynamite": True}
    designer = start(world_of((120, 120), material=ROCK), scenario_at(blast), heat_damage=0, flame_damage=0)
    session = designer.session
    session.view_options.set_marker((110, 108))
    designer.press("X")
    qtbot.waitUntil(lambda: session.extension(WalkSimulation).walker.health < 1, timeout=30_000)
    assert session.extension(WalkSimulation).walker.health == pytest.approx(0.5, abs=0.05)


def test_the_fire_can_be_spread_on_the_gpu_and_says_how_far_it_is_from_the_solvers(start, qtbot):
    designer = start(world_of((120, 120)), scenario_at((100, 100), wind=(5, 90)))
    panel = designer.panel("gpu_spread")
    solved = designer.picture()
    designer.press("F2")
    designer.click_on(panel.switch, QPoint(8, 8))
    qtbot.waitUntil(lambda: "differs from the solver" in panel.status.text(), timeout=60_000)
    assert float(re.search(r"([\d.]+)%", panel.status.text())[1]) < 3
    assert (abs(designer.picture() - solved).max(2) > 40).mean() < 0.002
    assert designer.session.scene().arrival is designer.session.extension(GpuSpread).burn_map.arrival
