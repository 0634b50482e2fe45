"""Edits and look-ups that would give a wrong result, and are refused by name."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.editor.checks import check_world
from pyrelago.fire import burn
from pyrelago.world import (
    InputError,
    Material,
    Placement,
    add_island,
    edit_prefab,
    flat_world,
    import_placements,
    open_world,
    place_objects,
    remove_objects,
    remove_prefab,
    save_world,
)
from pyrelago.world.objects.island_objects import IslandObjects
from tests.support import scenario_at


def test_an_unknown_island_id_is_refused():
    with pytest.raises(InputError, match="No island has the id 'gone'"):
        flat_world(40).island_with_id("gone")


def test_two_materials_cannot_differ_only_in_letter_case():
    world = flat_world(40)
    for replacing in (None, "scrub"):
        with pytest.raises(InputError, match="has 'rock', and 'Rock' differs from it only in letter case"):
            world.with_material(Material(name="Rock"), replacing)
    assert "Rock" in [material.name for material in world.with_material(Material(name="Rock"), "rock").palette]


def test_an_added_islands_material_keeps_its_values_under_a_name_of_its_own():
    source = flat_world(40, material="rock").with_material(Material(name="Rock", spread_m_s=1), "rock")
    world = add_island(flat_world(40), source, name="other")
    material = world.palette[world.island("other").material.value(0, 0)]
    assert (material.name, material.spread_m_s) == ("Rock-2", 1)


def placement_grid(prefab, side, step_m):
    return [
        Placement(name=f"{row}-{column}", prefab=prefab, east_m=70 + column * step_m, south_m=70 + row * step_m)
        for row, column in np.ndindex(side, side)
    ]


@pytest.mark.parametrize(("prefab", "side", "step_m"), [("hay", 142, 0.01), ("hay", 40, 0.1), ("barn", 12, 0.5)])
def test_a_pile_is_refused_with_its_likely_cause(prefab, side, step_m):
    with pytest.raises(InputError, match=r"objects are piled.*the limit is 256.*another unit"):
        place_objects(flat_world(400), placement_grid(prefab, side, step_m))


@pytest.mark.parametrize(("kind", "what"), [("hay", "objects"), ("oak", "plants")])
def test_a_table_in_kilometres_is_refused(kind, what, tmp_path):
    rows = (f"{kind},{column / 100},{row / 100}" for row, column in np.ndindex(40, 40))
    (tmp_path / "km.csv").write_text("\n".join(["prefab,x,z", *rows]))
    with pytest.raises(InputError, match=f"1,600 {what} are piled.*kilometres"):
        import_placements(flat_world(400), tmp_path / "km.csv")


@pytest.mark.parametrize(("prefab", "side", "step_m"), [("hay", 40, 0.25), ("barn", 12, 10)])
def test_close_packed_objects_are_no_pile(prefab, side, step_m):
    assert (
        len(place_objects(flat_world(400), placement_grid(prefab, side, step_m)).island().objects.placements) == side**2
    )


def test_a_saved_pile_opens_and_can_be_mended_but_is_not_burnt(tmp_path):
    world = place_objects(flat_world(400), placement_grid("hay", 1, 0))
    save_world(
        world.with_island(replace(world.island(), objects=IslandObjects(tuple(placement_grid("hay", 20, 0.01))))),
        tmp_path,
    )
    world = remove_objects(open_world(tmp_path), ["0-0"])
    with pytest.raises(InputError, match="399 objects are piled"):
        burn(world, scenario_at((70, 70)))
    (problem,) = check_world(world)
    assert (problem.passed, "399 objects are piled" in problem.message) == (False, True)


def test_a_name_that_two_prefabs_have_is_ambiguous():
    world = edit_prefab(edit_prefab(flat_world(40), "barn", name="Shed"), "store", name="Shed")
    with pytest.raises(InputError, match=r"Several prefabs are called 'shed'\. Give one of their ids: barn, store"):
        remove_prefab(world, "shed")
