extends RefCounted
## An island's props and parts of buildings, as they are before any fire. The editor has laid them out.
## A list for each object is one array, with a second that says where each list starts.

const Shape := preload("shape.gd")

var ids: PackedStringArray
var shapes: PackedFloat64Array
var ground_m: PackedFloat64Array
var flammability: PackedFloat64Array
var fuel_s: PackedFloat64Array
var ember_yield: PackedFloat64Array
var blast_m: PackedFloat64Array
## What each one's rolls are hashed from.
var keys: PackedInt64Array
var placement: PackedInt32Array
var room: PackedInt32Array
## The same room, unless it is part of its shell.
var shelter: PackedInt32Array
var needs: PackedInt32Array
var supports: PackedInt32Array
var unsupported: PackedByteArray
## Whether its fall counts toward its building's.
var structural: PackedByteArray
## For each placement, how many of those must fall before it has fallen.
var falls_left: PackedInt32Array
## The painted wind at each, and the matrix that the scenario's goes through.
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

var _made: Dictionary[int, Shape] = {}


func shape(index: int) -> Shape:
	if not _made.has(index):
		_made[index] = Shape.listed(shapes, index)
	return _made[index]


## All that may be in a box round a place, and some more than once.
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


## All the walls that may be within a step of a place.
func walls_near(x: float, z: float) -> PackedInt32Array:
	var column := floori((x - tiles_west) / tile_m)
	var row := floori((z - tiles_north) / tile_m)
	if row < 0 or row >= tile_rows or column < 0 or column >= tile_columns:
		return PackedInt32Array()
	return walls.slice(wall_starts[row * tile_columns + column], wall_starts[row * tile_columns + column + 1])
