extends RefCounted
## The models of plants and props, which are read on workers, and the shaders of their materials.

const Jobs := preload("../data/jobs.gd")
const Textures := preload("textures.gd")
## How the exporter numbers a texture that repeats along an axis.
const REPEAT := 0
const ARRAYS: Dictionary[String, int] = {
	"vertices": Mesh.ARRAY_VERTEX,
	"normals": Mesh.ARRAY_NORMAL,
	"colours": Mesh.ARRAY_COLOR,
	"uv": Mesh.ARRAY_TEX_UV,
	"uv2": Mesh.ARRAY_TEX_UV2,
	"indices": Mesh.ARRAY_INDEX,
}

## Returns the function that reads a piece.
var _reader: Callable
var _textures: Textures
## The data of the models that wait for their images.
var _read: Dictionary[String, Dictionary] = {}
var _levels: Dictionary[String, Array] = {}
## By their code.
var _shaders: Dictionary[String, Shader] = {}


## The triangles of a level of detail that have one material. Each is a mesh, since a MultiMesh takes only one override.
class Surface:
	var mesh := ArrayMesh.new()
	## Its `factors`, `textures`, `alpha_mode` and `double_sided`. It is empty if there are only vertex colours.
	var material: Dictionary


func _init(piece_reader: Callable, textures: Textures) -> void:
	_reader = piece_reader
	_textures = textures


## Returns the surfaces of each of a model's levels of detail, finest first. Until it and its images have loaded, it
## returns none, and loads them.
func request(model: String, jobs: Jobs) -> Array:
	if _levels.has(model):
		return _levels[model]
	if not _read.has(model):
		jobs.start("models/" + model, reader(model), func(data: Dictionary) -> void: _read[model] = data)
	elif _has_images(_read[model].levels, jobs):
		_levels[model] = _built(_read[model].levels)
		_read.erase(model)
	return _levels.get(model, [])


## Returns a function for any thread, which returns a model's data.
func reader(model: String) -> Callable:
	return _reader.call("models/" + model)


## Returns the levels of detail of a model that has loaded.
func loaded(model: String) -> Array:
	return _levels[model]


## Returns the variant of a plain shader, such as prop.gdshader, that draws a material. Godot fixes culling, filtering
## and wrapping in a shader's code, so that is written here, and includes textured_prop.gdshaderinc.
func shader_for(material: Dictionary, plain: Shader) -> Shader:
	var lines: PackedStringArray = ["shader_type spatial;", "#define ALPHA_MODE_" + material.alpha_mode]
	if material.double_sided:
		lines.append("render_mode cull_disabled;")
	for slot: String in material.textures:
		var sampled: Dictionary = material.textures[slot]
		var filter := "filter_nearest_mipmap" if sampled.nearest else "filter_linear_mipmap_anisotropic"
		var repeat := "repeat_enable" if REPEAT in sampled.wrap else "repeat_disable"
		lines.append("#define HAS_%s_MAP" % slot.to_upper())
		lines.append("uniform sampler2D %s_map : %s, %s;" % [slot, filter, repeat])
		lines.append("uniform ivec2 %s_wrap;" % slot)
	var path := plain.resource_path
	lines.append('#include "%s/textured_%sinc"\n' % [path.get_base_dir(), path.get_file()])
	var code := "\n".join(lines)
	if not _shaders.has(code):
		_shaders[code] = Shader.new()
		_shaders[code].code = code
	return _shaders[code]


## Frees all models.
func clear() -> void:
	_read.clear()
	_levels.clear()


func _has_images(levels: Array, jobs: Jobs) -> bool:
	var has_all := true
	for level: Array in levels:
		for surface: Dictionary in level:
			for sampled: Dictionary in surface.material.textures.values() if surface.has("material") else []:
				has_all = _textures.request(sampled.image, jobs) and has_all
	return has_all


## Every surface gets the whole model's bounds, so that all change their level of detail at the same distance.
static func _built(levels: Array) -> Array:
	var built := levels.map(func(level: Array) -> Array: return level.map(_surface))
	var surfaces := []
	for level: Array in built:
		surfaces.append_array(level)
	var bounds: AABB = surfaces[0].mesh.get_aabb()
	for surface: Surface in surfaces:
		bounds = bounds.merge(surface.mesh.get_aabb())
	for surface: Surface in surfaces:
		surface.mesh.custom_aabb = bounds
	return built


static func _surface(data: Dictionary) -> Surface:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	for name in ARRAYS:
		arrays[ARRAYS[name]] = data.get(name)
	var surface := Surface.new()
	surface.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	surface.material = data.get("material", {})
	return surface
