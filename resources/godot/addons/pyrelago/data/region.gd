extends RefCounted
## A square of about 512 m of an island. Its maps run row by row, with a margin of the samples round it.
## Threads share it, so nothing may change it once it is loaded.

const MARGIN := 2
const PLANT_FLOATS := 6
## There is no ground where `holes`, bilinear between the samples, is over this.
const HOLE_EDGE := 127.5

var top: int
var left: int
var rows: int
var columns: int
var height: PackedFloat32Array
var material: PackedByteArray
var flammability: PackedFloat32Array
## The height of a river's or a lake's surface, to a little past its shore, or 0. It is empty where there is none.
var water: PackedFloat32Array
## The arrays of the water's mesh, as scenery/water.gd reads them. It is empty where there is none.
var water_mesh: Dictionary
## 255 at a hole's samples. It is empty where there are none.
var holes: PackedByteArray
## Painted wind: east, south and weight. It is empty where there is none.
var wind: PackedVector3Array
## The matrix by which buildings bend the wind. It is empty where there are none.
var bend: PackedVector4Array
## The placement that bends the wind at each sample until it collapses, or -1.
var bent_by: PackedInt32Array
## The height of each sample's tree in quarters of a metre, and its combustibility in 255ths.
var tree_height: PackedByteArray
var tree_combustibility: PackedByteArray
## x, y, z, turn, scale and prototype of each plant whose nearest sample is here.
var plants: PackedFloat32Array
## For each 128 m chunk, where its plants of each prototype start, and where the last end.
var chunks: Dictionary
## The samples that have a plant for flames to climb, in order, and which plant that is.
var planted: PackedInt32Array
var tallest: PackedInt32Array


## Returns the index in the region's maps of one of the island's samples.
func index(row: int, column: int) -> int:
	return (row - top + MARGIN) * (columns + 2 * MARGIN) + column - left + MARGIN


## Returns the range of the island's rows in which some layers differ from the region's own, with its end excluded. It
## has one more row each way, since a height sets its neighbours' slopes.
func changed_rows(values: Dictionary) -> Vector2i:
	var width := columns + 2 * MARGIN
	var found := Vector2i(top + rows, top)
	for name: String in values:
		var own: Variant = get(name)
		if own == values[name]:
			continue
		if values.size() > 1 or own is Dictionary or own.size() != values[name].size():
			return Vector2i(top, top + rows)
		for row in rows + 2 * MARGIN:
			if own.slice(row * width, (row + 1) * width) != values[name].slice(row * width, (row + 1) * width):
				found = Vector2i(mini(found.x, top + row - MARGIN - 1), top + row - MARGIN + 2)
	return found


## Returns the height of the water's surface at a sample, which may be under the ground. Where no level is given, the
## surface comes down to the ground or the sea.
func water_level(row: int, column: int) -> float:
	var at := index(row, column)
	if water[at] > 0.0:
		return water[at]
	var around_m := 0.0
	for other: int in [index(row - 1, column), at, index(row + 1, column)]:
		around_m = max(around_m, water[other - 1], water[other], water[other + 1])
	return minf(around_m, maxf(height[at], 0.0))


## Returns whether a square of cells, given its first sample, has any water.
func has_water(first: Vector2i, cells: int) -> bool:
	if water:
		var count := mini(cells, left + columns - first.x) + 1
		for row in range(first.y, mini(first.y + cells, top + rows) + 1):
			if water.slice(index(row, first.x), index(row, first.x) + count).count(0.0) < count:
				return true
	return false


## Returns the offset in `plants` of the plant that flames climb at a sample, or -1.
func plant_on(sample: int) -> int:
	var at := planted.bsearch(sample)
	return PLANT_FLOATS * tallest[at] if at < planted.size() and planted[at] == sample else -1
