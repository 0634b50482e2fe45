"""Random edits on two branches, merged by real git and then settled."""

import os
import random

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.world import open_world
from pyrelago.world.version_control.git.settlement import Settlement
from tests.world.version_control.levels import HARD, differences, is_equal, level, meaning, settle, taking

SEEDS = int(os.environ.get("PYRELAGO_MERGE_SEEDS", "12"))
PLOTS = [(x, z) for x in (80, 240, 512, 800) for z in (120, 512)]
"""Far enough apart that edits on two never meet. Some share a region, and some lie on a seam."""


def edit_of_plot(choices, plot):
    """Return a random edit that keeps within 60 m of a plot's middle."""
    x, z = (middle + choices.uniform(-15, 15) for middle in plot)
    places = [(x, z), (x + choices.uniform(-15, 15), z + 10)]
    amount = choices.randint(1, 9)
    name = f"at {plot}"
    material = choices.choice(["snow", "heather", "rock"])
    species = choices.choice(["oak", "bush", "granite"])
    prefab = choices.choice(["hay", "barn", "wagon"])
    how = choices.choice(["raise", "flatten", "noise"])
    return choices.choice(
        [
            lambda world: api.sculpt(world, how, places, HARD, metres=amount),
            lambda world: api.paint(world, "material", material, places, HARD),
            lambda world: api.paint(world, "flammability", amount / 10, places, HARD),
            lambda world: api.paint(world, "wind", amount, places, HARD),
            lambda world: api.scatter(world, {species: 1}, places, HARD, per_hectare=200, seed=amount),
            lambda world: api.erase_plants(world, places, HARD),
            lambda world: api.place_objects(world, [api.Placement(name=name, prefab=prefab, east_m=x, south_m=z)]),
            lambda world: api.put_marker(world, api.Marker(name, "spawn", x, z)),
            lambda world: api.put_zone(world, api.Zone(name=name, points=places)),
            lambda world: api.lay_path(world, api.Pathway(name=name, points=places, width_m=12)),
            lambda world: api.put_line(world, api.ObjectLine(name=f"fence {name}", prefab="fence", points=places)),
        ]
    )


def edit_of_thing(choices, thing):
    """Return a random edit to one field, or one thing, of the level."""
    amount = choices.randint(1, 9)
    kind, name = thing

    def of_object(world):
        old = next(
            (one for one in world.island().objects.placements if one.id == level().island().objects.by_name[name].id),
            None,
        )
        if old is None:
            return world
        if amount < 3:
            return api.remove_objects(world, [old.name])
        if amount < 5:
            return api.rename_object(world, old.name, f"{name} {amount}")
        return api.move_objects(world, [old.name], east_m=amount, turn_deg=amount)

    def of_material(world):
        old = next((one for one in world.palette if one.name == name), None)
        if old and amount < 5:
            return api.remove_material(world, name, "sand")
        return world.with_material(api.Material(name=name, burn_s=amount)) if old or name == "ash" else world

    def of_road(world):
        value = [(300, 860), (700, 860 + 5 * amount)] if name == "points" else 8 + 2 * amount
        return api.lay_path(world, world.island().paths.by_name["road"].replace(**{name: value}))

    return {
        "object": of_object,
        "material": of_material,
        "road": of_road,
        "setting": lambda world: world.with_settings(**{name: amount}),
        "scenario": lambda world: world.with_scenario(world.scenario("fire").replace(**{name: amount / 10})),
        "island": lambda world: api.rename_island(world, world.islands[1].name, f"far {amount}"),
    }[kind]


THINGS = [
    *(("object", f"hay-{number}") for number in (2, 3, 4)),
    *(("material", name) for name in ("moss", "ash")),
    *(("road", name) for name in ("points", "width_m")),
    *(("setting", name) for name in ("grow_s", "die_s", "systems")),
    *(("scenario", name) for name in ("dryness", "gusts")),
    ("island", "far"),
]


def random_edits(choices, subjects):
    """Return one function that makes several random edits to some of these plots and things."""
    chosen = choices.choices(subjects, k=choices.randint(3, 10))
    edits = [(edit_of_plot if subject in PLOTS else edit_of_thing)(choices, subject) for subject in chosen]

    def apply(world):
        for edit in edits:
            world = edit(world)
        return world

    return apply


@pytest.mark.parametrize("seed", range(SEEDS))
def test_edits_to_different_samples_and_things_merge_to_the_two_in_turn(team, seed):
    choices = random.Random(seed)
    subjects = choices.sample(PLOTS + THINGS, len(PLOTS + THINGS))
    mine, theirs = (random_edits(choices, own) for own in (subjects[::2], subjects[1::2]))
    team.diverge(mine, theirs)
    if not team.merge():
        settle(team)
    assert differences(open_world(team.folder), theirs(mine(level()))) == []


def three_way(base, mine, theirs):
    """Return what a fact must be if I win its conflicts, what if they do, and whether it has any."""
    if all(isinstance(one, np.ndarray) for one in (base, mine, theirs)):
        by_me, by_them, apart = (
            (a != b).reshape(*base.shape[:2], -1).any(2).reshape(*base.shape[:2], *[1] * (base.ndim - 2))
            for a, b in ((base, mine), (base, theirs), (mine, theirs))
        )
        return np.where(by_me, mine, theirs), np.where(by_them, theirs, mine), bool((by_me & by_them & apart).any())
    return theirs if mine == base else mine, mine if theirs == base else theirs, base != mine != theirs != base


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_clash_is_reported_and_no_merge_gives_a_third_result(team, seed):
    choices = random.Random(seed)
    subjects = choices.sample(PLOTS, 2) + choices.sample([thing for thing in THINGS if thing[0] != "road"], 3)
    mine, theirs = random_edits(choices, subjects), random_edits(choices, subjects)
    team.diverge(mine, theirs)
    team.merge()
    settlement = Settlement(team.folder)
    questions = settlement.outcome({}).questions
    versions = [meaning(world) for world in (level(), mine(level()), theirs(level()))]
    keys = {key for facts in versions for key in facts}
    expected = {key: three_way(*(facts.get(key) for facts in versions)) for key in keys}
    in_turn = [theirs(mine(level())), mine(theirs(level()))]
    laid_by_both = {
        key[1]
        for key in keys
        if key[0] in ("modifier", "line") and all(key in facts for facts in versions[1:]) and expected[key][2]
    }
    if not questions:
        merged = settlement.outcome({}).world
        is_in_turn = any(differences(merged, world) == [] for world in in_turn)
        assert is_in_turn or not any(clashes for _, _, clashes in expected.values())
    for index, side in enumerate(("mine", "theirs")):
        facts = meaning(settlement.outcome({question.key: taking(side)(question) for question in questions}).world)
        for key in keys | facts.keys():
            is_laid_again = laid_by_both and key[0] in ("layer", "plant")
            is_piece = key[0] == "object" and any(own.get((*key[:2], "line")) for own in (*versions, facts))
            if is_laid_again or is_piece or key[0] == "order":  # a list that both sides may add to
                continue
            sides = [own.get(key) for own in versions[1:]]
            is_whole_thing = key[0] != "layer" and questions and is_equal(facts.get(key), sides[index])
            assert is_whole_thing or is_equal(facts.get(key), expected[key][index]), (side, key)
