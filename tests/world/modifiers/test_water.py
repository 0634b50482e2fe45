"""Rivers and lakes: their levels, the banks that hold them, fords, fire, and the mesh of their surface."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import pyrelago.world as pw
from pyrelago.fire import burn
from pyrelago.world.core.grid import Rect
from pyrelago.world.modifiers.water.fords import FORD_DEPTH_M
from pyrelago.world.terrain.surface import interpolate_heights
from pyrelago.world.terrain.water_mesh import water_mesh
from tests.support import plants_of, rough_world, scenario_at, with_holes, with_plants, world_of
from tests.world.modifiers.grounds import ground_of

SHAPE = 150, 200
SOUTH, EAST = np.indices(SHAPE) * 2.0
SLOPE = 60 - EAST / 10
ACROSS = [(20, 150), (380, 150)]
HAIRPINS = [(20, 60), (200, 70), (215, 80), (200, 90), (120, 110), (130, 200), (380, 210)]
POND = [(140, 100), (260, 100), (260, 200), (140, 200)]
GROUNDS = {
    "level": 10.0,
    "ridge": SLOPE + 40 * np.exp(-(((EAST - 200) / 40) ** 2)),
    "hollow": SLOPE - 25 * np.exp(-((EAST - 160) ** 2 + (SOUTH - 150) ** 2) / 1500),
    "side slope": SLOPE + 0.7 * SOUTH,
    "mountain": 250 - 0.6 * EAST,
}


def with_river(world, points=ACROSS, name="river", **fields):
    return pw.put_modifier(world, pw.River(name=name, points=points, **fields))


def with_lake(world, points=POND, **fields):
    return pw.put_modifier(world, pw.Lake(name="lake", points=points, **fields))


def wet(world):
    island = world.island()
    return island.water.read() > island.height.read().clip(0)


def along(world, layer, name="river"):
    line = world.island().stack.named(name).centre_line / world.island().grid.spacing_m
    return interpolate_heights(world.island().layers[layer], line[:, 1], line[:, 0])


def around(values):
    return sliding_window_view(np.pad(values, 1, "edge"), (3, 3)).reshape(*values.shape, 9)


def assert_held(world):
    """Whatever is next to water is the sea, or has a level of its own: so it is either water or a shore above it."""
    island = world.island()
    is_open = (island.water.read() == 0) & (island.height.read() > 0)
    assert wet(world).any()
    assert not (around(is_open).any(2) & wet(world)).any()


@pytest.mark.parametrize("points", [ACROSS, HAIRPINS], ids=["straight", "hairpins"])
@pytest.mark.parametrize("ground", GROUNDS)
def test_a_river_never_rises_and_is_held_by_its_banks_whichever_end_is_drawn_first(ground, points):
    plain = world_of(SHAPE, height=GROUNDS[ground])
    world = with_river(plain, points)
    assert ground_of(with_river(plain, points[::-1]).island()) == ground_of(world.island())
    levels = along(world, "water")
    levels = levels if levels[0] > levels[-1] else levels[::-1]
    assert (levels - np.minimum.accumulate(levels)).max() < 0.02
    assert (along(world, "water") - along(world, "height")).min() > 1.2
    assert_held(world)


def test_a_river_has_its_width_and_depth_paints_its_bed_and_wets_its_banks():
    world = with_river(with_plants(world_of(SHAPE)), width_m=21, depth_m=3, wet_m=20, material="rock")
    island = world.island()
    assert wet(world)[:, 100].sum() == 11
    assert (island.water.read() - island.height.read())[75, 100] == pytest.approx(3, abs=1e-4)
    assert {world.palette[index].name for index in island.material.read()[wet(world)]} == {"rock"}
    flammability = island.flammability.read()
    assert not flammability[wet(world)].any()
    assert (np.diff(flammability[80:92, 100]) > 0).all()
    assert flammability[91, 100] == 1
    plants = plants_of(world)
    assert not wet(world)[np.rint(plants["z"] / 2).astype(int), np.rint(plants["x"] / 2).astype(int)].any()
    assert len(plants) > 3600


def test_a_gorge_widens_with_its_depth():
    heights = with_river(world_of(SHAPE, height=GROUNDS["ridge"])).island().height.read()
    assert GROUNDS["ridge"][75, 100] - heights[75, 100] > 25
    assert abs(np.diff(heights[:, 100]) / 2).max() < 0.85


def test_a_river_comes_down_to_the_sea_and_leaves_the_seabed_alone():
    coast = np.where(EAST < 300, 20, -8.0)
    world = with_river(world_of(SHAPE, height=coast))
    island = world.island()
    assert not island.water.read()[:, 150:].any()
    assert (island.height.read()[:, 150:] == -8).all()
    assert island.height.read()[75, 149] < 0
    assert_held(world)


@pytest.mark.parametrize(
    "points", [[(20, 150), (200, 150)], [(200, 150), (380, 150)], ACROSS], ids=["in", "out", "both"]
)
def test_a_river_meets_a_lake_at_its_level(points):
    lake = with_lake(world_of(SHAPE, height=SLOPE), level_m=38)
    world = with_river(lake, points)
    assert (world.island().water.read()[wet(lake)] == 38).all()
    assert (along(world, "water") > along(world, "height")).all()
    assert (np.diff(along(world, "water")) < 1e-4).all()
    assert_held(world)


@pytest.mark.parametrize("order", [1, -1])
def test_a_tributary_joins_a_river_in_a_gorge_whichever_is_on_top(order):
    world = world_of(SHAPE, height=GROUNDS["ridge"] + (150 - SOUTH) / 10)
    for name, points in [("river", ACROSS), ("brook", [(200, 10), (200, 150)])][::order]:
        world = with_river(world, points, name)
    alone = along(pw.remove_modifier(world, "brook"), "water")
    assert along(world, "water")[80:100] == pytest.approx(alone[80:100], abs=0.5)
    assert (along(world, "water", "brook") > along(world, "height", "brook")).all()
    assert (np.diff(along(world, "water", "brook")) < 0.02).all()
    assert_held(world)


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_lake_is_level_and_held_on_any_ground(ground):
    world = with_lake(with_plants(world_of(SHAPE, height=GROUNDS[ground])))
    island = world.island()
    (level,) = np.unique(island.water.read()[wet(world)])
    assert wet(world)[50:101, 71:130].all()
    assert level - island.height.read()[75, 100] >= 5 - 1e-4
    assert not island.flammability.read()[wet(world)].any()
    plants = plants_of(world)
    assert not wet(world)[np.rint(plants["z"] / 2).astype(int), np.rint(plants["x"] / 2).astype(int)].any()
    assert_held(world)


def test_a_river_that_must_cross_the_sea_to_reach_its_lake_is_embanked():
    inlet = world_of(SHAPE, height=np.where(abs(EAST - 70) < 20, -5, SLOPE))
    world = with_river(with_lake(inlet), [(10, 150), (200, 150)])
    assert wet(world)[75, 5:100].all()
    assert world.island().water.read()[around(wet(world)).any(2)].all()


def test_a_sculpt_layer_above_a_lake_raises_an_island_in_it():
    lake = pw.put_modifier(with_lake(world_of(SHAPE)), pw.SculptLayer(name="isle"))
    world = pw.sculpt(lake, "raise", [(200, 150)], pw.Brush(size_m=40, strength=100), metres=9, on="isle")
    assert world.island().water is lake.island().water
    assert (wet(world)[75, 100], wet(world)[75, 120], world.island().flammability.value(75, 100)) == (False, True, 0)


def test_a_lake_on_top_of_a_river_holds_both():
    assert_held(with_lake(with_river(world_of(SHAPE, height=SLOPE))))


def test_a_lake_takes_its_level_from_the_ground_unless_it_is_given_one():
    def level(east_m, **fields):
        world = with_lake(world_of(SHAPE, height=SLOPE), np.add(POND, (east_m, 0)).tolist(), **fields)
        return world.island().water.read().max()

    assert level(0) - level(100) == pytest.approx(10, abs=0.11)
    assert level(0, raise_m=3) - level(0) == pytest.approx(3)
    assert level(0, level_m=50) == level(100, level_m=50) == 50
    assert 0 < level(0, raise_m=-100) < 1


def test_a_lake_wider_than_its_tiles_and_chunks_is_filled():
    corners = [(200, 200), (1400, 200), (1400, 1400), (200, 1400)]
    world = with_lake(with_plants(world_of((400, 400), 4), within=(200, 200, 1400, 1400)), corners)
    assert wet(world)[51:350, 51:350].all()
    assert not world.island().plants.chunks


@pytest.mark.parametrize("ground", ["level", "ridge", "side slope"])
def test_a_road_fords_a_river(ground):
    river = with_river(world_of(SHAPE, height=GROUNDS[ground]))
    world = pw.lay_path(river, pw.Pathway(name="road", points=[(200, 20), (200, 280)], material="dry-grass"))
    island = world.island()
    assert (wet(world) == wet(river)).all()
    assert (island.water.read() - island.height.read())[75, 100] == pytest.approx(FORD_DEPTH_M, abs=0.05)
    assert not island.flammability.read()[wet(world)].any()
    roads = island.height.read()[:, 100], np.broadcast_to(GROUNDS[ground], SHAPE)[:, 100]
    steepest, steepest_before = (abs(np.diff(heights) / 2).max() for heights in roads)
    assert steepest < 0.6 + 1.5 * steepest_before


@pytest.mark.parametrize(("spacing_m", "slant"), [(0.5, 0.13), (2, 0), (2, 1), (5.3, 0.41), (8, 0.77)])
def test_the_narrowest_river_stops_ground_fire_in_a_gale(spacing_m, slant):
    side_m = 59 * spacing_m
    west_m = (1 - slant) / 2 * side_m
    world = world_of((60, 60), spacing_m)
    world = replace(world, fire=world.fire.replace(ground_embers_ha=0))
    ends = [(west_m, 0), (side_m - west_m, side_m)]
    world = with_river(world, ends, width_m=1, depth_m=0.2, bank_m=0, wet_m=0, material=None)
    burnt = np.isfinite(burn(world, scenario_at((spacing_m, side_m / 2), wind=(40, 90))).arrival)
    south, east = np.indices(burnt.shape) * spacing_m
    assert (around(wet(world)).any(2) & burnt).any()
    assert not burnt[east > west_m + slant * south].any()


def test_embers_cross_a_river():
    world = with_river(world_of((100, 150), material=4), [(150, 0), (150, 198)])
    for embers_ha, crosses in ((0, False), (30, True)):
        windy = replace(world, fire=world.fire.replace(ground_embers_ha=embers_ha))
        burnt = np.isfinite(burn(windy, scenario_at((20, 100), wind=(15, 90))).arrival)
        assert burnt[:, 76:].any() == crosses
        assert not burnt[wet(world)].any()


def test_the_mesh_covers_the_water_ends_under_the_shore_and_flows_downstream():
    world = with_river(world_of(SHAPE), [(380, 240), (20, 60)])
    island = world.island()
    mesh = water_mesh(island.water, island.height, island.grid.rect)
    east, _, south = (mesh.positions.T / 2).astype(int)
    assert (mesh.depths_m > 0).sum() == wet(world).sum()
    assert mesh.depths_m == pytest.approx(mesh.positions[:, 1] - island.height.at(south, east), abs=1e-5)
    edges = np.sort(mesh.triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2))
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    assert (mesh.depths_m[edges[uses == 1]] <= 0).all()
    first, second, third = mesh.positions[mesh.triangles.T]
    assert (np.cross(second - first, third - first)[:, 1] > 0).all()
    flows = mesh.flows_m_s[(mesh.depths_m > 0) & (east > 30) & (east < 160)]
    assert (flows @ (2, 1) / np.hypot(*flows.T) / 5**0.5 > 0.95).all()


def test_the_meshes_of_blocks_make_up_the_whole_and_leave_out_holes():
    world = with_lake(with_river(rough_world(2, SHAPE), HAIRPINS))

    def triangles(world, *rects):
        island = world.island()
        meshes = (water_mesh(island.water, island.height, rect, island.holes) for rect in rects)
        return sorted(row.tobytes() for mesh in meshes for row in np.hstack(mesh[:3:2])[mesh.triangles])

    whole = Rect(0, 0, *SHAPE)
    assert triangles(world, Rect(0, 0, 150, 100), Rect(0, 100, 150, 200)) == triangles(world, whole) != []
    assert triangles(with_holes(world, np.s_[:, :]), whole) == triangles(world_of(SHAPE), whole) == []
