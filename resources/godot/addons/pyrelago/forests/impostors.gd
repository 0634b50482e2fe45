extends RefCounted
## The pictures and the shapes of the prototypes that far trees have, as impostor.gdshader reads them.

## Emitted when there are new `parameters`.
signal changed

const Assets := preload("../scenery/assets.gd")
const Jobs := preload("../data/jobs.gd")
const TREES_A_ROW := 256
const PICTURE_SIZE := Vector2i(256, 32)
## Two rows for each 1,024 prototypes.
const SHAPES_SIZE := Vector2i(1024, 8)
## How far plant.gdshader wraps light round a plant. An imported one has no wrap.
const PLAIN_WRAP := 0.35

## A quad for each tree of a row.
var row_mesh := ArrayMesh.new()
## The shader's textures, by name, and how often they have been made.
var parameters := {}
var version := 0

var _assets: Assets
## Each prototype's impostor. It is empty until it has been read.
var _read: Dictionary[int, Dictionary] = {}
var _unread: Array[int] = []


func _init(assets: Assets) -> void:
	_assets = assets
	var corners := PackedVector3Array()
	var indices := PackedInt32Array()
	for quad in TREES_A_ROW:
		corners.append_array([Vector3(-1, -1, quad), Vector3(-1, 1, quad), Vector3(1, 1, quad), Vector3(1, -1, quad)])
		indices.append_array([4 * quad, 4 * quad + 1, 4 * quad + 2, 4 * quad, 4 * quad + 2, 4 * quad + 3])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	arrays[Mesh.ARRAY_INDEX] = indices
	row_mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)


## Notes that some prototypes are drawn.
func want(prototypes: PackedInt32Array) -> void:
	for prototype in prototypes:
		if not _read.has(prototype):
			_read[prototype] = {}
			_unread.append(prototype)


## Returns whether every prototype that is wanted has been asked for.
func is_current() -> bool:
	return _unread.is_empty()


## Starts to read the prototypes that are newly wanted. Call it only while none of its `jobs` runs.
func update(jobs: Jobs) -> void:
	if _unread:
		var readers := {}
		for prototype in _unread:
			readers[prototype] = _assets.models.reader("plant_%d" % prototype)
		_unread.clear()
		jobs.start(&"impostors", _read_all.bind(readers), _upload)


static func _read_all(readers: Dictionary) -> Dictionary:
	var found := {}
	var size := Image.create_empty(PICTURE_SIZE.x, PICTURE_SIZE.y, true, Image.FORMAT_RGBA8).get_data_size()
	for prototype: int in readers:
		var impostor: Dictionary = readers[prototype].call().impostor
		if impostor:
			var texels: PackedByteArray = impostor.texels.duplicate()
			texels.resize(size)  # the coarsest mipmaps are never read
			var image := Image.create_from_data(PICTURE_SIZE.x, PICTURE_SIZE.y, true, Image.FORMAT_RGBA8, texels)
			found[prototype] = {"image": image, "radius_m": impostor.radius_m, "is_plain": impostor.is_plain}
	return found


func _upload(found: Dictionary) -> void:
	_read.merge(found, true)
	var settings := _assets.settings
	var shapes := Image.create_empty(SHAPES_SIZE.x, SHAPES_SIZE.y, false, Image.FORMAT_RGBAF)
	var layers: Array[Image] = []
	for prototype in _read:
		var one := _read[prototype]
		if one and prototype < settings.plant_height_m.size():
			var texel := Vector2i(prototype % SHAPES_SIZE.x, 2 * floori(float(prototype) / SHAPES_SIZE.x))
			var height_m := settings.plant_height_m[prototype]
			shapes.set_pixelv(texel, Color(one.radius_m, height_m, settings.combustibility[prototype], layers.size()))
			shapes.set_pixelv(texel + Vector2i.DOWN, Color(PLAIN_WRAP if one.is_plain else 0.0, 0.0, 0.0))
			layers.append(one.image)
	if layers:
		var pictures := Texture2DArray.new()
		pictures.create_from_images(layers)
		parameters = {"pictures": pictures, "shapes": ImageTexture.create_from_image(shapes)}
		version += 1
		changed.emit()
