"""Importing a game's scenes as models, through real Godot."""

import sys

import numpy as np
import psutil
import pytest

import pyrelago.world as api
from pyrelago.editor.export.godot.models import scenes_data
from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.io.godot import conversion
from tests.commands import pyrelago
from tests.game_project import BARN_BOUNDS, write_game
from tests.godot.engine import run_godot_editor, run_script
from tests.mesh_files import bounds, volume
from tests.support import files_in, world_of
from tests.textured_art import RED, write_card

BUILD = """
    var farm = Node3D.new()
    var code = GDScript.new()
    code.source_code = given.code
    code.reload()
    farm.set_script(code)
    for part in [load("res://things/barn.tscn").instantiate(), load("res://card.glb").instantiate(), CSGBox3D.new()]:
        part.position.z = 10 * farm.get_child_count()
        farm.add_child(part)
        part.owner = farm
    var packed = PackedScene.new()
    packed.pack(farm)
    ResourceSaver.save(packed, "res://farm.scn", ResourceSaver.FLAG_COMPRESS)
    farm.free()
"""


@pytest.fixture
def game(tmp_path):
    return write_game(tmp_path / "game")


def meshes_of(world, id):
    return [read_lods(world.prefabs.models[checksum])[0] for checksum in world.prefabs[id].model_checksums]


def test_a_binary_scene_comes_in_with_its_origin_and_textures_and_none_of_the_games_code_runs(game, tmp_path):
    trace = tmp_path / "ran"
    code = f'extends Node\nstatic func _static_init():\n\tFileAccess.open("{trace.as_posix()}", FileAccess.WRITE)\n'
    write_card(game / "card.glb")
    run_godot_editor(game, "--import")
    run_script(game, BUILD, code=code)
    trace.unlink()
    (game / "things/listener.gd").write_text(code)
    (game / "project.godot").write_text('config_version=5\n[autoload]\nSpy="*res://things/listener.gd"\n')
    before = files_in(game)
    api.save_world(world_of((9, 9)), tmp_path / "world")
    assert pyrelago("import", tmp_path / "world", "building", game / "farm.scn").stderr == ""
    assert not trace.exists()
    assert files_in(game) == before
    world = api.open_world(tmp_path / "world")
    assert (world.game.godot_project, world.prefabs["farm"].scene) == ("../game", "res://farm.scn")
    barn, card, box = sorted(meshes_of(world, "farm"), key=lambda mesh: mesh.corners[..., 2].mean())
    assert np.array(bounds(barn)) == pytest.approx(np.array(BARN_BOUNDS))
    assert barn.materials[0].colour == pytest.approx((1, 0, 0, 1))
    assert card.materials[0].colour_texture.image.decode()[0, 0, :3] == pytest.approx(RED, abs=10)
    assert np.array(bounds(box)) == pytest.approx(np.array([(-0.5, -0.5, 19.5), (0.5, 0.5, 20.5)]))

    for file in (game / ".godot/imported").iterdir():
        file.unlink()
    with pytest.raises(api.InputError, match="Open its project in Godot once"):
        api.import_model(world, "prop", game / "farm.scn")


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
            raise EOFError

    with pytest.raises(EOFError):
        api.import_model(world_of((9, 9)), "prop", game / "things/barn.tscn", progress=cancel)
    assert not psutil.pid_exists(int(pid_file.read_text()))
    monkeypatch.setattr(conversion, "MAX_SCENE_CONVERSION_S", 0.1)
    with pytest.raises(api.InputError, match="did not finish"):
        api.import_model(world_of((9, 9)), "prop", game / "things/barn.tscn")
