"""The solver against answers that geometry gives."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire import burn
from tests.support import FOREST, GRASS, ROCK, scenario_at, world_of

CALM_M_S = 0.3
RESPONSE = 1.42


def length_to_breadth(midflame):
    return min(8, 0.936 * math.exp(0.2566 * midflame) + 0.461 * math.exp(-0.1548 * midflame) - 0.397)


def ellipse_time(east, south, midflame, bearing):
    """Seconds to cover an offset in metres, from the ellipse's polar form about its rear focus."""
    e = math.sqrt(max(1 - length_to_breadth(midflame) ** -2, 0))
    off_head = np.arctan2(east, -south) - math.radians(bearing)
    return np.hypot(east, south) * (1 - e * np.cos(off_head)) / (CALM_M_S * (1 + RESPONSE * midflame) * (1 - e))


def offsets(shape, x, z):
    rows, columns = np.indices(shape)
    return 2.0 * columns - x, 2.0 * rows - z


def area_error(first, second):
    return 1 - (first & second).sum() / (first | second).sum()


@pytest.mark.parametrize(("midflame_m_s", "expected"), [(0.894, 1.182), (5.96, 4.1)])
def test_the_burnt_shapes_length_to_breadth_is_behaves(midflame_m_s, expected):
    """Behave's figure for a midflame wind of 2 mph, and Anderson's curve at 13.3 mph."""
    result = burn(world_of((401, 701)), scenario_at((500, 400), wind=(midflame_m_s / 0.4, 90)))
    burnt = result.arrival <= result.arrival[200, 550]
    assert burnt.any(0).sum() / burnt.any(1).sum() == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("speed", [0, 2, 6.5, 10, 14.9])
@pytest.mark.parametrize("bearing", [0, 11, 22.5, 33, 45, 90, 160, 203, 291])
def test_on_level_ground_the_burnt_shape_is_the_ellipse(speed, bearing):
    shape = (501, 501)
    until_s = 480 / (CALM_M_S * (1 + RESPONSE * 0.4 * speed))
    arrival = burn(world_of(shape), scenario_at((500, 500), wind=(speed, bearing)), until_s=until_s).arrival
    exact = ellipse_time(*offsets(shape, 500, 500), 0.4 * speed, bearing)
    assert area_error(np.isfinite(arrival), exact <= until_s) < 0.005


@pytest.mark.parametrize("spacing_m", [0.5, 3, 8])
def test_the_speed_does_not_depend_on_the_spacing(spacing_m):
    arrival = burn(world_of((41, 41), spacing_m), scenario_at((0, 0), wind=(10, 90))).arrival
    assert 40 * spacing_m / arrival[0, 40] == pytest.approx(2.0, rel=0.005)


def test_in_a_speed_gradient_times_follow_the_arccosh():
    shape = (401, 401)
    east, south = offsets(shape, 400, 400)
    speed = CALM_M_S * (0.65 + 0.35 * east / 400)
    arrival = burn(world_of(shape, flammability=speed / CALM_M_S), scenario_at((400, 400))).arrival
    gradient = CALM_M_S * 0.35 / 400
    exact = np.arccosh(1 + gradient**2 * (east**2 + south**2) / (2 * speed * CALM_M_S * 0.65)) / gradient
    inside = (exact > 0) & (np.hypot(east, south) < 390)
    assert np.abs(arrival[inside] / exact[inside] - 1).max() < 0.005


@pytest.mark.parametrize("speed", [0, 6.5, 14.9])
@pytest.mark.parametrize("bearing", [0, 30, 90, 112, 120, 135, 180, 270])
def test_behind_a_wall_fire_comes_by_way_of_its_tip(speed, bearing):
    shape = (400, 400)
    material = np.full(shape, GRASS)
    material[:240, 260] = ROCK
    arrival = burn(world_of(shape, material=material), scenario_at((400, 400), wind=(speed, bearing))).arrival
    east, south = offsets(shape, 520, 480)  # from the first open cell past the tip
    exact = ellipse_time(120, 80, 0.4 * speed, bearing) + ellipse_time(east, south, 0.4 * speed, bearing)
    shadow = (east > 0) & (south * 120 < east * 80) & (np.hypot(east, south) > 60)
    assert np.abs(arrival[shadow] / exact[shadow] - 1).max() < 0.025


@pytest.mark.parametrize("bearing", [90, 110, 135])
def test_rocks_and_edges_never_speed_a_fire_up(bearing):
    shape = (300, 300)
    east, south = offsets(shape, 0, 0)
    rocks = (np.random.default_rng(0).random(shape) < 0.01) & (east + south > 4)
    arrival = burn(world_of(shape, material=rocks * ROCK), scenario_at((0, 0), wind=(14.9, bearing))).arrival
    assert (arrival >= 0.995 * ellipse_time(east, south, 0.4 * 14.9, bearing)).all()


def test_a_slope_acts_as_a_wind_uphill():
    shape = (201, 201)
    east, south = offsets(shape, 200, 200)
    arrival = burn(world_of(shape, height=200 + 0.4 * east), scenario_at((200, 200))).arrival
    assert arrival[100, 200] < 200 / CALM_M_S / 2 < arrival[100, 0]
    np.testing.assert_allclose(arrival, ellipse_time(east, south, 3.0 * 0.4, 90), rtol=0.005)


def test_painted_wind_blends_over_the_scenarios_by_its_weight():
    shape = (101, 101)
    arrival = burn(world_of(shape, wind=(0, 12, 0.25)), scenario_at((100, 100), wind=(4, 90))).arrival
    blended = ellipse_time(*offsets(shape, 100, 100), 0.4 * math.hypot(3, 3), 135)
    np.testing.assert_allclose(arrival, blended, rtol=0.005)


def test_material_flammability_and_dryness_multiply():
    arrival = burn(world_of((9, 9), material=FOREST, flammability=0.5), scenario_at((0, 0), dryness=1.5)).arrival
    assert arrival[0, 8] == pytest.approx(16 / (0.07 * 0.5 * 1.5), rel=1e-5)


@given(
    ring=st.sampled_from(["diamond", "circle", "square"]),
    radius=st.integers(2, 28),
    speed=st.floats(0, 40),
    bearing=st.floats(0, 360),
    barrier=st.sampled_from([("material", ROCK, GRASS), ("flammability", 0.0, 1.0), ("height", -1.0, 10.0)]),
)
def test_a_closed_one_cell_firebreak_never_leaks(ring, radius, speed, bearing, barrier):
    east, south = offsets((61, 61), 60, 60)
    inside = np.linalg.norm([east, south], {"diamond": 1, "circle": 2, "square": np.inf}[ring], axis=0) < 2 * radius
    beside = np.any([np.roll(inside, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    layer, shut, open_ = barrier  # only the cells that share a side with the inside: the joints are diagonal
    world = world_of((61, 61), **{layer: np.where(beside & ~inside, shut, open_)})
    assert (np.isfinite(burn(world, scenario_at((60, 60), wind=(speed, bearing))).arrival) == inside).all()
