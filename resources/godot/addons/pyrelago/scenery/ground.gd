extends RefCounted
## The textures of the materials that an island uses, as ground_textures.gdshaderinc reads them: an array of generated
## patterns, an array of the team's own, and a table that says where each material's is.

const Assets := preload("assets.gd")
const Island := preload("../data/island.gd")
const Jobs := preload("../data/jobs.gd")
const Textures := preload("textures.gd")
const MAX_MATERIALS := 256
const NO_LAYER := Color(-1.0, 1.0, 1.0, 0.0)
## What the table adds to the way that a texture is laid, if it is the team's own.
const OWN := 4.0

var _island: Island
var _textures: Textures
## The island's list of materials that the parameters were made for.
var _shown: Array
var _parameters := {}


func _init(island: Island, textures: Textures) -> void:
	_island = island
	_textures = textures


## Returns whether the parameters are those of the materials that the island has now.
func is_current() -> bool:
	return _shown == _island.ground


## Loads the island's textures. Returns true at the one call at which they have come, and must be applied.
func poll(jobs: Jobs) -> bool:
	if is_current():
		return false
	var checksums: Array[PackedStringArray] = [_checksums(false), _checksums(true)]
	var arrays := checksums.map(_textures.request_array.bind(jobs))
	for kind in arrays.size():
		if checksums[kind] and not arrays[kind]:
			return false
	var table := PackedColorArray()
	table.resize(MAX_MATERIALS)
	table.fill(NO_LAYER)
	for material: Dictionary in _island.ground:
		var kind := int(material.is_own)
		var slot := checksums[kind].find(material.texture)
		var aspect: float = arrays[kind].get_meta(&"aspects")[slot]
		table[material.index] = Color(2 * slot, material.tile_m, 1.0 / aspect, material.tiling + OWN * kind)
	var table_texture := Assets.texture(Vector2i(MAX_MATERIALS, 1), Image.FORMAT_RGBAF, table.to_byte_array())
	_parameters = {"is_textured": true, "ground_table": table_texture, "patterns": arrays[0], "own_textures": arrays[1]}
	_textures.drop_arrays_but(arrays)
	_shown = _island.ground
	return true


## Gives a terrain material the textures that have loaded.
func apply(material: ShaderMaterial) -> void:
	for name: String in _parameters:
		material.set_shader_parameter(name, _parameters[name])


func _checksums(is_own: bool) -> PackedStringArray:
	var found := PackedStringArray()
	for material: Dictionary in _island.ground:
		if material.is_own == is_own and material.texture not in found:
			found.append(material.texture)
	return found
