"""A hamlet that is moved and turned with its ignition and the wind, on level and uniform ground."""

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.solver.events import FireEventKind
from pyrelago.world import move_objects
from tests.support import GRASS, ROCK, scenario_at, with_placements, world_of

HAMLET = (
    ("hay", 0, 0),
    ("hay", 3, 0.5),
    ("wagon", 6.5, 0),
    ("house", 12.5, 0),
    ("crates", 17.8, 1),
    ("store", 24, 0),
    ("fence", 12, 8),
    ("fence", 16, 8),
    ("hay", 19.5, 9),
    ("barn", -8, 0),
    ("hay", -6, 3),
    ("powder-keg", -15, 3),
    ("crates", -16.5, 3),
    ("house", -22, 2, {"turn_deg": 90}),
    ("water-tower", 2, -6),
    ("hay", 7, -6, {"scale": 1.5}),
    ("wagon", 1, 5, {"pitch_deg": 8}),
    ("crates", 5, 5.5),
    ("hay", 5, 5.5, {"lift_m": 1.8, "scale": 0.4}),
    ("powder-keg", 7, 8),
    ("saloon", 4, 18, {"turn_deg": 180}),
    ("fence", -3, 9, {"turn_deg": 30}),
    ("house", -10, 16, {"scale": 1.2, "turn_deg": 170}),
)
MOVES = (200, 0, 40), (200, 0, 0), (33.3, 7.7, 90), (121.9, -13.1, 217.5)
"""East, south and turn."""


def fires(material, wind_m_s, seeds):
    """Yield the hamlet's fire, paired with that of each of its moves, for each seed."""
    placed = ((prefab, 60 + east_m, 60 + south_m, *fields) for prefab, east_m, south_m, *fields in HAMLET)
    world = with_placements(world_of((64, 164), height=10.3, material=material), *placed)
    names = list(world.island().objects.by_name)
    moved = [move_objects(world, names, east_m=east, south_m=south, turn_deg=turn) for east, south, turn in MOVES]

    def fire(world, turn_deg, seed):
        wind = wind_m_s, (100 + turn_deg) % 360
        return burn(world, scenario_at({"on": "hay-1"}, wind=wind, gusts=0.3, seed=seed), until_s=400)

    for seed in seeds:
        before = fire(world, 0, seed)
        for other, (_, _, turn_deg) in zip(moved, MOVES, strict=True):
            yield before, fire(other, turn_deg, seed)


def first_catches_s(result):
    """Return when each of the 23 first catches."""
    times_s = np.full(len(HAMLET), np.inf)
    np.minimum.at(times_s, result.events.parts.objects["placement"], result.events.caught_s)
    return times_s


def swapped_gaps_s(before, after):
    """Return how far apart each pair of objects caught, of those whose order has since been reversed."""
    old, new = (first_catches_s(result).clip(max=1e4) for result in (before, after))
    gaps_s = old[:, None] - old
    return gaps_s[(gaps_s > 0) & (new[:, None] < new)]


@pytest.mark.parametrize("wind_m_s", [0, 9])
def test_on_rock_every_part_catches_and_falls_at_the_very_same_time(wind_m_s):
    ember_jumps = 0
    for before, after in fires(ROCK, wind_m_s, range(8)):
        assert len(before.objects) > 60
        assert after.objects == before.objects
        assert after.events.burn_states["fell_s"].tolist() == before.events.burn_states["fell_s"].tolist()
        ember_jumps += len(before.events.by_kind[FireEventKind.EMBER].times_s)
    assert bool(ember_jumps) == bool(wind_m_s)


@pytest.mark.parametrize(("wind_m_s", "most_swapped"), [(0, 0.1), (9, 0.1)])
def test_on_grass_few_pairs_swap(wind_m_s, most_swapped):
    counts = [len(swapped_gaps_s(*pair)) for pair in fires(GRASS, wind_m_s, range(4))]
    assert np.mean(counts) / (23 * 22 / 2) < most_swapped
