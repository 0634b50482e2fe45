extends Node3D
## The surfaces of an island's rivers and lakes. A region has its own mesh while its ground is near, and otherwise a
## coarse one from the overview.

const Assets := preload("assets.gd")
const Island := preload("../data/island.gd")
const DEPTH_FORMAT := Mesh.ARRAY_CUSTOM_R_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT

## By the region's key. A near region that has no water has null.
var near: Dictionary[Vector2i, MeshInstance3D] = {}
var far: Dictionary[Vector2i, MeshInstance3D] = {}

var _island: Island
var _assets: Assets
var _games_material: Material
var _own_material: ShaderMaterial


func _init(island: Island, assets: Assets) -> void:
	_island = island
	_assets = assets
	position = island.origin()
	refresh_overview()


## Draws the water with the game's material, or given null with the add-on's.
func use_material(material: Material) -> void:
	if material != _games_material:
		_games_material = material
		for surface: MeshInstance3D in get_children():
			surface.material_override = material


## Gives these regions their own meshes, and the rest their coarse ones.
func follow(keys: Array[Vector2i]) -> void:
	for key: Vector2i in near.keys():
		if key not in keys:
			_remove(key)
	for key in keys:
		if not near.has(key):
			_add(key)


## Rebuilds a region's surface after an edit.
func refresh(key: Vector2i) -> void:
	if near.has(key):
		_remove(key)
		_add(key)


## Builds the coarse meshes afresh.
func refresh_overview() -> void:
	for surface: MeshInstance3D in far.values():
		surface.free()
	far.clear()
	var meshes := _island.overview.water_meshes
	for key: Vector2i in meshes:
		far[key] = _add_surface(meshes[key])
		far[key].visible = not near.has(key)


func _add(key: Vector2i) -> void:
	var data := _island.region_at(key.y * _island.side, key.x * _island.side).water_mesh
	near[key] = _add_surface(data) if data else null
	if far.has(key):
		far[key].hide()


func _remove(key: Vector2i) -> void:
	var surface := near[key]
	near.erase(key)
	if surface:
		surface.free()
	if far.has(key):
		far[key].show()


func _add_surface(data: Dictionary) -> MeshInstance3D:
	if not _own_material:
		_own_material = _assets.material(_assets.load_shader("water.gdshader"))
		_own_material.render_priority = -1  # under flames and smoke
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = data.vertices
	arrays[Mesh.ARRAY_NORMAL] = data.normals
	arrays[Mesh.ARRAY_TANGENT] = data.tangents
	arrays[Mesh.ARRAY_TEX_UV] = data.uv
	arrays[Mesh.ARRAY_TEX_UV2] = data.flows
	arrays[Mesh.ARRAY_CUSTOM0] = data.depths
	arrays[Mesh.ARRAY_INDEX] = data.indices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, DEPTH_FORMAT)
	mesh.surface_set_material(0, _own_material)
	var surface := MeshInstance3D.new()
	surface.mesh = mesh
	surface.material_override = _games_material
	surface.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(surface)
	return surface
