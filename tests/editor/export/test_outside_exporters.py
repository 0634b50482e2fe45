"""Exporters as plug-ins: an outside one works as a built-in one does, and a built-in one can be deleted."""

import shutil
from pathlib import Path

import pytest

from pyrelago.editor import export
from pyrelago.editor.export import export_level
from pyrelago.editor.export.exporting import available_exporters
from pyrelago.editor.registry.preferences import PluginPreferences, save_preferences
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world import InputError, save_world
from tests.commands import pyrelago
from tests.support import files_in, with_island_copy, world_of

BUILT_IN = ["godot", "terrain3d", "unreal", "unity", "plain"]


def exporter_that(last_step="pass"):
    """It takes the last step only for a world that has several islands."""
    return f"""
        def write(job):
            for exported in job.islands:
                job.staging.write(exported.folder + ".txt", str(len(job.islands)))
            if len(job.islands) > 1:
                {last_step}

        @hookimpl
        def pyrelago_exporters():
            yield Exporter("counts", "Counts", "A file for each island.", write, main_file="island.txt")
    """


@pytest.fixture
def world():
    return world_of((20, 20))


@pytest.fixture
def twins(world):
    return with_island_copy(world, "twin", (500.0, 0.0))


def test_it_is_listed_and_its_old_files_are_removed_and_edited_ones_kept(world, twins, tmp_path, write_plugin):
    write_plugin(exporter_that())
    assert list(available_exporters()) == [*BUILT_IN, "counts"]
    assert export_level(twins, tmp_path / "level", "counts").written == ("island.txt", "twin.txt")
    (tmp_path / "level/island.txt").write_text("mine")
    again = export_level(world, tmp_path / "level", "counts")
    assert (again.kept, again.removed) == (("island.txt",), ("twin.txt",))
    save_preferences(PluginPreferences())
    plugin_registry().rescan()
    assert list(available_exporters()) == BUILT_IN


def test_the_command_takes_it_as_a_target(world, tmp_path, write_plugin):
    save_world(world, tmp_path / "world")
    write_plugin(exporter_that())
    done = pyrelago("export", tmp_path / "world", tmp_path / "level", "--target", "counts")
    assert done.stdout.startswith(f"Wrote {tmp_path / 'level/island.txt'}.")


@pytest.mark.parametrize(
    ("last_step", "message", "stays_enabled"),
    [
        ("1 / 0", "studio is disabled.*ZeroDivisionError", False),
        ('job.staging.write("../up.txt", "")', "studio is disabled.*cannot have a file called", False),
        ('raise InputError("It takes one island.")', "studio cannot export the level. It takes one island", True),
    ],
)
def test_one_that_fails_is_named_and_leaves_the_last_export_whole(
    world, twins, tmp_path, write_plugin, last_step, message, stays_enabled
):
    write_plugin(exporter_that(last_step))
    export_level(world, tmp_path / "level", "counts")
    before = files_in(tmp_path / "level")
    with pytest.raises(InputError, match=message):
        export_level(twins, tmp_path / "level", "counts")
    assert ("counts" in available_exporters()) == stays_enabled
    assert files_in(tmp_path / "level") == before


@pytest.mark.parametrize("engine", BUILT_IN)
def test_the_others_work_without_an_engines_folder(world, tmp_path, engine):
    save_world(world, tmp_path / "world")
    shutil.copytree(Path(export.__file__).parent, tmp_path / "export", ignore=shutil.ignore_patterns(engine))
    code = f"""
import sys
from pyrelago.editor import export
from pyrelago.world import open_world

assert export.__name__ + ".{engine}" not in sys.modules
export.__path__[:] = [sys.argv[1] + "/export"]
for target in export.exporting.available_exporters():
    if export.export_level(open_world(sys.argv[1] + "/world"), sys.argv[1] + "/" + target, target).written:
        print(target)
"""
    assert pyrelago(tmp_path, code=code).stdout.split() == [target for target in BUILT_IN if target != engine]
