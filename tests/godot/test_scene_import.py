"""Importing a game's scenes as models, through real Godot."""

import sys

import psutil
import pytest

import pyrelago.world as api
from pyrelago.editor.export.godot.models import scenes_data
from pyrelago.world.core.progress import CancelledError
from pyrelago.world.io.godot import conversion
from tests.game_project import BARN_BOUNDS, meshes_of, write_game
from tests.mesh_files import volume
from tests.support import world_of


@pytest.fixture
def game(tmp_path):
    return write_game(tmp_path / "game")


def test_a_species_scene_is_scaled_as_its_model_is_and_a_box_never_replaces_that(game, monkeypatch):
    world = api.import_model(world_of((9, 9)), "plant", game / "things/barn.tscn")
    assert world.prototypes[0].traits.height_m == BARN_BOUNDS[1][1]
    taller = api.edit_species(world, "barn", height_m=10)
    assert scenes_data(taller)["plant_scenes"] == {0: {"path": "res://things/barn.tscn", "scale": 4}}
    with pytest.raises(api.InputError, match="root is not a Node3D"):
        api.import_model(world, "prop", game / "things/menu.tscn")

    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(api.InputError, match="a box would replace"):
        api.import_model(world, "plant", game / "things/barn.tscn")
    warnings = []
    world = api.import_model(world, "prop", game / "things/bare.tscn", warn=warnings.append)
    (box,) = meshes_of(world, "bare")
    assert (world.prefabs["bare"].scene, volume(box)) == ("res://things/bare.tscn", pytest.approx(8))
    assert (box.materials[0].colour_texture.image.decode()[64:-64, 16:-16, :3] == 255).all(2).sum() > 100
    assert ["Godot was not found" in warning for warning in warnings] == [True]


@pytest.mark.skipif(sys.platform == "win32", reason="Its Godot is a shell script")
def test_a_godot_that_hangs_is_ended_by_the_time_limit_and_by_cancel(game, tmp_path, monkeypatch):
    program, pid_file = tmp_path / "godot", tmp_path / "pid"
    program.write_text(f"#!/bin/sh\necho $$ > '{pid_file}.new'\nmv '{pid_file}.new' '{pid_file}'\nexec sleep 60\n")
    program.chmod(0o755)
    monkeypatch.setenv("GODOT", str(program))

    def cancel(stage, share):
        if pid_file.exists():
            raise CancelledError

    with pytest.raises(CancelledError):
        api.import_model(world_of((9, 9)), "prop", game / "things/barn.tscn", progress=cancel)
    assert not psutil.pid_exists(int(pid_file.read_text()))
    monkeypatch.setattr(conversion, "MAX_SCENE_CONVERSION_S", 0.1)
    with pytest.raises(api.InputError, match="did not finish"):
        api.import_model(world_of((9, 9)), "prop", game / "things/barn.tscn")
