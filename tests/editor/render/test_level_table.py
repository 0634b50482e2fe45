"""Choosing levels of detail within a triangle budget."""

import numpy as np

from pyrelago.editor.render.models.level_table import LevelTable
from pyrelago.streaming.models.packing import CORNER, PackedLevel, PackedModel

MIN_PX = 30


def model(*triangle_counts):
    corners = np.zeros((1, 3), CORNER)
    stand_in, *levels = (PackedLevel(np.broadcast_to(corners, (count, 3)), ()) for count in (0, *triangle_counts))
    return PackedModel(tuple(levels), stand_in)


def test_no_budget_is_exceeded_and_a_larger_instance_is_never_coarser_than_a_smaller_one():
    triangles = np.array([(0, 300, 4000, 1_000_000), (0, 50, 900, 0), (0, 2000, 0, 0)])
    table = LevelTable([model(*row[row > 0][::-1]) for row in triangles])
    random = np.random.default_rng(0)
    for budget in (5000, 40_000, 2_000_000):
        models = random.integers(3, size=3000)
        sizes_px = np.sort(10 / random.uniform(0.005, 1, 3000))
        steps = table.affordable_steps(models, sizes_px, MIN_PX, budget)
        assert 0.7 * budget < triangles[models, steps].sum() <= budget
        assert (steps <= table.wanted_steps(models, sizes_px, MIN_PX)).all()
        assert all((np.diff(steps[models == index]) >= 0).all() for index in range(3))


def test_a_level_that_is_over_the_budget_holds_back_no_other_unless_it_is_the_largest_models_only_one():
    table = LevelTable([model(1_000_000, 4000), model(900, 50), model(500_000)])
    assert table.affordable_steps(np.array([0, 1]), np.array([5000.0, 100]), MIN_PX, 40_000).tolist() == [1, 2]
    assert table.affordable_steps(np.array([2, 2]), np.array([400.0, 500]), MIN_PX, 40_000).tolist() == [0, 1]
