extends RefCounted
## The shader that the ground is drawn with, which may be the game's, and the game's values for its uniforms. Each patch
## has a material of its own, for its maps, so the game's material is copied and never drawn with.

const BurnMaterials := preload("burn_materials.gd")
const SHADER := preload("../shaders/terrain.gdshader")

var shader: Shader = SHADER
## The values of the game's own uniforms.
var parameters: Dictionary[StringName, Variant] = {}

var _material: Material
var _material_shader: Shader
var _uniforms: Array[StringName] = []


## Takes the game's material, or null. Returns the names of the uniforms whose values have changed, with `shader` among
## them if that has.
func follow(material: Material) -> Array[StringName]:
	var changed: Array[StringName] = []
	var its_shader: Shader = material.shader if material is ShaderMaterial else null
	if material != _material or its_shader != _material_shader:
		_material = material
		_material_shader = its_shader
		changed.assign(parameters.keys() + [&"shader"])
		_read_shader()
	for uniform in _uniforms:
		var value: Variant = _material.get_shader_parameter(uniform)
		var old: Variant = parameters.get(uniform)
		if typeof(value) != typeof(old) or value != old:
			parameters[uniform] = value
			changed.append(uniform)
	return changed


func _read_shader() -> void:
	parameters.clear()
	_uniforms.clear()
	shader = SHADER
	if BurnMaterials.has_uniform(_material, &"land_window"):
		shader = _material_shader
		var supplied := _names_in(SHADER)
		_uniforms.assign(_names_in(shader).filter(func(one: String) -> bool: return one not in supplied))
	elif _material:
		push_warning("Pyrelago: terrain_material has no shader that includes terrain.gdshaderinc, so it is not used.")


static func _names_in(any: Shader) -> Array:
	return any.get_shader_uniform_list().map(func(one: Dictionary) -> String: return one.name)
