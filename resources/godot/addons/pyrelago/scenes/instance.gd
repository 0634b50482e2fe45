extends RefCounted
## One instance of a scene of the game's: it gives the node its properties, and tells it of its fire.

const Burn := preload("../data/burn.gd")
const BurningMeshes := preload("../slots/burning_meshes.gd")
const Site := preload("site.gd")
const METHODS: Array[String] = ["fire_ignited", "fire_burning", "fire_collapsed", "fire_put_out"]
const INFO_META := "pyrelago"
## The intensity is told again when it has changed by this much.
const INTENSITY_STEP := 0.05

## The scenes' properties that have been warned of, as "path:name".
static var _warned: Dictionary[String, bool] = {}

var site: Site
## The game may free it.
var node: Node3D
## Null where nothing is drawn.
var meshes: BurningMeshes

## The names that the node's script has for those of METHODS that it has.
var _methods: Dictionary[String, String] = {}
## The fire that the node has been told of, if any.
var _burn: Burn
var _is_alight := false
var _has_fallen := false
var _out_s := INF
var _intensity := 0.0


func _init(its_site: Site, its_node: Node3D) -> void:
	site = its_site
	node = its_node
	node.transform = site.pose * node.transform
	if site.info.has("name"):
		node.name = site.info.name
	node.set_meta(INFO_META, site.info.duplicate(true))
	if site.info.properties:
		_set_properties(site.info.properties)
	for method in METHODS:
		for spelling: String in [method, method.to_pascal_case()]:
			if node.has_method(spelling):
				_methods[method] = spelling


## Returns whether the node has any of the methods, or a material that reads the burn state.
func listens() -> bool:
	return not _methods.is_empty() or meshes != null and not meshes.materials.is_empty()


## Tells the node what the fire has done since the last call. Returns false, and tells nothing, if what it was told was
## of a fire that has since been removed.
func tell(burn: Burn, time_s: float) -> bool:
	if _burn and burn != _burn:
		return false
	var state := site.fire_state(burn, time_s)
	if meshes:
		meshes.show_state(state)
	var is_relit := _out_s < INF and state.out_s > _out_s
	if not _is_alight and state.caught_s < INF and (_out_s == INF or is_relit):
		_is_alight = true
		_call(burn, "fire_ignited", 0.0 if is_relit else time_s - state.caught_s)
	var falls := not _has_fallen and state.fell_s < INF
	if falls and state.fell_s <= state.out_s:
		_collapse(burn, time_s - state.fell_s)
	if _is_alight and state.out_s < INF:
		_is_alight = false
		_out_s = state.out_s
		_intensity = 0.0
		_call(burn, "fire_put_out", time_s - state.out_s)
	elif _is_alight and absf(state.intensity - _intensity) >= INTENSITY_STEP:
		_intensity = state.intensity
		_call(burn, "fire_burning", _intensity)
	if falls and state.fell_s > state.out_s:
		_collapse(burn, time_s - state.fell_s)
	return true


## Returns whether a variable of a type takes a designer's value without loss.
static func _fits(value: Variant, type: int) -> bool:
	match type:
		TYPE_FLOAT:
			return value is float or value is int
		TYPE_INT:
			return value is int or value is float and value == float(int(value))
		TYPE_STRING_NAME:
			return value is String
	return type == TYPE_NIL or type == typeof(value)


## Only the script's own variables are set, so that a property called `script` or `position` is only data. A
## variable may have the property's name in PascalCase, as in C#.
func _set_properties(properties: Dictionary) -> void:
	var types := {}
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			types[property.name] = property.type
	for key: String in properties:
		var value: Variant = properties[key]
		var variable := key if types.has(key) or properties.has(key.to_pascal_case()) else key.to_pascal_case()
		if types.has(variable) and _fits(value, types[variable]):
			node.set(variable, type_convert(value, types[variable]) if types[variable] else value)
			continue
		if types.has(variable):
			_warn_of_type(key, typeof(value), types[variable])
		if key.is_valid_ascii_identifier() and key != INFO_META:
			node.set_meta(key, value)


func _warn_of_type(key: String, given: int, wanted: int) -> void:
	var id := "%s:%s" % [site.path, key]
	if not _warned.has(id):
		_warned[id] = true
		var words := [site.path, key, type_string(wanted), type_string(given)]
		push_warning("Pyrelago: the scene %s has '%s' as %s, and the level gives a %s, so it is not set." % words)


func _collapse(burn: Burn, ago_s: float) -> void:
	_has_fallen = true
	_call(burn, "fire_collapsed", ago_s)


func _call(burn: Burn, method: String, value: float) -> void:
	_burn = burn
	if _methods.has(method) and is_instance_valid(node):
		node.call(_methods[method], value)
