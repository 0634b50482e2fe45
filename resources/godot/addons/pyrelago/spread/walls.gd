extends RefCounted
## What still stands of an island's buildings: the walls that stop ground fire, and the buildings that bend the wind.

const Burn := preload("../data/burn.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
## To ground fire a wall is this much thicker on each side, which closes its joints.
const JOINT_M := 0.1

var _burn: Burn
var _tick: Tick
var _falls_left: PackedInt32Array


func _init(burn: Burn, tick: Tick) -> void:
	_burn = burn
	_tick = tick


## The bit that stands for a step to one of a cell's eight neighbours.
static func step_bit(dx: int, dz: int) -> int:
	return 1 << (3 * dz + dx + 4)


## Takes up the burn's objects, with all of them standing.
func reset() -> void:
	_falls_left = _burn.objects.falls_left.duplicate()


func note_fall(index: int) -> void:
	_falls_left[_burn.objects.placement[index]] -= _burn.objects.structural[index]


## A linked editor may send the wind's bends ahead of the objects, so a placement need not exist.
func has_fallen(placement: int) -> bool:
	return placement >= 0 and placement < _falls_left.size() and _falls_left[placement] <= 0


## The `step_bit` of each step from a sample that a standing wall stops.
func blocked_steps(row: int, column: int) -> int:
	var objects := _burn.objects
	if objects.walls.is_empty():
		return 0
	var spacing_m := _burn.island.spacing_m
	var x := column * spacing_m
	var z := row * spacing_m
	var blocked := 0
	for index in objects.walls_near(x, z):
		var shape := objects.shape(index)
		if shape.gap_to_place(x, z) < 1.5 * (spacing_m + JOINT_M) and _stands_in_the_way(index, row, column):
			for dz in range(-1, 2):
				for dx in range(-1, 2):
					if shape.is_entered(x, z, dx * spacing_m, dz * spacing_m, JOINT_M):
						blocked |= step_bit(dx, dz)
	return blocked


## Whether a standing wall lies between a shape's middle and a sample near the shape.
func hides(from: Shape, row: int, column: int) -> bool:
	var x := column * _burn.island.spacing_m
	var z := row * _burn.island.spacing_m
	for index in _burn.objects.walls_near(x, z):
		var shape := _burn.objects.shape(index)
		if _stands_in_the_way(index, row, column) and shape.is_entered(from.x, from.z, x - from.x, z - from.z, JOINT_M):
			return true
	return false


func _stands_in_the_way(index: int, row: int, column: int) -> bool:
	var top_m := _burn.objects.ground_m[index] + _burn.objects.shape(index).top
	return _burn.fell_s[index] > _tick.now_s and top_m > _burn.island.sample_height(row, column)
