"""Erosion as a modifier and as a brush, and its masks as limits."""

import numpy as np
import pytest

from pyrelago.world import (
    Brush,
    Erosion,
    Growth,
    InputError,
    Mask,
    bake_modifier,
    fill_plants,
    paint,
    put_modifier,
    remove_modifier,
    sculpt,
)
from pyrelago.world.core.grid import Grid
from pyrelago.world.model.document import Document
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.modifiers.kinds import erosion
from tests.support import ROCK, plants_of, world_of

AREA = Erosion(name="weather", east_m=512, south_m=512, width_m=900, depth_m=800, turn_deg=20, gully_spacing_m=150)
"""At a spacing of 8 m it lies over the corner at which four regions meet."""


def hill(foot_m=10.0):
    south, east = np.mgrid[:140, :140] * 8.0 - 512
    return world_of((140, 140), 8.0, height=np.maximum(300 - np.hypot(east, south), 0) * 0.5 + foot_m)


def heights(world):
    return world.island().height.read().astype(np.float64)


def outside(area, margin_m=0):
    grown = area.replace(width_m=area.width_m + 2 * margin_m, depth_m=area.depth_m + 2 * margin_m)
    return np.maximum(*map(abs, grown.own_coordinates(Grid(140, 140).rect, 8.0))) >= 1


def forbid_eroding(monkeypatch):
    monkeypatch.setattr(erosion, "erode_heights", lambda *_, **__: pytest.fail("It was eroded again."))


@pytest.fixture(scope="module")
def eroded():
    return put_modifier(hill(), AREA).evaluated()


@pytest.mark.parametrize("foot_m", [10.0, 0.0, -25.0])
@pytest.mark.parametrize("level", [0, 1, 2])
def test_it_keeps_the_volume_and_the_coast_on_any_working_grid_and_leaves_no_trace(monkeypatch, foot_m, level):
    monkeypatch.setattr(erosion, "MAX_WORKING_CELLS", 140**2 // 4**level)
    world = hill(foot_m)
    assert AREA.working_grid(tiling_of(world.island().grid)).level == level
    after = put_modifier(world, AREA)
    change_m = heights(after) - heights(world)
    assert change_m.min() < -5
    assert abs(change_m.sum()) < 0.01 * -change_m[change_m < 0].sum()
    assert np.array_equal(heights(after) > 0, heights(world) > 0)
    assert not change_m[outside(AREA, 8 * (2 << level) * bool(level))].any()
    assert all(0 <= (mask := one.read()).min() < mask.max() <= 1 for one in after.island().erosion_masks.values())
    removed = remove_modifier(after, "weather")
    assert np.array_equal(heights(removed), heights(world))
    assert not any(mask.regions for mask in removed.island().erosion_masks.values())


@pytest.mark.parametrize("level", [0, 2])
def test_there_is_no_seam_where_tiles_and_regions_meet(monkeypatch, level):
    monkeypatch.setattr(erosion, "MAX_WORKING_CELLS", 140**2 // 4**level)
    change_m = heights(put_modifier(hill(), AREA)) - heights(hill())
    for along in (change_m, change_m.T):
        bends = abs(np.diff(along, 2, axis=0)).mean(1)
        assert bends[62:64].max() < 1.3 * max(bends[54:62].max(), bends[64:72].max())


def test_the_largest_island_is_eroded_on_a_grid_four_times_as_coarse():
    whole = AREA.replace(east_m=2048, south_m=2048, width_m=20_000, depth_m=20_000)
    steps = [whole.working_grid(tiling_of(Grid(side, side, 0.5))).step for side in (2100, 2101, 8193)]
    assert steps == [1, 2, 4]


def test_the_same_ground_is_not_eroded_twice_and_other_ground_is(eroded, monkeypatch):
    with monkeypatch.context() as patch:
        forbid_eroding(patch)
        opened = Document(put_modifier(hill(), AREA.replace(name="another name"))).world
        assert np.array_equal(heights(opened), heights(eroded))
        assert not opened.island().result.is_provisional
    for other in (put_modifier(hill(11.0), AREA), put_modifier(hill(), AREA.replace(seed=1))):
        assert not np.array_equal(*(one.island().erosion_masks["flow"].read() for one in (other, eroded)))


def test_in_the_editor_old_gullies_ride_on_new_ground_until_they_are_worked_out_again(monkeypatch):
    world = Document(put_modifier(hill(), AREA).evaluated()).world
    stroke = "raise", [(450, 450)], Brush(size_m=200, falloff=100)
    with monkeypatch.context() as patch:
        forbid_eroding(patch)
        raised = sculpt(world, *stroke, metres=30)
        lift_m = heights(sculpt(hill(), *stroke, metres=30)) - heights(hill())
        assert heights(raised) - heights(world) == pytest.approx(lift_m, abs=1e-3)
        assert raised.island().result.is_provisional
    afresh = put_modifier(sculpt(hill(), *stroke, metres=30), AREA)
    assert np.array_equal(heights(raised.evaluated()), heights(afresh))


def test_baking_keeps_the_gullies_and_drops_the_masks(eroded):
    baked = bake_modifier(eroded, "weather")
    assert np.array_equal(baked.island().base.height.read(), heights(eroded))
    assert not any(mask.regions for mask in baked.island().erosion_masks.values())


@pytest.mark.parametrize(
    ("mask", "name", "low", "high"),
    [(Mask(least_flow=0.3), "flow", 0.3, 1), (Mask(least_sediment=0.1, most_sediment=0.9), "sediment", 0.1, 0.9)],
)
def test_a_brush_paints_only_within_a_limit_of_flow_or_sediment(eroded, mask, name, low, high):
    values = eroded.island().erosion_masks[name].read()
    line = [(x, z) for z in (0, 500, 1000) for x in (0, 1100)]
    painted = paint(eroded, "material", "rock", line, Brush(size_m=1000, falloff=0), mask=mask)
    allowed = (np.float32(low) <= values) & (values <= np.float32(high))
    assert 100 < allowed.sum() < allowed.size / 2
    assert np.array_equal(painted.island().material.read() == ROCK, allowed)


def test_a_growth_rule_can_follow_the_sediment(eroded):
    grown = fill_plants(eroded, [Growth(species="granite", per_hectare=30, least_sediment=0.5)])
    plants = plants_of(grown)
    rows, columns = (np.rint(plants[axis] / 8).astype(int) for axis in "zx")
    assert len(plants) > 100
    assert eroded.island().erosion_masks["sediment"].at(rows, columns).min() >= 0.5


def test_limits_on_the_masks_are_in_a_file_only_when_they_are_set():
    assert (
        not {"least_flow", "most_flow", "least_sediment", "most_sediment"} & Growth(species="oak").model_dump().keys()
    )
    rule = Growth(species="oak", most_flow=0.25)
    assert Growth.model_validate_json(rule.model_dump_json()) == rule
    with pytest.raises(InputError, match="least_flow is above most_flow"):
        rule.replace(least_flow=0.5)


@pytest.mark.parametrize("size_m", [120, 400])
def test_the_hydraulic_brush_follows_the_line_alone_and_has_no_seam(size_m):
    south, east = np.mgrid[:120, :300]
    world = world_of((120, 300), height=50 + 0.9 * south + 0.3 * east)
    brush = Brush(size_m=size_m, falloff=20)
    whole = sculpt(world, "hydraulic", [(340, 120), (560, 120)], brush, scale_m=40)
    pieces = sculpt(world, "hydraulic", [(560, 120), (470, 120), (433, 120), (340, 120)], brush, scale_m=40)
    change_m = heights(whole) - heights(world)
    assert heights(pieces) == pytest.approx(heights(whole), abs=1e-3)
    assert not change_m[abs(south - 60) * 2 > size_m / 2].any()
    assert change_m.min() < -1
    bends = abs(np.diff(change_m[40:80, 170:280], 2, axis=1)).mean(0)
    assert 0 < bends.max() < 3 * np.median(bends)


def test_the_thermal_brush_crumbles_only_what_is_steeper_than_its_talus_even_at_the_islands_edge():
    world = world_of((60, 60), height=np.tile(np.clip(np.arange(60) - 25, 0, 10) * 3.0 + 5, (60, 1)))
    stroke = "thermal", [(60, 0), (60, 60)], Brush(size_m=80, falloff=0)
    change_m = (heights(sculpt(world, *stroke)) - heights(world))[:30]
    assert change_m[:, 25].min() > 0.3
    assert change_m[:, 35].max() < -0.3
    assert sculpt(world, *stroke, talus_deg=60).island().height.read() == pytest.approx(heights(world), abs=1e-4)
