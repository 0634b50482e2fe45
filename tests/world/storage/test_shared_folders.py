"""Several programs, and several worlds, that use one folder."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np
import pytest

from pyrelago.world import (
    InputError,
    Zone,
    add_island,
    flat_world,
    open_world,
    paint,
    put_zone,
    save_world,
    scatter,
    sculpt,
)
from pyrelago.world.storage.backup import save_copy
from pyrelago.world.storage.folder import locks
from pyrelago.world.storage.save import unload_saved_regions
from tests.commands import pyrelago
from tests.support import (
    ROOT,
    edit_json,
    files_in,
    replace_in_files,
    rough_world,
    scenario_at,
    with_plants,
    world_contents,
    world_of,
)


def import_a_firebreak(folder):
    np.save(folder.with_name("break.npy"), np.zeros((4, 4)))
    pyrelago("import", folder, "flammability", folder.with_name("break.npy"))


@pytest.mark.parametrize("was_read", [True, False])
def test_a_save_over_another_programs_change_is_refused_and_loses_nothing(tmp_path, was_read):
    save_world(world := flat_world(40), folder := tmp_path / "world")
    edited = (open_world(folder) if was_read else world).with_scenario(scenario_at((1, 1)))
    import_a_firebreak(folder)
    theirs = files_in(folder)
    with pytest.raises(InputError, match="has been changed since this world was read"):
        save_world(edited, folder)
    assert files_in(folder) == theirs
    save_world(edited, folder, overwrite=True)
    assert open_world(folder).scenarios == edited.scenarios


@pytest.mark.parametrize("by_another_program", [True, False])
def test_a_later_save_by_this_program_does_not_excuse_a_stale_one(tmp_path, by_another_program):
    save_world(stale := flat_world(40), folder := tmp_path / "world")
    if by_another_program:
        import_a_firebreak(folder)
    save_world(open_world(folder).with_scenario(scenario_at((1, 1))), folder)
    with pytest.raises(InputError, match="has been changed"):
        save_world(stale, folder)


def test_of_two_worlds_read_from_one_folder_the_second_save_is_refused_by_any_of_its_names(tmp_path):
    save_world(flat_world(40), folder := tmp_path / "world")
    (tmp_path / "link").symlink_to(folder)
    first = open_world(folder)
    second = open_world(folder)
    save_world(sculpt(first, "raise", [(9, 9)]), folder)
    for name in (folder, folder / "world.json", tmp_path / "link"):
        with pytest.raises(InputError, match="has been changed"):
            save_world(add_island(second, flat_world(40)), name)


def test_a_worlds_own_saves_and_a_new_world_go_over_a_folder(tmp_path):
    first = flat_world(40)
    second = flat_world(60)
    folder = tmp_path / "world"
    for world in (first, second, first):
        save_world(world, folder)
    opened = open_world(folder)
    for world in (sculpt(opened, "raise", [(9, 9)]), opened, opened.with_scenario(scenario_at((1, 1)))):
        save_world(world, folder)
    import_a_firebreak(folder)
    save_world(new := flat_world(80), folder)
    assert world_contents(open_world(folder)) == world_contents(new)


@pytest.mark.parametrize("was_read", [True, False])
def test_a_world_does_not_come_to_depend_on_a_folder_that_it_or_its_edit_is_saved_to(tmp_path, was_read):
    save_world(with_plants(rough_world(0), 50), tmp_path / "first")
    expected = world_contents(open_world(shutil.copytree(tmp_path / "first", tmp_path / "expected")))
    original = open_world(tmp_path / "first") if was_read else with_plants(rough_world(0), 50)
    save_world(original.with_scenario(scenario_at((1, 1))), tmp_path / "other")
    shutil.rmtree(tmp_path / "other")
    assert world_contents(original) == expected


def test_a_world_outlives_its_folder_once_it_is_saved_in_another(tmp_path):
    save_world(rough_world(0), tmp_path / "first")
    world = open_world(tmp_path / "first")
    save_world(world, tmp_path / "second")
    shutil.rmtree(tmp_path / "first")
    assert world_contents(world) == world_contents(rough_world(0))


def test_saving_a_new_world_twice_touches_no_file_and_unloading_frees_it(tmp_path):
    save_world(world := rough_world(0), tmp_path)
    times = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*")}
    save_world(world, tmp_path)
    assert times == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*")}
    unload_saved_regions(world, tmp_path)
    assert world.island().unsaved_bytes == 0
    assert world_contents(world) == world_contents(rough_world(0))


def test_a_save_leaves_regions_in_memory_and_unloading_frees_them_in_every_world_that_shares_them(tmp_path):
    before = rough_world(0)
    after = sculpt(before, "raise", [(9, 9)])
    regions = before.island().layers["material"].regions.values()
    save_world(after, tmp_path)
    assert all(region.source is None for region in regions)
    unload_saved_regions(after, tmp_path)
    assert all(region.peek() is None for region in regions)
    assert world_contents(before) == world_contents(rough_world(0))


HOLD_THE_LOCK = """
import pathlib, sys
from pyrelago.world.storage.folder.locks import lock_for_save
with lock_for_save(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there the lock is in the cache, and a save is refused without it")
def test_a_folder_is_locked_even_where_the_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "cache").write_text("a file, where a folder should be")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save_world(flat_world(40), folder := tmp_path / "world")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", "-c", HOLD_THE_LOCK, folder], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(InputError, match="busy"), locks.lock_folder(folder, "save to", "It is busy.", wait_s=0):
            pass
    with pytest.raises(InputError, match=r"Cannot write to .*cache"):
        locks.lock_for_editor(folder)


def world_with_device_names():
    world = with_plants(add_island(world_of((9, 9)), world_of((9, 9)), name="CON"), 5, species=("oak",))
    (oak,) = world.prototypes
    return replace(world, prototypes=(replace(oak, traits=oak.traits.replace(id="aux", name="Aux")),))


def reserved_on_windows(folder):
    stems = {part.split(".")[0].upper() for name in files_in(folder) for part in PureWindowsPath(name).parts}
    return stems & {"CON", "PRN", "AUX", "NUL", "COM1", "LPT1"}


def test_no_file_has_a_name_that_windows_reserves(tmp_path):
    save_world(world_with_device_names(), tmp_path)
    assert not reserved_on_windows(tmp_path)
    assert world_contents(open_world(tmp_path)) == world_contents(world_with_device_names())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot hold such a world")
def test_an_older_world_with_such_names_opens_whole_and_its_next_save_renames_the_files(tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/format-7", tmp_path / "world")
    (folder / "islands/con_").rename(folder / "islands/con")
    edit_json(folder / "world.json", format_version=6)
    assert reserved_on_windows(folder) == {"CON"}
    save_world(open_world(folder), folder)
    assert not reserved_on_windows(folder)
    assert not (folder / "islands/con").exists()
    assert world_contents(open_world(folder)) == world_contents(open_world(ROOT / "tests/data/format-7"))


def test_no_two_files_differ_only_in_letter_case_whatever_the_names(tmp_path):
    world = world_of((9, 9))
    for name in ("Fire", "fire", "FIRE", "nul", "Nul", "火", "a/../b", "x" * 80, "fire."):
        world = put_zone(world.with_scenario(scenario_at((1, 1), name=name)), Zone(name=name, points=[(1, 1)]))
    save_world(world, tmp_path)
    assert all(re.fullmatch(r"[-a-z0-9_./]+[a-z]", name) for name in files_in(tmp_path))
    assert not reserved_on_windows(tmp_path)
    assert world_contents(open_world(tmp_path)) == world_contents(world)


def test_a_file_that_is_written_over_in_place_is_seen_though_the_folder_has_an_index(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save_world(flat_world(3000, spacing_m=8), folder := tmp_path / "world")
    save_world(sculpt(open_world(folder), "raise", [(9, 9)]), tmp_path / "raised")
    for path in folder.rglob("*.*"):
        os.utime(path, (1e9, 1e9))
    stale = open_world(folder)
    assert list((tmp_path / "cache").rglob("indexes/*"))
    region = "islands/island/height/0_0.npy.zst"
    shutil.copyfile(tmp_path / "raised" / region, folder / region)
    replace_in_files(folder / "materials", '"name": "rock"', '"name": "tuff"')
    opened = open_world(folder)
    assert "tuff" in [material.name for material in opened.palette]
    assert (opened.island().height.read() == open_world(tmp_path / "raised").island().height.read()).all()
    with pytest.raises(InputError, match="has been changed since the world was opened"):
        stale.island().height.read()


def test_a_copy_of_an_undone_world_has_the_blank_regions_that_a_save_has_replaced(tmp_path):
    save_world(flat_world(100), tmp_path / "world")
    opened = open_world(tmp_path / "world")
    planted = scatter(opened, {"bush": 1}, [(50, 50)])
    save_world(paint(planted, "flammability", 0, [(50, 50)]), tmp_path / "world")
    assert save_copy(opened, tmp_path / "copy") == []
    assert world_contents(open_world(tmp_path / "copy")) == world_contents(flat_world(100))
