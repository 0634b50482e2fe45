@tool
extends Node3D
## The properties of a level through which a game gives its own effects and materials. An empty slot keeps the add-on's.

## The scene that leaves a slot with no effect at all.
const NO_EFFECT := preload("none.tscn")

@export_group("Flames", "flame_")
## The flames of each fire within the world's `near_m`. For none, use addons/pyrelago/slots/none.tscn.
@export var flame_near: PackedScene
## The flames of each fire within `middle_m`.
@export var flame_middle: PackedScene
## The flames of each fire within `far_m`, and of a nearer one for which the pool has no room.
@export var flame_far: PackedScene

@export_group("Smoke", "smoke_")
@export var smoke_near: PackedScene
@export var smoke_middle: PackedScene
@export var smoke_far: PackedScene

@export_group("Embers", "embers_")
@export var embers_near: PackedScene
@export var embers_middle: PackedScene
@export var embers_far: PackedScene

@export_group("Sound", "sound_")
@export var sound_near: PackedScene
@export var sound_middle: PackedScene
@export var sound_far: PackedScene

@export_group("Materials")
## A ShaderMaterial for the ground, whose shader includes shaders/include/terrain.gdshaderinc.
@export var terrain_material: Material
## The materials whose shaders include shaders/include/burn.gdshaderinc, and that are to be given the fire.
@export var burn_materials: Array[ShaderMaterial] = []


## Returns the effects' scenes, by kind and then by tier.
func _effect_scenes() -> Array[PackedScene]:
	var scenes: Array[PackedScene] = [flame_near, flame_middle, flame_far]
	scenes.append_array([smoke_near, smoke_middle, smoke_far])
	scenes.append_array([embers_near, embers_middle, embers_far])
	scenes.append_array([sound_near, sound_middle, sound_far])
	return scenes
