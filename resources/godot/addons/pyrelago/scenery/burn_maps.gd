extends RefCounted
## Uploads each region's arrival map, and the fire's time, to the materials of its terrain and plants.

const Burn := preload("../data/burn.gd")
const Island := preload("../data/island.gd")
const Region := preload("../data/region.gd")
## The fire's times are known before they come, so a map need not be sent in every frame.
const FRAMES_PER_UPLOAD := 4

var _island: Island
var _burn: Burn
var _materials: Dictionary[Vector2i, Array] = {}
var _textures: Dictionary[Vector2i, ImageTexture] = {}
var _versions: Dictionary[Vector2i, int] = {}
var _stale: Array[Vector2i] = []
var _frame := 0


func _init(island: Island) -> void:
	_island = island


## Returns where a region's maps lie: the world's x and z of their first texel, and the texels in a metre.
func window_of(key: Vector2i) -> Vector3:
	var first := Vector2(_island.rect_of(key).grow(Region.MARGIN).position) * _island.spacing_m
	return Vector3(_island.west + first.x, _island.north + first.y, 1.0 / _island.spacing_m)


## Starts to supply a material with a region's arrival map.
func add(material: ShaderMaterial, key: Vector2i) -> void:
	_materials.get_or_add(key, []).append(material)
	material.set_shader_parameter(&"burn_window", window_of(key))
	_bind(key)


## Stops supplying a material.
func remove(material: ShaderMaterial, key: Vector2i) -> void:
	_materials[key].erase(material)


## Sets the materials' time, and now and then uploads one map that has changed. Call it once a frame.
func advance(burn: Burn, time_s: float) -> void:
	if burn != _burn:
		_burn = burn
		_textures.clear()
		_versions.clear()
		_stale.clear()
		for key in _materials:
			_bind(key)
	_frame += 1
	if burn and _frame % FRAMES_PER_UPLOAD == 0:
		if not _stale:
			_stale.assign(burn.versions.keys().filter(_is_stale))
		if _stale:
			_upload(_stale.pop_back())
	for key in _textures:
		for material: ShaderMaterial in _materials.get(key, []):
			material.set_shader_parameter(&"now_s", time_s)


## Returns whether every map's latest version has been uploaded.
func is_current() -> bool:
	return not _burn or not _burn.versions.keys().any(_is_stale)


func _is_stale(key: Vector2i) -> bool:
	return _burn.versions[key] != _versions.get(key)


func _upload(key: Vector2i) -> void:
	var size := _island.rect_of(key).grow(Region.MARGIN).size
	var image := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RF, _burn.maps[key].to_byte_array())
	_versions[key] = _burn.versions[key]
	if _textures.has(key):
		_textures[key].update(image)
	else:
		_textures[key] = ImageTexture.create_from_image(image)
		_bind(key)


func _bind(key: Vector2i) -> void:
	for material: ShaderMaterial in _materials.get(key, []):
		material.set_shader_parameter(&"arrival", _textures.get(key))
		material.set_shader_parameter(&"burnt", _textures.has(key))
