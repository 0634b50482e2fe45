"""What is in memory as the camera moves and edits come, over real files."""

import itertools
import math
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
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
POSITIONS = st.tuples(st.floats(-900, SIDE + 300), st.floats(300, SIDE + 1500))


@pytest.fixture(scope="module")
def saved_world(tmp_path_factory):
    """Save a world of 25 regions. At a spacing of 1 m they are wanted within 640 m, so most are not."""
    z, x = np.ogrid[:SIDE, :SIDE]
    world = world_of((SIDE, SIDE), 1, ORIGIN, height=20 + x / 64 + z / 32, material=1 + (x // 100 + z // 100) % 2)
    folder = tmp_path_factory.mktemp("stream")
    save_world(with_plants(world, 6000), folder)
    return folder


def instant_workers():
    """Create a pool that runs each job at once, so that any change before `deliver` makes its result late."""
    workers = WorkerPool()
    workers._pool = SimpleNamespace(submit=lambda run: run())
    return workers


def open_stream(folder, workers):
    world = open_world(folder)
    stream = IslandStream(workers, world, world.island(), CacheStats())
    workers.finish()
    return world, stream


@cache
def tiles_near(tile_m, radius_m, west, north, east, south):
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
        wanted = tiles_near(tile_m, radius_m, *box) | wanted & tiles_near(tile_m, radius_m + slack_m, *box)
    return wanted


def in_memory(layer):
    return {key for key, region in layer.regions.items() if region.peek() is not None}


@given(st.lists(st.tuples(POSITIONS, st.booleans()), min_size=1, max_size=6))
def test_for_any_path_the_resident_set_settles_to_exactly_the_wanted_set(saved_world, steps):
    workers = WorkerPool()
    world, stream = open_stream(saved_world, workers)
    for position, delivers in steps:
        stream.move_camera(*position)
        if delivers:
            workers.deliver()
    workers.finish()
    workers.close()
    path = [position for position, _ in steps]
    island = world.island()
    resident = stream.resident()
    assert in_memory(island.height) == in_memory(island.material) == wanted_after(path, 512, 640, 128)
    assert set(resident.plants) == wanted_after(path, 128, 400, 128) & set(island.plants.chunks)
    x, z = np.subtract(path[-1], ORIGIN)
    assert tiles_near(128, 400, x, z, x, z) & set(island.plants.chunks) <= set(resident.plants)
    assert TileState.QUEUED not in {*resident.region_states.values(), *resident.chunk_states.values()}


@given(st.lists(POSITIONS | st.sampled_from(["paint", "undo", "deliver"]), min_size=2, max_size=10))
def test_a_late_load_never_revives_an_evicted_or_an_edited_tile(saved_world, steps):
    workers = instant_workers()
    world, stream = open_stream(saved_world, workers)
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
        island = versions[-1]
        stream.update(world, island)
        resident = stream.resident()
        keys = wanted_after(path, 512, 640, 128)
        current = {layer.regions[key] for layer in (island.height, island.material) for key in keys}
        assert set(resident.region_values) <= current
        assert set(resident.plants) <= wanted_after(path, 128, 400, 128)
    assert set(resident.region_values) == current
    assert (resident.overview_cache.overviews["material"] == island.material.read()[::8, ::8]).all()


@given(st.floats(0.5, 8), st.lists(st.tuples(st.integers(-3, 40), st.integers(-3, 40)), min_size=1, max_size=5))
def test_wanted_regions_never_need_the_same_place_in_the_textures(spacing_m, chunks):
    region_range = StreamingRange.for_regions(Grid(8000, 8000, spacing_m))
    wanted = []
    for chunk in itertools.accumulate(chunks, lambda at, to: np.add(at, np.sign(np.subtract(to, at)))):
        wanted = region_range.wanted_tiles(chunk, wanted)
        across = region_range.max_tiles_across
        assert len({(row % across, column % across) for row, column in wanted}) == len(wanted)


def test_nothing_is_done_within_a_chunk_or_loaded_twice_across_its_edge(saved_world, workers):
    world = open_world(saved_world)
    stats = CacheStats()
    stream = IslandStream(workers, world, world.island(), stats)
    for x in (970, 990):
        stream.move_camera(x, 2000)
        workers.finish()
    resident = stream.resident()
    hits = stats.hits
    misses = stats.misses
    stream.move_camera(1100, 1930)
    assert stream.resident() is resident
    for x in (970, 990, 970):
        stream.move_camera(x, 2000)
    assert (stats.misses, stream.queued) == (misses, 0)
    assert stats.hits > hits


def test_leaving_lets_go_of_everything_and_coming_back_is_a_miss(saved_world, workers):
    world = open_world(saved_world)
    stats = CacheStats()
    misses = [0]
    for _ in range(2):
        stream = IslandStream(workers, world, world.island(), stats)
        stream.move_camera(900, 2000)
        workers.finish()
        assert (len(stream.resident().models), stream.errors) == (3, [])
        stream.close()
        assert all(region.peek() is None for region in world.island().regions())
        misses.append(stats.misses)
    assert misses[2] == 2 * misses[1] > 100


def test_loads_go_in_order_and_stop_when_they_are_no_longer_wanted(workers):
    started = threading.Event()
    release = threading.Event()
    loaded = []

    def load(key):
        loaded.append(key)
        if key == "held up":
            started.set()
            release.wait()
        return key.upper()

    cache = StreamingCache(workers, load, CacheStats())
    cache.request(["held up", "never"])
    started.wait()
    cache.request(["near", "far"])
    release.set()
    workers.finish()
    assert (loaded, cache.resident) == (["held up", "near", "far"], {"near": "NEAR", "far": "FAR"})


def test_tiles_are_wanted_nearest_first():
    keys = list(StreamingRange.for_chunks(Grid(2000, 2000)).wanted_tiles((10, 10)))
    distances = [math.dist(key, (10, 10)) for key in keys]
    assert distances[0] == 0
    assert all(nearer < further + 0.6 for nearer, further in itertools.pairwise(distances))


def test_plants_stand_on_the_ground_and_the_overview_answers_for_far_ground(saved_world, workers):
    world, stream = open_stream(saved_world, workers)
    stream.move_camera(0, 1000)
    workers.finish()
    resident = stream.resident()
    for plants in (np.concatenate(list(resident.plants.values())), resident.overview_cache.landmark_trees):
        inner = plants[np.maximum(abs(plants["x"] - SIDE / 2), abs(plants["z"] - SIDE / 2)) < SIDE / 2 - 30]
        assert inner["y"] == pytest.approx(20 + inner["x"] / 64 + inner["z"] / 32, abs=0.001)
        assert inner["rise_south"] == pytest.approx(1 / 32, abs=0.001)
    assert height_at(resident.terrain, ORIGIN[0] + 2403, ORIGIN[1] + 2405) == pytest.approx(20 + 2403 / 64 + 2405 / 32)
    assert (4, 4) not in in_memory(world.island().height)


def test_an_edit_survives_eviction_and_shows_in_the_overview(saved_world, workers):
    world, stream = open_stream(saved_world, workers)
    island = world.island().with_layer(world.island().material.write(np.full((20, 20), ROCK), 10, 10))
    stream.update(world, island)
    for position in ((0, 1000), (2200, 3400), (0, 1000)):
        stream.move_camera(*position)
        workers.finish()
        material = stream.resident().terrain.material
        assert material.value(16, 16) == stream.overview_cache.overviews["material"][2, 2] == ROCK


def test_damaged_files_are_named_and_the_rest_loads(saved_world, workers, tmp_path):
    folder = shutil.copytree(saved_world, tmp_path / "world")
    damaged = [next(folder.glob(name)) for name in ("*/*/material/0_0.*", "*/*/plants/1_1.*", "species/oak.*.glb")]
    damaged[0].write_bytes(b"oops")
    damaged[1].unlink()
    damaged[2].write_bytes(damaged[2].read_bytes()[:-9])
    _, stream = open_stream(folder, workers)
    stream.move_camera(ORIGIN[0] + 600, ORIGIN[1] + 600)
    workers.finish()
    resident = stream.resident()
    assert [sum(str(path) in error for error in stream.errors) for path in damaged] == [1, 1, 1]
    assert [key for key, state in resident.region_states.items() if state is TileState.MISSING] == [(0, 0)]
    missing_chunks = [key for key, state in resident.chunk_states.items() if state is TileState.MISSING]
    assert sorted(missing_chunks) == list(product(range(4, 8), range(4, 8)))
    assert resident.models[0].levels[0].colours[0, 0] == pytest.approx((1, 0, 0.8))
    height = stream.regions.intact_island().height
    assert (height.value(5, 5), height.value(0, 640)) == (0, 30)


def test_an_edit_is_no_cache_hit_and_leaves_the_plants_elsewhere_standing(saved_world, workers):
    world = open_world(saved_world)
    stats = CacheStats()
    island = world.island()
    stream = IslandStream(workers, world, island, stats)
    stream.move_camera(0, 1000)
    workers.finish()
    plants_before = stream.resident().plants
    hits = stats.hits
    stream.update(world, island.with_layer(island.height.write(np.full((1, 1), 99), 2500, 2500)))
    assert (stream.resident().plants.keys(), stats.hits) == (plants_before.keys(), hits)


def test_two_threads_that_read_a_region_at_once_hold_the_same_array(saved_world):
    region = open_world(saved_world).island().height.regions[0, 0]
    both = threading.Barrier(2)
    source = region.source
    region.backing.move_to(SimpleNamespace(fetch=lambda region: (both.wait(), source.fetch(region))[1]))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: region.read(), range(2))
    assert first is second is region.peek()


def test_an_island_thinner_than_its_overviews_step_can_be_stood_on(workers, tmp_path):
    save_world(world_of((2, 2049)), tmp_path)
    assert height_at(open_stream(tmp_path, workers)[1].resident().terrain, 3000, 1) == 10
