"""Layers behave as plain arrays do, and share what an edit leaves alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.world import InputError
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.layer import FLAMMABILITY, Layer

GRID = Grid(150, 140, spacing_m=8)  # regions of 64, the last ones short
RECTS = st.builds(
    lambda top, left, rows, columns: Rect(top, left, top + rows, left + columns).clipped(GRID.rect),
    *(st.integers(0, 139),) * 2,
    *(st.integers(1, 100),) * 2,
)


@given(writes=st.lists(st.tuples(RECTS, st.sampled_from([0.0, 0.5, 1.0])), max_size=6), window=RECTS)
def test_a_layer_reads_back_as_an_array_would(writes, window):
    layer = Layer(FLAMMABILITY, GRID)
    array = np.ones(GRID.shape, np.float32)
    for rect, value in writes:
        layer = layer.write(np.full(rect.shape, value), rect.top, rect.left)
        array[rect.slices] = value
    rows, columns = np.mgrid[window.slices]
    assert (layer.at(rows, columns) == array[window.slices]).all()
    assert (layer.read(window.grown(3)) == np.pad(array, 3, "edge")[window.grown(3).moved(3, 3).slices]).all()
    assert set(layer.regions) == {
        k for k in GRID.regions_in(GRID.rect) if (array[GRID.region_rect(k).slices] < 1).any()
    }


def test_a_write_shares_the_other_regions_and_spares_the_old_layer():
    before = Layer(FLAMMABILITY, GRID).write(np.zeros(GRID.shape))
    after = before.write(np.full((2, 2), 0.5), 63, 10)
    assert after.changed_since(before) == {(0, 0), (1, 0)}
    assert before.read().max() == 0
    assert after.write(np.full((2, 2), 0.5), 63, 10) is after


@pytest.mark.parametrize(
    ("arguments", "cause"), [((8194, 5), "limit is 8,193"), ((1, 5), "needs 2"), ((5, 5, 0.1), "0.5 to 8")]
)
def test_a_grid_past_a_limit_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Grid(*arguments)
