"""The terrain's levels of detail, and the quality that is chosen."""

from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.editor.render.quality import HIGH, LOW, MEDIUM, QualityGovernor, QualityPreset
from pyrelago.editor.render.terrain.patches import FAR, NEAR, PATCH_QUADS, PatchTree
from pyrelago.world.core.grid import Grid

GRID = Grid(8193, 8193, 1)
EVERYWHERE = np.zeros((4, 4))


@cache
def tree():
    patches = PatchTree(GRID)
    patches.widen_bounds(np.full(GRID.overview_shape, 10, np.float32), 0, 0, GRID.overview_step)
    return patches


def levels_over_the_map(tiers):
    """For each finest patch, the level of the one that covers it; -1 where none does."""
    levels = np.full((8192 // PATCH_QUADS,) * 2, -1)
    for column, row, step in np.concatenate(tiers).astype(int):
        block = levels[
            row // PATCH_QUADS : row // PATCH_QUADS + step, column // PATCH_QUADS : column // PATCH_QUADS + step
        ]
        assert (block == -1).all()
        block[:] = np.log2(step)
    return levels


@given(st.floats(-500, 9000), st.floats(-500, 9000), st.floats(0, 3000), st.sampled_from([LOW, MEDIUM, HIGH]))
def test_patches_cover_the_land_once_and_neighbours_differ_by_a_level_at_most(x, z, lift_m, quality):
    levels = levels_over_the_map(
        tree().visible((x, lift_m, z), lift_m, EVERYWHERE, quality.detail, (x, z, 640.0, 160.0))
    )
    assert levels.min() >= 0
    assert max(abs(np.diff(levels, axis=axis)).max() for axis in (0, 1)) <= 1


def test_there_are_seven_levels_and_only_near_patches_read_the_near_textures():
    tiers = tree().visible((500.0, 12.0, 500.0), 2, EVERYWHERE, LOW.detail, (500.0, 500.0, 640.0, 160.0))
    assert np.unique(levels_over_the_map(tiers)).tolist() == list(range(7))
    assert np.hypot(*(tiers[NEAR][:, :2] - 500).T).max() <= 480 < 640 <= np.hypot(*(tiers[FAR][:, :2] - 500).T).min()


def test_patches_behind_the_camera_and_over_the_sea_are_left_out():
    eastward = np.tile([1.0, 0, 0, 0], (4, 1))
    circle = (0.0, 0.0, 0.0, 1.0)
    levels = levels_over_the_map(tree().visible((4096.5, 12.0, 4096.0), 2, eastward, LOW.detail, circle))
    assert levels[:, :256].max() == -1 < levels[:, 256:].min()
    islet = PatchTree(GRID)
    islet.widen_bounds(np.full(GRID.overview_shape, -5, np.float32), 0, 0, GRID.overview_step)
    assert sum(map(len, islet.visible((0.0, 9.0, 0.0), 2, EVERYWHERE, 5, circle))) == 0
    islet.widen_bounds(np.ones((1, 1), np.float32), 5, 5)  # between the overview's samples
    assert np.concatenate(islet.visible((0.0, 9.0, 0.0), 2, EVERYWHERE, 5, circle)).tolist() == [[0, 0, 1]]


def test_without_a_gpu_motion_is_coarse_and_rest_is_sharp():
    governor = QualityGovernor(software=True)
    moving, resting = (governor.quality(QualityPreset.AUTOMATIC, moving=moving) for moving in (True, False))
    assert (moving, resting.scale) == (LOW, 1)
    assert (resting.fluid_share, resting.tier) == (LOW.fluid_share, LOW.tier)  # so nothing jumps when motion stops
    assert [governor.quality(QualityPreset.HIGH, moving=moving) for moving in (True, False)] == [LOW, HIGH]


def test_automatic_quality_steps_down_while_frames_are_slow_and_back_when_they_are_not():
    governor = QualityGovernor(software=False)
    seen = []
    for frame_s in (0.016, 0.06, 0.025, 0.004):
        for _ in range(5):
            governor.record_frame(frame_s)
        seen.append(governor.quality(QualityPreset.AUTOMATIC, moving=True))
    assert seen == [HIGH, MEDIUM, MEDIUM, HIGH]
