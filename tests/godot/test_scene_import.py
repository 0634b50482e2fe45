"""Importing a game's scenes as models, through real Godot."""

import shutil
import sys

import psutil
import pytest

import pyrelago.world as api
from pyrelago.editor.checks.runner import run_validators
from pyrelago.editor.export.godot.launcher import why_stopped
from pyrelago.editor.export.godot.models import scenes_data
from pyrelago.world.core.progress import CancelledError, no_progress
from pyrelago.world.exchange.scene_files import changed_scenes
from pyrelago.world.io.godot import conversion
from pyrelago.world.io.godot.project_imports import import_project
from tests.commands import pyrelago
from tests.game_project import BARN, BARN_BOUNDS, SILO, meshes_of, write_game
from tests.godot import engine
from tests.mesh_files import GltfBuilder, box, volume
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
    (cube,) = meshes_of(world, "bare")
    assert (world.prefabs["bare"].scene, volume(cube)) == ("res://things/bare.tscn", pytest.approx(8))
    assert (cube.materials[0].colour_texture.image.decode()[64:-64, 16:-16, :3] == 255).all(2).sum() > 100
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


def write_block(path, height=1):
    builder = GltfBuilder().node(box((0, 0, 0), (1, height, 1)), name="Block")
    builder.tree |= {"scene": 0, "scenes": [{"nodes": [0]}]}
    builder.write(path)


@pytest.fixture
def linked(game, tmp_path):
    api.save_world(world_of((9, 9)), tmp_path / "world")
    return api.link_godot_project(api.open_world(tmp_path / "world"), game)


def test_a_scene_keeps_its_own_asset_and_settings_and_a_namesake_gets_another(game, linked, tmp_path):
    notes = []

    def bring(world, path, **options):
        return api.import_model(world, "building", game / path, imported=lambda one: notes.append(one.note), **options)

    world = api.edit_prefab(bring(linked, "things/barn.tscn", scale=2), "barn-v2", fuel_s=77, name="barn")
    assert notes[-1] == "“barn” has the id barn-v2, since the built-in “Barn” has barn, and stays as it is."
    (game / "ruins").mkdir()
    (game / "ruins/barn.tscn").write_text(BARN + SILO)
    api.save_world(world, tmp_path / "world")
    told = pyrelago("import", tmp_path / "world", "building", game / "ruins/barn.tscn").stdout
    assert "“barn (ruins)” is a new asset, beside “barn”." in told
    world = api.edit_prefab(api.open_world(tmp_path / "world"), "barn-v2", name="Big barn")
    (game / "things/barn.tscn").rename(game / "barn.tscn")
    world = bring(world, "barn.tscn")
    assert "replaces the building" in notes[-1]
    assert "It stood for res://things/barn.tscn" in notes[-1]
    found = {
        one.id: (one.name, one.scene, one.source.scale, one.parts[0].fuel_s == 77) for one in world.prefabs.entries
    }
    assert found == {
        "barn-v2": ("Big barn", "res://barn.tscn", 2, True),
        "barn-ruins": ("barn (ruins)", "res://ruins/barn.tscn", 1, False),
    }


def test_a_fresh_clone_is_imported_and_only_a_real_change_makes_a_scene_stale(game, linked, tmp_path):
    def problems():
        return [one.message for one in run_validators(world, {}, no_progress) if one.kind == "scene"]

    def import_files():
        stages = set()
        assert import_project(engine.godot_path(), game, tmp_path / "log", lambda stage, _: stages.add(stage))
        return "Godot is importing the game's files" in stages

    write_block(game / "block.glb")
    scene = game / "things/barn.tscn"
    block = '[ext_resource type="PackedScene" path="res://block.glb" id="2"]\n[ext_resource'
    text = BARN.replace("[ext_resource", block) + '[node name="Block" parent="." instance=ExtResource("2")]\n'
    scene.write_text(text)
    assert [import_files(), import_files()] == [True, False]
    world = api.import_model(linked, "building", scene)
    assert len(world.prefabs["barn-v2"].parts) == 2

    write_block(game / "block.glb", height=3)
    assert problems() == [
        "res://things/barn.tscn has changed since it was imported. Reload it in its form, or import it again."
    ]
    with pytest.raises(api.InputError, match="Godot has not imported"):
        api.import_model(world, "building", scene)

    write_block(game / "block.glb")
    shutil.rmtree(game / ".godot")
    for old, new in (
        ("format=3", 'load_steps=5 format=3 uid="uid://b1"'),
        ('type="StaticBody3D"', 'type="StaticBody3D" unique_id=77'),
        ('type="Script"', 'type="Script" uid="uid://c2"'),
        ('"mesh"', '"BoxMesh_x7k2p"'),
        ("\n[", "\n\n["),
        ("\n", "\r\n"),
    ):
        text = text.replace(old, new)
    scene.write_bytes(text.encode())
    with (game / "things/listener.gd").open("a") as script:
        script.write("func more():\n    pass\n")
    assert problems() == []
    scene.write_bytes(text.replace("4, 3, 6", "4, 3, 7").encode())
    assert [one.asset.name for one in changed_scenes(world, no_progress)] == ["barn"]


@pytest.mark.parametrize(("version", "is_blamed"), [("4.5.1", True), ("3.6", True), ("4.6.3", False), ("4.10", False)])
def test_godots_version_is_blamed_only_when_it_is_old(version, is_blamed, tmp_path):
    (tmp_path / "log").write_text(f"Godot Engine v{version}.stable.official - https://godotengine.org\n")
    assert ("4.6 or later" in why_stopped(-15, tmp_path / "log")) == is_blamed
