"""Rivers, lakes and holes in the real window: their tools, their look, and what knows of them."""

import numpy as np
import pytest

from pyrelago.editor.app.session import refiner
from pyrelago.editor.app.session.readout import ground_readout
from pyrelago.editor.app.tools import ground_draft
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.walk.simulation import clearance_test
from pyrelago.world import Pathway, lay_path, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.support import scenario_at, with_holes, world_of


def is_blue(colour):
    return colour[2] > colour[0] + 40


def test_a_river_and_a_lake_are_drawn_and_then_seen_walked_and_pointed_at(start_editor, tmp_path, monkeypatch):
    monkeypatch.setattr(ground_draft, "_LIVE_S", 60)
    monkeypatch.setattr(refiner, "_MAIN_THREAD_LIMIT_S", 60)
    view = ScenarioView(target=(100, 20, 100), distance_m=260, pitch_deg=70)
    world = world_of((100, 100), height=24 - np.arange(100) / 25)
    save_world(world.with_scenario(scenario_at(view=view)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    session = designer.session
    designer.press("V")
    designer.wait()
    dry_draws = designer.editor.viewport.renderer.draws
    assert session.scenery.stream.overview_cache.water is None

    for key, places in (("J", [(190, 70), (70, 70)]), ("K", [(30, 40), (90, 40), (90, 100), (30, 100)])):
        designer.press(f"Ctrl+Shift+{key}")
        for place in places:
            designer.click(*place)
        designer.press("Escape")
    assert [one.kind for one in session.island.stack.modifiers] == ["lake", "river"]
    designer.press("V")
    designer.wait()
    assert designer.editor.viewport.renderer.draws == dry_draws + 1

    ford = Pathway(name="ford", points=[(160, 30), (160, 110)])
    session.document.edit("More", with_holes(lay_path(session.world, ford), np.s_[70:80, 45:55]))
    assert [is_blue(designer.colour_at(*place)) for place in ((60, 70), (130, 70), (130, 90))] == [True, True, False]
    assert designer.colour_at(100, 152).max() < 50 < designer.colour_at(120, 152).max()

    scene = session.scene()
    is_clear = clearance_test(scene, 100, 100, 100)
    places = (60, 70), (130, 70), (100, 150), (130, 74), (160, 70)
    assert [is_clear(*place) for place in places] == [False, False, False, True, True]
    assert "water 5.0 m deep" in ground_readout(scene, (60, 0, 70))
    assert ground_readout(scene, (100, 0, 150)).endswith("hole")
    for x, z, layer in ((60, 70, "water"), (100, 150, "height")):
        point = x, float(designer.value_at(layer, x, z)), z
        pointer = Pointer(session.camera.pixel(point, (800, 600)), (800, 600), session.camera, session.ground)
        assert pointer.point == pytest.approx(point, abs=0.01)

    designer.press(*["Ctrl+Z"] * len(session.document.history.done))
    assert not is_blue(designer.colour_at(60, 70))
    assert designer.colour_at(100, 152).max() > 50
