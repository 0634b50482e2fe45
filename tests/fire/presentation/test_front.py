"""The scan of the burn map, and the places on the front that it gives flames to."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire.presentation.budget.director import unmanaged_fires
from pyrelago.fire.presentation.gameplay.hazards import solve_fire_sources
from pyrelago.fire.presentation.sources.burn_map import GroundSampling
from pyrelago.fire.presentation.sources.front_scan import FrontScan, front_at, split_rect
from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID, GROUND, PLANT
from pyrelago.world.core.grid import Rect
from pyrelago.world.scenario.presentation import PresentationSettings
from tests.support import FOREST, GRASS, scenario_at, with_plants, world_of

WORLD = world_of((300, 300), 1)
VIEWPOINT = (150.0, 11.6, 150.0)


@pytest.fixture(scope="module")
def fire_sources():
    return solve_fire_sources(WORLD, scenario_at((120, 150), wind=(4, 90)))


def play_scan(fire_sources, times_s, step_s, settings=WORLD.presentation):
    scan = FrontScan()
    for time_s in times_s:
        scan = scan.advance(fire_sources.burn_map, settings, VIEWPOINT, float(time_s), step_s)
        yield scan, front_at(scan.sources, time_s, settings.front_fires)


@given(st.integers(0, 40), st.integers(0, 40), st.integers(1, 64))
def test_the_parts_cover_the_map_once(rows, columns, parts):
    covered = np.zeros((50, 50), int)
    rects = split_rect(Rect(3, 5, 3 + rows, 5 + columns), parts)
    for top, left, bottom, right in rects:
        covered[top:bottom, left:right] += 1
    assert len(rects) == parts
    assert covered.sum() == (covered[3 : 3 + rows, 5 : 5 + columns] == 1).sum() == rows * columns


def test_the_front_is_where_the_burn_map_is_between_a_hundredth_and_99_hundredths(fire_sources):
    burnt = (60 - fire_sources.burn_map.arrival.read().astype(float)) / WORLD.palette[GRASS].burn_s
    found = fire_sources.burn_map.sources(fire_sources.burn_map.arrival.grid.rect, GroundSampling(60.0, 60.0, 0.0))
    assert len(found) > 500
    assert (found["id"] - FIRST_GROUND_ID).tolist() == np.flatnonzero((burnt > 0.01) & (burnt < 0.99)).tolist()


@pytest.mark.parametrize("parts", [9, 4])
def test_one_part_is_scanned_a_frame_and_the_flames_are_those_of_a_whole_scan(fire_sources, parts):
    settings = PresentationSettings(scan_parts=parts)
    times_s = 40 + 0.25 * np.arange(40)
    frames = list(play_scan(fire_sources, times_s, 0.25, settings))
    assert [scan.parts_scanned for scan, _ in frames] == [parts] + [1] * 39
    assert [scan.last_part for scan, _ in frames] == [frame % parts for frame in range(40)]
    for time_s, (_, front) in zip(times_s, frames, strict=True):
        assert front["id"].tolist() == next(play_scan(fire_sources, [time_s], 0.25, settings))[1]["id"].tolist()
        assert len(front) > 30


def test_a_jump_in_time_scans_every_part_at_once(fire_sources):
    assert [scan.parts_scanned for scan, _ in play_scan(fire_sources, [40, 40.1, 90, 90.1, 30], 0.1)] == [9, 1, 9, 1, 9]


def test_a_place_keeps_its_flames_until_it_is_out_and_they_do_not_bunch(fire_sources):
    (_, before), (_, after) = play_scan(fire_sources, [50, 52], 2)
    assert set(before["id"][before["out_s"] > 52]) <= set(after["id"])
    positions = np.column_stack([after["shape"]["x"], after["shape"]["z"]])
    near = np.linalg.norm(positions - VIEWPOINT[::2], axis=1) < 28
    gaps_m = np.sort(np.linalg.norm(positions[near, None] - positions, axis=2))[:, 1]
    assert np.median(gaps_m) == pytest.approx(2.8, rel=0.3)


def test_the_scan_reaches_as_far_as_the_last_tier(fire_sources):
    ((_, front),) = play_scan(fire_sources, [80], 0, PresentationSettings(scan_m=8, far_m=200))
    assert np.hypot(front["shape"]["x"] - 150, front["shape"]["z"] - 150).max() > 40


def test_the_cap_holds_and_keeps_some_of_the_same_places(fire_sources):
    few, many = (
        next(play_scan(fire_sources, [80], 0, PresentationSettings(front_fires=cap)))[1]["id"] for cap in (20, 2000)
    )
    assert len(few) == 20 < len(many)
    assert set(few) < set(many)


def test_flames_climb_a_tree_at_its_speed_and_come_back_to_the_ground():
    wood = with_plants(world_of((60, 60), material=FOREST), 1, species=("oak",), within=(60.3, 60.4, 60.3, 60.4))
    fire_sources = solve_fire_sources(replace(wood, fire=wood.fire.replace(climb_m_s=2)), scenario_at((56, 60)))
    sources = fire_sources.burn_map.sources(fire_sources.burn_map.arrival.grid.rect, GroundSampling(0.0, 1e4, 0.5))
    tree = sources[sources["plant_m"] > 0]
    traits = wood.prototypes[0].traits
    assert tree["shape"][["x", "z"]].tolist() == [pytest.approx((60.3, 60.4), abs=0.01)]
    speed_m_s = 2 * traits.combustibility
    arrival_s = fire_sources.burn_map.arrival.value(30, 30)
    for climbed_m in (3, 5):
        (fire,) = unmanaged_fires(tree, arrival_s + climbed_m / speed_m_s)
        assert (fire["kind"], fire["shape"]["top"]) == (PLANT, pytest.approx(climbed_m, abs=0.01))
    (fire,) = unmanaged_fires(tree, tree["out_s"][0] - 1)
    assert (fire["kind"], fire["shape"]["top"]) == (GROUND, 0)
