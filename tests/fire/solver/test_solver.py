"""Stopping, going on and re-solving change nothing."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyrelago.fire import burn
from pyrelago.fire.analysis.area import AreaCounter
from pyrelago.fire.analysis.protection import explain_failed_ignition
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solver import Solver
from pyrelago.world import InputError, World
from pyrelago.world.core.grid import Grid
from pyrelago.world.model.island import Island
from tests.support import FOREST, GRASS, ROCK, rough_world, scenario_at, world_of

FIRE = scenario_at((80, 40), (400, 500, 150), wind=(8, 130))


def conditions(world, scenario=FIRE):
    return FireConditions.from_world(world, scenario, world.island())


def with_square_painted(world, name, value, top, left, side):
    layer = world.island().layers[name]
    block = np.broadcast_to(value, (side, side, *layer.kind.channels))
    return world.with_island(world.island().with_layer(layer.write(block, top, left)))


@settings(max_examples=10)
@given(stops=st.lists(st.floats(0, 1500), max_size=8))
def test_any_slicing_gives_the_same_bytes(stops):
    world = rough_world(1)
    solver = Solver(conditions(world))
    for stop_s in [*stops, math.inf]:
        solver.advance(stop_s)
        result = solver.result()
    assert result.burned_cells > 60_000
    assert result.arrival.tobytes() == burn(world, FIRE).arrival.tobytes()


EDITS = st.tuples(
    st.sampled_from(
        [("material", ROCK), ("material", GRASS), ("flammability", 0.3), ("height", 30), ("wind", (-9, 4, 1))]
    ),
    st.integers(0, 290),
    st.integers(0, 270),
    st.integers(1, 50),
)


@given(steps=st.lists(st.tuples(st.floats(0, 3000), EDITS, st.floats(0, 400) | st.none()), min_size=1, max_size=4))
def test_a_re_solve_gives_the_bytes_of_a_fresh_solve(steps):
    world = rough_world(2)
    scenario = FIRE
    solver = Solver(conditions(world))
    for stop_s, ((name, value), *place), second_fire_s in steps:
        for share in (0.1, 0.2, 0.5, 1):  # each stop leaves a checkpoint
            solver.advance(stop_s * share)
        solver.result()
        world = with_square_painted(world, name, value, *place)
        if second_fire_s is not None:
            scenario = scenario_at((80, 40), (2 * place[1], 2 * place[0], second_fire_s), wind=(8, 130))
        solver.revise(conditions(world, scenario))
    solver.advance()
    assert solver.result().arrival.tobytes() == burn(world, scenario).arrival.tobytes()


def test_a_re_solve_does_only_the_work_after_the_edit():
    world = world_of((900, 900))
    scenario = scenario_at((0, 0))
    solver = Solver(conditions(world, scenario))
    solver.advance()
    before = solver.result()
    whole = solver.visits
    solver.revise(conditions(with_square_painted(world, "material", ROCK, 800, 800, 20), scenario))
    assert 0.8 * whole < solver.visits < whole
    solver.advance()
    after = solver.result()
    assert after.burned_cells == before.burned_cells - 400
    assert after.layer.changed_since(before.layer) == {(3, 3)}


def test_painting_fuel_under_a_dead_ignition_lights_it():
    world = world_of((40, 40), material=ROCK)
    scenario = scenario_at((20, 20, 5))
    solver = Solver(conditions(world, scenario))
    solver.advance()
    assert solver.result().burned_cells == 0
    solver.revise(conditions(with_square_painted(world, "material", GRASS, 8, 8, 5), scenario))
    solver.advance()
    assert solver.result().burned_cells == 25


@pytest.mark.parametrize("until_s", [0, 7.3, 60, 400])
def test_stopping_at_a_time_agrees_with_the_whole_fire(until_s):
    world = rough_world(3)
    whole = burn(world, FIRE).arrival
    part = burn(world, FIRE, until_s=until_s).arrival
    np.testing.assert_allclose(part, np.where(whole <= until_s, whole, np.inf), rtol=1e-3)


def test_each_ignition_waits_for_its_time():
    arrival = burn(world_of((3, 200)), scenario_at((0, 0, 10), (398, 0, 500.25), (2, 0, 9000))).arrival
    assert arrival[0, [0, 1, 199]].tolist() == pytest.approx([10, 10 + 2 / 0.3, 500.25])


def test_fuel_far_slower_than_the_queues_ring_still_burns_on_time():
    arrival = burn(world_of((2, 6), 8, flammability=0.01), scenario_at((0, 0))).arrival
    assert arrival[0, 5] == pytest.approx(40 / 0.003, rel=1e-5)


def test_a_small_fire_reads_only_the_ground_near_it():
    class Unreadable:
        def read(self):
            raise AssertionError("a far region was read")

    world = world_of((1000, 1000))
    world.island().height.regions[3, 3] = Unreadable()
    assert burn(world, scenario_at((100, 100)), until_s=100).burned_area_m2 == pytest.approx(math.pi * 30**2, rel=0.02)


def test_a_fire_stays_on_its_island():
    west = world_of((20, 20)).island()
    east = Island.blank(Grid(20, 30, origin=(40, 0)), "east", "east").with_values(height=np.ones((20, 30)))
    world = World((west, east))
    assert burn(world, scenario_at((60, 10))).burned_cells == 600
    assert burn(world, scenario_at((60, 10)), island="island").burned_cells == 0
    assert burn(world, scenario_at((60, 10), (0, 0))).burned_cells == 1000
    with pytest.raises(InputError, match=r"\(500, 10\) is off the island.*x runs from 40 to 98"):
        burn(world, scenario_at((500, 10)))


@pytest.mark.parametrize(
    ("layers", "reason"),
    [
        ({"material": ROCK}, "on rock, which never burns"),
        ({"height": -3}, "in the sea"),
        ({"flammability": 0}, "flammability 0"),
    ],
)
def test_a_dead_ignition_says_why(layers, reason):
    world = world_of((9, 9), **layers)
    scenario = scenario_at((4, 4))
    assert burn(world, scenario).burned_cells == 0
    assert reason in explain_failed_ignition(world, scenario, scenario.ignitions[0])
    assert explain_failed_ignition(world_of((9, 9)), scenario, scenario.ignitions[0]) is None


def test_the_area_curve_counts_what_the_burn_map_shows():
    world = rough_world(4)
    counter = AreaCounter()
    result = burn(world, FIRE)
    counter.count(result, conditions(world))
    world = world.with_material(world.palette[FOREST].replace(burn_s=300))
    area = counter.count(result, conditions(world))
    out_s = result.arrival + np.array([m.burn_s for m in world.palette])[world.island().material.read()]
    for time_s in (0, 100, 700, area.end_s):
        burning = ((result.arrival <= time_s) & (time_s < out_s)).sum()
        burnt = (out_s <= time_s).sum()
        assert area.at(time_s) == (4 * burning, 4 * burnt)
    assert area.at(area.end_s) == (0, result.burned_area_m2)


@given(seed=st.integers(0, 10_000), roughness_m=st.sampled_from([0, 3, 30]), gale_m_s=st.sampled_from([0, 15, 50]))
def test_on_the_wildest_ground_the_solve_ends_and_nothing_burns_before_it_is_lit(seed, roughness_m, gale_m_s):
    random = np.random.default_rng(seed)
    shape = (60, 60)
    patch = 1 + seed % 4
    turn = np.kron(random.uniform(0, 6.3, shape), np.ones((patch, patch)))[:60, :60]
    world = world_of(
        shape,
        height=1 + roughness_m * random.random(shape),
        material=ROCK * (random.random(shape) < 0.1),
        flammability=random.uniform(0.02, 1, shape) if seed % 3 else 1,
        wind=np.dstack([gale_m_s * np.cos(turn), gale_m_s * np.sin(turn), np.ones(shape)]),
    )
    solver = Solver(conditions(world, scenario_at((60, 60, 100), (20, 90, 100))))
    solver.advance()
    assert solver.result().arrival.min() >= 100
    assert solver.visits < 30 * 60 * 60
