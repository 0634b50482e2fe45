"""Zones, rules, the risk map, crowds and a linked game, in the real window."""

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication

from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.editor.features.game.link_control import PORT_SETTING, LinkControl
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.features.problems.rule_edits import selected_place_name
from pyrelago.editor.features.risk.overlays import RISK_OVERLAY, RiskView
from pyrelago.editor.features.risk.risk_map import RiskMap
from pyrelago.world import Reached, Variation, Zone, open_world, put_zone, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.editor.games import Game, move
from tests.support import scenario_at, with_placements, world_of

VIEW = ScenarioView(target=(100, 10, 100), distance_m=200, pitch_deg=60)


@pytest.fixture
def designer(start_editor, tmp_path):
    world = with_placements(world_of((100, 100)), ("hay", 170, 30, {"lift_m": 4}))
    variation = Variation(runs=20, until_s=60, bearing_range_deg=40)
    save_world(
        world.with_scenario(scenario_at((40, 100), wind=(8, 90), view=VIEW, variation=variation)), tmp_path / "world"
    )
    return start_editor(tmp_path / "world")


def test_a_rule_is_stated_seen_to_fail_and_made_to_hold(designer, qtbot, tmp_path):
    session = designer.session
    panel = designer.panel("problems")

    def listed():
        qtbot.waitUntil(lambda: session.extension(ProblemChecker).checked is session.world, timeout=60_000)
        return [(result.subject, result.passed) for result in session.extension(ProblemChecker).results]

    def choose(line):
        designer.click_on(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(line)).center())

    def has_red_outline():
        designer.wait()
        return (abs(designer.picture()[..., :3] - (255, 59, 48)).max(2) < 12).sum() > 100

    designer.press("Shift+Z")
    for corner in ((90, 90), (110, 90), (110, 110), (90, 110)):
        designer.drag(corner)
    designer.enter(designer.panel("zone").name, "church")
    designer.press("Ctrl+Shift+R")
    designer.answer("Add")
    assert listed() == [("hay-1", False), ("church survives in 95% of runs", False)]
    assert has_red_outline()

    choose(1)
    assert (session.extension(ObjectEditor).selected.name, session.camera.target[::2]) == (
        "hay-1",
        pytest.approx((170, 30)),
    )
    designer.click_on(panel.fix)
    assert listed() == [("church survives in 95% of runs", False)]

    choose(0)
    designer.click_on(panel.load)
    (failure,) = session.extension(ProblemChecker).results
    assert (session.shown_scenario.seed, session.playhead.time_s) == (failure.seed, failure.time_s)
    assert designer.arrival_at(*failure.place) == pytest.approx(failure.time_s, abs=0.06)
    session.set_camera(session.camera.from_view(VIEW))
    designer.press("L")
    designer.drag((70, 40), (70, 160))
    assert listed() == [("church survives in 95% of runs", True)]
    assert not has_red_outline()
    designer.press("Ctrl+S")
    designer.wait()
    assert open_world(tmp_path / "world").scenarios[0].rules[0].place == "church"


def test_the_next_rule_is_like_the_last_del_takes_only_the_rule_and_old_verdicts_say_so(designer, qtbot):
    session = designer.session
    panel = designer.panel("problems")
    world = put_zone(session.world, Zone(name="near", points=[(60, 100)]))
    world = put_zone(world, Zone(name="far", points=[(190, 190)]))
    session.document.edit("Zones", world.with_scenario(session.scenario.replace(rules=[Reached(place="near", to_s=9)])))
    designer.press("Ctrl+Shift+R")
    designer.answer("Add")
    assert session.scenario.rules[1] == Reached(place="far", to_s=9)
    qtbot.waitUntil(lambda: session.extension(ProblemChecker).checked is session.world, timeout=60_000)
    with session.workers.paused():
        designer.press("Ctrl+R")
        designer.click_on(panel.stop)
    assert "out of date" in panel.status.text()

    designer.click_on(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(0)).center())
    place = panel.selected.subject.split()[2]
    assert selected_place_name(session) == place
    designer.press("Del", "Del")
    assert [zone.name for zone in session.island.zones] == ["near", "far"]
    assert [rule.place for rule in session.scenario.rules] == [*{"near", "far"} - {place}]


def test_a_hidden_risk_maps_figures_go_with_an_edit_and_tool_keys_work_after_tab(designer):
    words = designer.panel("risk").status
    designer.press("Shift+Y")
    designer.wait()
    designer.press("I")
    designer.session.view_options.show_overlay(RISK_OVERLAY, False)
    designer.editor.panels.show("risk")
    assert words.text().startswith("20 of 20 runs")
    designer.click_on(designer.panel("risk").form.boxes["speed_range_m_s"])
    designer.press("Ctrl+A", "2", "Tab")
    assert "runs" not in words.text()
    designer.press("J")
    assert (designer.editor.toolbox.current.label, designer.session.scenario.variation.speed_range_m_s) == ("Path", 2)


def test_the_risk_map_is_drawn_and_a_click_loads_the_soonest_run(designer):
    session = designer.session
    plain = designer.colour_at(80, 100)
    designer.press("Shift+Y")
    designer.wait()
    risk = session.extension(RiskMap).risk
    assert designer.panel("risk").status.text().startswith("20 of 20 runs")
    assert 0 < risk.at(80, 124).chance < risk.at(60, 100).chance == 1
    assert abs(designer.colour_at(80, 100) - plain).max() > 30
    assert abs(designer.colour_at(80, 124) - designer.colour_at(80, 160)).max() > 30
    designer.click(80, 124)
    assert designer.arrival_at(80, 124) == risk.at(80, 124).soonest_s == pytest.approx(session.playhead.time_s)
    assert (session.shown_scenario.wind.bearing_deg > 110, session.document.modified) == (True, False)
    designer.press("Esc")
    assert (session.shown_scenario, session.scene().find(RiskView).risk) == (session.scenario, risk)


def test_a_crowd_is_laid_out_and_counted_as_fire_catches_it(designer, qtbot):
    designer.press("Shift+C")
    designer.choose("sheep")
    for corner in ((120, 80), (120, 120)):
        designer.drag(corner)
    assert [(crowd.kind, len(crowd.route)) for crowd in designer.session.scenario.crowds] == [("sheep", 2)]
    qtbot.waitUntil(lambda: designer.panel("timeline").status.text().startswith("Of 20: 0 caught"), timeout=60_000)
    designer.press("End")
    qtbot.waitUntil(lambda: "Of 20: 20 caught" in designer.panel("timeline").status.text())


def test_a_linked_games_crowds_take_one_draw_a_kind_and_are_sent_to_the_gpu_only_when_they_change(designer, qtbot):
    session = designer.session
    window = designer.window
    renderer = designer.editor.viewport.renderer
    assert window.editor.component(LinkControl).link is None
    user_settings().setValue(PORT_SETTING, 0)
    designer.press("Ctrl+Shift+L")
    designer.command("copy the link")
    port, token = QGuiApplication.clipboard().text().removeprefix("--link=").split(":")
    game = Game(int(port), session.world, token=token)
    qtbot.waitUntil(
        lambda: (
            "1 game linked" in window.editor.component(LinkControl).status.text()
            and session.extension(LinkedGame).linked
        )
    )
    session.set_camera(session.camera.focused(np.array([100, 10, 100]), 40))
    empty = designer.picture()
    draws = renderer.draws

    places = np.random.default_rng(0).uniform(80, 120, (2000, 2))
    counts = {"people": 2000, "cattle": 500, "deer": 500}
    game.send(*(move(kind, range(count), places[:count]) for kind, count in counts.items()))
    game.send({"type": "label", "kind": "people", "labels": {id: f"<b>{id}" for id in range(2000)}})
    qtbot.waitUntil(lambda: len(renderer.labels.shown) == 20, timeout=30_000)
    assert (abs(designer.picture() - empty).max(2) > 30).mean() > 0.1
    assert renderer.draws == draws + len(counts) + 1
    nearest = np.hypot(*(places - session.camera.eye[::2]).T).argsort()[:20]
    assert set(renderer.labels.shown) == {f"<b>{id}" for id in nearest}

    uploads = renderer.figures.uploads
    game.send(move("deer", [3], [(100, 100)]))
    qtbot.waitUntil(lambda: renderer.figures.uploads > uploads)
    session.set_camera(session.camera.focused(np.array([100, 10, 100]), 300))
    designer.wait()
    assert (renderer.figures.uploads, renderer.labels.shown) == (uploads + 1, [])
    designer.press("Ctrl+Shift+L")
    assert (
        session.extension(LinkedGame).linked,
        window.editor.panels.widget("timeline").isEnabled(),
        session.document.modified,
    ) == (False, True, False)
