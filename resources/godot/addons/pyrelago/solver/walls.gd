extends RefCounted
## Tracks which walls and buildings still stand: walls stop ground fire, and buildings bend the wind.

const Burn := preload("../data/burn.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
## To ground fire a wall is this much thicker on each side, which closes its joints.
const JOINT_M := 0.1
## A way round a wall's end keeps this far from it.
const CLEARANCE_M := 0.01
const NONE := -1
const SAVED: Array[String] = ["_falls_left"]

var _burn: Burn
var _tick: Tick
var _falls_left: PackedInt32Array
var _ends: Dictionary[int, PackedFloat64Array] = {}


func _init(burn: Burn, tick: Tick) -> void:
	_burn = burn
	_tick = tick


## Returns the bit that stands for a step to one of a cell's eight neighbours.
static func step_bit(dx: int, dz: int) -> int:
	return 1 << (3 * dz + dx + 4)


## Switches to the burn's objects, with all of them standing.
func reset() -> void:
	_falls_left = _burn.objects.falls_left.duplicate()
	_ends.clear()


## Counts a part's fall toward its building's collapse.
func note_fall(index: int) -> void:
	_falls_left[_burn.objects.placement[index]] -= _burn.objects.structural[index]


## Returns whether a placement has collapsed. It need not exist, since a linked editor may send the wind before the
## objects.
func has_fallen(placement: int) -> bool:
	return placement >= 0 and placement < _falls_left.size() and _falls_left[placement] <= 0


## Returns the `step_bit` of each step from a sample that a standing wall stops.
func blocked_steps(row: int, column: int) -> int:
	if _burn.objects.walls.is_empty():
		return 0
	var spacing_m := _burn.island.spacing_m
	var x := column * spacing_m
	var z := row * spacing_m
	var nearest_m := INF
	for wall in _burn.objects.walls_near(x, z):
		nearest_m = minf(nearest_m, _burn.objects.shape(wall).gap_to_point(x, z))
	if nearest_m >= 1.5 * (spacing_m + JOINT_M):
		return 0
	var near := _standing_walls_near([x, z], _burn.island.sample_height(row, column))
	if near.is_empty():
		return 0
	var start := _open_position(near, [x, z])
	start = start if start else PackedFloat64Array([x, z])
	var blocked := 0
	for dz in range(-1, 2):
		for dx in range(-1, 2):
			var end := _open_position(near, [x + dx * spacing_m, z + dz * spacing_m])
			if end and _is_clear(near, start, end):
				continue
			var corner := [x + (mini(dx, 0) - 0.5) * spacing_m, z + (mini(dz, 0) - 0.5) * spacing_m]
			var opposite := [x + (maxi(dx, 0) + 0.5) * spacing_m, z + (maxi(dz, 0) + 0.5) * spacing_m]
			if not (end and dx * dz == 0 and _has_path_around(near, start, end, corner + opposite)):
				blocked |= step_bit(dx, dz)
	return blocked


## Returns whether a standing wall lies between a shape's middle and a sample near the shape.
func is_behind_wall(from: Shape, row: int, column: int) -> bool:
	var end := PackedFloat64Array([column * _burn.island.spacing_m, row * _burn.island.spacing_m])
	return not _is_clear(_standing_walls_near(end, _burn.island.sample_height(row, column)), [from.x, from.z], end)


## Returns whether a standing wall that reaches a height lies between two near points, and touches neither.
func is_screened(start: PackedFloat64Array, end: PackedFloat64Array, height_m: float) -> bool:
	for wall in _standing_walls_near(start, height_m):
		var shape := _burn.objects.shape(wall)
		if not shape.contains(end, JOINT_M) and shape.is_entered_by(start, end, JOINT_M):
			return true
	return false


## Returns the walls near a point that still stand, and rise above a height.
func _standing_walls_near(place: PackedFloat64Array, height_m: float) -> PackedInt32Array:
	var objects := _burn.objects
	var found := PackedInt32Array()
	for wall in objects.walls_near(place[0], place[1]):
		var is_higher := objects.ground_m[wall] + objects.shape(wall).top > height_m + Shape.CONTACT_M
		if is_higher and _burn.fell_s[wall] > _tick.now_s:
			found.append(wall)
	return found


## Returns whether a step enters none of some walls.
func _is_clear(walls: PackedInt32Array, start: PackedFloat64Array, end: PackedFloat64Array) -> bool:
	for wall in walls:
		if _burn.objects.shape(wall).is_entered_by(start, end, JOINT_M):
			return false
	return true


## Returns the first of some walls that a point lies in, or NONE.
func _wall_at(walls: PackedInt32Array, place: PackedFloat64Array) -> int:
	for wall in walls:
		if _burn.objects.shape(wall).contains(place, JOINT_M):
			return wall
	return NONE


## Returns where a sample's fire is taken to be, or an empty array if that is not open ground. A sample just inside a
## wall stands for the ground at that wall's nearest face.
func _open_position(walls: PackedInt32Array, sample: PackedFloat64Array) -> PackedFloat64Array:
	var wall := _wall_at(walls, sample)
	if wall == NONE:
		return sample
	var place := _burn.objects.shape(wall).push_out(sample, JOINT_M + CLEARANCE_M)
	var is_near := Shape.length(place[0] - sample[0], place[1] - sample[1]) <= _burn.island.spacing_m / 2.0
	return place if is_near and _wall_at(walls, place) == NONE else PackedFloat64Array()


## Returns whether a blocked step can go round a wall's end within its two cells, whose bounds are west, north, east and
## south. So a gateway is open wherever the samples lie.
func _has_path_around(
	walls: PackedInt32Array, start: PackedFloat64Array, end: PackedFloat64Array, cells: PackedFloat64Array
) -> bool:
	for wall in walls:
		var ends := _ends_of(wall)
		for at in range(0, ends.size(), 6):
			if ends[at] < cells[0] or ends[at] > cells[2] or ends[at + 1] < cells[1] or ends[at + 1] > cells[3]:
				continue
			var first := ends.slice(at + 2, at + 4)
			var second := ends.slice(at + 4, at + 6)
			if _is_clear(walls, start, first) and _is_clear(walls, first, second) and _is_clear(walls, second, end):
				return true
	return false


## Returns, for each way past a short side of a wall, the x and z of its middle, its first corner and its second.
func _ends_of(wall: int) -> PackedFloat64Array:
	if not _ends.has(wall):
		var shape := _burn.objects.shape(wall)
		var ends := PackedFloat64Array()
		for number in 8:
			var first := shape.corner(number >> 1, shape.radius + JOINT_M + CLEARANCE_M)
			var second := shape.corner((number >> 1) + (3 if number & 1 else 1), shape.radius + JOINT_M + CLEARANCE_M)
			if Shape.length(first[0] - second[0], first[1] - second[1]) <= 2.0 * _burn.island.spacing_m:
				ends += (
					PackedFloat64Array([(first[0] + second[0]) / 2.0, (first[1] + second[1]) / 2.0]) + first + second
				)
		_ends[wall] = ends
	return _ends[wall]
