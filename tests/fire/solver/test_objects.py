"""Objects catch by the stated formula, and buildings fall, starve and explode by the rules' effects."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire import burn
from pyrelago.fire.solver.events import FireEventKind
from pyrelago.fire.solver.inputs.object_state import build_object_state
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import part_table
from pyrelago.world.scenario.scenario import Water
from tests.support import GRASS, ROCK, one_part_prefab, scenario_at, with_placements, world_of

BARE = world_of((60, 60), material=ROCK)
TORCH = one_part_prefab("torch", flammability=1, fuel_s=3600)


def burn_state(result, id, field):
    return float(result.events.burn_states[field][result.events.parts.index_of(id)])


def intensity(result, id, time_s):
    return float(result.events.intensities_at(time_s)[result.events.parts.index_of(id)])


@pytest.mark.parametrize("gap_m", [0.25, 1.25, 2.0])
@pytest.mark.parametrize(
    ("wind", "factor"),
    [((0, 0), 1), ((10, 90), 2), ((25, 270), 0.3), ((10, 0), 1.15), ((10, 30), 1.575), ((5, 90), 1.5)],
)
def test_the_measured_rate_of_catching_is_the_formulas(gap_m, wind, factor):
    """100 pairs, each with its target due east, over 12 seeds. Every tick that a target waits is one trial."""
    places = [(10 + 10 * across, 10 + 10 * down) for across in range(10) for down in range(10)]
    pairs = [one for x, z in places for one in (("torch", x, z), ("target", x + 1 + gap_m, z))]
    world = with_placements(BARE, *pairs, prefabs=(TORCH, one_part_prefab("target", flammability=0.6)))
    caught = 0
    expected = 0
    variance = 0
    ticks_s = np.arange(1, 81) * 0.5
    chances = 0.3 * (1 - gap_m / 2.5) * 0.6 * np.minimum(ticks_s / world.fire.grow_s, 1) * factor
    for seed in range(12):
        objects = burn(world, scenario_at(*((x - 0.4, z) for x, z in places), wind=wind, seed=seed), until_s=40).objects
        times_s = np.array([objects.get(f"target-{number}", math.inf) for number in range(1, 101)])
        trials = ticks_s <= times_s[:, None]
        caught += np.isfinite(times_s).sum()
        expected = expected + (trials * chances).sum()
        variance = variance + (trials * chances * (1 - chances)).sum()
    assert caught > 300
    assert abs(caught - expected) < 3.5 * math.sqrt(variance)


def test_nothing_catches_from_beyond_the_range_or_without_flammability():
    stone = one_part_prefab("stone", flammability=0)
    world = with_placements(
        BARE, ("torch", 20, 20), ("torch", 23.51, 20), ("stone", 19, 20), ("torch", 20, 23.4), prefabs=(TORCH, stone)
    )
    assert list(burn(world, scenario_at((20.4, 20), wind=(10, 135))).objects) == ["torch-1", "torch-3"]


def outline(x, z, turn_deg, size, is_round):
    t = np.linspace(0, 2 * np.pi, 800, endpoint=False)
    ring = np.column_stack([np.cos(t), np.sin(t)])
    own = ring * min(size[::2]) / 2 if is_round else ring / abs(ring).max(1, keepdims=True) * size[::2] / 2
    turn = math.radians(turn_deg)
    return own @ [[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]] + (x, z)


SHAPES = st.tuples(st.floats(0, 360), st.tuples(*[st.floats(0.2, 3)] * 3), st.booleans())


@given(first=SHAPES, second=SHAPES, angle=st.floats(0, 7), apart_m=st.floats(4.3, 6))
def test_distance_is_from_surface_to_surface(first, second, angle, apart_m):
    places = (50, 50), (50 + apart_m * math.cos(angle), 50 + apart_m * math.sin(angle))
    prefabs = [
        one_part_prefab(id, size, round=is_round) for id, (_, size, is_round) in zip("ab", (first, second), strict=True)
    ]
    world = with_placements(
        BARE, ("a", *places[0], {"turn_deg": first[0]}), ("b", *places[1], {"turn_deg": second[0]}), prefabs=prefabs
    )
    town = build_object_state(
        part_table(world.island().objects, world.prefabs),
        world.island(),
        FlowMap(),
        world.fire.replace(catch_range_m=20),
    )
    one = outline(*places[0], *first)
    other = outline(*places[1], *second)
    assert town.gaps_m.tolist() == pytest.approx([np.linalg.norm(one[:, None] - other, axis=2).min()] * 2, abs=0.02)


def test_a_cliff_parts_two_objects_that_are_close_on_the_map():
    pair = ("torch", 20, 20), ("torch", 22, 20)
    cliff = world_of((60, 60), material=ROCK, height=np.where(np.arange(60) > 10, 15, 10))
    assert [
        len(burn(with_placements(ground, *pair, prefabs=[TORCH]), scenario_at((20, 20))).objects)
        for ground in (BARE, cliff)
    ] == [
        2,
        1,
    ]


def test_intensity_grows_holds_and_dies():
    result = burn(
        with_placements(BARE, ("log", 20, 20), prefabs=[one_part_prefab("log", fuel_s=50)]), scenario_at((20, 20, 5))
    )
    # It grows for 20 s, which uses 10 s of fuel, so the rest lasts until 65 s. It dies over 20 s.
    measured = [intensity(result, "log-1", time_s) for time_s in (4, 15, 25, 60, 75, 86)]
    assert measured == pytest.approx([0, 0.5, 1, 1, 0.5, 0], abs=0.03)


def test_ground_fire_lights_an_object_which_lights_the_ground_beyond_a_break():
    material = np.full((30, 60), GRASS)
    material[:, 28:33] = ROCK
    ground = world_of((30, 60), material=material)
    scenario = scenario_at((20, 30))
    assert not np.isfinite(burn(ground, scenario).arrival[:, 33:]).any()
    result = burn(with_placements(ground, ("log", 60, 30), prefabs=[one_part_prefab("log", (12, 1, 1))]), scenario)
    assert result.arrival[15, 27] - 10 < result.objects["log-1"] < result.arrival[15, 33] < math.inf
    assert np.isfinite(result.arrival[:, 33:]).all()


def test_low_flames_do_not_reach_what_is_held_aloft():
    world = with_placements(
        world_of((30, 30)), ("torch", 30, 30, {"lift_m": 5}), ("torch", 40, 40, {"lift_m": 1}), prefabs=[TORCH]
    )
    assert list(burn(world, scenario_at((10, 10))).objects) == ["torch-2"]


def collapse_s(*lights):
    world = with_placements(BARE, ("barn", 60, 60, {"missing": ["straw"]}))
    scenarios = (
        scenario_at(*({"x": 60 + x, "z": 60 + z, "height_m": 2} for x, z in lights), seed=seed) for seed in range(20)
    )
    return np.array([burn(world, scenario).events.by_kind[FireEventKind.COLLAPSE].times_s[0] for scenario in scenarios])


def test_burning_the_posts_brings_a_building_down_sooner_than_burning_its_walls():
    posts = collapse_s((-5.6, 7.6), (5.6, 7.6))
    walls = collapse_s((-5.6, 0), (5.6, 0))
    assert posts.max() < walls.min()
    assert posts.mean() < walls.mean() - 10


def test_a_building_of_one_part_is_marked_when_it_falls_and_a_crate_is_not():
    prefabs = [
        Prefab(id=id, name=id, parts=[Part(id="body", size=(2, height_m, 2), flammability=1, fuel_s=40)])
        for id, height_m in (("box", 1), ("chapel", 9))
    ]
    world = with_placements(BARE, ("box", 20, 60), ("chapel", 60, 60), prefabs=prefabs)
    events = burn(world, scenario_at((20, 60), (60, 60))).events
    assert np.isfinite(events.burn_states["fell_s"]).all()
    times_s, indices = events.by_kind[FireEventKind.COLLAPSE]
    assert indices.tolist() == [events.parts.index_of("chapel-1")]
    assert times_s == pytest.approx([10 + 0.75 * 40], abs=0.5)


def test_what_loses_its_support_falls_and_burning_debris_lights_what_it_lands_on():
    parts = [
        Part(id="post", at=(-6, 0, 0), size=(0.3, 6, 0.3), flammability=1, fuel_s=40),
        Part(id="beam", at=(0, 6, 0), size=(13, 0.3, 1), flammability=1, fuel_s=300, held_by=["post"]),
        Part(id="lamp", at=(6, 6.3, 0), size=(0.3, 0.3, 0.3), flammability=0, held_by=["beam"]),
    ]
    material = np.full((60, 60), ROCK)
    material[30:, 32] = GRASS
    things = ("gallows", 60, 60), ("torch", 62, 60), ("torch", 62, 66)
    world = with_placements(BARE, *things, prefabs=[Prefab(id="gallows", name="g", parts=parts), TORCH])
    result = burn(world, scenario_at((54, 60)))
    fell_s = burn_state(result, "gallows-1/post", "fell_s")
    assert fell_s == pytest.approx(10 + 0.75 * 40, abs=0.5)
    assert burn_state(result, "gallows-1/beam", "fell_s") == burn_state(result, "gallows-1/lamp", "fell_s") == fell_s
    assert result.objects["torch-1"] == fell_s + world.fire.fall_s
    assert "torch-2" not in result.objects
    grassy = world.with_island(world.island().with_values(material=material))
    assert burn(grassy, scenario_at((54, 60))).arrival[30, 32] == fell_s + world.fire.fall_s


def test_a_building_without_its_posts_is_down_from_the_start():
    world = with_placements(BARE, ("house", 60, 60, {"missing": ["post-front-left", "post-back-left"]}))
    parts = part_table(world.island().objects, world.prefabs)
    down = {parts.part(index).id for index in np.flatnonzero(parts.objects["unsupported"])}
    assert down == {"wall-left", "roof-left", "roof-right"}


def burn_indoors(missing, seed):
    world = with_placements(
        BARE,
        ("house", 60, 60, {"missing": missing}),
        ("log", 60, 60, {"lift_m": 0.3}),
        prefabs=[one_part_prefab("log", fuel_s=200)],
    )
    return burn(world, scenario_at({"x": 60, "z": 60, "height_m": 1.2}, seed=seed))


@pytest.mark.parametrize("seed", range(3))
def test_a_closed_room_burns_slowly_until_a_wall_or_the_roof_opens(seed):
    closed = burn_indoors([], seed)
    opened = burn_indoors(["wall-back"], seed)
    vented_s = burn_state(closed, "log-1", "vented_s")
    assert 60 < vented_s < 300
    assert (intensity(opened, "log-1", 40), closed.events.intensities_at(vented_s).max()) == (1, 0.2)
    assert intensity(closed, "log-1", vented_s + 20) == 1
    assert burn_state(closed, "house-1/roof-left", "fell_s") > burn_state(opened, "house-1/roof-left", "fell_s") + 40


def test_a_chain_of_kegs_goes_off_in_turn_and_stops_at_a_gap():
    world = with_placements(BARE, *(("powder-keg", x, 60) for x in (10, 16, 22, 28, 40)), ("crates", 28, 66))
    result = burn(world, scenario_at((10, 60)))
    assert result.events.by_kind[FireEventKind.EXPLOSION].times_s.tolist() == [2.5, 5, 7.5, 10]
    assert "powder-keg-5" not in result.objects
    assert result.objects["crates-1/left"] == 10


def test_dynamite_lights_all_within_its_radius_and_an_area_only_what_stands_in_it():
    things = ("torch", 60, 60, {"lift_m": 7}), ("torch", 66, 60), ("torch", 60, 66, {"lift_m": 7}), ("torch", 49, 60)
    world = with_placements(world_of((60, 60)), *things, prefabs=[TORCH])
    place = {"x": 60, "z": 60, "radius_m": 8, "time_s": 3}
    blast, area = (burn(world, scenario_at({**place, "dynamite": dynamite}), until_s=3) for dynamite in (True, False))
    assert (blast.objects, area.objects) == ({"torch-1": 3, "torch-2": 3}, {"torch-2": 3})
    disc = np.hypot(*(np.indices((60, 60)) * 2 - 60)) <= 8
    assert (np.isfinite(blast.arrival) == disc).all()
    assert (np.isfinite(area.arrival) == disc).all()


def test_water_puts_objects_out_and_keeps_them_from_catching():
    world = with_placements(BARE, *(("torch", 20 + 1.5 * step, 60) for step in range(30)), prefabs=[TORCH])
    dry, wet = (
        burn(world, scenario_at((20, 60), water=drops), until_s=900)
        for drops in ([], [Water(x=30, z=60, time_s=30, radius_m=20)])
    )
    assert len(dry.objects) == 30
    assert wet.objects == {id: time_s for id, time_s in dry.objects.items() if time_s < 30}
    assert (wet.events.count_burning_at(29.5), wet.events.count_burning_at(30)) == (len(wet.objects), 0)


def test_an_edit_elsewhere_or_a_new_name_leaves_an_objects_rolls_alone():
    row = [("torch", 20 + 2 * step, 60) for step in range(10)]
    few, more = (with_placements(BARE, *extra, *row, prefabs=[TORCH]) for extra in ([], [("house", 90, 20)]))
    assert burn(few, scenario_at((20, 60))).objects == burn(more, scenario_at((20, 60))).objects
    renamed = IslandObjects(tuple(one.with_name(one.name.upper()) for one in few.island().objects.placements))
    times_s = (
        list(burn(world, scenario_at((20, 60))).objects.values())
        for world in (few, few.with_objects(few.island(), renamed))
    )
    assert next(times_s) == next(times_s)
    assert burn(few, scenario_at((20, 60))).objects != burn(few, scenario_at((20, 60), seed=1)).objects
