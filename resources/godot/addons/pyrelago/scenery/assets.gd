extends RefCounted
## The textures, sounds and meshes that all islands share.

const Files := preload("../data/files.gd")
const Settings := preload("../data/settings.gd")

var noise: ImageTexture
var billows: ImageTexture
## A texel for each material: its colour, and its burn time.
var palette: ImageTexture
var sounds: Dictionary
var settings: Settings

var _folder: String
## The models that the live link has brought.
var _edited: Dictionary[String, Dictionary]
var _meshes: Dictionary[String, Array] = {}


func _init(folder: String, world_settings: Settings, edited: Dictionary[String, Dictionary]) -> void:
	_edited = edited
	var shared := Files.read(folder.path_join("looks.res"))
	_folder = folder
	settings = world_settings
	noise = _tiling_texture(shared.noise)
	billows = _tiling_texture(shared.billows)
	sounds = shared.sounds
	var texels := world_settings.colour.duplicate()
	for index in texels.size():
		texels[index].a = world_settings.burn_s[index]
	palette = texture(Vector2i(texels.size(), 1), Image.FORMAT_RGBAF, texels.to_byte_array())


## Returns a texture made from raw texels.
static func texture(size: Vector2i, format: Image.Format, bytes: PackedByteArray) -> ImageTexture:
	return ImageTexture.create_from_image(Image.create_from_data(size.x, size.y, false, format, bytes))


## Returns a new material for a shader, with the shared textures and the fire's settings.
func material(shader: Shader) -> ShaderMaterial:
	var made := ShaderMaterial.new()
	made.shader = shader
	made.set_shader_parameter(&"noise_map", noise)
	made.set_shader_parameter(&"palette", palette)
	for setting: StringName in [&"climb_m_s", &"grow_s", &"die_s", &"starved", &"fail_share", &"fall_s", &"rubble_m"]:
		made.set_shader_parameter(setting, settings.get(setting))
	return made


## Returns a model's levels of detail, finest first.
func meshes(model: String) -> Array:
	if not _meshes.has(model):
		var data := _edited[model] if _edited.has(model) else Files.read(_folder.path_join("models/%s.res" % model))
		_meshes[model] = data.levels.map(_mesh)
	return _meshes[model]


## Empties the cache of meshes.
func unload_meshes() -> void:
	_meshes.clear()


func _mesh(level: Dictionary) -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = level.vertices
	arrays[Mesh.ARRAY_NORMAL] = level.normals
	arrays[Mesh.ARRAY_COLOR] = level.colours
	arrays[Mesh.ARRAY_TEX_UV] = level.uv
	arrays[Mesh.ARRAY_TEX_UV2] = level.get("uv2")
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func _tiling_texture(bytes: PackedByteArray) -> ImageTexture:
	var side := roundi(sqrt(bytes.size() / 4.0))
	var image := Image.create_from_data(side, side, false, Image.FORMAT_RGBA8, bytes)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
