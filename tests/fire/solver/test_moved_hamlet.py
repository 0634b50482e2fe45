"""A hamlet that is moved and turned with its ignition and the wind, on level and uniform ground."""

import math

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.solver.events import FireEventKind
from pyrelago.world import Water, move_objects
from tests.support import GRASS, ROCK, one_part_prefab, scenario_at, with_placements, world_of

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
WHOLE_CELLS = 1
"""The move after which the hamlet stands on the ground's grid as it did."""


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
    """Return how far apart each pair of objects caught, of those whose order the move has reversed."""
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


@pytest.mark.parametrize("wind_m_s", [0, 9])
def test_on_grass_a_move_by_whole_cells_swaps_no_pair_and_any_other_few(wind_m_s):
    counts = np.reshape([len(swapped_gaps_s(*pair)) for pair in fires(GRASS, wind_m_s, range(10))], (-1, len(MOVES)))
    assert not counts[:, WHOLE_CELLS].any()
    assert np.delete(counts, WHOLE_CELLS, axis=1).mean() / math.comb(len(HAMLET), 2) < 0.045


@pytest.mark.parametrize(("wet_s", "ticks"), [(999, 48), (6, 11)])
def test_burning_cells_light_an_object_as_often_and_as_soon_as_if_each_try_were_rolled(wet_s, ticks):
    """Each cube hangs beside two cells of grass, which burn for 24 s or until water falls on them alone."""
    material = np.full((80, 80), ROCK)
    material[::4, ::4] = material[::4, 1::4] = GRASS
    cubes = (("cube", x + 1, z + 1, {"lift_m": 1.5}) for x in range(0, 160, 8) for z in range(0, 160, 8))
    cube = one_part_prefab("cube", (0.2, 0.2, 0.2), flammability=0.1)
    world = with_placements(world_of((80, 80), material=material), *cubes, prefabs=[cube])
    water = [Water(x=0, z=z - 0.5, to=(158, z - 0.5), radius_m=1, time_s=wet_s) for z in range(0, 160, 8)]
    runs = (burn(world, scenario_at({"x": 80, "z": 80, "radius_m": 200}, water=water, seed=seed)) for seed in range(8))
    caught_s = np.concatenate([run.events.caught_s for run in runs])
    distance_m = math.hypot(math.hypot(0.9, 0.9) - 1, 1.5 - 1.2)
    chance = 0.3 * (1 - distance_m / 2.5) * 0.1 * 0.4
    for tick in (5, 20, 100):
        assert np.mean(caught_s <= tick / 2) == pytest.approx(1 - (1 - chance) ** (2 * min(tick, ticks)), abs=0.025)
