extends RefCounted
## The level's images, by checksum. Each is decoded once, on a worker, whatever number of models use it.

const Jobs := preload("../data/jobs.gd")
## An array that would be larger is loaded at half the size, or less. Drivers refuse one of twice this.
const MAX_ARRAY_BYTES := 1 << 30
## Of RGBA8, with its mipmaps.
const BYTES_A_TEXEL := 4.0 * 4.0 / 3.0

## Returns the function that reads a piece.
var _reader: Callable
var _textures: Dictionary[String, Texture] = {}
## Those that were loaded before an edit, and that nothing has asked for since.
var _inherited: Dictionary[String, Texture] = {}


func _init(reader: Callable, previous: RefCounted) -> void:
	_reader = reader
	if previous:
		_inherited.assign(previous._inherited.merged(previous._textures))


## Returns whether an image has loaded, and starts to load it if not.
func request(checksum: String, jobs: Jobs) -> bool:
	if not _has(checksum):
		var piece := "textures/" + checksum
		jobs.start(piece, _decode.bind(_reader.call(piece)), _store.bind(checksum))
	return _textures.has(checksum)


## Returns an array with two layers for each of some ground textures, and their `aspects` as its meta. Until it has
## loaded it returns null, and loads it.
func request_array(checksums: PackedStringArray, jobs: Jobs) -> Texture2DArray:
	var key := "array " + " ".join(checksums)
	if checksums and not _has(key):
		var reads := Array(checksums).map(
			func(checksum: String) -> Callable: return _reader.call("textures/" + checksum)
		)
		jobs.start(key, _decode_layers.bind(reads), _store_array.bind(key))
	return _textures.get(key)


## Frees the arrays of ground textures, but for some.
func drop_arrays_but(kept: Array) -> void:
	for key: String in _textures.keys():
		if _textures[key] is Texture2DArray and _textures[key] not in kept:
			_textures.erase(key)


## Returns an image that has loaded.
func loaded(checksum: String) -> Texture:
	return _textures[checksum]


## Frees the images from before an edit that are no longer used.
func drop_inherited() -> void:
	_inherited.clear()


## Frees all images.
func clear() -> void:
	_textures.clear()
	_inherited.clear()


func _has(key: String) -> bool:
	if _inherited.has(key):
		_textures[key] = _inherited[key]
	return _textures.has(key)


static func _decode(read: Callable) -> Image:
	var file: Dictionary = read.call()
	var image := Image.new()
	match file.format:
		"PNG":
			image.load_png_from_buffer(file.bytes)
		"JPEG":
			image.load_jpg_from_buffer(file.bytes)
		"WEBP":
			image.load_webp_from_buffer(file.bytes)
	image.convert(Image.FORMAT_RGBA8)
	image.generate_mipmaps()
	return image


func _store(image: Image, checksum: String) -> void:
	_textures[checksum] = ImageTexture.create_from_image(image)


## An array's layers have one size, which is that of the largest.
static func _decode_layers(reads: Array) -> Dictionary:
	var files := reads.map(func(read: Callable) -> Dictionary: return read.call())
	var side: int = files.map(func(file: Dictionary) -> int: return file.side).max()
	while 2 * files.size() * side * side * BYTES_A_TEXEL > MAX_ARRAY_BYTES:
		side >>= 1
	var layers: Array[Image] = []
	for file: Dictionary in files:
		for texels: PackedByteArray in file.layers:
			var layer := Image.create_from_data(file.side, file.side, false, Image.FORMAT_RGBA8, texels)
			layer.resize(side, side)
			layer.generate_mipmaps()
			layers.append(layer)
	return {"layers": layers, "aspects": files.map(func(file: Dictionary) -> float: return file.aspect)}


func _store_array(decoded: Dictionary, key: String) -> void:
	var array := Texture2DArray.new()
	array.create_from_images(decoded.layers)
	array.set_meta(&"aspects", decoded.aspects)
	_textures[key] = array
