"""Lines of objects: pieces that meet on any ground, and stay so, and the way that fire runs along them."""

import math
from dataclasses import replace

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.world import (
    Brush,
    Ignition,
    InputError,
    ObjectLine,
    Pathway,
    Scenario,
    break_line,
    import_layer,
    import_model,
    lay_path,
    move_objects,
    put_line,
    remove_line,
    remove_path,
    sculpt,
    settle_lines,
    settle_object,
)
from pyrelago.world.terrain.surface import height_at
from tests.mesh_files import GltfBuilder, box
from tests.support import ROCK, one_part_prefab, plants_of, scenario_at, with_placements, with_plants, world_of

_ROWS, _COLUMNS = np.indices((61, 61))
STEEP_M = 30 + 1.6 * _COLUMNS + 6 * np.sin(_ROWS / 4) + np.random.default_rng(1).uniform(-0.8, 0.8, (61, 61))
ROUGH = world_of((61, 61), height=STEEP_M)
FLAT = world_of((61, 61))
BARE = world_of((61, 61), material=ROCK)
WINDING = (20, 20), (60, 14), (95, 35), (70, 52), (88, 90), (40, 100), (44, 60), (15, 70)


def line(prefab="fence", points=WINDING, **fields):
    return ObjectLine(name="line", prefab=prefab, points=points, **fields)


def pieces(world):
    return [one for one in world.island().objects.placements if one.line]


def ground_at(world, east_m, south_m):
    return height_at(world.island(), *np.add(world.island().grid.origin, (east_m, south_m)))


def placed(world, piece, x, y, z):
    """Where a point of a prefab is, by the file format's words: scaled, slanted, and turned clockwise."""
    x, y, z = (piece.scale * stretch * value for stretch, value in zip(piece.stretch, (x, y, z), strict=True))
    y += piece.slant[0] * x + piece.slant[1] * z
    cos, sin = math.cos(math.radians(piece.turn_deg)), math.sin(math.radians(piece.turn_deg))
    ground_m = ground_at(world, piece.east_m, piece.south_m)
    return piece.east_m + x * cos - z * sin, ground_m + piece.lift_m + y, piece.south_m + x * sin + z * cos


def end_posts(world, start, end, height_m):
    """The foot and top of each piece's two ends, given their x and z in the prefab: pieces × ends × heights × 3."""
    return np.array(
        [[[placed(world, piece, x, y, z) for y in (0, height_m)] for x, z in (start, end)] for piece in pieces(world)]
    )


def assert_ring_is_whole(world, start=(-2, 0), end=(2, 0), height_m=1.3):
    posts = end_posts(world, start, end, height_m)
    assert len(posts) > 20
    assert np.linalg.norm(posts[:, 1] - np.roll(posts[:, 0], -1, axis=0), axis=-1).max() < 0.005
    assert max(abs(y - ground_at(world, x, z)) for x, y, z in posts[:, 0, 0]) < 0.005


def with_rails(world, path, length_m):
    """Import a model that is long along z, and far from its file's origin."""
    return import_model(world, "prop", GltfBuilder().node(box((4, 0, 1), (4.1, 1, 1 + length_m))).write(path))


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize(
    ("size", "at", "start", "end"),
    [((3, 1.5, 0.1), (1.5, 0, -0.7), (0, -0.7), (3, -0.7)), ((0.1, 1.5, 2), (-1, 0, 3), (-1, 2), (-1, 4))],
)
def test_off_centre_pieces_meet_on_steep_rough_ground_round_curves_and_corners(size, at, start, end, flipped):
    world = replace(ROUGH, prefabs=ROUGH.prefabs.with_prefab(one_part_prefab("rail", size, at=at)))
    world = put_line(world, line("rail", closed=True, corners=(2, 3, 6), scale=1.3, flipped=flipped))
    assert_ring_is_whole(world, *((end, start) if flipped else (start, end)), 1.5)
    joints = end_posts(world, start, end, 1.5)[:, 0, 0, ::2]
    assert all(np.hypot(*(joints - WINDING[corner]).T).min() < 0.005 for corner in (2, 3, 6))
    assert all(0.8 < max(piece.stretch, key=lambda factor: abs(factor - 1)) < 1.2 for piece in pieces(world))


def test_the_sample_fence_meets_on_a_slope_and_carries_fire(samples):
    file = samples / "kaykit" / "fence_wood_straight.gltf"
    world = put_line(import_model(ROUGH, "prop", file), line("fence-wood-straight", closed=True, corners=(1, 4)))
    assert_ring_is_whole(world, (0, -0.57735), (0, 0.57735), 0.55)
    world = put_line(import_model(BARE, "prop", file), line("fence-wood-straight", WINDING[:3]))
    assert all(len(caught_from_the_start(world, seed)) == len(pieces(world)) for seed in range(20))


def test_a_gap_leaves_its_span_empty_and_the_curve_as_it_was():
    whole = line(closed=True)
    gapped = whole.with_gap_toggled(7)
    assert np.array_equal(np.vstack(whole.spans()), np.vstack(gapped.spans()))
    posts = end_posts(put_line(ROUGH, gapped), (-2, 0), (2, 0), 1.3)[:, :, 0, ::2]
    assert np.allclose([posts[0, 0], posts[-1, 1]], [WINDING[0], WINDING[7]], atol=0.005)
    assert np.allclose(posts[1:, 0], posts[:-1, 1], atol=0.005)


def test_corners_and_gaps_stay_with_their_points_when_others_come_and_go():
    marked = line(corners=(1, 5), gaps=(3,))
    longer = marked.with_point_inserted(0, (1, 1)).with_point_inserted(5, (2, 2))
    assert (longer.corners, longer.gaps) == ((2, 7), (4, 5))
    assert longer.without_point(5).without_point(0) == marked
    assert (marked.without_point(3).gaps, marked.without_point(4).gaps, marked.without_point(1).corners) == (
        (),
        (),
        (4,),
    )
    assert not line(points=WINDING[:3], closed=True).without_point(0).closed


def test_spaced_pieces_keep_their_shape_and_stand_once_at_each_corner():
    square = line("lamp-post", [(20, 20), (44, 20), (44, 44), (20, 44)], closed=True, corners=range(4), spacing_m=12)
    lamps = pieces(put_line(ROUGH, square))
    expected = {(x, z) for x in (20, 32, 44) for z in (20, 32, 44)} - {(32, 32)}
    assert sorted((one.east_m, one.south_m) for one in lamps) == sorted(expected)
    assert {(one.stretch, one.slant, one.lift_m) for one in lamps} == {((1, 1, 1), (0, 0), 0)}


def test_a_line_keeps_its_number_of_pieces_as_it_turns_so_that_only_they_change():
    world = put_line(FLAT, line(points=[(50, 50), (60, 50)]))
    for turn_deg in range(0, 360, 7):
        turned = move_objects(world, ["line"], turn_deg=turn_deg)
        assert turned.island().objects.base is world.island().objects.base


def test_lines_follow_the_ground_through_every_edit_to_it(tmp_path):
    np.save(tmp_path / "steep.npy", STEEP_M.astype(np.float32))
    world = put_line(with_placements(FLAT, ("barn", 58, 24)), line(closed=True))
    edits = [
        lambda world: sculpt(world, "raise", [(60, 20), (80, 80)], Brush(size_m=30), metres=9),
        lambda world: import_layer(world, "height", tmp_path / "steep.npy"),
        lambda world: lay_path(world, Pathway(name="road", points=[(5, 30), (110, 60)], width_m=10)),
        lambda world: remove_path(world, "road"),
        lambda world: settle_object(world, "barn-1"),
    ]
    for edit in edits:
        before = pieces(world)
        world = edit(world)
        assert pieces(world) != before
        assert_ring_is_whole(world)


def test_a_line_is_laid_again_when_its_model_is_imported_again(tmp_path):
    world = put_line(with_rails(ROUGH, tmp_path / "rails.glb", 2), line("rails", closed=True))
    longer = with_rails(world, tmp_path / "rails.glb", 5)
    assert len(pieces(longer)) == pytest.approx(len(pieces(world)) * 2 / 5, abs=1)
    assert_ring_is_whole(longer, (0, -2.5), (0, 2.5), 1)


def test_settling_clears_a_strip_and_breaking_leaves_objects_that_burn_as_before():
    wooded = with_plants(put_line(BARE, line(points=[(20, 60), (100, 60)])), 6000)
    plants = plants_of(wooded)
    beyond = np.hypot(np.maximum(abs(plants["x"] - 60) - 40, 0), np.maximum(abs(plants["z"] - 60) - 0.1, 0)) > 1
    assert len(plants) > len(plants_of(settle_lines(wooded, ["line"]))) == beyond.sum()

    world = put_line(with_placements(BARE, ("fence", 5, 5)), line()).with_scenario(lit_at_the_start(3))
    broken = break_line(world, "line")
    assert (broken.island().lines, pieces(broken), broken.scenarios[0].ignitions[0].on) == ((), [], "fence-2")
    times_s = [sorted(burn(one, one.scenarios[0]).objects.values()) for one in (world, broken)]
    assert times_s[0] == times_s[1] != []
    assert [one.name for one in remove_line(world, "line").island().objects.placements] == ["fence-1"]


def test_what_cannot_be_laid_is_refused():
    far = replace(FLAT, prefabs=FLAT.prefabs.with_prefab(one_part_prefab("far", (2, 1, 0.1), at=(0, 0, 9))))
    with pytest.raises(InputError, match="origin off the island"):
        put_line(far, line("far", [(10, 2), (30, 2)]))
    with pytest.raises(InputError, match="pieces"):
        put_line(FLAT, line("lamp-post", WINDING * 3, scale=0.01))
    with pytest.raises(InputError, match="no line called"):
        break_line(FLAT, "line")
    assert pieces(put_line(FLAT, line(points=[(5, 5)] * 3, closed=True))) == []


def lit_at_the_start(seed):
    return Scenario(name="test", ignitions=[Ignition(on="line.1")], seed=seed)


def caught_from_the_start(world, seed):
    return burn(world, world.placed(lit_at_the_start(seed))).objects


@pytest.mark.parametrize(("prefab", "steepness"), [("fence", 1), ("hedge", 1), ("powder-trail", 0.5)])
def test_fire_runs_along_a_line_on_bare_rock_from_end_to_end(prefab, steepness):
    world = put_line(world_of((61, 61), height=steepness * STEEP_M, material=ROCK), line(prefab, corners=(2, 5)))
    assert sum(len(caught_from_the_start(world, seed)) == len(pieces(world)) for seed in range(20)) >= 19


def test_powder_outruns_a_fence_and_a_wide_gap_stops_both():
    straight = (10, 60), (70, 60), (75, 60), (110, 60)
    last_s = {}
    for prefab, count in ("fence", 15), ("powder-trail", 30):
        world = put_line(BARE, line(prefab, straight, gaps=(1,)))
        for seed in range(10):
            caught_s = caught_from_the_start(world, seed)
            assert caught_s.keys() == {f"line.{number + 1}" for number in range(count)}
        last_s[prefab] = max(caught_s.values())
    assert 60 / last_s["powder-trail"] == pytest.approx(1.6, rel=0.1)
    assert last_s["fence"] > 2 * last_s["powder-trail"]


def test_a_stone_wall_does_not_burn_and_keeps_ground_fire_out_until_it_has_a_gateway():
    slope = world_of((61, 61), height=10 + 0.3 * _COLUMNS)
    wall = line("stone-wall", [(30, 30), (90, 35), (85, 90), (60, 95), (35, 80)], closed=True, corners=(1, 4))
    scenario = scenario_at((5, 60))
    shut = burn(put_line(slope, wall), scenario)
    assert not shut.objects
    assert np.isinf(shut.arrival[20:38, 20:38]).all()
    assert np.isfinite(shut.arrival[30, 55])
    assert np.isfinite(burn(put_line(slope, wall.with_gap_toggled(2)), scenario).arrival[30, 30])


def test_renaming_a_line_leaves_an_ignition_on_an_object_of_the_same_name():
    world = put_line(with_placements(FLAT, ("hay", 5, 5, {"name": "line"})), line())
    world = world.with_scenario(Scenario(name="s", ignitions=[Ignition(on="line"), Ignition(on="line.2")]))
    renamed = put_line(world, line().replace(name="rails"), replacing="line")
    assert [ignition.on for ignition in renamed.scenario("s").ignitions] == ["line", "rails.2"]


def test_what_is_stacked_on_a_line_goes_with_it():
    box = one_part_prefab("box", (2, 1, 1))
    stack = ("box", 23, 20, {"lift_m": 1}), ("box", 23, 20, {"lift_m": 2})
    world = put_line(with_placements(FLAT, *stack, prefabs=[box]), line("box", [(20, 20), (30, 20)]))
    for names in ["line"], ["line", "box-1"]:
        moved = move_objects(world, names, east_m=40, turn_deg=90, about=(20, 20)).island().objects.placements
        poses = [(one.east_m, one.south_m, one.lift_m, one.turn_deg) for one in moved[:2]]
        assert poses == [(60, 23, 1, 90), (60, 23, 2, 90)]


def test_an_ignition_on_a_piece_that_a_shorter_line_lacks_goes_to_its_last():
    world = put_line(FLAT, line(points=[(10, 10), (50, 10)])).with_scenario(scenario_at({"on": "line.10"}))
    shorter = put_line(world, line(points=[(10, 10), (38, 10)]))
    assert shorter.scenario("test").ignitions[0].on == "line.7"
    assert shorter.scenario("test").ignitions[0].x == pytest.approx(36, abs=2)
