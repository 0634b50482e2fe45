"""Brushes on named layers, holes, and how brushes treat the modifiers above the base."""

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.world import (
    Brush,
    Growth,
    HoleLayer,
    InputError,
    Lake,
    Mask,
    PaintLayer,
    Pathway,
    SculptLayer,
    cut_holes,
    erase_plants,
    fill,
    fill_plants,
    paint,
    put_modifier,
    remove_material,
    remove_modifier,
    scatter,
    sculpt,
)
from pyrelago.world.edits.brushes.height_paints import sculpt_modes
from pyrelago.world.edits.brushes.named_layers import brush_target
from pyrelago.world.edits.brushes.paints import SolidPaint, smooth_flammability, smooth_material
from pyrelago.world.edits.brushes.stroke import LayerStroke
from tests.support import FOREST, GRASS, ROCK, plants_of, scenario_at, with_plants, world_of

ROWS, COLUMNS = np.indices((100, 100))
HILLS = 30 + 8 * np.sin(ROWS / 5) * np.cos(COLUMNS / 7)
SOFT = [(300, 380), (620, 560)], Brush(size_m=240, falloff=60)
"""A stroke over the corner of four regions, at a spacing of 8 m."""
HARD = SOFT[0], Brush(size_m=250, falloff=0)
ROAD = Pathway(name="road", points=[(0, 480), (790, 480)], width_m=40)
CORE = np.hypot(ROWS - 59, COLUMNS - 58) < 4


def with_modifiers(world, *modifiers):
    for modifier in modifiers:
        world = put_modifier(world, modifier)
    return world


def values(world, layer="height"):
    return world.island().layers[layer].read()


@pytest.fixture(scope="module")
def hills():
    return with_plants(world_of((100, 100), 8, height=HILLS, flammability=0.4 + 0.005 * ROWS), 3000)


@pytest.mark.parametrize("strength", [100, 40, -70])
@pytest.mark.parametrize("how", ["raise", "smooth", "flatten", "noise", "terrace", "ramp"])
def test_a_sculpt_layer_of_any_strength_moves_the_ground_exactly_as_the_base_would(hills, how, strength):
    layered = with_modifiers(hills, SculptLayer(name="bumps", strength=strength))
    plain = hills
    for each in ("lower", how):
        layered = sculpt(layered, each, *SOFT, on="bumps")
        plain = sculpt(plain, each, *SOFT)
    assert np.array_equal(values(layered), values(plain))
    assert layered.island().base is hills.island().base


def test_a_sculpt_layer_is_scaled_erased_and_flattened_as_if_nothing_were_above_it(hills):
    world = with_modifiers(hills, SculptLayer(name="low"), ROAD, SculptLayer(name="high"))
    world = sculpt(sculpt(world, "raise", *HARD, metres=7, on="high"), "flatten", *HARD, metres=20, on="low")
    assert (values(remove_modifier(world, "road"))[CORE] == 27).all()
    halved = with_modifiers(remove_modifier(world, "road"), SculptLayer(name="high", strength=50))
    assert (values(halved)[CORE] == 23.5).all()
    for name in ("low", "high"):
        world = sculpt(world, "erase", *HARD, on=name)
    assert np.array_equal(values(world), values(with_modifiers(hills, ROAD)))
    assert not any(world.island().stack.region_groups.values())


def test_a_paint_layer_shows_what_the_base_would_and_comes_off_without_a_trace(hills):
    layered = with_modifiers(hills, PaintLayer(name="moss"))
    plain = hills
    weak = [(500, 300), (400, 600)], Brush(size_m=300, strength=45)
    for layer, value, stroke in [
        ("material", "rock", SOFT),
        ("material", "forest", weak),
        ("flammability", 0.1, SOFT),
        ("flammability", 0.9, weak),
    ]:
        layered = paint(layered, layer, value, *stroke, on="moss")
        plain = paint(plain, layer, value, *stroke)
    assert np.array_equal(values(layered, "material"), values(plain, "material"))
    np.testing.assert_allclose(values(layered, "flammability"), values(plain, "flammability"), atol=1e-6)
    assert layered.island().base is hills.island().base

    for name, smooth in (("material", smooth_material), ("flammability", smooth_flammability)):
        smoothed = []
        for world, layer in ((layered, layered.island().stack.named("moss")), (plain, None)):
            island = world.island()
            stroke = LayerStroke(brush_target(island, island.layers[name].kind, layer), SOFT[1], smooth)
            stroke.move_to(450, 450)
            smoothed.append(values(world.with_island(stroke.apply_to(island)), name))
        np.testing.assert_allclose(*smoothed, atol=1e-6)
        assert not np.array_equal(smoothed[0], values(layered, name))
        layered = paint(layered, name, None, [(400, 400)], Brush(size_m=1000, falloff=0), on="moss")
    assert not any(layered.island().stack.region_groups.values())


def test_a_paint_layer_covers_what_changes_under_it_by_its_strength(hills):
    world = with_modifiers(hills, PaintLayer(name="lawn"))
    world = fill(fill(world, "material", "dry-grass", (9, 9), on="lawn"), "flammability", 0, (9, 9), on="lawn")
    world = fill(world, "material", "rock", (9, 9))
    assert (world.island().base.material.read() == ROCK).all()
    assert (values(world, "material") == GRASS).all()
    assert not values(world, "flammability").any()
    weak = with_modifiers(world, PaintLayer(name="lawn", strength=30))
    shows = values(weak, "material") == GRASS
    assert shows.mean() == pytest.approx(0.3, abs=0.06)
    assert shows[:, 1:][shows[:, :-1]].mean() > 0.6, "in clumps"
    np.testing.assert_allclose(values(weak, "flammability"), 0.7 * values(hills, "flammability"), atol=1e-6)
    handed_on = remove_material(world, "dry-grass", "forest")
    assert {handed_on.palette[index].name for index in np.unique(values(handed_on, "material"))} == {"forest"}
    assert (values(fill(world, "material", None, (9, 9), on="lawn"), "material") == ROCK).all()


def test_holes_get_a_layer_hide_plants_and_are_filled_in(hills):
    assert cut_holes(hills, *HARD, fill_in=True).island() is hills.island()
    world = cut_holes(hills, [(512, 512)], Brush(size_m=162, strength=10))
    world = cut_holes(world, [(100, 100)], Brush(size_m=100), mask=Mask(lowest_m=500))
    disc = np.hypot(ROWS - 64, COLUMNS - 64) < 10.125
    assert world.island().stack.modifiers == (HoleLayer(name="holes-1"),)
    assert np.array_equal(values(world, "holes"), disc)
    assert np.array_equal(values(world, "flammability"), values(hills, "flammability") * ~disc)
    plants = plants_of(hills)
    in_hole = disc[tuple((plants[axis] / 8 + 0.5).astype(int) for axis in "zx")]
    assert in_hole.any()
    assert plants_of(world).tobytes() == plants[~in_hole].tobytes()
    filled = cut_holes(world, [(512, 512)], Brush(size_m=200), fill_in=True, on="holes-1")
    assert not values(filled, "holes").any()
    assert plants_of(filled).tobytes() == plants.tobytes()


def test_a_hole_stops_fire_even_under_a_layer_of_flammable_paint():
    world = cut_holes(world_of((40, 40)), [(40, 0), (40, 78)], Brush(size_m=6))
    world = fill(with_modifiers(world, PaintLayer(name="dry")), "flammability", 1, (9, 9), on="dry")
    burnt = np.isfinite(burn(world, scenario_at((10, 40))).arrival)
    assert burnt[:, :18].all()
    assert not burnt[:, 19:].any()


def test_a_paint_layer_over_a_lake_leaves_its_water_unburnable():
    lake = Lake(name="pond", points=[(40, 40), (140, 40), (140, 140), (40, 140)], depth_m=3)
    world = with_modifiers(world_of((100, 100)), lake, PaintLayer(name="dry"))
    world = paint(world, "flammability", 0.8, [(100, 100)], Brush(size_m=400, falloff=0), on="dry")
    is_wet = values(world, "water") > values(world)
    assert is_wet.any()
    assert np.array_equal(values(world, "flammability"), np.where(is_wet, 0, np.float32(0.8)))


@pytest.mark.parametrize(
    "edit",
    [
        *(lambda world, how=how: sculpt(world, how, *SOFT) for how in ("raise", "smooth", "terrace", "hydraulic")),
        lambda world: sculpt(world, "ramp", [(100, 480), (700, 480)], SOFT[1]),
        lambda world: paint(world, "material", "rock", *SOFT),
        lambda world: paint(world, "flammability", 0.2, *SOFT),
        lambda world: scatter(world, {"pine": 1}, *SOFT),
        lambda world: erase_plants(world, *SOFT),
        lambda world: fill_plants(world, [Growth(species="pine", material="dry-grass", least_slope_deg=5)]),
    ],
)
def test_the_base_comes_out_the_same_under_a_road_and_holes(hills, edit):
    bases = [edit(world).island().base for world in (hills, cut_holes(with_modifiers(hills, ROAD), *HARD))]
    sums = [
        {(name, key): region.checksum for name, group in base.region_groups.items() for key, region in group.items()}
        for base in (hills.island().base, *bases)
    ]
    assert sums[0] != sums[1] == sums[2]


def test_limits_read_what_is_seen_and_plants_are_sown_on_layers(hills):
    world = with_modifiers(world_of((100, 100), 8, height=-5), SculptLayer(name="cay"), PaintLayer(name="wood"), ROAD)
    world = paint(sculpt(world, "raise", *HARD, metres=9, on="cay"), "material", "forest", [(300, 380)], on="wood")
    damp = paint(world, "flammability", 0, [(400, 400)], Brush(size_m=1000, falloff=0), mask=Mask(material="dirt"))
    assert np.array_equal(values(damp, "flammability") == 0, ~np.isin(values(world, "material"), (GRASS, FOREST)))
    plants = plants_of(scatter(world, {"pine": 1}, *HARD, per_hectare=300, mask=Mask(material="forest")))
    assert len(plants) > 40
    assert np.hypot(plants["x"] - 300, plants["z"] - 380).max() < 36


@pytest.mark.parametrize(
    ("layer", "paint_function", "z", "expected"),
    [
        ("material", SolidPaint(GRASS), 480, "road"),
        ("material", SolidPaint(ROCK), 200, None),
        ("material", SolidPaint(ROCK), 700, "moss"),
        ("flammability", SolidPaint(1), 60, None),
        ("height", sculpt_modes(5, 0)["raise"], 510, "road"),
        ("height", sculpt_modes(5, 0)["raise"], 700, None),
    ],
)
def test_a_stroke_on_the_base_knows_which_modifier_hides_it(hills, layer, paint_function, z, expected):
    world = with_modifiers(hills, ROAD, PaintLayer(name="moss"), SculptLayer(name="lift"))
    world = paint(cut_holes(world, [(400, 60)]), "material", "forest", [(400, 700)], on="moss")
    world = sculpt(world, "raise", [(400, 600)], Brush(size_m=500), on="lift")
    before = world.island()
    stroke = LayerStroke(before.base.layers[layer], Brush(size_m=44, falloff=0), paint_function)
    stroke.move_to(400, z)
    hiding = stroke.hidden_by(before, world.with_island(stroke.apply_to(before)).island())
    assert (hiding and hiding.name) == expected


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda world: sculpt(world, "raise", *SOFT, on="mound"), "no modifier called 'mound'"),
        (lambda world: sculpt(world, "raise", *SOFT, on="off"), "is a paint layer. Only a sculpt layer"),
        (lambda world: sculpt(world, "raise", *SOFT, on="idle"), "strength of 0"),
        (lambda world: paint(world, "material", "rock", *SOFT, on="off"), "switched off"),
        (lambda world: paint(world, "wind", 5, *SOFT, on="off"), "base only"),
        (lambda world: paint(world, "material", None, *SOFT), "base cannot be erased"),
        (lambda world: cut_holes(world, *SOFT, on="idle"), "Only a hole layer"),
    ],
)
def test_a_stroke_on_the_wrong_layer_says_why(hills, edit, words):
    with pytest.raises(InputError, match=words):
        edit(with_modifiers(hills, PaintLayer(name="off", enabled=False), SculptLayer(name="idle", strength=0)))
