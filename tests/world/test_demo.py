"""The generated island."""

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.world import demo_world
from tests.support import contents


@pytest.mark.parametrize("seed", [0, 7, 2**31 - 1])
def test_any_seed_gives_an_island_in_the_sea_whose_grassfire_spreads(seed):
    world = demo_world(spacing_m=8, seed=seed)
    height = world.island().height.read()
    assert max(height[[0, -1]].max(), height[:, [0, -1]].max()) < -10
    assert height.max() > 120
    assert len(np.unique(world.island().material.read())) >= 7
    assert burn(world, world.scenario("grassfire"), until_s=300).burned_area_m2 > 10_000


def test_one_seed_gives_one_world():
    assert contents(demo_world(spacing_m=8, seed=3)) == contents(demo_world(spacing_m=8, seed=3))
