"""The cylinders that trees and rocks collide as."""

import numpy as np
import pytest

from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.vegetation.built_in_species import build_variants
from pyrelago.world.vegetation.primitives import tube, two_sided
from pyrelago.world.vegetation.trunks import fit_trunks

CROWN = tube([(0, 0.5, 0), (0, 8, 0)], [3, 0], 12)


def plant(*wood, leaves=CROWN):
    corners = np.concatenate([*wood, leaves])
    return Mesh(corners, np.ones_like(corners), np.arange(len(corners)) >= len(corners) - len(leaves))


def test_a_trunk_has_the_place_and_size_of_its_wood_whatever_hangs_round_it():
    branch = tube([(0.5, 3, 0), (2.5, 0.6, 0)], [0.15, 0.15], 8)
    (trunk,) = fit_trunks(plant(tube([(0.5, 0, -0.2), (0.5, 5, -0.2)], [0.3, 0.3], 48), branch))
    assert trunk[:5] == pytest.approx((0.5, -0.2, 0.3, 0, 5), abs=0.005)
    assert trunk.min_scale == pytest.approx(2.5 / 8)


def test_two_stems_leave_their_gap_open_and_a_leaning_one_is_followed():
    twins = fit_trunks(plant(*(tube([(x, 0, 0), (x, 4, 0)], [0.2, 0.2], 24) for x in (-1, 1))))
    assert sorted(one.x for one in twins) == pytest.approx([-1, 1], abs=0.01)
    stack = fit_trunks(plant(tube([(0, 0, 0), (2, 6, 0)], [0.3, 0.3], 24)))
    for height_m in np.arange(0.5, 5.6, 0.5):
        (there,) = (one for one in stack if one.bottom_m <= height_m < one.top_m)
        assert abs(there.x - height_m / 3) < 0.35


def test_a_rock_that_stands_on_a_point_has_its_width_further_up():
    (rock,) = fit_trunks(plant(tube([(0, 0, 0), (0, 0.5, 0), (0, 2, 0)], [0, 1, 1], 48), leaves=CROWN[:0]))
    assert (rock.radius_m, rock.top_m) == pytest.approx((1, 2), abs=0.005)


def test_flat_cards_and_wood_in_the_air_are_no_trunk():
    assert not fit_trunks(plant(two_sided(np.array([[(-1, 0, 0), (1, 0, 0), (0, 4, 0)]], float))))
    assert not fit_trunks(plant(tube([(0, 3, 0), (0, 5, 0)], [0.3, 0.3], 8)))


@pytest.mark.parametrize("species", ["oak", "spruce", "coconut-palm", "snag", "saguaro", "granite", "bush", "reed"])
def test_built_in_trees_and_rocks_collide_and_bushes_and_grass_do_not(species):
    for prototype in build_variants(species, seed=0):
        trunks = [one for one in fit_trunks(read_prototype_lods(prototype)[0]) if one.min_scale <= 1]
        assert bool(trunks) == (species not in ("bush", "reed"))
        if trunks:
            assert max(one.top_m for one in trunks) > 0.25 * prototype.traits.height_m
            assert trunks[0].radius_m < (1.6 if species == "granite" else 0.55)
