"""With everything burning at once, slicing and re-solving still change nothing, and every fire has its cause."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyrelago.fire import burn
from pyrelago.fire.analysis.causes import SpreadMethod, cause_chain
from pyrelago.fire.analysis.difference import NEWLY_BURNT, SPARED, BurnDifference
from pyrelago.fire.analysis.protection import Protection, find_protection
from pyrelago.fire.solver.core import records
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solver import Solver
from pyrelago.world import Ignition
from pyrelago.world.scenario.scenario import Water, WindKey
from tests.fire.solver.test_solver import with_square_painted
from tests.support import GRASS, PINES, ROCK, rough_world, scenario_at, with_placements, with_plants, world_of

STREET = [
    (kind, 380 + 11 * step, 420 + 24 * side, {"turn_deg": 180 * side})
    for step, kind in enumerate(["house", "store", "barn"] * 2)
    for side in (0, 1)
]
WORLD = with_placements(
    with_plants(rough_world(5), 5000, species=("pine", "oak", "bush")),
    *STREET,
    ("powder-keg", 390, 432),
    ("hay", 120, 90),
)
KEYS = [WindKey(time_s=120, speed_m_s=9, bearing_deg=130), WindKey(time_s=260, speed_m_s=12, bearing_deg=200)]
FIRE = scenario_at(
    (80, 40),
    {"x": 60, "z": 500, "to": (120, 560), "time_s": 40, "reach_m": 60},
    {"x": 400, "z": 432, "radius_m": 6, "dynamite": True, "time_s": 200},
    wind=(8, 130),
    wind_keys=KEYS,
    gusts=0.3,
    water=[Water(x=300, z=200, radius_m=40, time_s=150)],
)


def conditions(world, scenario):
    return FireConditions.from_world(world, scenario, world.island())


def all_bytes(result):
    events = result.events
    burn_states = [events.burn_states[name].tobytes() for name in events.burn_states.dtype.names]
    return (
        result.arrival.tobytes(),
        events.seed_indices.read().tobytes(),
        events.seeds.tobytes(),
        burn_states,
        events.spot_fire_seeds.tolist(),
    )


@pytest.fixture(scope="module")
def whole():
    return burn(WORLD, FIRE)


def test_it_has_every_kind_of_spread_and_another_seed_gives_another_fire(whole):
    assert set(whole.events.seeds["kind"]) == set(range(records.EMBER + 1))
    assert all(len(times.times_s) for times in whole.events.by_kind.values())
    assert burn(WORLD, FIRE.replace(seed=1)).objects != whole.objects


@settings(max_examples=10)
@given(stops=st.lists(st.floats(0, 600), max_size=12))
def test_one_seed_gives_the_same_bytes_however_the_solve_is_sliced(whole, stops):
    solver = Solver(conditions(WORLD, FIRE))
    for stop_s in [*sorted(stops), math.inf]:
        solver.advance(stop_s)
        result = solver.result()
    assert all_bytes(result) == all_bytes(whole)


def test_how_often_the_kernels_stop_for_room_changes_nothing():
    wood = with_plants(world_of((150, 150), material=PINES), 9000, species=["pine"])
    cramped, roomy = (Solver(conditions(wood, scenario_at((20, 150), wind=(10, 90)))) for _ in range(2))
    roomy._runner._seeds = np.zeros(100_000, records.SEED)
    for solver in (cramped, roomy):
        solver.advance()
    assert all_bytes(cramped.result()) == all_bytes(roomy.result())


@pytest.mark.parametrize("seed", range(4))
def test_no_cell_burns_before_the_seed_that_it_is_put_down_to(seed):
    """A seed is later than its own cause, so this keeps any chain of causes from coming full circle."""
    result = burn(WORLD, FIRE.replace(seed=seed))
    burnt = np.isfinite(result.arrival)
    assert (result.arrival >= result.events.seeds["time_s"][result.events.seed_indices.read()])[burnt].all()


PAINTS = st.tuples(
    st.sampled_from([("material", ROCK), ("material", PINES), ("flammability", 0.3), ("wind", (-9, 4, 1))]),
    *(st.integers(0, 290), st.integers(0, 270), st.integers(1, 40)),
)
PLANS = st.one_of(
    st.builds(
        lambda s, b: {"wind_keys": [*KEYS, WindKey(time_s=s, speed_m_s=5, bearing_deg=b)]},
        st.floats(130, 500),
        st.floats(0, 360),
    ),
    st.builds(
        lambda s, x: {"ignitions": [*FIRE.ignitions, Ignition(x=x, z=300, time_s=s, reach_m=50)]},
        st.floats(0, 400),
        st.floats(0, 550),
    ),
    st.builds(lambda s: {"water": [Water(x=400, z=430, time_s=s)]}, st.floats(0, 400)),
)


@given(steps=st.lists(st.tuples(st.floats(0, 900), PAINTS, PLANS | st.just({})), min_size=1, max_size=3))
def test_a_re_solve_gives_the_bytes_of_a_fresh_solve(steps):
    world = WORLD
    scenario = FIRE
    solver = Solver(conditions(world, scenario))
    for stop_s, ((name, value), *place), plan in steps:
        for share in np.linspace(0.1, 1, 10):  # each stop leaves a checkpoint
            solver.advance(stop_s * share)
        solver.result()
        world = with_square_painted(world, name, value, *place)
        scenario = scenario.replace(**plan)
        solver.revise(conditions(world, scenario))
    solver.advance()
    assert all_bytes(solver.result()) == all_bytes(burn(world, scenario))


def test_a_late_wind_key_keeps_the_work_before_it_and_earlier_results_stay_as_they_were():
    solver = Solver(conditions(WORLD, FIRE))
    for stop_s in (100, 250, math.inf):
        solver.advance(stop_s)
    before = solver.result()
    visits = solver.visits
    kept = all_bytes(before)
    solver.revise(conditions(WORLD, FIRE.replace(wind_keys=[*KEYS, WindKey(time_s=400)])))
    assert 0.15 * visits < solver.visits < visits
    solver.advance()
    assert all_bytes(solver.result()) != kept == all_bytes(before)


def test_painting_fuel_where_an_ember_has_fallen_in_vain_goes_back_to_that_ember():
    material = np.full((100, 300), ROCK)
    material[:, :200] = PINES
    world = with_plants(world_of((100, 300), material=material), 3000, species=["pine"])
    scenario = scenario_at((10, 100), wind=(14, 90))
    solver = Solver(conditions(world, scenario))
    for stop_s in range(0, 3000, 50):
        solver.advance(stop_s)
    world = with_square_painted(world, "material", GRASS, 0, 205, 95)
    solver.revise(conditions(world, scenario))
    assert solver.visits
    solver.advance()
    assert np.isfinite(solver.result().arrival[50, 250])
    assert all_bytes(solver.result()) == all_bytes(burn(world, scenario))


def test_every_chain_runs_unbroken_and_in_order_from_an_ignition(whole):
    cells = np.argwhere(np.isfinite(whole.arrival))[::1500].tolist()
    methods = set()
    for subject in (*map(tuple, cells), *np.flatnonzero(np.isfinite(whole.events.caught_s))[::4].tolist()):
        steps = cause_chain(whole, subject)
        methods |= {step.method for step in steps}
        assert steps[0].time_s in (0, 40, 200)
        assert steps[-1].time_s == (whole.events.caught_s if isinstance(subject, int) else whole.arrival)[subject]
        for earlier, later in pairwise(steps):
            assert earlier.time_s <= later.time_s
            assert (earlier.path[-1] == later.path[0]).all()
    assert methods >= set(SpreadMethod) - {SpreadMethod.DEBRIS}


def test_the_chain_goes_round_a_wall_and_to_the_ignition_that_came_first():
    material = np.full((100, 100), GRASS)
    material[:70, 50] = ROCK
    result = burn(world_of((100, 100), material=material), scenario_at((40, 40), (190, 10, 2000)))
    ignition, ground = cause_chain(result, (20, 70))
    assert ignition.path[-1].tolist() == [40, 0, 40]
    assert ground.length_m == pytest.approx(math.hypot(60, 100) + math.hypot(40, 100), rel=0.04)
    assert cause_chain(result, (10, 50)) == []


def test_what_survives_is_known_to_be_fireproof_wet_or_out_of_reach():
    world = with_placements(with_square_painted(world_of((100, 100)), "material", ROCK, 0, 0, 5), ("house", 150, 150))
    scenario = scenario_at({"x": 20, "z": 20, "reach_m": 40}, water=[Water(x=40, z=20, radius_m=5)])
    chimney, floor = (conditions(world, scenario).parts.index_of(f"house-1/{part}") for part in ("chimney", "floor"))
    found = [
        find_protection(conditions(world, scenario), subject)
        for subject in ((1, 1), chimney, (10, 20), floor, (15, 15))
    ]
    assert found == [Protection.FIREPROOF, Protection.FIREPROOF, Protection.WATER, Protection.REACH, None]


def test_a_difference_says_what_is_spared_newly_burnt_and_later():
    strips = np.full((2, 30, 90), GRASS)
    strips[0, :, :20] = ROCK
    strips[1, :, 70:] = ROCK
    old, new = (
        burn(
            with_placements(world_of((30, 90), material=material), ("hay", 10, 30), ("hay", 170, 30)),
            scenario_at((90, 30, time_s)),
        )
        for material, time_s in zip(strips, (0, 15), strict=False)
    )
    difference = BurnDifference.between(old, new)
    assert difference.ground.read()[15, [5, 45, 85]].tolist() == [NEWLY_BURNT, 15 / difference.scale_s, SPARED]
    assert difference.objects.tolist() == [NEWLY_BURNT, SPARED]
