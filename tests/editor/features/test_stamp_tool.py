"""The Stamp tool in the real window."""

import numpy as np
import pytest

from pyrelago.editor.features.modifiers.kinds.stamp.widgets import StampImageRow
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world import open_world, save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.ramp_files import CODES
from tests.support import scenario_at, world_of


def test_stamps_are_chosen_dropped_placed_resized_and_saved(start_editor, tmp_path):
    view = ScenarioView(target=(200, 10, 200), distance_m=520, pitch_deg=85, bearing_deg=0)
    save_world(world_of((100, 100), 4, height=10).with_scenario(scenario_at(view=view)), tmp_path / "world")
    designer = start_editor(tmp_path / "world")
    designer.press("Shift+B")
    designer.wait()
    tiles = designer.panel("stamps").tiles

    def stamp(name):
        designer.wait()
        return designer.session.island.stack.named(name)

    designer.click_on(tiles.viewport(), tiles.visualItemRect(tiles.item(2)).center())
    designer.wait()
    designer.drag((40, 40), (140, 140))
    mesa = stamp("mesa-1")
    assert (mesa.east_m, mesa.width_m, mesa.height_m) == pytest.approx((90, 100, 14), rel=0.04)
    assert designer.value_at("height", 90, 90) == pytest.approx(24, abs=1)

    (raw := tmp_path / "slope.raw").write_bytes(CODES.tobytes())
    designer.drop(raw)
    assert "a Raw layout" in designer.dialog.feedback.text()
    designer.fill_in(raw, "65x33:u16le")
    designer.wait()
    assert [tiles.item(index).text() for index in range(tiles.count())] == ["Peak", "Ridge", "Mesa", "Crater", "slope"]
    designer.choose("subtract")
    designer.editor.toolbox.set_option("size_m", 120)
    designer.click(280, 280)
    slope = stamp("slope-1")
    assert (slope.width_m, slope.depth_m, slope.blend) == (120, 60, "subtract")
    assert designer.value_at("height", 280, 280) == pytest.approx(10 - 15, abs=1)

    designer.session.selection.select(SelectedModifier("mesa-1"))
    designer.wait()
    box = designer.panel("modifier").findChild(StampImageRow).box
    box.activated.emit(box.findText("slope"))
    assert stamp("mesa-1").image == slope.image
    designer.press("Ctrl+S")
    designer.wait()
    assert (tmp_path / "world/art/stamps/slope.raw").read_bytes() == raw.read_bytes()
    saved = open_world(tmp_path / "world").island().height.read()
    assert (saved == designer.session.island.height.read()).all()
    designer.press(*["Ctrl+Z"] * 3)
    designer.wait()
    assert np.ptp(designer.session.island.height.read()) == 0
