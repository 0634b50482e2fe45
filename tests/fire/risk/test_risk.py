"""Risk maps: against exact probability and single runs, and the same whoever does the work."""

import math
import tracemalloc
from concurrent.futures import CancelledError

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

from pyrelago.fire import assess_risk, burn
from pyrelago.world import InputError, Variation, Zone, open_world, put_zone, save_world
from tests.support import GRASS, ROCK, one_part_prefab, rough_world, scenario_at, with_placements, with_plants, world_of

GUSTY = Variation(until_s=150, speed_range_m_s=3, bearing_range_deg=60)


def comparable_maps(risk):
    return [layer.read().tobytes() for layer in risk.layers.values()], risk.objects, risk.routes, risk.runs


def village():
    world = with_placements(
        with_plants(rough_world(3, (90, 80)), 300), ("barn", 84, 84), ("hay", 70, 90), ("house", 96, 84)
    )
    return world, scenario_at({"x": 66, "z": 88, "radius_m": 5}, wind=(6, 90), gusts=0.3, variation=GUSTY)


def test_the_chance_along_a_chain_of_objects_is_the_exact_one():
    """Each link burns at full strength for four ticks, and so has four tries at the next."""
    links = (("link", 10 + 2.5 * number, 10) for number in range(6))
    link = one_part_prefab("link", flammability=1, fuel_s=2)
    runs = 2000
    world = with_placements(
        world_of((20, 20), material=ROCK), *links, prefabs=[link], grow_s=0.1, die_s=0.1, fail_share=1
    )
    risk = assess_risk(world, scenario_at((10, 10)), runs=runs)
    each_try = 0.3 * (1 - 1.5 / 2.5)
    for number in range(6):
        exact = (1 - (1 - each_try) ** 4) ** number
        assert abs(risk.objects[f"link-{number + 1}"].chance - exact) <= 3.5 * math.sqrt(exact * (1 - exact) / runs)
    waits = each_try * (1 - each_try) ** np.arange(4)
    assert risk.objects["link-2"].typical_s == pytest.approx(np.average([0.5, 1, 1.5, 2], weights=waits), abs=0.06)
    assert risk.objects["link-3"].soonest_s == 1


def test_the_maps_are_the_sums_of_single_runs_and_a_seed_loads_the_soonest():
    world, scenario = village()
    risk = assess_risk(world, scenario.replace(seed=40), runs=12)
    runs = np.array([burn(world, risk.run(seed), until_s=150).arrival for seed in range(40, 52)])
    burnt = np.isfinite(runs)
    assert (burnt.any(0) & ~burnt.all(0)).sum() > 300
    assert np.allclose(risk.chance, burnt.mean(0))
    assert np.array_equal(risk.soonest, runs.min(0))
    means_s = np.where(burnt, runs, 0).sum(0) / burnt.sum(0).clip(1)
    assert np.allclose(risk.typical, np.where(burnt.any(0), means_s, np.inf), atol=1e-3)
    assert risk.expected_area_m2 == pytest.approx(4 * burnt.sum() / 12)
    for row, column in np.argwhere(burnt.any(0))[::97]:
        assert risk.at(2 * column, 2 * row).seed == 40 + runs[:, row, column].argmin()


def test_winds_and_ignitions_stray_within_their_bounds():
    world = put_zone(world_of((60, 60)), Zone(name="corner", points=[(20, 20), (60, 20), (20, 60)]))
    scenario = scenario_at((110, 110), wind=(5, 10), variation=GUSTY.replace(until_s=1, zone="corner", fires=2))
    risk = assess_risk(world, scenario, runs=200)
    runs = [risk.run(seed) for seed in range(200)]
    speeds, turns = np.transpose([(run.wind.speed_m_s, (run.wind.bearing_deg + 170) % 360 - 180) for run in runs])
    assert (speeds.min(), speeds.max()) == pytest.approx((2, 8), abs=0.2)
    assert (turns.min(), turns.max()) == pytest.approx((-60, 60), abs=3)
    positions = np.array([(ignition.x, ignition.z) for run in runs for ignition in run.ignitions])
    assert (len(positions), positions.min() >= 20, positions.sum(1).max() <= 80) == (400, True, True)
    assert positions.mean(0) == pytest.approx((100 / 3, 100 / 3), abs=1.5)
    assert risk.at(110, 110).chance == 0


def test_the_main_route_goes_through_the_only_gap():
    material = np.full((120, 120), GRASS)
    material[:, 58:62] = ROCK
    material[96:102, 58:62] = GRASS
    risk = assess_risk(world_of((120, 120), material=material), scenario_at((40, 40)), runs=3)
    crossings = [route for route in risk.routes if route.start[0] < 120 <= route.end[0]]
    assert [route.share for route in crossings] == [1]
    assert 180 < crossings[0].end[1] < 210


def test_one_thread_all_cores_and_a_cluster_that_loses_a_worker_give_the_same_maps(tmp_path):
    world, scenario = village()
    save_world(world, tmp_path / "world")
    world = open_world(tmp_path / "world")
    runs = 240
    killed = []
    alone = assess_risk(world, scenario, runs=runs, threads=1)
    assert comparable_maps(assess_risk(world, scenario, runs=runs)) == comparable_maps(alone)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:

        def progress(stage, share):
            """The workers are left no folder to read, and then one of them is killed at its work."""
            if stage.startswith("Burning") and (tmp_path / "world").exists():
                (tmp_path / "world").rename(tmp_path / "gone")
            busy = [state.name for state in cluster.scheduler.workers.values() if state.processing]
            if share > 0.2 and busy and not killed:
                killed.append(share)
                psutil.Process(cluster.workers[busy[0]].pid).kill()

        shared = assess_risk(world, scenario, runs=runs, scheduler=cluster.scheduler_address, progress=progress)
    assert 0.2 < killed[0] < 1
    assert comparable_maps(shared) == comparable_maps(alone)


def test_memory_does_not_grow_with_the_runs():
    world, scenario = village()
    peaks = []
    for runs in (2, 60, 240):
        tracemalloc.start()
        assess_risk(world, scenario.replace(variation=GUSTY.replace(until_s=20)), runs=runs, threads=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def test_the_map_sharpens_until_it_is_cancelled():
    seen = []

    def progress(stage, share):
        if len(seen) == 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        assess_risk(*village(), runs=100_000, progress=progress, so_far=seen.append)
    assert 0 < seen[0].runs < seen[1].runs < 100_000


@pytest.mark.parametrize(
    ("scenario", "options", "message"),
    [
        (scenario_at(), {}, "Nothing is lit"),
        (scenario_at((9, 9)), {"runs": 100_001}, "from 1 to 100,000"),
        (scenario_at((9, 9)), {"threads": 0}, "from 1 to 1,024"),
        (scenario_at(variation=Variation(zone="lost")), {}, "no such zone"),
    ],
)
def test_what_cannot_be_run_says_why(scenario, options, message):
    with pytest.raises(InputError, match=message):
        assess_risk(world_of((20, 20)), scenario, **options)
