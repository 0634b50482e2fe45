"""Standard fuels against pyretechnics and published figures, and what slow fires and a pace need of the solver.

benchmarks/pyretechnics_rates.py makes the table of pyretechnics' rates.
"""

import csv
import math
from dataclasses import replace

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.analysis.protection import Protection, explain_failed_ignition, find_protection
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solver import Solver
from pyrelago.world import FuelMoisture, InputError, Material, WindKey, open_world, save_world, standard_material
from pyrelago.world.terrain.fuels.models import fuel_models
from pyrelago.world.terrain.fuels.rothermel import FLAME_WIND_M_S, fuel_behaviour
from tests.support import ROOT, rough_world, scenario_at, with_standard_fuels, world_of

CHAIN_HOUR_M_S = 20.1168 / 3600
FOOT_M = 0.3048
SIDE = 61


def moisture_of(*percents):
    return FuelMoisture(**dict(zip(FuelMoisture.model_fields, percents, strict=True)))


def plane_of(material, rise=0.0, spacing_m=8.0, **layers):
    """Return a world of one material that rises to the east, where nothing bends the wind or throws embers."""
    world = world_of((SIDE, SIDE), spacing_m, height=10 + rise * spacing_m * np.arange(SIDE), **layers)
    return replace(world, palette=(material,)).with_settings(hill_bend=0, ground_embers_ha=0)


def head_fire(world, wind=(0, 0)):
    """Burn a plane from its middle, and return the speed and the bearing of the fastest way out."""
    spacing_m = world.island().grid.spacing_m
    arrival = burn(world, scenario_at((SIDE // 2 * spacing_m,) * 2, wind=wind)).arrival
    south, east = (np.indices(arrival.shape) - SIDE // 2) * spacing_m
    far = np.hypot(east, south) > 20 * spacing_m
    speeds = np.hypot(east, south)[far] / arrival[far]
    return speeds.max(), math.degrees(math.atan2(east[far][speeds.argmax()], -south[far][speeds.argmax()]))


def peer_errors(calm):
    """Yield each case of the table, calm and level or not, with how far off the head's speed and bearing are."""
    for row in csv.DictReader((ROOT / "tests/data/pyretechnics_rates.csv").read_text().splitlines()):
        wind_m_s, toward_deg, rise = (float(row[name]) for name in ("wind_m_s", "toward_deg", "rise"))
        if calm == (wind_m_s == rise == 0):
            material = standard_material(int(row["code"]), moisture_of(*row["moisture"].split()))
            speed, bearing = head_fire(plane_of(material, rise), (wind_m_s, toward_deg))
            yield (
                row,
                abs(speed / float(row["head_m_s"]) - 1),
                abs((bearing - float(row["head_deg"]) + 180) % 360 - 180),
            )


def test_on_level_ground_in_calm_every_model_burns_at_pyretechnics_rate_at_three_moistures():
    errors = list(peer_errors(calm=True))
    assert len(errors) == 3 * sum(model.is_burnable for model in fuel_models().values()) == 3 * 53
    assert [row for row, speed, _ in errors if speed > 0.02] == []


def test_in_wind_and_on_slopes_every_models_head_fire_is_pyretechnics():
    errors = list(peer_errors(calm=False))
    assert len(errors) == 5 * 53
    assert [row for row, speed, bearing in errors if speed > 0.05 or bearing > 3] == []


@pytest.mark.parametrize(("code", "calm_ft_min"), [(10, 0.6790086), (124, 1.4333246)])
def test_the_calm_rate_is_behavepluss(code, calm_ft_min):
    material = standard_material(code, moisture_of(5, 7, 9, 50, 150))
    assert material.spread_m_s == pytest.approx(calm_ft_min * FOOT_M / 60, rel=0.005)


@pytest.mark.parametrize(
    ("code", "chains_hour", "flame_ft"),
    [(1, 78, 4), (3, 104, 12), (4, 75, 19), (6, 32, 6), (10, 7.9, 4.8), (13, 13.5, 10.5)],
)
def test_the_rate_and_the_flames_are_near_andersons_table(code, chains_hour, flame_ft):
    """His table is for a midflame wind of 5 miles an hour, with dead fuel at 8% and live fuel at 100%."""
    material = standard_material(code, moisture_of(8, 8, 8, 100, 100))
    wind_m_s = FLAME_WIND_M_S / fuel_behaviour(material.standard_fuel).midflame_share
    assert head_fire(plane_of(material), (wind_m_s, 90))[0] == pytest.approx(chains_hour * CHAIN_HOUR_M_S, rel=0.1)
    assert material.flame_height_m == pytest.approx(flame_ft * FOOT_M, rel=0.1)


@pytest.mark.parametrize("spacing_m", [0.5, 3])
def test_the_head_fire_does_not_depend_on_the_spacing(spacing_m):
    speeds = [head_fire(plane_of(standard_material(122), 0.3, each), (5, 40))[0] for each in (spacing_m, 8.0)]
    assert speeds[0] == pytest.approx(speeds[1], rel=0.002)


def test_a_fuel_burns_up_to_its_moisture_of_extinction_and_not_at_it():
    for code, model in fuel_models().items():
        limit = model.extinction_percent or 2
        rates = [
            standard_material(code, moisture_of(dead, dead, dead, 30, 30)).spread_m_s for dead in (limit - 1, limit, 60)
        ]
        assert [rate > 0 for rate in rates] == [model.is_burnable, False, False], code
    damp = plane_of(standard_material(1, moisture_of(12, 12, 12, 30, 30)), rise=0.5)
    scenario = scenario_at((80, 80), wind=(20, 90))
    assert not burn(damp, scenario).burned_cells
    assert "too damp" in explain_failed_ignition(damp, scenario, scenario.ignitions[0])


def test_a_fire_far_slower_than_the_least_spread_burns_for_months_to_the_last_sample():
    material = standard_material(181)
    world = plane_of(material, flammability=0.2).with_settings(min_spread_m_s=1)
    scenario = scenario_at((0, 0), dryness=0.2)
    arrival = burn(world, scenario).arrival
    assert arrival[0, -1] == pytest.approx(480 / (material.spread_m_s * 0.04), rel=0.001)
    assert 1e7 < arrival.max() < np.inf
    assert explain_failed_ignition(world, scenario, scenario.ignitions[0]) is None
    conditions = [FireConditions.from_world(world, scenario.replace(dryness=each), world.island()) for each in (0.2, 0)]
    assert [find_protection(each, (5, 5)) for each in conditions] == [None, Protection.FIREPROOF]


def test_a_slow_fire_has_the_same_bytes_however_it_is_sliced():
    world = with_standard_fuels(rough_world(2, (50, 50)))
    scenario = scenario_at({"x": 20, "z": 20, "radius_m": 5}, (80, 80, 3000), wind=(3, 100), gusts=0.3)
    solver = Solver(FireConditions.from_world(world, scenario, world.island()))
    for until_s in (*np.arange(0, 5000, 7.3), math.inf):
        solver.advance(until_s)
    whole = burn(world, scenario)
    assert whole.burned_cells > 2000
    assert np.array_equal(solver.result().arrival, whole.arrival)


def test_a_wind_that_changes_too_late_to_matter_burns_as_a_steady_one_and_a_turn_is_followed():
    world = with_standard_fuels(rough_world(3, (50, 50))).with_settings(ground_embers_ha=0)
    steady = scenario_at({"x": 20, "z": 20, "radius_m": 5}, wind=(6, 100))
    keys = [WindKey(time_s=1000, speed_m_s=6, bearing_deg=100), WindKey(time_s=1001, speed_m_s=6, bearing_deg=280)]
    before, after = (burn(world, scenario).arrival for scenario in (steady, steady.replace(wind_keys=keys)))
    early = before < 300
    assert early.sum() > 50
    assert np.array_equal(before[early], after[early])
    assert not np.array_equal(before, after)


def test_a_pace_divides_every_time_and_lights_nothing_more():
    flammability = np.where(np.indices((SIDE, SIDE))[0] == 50, 0.004, 1)
    world = with_standard_fuels(world_of((SIDE, SIDE), height=10 + 0.4 * np.arange(SIDE), flammability=flammability))
    world = world.with_settings(ground_embers_ha=0)
    scenario = scenario_at((60, 60), wind=(4, 130))
    real, paced = (burn(world, scenario.replace(pace=pace)).arrival for pace in (1, 60))
    assert np.isinf(real[50]).any()
    assert np.array_equal(np.isfinite(real), np.isfinite(paced))
    burnt = np.isfinite(real) & (real > 0)
    assert np.quantile(abs(60 * paced[burnt] / real[burnt] - 1), 0.99) < 0.01


def test_what_follows_from_the_model_never_disagrees_with_it(tmp_path):
    grass = standard_material(102)
    cured = grass.standard_fuel.replace(moisture=FuelMoisture(live_herbaceous_percent=30))
    assert grass.replace(standard_fuel=cured) == standard_material(102, cured.moisture)
    assert Material(name="mine", spread_m_s=3, standard_fuel={"code": 102}).spread_m_s == grass.spread_m_s
    with pytest.raises(InputError, match="sets its spread_m_s"):
        grass.replace(spread_m_s=1)
    assert grass.replace(standard_fuel=None, spread_m_s=1).spread_m_s == 1
    with pytest.raises(InputError, match="110 is not"):
        standard_material(110)
    with pytest.raises(InputError, match=r"standard_fuel\.code.*110"):
        grass.replace(standard_fuel={"code": 110})
    world = plane_of(grass).with_scenario(scenario_at((0, 0), pace=30))
    save_world(world, tmp_path / "world")
    opened = open_world(tmp_path / "world")
    assert (opened.palette, opened.scenarios) == (world.palette, world.scenarios)
