extends RefCounted
## An island's props and building parts before any fire, as arrays with an item for each object. Where each object has a
## list, the lists are joined in one array, and a second array says where each starts.

const Shape := preload("shape.gd")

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

var _shape_cache: Dictionary[int, Shape] = {}


## Returns an object's shape. It is cached, so do not change it.
func shape(index: int) -> Shape:
	if not _shape_cache.has(index):
		_shape_cache[index] = Shape.from_array(shapes, index)
	return _shape_cache[index]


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
