extends RefCounted
## An island's props and building parts before any fire, as arrays with an item for each object. Where each object has a
## list, the lists are joined in one array, and a second array says where each starts.

const Files := preload("files.gd")
const Shape := preload("shape.gd")
const CYLINDER_SIDES := 32
const BOX_CORNERS: Array[Vector2] = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]

var ids: PackedStringArray
var shapes: PackedFloat64Array
var ground_m: PackedFloat64Array
var flammability: PackedFloat64Array
var fuel_s: PackedFloat64Array
var ember_yield: PackedFloat64Array
var blast_m: PackedFloat64Array
## The area of each object's largest face, which sets the size of its flames and smoke.
var face_m2: PackedFloat64Array
## Each object's random key, from which its rolls are hashed.
var keys: PackedInt64Array
var placement: PackedInt32Array
var room: PackedInt32Array
## The room that shelters each object: the same as `room`, unless the object is part of that room's shell.
var shelter: PackedInt32Array
var needs: PackedInt32Array
var supports: PackedInt32Array
var unsupported: PackedByteArray
## Whether each part's fall counts toward its building's collapse.
var structural: PackedByteArray
## For each placement, how many structural parts must fall before it has collapsed.
var falls_left: PackedInt32Array
## The painted wind at each object, and the matrix that the scenario's wind goes through there.
var painted: PackedVector2Array
var flow: PackedVector4Array

var neighbour_starts: PackedInt32Array
var neighbours: PackedInt32Array
var gaps_m: PackedFloat64Array
var held_starts: PackedInt32Array
var held: PackedInt32Array
var shell_starts: PackedInt32Array
var shells: PackedInt32Array

var room_shapes: PackedFloat64Array
var room_ground_m: PackedFloat64Array
var room_placement: PackedInt32Array
var room_open: PackedByteArray

# A grid of tiles, each with the objects that come within catching range of it.
var tiles_west: float
var tiles_north: float
var tile_m: float
var tile_rows: int
var tile_columns: int
var tile_starts: PackedInt32Array
var in_tiles: PackedInt32Array
# And each with the parts that may stop ground fire in it.
var wall_starts: PackedInt32Array
var walls: PackedInt32Array

## The copies of each model in each chunk, for scenery/props.gd.
var batches: Array
var paints: PackedColorArray

## Seven numbers for each part of each prefab: the middle of its underside, its size, and 1 if it is round.
var part_boxes: PackedFloat32Array
## Which of those each object is, if it is tilted, stretched or slanted. Otherwise -1, since its shape is then exact.
var part_box: PackedInt32Array

## Four vectors for each placement: its x, y and z axes, and its position.
var placement_axes: PackedVector3Array
var placement_names: PackedStringArray
var placement_ids: PackedStringArray
var placement_prefabs: PackedStringArray
var placement_groups: PackedStringArray
var placement_lines: PackedStringArray
## By the index of each placement that has any.
var placement_properties: Dictionary

var _shape_cache: Dictionary[int, Shape] = {}
var _placement_indices: Dictionary[String, int] = {}


## Returns a copy that shares the arrays, and has its own caches.
func copy_for_worker() -> RefCounted:
	var copy: RefCounted = Files.shallow_copy(self)
	copy._shape_cache = _shape_cache.duplicate()
	copy._placement_indices = _placement_indices.duplicate()
	return copy


## Returns an object's shape. It is cached, so do not change it.
func shape(index: int) -> Shape:
	if not _shape_cache.has(index):
		_shape_cache[index] = Shape.from_array(shapes, index)
	return _shape_cache[index]


## Returns the points whose convex hull is an object, from the island's origin. It is empty if its shape is exact.
func hull(index: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	if part_box[index] < 0:
		return points
	var box := part_boxes.slice(7 * part_box[index], 7 * part_box[index] + 7)
	var half := Vector2(box[3], box[5]) / 2.0
	for number in CYLINDER_SIDES if box[6] else BOX_CORNERS.size():
		var around := Vector2.from_angle(TAU * number / CYLINDER_SIDES)
		var offset := around * minf(half.x, half.y) if box[6] else BOX_CORNERS[number] * half
		points.append(Vector3(box[0] + offset.x, box[1], box[2] + offset.y))
		points.append(points[-1] + box[4] * Vector3.UP)
	return _placement_transform(placement[index]) * points


## Returns what the editor has of the placement with this name, for an island at `origin`. It is empty if there is none.
func describe(placement_name: String, origin: Vector3) -> Dictionary:
	if _placement_indices.is_empty():
		for index in placement_names.size():
			_placement_indices[placement_names[index]] = index
	var at: int = _placement_indices.get(placement_name, -1)
	if at < 0:
		return {}
	return {
		"name": placement_name,
		"id": placement_ids[at],
		"prefab": placement_prefabs[at],
		"group": placement_groups[at],
		"line": placement_lines[at],
		"properties": placement_properties.get(at, {}).duplicate(),
		"transform": _placement_transform(at).translated(origin),
	}


## Returns the names of the placements in a group, at any depth. With no group, it returns them all.
func names_in_group(group: String) -> PackedStringArray:
	var names := PackedStringArray()
	for index in placement_names.size():
		if not group or (placement_groups[index] + "/").begins_with(group + "/"):
			names.append(placement_names[index])
	return names


## Returns the objects that may be in a box round a position. Some may be listed more than once.
func near(x: float, z: float, wide_m: float, deep_m: float) -> PackedInt32Array:
	var found := PackedInt32Array()
	var left := maxi(floori((x - wide_m - tiles_west) / tile_m), 0)
	var right := mini(floori((x + wide_m - tiles_west) / tile_m) + 1, tile_columns)
	var top := maxi(floori((z - deep_m - tiles_north) / tile_m), 0)
	var bottom := mini(floori((z + deep_m - tiles_north) / tile_m) + 1, tile_rows)
	for row in range(top, bottom if left < right else top):
		var first := row * tile_columns
		found.append_array(in_tiles.slice(tile_starts[first + left], tile_starts[first + right]))
	return found


## Returns the walls that may be within a cell's step of a position.
func walls_near(x: float, z: float) -> PackedInt32Array:
	var column := floori((x - tiles_west) / tile_m)
	var row := floori((z - tiles_north) / tile_m)
	if row < 0 or row >= tile_rows or column < 0 or column >= tile_columns:
		return PackedInt32Array()
	return walls.slice(wall_starts[row * tile_columns + column], wall_starts[row * tile_columns + column + 1])


func _placement_transform(index: int) -> Transform3D:
	var axes := placement_axes.slice(4 * index, 4 * index + 4)
	return Transform3D(axes[0], axes[1], axes[2], axes[3])
