extends RefCounted
## The textures, sounds and models that all islands share.

const Files := preload("../data/files.gd")
const Models := preload("models.gd")
const Scenes := preload("../scenes/scenes.gd")
const Settings := preload("../data/settings.gd")
const StillShaders := preload("../editor/still_shaders.gd")
const TerrainLook := preload("../slots/terrain_look.gd")
const Textures := preload("textures.gd")

var noise: ImageTexture
var billows: ImageTexture
## A texel for each material: its colour, and its burn time.
var palette: ImageTexture
var sounds: Dictionary
var settings: Settings
var textures: Textures
var models: Models
var scenes: Scenes
var terrain_look: TerrainLook

var _shaders_with_holes: Dictionary[Shader, Shader] = {}
var _still_shaders := StillShaders.new() if Engine.is_editor_hint() else null


## `edited` is the art that the live link has sent. After an edit, the images of the `previous` assets are used again.
func _init(
	folder: String, world_settings: Settings, edited: Dictionary[String, Dictionary], previous: RefCounted
) -> void:
	var reader := Files.reader.bind(folder, edited)
	textures = Textures.new(reader, previous.textures if previous else null)
	terrain_look = previous.terrain_look if previous else TerrainLook.new()
	models = Models.new(reader, textures)
	var shared := Files.read(folder.path_join("looks.res"))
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
	made.shader = _still_shaders.variant_of(shader) if _still_shaders else shader
	made.set_shader_parameter(&"noise_map", noise)
	made.set_shader_parameter(&"palette", palette)
	for setting: StringName in [&"climb_m_s", &"grow_s", &"die_s", &"starved", &"fail_share", &"fall_s", &"rubble_m"]:
		made.set_shader_parameter(setting, settings.get(setting))
	return made


## Returns a new material for one of a model's surfaces. `plain` is the shader for one that has only vertex colours.
func surface_material(surface: Models.Surface, plain: Shader) -> ShaderMaterial:
	if not surface.material:
		return material(plain)
	var made := material(models.shader_for(surface.material, plain))
	var factors: Dictionary = surface.material.factors
	for name: String in factors:
		made.set_shader_parameter("surface_" + name, factors[name])
	for slot: String in surface.material.textures:
		var sampled: Dictionary = surface.material.textures[slot]
		made.set_shader_parameter(slot + "_map", textures.loaded(sampled.image))
		made.set_shader_parameter(slot + "_wrap", Vector2i(sampled.wrap[0], sampled.wrap[1]))
	return made


## Loads one of the add-on's shaders, which not every level needs.
func load_shader(file: String) -> Shader:
	return load(get_script().resource_path.path_join("../../shaders").path_join(file).simplify_path())


## Returns the variant of a shader in which HAS_HOLES is defined.
func with_holes(plain: Shader) -> Shader:
	if not _shaders_with_holes.has(plain):
		var relative := RegEx.create_from_string('#include\\s*"(?!\\w+://)')
		var include := '#include "%s' % plain.resource_path.get_base_dir().path_join("").replace("$", "$$")
		_shaders_with_holes[plain] = Shader.new()
		_shaders_with_holes[plain].code = "#define HAS_HOLES\n" + relative.sub(plain.code, include, true)
	return _shaders_with_holes[plain]


## Empties the caches of models and images.
func unload_art() -> void:
	models.clear()
	textures.clear()


func _tiling_texture(bytes: PackedByteArray) -> ImageTexture:
	var side := roundi(sqrt(bytes.size() / 4.0))
	var image := Image.create_from_data(side, side, false, Image.FORMAT_RGBA8, bytes)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
