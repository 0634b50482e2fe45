"""Erosion over plain arrays: what it conserves, what it must not depend on, and the shapes that it makes."""

import hashlib
import threading
from contextlib import closing

import numpy as np
import pytest

from pyrelago.world.core.arrays import box_blur, sample_bilinear, smoothstep
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import CancelledError
from pyrelago.world.terrain.erosion import bands
from pyrelago.world.terrain.erosion.bands import BandRunner
from pyrelago.world.terrain.erosion.pyramid import Scale
from pyrelago.world.terrain.erosion.settings import ErosionSettings
from pyrelago.world.terrain.erosion.simulation import FULL_FLOW_M2, METHOD_VERSION, erode_heights
from pyrelago.world.terrain.erosion.streams import Streams
from pyrelago.world.terrain.erosion.talus import Talus

SMALL = ErosionSettings(gully_spacing_m=40)


def radii(side):
    south, east = np.mgrid[:side, :side] - (side - 1) / 2
    return np.sqrt(east * east + south * south)


def cone(side, spacing_m=2.0, slope=0.5, foot=0.3, plain_m=10.0):
    """A cone on a plain, whose foot is this share of the side from the middle."""
    return (np.maximum(foot * side - radii(side), 0) * spacing_m * slope + plain_m).astype(np.float32)


def slopes(height_m, spacing_m=2.0):
    return np.hypot(*np.gradient(height_m, spacing_m))


def imbalance(before_m, eroded):
    """What was gained or lost, as a share of what was cut."""
    change_m = (before_m + eroded.change_m).astype(np.float64) - before_m
    return abs(change_m.sum() / change_m[change_m < 0].sum())


def digest(eroded):
    return hashlib.sha256(b"".join(values.tobytes() for values in eroded)).hexdigest()[:16]


@pytest.fixture(scope="module")
def big_cone():
    before_m = cone(320, foot=0.36)
    return before_m, erode_heights(before_m, 2.0, ErosionSettings(gully_spacing_m=60))


def ring(values, radius):
    angles = np.arange(1440) * 2 * np.pi / 1440
    middle = (len(values) - 1) / 2
    return sample_bilinear(values, middle + radius * np.sin(angles), middle + radius * np.cos(angles))


def test_the_bytes_are_those_of_every_other_machine_on_any_number_of_threads(monkeypatch):
    """Saved worlds are eroded again when they open. If this digest must change, raise `METHOD_VERSION` with it."""
    monkeypatch.setattr(bands, "_BAND_CELLS", 400)
    digests = {digest(erode_heights(cone(70, slope=1), 2.0, SMALL, threads=count)) for count in (1, 2, 5)}
    assert (METHOD_VERSION, digests) == (1, {"ceb739630cd93ce2"})


def test_another_seed_gives_other_gullies():
    first, second = (erode_heights(cone(64), 2.0, SMALL.replace(seed=seed)).change_m for seed in (0, 1))
    assert abs(first - second).max() > 0.3 * abs(first).max()


@pytest.mark.parametrize("spacing_m", [0.5, 2.0, 8.0])
@pytest.mark.parametrize("slope", [0.01, 0.6, 40.0])
@pytest.mark.parametrize("plain_m", [-3.0, 0.0, 9000.0])
def test_material_and_the_coast_are_kept_at_any_spacing_and_relief(spacing_m, slope, plain_m):
    before_m = cone(61, spacing_m, slope, 0.6, plain_m * min(slope, 1) * spacing_m / 8)[:, 10:]
    fade = smoothstep(30, 15, radii(61))[:, 10:]
    eroded = erode_heights(before_m, spacing_m, ErosionSettings(hydraulic=80, thermal=10), fade)
    assert imbalance(before_m, eroded) < 0.01
    assert ((before_m + eroded.change_m > 0) == (before_m > 0)).all()
    assert 0 < abs(eroded.change_m).max() < np.ptp(before_m)
    assert all(not values[fade == 0].any() for values in eroded)
    assert all(0 <= mask.min() <= mask.max() <= 1 for mask in (eroded.flow, eroded.sediment))


def test_spikes_and_pits_are_worn_down_and_do_not_grow():
    before_m = np.random.default_rng(0).uniform(100, 400, (48, 48)).astype(np.float32)
    after_m = before_m + erode_heights(before_m, 0.5, ErosionSettings(hydraulic=100, thermal=100)).change_m
    assert after_m.std() < before_m.std() / 2
    assert 100 < after_m.min() < after_m.max() < 400


@pytest.mark.parametrize("shape", [(2, 2), (2, 90), (37, 3)])
def test_a_sliver_can_be_eroded(shape):
    before_m = np.add.outer(np.arange(shape[0]), np.arange(shape[1])).astype(np.float32) + 50
    change_m = erode_heights(before_m, 2.0, ErosionSettings()).change_m
    assert change_m.shape == shape
    assert change_m.sum() == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("height_m", [-5.0, 0.0, 37.3])
def test_level_ground_is_left_exactly(height_m):
    assert not erode_heights(np.full((40, 40), height_m, np.float32), 2.0, ErosionSettings()).change_m.any()


def test_streams_drop_all_that_they_cut():
    before_m = (20 + radii(64) - 30 * smoothstep(20, 60, radii(64)) ** 2).astype(np.float32)
    before_m = np.pad(before_m, 8, "edge")
    with closing(BandRunner(1)) as runner:
        streams = Streams(runner, Scale(Rect(0, 0, 80, 80), 2.0, 0), before_m)
        streams.start_from(np.zeros_like(before_m))
        for _ in range(3):
            streams.rain(0.3)
    assert streams.dropped_m.sum() > 100
    assert streams.dropped_m.sum() == pytest.approx(-streams.change_m.sum(), rel=0.01)


def test_a_poured_heap_keeps_its_volume_and_is_a_round_cone_at_its_angle_of_repose():
    ground_m = np.full((65, 65), 10, np.float32)
    loose_m = np.where(radii(65) < 5, 200, 0).astype(np.float32)
    with closing(BandRunner(1)) as runner:
        scale = Scale(Rect(0, 0, 65, 65), 2.0, 0)
        talus = Talus(runner, scale, ground_m, loose_m, ground_m + np.inf, np.full((69, 69), 0.7, np.float32))
        for _ in range(2000):
            talus.sweep()
    heap_m = talus.change_m
    assert heap_m.sum() == pytest.approx(loose_m.sum(), rel=1e-3)
    assert slopes(heap_m)[abs(radii(65) - 12) < 3] == pytest.approx(0.7, rel=0.08)
    assert np.ptp(ring(heap_m, 14)) < 0.05 * heap_m.max()


def test_a_cliff_crumbles_into_scree_at_the_talus_angle_and_gentle_ground_is_left():
    before_m = np.tile(np.clip((np.arange(80) - 38) * 12, 0, 60) + np.arange(80) * 0.1 + 5, (60, 1)).astype(np.float32)
    eroded = erode_heights(before_m, 2.0, ErosionSettings(hydraulic=0, thermal=100, talus_deg=30))
    scree = eroded.sediment == 1
    assert scree[:, :40].sum() > 200
    assert not scree[:, 44:].any()
    assert np.median(np.degrees(np.arctan(slopes(before_m + eroded.change_m)[scree]))) == pytest.approx(30, abs=4)
    assert abs(eroded.change_m[:, :15]).max() < 0.1
    assert not eroded.flow.any()


def test_a_smooth_cone_gets_gullies_that_join_on_their_way_down(big_cone):
    before_m, eroded = big_cone
    drained_m2 = eroded.flow**2 * FULL_FLOW_M2
    upper, lower = (ring(drained_m2, radius) for radius in (25, 80))
    assert np.ptp(ring(before_m + eroded.change_m, 70)) > 6
    # Unjoined water would cross the lower ring evenly, and be 80 / 25 times as deep as at the upper one.
    assert np.sort(lower)[-216:].sum() > 0.7 * lower.sum()
    assert lower.max() > 5 * upper.max()


def test_water_runs_in_the_hollows_and_ridges_are_sharp(big_cone):
    before_m, eroded = big_cone
    after_m = before_m + eroded.change_m
    flank = abs(radii(320) - 60) < 25
    proud_m = after_m - box_blur(after_m, 2)
    assert (proud_m[flank & (eroded.flow > 0.3)] < 0).mean() > 0.9
    assert np.percentile(proud_m[flank], 95) > 20 * (before_m - box_blur(before_m, 2))[flank].max()


def test_fans_lie_round_the_foot_and_hold_what_was_cut_if_all_of_it_settles():
    before_m = cone(200, foot=0.22)
    eroded = erode_heights(before_m, 2.0, SMALL.replace(fans=100, thermal=0))
    plain = before_m == 10
    assert ring(eroded.sediment, 46).mean() > 0.8
    assert ring(eroded.sediment, 15).mean() < 0.05
    assert slopes(before_m + eroded.change_m)[plain & (eroded.sediment == 1)].mean() == pytest.approx(0.1, abs=0.04)
    assert eroded.change_m[eroded.sediment > 0.05].clip(0).sum() > 0.8 * eroded.change_m.clip(0).sum()


def test_gullies_favour_no_direction_of_the_grid():
    """A slope that faces along the grid, across it, or between, is cut about as much, and straight down its fall."""
    south, east = np.mgrid[:160, :160]
    depths_m = []
    for angle in np.radians([0, 22.5, 45]):
        before_m = (200 + east * np.cos(angle) + south * np.sin(angle)).astype(np.float32)
        change_m = erode_heights(before_m, 2.0, SMALL).change_m[20:-40, 20:-40]
        dy, dx = np.gradient(change_m)
        across = np.arctan2(2 * (dx * dy).sum(), (dx * dx - dy * dy).sum()) / 2
        assert abs(np.cos(across - angle)) < np.sin(np.radians(8))
        depths_m.append(np.hypot(dx, dy).mean())
    assert max(depths_m) < 1.3 * min(depths_m)


def test_progress_only_rises_and_a_cancel_leaves_no_thread(monkeypatch):
    monkeypatch.setattr(bands, "_BAND_CELLS", 400)
    shares = []

    def progress(stage, share):
        shares.append(share)
        if share > 0.9:
            raise CancelledError

    with pytest.raises(CancelledError):
        erode_heights(cone(64), 2.0, SMALL, threads=2, progress=progress)
    assert shares == sorted(shares)
    assert max(np.diff(shares)) < 0.1
    assert not [thread for thread in threading.enumerate() if "erosion" in thread.name]
