"""A studio's own small game, which a level is exported into: a player, an enemy, a barn and its own flames."""

from tests.godot.engine import export_project

BODY_RADIUS_M = 0.4
FLAME = """[gd_scene format=3]

[sub_resource type="Gradient" id="blob"]
colors = PackedColorArray(1, 1, 1, 1, 1, 1, 1, 0)

[sub_resource type="GradientTexture2D" id="sprite"]
gradient = SubResource("blob")
fill = 1
fill_from = Vector2(0.5, 0.5)
fill_to = Vector2(0.5, 0)

[sub_resource type="StandardMaterial3D" id="look"]
transparency = 1
shading_mode = 0
vertex_color_use_as_albedo = true
albedo_texture = SubResource("sprite")
billboard_mode = 3
billboard_keep_scale = true

[sub_resource type="QuadMesh" id="quad"]
material = SubResource("look")
size = Vector2(0.45, 0.8)

[sub_resource type="Gradient" id="cooling"]
offsets = PackedFloat32Array(0, 0.15, 0.5, 1)
colors = PackedColorArray(0.6, 0.9, 1, 0, 0.5, 0.85, 1, 1, 0.05, 0.3, 1, 0.9, 0.1, 0, 0.8, 0)

[sub_resource type="GradientTexture1D" id="colours"]
gradient = SubResource("cooling")

[sub_resource type="ParticleProcessMaterial" id="motion"]
emission_shape_offset = Vector3(0, 0.25, 0)
emission_shape = 3
emission_box_extents = Vector3(0.5, 0.25, 0.5)
direction = Vector3(0, 1, 0)
spread = 5.0
initial_velocity_min = 0.3
initial_velocity_max = 0.6
gravity = Vector3(0, 0, 0)
color_ramp = SubResource("colours")

[node name="Flame" type="GPUParticles3D"]
amount = 48
preprocess = 0.5
process_material = SubResource("motion")
draw_pass_1 = SubResource("quad")
"""
"""Blue flames, with no script."""
FILES = {
    "flame.tscn": FLAME,
    "barn.tscn": """[gd_scene format=3]

[ext_resource type="Script" path="res://barn.gd" id="barn"]

[sub_resource type="BoxMesh" id="walls"]
size = Vector3(8, 5, 10)

[node name="Barn" type="Node3D"]
script = ExtResource("barn")

[node name="Walls" type="MeshInstance3D" parent="."]
position = Vector3(0, 2.5, 0)
mesh = SubResource("walls")
""",
    "barn.gd": """extends Node3D

var ignited_s := -1.0

func fire_ignited(ago_s):
    ignited_s = $/root/Main/Level.time_s - ago_s
""",
    "project.godot": """config_version=5

[application]
config/name="Studio game"
run/main_scene="res://main.tscn"

[rendering]
renderer/rendering_method="gl_compatibility"
""",
    "main.tscn": f"""[gd_scene format=3]

[ext_resource type="PackedScene" path="res://level/level.tscn" id="level"]
[ext_resource type="Script" path="res://player.gd" id="player"]
[ext_resource type="Script" path="res://enemy.gd" id="enemy"]
[ext_resource type="PackedScene" path="res://flame.tscn" id="flame"]

[sub_resource type="NavigationMesh" id="agents"]
agent_max_slope = 40.0
agent_max_climb = 0.5

[sub_resource type="CapsuleShape3D" id="body"]
radius = {BODY_RADIUS_M}
height = 1.8

[node name="Main" type="Node3D"]

[node name="Level" parent="." instance=ExtResource("level")]
navigation_mesh = SubResource("agents")
flame_near = ExtResource("flame")
flame_middle = ExtResource("flame")
flame_far = ExtResource("flame")

[node name="Player" type="CharacterBody3D" parent="."]
script = ExtResource("player")

[node name="Shape" type="CollisionShape3D" parent="Player"]
position = Vector3(0, 0.9, 0)
shape = SubResource("body")

[node name="Eyes" type="Camera3D" parent="Player"]
position = Vector3(0, 1.6, 0)

[node name="Enemy" type="CharacterBody3D" parent="."]
script = ExtResource("enemy")

[node name="Shape" type="CollisionShape3D" parent="Enemy"]
position = Vector3(0, 0.9, 0)
shape = SubResource("body")

[node name="Agent" type="NavigationAgent3D" parent="Enemy"]
path_desired_distance = 0.4
target_desired_distance = 0.8
""",
    "player.gd": """extends CharacterBody3D

var walk := Vector3.ZERO

func _ready():
    var level = $"../Level"
    level.add_player(self)
    for spawn in level.markers("spawn"):
        global_position = spawn.global_position

func _physics_process(_delta):
    if walk:
        velocity = walk + Vector3.DOWN * (0.0 if is_on_floor() else 5.0)
        move_and_slide()
""",
    "enemy.gd": """extends CharacterBody3D

var speed_m_s := 5.0
var waypoints := []
@onready var level = $"../Level"
@onready var agent: NavigationAgent3D = $Agent

func _ready():
    level.navigation.add_agent(self)
    for spawn in level.markers("enemy"):
        global_position = spawn.global_position

func go_safely_to(place):
    var way = await level.navigation.safe_path(global_position, place, speed_m_s).finished
    waypoints = Array(way.points)
    if waypoints:
        agent.target_position = waypoints[0]
    return way.status

func _physics_process(_delta):
    if not waypoints:
        return
    var next = agent.get_next_path_position()
    if agent.is_navigation_finished():
        waypoints.pop_front()
        if waypoints:
            agent.target_position = waypoints[0]
        return
    agent.path_height_offset = clampf(agent.path_height_offset + next.y - global_position.y, -2.0, 2.0)
    velocity = ((next - global_position) * Vector3(1, 0, 1)).normalized() * speed_m_s
    velocity.y = 0.0 if is_on_floor() else -5.0
    move_and_slide()
""",
}
START_GAME = """
    var game = load("res://main.tscn").instantiate()
    level = game.get_node("Level")
    level.auto_advance = false
    root.add_child(game)
    var player = game.get_node("Player")
    var enemy = game.get_node("Enemy")
"""
"""The start of a script that is run with `bare=True`. The two stand at markers of the kinds `spawn` and `enemy`."""


def write_small_game(folder, files=None):
    """Write the game, with any more or other `files` by name."""
    for name, text in (FILES | (files or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def build_small_game(world, folder, files=None):
    """Write the game, and export the world into it."""
    return export_project(world, write_small_game(folder, files))
