"""Picking."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.world.terrain.surface import cast_ray, height_at
from tests.support import world_of

JAGGED = world_of((300, 300), origin=(1000, -500), height=np.random.default_rng(0).uniform(1, 30, (300, 300))).island()


def toward(origin, point):
    return np.array(origin, float), np.subtract(point, origin) / np.linalg.norm(np.subtract(point, origin))


@given(
    x=st.floats(1000, 1590),
    z=st.floats(-500, 90),
    eye=st.tuples(st.floats(1000, 1590), st.floats(35, 400), st.floats(-500, 90)),
)
def test_a_ray_stops_on_the_ground_and_passes_through_none(x, z, eye):
    origin, direction = toward(eye, (x, 0.5, z))
    hit = cast_ray(JAGGED, origin, direction)
    assert hit[1] == pytest.approx(height_at(JAGGED, hit[0], hit[2]), abs=1e-3)
    before = np.linspace(hit - 12 * direction, hit - 0.01 * direction, 60)
    assert all(y > height_at(JAGGED, x, z) for x, y, z in before if np.dot((x, y, z) - origin, direction) > 0)


def test_a_ray_meets_the_very_tip_of_a_one_sample_spike():
    island = world_of((9, 900), height=np.pad([[50.0]], [(4, 4), (800, 99)], constant_values=10)).island()
    assert cast_ray(island, *toward((0, 49.9, 8), (1, 49.9, 8))) == pytest.approx([1599.995, 49.9, 8])


def test_a_ray_that_misses_the_island_meets_the_sea_or_the_sky():
    assert cast_ray(JAGGED, *toward((0, 100, 0), (100, 0, 50))) == pytest.approx([100, 0, 50])
    assert cast_ray(JAGGED, *toward((0, 100, 0), (1300, 101, 0))) is None
