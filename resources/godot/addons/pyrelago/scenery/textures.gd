extends RefCounted
## The level's images, by checksum. Each is decoded once, on a worker, whatever number of models use it.

const Jobs := preload("../data/jobs.gd")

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
	if _inherited.has(checksum):
		_textures[checksum] = _inherited[checksum]
	if not _textures.has(checksum):
		var piece := "textures/" + checksum
		jobs.start(piece, _decode.bind(_reader.call(piece)), _store.bind(checksum))
	return _textures.has(checksum)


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
