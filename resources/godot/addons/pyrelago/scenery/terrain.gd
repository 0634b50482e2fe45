extends Node3D
## An island's ground. Near regions are drawn from their own maps at two levels of detail, and the rest from the
## overview. Every patch is a flat grid that terrain.gdshader raises.

## Emitted when a region is drawn from other patches or heights.
signal patches_changed(key: Vector2i)

const Assets := preload("assets.gd")
const BurnMaps := preload("burn_maps.gd")
const Ground := preload("ground.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Region := preload("../data/region.gd")
## Regions within this distance are resident.
const REACH_M := 520.0
const FINE_M := 260.0
const PATCHES := 4
const COARSE_STRIDE := 4
const FAR_QUADS := 48
const OUTLINE_QUADS := 128

var near: Dictionary[Vector2i, Node3D] = {}
var island: Island:
	get:
		return _island

var _darkens_holes := false
var _island: Island
var _assets: Assets
var _maps: BurnMaps
var _ground: Ground
var _outline: ShaderMaterial
var _far: Dictionary[Vector2i, MeshInstance3D] = {}
var _grids: Dictionary[int, PlaneMesh] = {}


## Builds the coarse terrain. With no burn maps it is only the outline that is seen from other islands.
func _init(its_island: Island, assets: Assets, maps: BurnMaps = null) -> void:
	_island = its_island
	_assets = assets
	_maps = maps
	_ground = Ground.new(island, assets.textures)
	var coarse: Variant = island.overview if maps else island.outline
	var window := Vector3(island.west, island.north, 1.0 / coarse.spacing_m)
	var material := _material(Vector2i(coarse.columns, coarse.rows), coarse.height, coarse.material, window)
	if not maps:
		_outline = material
		_set_holes(material, coarse.get("holes", PackedByteArray()), Vector2i(coarse.columns, coarse.rows), window)
		add_child(_patch(Vector2i.ZERO, maxi(island.rows, island.columns) - 1, OUTLINE_QUADS, material))
		return
	for key in island.keys_near(0.0, 0.0, 1e6):
		var own: ShaderMaterial = material.duplicate()
		maps.add(own, key)
		_set_region_holes(own, key, coarse.holes.get(key, PackedByteArray()))
		_far[key] = _patch(key * island.side, island.side, FAR_QUADS, own)
		add_child(_far[key])


## Builds the regions near a viewer, and frees the far ones. Returns whether all the near ones are built.
func follow(viewer: Vector3, jobs: Jobs) -> bool:
	var kept := _island.keys_near(viewer.x, viewer.z, 1.2 * REACH_M)
	for key: Vector2i in near.keys():
		if key not in kept:
			_remove(key)
	if _ground.poll(jobs):
		for region: Node3D in near.values():
			_ground.apply(_material_of(region))
	var settled := _ground.is_current()
	var has_built := false
	for key in _island.keys_near(viewer.x, viewer.z, REACH_M):
		var region := _island.request(key, jobs)
		if region and not near.has(key) and not has_built:
			_add(key, region)
			has_built = true
		settled = settled and near.has(key)
	return settled


## Fills the holes with darkness, or leaves them open.
func darken_holes(is_wanted: bool) -> void:
	if is_wanted != _darkens_holes:
		_darkens_holes = is_wanted
		for material: ShaderMaterial in _materials():
			_update_dark_pass(material)


## Gives every patch what has changed of the terrain's look: the uniforms with these names, or the `shader`.
func update_look(changed: Array[StringName]) -> void:
	for material: ShaderMaterial in _materials():
		for uniform in changed:
			if uniform == &"shader":
				_update_shader(material)
			else:
				material.set_shader_parameter(uniform, _assets.terrain_look.parameters.get(uniform))


## Rebuilds a region after an edit to its ground.
func refresh(key: Vector2i) -> void:
	if near.has(key):
		_remove(key)
		_add(key, _island.region_at(key.y * _island.side, key.x * _island.side))


## Uploads the overview again after an edit.
func refresh_overview() -> void:
	var map := _island.overview
	var fresh := _material(Vector2i(map.columns, map.rows), map.height, map.material, Vector3.ZERO)
	for key in _far:
		var material: ShaderMaterial = _far[key].material_override
		for texture: StringName in [&"height", &"materials"]:
			material.set_shader_parameter(texture, fresh.get_shader_parameter(texture))
		_set_region_holes(material, key, map.holes.get(key, PackedByteArray()))
		patches_changed.emit(key)


## Returns the parameters with which drawn_ground.gdshaderinc finds the height of a region, as it is drawn from afar.
func drawn_ground(key: Vector2i) -> Dictionary:
	var patch: MeshInstance3D = near[key].get_child(0) if near.has(key) else _far[key] if _maps else get_child(0)
	var quads: int = (patch.mesh as PlaneMesh).subdivide_width - 1
	var grid := {
		"patch_grid": Vector3(patch.position.x, patch.position.z, patch.scale.x),
		"patch_quads": Vector2(ceili(float(quads) / COARSE_STRIDE) if near.has(key) else quads, quads),
		"fine_patches": near[key].get_meta(&"fine_patches") if near.has(key) else 0,
	}
	return grid.merged(_heights_of(patch))


## Returns the overview's `height`, with its `land_window` and `land_end`.
func coarse_ground() -> Dictionary:
	return _heights_of(_far[Vector2i.ZERO])


static func _heights_of(patch: MeshInstance3D) -> Dictionary:
	var heights := {}
	for parameter: String in ["height", "land_window", "land_end"]:
		heights[parameter] = (patch.material_override as ShaderMaterial).get_shader_parameter(parameter)
	return heights


static func _material_of(region: Node3D) -> ShaderMaterial:
	return (region.get_child(0) as MeshInstance3D).material_override


func _materials() -> Array:
	if _outline:
		return [_outline]
	var far := _far.values().map(func(patch: MeshInstance3D) -> Material: return patch.material_override)
	return far + near.values().map(_material_of)


func _remove(key: Vector2i) -> void:
	_maps.remove(_material_of(near[key]), key)
	near[key].queue_free()
	near.erase(key)
	_far[key].show()
	patches_changed.emit(key)


func _add(key: Vector2i, region: Region) -> void:
	var size := _island.rect_of(key).grow(Region.MARGIN).size
	var material := _material(size, region.height, region.material, _maps.window_of(key))
	var cells := ceili(float(_island.side) / PATCHES)
	material.set_shader_parameter(&"land_end", _place_of(((key + Vector2i.ONE) * _island.side).min(_last_sample())))
	_maps.add(material, key)
	_ground.apply(material)
	_set_region_holes(material, key, region.holes)
	near[key] = Node3D.new()
	var fine_patches := 0
	for top in range(region.top, region.top + region.rows, cells):
		for left in range(region.left, region.left + region.columns, cells):
			var fine := _patch(Vector2i(left, top), cells, cells, material)
			var stride := 1 if region.has_water(Vector2i(left, top), cells) else COARSE_STRIDE  # or it buries a river
			var which := Vector2i(left - region.left, top - region.top) / cells
			fine_patches |= int(stride == 1) << (PATCHES * which.y + which.x)
			var coarse := _patch(Vector2i(left, top), cells, ceili(float(cells) / stride), material)
			var middle := Vector2i(left + (cells >> 1), top + (cells >> 1)).min(
				Vector2i(region.left + region.columns, region.top + region.rows)
			)
			fine.custom_aabb.position.y = (
				region.height[region.index(middle.y, middle.x)] - 0.5 * fine.custom_aabb.size.y
			)
			coarse.custom_aabb = fine.custom_aabb
			fine.visibility_range_end = FINE_M
			coarse.visibility_range_begin = FINE_M
			near[key].add_child(fine)
			near[key].add_child(coarse)
	near[key].set_meta(&"fine_patches", fine_patches)
	add_child(near[key])
	_far[key].hide()
	patches_changed.emit(key)


func _material(
	size: Vector2i, height: PackedFloat32Array, materials: PackedByteArray, window: Vector3
) -> ShaderMaterial:
	var material := _assets.material(_assets.terrain_look.shader)
	for uniform in _assets.terrain_look.parameters:
		material.set_shader_parameter(uniform, _assets.terrain_look.parameters[uniform])
	material.set_shader_parameter(&"height", Assets.texture(size, Image.FORMAT_RF, height.to_byte_array()))
	material.set_shader_parameter(&"materials", Assets.texture(size, Image.FORMAT_R8, materials))
	material.set_shader_parameter(&"island_origin", _island.origin())
	material.set_shader_parameter(&"land_window", window)
	material.set_shader_parameter(&"land_end", _place_of(_last_sample()))
	return material


func _set_region_holes(material: ShaderMaterial, key: Vector2i, holes: PackedByteArray) -> void:
	_set_holes(material, holes, _island.rect_of(key).grow(Region.MARGIN).size, _maps.window_of(key))


func _set_holes(material: ShaderMaterial, holes: PackedByteArray, size: Vector2i, window: Vector3) -> void:
	material.set_meta(&"has_holes", not holes.is_empty())
	_update_shader(material)
	if holes:
		material.set_shader_parameter(&"holes", Assets.texture(size, Image.FORMAT_R8, holes))
		material.set_shader_parameter(&"holes_window", window)
	_update_dark_pass(material)


func _update_shader(material: ShaderMaterial) -> void:
	var plain := _assets.terrain_look.shader
	var shader := _assets.with_holes(plain) if material.get_meta(&"has_holes") else plain
	if material.shader != shader:
		material.shader = shader


func _update_dark_pass(material: ShaderMaterial) -> void:
	var dark: ShaderMaterial
	if _darkens_holes and material.get_meta(&"has_holes"):
		dark = ShaderMaterial.new()
		dark.shader = _assets.load_shader("ground/hole.gdshader")
		dark.render_priority = -3  # before the sea, which it hides
		for parameter: StringName in [&"height", &"land_window", &"land_end", &"holes", &"holes_window"]:
			dark.set_shader_parameter(parameter, material.get_shader_parameter(parameter))
	material.next_pass = dark


## Returns a patch: a unit square with one more ring of quads, which hangs down to hide the cracks between levels.
func _patch(first: Vector2i, cells: int, quads: int, material: ShaderMaterial) -> MeshInstance3D:
	if not _grids.has(quads):
		_grids[quads] = PlaneMesh.new()
		_grids[quads].size = Vector2.ONE * (1.0 + 2.0 / quads)
		_grids[quads].center_offset = Vector3(0.5, 0.0, 0.5)
		_grids[quads].subdivide_width = quads + 1
		_grids[quads].subdivide_depth = quads + 1
	var patch := MeshInstance3D.new()
	var span_m: float = _island.outline.highest_m - _island.outline.lowest_m + 20.0
	patch.mesh = _grids[quads]
	patch.material_override = material
	patch.position = Vector3(_place_of(first).x, 0.0, _place_of(first).y)
	patch.scale = Vector3(cells * _island.spacing_m, 1.0, cells * _island.spacing_m)
	patch.custom_aabb = AABB(Vector3(0.0, _island.outline.lowest_m - span_m, 0.0), Vector3(1.0, 2.0 * span_m, 1.0))
	return patch


func _last_sample() -> Vector2i:
	return Vector2i(_island.columns - 1, _island.rows - 1)


func _place_of(sample: Vector2i) -> Vector2:
	return Vector2(_island.west, _island.north) + Vector2(sample) * _island.spacing_m
