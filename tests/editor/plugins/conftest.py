"""A world for plug-ins to work on."""

import numpy as np
import pytest

from pyrelago.world import save_world
from tests.support import scenario_at, with_placements, world_of


@pytest.fixture
def hillside(tmp_path):
    """A world that rises to the east at 27°, with a barn on it and a fire."""
    world = with_placements(world_of((100, 100), height=10.0 + np.arange(100)), ("barn", 150, 40))
    save_world(world.with_scenario(scenario_at((20, 150))), tmp_path / "hillside")
    return tmp_path / "hillside"
