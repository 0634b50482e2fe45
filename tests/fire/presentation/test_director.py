"""The rules of the tiers, the pool and the throttle, over made-up fires and walks."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire.presentation.budget.director import FireDirector, FrameCost
from pyrelago.fire.presentation.budget.signals import GAME_FRAME_S, count_signals
from pyrelago.fire.presentation.sources.records import FREE, SOURCE, Tier, settings_record
from pyrelago.world.scenario.presentation import PresentationSettings

NO_FRONT = np.zeros(0, SOURCE)
seeds = st.integers(0, 2**32 - 1)


def fires_at(positions, caught_s=0.0, grow_s=1.0, steady_s=1e4, die_s=1.0):
    """Create point sources on the ground, whose intensity rises evenly to 1, holds, and falls evenly."""
    sources = np.zeros(len(positions), SOURCE)
    sources["id"] = np.arange(len(positions))
    sources["shape"]["x"], sources["shape"]["z"] = np.transpose(positions)
    sources["shape"]["cos"] = 1
    sources["vented_s"] = -math.inf
    sources["fell_s"] = math.inf
    sources["caught_s"] = caught_s
    sources["grow_s"] = grow_s
    sources["die_s"] = die_s
    sources["spent_s"] = sources["caught_s"] + grow_s + steady_s
    sources["out_s"] = sources["spent_s"] + die_s
    return sources


def random_walk(seed, settings, count=150, frames=80):
    """Walk, with jumps, among fires that come and go. Yield each frame's true distances, fires and director."""
    random = np.random.default_rng(seed)
    positions = random.uniform(-60, 60, (count, 2))
    sources = fires_at(positions, random.uniform(-4, 6, count), steady_s=random.uniform(0, 9, count))
    director = FireDirector(settings)
    viewpoint = np.zeros(2)
    for frame in range(frames):
        viewpoint = (viewpoint + random.normal(0, 25 if random.random() < 0.05 else 1, 2)).clip(-70, 70)
        fires = director.step(sources, NO_FRONT, (viewpoint[0], 0.0, viewpoint[1]), 0.1 * frame)
        alight = (sources["caught_s"] < 0.1 * frame) & (0.1 * frame < sources["out_s"])
        assert fires["id"].tolist() == np.flatnonzero(alight).tolist()
        yield np.linalg.norm(positions[alight] - viewpoint, axis=1), fires, director


@st.composite
def presentation_settings(draw):
    near_m, middle_m, far_m = sorted(draw(st.lists(st.floats(1, 80), min_size=3, max_size=3)))
    margin_m = draw(st.floats(0, 8))
    systems = draw(st.integers(1, 128))
    return PresentationSettings(near_m=near_m, middle_m=middle_m, far_m=far_m, hysteresis_m=margin_m, systems=systems)


def test_the_default_tiers_end_at_15_30_and_50_metres_and_cost_what_they_should():
    settings = PresentationSettings()
    distances_m = [3, 14.9, 15.1, 29.9, 30.1, 49.9, 50.1, 900]
    fires = FireDirector(settings).step(fires_at([(at, 0) for at in distances_m]), NO_FRONT, (0.0, 0.0, 0.0), 5)
    assert fires["tier"].tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    cost = FrameCost.from_fires(fires, 0, settings)
    assert (cost.particles, cost.systems, cost.near, cost.draws) == (2 * 64 + 2 * 16, 4, 2, 5)


@given(seeds, presentation_settings())
def test_a_fire_enters_a_tier_at_its_limit_and_leaves_it_only_past_the_hysteresis(seed, settings):
    limits_m = np.array([settings.near_m, settings.middle_m, settings.far_m])
    bands = {}
    for distances_m, fires, _ in random_walk(seed, settings):
        before = [bands.get(id, Tier.SIMULATED) for id in fires["id"].tolist()]
        coming = limits_m.searchsorted(distances_m, "right")
        going = (limits_m + settings.hysteresis_m).searchsorted(distances_m, "right")
        assert fires["band"].tolist() == np.clip(before, going, coming).tolist()
        bands = dict(fires[["id", "band"]].tolist())


@given(seeds, presentation_settings())
def test_no_system_has_two_owners_and_no_fire_two_systems(seed, settings):
    for _, fires, director in random_walk(seed, settings):
        held = fires[fires["slot"] != FREE]
        owners = [(owner, slot) for slot, owner in enumerate(director.slots["owner"].tolist()) if owner != FREE]
        assert sorted(owners) == held[["id", "slot"]].tolist()
        assert len(director.slots) == settings.systems
        assert ((fires["tier"] < Tier.BILLBOARD) == (fires["slot"] != FREE)).all()
        assert (held["tier"] == held["band"]).all()


@given(seeds, presentation_settings())
def test_a_fire_goes_without_only_while_the_pool_is_full_of_fires_that_are_no_further(seed, settings):
    for distances_m, fires, _ in random_walk(seed, settings):
        has = fires["slot"] != FREE
        wants = fires["band"] < Tier.BILLBOARD
        if (without := wants & ~has).any():
            assert has.sum() == settings.systems
            assert distances_m[has].max() <= distances_m[without].min() + settings.hysteresis_m + 1e-4
            assert (fires["tier"][without] == Tier.BILLBOARD).all()


@given(seeds, presentation_settings())
def test_an_owner_keeps_its_system_unless_it_is_stolen_and_every_theft_is_counted(seed, settings):
    slots = {}
    thefts = 0
    for distances_m, fires, director in random_walk(seed, settings):
        before = np.array([slots.get(id, FREE) for id in fires["id"].tolist()], int)
        robbed = (before != FREE) & (fires["band"] < Tier.BILLBOARD) & (fires["slot"] != before)
        for index in np.flatnonzero(robbed):
            assert fires["slot"][index] == FREE
            assert distances_m[index] >= distances_m[fires["slot"] != FREE].max() - 1e-4
        slots = dict(fires[["id", "slot"]].tolist())
        thefts += robbed.sum()
        assert director.stats["steals"][0] == director.slots["steals"].sum() == thefts


def test_a_nearer_fire_takes_the_system_of_the_farthest_which_becomes_a_billboard():
    sources = fires_at([(10, 0), (25, 0), (5, 0)], caught_s=[0, 0, 2], steady_s=[9, 9, 1])
    director = FireDirector(PresentationSettings(systems=2))
    tiers = [director.step(sources, NO_FRONT, (0.0, 0.0, 0.0), time_s)["tier"].tolist() for time_s in (1, 3, 6)]
    assert tiers == [[0, 1], [0, 2, 0], [0, 1]]
    assert director.slots[["owner", "steals"]].tolist() == [(0, 0), (1, 1)]


def record_signals(sources, settings, frames):
    """Play one fire, and return each frame's time, intensity, shown intensity and number of signals."""
    director = FireDirector(settings)
    rows = []
    for frame in range(frames):
        signals = director.stats["signals"][0]
        fires = director.step(sources, NO_FRONT, (0.0, 0.0, 0.0), frame * GAME_FRAME_S)
        now, shown = fires[["intensity", "shown"]][0] if len(fires) else (math.nan, math.nan)
        rows.append((frame * GAME_FRAME_S, now, shown, director.stats["signals"][0] - signals))
    return np.array(rows).T


@given(st.floats(0.05, 3), st.floats(0, 1), st.floats(0.05, 3), st.sampled_from([0, 0.15, 0.4]), st.floats(0, 0.3))
def test_a_fire_announces_just_when_enough_time_has_passed_and_it_has_changed_enough(
    grow_s, steady_s, die_s, interval_s, change
):
    settings = PresentationSettings(signal_s=interval_s, signal_change=change)
    sources = fires_at([(0, 0)], 0.105, grow_s, steady_s, die_s)
    times_s, intensities, _, sent = record_signals(sources, settings, 450)
    caught, *later = np.flatnonzero(~np.isnan(intensities))
    expected = [caught]
    for frame in later:
        rested = times_s[frame] - times_s[expected[-1]] >= interval_s - 1e-9
        if rested and abs(intensities[frame] - intensities[expected[-1]]) > change:
            expected.append(frame)
    assert np.flatnonzero(sent).tolist() == [*expected, later[-1] + 1]
    forecast = np.zeros(1)
    count_signals(settings_record(settings), sources, 10.0, forecast)
    assert forecast[0] == sent.sum()


def test_a_listener_moves_smoothly_and_is_never_far_behind():
    _, intensities, shown, sent = record_signals(fires_at([(0, 0)], 0.0, 3, 2, 3), PresentationSettings(), 500)
    assert np.nanmax(abs(np.diff(shown))) == pytest.approx(GAME_FRAME_S / 3, rel=0.05)
    assert np.nanmax(abs(shown - intensities)) <= 2 * 0.15 / 3
    assert sent.sum() == pytest.approx(6 / 0.15, abs=3)
