"""Merges that git has stopped in its less usual ways, and repositories of less usual shapes."""

import shutil

import pytest

import pyrelago.world as api
from pyrelago.world import InputError, open_world
from pyrelago.world.version_control.git.settlement import Settlement
from tests.git import Team
from tests.world.version_control.levels import differences, level, raising, settle, taking


def assert_raised_at(team, *places):
    expected = level()
    for x in places:
        expected = raising(x)(expected)
    assert differences(open_world(team.folder), expected) == []


def test_a_stash_that_is_popped_onto_staged_work_keeps_both(team):
    team.save(raising(80))
    team.git("stash")
    team.save(raising(200))
    team.git("add", "--all")
    assert team.git("stash", "pop", check=False).returncode
    settle(team)
    assert_raised_at(team, 80, 200)


def test_an_older_stash_is_still_mine_and_is_the_one_to_drop(team):
    for edit in (raising(80, metres=2), raising(300)):
        team.save(edit)
        team.git("stash")
    team.save(raising(80, metres=9))
    team.commit()
    assert team.git("stash", "pop", "1", check=False).returncode
    next_step = Settlement(team.folder).next_step
    settle(team, taking("mine"))
    assert differences(open_world(team.folder), raising(80, metres=2)(level())) == []
    team.git(*next_step.split()[1:])
    team.git("reset", "--hard", "HEAD^")
    team.git("stash", "pop")
    assert_raised_at(team, 300)


def test_staged_work_that_git_takes_for_renamed_is_refused_and_not_dropped(team):
    hay = level().island().objects.by_name["hay-2"]
    team.save(lambda world: api.place_objects(api.remove_objects(world, ["hay-2"]), [hay.replace(name="hay-9", id="")]))
    team.git("add", "--all")
    team.git("stash")
    team.save(lambda world: api.place_objects(world, [hay.replace(turn_deg=9)]))
    team.git("add", "--all")
    assert team.git("stash", "pop", check=False).returncode
    with pytest.raises(InputError, match="Git has moved another file"):
        Settlement(team.folder)


def test_a_merge_of_several_branches_keeps_the_last_ones_work(team):
    team.git("checkout", "-b", "third")
    team.save(raising(900))
    team.commit()
    team.git("checkout", "main")
    team.diverge(raising(80), raising(200))
    assert team.git("merge", "third", "theirs", check=False).returncode
    settle(team)
    assert_raised_at(team, 80, 200, 900)


def test_a_merge_commit_is_picked_against_the_parent_that_was_named(team):
    team.git("branch", "release")
    team.diverge(raising(80), raising(200))
    team.merge()
    settle(team)
    team.commit()
    team.git("checkout", "release")
    team.save(raising(300))
    team.commit()
    assert team.git("cherry-pick", "--mainline=2", "main", check=False).returncode
    settle(team)
    assert_raised_at(team, 80, 300)


def test_conflicts_that_leave_no_note_in_gits_folder_still_keep_the_world_from_opening(team):
    team.diverge(raising(900), lambda world: raising(200)(raising(80, metres=9)(world)))
    team.save(raising(80))
    team.git("checkout", "--merge", "theirs")
    with pytest.raises(InputError, match="Git has stopped with conflicts"):
        open_world(team.folder)
    assert len(settle(team, taking("mine"))) == 1
    assert_raised_at(team, 80, 200)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_a_new_thing_stays_on_its_island_though_git_takes_its_folder_for_moved(team, operation):
    def move_the_marker(world):
        marker = world.island().marker("start")
        return api.put_marker(api.remove_marker(world, "start"), marker, island="far")

    def add_a_marker(world):
        return api.put_marker(world, api.Marker("exit", "spawn", 90, 90))

    team.diverge(move_the_marker, add_a_marker)
    assert team.git(operation, "theirs", check=False).returncode
    settle(team)
    assert differences(open_world(team.folder), move_the_marker(add_a_marker(level()))) == []


@pytest.mark.parametrize("place", ["top", "worktree"])
def test_a_world_merges_at_the_top_of_a_repository_and_in_a_linked_worktree(tmp_path, monkeypatch, place):
    team = Team(tmp_path / "île au trésor")
    team.folder = team.top if place == "top" else team.top / "niveaux/rivière 島"
    api.save_world(level(), team.folder)
    assert Settlement(team.folder).outcome({}).questions == []
    team.commit()
    if place == "worktree":
        team.git("checkout", "--detach")
        team.git("worktree", "add", tmp_path / "linked", "main")
        team.folder = tmp_path / "linked" / team.folder.relative_to(team.top)
        team.top = tmp_path / "linked"
    team.diverge(raising(80), raising(200))
    assert not team.merge()
    with monkeypatch.context() as without_git:
        without_git.setattr(shutil, "which", lambda name: None)
        with pytest.raises(InputError, match=r"in the middle of a merge.*none on the PATH"):
            open_world(team.folder)
    settle(team)
    team.git("commit", "--no-edit")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert_raised_at(team, 80, 200)
