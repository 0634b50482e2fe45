"""What an import keeps of an earlier one, and what is known of a scene's variables."""

import shutil

import pytest

import pyrelago.world as api
from pyrelago.editor.checks.runner import run_validators
from pyrelago.editor.export.exporting import export
from pyrelago.world.core.progress import no_progress
from pyrelago.world.io.godot.variables import exported_variables
from tests.editor.art.kits import write_block
from tests.game_project import write_game
from tests.support import with_placements, world_of

SCRIPT = """extends Building
enum Kind {HAY, COWS = 4, PIGS}
const MOST := 9
@export_group("Farm")
var hidden := 0
@export var cattle := 0  # how many
@export_range(0, 1, 0.1, "suffix:(m)") var share: float = 1
@export
var motto := "a # \\"b\\""
@export var kind: Kind = Kind.PIGS
@export var most = MOST:
\tset(value): most = value
@export var team: StringName
@export var tint := Color.RED
@export var unclear := Other.thing()
# @export var old := 1
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Script" uid="uid://x" path="res://farm.gd" id="1_a"]
[node name="Farm" type="Node3D"]
script = ExtResource("1_a")
cattle = 5
[node name="Child" type="Node3D" parent="."]
most = 1
"""
FILES = {
    "farm.gd": SCRIPT,
    "base/building.gd": "class_name Building extends Node3D\n@export var locked := true\n",
    "farm.tscn": SCENE,
    "big.tscn": '[ext_resource type="PackedScene" path="res://farm.tscn" id="1"]\n'
    '[node name="Big" instance=ExtResource("1")]\nshare = 0.5\n',
    "inline.tscn": '[sub_resource type="GDScript" id="s"]\n'
    'script/source = "extends Node3D\n@export var a := \\"x\\"\n"\n'
    '[node name="A" type="Node3D"]\nscript = SubResource("s")\n',
    "farm.cs": "class Farm {\n [Export] public int Cattle { get; set; } = 3;\n [Export]\n float Price = 1.5f;\n}",
    "sharp.tscn": SCENE.replace("farm.gd", "farm.cs"),
}


def test_exported_variables_are_read_with_their_types_and_the_scenes_values(tmp_path):
    (tmp_path / "base").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def read(scene):
        return {one.name: (one.type, one.default) for one in exported_variables(tmp_path, scene)}

    assert read("big.tscn") == {
        "locked": ("bool", True),
        "cattle": ("int", 5),
        "share": ("float", 0.5),
        "motto": ("String", 'a # "b"'),
        "kind": ("int", 5),
        "most": ("int", 9),
        "team": ("String", None),
        "tint": ("Color", None),
    }
    assert read("inline.tscn") == {"a": ("String", "x")}
    assert read("sharp.tscn") == {"Cattle": ("int", 3), "Price": ("float", 1.5)}


def test_check_and_export_name_a_property_that_does_not_fit_with_the_game_or_without(tmp_path, monkeypatch):
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setenv("PATH", "")
    game = write_game(tmp_path / "game")
    api.save_world(world_of((17, 17)), tmp_path / "world")
    world = api.import_model(api.open_world(tmp_path / "world"), "prop", game / "things/bare.tscn")
    wrong = {"properties": {"cattle": "12", "price": 3, "floors": 2.0, "other": "x"}}
    world = with_placements(world, ("bare", 5, 5, wrong), ("bare", 15, 15, wrong))
    world = api.put_marker(world, api.Marker("chest", "loot", 9, 9, properties={"locked": 1}))
    api.save_world(api.set_marker_scene(world, "loot", "res://things/barn.tscn"), tmp_path / "world")

    def problems():
        results = run_validators(api.open_world(tmp_path / "world"), {}, no_progress)
        return [one.message for one in results if one.message.startswith("The property")]

    cattle, locked = problems()
    assert "'cattle' of 'bare-1' and 1 more is text, and res://things/bare.tscn has it as int" in cattle
    assert "'locked' of 'chest' is a whole number" in locked
    assert {cattle, locked} <= set(export(api.open_world(tmp_path / "world"), game, "godot").notes)
    shutil.rmtree(game)
    assert problems() == [cattle]


def test_the_same_file_keeps_its_options_and_height_unless_they_are_given(tmp_path):
    file = tmp_path / "stump.glb"
    write_block(file)
    world = api.import_model(world_of((9, 9)), "plant", file, scale=3, z_up=True)
    world = api.edit_species(world, "stump", height_m=6)
    notes = []
    world = api.import_model(world, "plant", file, imported=lambda one: notes.append(one.note))
    assert "replaces the plant of that name" in notes[0]

    def settings(world):
        (plant,) = world.prototypes
        return plant.mesh.asset.source.scale, plant.mesh.asset.source.z_up, pytest.approx(plant.traits.height_m)

    assert settings(world) == (3, True, 6)
    assert settings(api.import_model(world, "plant", file, height_m=2, z_up=False)) == (1, False, 2)
    write_block(tmp_path / "other.glb")
    assert settings(api.import_model(world, "plant", tmp_path / "other.glb", name="stump")) == (1, False, 1)
