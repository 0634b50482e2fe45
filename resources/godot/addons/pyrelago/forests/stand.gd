extends MultiMeshInstance3D
## One region's far trees. They lie in a texture in the order in which they come into sight, and an instance draws a row
## of it, so thinning them is drawing fewer instances.

const Assets := preload("../scenery/assets.gd")
const Impostors := preload("impostors.gd")
const Island := preload("../data/island.gd")
const Plants := preload("../scenery/plants.gd")
const SHADER := preload("../shaders/horizon/impostor.gdshader")
const ROW_BYTES := 16 * Impostors.TREES_A_ROW
## No tree is drawn from further than this.
const MAX_REACH_M := 2.0 * 144.0 * 128.0
## Trees are loaded for a viewer who comes this much nearer, and dropped when there are this many times too many.
const LOOK_AHEAD := 0.6
const MAX_SURPLUS := 16
## How far a widened crown may reach from its foot, in heights of the tree.
const OVERHANG := 4.0

## The edit of its region's plants that it was made at.
var version := 0

var _key: Vector2i
var _first_chunk: Vector2i
## How far off the first tree of each row is seen, negated so that they ascend. Not all of the rows may be loaded.
var _row_limits := PackedFloat32Array()
var _impostors_version := 0


## `trees` is the result of `read`.
func _init(island: Island, key: Vector2i, trees: Dictionary, assets: Assets, row_mesh: Mesh) -> void:
	var rect := _rect_m(island, key)
	var origin := Vector2(island.west, island.north)
	var image: Image = trees.image
	_key = key
	_first_chunk = Vector2i(((rect.position - Vector2.ONE * island.spacing_m) / Plants.CHUNK_M).floor())
	_row_limits = trees.row_limits
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = row_mesh
	multimesh.custom_aabb = _bounds(island, key).grow(OVERHANG * trees.tallest_m)
	multimesh.instance_count = image.get_height()
	multimesh.buffer = trees.transforms
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	material_override = assets.material(SHADER)
	_set_parameters(
		{
			"trees": ImageTexture.create_from_image(image),
			"corner": origin + rect.position,
			"chunks_corner": origin + Vector2(_first_chunk) * Plants.CHUNK_M,
		}
	)


## Returns the trees that a viewer at a distance will soon need, or nothing if the region has none. It runs on a worker.
static func read(reader: Callable, from_m: float) -> Dictionary:
	var data: Dictionary = reader.call()
	if not data:
		return {}
	var limits := PackedFloat32Array()
	for reach_m: float in data.row_reaches_m:
		limits.append(-reach_m)
	var rows := maxi(limits.bsearch(-LOOK_AHEAD * from_m), 1)
	var texels: PackedByteArray = data.texels.slice(0, rows * ROW_BYTES)
	var transforms := PackedFloat32Array()
	for row in rows:
		transforms.append_array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0])
	return {
		"image": Image.create_from_data(2 * Impostors.TREES_A_ROW, rows, false, Image.FORMAT_RGBAH, texels),
		"transforms": transforms,
		"row_limits": limits,
		"prototypes": data.prototypes,
		"tallest_m": data.tallest_m,
	}


## Returns how far a place is from a region, at the least.
static func gap_m(island: Island, key: Vector2i, place: Vector3) -> float:
	var bounds := _bounds(island, key)
	return place.distance_to(place.clamp(bounds.position, bounds.end))


## Returns whether it has loaded enough trees for a viewer at a distance, and not far too many.
func suits(from_m: float) -> bool:
	var needed := _row_limits.bsearch(-from_m)
	var soon_needed := maxi(_row_limits.bsearch(-LOOK_AHEAD * from_m), 1)
	return multimesh.instance_count >= needed and multimesh.instance_count <= MAX_SURPLUS * soon_needed


## Draws only the rows that can be seen from a distance, with the latest impostors.
func thin(from_m: float, impostors: Impostors) -> void:
	multimesh.visible_instance_count = mini(_row_limits.bsearch(-from_m), multimesh.instance_count)
	visible = multimesh.visible_instance_count > 0 and impostors.version > 0
	if _impostors_version != impostors.version:
		_impostors_version = impostors.version
		_set_parameters(impostors.parameters)


## Stands the trees on the ground that the terrain's `drawn_ground` describes.
func stand_on(ground: Dictionary) -> void:
	_set_parameters(ground)


## Leaves out the trees that have meshes, given the keys of the plants' chunks.
func leave_out(chunks: Array[Vector4i]) -> void:
	var bits := Vector2i.ZERO
	for chunk in chunks:
		if Vector2i(chunk.z, chunk.w) == _key:
			var offset := Vector2i(chunk.x, chunk.y) - _first_chunk
			bits[int(offset.y >= 3)] |= 1 << (6 * (offset.y % 3) + offset.x)
	_set_parameters({"near_chunks": bits})


func _set_parameters(parameters: Dictionary) -> void:
	for parameter: String in parameters:
		(material_override as ShaderMaterial).set_shader_parameter(parameter, parameters[parameter])


static func _rect_m(island: Island, key: Vector2i) -> Rect2:
	var rect := Rect2(island.rect_of(key))
	return Rect2(rect.position * island.spacing_m, rect.size * island.spacing_m)


## The outline's highest point is of a coarse map, and the live link may raise the ground, so there is room above it.
static func _bounds(island: Island, key: Vector2i) -> AABB:
	var rect := _rect_m(island, key)
	var height_m: float = 2.0 * maxf(island.outline.highest_m, 0.0) + 100.0
	var first := island.origin() + Vector3(rect.position.x, 0.0, rect.position.y)
	return AABB(first, Vector3(rect.size.x, height_m, rect.size.y))
