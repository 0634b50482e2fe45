extends RefCounted
## The arrival times and the materials of an island's burnt regions, as the layers of two texture arrays, so that a
## shader can look up any place. If more regions burn than there are layers, the nearest to the camera have them.

const Burn := preload("../data/burn.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Region := preload("../data/region.gd")
## Every OpenGL 3.3 driver allows this many layers.
const MAX_LAYERS := 256
const MAX_BYTES := 96 << 20
const BYTES_A_SAMPLE := 5.0
const FRAMES_PER_UPLOAD := 4
const NO_LAYER := Color(-1.0, 0.0, 0.0)

## The uniforms of burn.gdshaderinc, by name. They never change.
var parameters: Dictionary[StringName, Variant]

var _island: Island
var _burn: Burn
var _side: int
var _capacity: int
var _arrivals: Texture2DArray
var _materials: Texture2DArray
var _table: Image
var _table_texture: ImageTexture
var _layers: Dictionary[Vector2i, int] = {}
## The version of each layer's arrival times. A region whose materials are out of date has none.
var _versions: Dictionary[Vector2i, int] = {}
var _wanted: Array[Vector2i] = []
var _stale: Array[Vector2i] = []
var _viewer: Vector3
## Out of step with burn_maps.gd, so that the two do not upload in one frame.
var _frame := FRAMES_PER_UPLOAD >> 1


func _init(island: Island, palette: Texture2D, max_layers := MAX_LAYERS) -> void:
	var regions := island.key_of(island.rows - 1, island.columns - 1) + Vector2i.ONE
	_island = island
	_side = island.side + 2 * Region.MARGIN
	_capacity = clampi(mini(regions.x * regions.y, int(MAX_BYTES / BYTES_A_SAMPLE / _side / _side)), 1, max_layers)
	_arrivals = _empty_array(Image.FORMAT_RF)
	_materials = _empty_array(Image.FORMAT_R8)
	_table = Image.create_empty(regions.x, regions.y, false, Image.FORMAT_RF)
	_table.fill(NO_LAYER)
	_table_texture = ImageTexture.create_from_image(_table)
	parameters = {
		&"pyrelago_origin": Vector3(island.west, island.north, 1.0 / island.spacing_m),
		&"pyrelago_grid": Vector3i(island.columns, island.rows, island.side),
		&"pyrelago_layers": _table_texture,
		&"pyrelago_arrivals": _arrivals,
		&"pyrelago_materials": _materials,
		&"pyrelago_palette": palette,
	}


## Now and then uploads one region that has changed. The viewer is from the island's origin. Call it once a frame.
func advance(viewer: Vector3, burn: Burn, jobs: Jobs) -> void:
	_viewer = viewer
	if burn != _burn:
		_burn = burn
		for known: Variant in [_layers, _versions, _stale]:
			known.clear()
		_table.fill(NO_LAYER)
		_table_texture.update(_table)
	_frame += 1
	if burn and _frame % FRAMES_PER_UPLOAD == 0:
		if not _stale:
			_wanted = _wanted_keys()
			_stale = _wanted.filter(_is_stale)
		if _stale:
			_upload(_stale.pop_back(), jobs)


## Has a region's materials uploaded again, after an edit.
func refresh(key: Vector2i) -> void:
	_versions.erase(key)


## Returns whether the latest version of every region that should have a layer has been uploaded.
func is_current() -> bool:
	return not _burn or not _wanted_keys().any(_is_stale)


func _empty_array(format: Image.Format) -> Texture2DArray:
	var images: Array[Image] = []
	images.resize(_capacity)
	images.fill(Image.create_empty(_side, _side, false, format))
	var array := Texture2DArray.new()
	array.create_from_images(images)
	return array


func _wanted_keys() -> Array[Vector2i]:
	var keys: Array[Vector2i] = _burn.versions.keys()
	if keys.size() > _capacity:
		var here := Vector2(_viewer.x, _viewer.z) / (_island.side * _island.spacing_m) - Vector2(0.5, 0.5)
		var ranked := PackedVector3Array()
		for key in keys:
			ranked.append(Vector3(here.distance_squared_to(key), key.x, key.y))
		ranked.sort()
		keys.clear()
		for one in ranked.slice(0, _capacity):
			keys.append(Vector2i(int(one.y), int(one.z)))
	return keys


func _is_stale(key: Vector2i) -> bool:
	return _burn.versions[key] != _versions.get(key)


## A region that has yet to load is left for the next round.
func _upload(key: Vector2i, jobs: Jobs) -> void:
	if not _versions.has(key):
		var region := _island.request(key, jobs)
		if not region:
			return
		if not _layers.has(key):
			_assign_layer(key)
		_materials.update_layer(_image(key, Image.FORMAT_R8, region.material), _layers[key])
	_arrivals.update_layer(_image(key, Image.FORMAT_RF, _burn.maps[key].to_byte_array()), _layers[key])
	_versions[key] = _burn.versions[key]


func _assign_layer(key: Vector2i) -> void:
	var layer := _layers.size()
	if layer == _capacity:
		var keys := _layers.keys()
		var far: Vector2i = keys[keys.find_custom(func(one: Vector2i) -> bool: return one not in _wanted)]
		layer = _layers[far]
		_layers.erase(far)
		_versions.erase(far)
		_table.set_pixelv(far, NO_LAYER)
	_layers[key] = layer
	_table.set_pixelv(key, Color(layer, 0.0, 0.0))
	_table_texture.update(_table)


## A region at the island's edge is smaller than a layer.
func _image(key: Vector2i, format: Image.Format, bytes: PackedByteArray) -> Image:
	var size := _island.rect_of(key).grow(Region.MARGIN).size
	var image := Image.create_from_data(size.x, size.y, false, format, bytes)
	image.crop(_side, _side)
	return image
