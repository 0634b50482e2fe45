"""The scan of the burn map, and the places on the front that it gives flames to."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire.show.director import unmanaged
from pyrelago.fire.show.front import Sampling
from pyrelago.fire.show.hazards import blaze_of
from pyrelago.fire.show.records import FIRST_SAMPLE, GROUND, PLANT
from pyrelago.fire.show.scan import Scan, front_at, split
from pyrelago.world.grid import Rect
from pyrelago.world.presentation import Presentation
from tests.support import FOREST, GRASS, lit, planted, world_of

WORLD, HERE = world_of((300, 300), 1), (150.0, 11.6, 150.0)


@pytest.fixture(scope="module")
def blaze():
    return blaze_of(WORLD, lit((120, 150), wind=(4, 90)))


def played(blaze, times_s, step_s, rules=WORLD.presentation):
    scan = Scan()
    for time_s in times_s:
        scan = scan.advanced(blaze.burn_map, rules, HERE, float(time_s), step_s)
        yield scan, front_at(scan.sources, time_s, rules.front_fires)


@given(st.integers(0, 40), st.integers(0, 40), st.integers(1, 64))
def test_the_parts_cover_the_map_once(rows, columns, parts):
    covered, rects = np.zeros((50, 50), int), split(Rect(3, 5, 3 + rows, 5 + columns), parts)
    for top, left, bottom, right in rects:
        covered[top:bottom, left:right] += 1
    assert len(rects) == parts
    assert covered.sum() == (covered[3 : 3 + rows, 5 : 5 + columns] == 1).sum() == rows * columns


def test_the_front_is_where_the_burn_map_is_between_a_hundredth_and_99_hundredths(blaze):
    burnt = (60 - blaze.burn_map.arrival.read().astype(float)) / WORLD.palette[GRASS].burn_s
    found = blaze.burn_map.sources(blaze.burn_map.arrival.grid.rect, Sampling(60.0, 60.0, 0.0))
    assert len(found) > 500
    assert (found["id"] - FIRST_SAMPLE).tolist() == np.flatnonzero((burnt > 0.01) & (burnt < 0.99)).tolist()


@pytest.mark.parametrize("parts", [9, 4])
def test_one_part_is_scanned_a_frame_and_the_flames_are_those_of_a_whole_scan(blaze, parts):
    rules, times_s = Presentation(scan_parts=parts), 40 + 0.25 * np.arange(40)
    frames = list(played(blaze, times_s, 0.25, rules))
    assert [scan.scanned for scan, _ in frames] == [parts] + [1] * 39
    assert [scan.turn for scan, _ in frames] == [frame % parts for frame in range(40)]
    for time_s, (_, front) in zip(times_s, frames, strict=True):
        assert front["id"].tolist() == next(played(blaze, [time_s], 0.25, rules))[1]["id"].tolist()
        assert len(front) > 30


def test_a_jump_in_time_scans_every_part_at_once(blaze):
    assert [scan.scanned for scan, _ in played(blaze, [40, 40.1, 90, 90.1, 30], 0.1)] == [9, 1, 9, 1, 9]


def test_a_place_keeps_its_flames_until_it_is_out_and_they_do_not_bunch(blaze):
    (_, before), (_, after) = played(blaze, [50, 52], 2)
    assert set(before["id"][before["out_s"] > 52]) <= set(after["id"])
    places = np.column_stack([after["shape"]["x"], after["shape"]["z"]])
    near = np.linalg.norm(places - HERE[::2], axis=1) < 28
    gaps_m = np.sort(np.linalg.norm(places[near, None] - places, axis=2))[:, 1]
    assert np.median(gaps_m) == pytest.approx(2.8, rel=0.3)


def test_the_scan_reaches_as_far_as_the_last_tier(blaze):
    ((_, front),) = played(blaze, [80], 0, Presentation(scan_m=8, far_m=200))
    assert np.hypot(front["shape"]["x"] - 150, front["shape"]["z"] - 150).max() > 40


def test_the_cap_holds_and_keeps_some_of_the_same_places(blaze):
    few, many = (next(played(blaze, [80], 0, Presentation(front_fires=cap)))[1]["id"] for cap in (20, 2000))
    assert len(few) == 20 < len(many)
    assert set(few) < set(many)


def test_flames_climb_a_tree_at_its_speed_and_come_back_to_the_ground():
    wood = planted(world_of((60, 60), material=FOREST), 1, species=("oak",), within=(60.3, 60.4, 60.3, 60.4))
    blaze = blaze_of(replace(wood, fire=wood.fire.replace(climb_m_s=2)), lit((56, 60)))
    sources = blaze.burn_map.sources(blaze.burn_map.arrival.grid.rect, Sampling(0.0, 1e4, 0.5))
    tree, traits = sources[sources["plant_m"] > 0], wood.prototypes[0].traits
    assert tree["shape"][["x", "z"]].tolist() == [pytest.approx((60.3, 60.4), abs=0.01)]
    speed_m_s, arrival_s = 2 * traits.combustibility, blaze.burn_map.arrival.value(30, 30)
    for climbed_m in (3, 5):
        (fire,) = unmanaged(tree, arrival_s + climbed_m / speed_m_s)
        assert (fire["kind"], fire["shape"]["top"]) == (PLANT, pytest.approx(climbed_m, abs=0.01))
    (fire,) = unmanaged(tree, tree["out_s"][0] - 1)
    assert (fire["kind"], fire["shape"]["top"]) == (GROUND, 0)
