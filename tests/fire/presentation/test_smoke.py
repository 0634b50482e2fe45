"""Smoke and heat as gameplay, and what a whole fire costs."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.fire import Hazards, burn
from pyrelago.fire.presentation.budget.costs import CostTimeline
from pyrelago.fire.presentation.budget.director import FireDirector
from pyrelago.fire.presentation.budget.signals import GAME_FRAME_S
from pyrelago.fire.presentation.gameplay.hazard_sampler import HazardSampler
from pyrelago.fire.presentation.gameplay.hazards import solve_fire_sources
from pyrelago.fire.presentation.gameplay.patrols import HIDING_DENSITY, guard_patrol, smoke_along_patrol
from pyrelago.fire.presentation.sources.records import EXPLOSION, SOURCE
from pyrelago.fire.presentation.sources.smoke import SmokeFilter
from pyrelago.world import Guard, InputError
from pyrelago.world.scenario.presentation import PresentationSettings
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of

BARE = world_of((150, 150), material=ROCK)
NO_GROUND = np.zeros(0, SOURCE)
PYRE = one_part_prefab("pyre", (7, 1, 7), fuel_s=400)


def pyre_world(painted=None, **presentation):
    """One smoky fire at 150, 150 that burns for minutes."""
    ground = BARE if painted is None else world_of((150, 150), material=ROCK, wind=painted)
    return replace(
        with_placements(ground, ("pyre", 150, 150), prefabs=[PYRE]), presentation=PresentationSettings(**presentation)
    )


def volumes_at(world, time_s, **scenario):
    return solve_fire_sources(world, scenario_at((150, 150), **scenario)).smoke_at(time_s, NO_GROUND, SmokeFilter())


def test_at_a_volumes_centre_visibility_falls_by_80_percent_and_detection_to_30_easing_to_nothing_at_its_edge():
    world = pyre_world(smoke_every_s=60, smoke_life_s=60)
    scenario = scenario_at((150, 150))
    sources = solve_fire_sources(world, scenario)
    hazards = Hazards(world, scenario)
    time_s = 200 - sources.smoke_at(200, NO_GROUND, SmokeFilter())["age_s"][0] + 3
    ((x, y, z, radius_m),) = sources.smoke_at(time_s, NO_GROUND, SmokeFilter())[["x", "y", "z", "along_m"]].tolist()
    assert radius_m == pytest.approx(2.5 + 3 * 0.4)
    offsets_m = radius_m * np.array([0, 0.25, 0.5, 0.75, 0.98, 1.01])
    seen = [hazards.visibility((x + off, z - 50, y - 10), (x + off, z + 50, y - 10), time_s) for off in offsets_m]
    detected = [hazards.detection((x + off, z, y - 10), time_s) for off in offsets_m]
    assert (seen[0], detected[0]) == pytest.approx((0.2, 0.3))
    assert (seen[-1], detected[-1]) == (1, 1)
    assert (np.diff([seen, detected]) > 0).all()
    assert seen[-2] > 0.995
    assert hazards.visibility((x, z - 50, y - 10), (x, z - 1.01 * radius_m, y - 10), time_s) == 1


@pytest.mark.parametrize(
    ("painted", "wind", "expected_m_s"),
    [(None, (5, 90), (3, 0)), (None, (10, 0), (0, -6)), ((-4, 0, 1), (5, 90), (-2.4, 0))],
    ids=["east", "north", "painted west"],
)
def test_volumes_drift_with_the_wind_field_and_grow_and_thin_out(painted, wind, expected_m_s):
    found = np.sort(volumes_at(pyre_world(painted, smoke_every_s=1, smoke_life_s=20), 100, wind=wind), order="age_s")
    assert len(found) == 20
    moved_m_s = [np.mean((found[axis] - 150) / found["age_s"]) for axis in "xz"]
    assert moved_m_s == pytest.approx(expected_m_s, abs=0.15)
    assert (np.diff(found["along_m"]) > 0).all()
    assert (np.diff(found["strength"]) <= 0).all()
    assert found["strength"][[0, -1]] == pytest.approx((1, 0), abs=0.01)


def test_a_volume_turns_when_the_wind_does_and_about_a_sixth_keep_low():
    keys = [{"time_s": 196, "speed_m_s": 3, "bearing_deg": 90}, {"time_s": 200, "speed_m_s": 3, "bearing_deg": 180}]
    found = volumes_at(
        pyre_world(smoke_every_s=1, smoke_life_s=180, smoke_growth_m_s=0), 220, wind=(3, 90), wind_keys=keys
    )
    earlier = found[found["age_s"] > 25]
    assert earlier["z"] == pytest.approx(150 + 0.6 * 3 * 22, abs=3)
    assert np.mean(np.isclose(found["y"], 11.6)) == pytest.approx(1 / 6, abs=0.07)


def test_smoke_gathers_in_a_closed_room_before_any_is_seen_outside():
    world = with_placements(BARE, ("house", 150, 150), ("hay", 150, 150))
    scenario = scenario_at((150, 150))
    hazards = Hazards(world, scenario)
    inside = [hazards.smoke((150, 150), after_s) for after_s in (1, 7.5, 15)]
    assert inside == pytest.approx([1 / 15, 0.5, 1], abs=0.06)
    assert hazards.visibility((100, 158), (200, 158), 15) == 1
    assert hazards.smoke((150, 150), 5000) == 0


def test_with_a_viewpoint_only_fires_in_the_two_near_tiers_have_smoke():
    world = pyre_world(smoke_every_s=1)
    scenario = scenario_at((150, 150))
    line = ((100, 150), (200, 150), 100)
    everywhere = Hazards(world, scenario).visibility(*line)
    near, far = (Hazards(world, scenario, viewpoint=(153.5 + gap_m, 150)).visibility(*line) for gap_m in (29, 31))
    assert near == everywhere < 0.7
    assert far == 1


def test_the_grounds_smoke_follows_the_seed_and_not_the_order_of_the_questions():
    meadow = world_of((150, 150))
    times_s = np.arange(20, 200, 12.5)

    def ask_in_order(seed, order):
        hazards = Hazards(meadow, scenario_at((60, 150), wind=(5, 90), seed=seed))
        return {time_s: hazards.smoke((150, 150), time_s) for time_s in order}

    forward = ask_in_order(1, times_s)
    assert max(forward.values()) > 0.2
    assert forward == ask_in_order(1, times_s[::-1]) != ask_in_order(2, times_s)


def test_heat_falls_evenly_to_nothing_three_metres_from_the_flames():
    hazards = Hazards(pyre_world(), scenario_at((150, 150)))
    heats = [hazards.heat((153.5 + gap_m, 150, 0.5), 100) for gap_m in (-2, 0.75, 1.5, 3.1)]
    assert heats == pytest.approx([1, 0.75, 0.5, 0], abs=0.01)
    assert hazards.heat((150, 150, 30), 100) == hazards.heat((150, 150), 0) == hazards.heat((150, 150), 900) == 0


def test_burning_ground_is_hot_only_while_it_burns():
    meadow = world_of((150, 150))
    scenario = scenario_at((150, 150))
    hazards = Hazards(meadow, scenario)
    arrival_s = float(burn(meadow, scenario).arrival[75, 100])
    before, during, after = (hazards.heat((200, 150, 0.2), arrival_s + later_s) for later_s in (-30, 1.5, 60))
    assert (before, after) == (0, 0)
    assert during > 0.85


@pytest.mark.parametrize(
    ("route", "positions"),
    [
        ([(0, 0), (30, 0), (30, 40)], [(20, 0), (30, 30), (30, 10), (0, 0)]),
        ([(0, 0), (30, 0), (30, 40), (0, 0)], [(20, 0), (30, 30), (12, 16), (20, 0)]),
        ([(7, 8)], [(7, 8)] * 4),
    ],
    ids=["there and back", "round and round", "a sentry"],
)
def test_a_guard_walks_its_route(route, positions):
    hazards = Hazards(pyre_world(), scenario_at((150, 150)))
    guard = Guard(route=route, speed_m_s=2)
    found = [hazards.guard_at(guard, time_s) for time_s in (10, 30, 50, 70)]
    assert found == [pytest.approx((*position, 15)) for position in positions]


def test_a_route_is_hidden_downwind_of_a_fire_and_only_while_it_smokes():
    sampler = HazardSampler(solve_fire_sources(pyre_world(smoke_every_s=1), scenario_at((150, 150), wind=(2, 90))))
    patrol = guard_patrol(Guard(route=[(165, 100), (165, 200)]), (0.0, 0.0))
    times_s = np.arange(0, 700, 10.0)
    moments, samples = np.nonzero(smoke_along_patrol(sampler, patrol, times_s) >= HIDING_DENSITY)
    assert len(moments) > 30
    assert patrol.sample_distances_m[samples] == pytest.approx(50, abs=12)
    assert 0 < times_s[moments].min() < times_s[moments].max() < 520


@pytest.mark.parametrize(
    ("point", "time_s", "cause"),
    [((1,), 5, "not a point"), ("ab", 5, "not a point"), ((1, np.nan), 5, "not a point"), ((1, 2), -1, "at -1 s")],
)
def test_a_bad_question_is_refused_with_its_cause(point, time_s, cause):
    with pytest.raises(InputError, match=cause):
        Hazards(pyre_world(), scenario_at((150, 150))).smoke(point, time_s)


def test_past_50_effects_a_new_one_ends_the_oldest():
    positions = [(20 + 30 * (n % 8), 20 + 30 * (n // 8)) for n in range(60)]
    world = with_placements(BARE, *(("powder-keg", *position) for position in positions))
    sources = solve_fire_sources(world, scenario_at(*((*position, 0.01 * n) for n, position in enumerate(positions))))
    assert (sources.effects["kind"] == EXPLOSION).sum() == 60
    last_s = sources.effects["time_s"].max()
    assert sources.effects_at(last_s)[["x", "z"]].tolist() == positions[10:]
    assert len(sources.effects_at(last_s + 4.01)) == 0


def test_the_forecast_counts_what_playing_every_frame_counts_and_marks_what_is_over_budget():
    stacks = with_placements(BARE, *(("hay", 130 + 8 * (n % 5), 130 + 8 * (n // 5)) for n in range(25)))
    scenario = scenario_at(*((130 + 8 * (n % 5), 130 + 8 * (n // 5), 2 * (n // 5)) for n in range(25)))
    settings = PresentationSettings(systems=20)
    viewpoint = (146.0, 11.6, 146.0)
    sources = solve_fire_sources(replace(stacks, presentation=settings), scenario)
    director = FireDirector(settings)
    span_s = 2 * np.ceil(sources.objects["out_s"].max() / 2 + 1)
    costs = CostTimeline.measure(sources, viewpoint, span_s)
    for frame in range(round(span_s / GAME_FRAME_S)):
        director.step(sources.objects, NO_GROUND, viewpoint, frame * GAME_FRAME_S)
    assert costs.signals_per_s @ np.diff(costs.edges_s) == pytest.approx(director.stats["signals"][0])
    assert costs.series("systems").max() == 20
    ((what, from_s, to_s, most, budget),) = costs.overruns
    assert (what, from_s, most, budget) == ("systems", 8, 25, 20)
    assert to_s == pytest.approx(sources.objects["out_s"].min(), abs=2)


def test_a_short_peak_late_in_a_long_fire_is_found():
    world = replace(world_of((150, 150)), presentation=PresentationSettings(light_budget=20))
    sources = solve_fire_sources(world, scenario_at((20, 150, 30_000), wind=(8, 90)))
    (lights,) = (
        overrun
        for overrun in CostTimeline.measure(sources, (150.0, 11.6, 150.0), 40_000).overruns
        if overrun.what == "lights"
    )
    assert 30_060 < lights.from_s < lights.to_s < 30_160
