"""Settling what a stopped merge has left."""

import json
import re
import shutil

import pytest

import pyrelago.world as api
from pyrelago.world import InputError, open_world
from pyrelago.world.version_control.git.settlement import Settlement
from tests.commands import pyrelago
from tests.git import Team
from tests.support import ROOT, edit_json, files_in, plants_of
from tests.world.version_control.levels import HARD, differences, level, meaning, raising, settle, taking


def painting(material, *places):
    return lambda world: api.paint(world, "material", material, places, HARD)


def planting(species, x):
    return lambda world: api.scatter(world, {species: 1}, [(x, 60)], api.Brush(size_m=30), per_hectare=400)


def changed(record, changes):
    """Return a record with new values, each of which may be a function of the old one."""
    values = {name: new(getattr(record, name)) if callable(new) else new for name, new in changes.items()}
    return record.replace(**values)


def editing_scenario(**changes):
    def edit(world):
        old = world.scenario("fire")
        return world.with_scenario(changed(old, changes), "fire")

    return edit


def editing_hay(**changes):
    return lambda world: api.place_objects(world, [changed(world.island().objects.by_name["hay-2"], changes)])


def editing_road(**changes):
    def edit(world):
        (road,) = world.island().paths.pathways
        return api.lay_path(world, road.replace(**changes), replacing=road.name)

    return edit


def editing_pen(**changes):
    return lambda world: api.put_line(world, world.island().line("pen").replace(**changes))


def with_ignition(x):
    return editing_scenario(ignitions=lambda old: [*old, api.Ignition(x=x, z=9)])


NEW_ROAD = [(300, 300), (700, 340)]
MERGED_WITHOUT_A_QUESTION = {
    "wind and wind": (
        lambda world: api.paint(world, "wind", 5, [(40, 40), (90, 40)], HARD),
        lambda world: api.paint(world, "wind", 9, [(40, 140), (40, 190)], HARD),
    ),
    "paints": (painting("snow", (40, 40)), painting("heather", (140, 40))),
    "paint over a removed material": (
        lambda world: api.remove_material(world, "moss", "heather"),
        painting("snow", (200, 900), (200, 1000)),
    ),
    "fields of an object": (
        editing_hay(east_m=9, properties=lambda old: {**old, "a": 1}),
        editing_hay(turn_deg=40, properties=lambda old: {**old, "b": True}),
    ),
    "a rename and a move": (lambda world: api.rename_object(world, "hay-2", "rick"), editing_hay(south_m=3)),
    "neighbouring settings": (lambda world: world.with_settings(grow_s=5), lambda world: world.with_settings(die_s=6)),
    "new ignitions": (with_ignition(5), with_ignition(7)),
    "one ignition removed and the next delayed": (
        editing_scenario(ignitions=lambda old: old[1:]),
        editing_scenario(ignitions=lambda old: [*old[:-1], old[-1].replace(time_s=8)]),
    ),
    "a renamed scenario": (editing_scenario(name="blaze"), editing_scenario(dryness=2)),
    "a road moved and widened": (editing_road(points=NEW_ROAD), editing_road(width_m=30)),
    "a road moved and renamed": (editing_road(points=NEW_ROAD), editing_road(name="lane")),
    "a fence lengthened and flipped": (editing_pen(points=[(800, 720), (830, 724)]), editing_pen(flipped=True)),
    "a fence moved and its ground raised": (editing_pen(points=[(800, 720), (830, 724)]), raising(800, 700)),
    "a fence removed and its ground raised": (lambda world: api.remove_line(world, "pen"), raising(800, 700)),
}


@pytest.mark.parametrize("case", MERGED_WITHOUT_A_QUESTION)
def test_edits_in_one_file_merge_without_a_question(team, case):
    mine, theirs = MERGED_WITHOUT_A_QUESTION[case]
    team.diverge(mine, theirs)
    assert not team.merge()
    settle(team)
    team.git("commit", "--no-edit")
    assert team.changed_paths() == []
    in_turn = theirs(mine(level())) if case == "new ignitions" else mine(theirs(level()))
    assert differences(open_world(team.folder), in_turn) == []


def test_plants_that_both_sides_add_to_one_chunk_are_all_kept(team):
    sides = planting("oak", 30), planting("pine", 90)
    team.diverge(*sides)
    assert not team.merge()
    settle(team)
    assert meaning(open_world(team.folder)).keys() == {key for edit in sides for key in meaning(edit(level()))}


CONFLICTS = {
    "ground across a seam": (
        raising(512, metres=4, size_m=40),
        raising(512, metres=9, size_m=40),
        "Both sides sculpted the ground differently over [0-9,]+ m² near 5",
    ),
    "plants": (
        planting("oak", 30),
        planting("pine", 30),
        "Both sides changed the plants differently in [0-9]+ spots near [23]",
    ),
    "a position": (
        editing_hay(east_m=9, south_m=7),
        editing_hay(east_m=3),
        "the object 'hay-2' near 9, 7 on 'island': its position",
    ),
    "a type": (editing_hay(properties={"a": 1}), editing_hay(properties={"a": True}), "its property 'a'"),
    "a removal": (
        lambda world: api.remove_objects(world, ["hay-2"]),
        editing_hay(turn_deg=9),
        "Mine removed the object 'hay-2' .*and theirs changed it",
    ),
    "settings that do not fit": (
        lambda world: world.with_settings(near_m=25),
        lambda world: world.with_settings(middle_m=20),
        "changes to the settings do not fit together",
    ),
    "a road": (
        editing_road(points=NEW_ROAD),
        editing_road(points=[(300, 500), (700, 400)]),
        "the path 'road' .*its points",
    ),
    "a removed road": (
        lambda world: api.remove_path(world, "road"),
        editing_road(points=NEW_ROAD),
        "Mine removed the path 'road'",
    ),
    "a removed fence": (
        editing_pen(points=[(800, 720), (830, 724)]),
        lambda world: api.remove_line(world, "pen"),
        "Theirs removed the line 'pen'",
    ),
    "an island": (
        lambda world: api.remove_island(world, "far"),
        lambda world: api.sculpt(world, "raise", [(1400, 9)], island="far"),
        "Mine removed and theirs changed the island 'far'",
    ),
    "new scenarios of one name": (
        lambda world: world.with_scenario(api.Scenario(name="dusk", seed=1)),
        lambda world: world.with_scenario(api.Scenario(name="dusk", gusts=1)),
        "different versions of the scenario 'dusk'",
    ),
}


@pytest.mark.parametrize("case", CONFLICTS)
def test_a_conflict_is_one_question_whose_answers_give_the_two_sides(team, case):
    mine, theirs, message = CONFLICTS[case]
    team.diverge(mine, theirs)
    assert not team.merge()
    before = files_in(team.folder)
    settlement = Settlement(team.folder)
    (question,) = settlement.outcome({}).questions
    assert re.search(message, question.message)
    if case != "plants":
        assert differences(settlement.outcome({question.key: "mine"}).world, mine(level())) == []
    assert files_in(team.folder) == before
    settle(team, taking("theirs"))
    if case == "plants":
        assert set(plants_of(theirs(level()))[["x", "z", "turn"]].tolist()) <= set(
            plants_of(open_world(team.folder))[["x", "z", "turn"]].tolist()
        )
    else:
        assert differences(open_world(team.folder), theirs(level())) == []


def test_a_rule_never_comes_to_mean_another_guard(team):
    guards = [api.Guard(route=[(x, 9)]) for x in (10, 20, 30)]
    team.save(editing_scenario(guards=guards))
    team.commit()
    team.diverge(
        lambda world: world.with_scenario(world.scenario("fire").without_guards([0])),
        editing_scenario(rules=lambda old: [*old, api.Survives(place="Guard 2")]),
    )
    assert not team.merge()
    (question,) = settle(team, taking("theirs"))
    assert "its guards and rules" in question.message
    assert open_world(team.folder).scenario("fire").guards == tuple(guards)


def test_a_wind_key_that_both_sides_move_in_time_stays_one_key(team):
    def first_key(**changes):
        return editing_scenario(wind_keys=lambda old: [old[0].replace(**changes), old[1]])

    team.save(editing_scenario(wind_keys=[{"time_s": 60, "speed_m_s": 3}, {"time_s": 90, "speed_m_s": 5}]))
    team.commit()
    team.diverge(first_key(time_s=70), first_key(time_s=120))
    assert not team.merge()
    (question,) = settle(team, taking("theirs"))
    assert "its wind keys[60.0] time" in question.message
    keys = open_world(team.folder).scenario("fire").wind_keys
    assert [(key.time_s, key.speed_m_s) for key in keys] == [(90, 5), (120, 3)]


def test_a_new_rule_stays_with_its_object_though_the_other_side_gives_the_name_to_another(team):
    def pass_the_name_on(world):
        world = api.rename_object(api.rename_object(world, "hay-1", "rick"), "hay-3", "hay-1")
        return editing_scenario(ignitions=lambda old: [*old, api.Ignition(on="hay-1")])(world)

    with_rule = editing_scenario(rules=lambda old: [*old, api.Survives(place="hay-1")])
    team.diverge(pass_the_name_on, with_rule)
    assert not team.merge()
    settle(team)
    assert differences(open_world(team.folder), pass_the_name_on(with_rule(level()))) == []


def test_new_scenarios_that_read_alike_and_light_different_objects_conflict(team):
    def lighting(name):
        dusk = api.Scenario(name="dusk", ignitions=[api.Ignition(on="rick")])
        return lambda world: api.rename_object(world, name, "rick").with_scenario(dusk)

    team.diverge(lighting("hay-2"), lighting("hay-3"))
    assert not team.merge()
    assert "different versions of the scenario 'dusk'" in settle(team, taking("theirs"))[0].message
    assert round(open_world(team.folder).scenario("dusk").ignitions[0].x, -2) == 700


def test_a_numbered_answer_goes_to_one_repair_though_a_conflicts_answer_renumbers_them(team):
    def side(marker_name, hay_name):
        def edit(world):
            world = api.put_marker(world, world.island().marker("start").replace(name=marker_name), replacing="start")
            return api.rename_object(world, hay_name, "rick")

        return edit

    with_gate = api.Marker("gate", "spawn", 5, 5)
    team.diverge(lambda world: api.put_marker(side("door", "hay-2")(world), with_gate), side("gate", "hay-3"))
    assert not team.merge()
    report = json.loads(pyrelago("merge", team.folder, "--theirs", "--choose", "2=b", "--json", status=1).stdout)
    assert [one["answer"] for one in report["questions"]] == ["theirs", "b", None]


def test_the_command_merges_two_strokes_20_m_apart(tmp_path):
    team = Team(tmp_path, world := api.flat_world(200))
    team.diverge(raising(80), raising(100))
    assert not team.merge()
    assert "Run `pyrelago merge" in pyrelago("info", team.folder, status=2).stderr
    assert "Go on with `git commit`" in pyrelago("merge", team.folder).stdout
    team.git("commit", "--no-edit")
    assert differences(open_world(team.folder), raising(80)(raising(100)(world))) == []
    assert "nothing to merge" in pyrelago("merge", team.folder).stdout


def test_the_command_lists_conflicts_drops_nothing_and_takes_an_answer_for_each(team):
    def strokes(metres, own_x):
        return lambda world: raising(own_x)(raising(60, metres=metres)(raising(400, metres=metres)(world)))

    team.diverge(strokes(2, 200), strokes(5, 300))
    assert not team.merge()
    listed = pyrelago("merge", team.folder, status=1).stdout
    assert "2. Conflict: Both sides sculpted the ground differently over" in listed
    report = json.loads(pyrelago("merge", team.folder, "--choose", "1=theirs", "--json", status=1).stdout)
    assert [(one["answer"], one["island"], round(one["place"][0], -2)) for one in report["questions"]] == [
        ("theirs", "island", 100),
        (None, "island", 400),
    ]
    assert "no answer 'both'" in pyrelago("merge", team.folder, "--choose", "1=both", status=2).stderr
    assert "names no question" in pyrelago("merge", team.folder, "--mine", "--choose", "3=mine", status=2).stderr
    careless = Team(shutil.copytree(team.top, team.top.with_name("careless")))
    careless.commit()
    assert differences(open_world(careless.folder), raising(300)(strokes(2, 200)(level()))) == []
    pyrelago("merge", team.folder, "--choose", "1=theirs", "--mine")
    expected = raising(200)(raising(300)(raising(60, metres=5)(raising(400, metres=2)(level()))))
    assert differences(open_world(team.folder), expected) == []


def stop_at(team, operation):
    """Have git stop between my commit, or my stash, and their commit."""
    if operation == "stash":
        team.git("reset", "HEAD^")
        team.git("stash")
        team.git("merge", "theirs")
    arguments = {"squash": ("merge", "--squash", "theirs"), "stash": ("stash", "pop")}.get(
        operation, (operation, "theirs")
    )
    assert team.git(*arguments, check=False).returncode


@pytest.mark.parametrize("operation", ["rebase", "cherry-pick", "squash", "stash"])
def test_mine_is_my_own_work_whatever_git_was_doing(team, operation):
    team.diverge(
        lambda world: raising(80)(editing_road(width_m=30)(editing_hay(fuel=2)(world))),
        lambda world: raising(200)(editing_road(points=NEW_ROAD)(editing_hay(fuel=3)(world))),
    )
    stop_at(team, operation)
    next_step = Settlement(team.folder).next_step
    assert len(settle(team, taking("mine"))) == 1
    team.git(*next_step.split()[1:])
    expected = raising(80)(raising(200)(editing_road(width_m=30, points=NEW_ROAD)(editing_hay(fuel=2)(level()))))
    assert differences(open_world(team.folder), expected) == []


def test_a_conflict_of_which_git_has_kept_no_note_is_merged_from_the_index(team):
    team.diverge(raising(80), raising(200))
    assert not team.merge()
    (team.top / ".git/MERGE_HEAD").unlink()
    settle(team)
    assert differences(open_world(team.folder), raising(80)(raising(200)(level()))) == []


def test_what_was_settled_by_hand_or_not_yet_committed_is_kept(team):
    team.diverge(
        lambda world: editing_scenario(seed=1)(editing_hay(fuel=2)(raising(80)(world))),
        lambda world: editing_scenario(seed=2)(editing_hay(fuel=3)(raising(200)(world))),
    )
    team.save(painting("snow", (900, 100)))
    assert not team.merge()
    team.git("checkout", "--theirs", "level/scenarios/fire.json")
    team.git("add", "level/scenarios/fire.json")
    edit_json(team.folder / f"islands/island/objects/{level().island().objects.by_name['hay-2'].id}.json", fuel=7)
    settle(team)
    team.git("commit", "--no-edit")
    assert team.changed_paths() == ["islands/island/material/0_1.npy.zst"]
    expected = painting("snow", (900, 100))(
        editing_scenario(seed=2)(editing_hay(fuel=7)(raising(80)(raising(200)(level()))))
    )
    assert differences(open_world(team.folder), expected) == []


def test_a_removal_that_git_takes_for_a_rename_is_still_asked_about(team):
    def swap(world):
        return api.place_objects(
            api.remove_objects(world, ["hay-2"]), [world.island().objects.by_name["hay-2"].replace(name="hay-9", id="")]
        )

    team.diverge(swap, editing_hay(south_m=3))
    assert not team.merge()
    assert len(settle(team, taking("theirs"))) == 1
    assert {
        name: one.south_m
        for name, one in open_world(team.folder).island().objects.by_name.items()
        if name in ("hay-2", "hay-9")
    } == {"hay-2": 3, "hay-9": 780}


def test_branches_that_have_each_merged_the_other_merge_again(team):
    team.diverge(raising(80), raising(200))
    first = team.git("rev-parse", "HEAD").stdout.strip()
    for branch, other, x in (("main", "theirs", 80), ("theirs", first, 200)):
        team.git("checkout", branch)
        team.git("merge", other, check=False)
        settle(team)
        team.save(raising(x))
        team.commit()
    team.git("checkout", "main")
    assert not team.merge()
    settle(team)
    assert differences(open_world(team.folder), raising(80)(raising(80)(raising(200)(raising(200)(level()))))) == []


def test_conflict_markers_that_were_committed_say_what_to_run_and_are_settled_by_it(team):
    team.diverge(lambda world: world.with_settings(grow_s=5, systems=9), lambda world: world.with_settings(grow_s=6))
    assert not team.merge()
    team.commit()
    with pytest.raises(InputError, match=r"world.json has a merge conflict at line \d+\. Run `pyrelago merge`"):
        open_world(team.folder)
    (question,) = settle(team, taking("theirs"))
    assert [option.label for option in question.options] == ["fire grow 5 s", "fire grow 6 s"]
    assert differences(open_world(team.folder), level().with_settings(grow_s=6, systems=9)) == []


def test_committed_markers_that_show_the_base_are_merged_field_by_field(team):
    team.git("config", "merge.conflictStyle", "diff3")
    team.diverge(lambda world: world.with_settings(grow_s=5), lambda world: world.with_settings(die_s=6))
    assert not team.merge()
    team.commit()
    settle(team)
    assert differences(open_world(team.folder), level().with_settings(grow_s=5, die_s=6)) == []


@pytest.mark.parametrize("upgraded", ["both", "mine", "neither"])
def test_branches_from_before_the_upgrade_merge_and_what_one_removed_stays_removed(tmp_path, upgraded):
    team = Team(tmp_path)
    shutil.copytree(ROOT / "tests/data/format-8", team.folder)
    team.commit()
    base = open_world(ROOT / "tests/data/format-8")

    def by_hand(**changes):
        edit_json(team.folder / "world.json", **changes)
        team.commit()

    team.git("checkout", "-b", "theirs")
    if upgraded == "both":
        team.save(lambda world: world.with_settings(gpu_gb=3))
        team.commit()
    else:
        by_hand(budgets={"gpu_gb": 3})
    team.git("checkout", "main")
    if upgraded == "neither":
        by_hand(scenarios=[])
    else:
        team.save(lambda world: world.without_scenario("old"))
        team.commit()
    assert not team.merge()
    settle(team)
    team.git("commit", "--no-edit")
    assert team.changed_paths() == []
    assert differences(open_world(team.folder), base.without_scenario("old").with_settings(gpu_gb=3)) == []


def test_a_folder_that_changes_while_the_questions_are_open_is_not_written_over(team):
    team.diverge(raising(80), raising(200))
    assert not team.merge()
    settlement = Settlement(team.folder)
    outcome = settlement.outcome({})
    team.git("merge", "--abort")
    with pytest.raises(InputError, match="has been changed since this merge was worked out"):
        settlement.finish(outcome)
    assert team.changed_paths() == []


@pytest.mark.parametrize("lfs", [False, True])
def test_as_gits_driver_it_leaves_only_true_conflicts(team, lfs):
    if lfs:
        if not shutil.which("git-lfs"):
            pytest.skip("Git LFS is not installed")
        team.git("lfs", "install", "--local", "--skip-repo")
        team.git("lfs", "track", "*.npy.zst", "*.glb")
        team.git("add", "--renormalize", ".")
        team.commit()
    for _ in range(2):
        pyrelago("merge", team.folder, "--install")
    team.diverge(raising(80), raising(200))
    assert team.merge()
    assert (
        team.git("show", "HEAD:level/islands/island/height/0_0.npy.zst", text=False).stdout.startswith(b"version")
        == lfs
    )
    team.diverge(
        lambda world: raising(300)(raising(400, metres=1)(world)),
        lambda world: raising(340)(raising(400, metres=2)(world)),
    )
    assert not team.merge()
    assert len(settle(team, taking("theirs"))) == 1
    expected = raising(400, metres=2)(level())
    for x in (80, 200, 300, 340):
        expected = raising(x)(expected)
    assert differences(open_world(team.folder), expected) == []


def test_a_file_that_git_drops_without_marking_it_is_still_asked_about(team):
    ash = api.Material(name="ash")
    team.diverge(
        lambda world: raising(80)(world).with_material(ash).with_material(api.Material(name="snow", burn_s=7)),
        lambda world: api.remove_material(raising(200)(world).with_material(ash), "snow", "rock"),
    )
    assert not team.merge()
    (question,) = settle(team, taking("mine"))
    assert question.message == "Theirs removed the material 'snow', and mine changed it."
    assert [(one.name, one.burn_s) for one in open_world(team.folder).palette if one.name in ("snow", "ash")] == [
        ("snow", 7),
        ("ash", 10),
    ]
