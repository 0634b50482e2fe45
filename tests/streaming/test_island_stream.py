"""What is in memory as the camera moves and edits come, over real files."""

import itertools
import math
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.streaming.island_stream import IslandStream
from pyrelago.streaming.ranges import StreamingRange, TileState
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import open_world, save_world
from pyrelago.world.core.grid import Grid
from pyrelago.world.terrain.surface import height_at
from tests.support import ROCK, with_plants, world_of

SIDE = 2560
ORIGIN = (-300.0, 900.0)
PLACES = st.tuples(st.floats(-900, SIDE + 300), st.floats(300, SIDE + 1500))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """At 1 m, regions are wanted within 640 m, so most of the 25 are not."""
    z, x = np.ogrid[:SIDE, :SIDE]
    world = world_of((SIDE, SIDE), 1, ORIGIN, height=20 + x / 64 + z / 32, material=1 + (x // 100 + z // 100) % 2)
    folder = tmp_path_factory.mktemp("stream")
    save_world(with_plants(world, 6000), folder)
    return folder


def late_workers():
    """Every load is done the moment that it is asked for, so whatever follows before `deliver` makes it late."""
    workers = WorkerPool()
    workers._pool = SimpleNamespace(submit=lambda run: run())
    return workers


def opened(folder, workers):
    world = open_world(folder)
    stream = IslandStream(workers, world, world.island(), CacheStats())
    workers.finish()
    return world, stream


def touching(tile_m, radius_m, west, north, east, south):
    """The tiles within a distance of a box, which is in metres from the island's origin."""
    return {
        (row, column)
        for row, column in itertools.product(range(math.ceil(SIDE / tile_m)), repeat=2)
        if math.hypot(
            max(column * tile_m - east, west - (column + 1) * tile_m, 0),
            max(row * tile_m - south, north - (row + 1) * tile_m, 0),
        )
        <= radius_m
    }


def wanted_after(path, tile_m, radius_m, slack_m):
    wanted = set()
    for x, z in path:
        west, north = (x - ORIGIN[0]) // 128 * 128, (z - ORIGIN[1]) // 128 * 128
        box = west, north, west + 128, north + 128
        wanted = touching(tile_m, radius_m, *box) | wanted & touching(tile_m, radius_m + slack_m, *box)
    return wanted


def in_memory(layer):
    return {key for key, region in layer.regions.items() if region.peek() is not None}


@given(st.lists(st.tuples(PLACES, st.booleans()), min_size=1, max_size=6))
def test_for_any_path_the_resident_set_settles_to_exactly_the_wanted_set(saved, steps):
    workers = WorkerPool()
    world, stream = opened(saved, workers)
    for place, delivers in steps:
        stream.move_camera(*place)
        if delivers:
            workers.deliver()
    workers.finish()
    workers.close()
    path = [place for place, _ in steps]
    island = world.island()
    resident = stream.resident()
    assert in_memory(island.height) == in_memory(island.material) == wanted_after(path, 512, 640, 128)
    assert set(resident.plants) == wanted_after(path, 128, 400, 128) & set(island.plants.chunks)
    x, z = np.subtract(path[-1], ORIGIN)
    assert touching(128, 400, x, z, x, z) & set(island.plants.chunks) <= set(resident.plants)
    assert TileState.QUEUED not in {*resident.region_states.values(), *resident.chunk_states.values()}


@given(st.lists(PLACES | st.sampled_from(["paint", "undo", "deliver"]), min_size=2, max_size=10))
def test_a_late_load_never_revives_an_evicted_or_an_edited_tile(saved, steps):
    workers = late_workers()
    world, stream = opened(saved, workers)
    versions = [world.island()]
    path = []
    for step in [(900, 2000), *steps, "deliver"]:
        if step == "paint":
            row, column = (int(np.clip(at, 0, SIDE - 1)) for at in world.island().grid.row_column(*path[-1]))
            painted = versions[-1].material.write(np.full((1, 1), 2 + len(versions)), row, column)
            versions.append(versions[-1].with_layer(painted))
        elif step == "undo":
            versions = versions[:-1] or versions
        elif step == "deliver":
            workers.finish()
        else:
            path.append(step)
            stream.move_camera(*step)
        stream.update(world, island := versions[-1])
        resident = stream.resident()
        keys = wanted_after(path, 512, 640, 128)
        current = {layer.regions[key] for layer in (island.height, island.material) for key in keys}
        assert set(resident.region_values) <= current
        assert set(resident.plants) <= wanted_after(path, 128, 400, 128)
    assert set(resident.region_values) == current
    assert (resident.overview_cache.overviews["material"] == island.material.read()[::8, ::8]).all()


@given(st.floats(0.5, 8), st.lists(st.tuples(st.integers(-3, 40), st.integers(-3, 40)), min_size=1, max_size=5))
def test_wanted_regions_never_need_the_same_place_in_the_textures(spacing_m, chunks):
    reach = StreamingRange.for_regions(Grid(8000, 8000, spacing_m))
    wanted = []
    for chunk in itertools.accumulate(chunks, lambda at, to: np.add(at, np.sign(np.subtract(to, at)))):
        wanted = reach.wanted_tiles(chunk, wanted)
        assert len({(row % reach.max_tiles_across, column % reach.max_tiles_across) for row, column in wanted}) == len(
            wanted
        )


def test_nothing_is_done_within_a_chunk_or_loaded_twice_across_its_edge(saved, workers):
    world = open_world(saved)
    tally = CacheStats()
    stream = IslandStream(workers, world, world.island(), tally)
    for x in (970, 990):
        stream.move_camera(x, 2000)
        workers.finish()
    resident = stream.resident()
    hits = tally.hits
    misses = tally.misses
    stream.move_camera(1100, 1930)
    assert stream.resident() is resident
    for x in (970, 990, 970):
        stream.move_camera(x, 2000)
    assert (tally.misses, stream.queued) == (misses, 0)
    assert tally.hits > hits


def test_leaving_lets_go_of_everything_and_coming_back_is_a_miss(saved, workers):
    world = open_world(saved)
    tally = CacheStats()
    misses = [0]
    for _ in range(2):
        stream = IslandStream(workers, world, world.island(), tally)
        stream.move_camera(900, 2000)
        workers.finish()
        assert (len(stream.resident().models), stream.errors) == (3, [])
        stream.close()
        assert all(region.peek() is None for region in world.island().regions())
        misses.append(tally.misses)
    assert misses[2] == 2 * misses[1] > 100


def test_loads_go_in_order_and_stop_when_they_are_no_longer_wanted(workers):
    begun = threading.Event()
    go_on = threading.Event()
    loaded = []

    def load(key):
        loaded.append(key)
        if key == "held up":
            begun.set()
            go_on.wait()
        return key.upper()

    residency = StreamingCache(workers, load, CacheStats())
    residency.request(["held up", "never"])
    begun.wait()
    residency.request(["near", "far"])
    go_on.set()
    workers.finish()
    assert (loaded, residency.resident) == (["held up", "near", "far"], {"near": "NEAR", "far": "FAR"})


def test_tiles_are_wanted_nearest_first():
    keys = list(StreamingRange.for_chunks(Grid(2000, 2000)).wanted_tiles((10, 10)))
    distances = [math.dist(key, (10, 10)) for key in keys]
    assert distances[0] == 0
    assert all(nearer < further + 0.6 for nearer, further in itertools.pairwise(distances))


def test_plants_stand_on_the_ground_and_the_overview_answers_for_far_ground(saved, workers):
    world, stream = opened(saved, workers)
    stream.move_camera(0, 1000)
    workers.finish()
    resident = stream.resident()
    for plants in (np.concatenate(list(resident.plants.values())), resident.overview_cache.landmark_trees):
        inner = plants[np.maximum(abs(plants["x"] - SIDE / 2), abs(plants["z"] - SIDE / 2)) < SIDE / 2 - 30]
        assert inner["y"] == pytest.approx(20 + inner["x"] / 64 + inner["z"] / 32, abs=0.001)
        assert inner["rise_south"] == pytest.approx(1 / 32, abs=0.001)
    assert height_at(resident.terrain, ORIGIN[0] + 2403, ORIGIN[1] + 2405) == pytest.approx(20 + 2403 / 64 + 2405 / 32)
    assert (4, 4) not in in_memory(world.island().height)


def test_an_edit_survives_eviction_and_shows_in_the_overview(saved, workers):
    world, stream = opened(saved, workers)
    island = world.island().with_layer(world.island().material.write(np.full((20, 20), ROCK), 10, 10))
    stream.update(world, island)
    for place in ((0, 1000), (2200, 3400), (0, 1000)):
        stream.move_camera(*place)
        workers.finish()
        assert (
            stream.resident().terrain.material.value(16, 16)
            == stream.overview_cache.overviews["material"][2, 2]
            == ROCK
        )


def test_damaged_files_are_named_and_the_rest_loads(saved, workers, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "world")
    harmed = [next(folder.glob(name)) for name in ("*/*/material/0_0.*", "*/*/plants/5_5.*", "prototypes/oak*")]
    harmed[0].write_bytes(b"oops")
    harmed[1].unlink()
    harmed[2].write_bytes(harmed[2].read_bytes()[:-9])
    _, stream = opened(folder, workers)
    stream.move_camera(ORIGIN[0] + 600, ORIGIN[1] + 600)
    workers.finish()
    resident = stream.resident()
    assert [sum(str(path) in fault for fault in stream.errors) for path in harmed] == [1, 1, 1]
    assert [key for key, state in resident.region_states.items() if state is TileState.MISSING] == [(0, 0)]
    assert [key for key, state in resident.chunk_states.items() if state is TileState.MISSING] == [(5, 5)]
    assert resident.models[0].levels[0].colours[0, 0] == pytest.approx((1, 0, 0.8))
    assert (stream.regions.intact_island().height.value(5, 5), stream.regions.intact_island().height.value(0, 640)) == (
        0,
        30,
    )


def test_an_edit_is_no_cache_hit_and_leaves_the_plants_elsewhere_standing(saved, workers):
    world = open_world(saved)
    tally = CacheStats()
    stream = IslandStream(workers, world, island := world.island(), tally)
    stream.move_camera(0, 1000)
    workers.finish()
    standing = stream.resident().plants
    hits = tally.hits
    stream.update(world, island.with_layer(island.height.write(np.full((1, 1), 99), 2500, 2500)))
    assert (stream.resident().plants.keys(), tally.hits) == (standing.keys(), hits)


def test_two_threads_that_read_a_region_at_once_hold_the_same_array(saved):
    region = open_world(saved).island().height.regions[0, 0]
    both = threading.Barrier(2)
    source = region.source
    region.source = SimpleNamespace(fetch=lambda region: (both.wait(), source.fetch(region))[1])
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: region.read(), range(2))
    assert first is second is region.peek()


def test_an_island_thinner_than_its_overviews_step_can_be_stood_on(workers, tmp_path):
    save_world(world_of((2, 2049)), tmp_path)
    assert height_at(opened(tmp_path, workers)[1].resident().terrain, 3000, 1) == 10
