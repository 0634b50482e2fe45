"""Silhouettes of the other islands, and budgets."""

import numpy as np
import pytest

from pyrelago.streaming.budget import GB, BudgetStatus, budget_status
from pyrelago.streaming.cache import CacheStats
from pyrelago.streaming.horizon import Horizon
from pyrelago.world import open_world, save_world
from tests.support import with_island_copy, world_of


def test_only_the_nearest_islands_are_loaded_until_the_map_wants_all(workers):
    world = world_of((20, 20))
    for number in range(1, 30):
        world = with_island_copy(world, f"isle-{number}", (900 * number, 0))
    horizon = Horizon(workers, CacheStats())
    for everything, count in ((False, 10), (True, 30), (False, 10)):
        horizon.update(world, world.island("island"), everything=everything)
        workers.finish()
        assert [silhouette.island_id for silhouette in horizon.visible_silhouettes] == [
            f"isle-{number}" for number in range(1, 11)
        ]
        assert len(horizon.loaded) == count


def test_a_silhouette_needs_no_region_file(workers, tmp_path):
    z, x = np.ogrid[:600, :600]
    save_world(
        with_island_copy(world_of((600, 600), height=150 - np.hypot(x - 300, z - 300)), "cone", (5000, 0)), tmp_path
    )
    for path in tmp_path.glob("islands/cone/*/[0-9]*"):
        path.unlink()
    world = open_world(tmp_path)
    horizon = Horizon(workers, CacheStats())
    horizon.update(world, world.island("island"), everything=False)
    workers.finish()
    (cone,) = horizon.visible_silhouettes
    assert cone.positions[cone.positions[:, 1].argmax()] == pytest.approx((600, 150, 600))
    assert np.hypot(*(cone.positions[:, ::2] - 600).T).max() < 400  # the deep sea is left out


@pytest.mark.parametrize(
    ("used_gb", "status"),
    [
        (3.99, BudgetStatus.FINE),
        (4, BudgetStatus.OVER_HALF),
        (5.99, BudgetStatus.OVER_HALF),
        (6, BudgetStatus.WARNING),
        (8.01, BudgetStatus.OVER_BUDGET),
    ],
)
def test_of_the_default_card_under_4_gb_is_fine_and_6_is_a_warning(used_gb, status):
    assert budget_status(used_gb * GB, world_of((2, 2)).budgets.gpu_gb) is status
