extends Node
## Gives the fire to the game's materials whose shaders include burn.gdshaderinc or object_burn.gdshaderinc.

const Burn := preload("../data/burn.gd")
const BurnLayers := preload("burn_layers.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
## A shader that has either include has the first uniform, and one that has burn.gdshaderinc the second too.
const CLOCK := &"pyrelago_time_s"
const GRID := &"pyrelago_grid"

## The most regions that can be looked up at once.
var max_layers := BurnLayers.MAX_LAYERS

var _island: Island
var _palette: Texture2D
var _layers: BurnLayers
var _jobs := Jobs.new()
var _listed: Array[ShaderMaterial] = []
## The instance ids of the materials that were found in the game's scenes, which may be freed with them.
var _found: Dictionary[int, bool] = {}
## The shader that each material had when it was given its uniforms, by the material's instance id.
var _bound: Dictionary[int, Shader] = {}


func _init() -> void:
	name = &"BurnMaterials"


## A material may outlive the level.
func _exit_tree() -> void:
	_unbind_all()


## Returns whether a material's shader has a uniform.
static func has_uniform(material: Material, uniform: StringName) -> bool:
	if not (material is ShaderMaterial and material.shader):
		return false
	var uniforms: Array = material.shader.get_shader_uniform_list()
	return uniforms.any(func(one: Dictionary) -> bool: return one.name == uniform)


## Supplies a material from one of the game's scenes, for as long as it exists.
func add(material: ShaderMaterial) -> void:
	_found[material.get_instance_id()] = true


## Supplies these materials, and no longer those that the last call listed.
func use_list(materials: Array[ShaderMaterial]) -> void:
	if materials == _listed:
		return
	for material in _listed:
		if material and material not in materials:
			_unbind(material)
	_listed = materials.duplicate()


## Starts on another island, or on the same with another palette.
func follow(island: Island, palette: Texture2D) -> void:
	_unbind_all()
	_island = island
	_palette = palette


## Takes note that the live link has changed a region's materials.
func refresh(key: Vector2i) -> void:
	if _layers:
		_layers.refresh(key)


## Returns whether the materials have the latest fire.
func is_current() -> bool:
	return not _layers or _layers.is_current()


## Sets the materials' clock, and keeps their maps up to date. Call it once a frame.
func advance(eye: Vector3, burn: Burn, time_s: float) -> void:
	for material in _listed:
		if material:
			_supply(material, time_s)
	for id: int in _found.keys():
		if is_instance_id_valid(id):
			_supply(instance_from_id(id), time_s)
		else:
			_found.erase(id)
			_bound.erase(id)
	if _layers:
		_jobs.poll()
		_layers.advance(eye - _island.origin(), burn, _jobs)


func _supply(material: ShaderMaterial, time_s: float) -> void:
	if material.shader != _bound.get(material.get_instance_id()):
		_bound[material.get_instance_id()] = material.shader
		if has_uniform(material, GRID):
			if not _layers:
				_layers = BurnLayers.new(_island, _palette, max_layers)
			for uniform in _layers.parameters:
				material.set_shader_parameter(uniform, _layers.parameters[uniform])
	material.set_shader_parameter(CLOCK, time_s)


func _unbind(material: ShaderMaterial) -> void:
	if _bound.erase(material.get_instance_id()) and _layers:
		for uniform in _layers.parameters:
			material.set_shader_parameter(uniform, null)


func _unbind_all() -> void:
	_jobs.discard_all()
	for id: int in _bound.keys().filter(is_instance_id_valid):
		_unbind(instance_from_id(id))
	_bound.clear()
	_layers = null
