extends Node3D
## Draws an island's props and buildings. The shader reads each part's fire times from a texture, and blackens and drops
## the part by them.

const Assets := preload("assets.gd")
const Batches := preload("batches.gd")
const Burn := preload("../data/burn.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Models := preload("models.gd")
const Objects := preload("../data/objects.gd")
const ReplaceableBatch := preload("../scenes/replaceable_batch.gd")
const Site := preload("../scenes/site.gd")
const SHADER := preload("../shaders/prop.gdshader")
const REACH_M := 1200.0
const FINE_M := 200.0
## The texture has this many objects in a row, and this many texels for each.
const ROW := 256
const TEXELS := 4

var _island: Island
var _objects: Objects
var _assets: Assets
var _burn: Burn
## By the surfaces' own materials.
var _materials: Dictionary[Dictionary, ShaderMaterial] = {}
## The batches whose models have not come yet.
var _waiting: Array
var _image: Image
var _texture: ImageTexture
var _stale := false


func _init(island: Island, assets: Assets) -> void:
	_island = island
	_objects = island.objects
	_assets = assets
	_waiting = _objects.batches
	position = island.origin()
	_image = Image.create_empty(ROW * TEXELS, ceili(_objects.ids.size() / float(ROW)) + 1, false, Image.FORMAT_RGBAF)
	for index in _objects.ids.size():
		var sizes := Color(_objects.shapes[9 * index + 7], _objects.shapes[9 * index + 8], _objects.ground_m[index])
		_put(index, 2, _objects.paints[index])
		_put(index, 3, sizes)
		_on_times_changed(index)
	_texture = ImageTexture.create_from_image(_image)


## Adds the batches whose models have loaded, and starts to load the rest. Returns whether all are there.
func load_models(jobs: Jobs) -> bool:
	var still_waiting := []
	for batch: Dictionary in _waiting:
		var levels := _assets.models.request(batch.model, jobs)
		if not levels:
			still_waiting.append(batch)
		elif _assets.settings.prefab_scenes.has(_objects.placement_prefabs[_placement_at(batch.buffer, 0)]):
			var keys := _site_keys(batch.buffer)
			add_child(ReplaceableBatch.new(_assets.scenes, batch.buffer, keys, _draw_copies.bind(levels)))
		else:
			_draw_copies(self, batch.buffer, levels)
	_waiting = still_waiting
	return _waiting.is_empty()


## Uploads the objects' times if they have changed, and sets the shader's clock. Call it once a frame.
func advance(burn: Burn, time_s: float) -> void:
	if burn != _burn:
		var changed := (_burn.emitted_events.keys() if _burn else []) + (burn.emitted_events.keys() if burn else [])
		if _burn:
			_burn.times_changed.disconnect(_on_times_changed)
		_burn = burn
		if burn:
			burn.times_changed.connect(_on_times_changed)
		for index: int in changed:
			_on_times_changed(index)
	if _stale:
		_stale = false
		_texture.update(_image)
	for material: ShaderMaterial in _materials.values():
		material.set_shader_parameter(&"now_s", time_s)


func _draw_copies(parent: Node3D, buffer: PackedFloat32Array, levels: Array) -> void:
	for node in Batches.new(parent, _material_for, true).add(levels, buffer, FINE_M, REACH_M):
		node.extra_cull_margin = 4.0


## Returns the placement whose instance starts at an offset in a buffer. Its custom data is its first part's texel.
func _placement_at(buffer: PackedFloat32Array, at: int) -> int:
	return _objects.placement[int(buffer[at + 16]) + ROW * int(buffer[at + 17])]


func _site_keys(buffer: PackedFloat32Array) -> Array:
	var keys := []
	for at in range(0, buffer.size(), Batches.TRANSFORM_FLOATS + Batches.COLOUR_AND_DATA_FLOATS):
		keys.append(Site.object_key(_island, _objects.placement_ids[_placement_at(buffer, at)]))
	return keys


func _material_for(surface: Models.Surface) -> ShaderMaterial:
	if not _materials.has(surface.material):
		_materials[surface.material] = _assets.surface_material(surface, SHADER)
		_materials[surface.material].set_shader_parameter(&"object_data", _texture)
	return _materials[surface.material]


func _on_times_changed(index: int) -> void:
	var never := Color(Burn.NEVER_S, Burn.NEVER_S, Burn.NEVER_S, Burn.NEVER_S)
	var times := never
	var fell_s := -INF if _objects.unsupported[index] else INF
	if _burn:
		times = Color(_burn.caught_s[index], _burn.vented_s[index], _burn.spent_s[index], _burn.out_s[index])
		fell_s = _burn.fell_s[index]
	_put(index, 0, times.clamp(-1.0 * never, never))
	_put(index, 1, Color(clampf(fell_s, -Burn.NEVER_S, Burn.NEVER_S), _objects.fuel_s[index], 0.0))
	_stale = true


func _put(index: int, texel: int, values: Color) -> void:
	_image.set_pixel(index % ROW * TEXELS + texel, floori(index / float(ROW)), values)
