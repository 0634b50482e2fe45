"""A scenario that lights two islands is counted on both, everywhere."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.checks import check_world
from pyrelago.editor.features.risk.overlays import RISK_OVERLAY
from pyrelago.fire import Hazards, assess_risk, burn
from pyrelago.world import InputError, Survives, Variation, Zone, add_island, put_zone, save_world
from tests.commands import pyrelago
from tests.support import scenario_at, with_placements, world_of

BOTH = scenario_at((100, 100), (1050, 50), variation=Variation(runs=3, until_s=0))


@pytest.fixture
def world():
    """10,000 cells at home, and 2,500 on Far. Each has a `hay-1`."""
    far = with_placements(world_of((50, 50)), ("hay", 50, 50), ("fence", 20, 20, {"name": "gate", "flammability": 4}))
    home = with_placements(world_of((100, 100)), ("hay", 100, 100))
    return add_island(home, far, name="Far", origin=(1000, 0)).with_scenario(BOTH)


@pytest.fixture
def folder(world, tmp_path):
    save_world(world, tmp_path / "world")
    return tmp_path / "world"


@pytest.mark.parametrize("home", ["island", None])
def test_a_burns_figures_are_of_both(world, home):
    result = burn(replace(world, home=home), BOTH)
    assert (result.burned_cells, result.burned_area_m2) == (12_500, 50_000)
    assert list(result.objects) == ["island: hay-1", "Far: hay-1", "gate"]
    assert result.islands["Far"].arrival.shape == (50, 50)
    assert burn(world, BOTH, island="Far").burned_cells == 2500
    with pytest.raises(InputError, match="on 'island' and 'Far', and each has its own grid"):
        _ = result.arrival


def test_risk_and_hazards_are_of_both(world):
    risk = assess_risk(world, BOTH)
    assert (risk.runs, risk.expected_area_m2, risk.objects["Far: hay-1"].chance) == (3, 50_000, 1)
    assert (risk.at(10, 10).chance, risk.at(1010, 10).chance, risk.at(500, 10).chance) == (1, 1, 0)
    hazards = Hazards(world, BOTH)
    alone = Hazards(world, BOTH, island="Far")
    assert hazards.heat((100, 100), 30) == hazards.heat((1050, 50), 30) == 1
    smokes = [[one.smoke((1050, 50, 4), time_s) for time_s in range(0, 90, 3)] for one in (hazards, alone)]
    assert smokes[0] == smokes[1]
    assert max(smokes[0]) > 0.1


def test_a_rule_is_tried_on_the_second_and_a_zone_on_both_is_ambiguous(world):
    (result,) = check_world(world.with_scenario(BOTH.replace(rules=[Survives(place="gate")])))
    assert (result.passed, result.island) == (False, "Far")
    for island in ("island", "Far"):
        world = put_zone(world, Zone(name="camp", points=[(9, 9)]), island=island)
    with pytest.raises(InputError, match="'camp', which 'island' and 'Far' each have"):
        assess_risk(world, BOTH.replace(variation=Variation(zone="camp")))


def test_the_commands_count_both_and_write_a_file_for_each(folder, tmp_path):
    burnt = json.loads(pyrelago("burn", folder, "--arrival", tmp_path / "a.npy", "--json").stdout)
    assert (burnt["burned_cells"], burnt["islands"]["Far"]["burned_cells"]) == (12_500, 2500)
    assert burnt["islands"]["Far"]["arrival"] == str(tmp_path / "a-far.npy")
    assert "Far: 10,000 m²" in pyrelago("burn", folder).stdout
    risk = json.loads(pyrelago("risk", folder, "--out", tmp_path / "c.npy", "--json").stdout)
    assert (risk["expected_area_m2"], risk["islands"]["Far"]["expected_area_m2"]) == (50_000, 10_000)
    assert [np.load(tmp_path / f"{stem}.npy").size for stem in ("a", "a-far", "c", "c-far")] == [10_000, 2500] * 2
    assert json.loads(pyrelago("probe", folder, "--at=1050,50", "--time=30", "--json").stdout)["heat"] == 1
    assert "p-far.png for Far" in pyrelago("render", folder, tmp_path / "p.png", "--size=64x48", "--time=60").stdout
    assert Image.open(tmp_path / "p.png").tobytes() != Image.open(tmp_path / "p-far.png").tobytes()
    profile = json.loads(
        pyrelago("profile", folder, "--scenario=test", "--seconds=0.05", "--size=64x48", "--json").stdout
    )
    assert list(profile["islands"]) == ["island", "Far"]


def test_the_window_tells_what_burns_on_the_island_that_is_not_on_show(start_editor, folder):
    designer = start_editor(folder)
    designer.session.playhead.seek(600)
    designer.wait()
    assert "also 1.00 ha on Far" in designer.panel("timeline").status.text()
    designer.press("Shift+Y")
    designer.session.view_options.show_overlay(RISK_OVERLAY, True)
    words = designer.panel("risk").status
    designer.qtbot.waitUntil(lambda: "5.00 ha: 4.00 on island, 1.00 on Far" in words.text(), timeout=30_000)
