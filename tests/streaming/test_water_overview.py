"""Rivers, lakes and holes from afar: the water's overview, maps and silhouettes, and their cost."""

from contextlib import closing

import numpy as np
import pytest

from pyrelago.editor.app.previews.map_picture import map_picture
from pyrelago.streaming.budget import MemoryType
from pyrelago.streaming.cache import CacheStats
from pyrelago.streaming.footprint import peak_footprint
from pyrelago.streaming.horizon import Horizon
from pyrelago.streaming.overview_cache import OverviewCache
from pyrelago.streaming.water_overview import COVER, FLOW_EAST, mean_cover
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import Lake, River, put_modifier, remove_modifier
from tests.support import with_holes, world_of

DRY = world_of((100, 1100))
BROOK = River(name="brook", points=[(20, 36), (2100, 36)], width_m=1)
"""It runs between two rows of the overview's samples."""


def test_a_brook_between_the_overviews_samples_is_an_unbroken_line_that_flows():
    cache = OverviewCache.build(put_modifier(DRY, BROOK).island(), ())
    assert not (cache.overviews["water"] > cache.overviews["height"]).any()
    assert cache.water[4, 5:260, COVER] == pytest.approx(1 / 4)
    assert (cache.water[4, 5:250, FLOW_EAST] > 0.3).all()
    height, material = (cache.overviews[name][::2, ::2] for name in ("height", "material"))
    plain, mapped = (map_picture(height, material, 16, DRY.palette, one) for one in (None, mean_cover(cache.water, 2)))
    assert (mapped[2, 3:130, 2] > plain[2, 3:130, 2] + 10).all()


def test_the_overview_follows_edits_and_a_dry_island_pays_nothing():
    cache = dry = OverviewCache.build(DRY.island(), ())
    world = put_modifier(DRY, BROOK)
    holed = with_holes(world, np.s_[60:70, 600:640])
    for edited in (world, holed, put_modifier(holed, BROOK.replace(points=[(20, 90), (400, 90)])), DRY):
        cache = OverviewCache.build(edited.island(), (), cache)
        assert np.array_equal(cache.water, OverviewCache.build(edited.island(), ()).water)
    assert cache.water is None
    assert cache.nbytes == dry.nbytes == 25 * 275 * (4 + 1 + 4 + 12)
    assert peak_footprint(remove_modifier(world, "brook").island()) == peak_footprint(DRY.island())
    assert peak_footprint(world.island())[MemoryType.GPU] > peak_footprint(DRY.island())[MemoryType.GPU]


def test_another_islands_lake_is_on_its_silhouette():
    lake = Lake(name="lake", points=[(40, 40), (160, 40), (160, 160), (40, 160)], level_m=8)
    world = put_modifier(world_of((100, 100)), lake)
    with closing(WorkerPool()) as workers:
        horizon = Horizon(workers, CacheStats())
        horizon.update(world, world.island(), everything=True)
        workers.finish()
        (silhouette,) = horizon.loaded
    assert (silhouette.cover[50, 50], silhouette.cover[2, 2]) == (1, 0)
    assert set(silhouette.positions[silhouette.vertex_water == 1, 1]) == {8}
