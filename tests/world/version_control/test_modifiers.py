"""Merging and comparing modifiers, through real git."""

import json
import re
import shutil
from functools import cache, reduce

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.world import open_world
from pyrelago.world.version_control.diff.compare import compare_worlds
from pyrelago.world.version_control.git.revisions import open_revision
from pyrelago.world.version_control.git.settlement import Settlement
from tests.commands import pyrelago
from tests.git import Team
from tests.support import ROOT, edit_json, world_of
from tests.world.version_control.levels import HARD, differences, raising, settle, taking

OLD = ROOT / "tests/data/format-9-paths"


@cache
def strip():
    """Return two regions of rolling grass with a road, a barn on a pad, a fence and two empty layers."""
    z, x = np.indices((24, 128))
    world = world_of(z.shape, 8, height=20 + 3 * np.sin(x / 4) + 2 * np.cos(z / 3))
    world = api.lay_path(world, api.Pathway(name="road", points=[(20, 20), (300, 30)], width_m=16))
    world = api.place_objects(world, [api.Placement(name="barn", prefab="barn", east_m=400, south_m=80)])
    world = api.settle_object(world, "barn")
    world = api.put_line(world, api.ObjectLine(name="pen", prefab="fence", points=[(700, 100), (712, 104)]))
    return api.put_modifier(api.put_modifier(world, api.SculptLayer(name="dunes")), api.PaintLayer(name="dust"))


@pytest.fixture(scope="module")
def _strips_commit(tmp_path_factory):
    return Team(tmp_path_factory.mktemp("strip"), strip()).top


@pytest.fixture
def team(_strips_commit, tmp_path):
    return Team(shutil.copytree(_strips_commit, tmp_path / "team"))


def editing(name, **changes):
    return lambda world: api.put_modifier(world, world.island().stack.named(name).replace(**changes), replacing=name)


def adding(modifier):
    return lambda world: api.put_modifier(world, modifier)


def removing(name):
    return lambda world: api.remove_modifier(world, name)


def reordering(name, index):
    return lambda world: api.reorder_modifier(world, name, index)


def heaping(x):
    return lambda world: api.sculpt(world, "raise", [(x, 150)], HARD, metres=2, on="dunes")


def dusting(material, x):
    return lambda world: api.paint(world, "material", material, [(x, 150)], HARD, on="dust")


def without_barn(world):
    return api.remove_objects(world, ["barn"])


MOVED_ROAD = editing("road", points=[(20, 100), (300, 120)])
BY_GIT_ALONE = {
    "a road moved and the ground under it sculpted": (MOVED_ROAD, raising(150)),
    "two new modifiers": (
        adding(api.Pathway(name="lane", points=[(90, 5), (90, 180)])),
        adding(api.Stamp(name="hill", east_m=90, south_m=90, width_m=150, depth_m=150)),
    ),
    "two reordered": (reordering("road", -1), reordering("dust", 0)),
    "strokes in neighbouring regions of one layer": (heaping(100), heaping(600)),
}
BY_PYRELAGO = {
    "strokes in one region of one layer": (heaping(100), heaping(200)),
    "two paints on one layer": (dusting("snow", 100), dusting("dry-grass", 200)),
    "a road switched off and moved": (editing("road", enabled=False), MOVED_ROAD),
    "plants spared by both": (editing("road", spared=[(30, 20), (50, 20)]), editing("road", spared=[(50, 20)])),
    "a road moved under a fence and widened": (
        editing("road", points=[(600, 80), (800, 90)]),
        editing("road", width_m=60),
    ),
}


@pytest.mark.parametrize("case", BY_GIT_ALONE | BY_PYRELAGO)
def test_edits_to_modifiers_merge_without_a_question(team, case):
    mine, theirs = (BY_GIT_ALONE | BY_PYRELAGO)[case]
    team.diverge(mine, theirs)
    assert team.merge() == (case in BY_GIT_ALONE)
    if case in BY_PYRELAGO:
        settle(team)
    merged = open_world(team.folder)
    assert differences(merged, mine(theirs(strip()))) == []
    assert merged.find_damaged_files() == []


CONFLICTS = {
    "a painted layer removed": (removing("dunes"), heaping(100), "Mine removed the sculpt layer 'dunes', and theirs"),
    "the first material and another": (
        dusting("snow", 100),
        dusting("dry-grass", 100),
        "Both sides changed the paint layer 'dust' differently over [0-9,]+ m² near (9|10)",
    ),
    "one modifier reordered": (
        reordering("dust", 0),
        reordering("dust", 1),
        "moved the paint layer 'dust' in the list",
    ),
    "a building with a pad": (
        without_barn,
        lambda world: api.move_objects(world, ["barn"], east_m=20),
        "Mine removed the object 'barn'",
    ),
    "a pad's building": (without_barn, editing("barn pad", bank_m=20), "Mine removed the pad 'barn pad' near 400, 80"),
}


@pytest.mark.parametrize("case", CONFLICTS)
def test_a_conflict_over_a_modifier_is_one_question_whose_answers_give_the_two_sides(team, case):
    mine, theirs, message = CONFLICTS[case]
    team.diverge(mine, theirs)
    assert not team.merge()
    outcome = Settlement(team.folder).outcome({})
    (question,) = outcome.questions
    assert re.search(message, question.message)
    assert differences(outcome.world, mine(strip())) == []
    settle(team, taking("theirs"))
    assert differences(open_world(team.folder), theirs(strip())) == []


def test_a_raster_that_was_not_committed_is_not_merged_away(team):
    team.git("checkout", "-b", "theirs")
    team.save(lambda world: editing("road", width_m=9)(heaping(100)(world)))
    team.git("commit", "--all", "--message", "without the new file")
    team.git("clean", "--force")
    team.git("checkout", "main")
    team.save(editing("road", bank_m=9))
    team.commit()
    assert not team.merge()
    with pytest.raises(api.InputError, match=r"dunes\.sculpted\.0_0\.npy\.zst is missing"):
        settle(team)


OLD_EDITS = {
    "moved": editing("track", points=[(40, 150), (200, 40)]),
    "added": lambda world: reordering("spur", 5)(
        api.lay_path(world, api.Pathway(name="spur", points=[(250, 40), (330, 150)], width_m=10))
    ),
}
"""What the last version that wrote format 9 did to make each folder of changed files."""


@pytest.mark.parametrize(("theirs", "mine"), [("added", None), ("moved", None), ("added", "moved")])
def test_a_branch_of_format_9_is_compared_and_merged_with_no_scar(tmp_path, theirs, mine):
    team = Team(tmp_path)
    shutil.copytree(OLD / "world", team.folder)
    team.commit()
    team.git("checkout", "-b", "theirs")
    shutil.copytree(OLD / theirs, team.folder, copy_function=shutil.copy, dirs_exist_ok=True)
    team.commit()
    team.git("checkout", "main")
    my_edit = OLD_EDITS[mine] if mine else removing("Cross Lane")
    if mine:
        shutil.copytree(OLD / mine, team.folder, copy_function=shutil.copy, dirs_exist_ok=True)
    else:
        team.save(my_edit)
    team.commit()
    base = open_revision(team.folder, "HEAD~")
    assert [change.kind for change in compare_worlds(base, open_world(team.folder))] == ["path"]
    assert not team.merge()
    settle(team)
    team.git("commit", "--no-edit")
    assert team.changed_paths() == []
    assert differences(open_world(team.folder), my_edit(OLD_EDITS[theirs](base))) == []


def test_files_of_format_9_that_disagree_are_repaired_and_upgraded(tmp_path):
    team = Team(tmp_path)
    shutil.copytree(OLD / "world", team.folder)
    edit_json(team.folder / "islands/island/paths/track.json", name="road")
    (question,) = settle(team, taking("mine"))
    assert "Two paths are called 'road'" in question.message
    merged, original = (open_world(folder).island() for folder in (team.folder, OLD / "world"))
    assert np.array_equal(merged.base.height.read(), original.base.height.read())


def test_a_diff_names_each_change_to_a_modifier_apart_from_those_to_the_base():
    edits = (
        *(
            MOVED_ROAD,
            dusting("snow", 200),
            editing("dust", enabled=False),
            editing("barn pad", bank_m=9),
            reordering("road", -1),
        ),
        *(adding(api.Stamp(name="hill", east_m=90, south_m=90)), heaping(100), raising(900)),
    )
    changes = compare_worlds(strip(), reduce(lambda world, edit: edit(world), edits, strip()))
    json.dumps([change.details for change in changes])
    assert [re.sub(" over .*", "", change.text) for change in changes] == [
        "Ground raised by up to 4 m",
        "Pad 'barn pad' changed near 400, 80: bank from 6 to 9 m",
        "Paint layer 'dust' switched off near 252, 92",
        "Path 'road' changed near 300, 120: points",
        "Stamp 'hill' added near 90, 90",
        "Path 'road' reordered: now above 'dust'",
        "Sculpt layer 'dunes': ground raised by up to 2 m",
        "Paint layer 'dust': painted or erased",
    ]
    assert [round(change.place[0], -1) for change in changes[-2:]] == [100, 200]
    assert [change.text for change in compare_worlds(strip(), without_barn(strip()))] == [
        "Object 'barn' removed near 400, 80"
    ]


def test_info_lists_the_modifiers(team):
    edit_json(team.folder / "islands/island/modifiers/dust.json", enabled=False)
    listed = "Modifiers: road (path), dunes (sculpt layer), dust (paint layer, off)\n  Pads: 1\n"
    assert listed in pyrelago("info", team.folder).stdout
