"""A small Godot game of a team's own, whose scenes a world can stand for."""

from pathlib import Path

from pyrelago.world.assets.piece_meshes import build_piece_mesh

LISTENER = """extends Node3D
@export var cattle := 0
@export var price := 0.0
@export var motto := ""
@export var team := &""
@export var locked := false
@export var floors := 1
var at_ready
var heard = []
var hottest = 0.0

func _ready():
    at_ready = [cattle, price, motto, team, locked, floors].map(func(one): return [one, type_string(typeof(one))])

func fire_ignited(ago_s):
    heard.append(["ignited", get_parent().get_parent().time_s - ago_s])

func fire_burning(intensity):
    hottest = max(hottest, intensity)

func FireCollapsed(ago_s):
    heard.append(["collapsed", get_parent().get_parent().time_s - ago_s])

func fire_put_out(ago_s):
    heard.append(["put out", get_parent().get_parent().time_s - ago_s])
"""
BARN = """[gd_scene format=3]
[ext_resource type="Script" path="res://things/listener.gd" id="1"]
[sub_resource type="BoxShape3D" id="shape"]
size = Vector3(2, 2, 2)
[sub_resource type="StandardMaterial3D" id="red"]
albedo_color = Color(1, 0, 0, 1)
[sub_resource type="BoxMesh" id="mesh"]
size = Vector3(4, 3, 6)
[node name="Barn" type="StaticBody3D"]
script = ExtResource("1")
[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("shape")
[node name="Walls" type="MeshInstance3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 1, 0)
mesh = SubResource("mesh")
material_override = SubResource("red")
[node name="Ruin" type="MeshInstance3D" parent="."]
visible = false
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 50, 0, 0)
mesh = SubResource("mesh")
"""
SILO = """[node name="Silo" type="CSGBox3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 9, 4, 0)
size = Vector3(3, 8, 3)
"""
"""Another node for the barn."""
BARN_BOUNDS = [(0, -0.5, -3), (4, 2.5, 3)]
"""Of its visible mesh, which is off its origin and partly under it."""
BARE = """[gd_scene format=3]
[ext_resource type="Script" path="res://things/listener.gd" id="1"]
[node name="Thing" type="Node3D"]
script = ExtResource("1")
"""


def write_game(folder: Path) -> Path:
    files = {
        "project.godot": "config_version=5\n",
        "export_presets.cfg": (
            '[preset.0]\nname="Linux"\nplatform="Linux"\nrunnable=true\nexport_filter="all_resources"\n'
            'include_filter=""\nexclude_filter=""\n[preset.0.options]\nbinary_format/architecture="x86_64"\n'
        ),
        "things/listener.gd": LISTENER,
        "things/barn.tscn": BARN,
        "things/bare.tscn": BARE,
        "things/menu.tscn": '[gd_scene format=3]\n[node name="Menu" type="Control"]\n',
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def meshes_of(world, id):
    return [build_piece_mesh(part.pieces[0], world.prefabs)[0] for part in world.prefabs[id].parts]
