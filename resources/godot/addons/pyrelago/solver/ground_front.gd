extends "cell_grid.gd"
## Spreads the ground fire from each cell to its neighbours, step for step as in the editor, whose manual derives it.
## Lengths are in cells. A step `v` into a cell takes `cost·|v| − drift·v` seconds, and `u` is a time with the drift
## taken out, which leaves a problem that is the same in every direction.

@warning_ignore_start("integer_division")

const CellEllipses := preload("cell_ellipses.gd")
const Walls := preload("walls.gd")
const ROOT_2 := sqrt(2.0)
const ROOT_HALF := sqrt(0.5)
## How far from a corner its fan is followed.
const CORNER_REACH := 96.0
## A cell is on time for a fan if it is late by no more than this share of the cost.
const ON_TIME := 2e-3
# Bounds that let an update be skipped because it cannot win.
const WIDE := 16.0
const LEAST_STEP := 0.4
const LEAST_WIDE_STEP := 0.69
const SURE_G := 0.68
const MIDDLE := 4
const STEPS_TO_FANS: Array[Vector2i] = [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.LEFT, Vector2i.DOWN, Vector2i.UP]
const SAVED: Array[String] = [
	"_time", "_path", "_ellipse", "_corner", "_seed", "_due", "_visited", "_tiles", "_queue", "_taken", "caught"
]

var ellipses: CellEllipses
var walls: Walls
## The cells that have had their first visit, for the caller to take away.
var caught := PackedInt32Array()

## The slots of the cell in hand and its neighbours, row by row.
var _around := PackedInt32Array([0, 0, 0, 0, 0, 0, 0, 0, 0])
## The second result of `_solve_triangle`.
var _triangle_path := 0.0
## The steps from the cell in hand that walls stop.
var _blocked := 0


func _init(burn: Burn, seeds: Seeds, tick: Tick) -> void:
	super(burn, seeds, tick)
	walls = Walls.new(burn, tick)
	ellipses = CellEllipses.new(burn.island, walls, tick)


## Passes the fire from the next cell that is due to its neighbours.
func visit_next() -> void:
	var cell := _dequeue()
	var slot := _slot_of(cell)
	if _due[slot] != _tick.number:
		return  # it has since been given another tick, or been visited
	var beside_fireproof := _set_ellipses_around(cell, slot)
	if not _visited[slot]:
		_visited[slot] = 1
		caught.append(cell)
	_due[slot] = IDLE
	var own := _corner[slot]
	for step in STEPS_TO_FANS:  # fans go first, so that in a tie the older corner stands
		var other := _around[MIDDLE + 3 * step.y + step.x]
		if _corner[other] != NO_CORNER and _due[other] == IDLE and (other == slot or _corner[other] != own):
			_fan_out(other, cell + step.y * width + step.x, _corner[other])
	_blocked = walls.blocked_steps(cell / width - 1, cell % width - 1)
	var corner := cell if beside_fireproof or _blocked else own
	_update_axis(cell, 1, 0, corner)
	_update_axis(cell, -1, 0, corner)
	_update_axis(cell, 0, 1, corner)
	_update_axis(cell, 0, -1, corner)
	_update_diagonal(cell, 1, 1, corner)
	_update_diagonal(cell, -1, 1, corner)
	_update_diagonal(cell, 1, -1, corner)
	_update_diagonal(cell, -1, -1, corner)


## After an edit to some samples, updates those that the fire is next to but has not reached.
func revise(samples: Rect2i, now_s: float) -> void:
	var cells := Rect2i(samples.position + Vector2i.ONE, samples.size)
	for tile: Vector2i in _tiles.keys():
		var shared := Rect2i(tile * TILE, Vector2i(TILE, TILE)).intersection(cells)
		for row in range(shared.position.y, shared.end.y):
			var first := _tiles[tile] + row % TILE * TILE - tile.x * TILE
			for column in range(shared.position.x, shared.end.x):
				if _time[first + column] > now_s and _ellipse[first + column].x != UNKNOWN:
					_revise_cell(row * width + column, first + column, now_s)


## Scales the rest of a cell's wait to its new fuel. One that was fireproof catches from a neighbour that still burns.
func _revise_cell(cell: int, slot: int, now_s: float) -> void:
	var old := _ellipse[slot]
	var new := ellipses.ellipse(cell / width - 1, cell % width - 1)
	var time_s := now_s + (_time[slot] - now_s) * new.x / old.x if old.x > 0.0 else INF
	var source := slot
	_ellipse[slot] = new if new.x else Vector3(FIREPROOF, 0.0, 0.0)
	if _ellipse[slot] == old:
		return
	if _time[slot] < INF:
		_burn.set_arrival(cell / width - 1, cell % width - 1, Burn.NEVER_S)
	_time[slot] = INF
	_due[slot] = IDLE
	for step: Vector2i in STEPS_TO_FANS.slice(1) if new.x and old.x == FIREPROOF else []:
		var other: int = cell + step.y * width + step.x
		var since_s := now_s - _time[_slot_of(other)]
		var is_open := not walls.blocked_steps(cell / width - 1, cell % width - 1) & Walls.step_bit(step.x, step.y)
		if is_open and since_s >= 0.0 and since_s < ellipses.burn_s(other / width - 1, other % width - 1):
			source = _slot_of(other)
			time_s = minf(time_s, now_s + new.x + new.y * step.x + new.z * step.y)
	if new.x:
		_offer_time(slot, cell, time_s, _path[source], NO_CORNER, _seed[source])


## Sets the ellipses of a cell and its neighbours, where they are unknown. Returns whether any of them is fireproof.
func _set_ellipses_around(cell: int, slot: int) -> bool:
	var within_tile := (slot + 1) % TILE > 1 and (slot / TILE + 1) % TILE > 1
	var beside_fireproof := false
	for dz in range(-1, 2):
		for dx in range(-1, 2):
			var other := slot + dz * TILE + dx if within_tile else _slot_of(cell + dz * width + dx)
			_around[MIDDLE + 3 * dz + dx] = other
			if _ellipse[other].x <= UNKNOWN:
				if _ellipse[other].x == UNKNOWN:
					var ellipse := ellipses.ellipse(cell / width - 1 + dz, cell % width - 1 + dx)
					_ellipse[other] = ellipse if ellipse.x else Vector3(FIREPROOF, 0.0, 0.0)
				beside_fireproof = beside_fireproof or _ellipse[other].x == FIREPROOF
	return beside_fireproof


## Updates a neighbour along an axis: by the straight step, or from the better triangle that has this step.
func _update_axis(cell: int, dx: int, dz: int, corner: int) -> void:
	var source := _around[MIDDLE]
	var target := _around[MIDDLE + 3 * dz + dx]
	var ellipse := _ellipse[target]
	var cost := ellipse.x
	var u := _time[source] - (ellipse.y * dx + ellipse.z * dz)
	if u + (LEAST_WIDE_STEP if _path[source] > WIDE else LEAST_STEP) * cost >= _time[target] or cost == FIREPROOF:
		return
	if _blocked and _blocked & Walls.step_bit(dx, dz):
		return
	var left := _around[MIDDLE + 3 * dx + dz]
	var right := _around[MIDDLE - 3 * dx - dz]
	var u_left := _time[left] + (ellipse.y * (dz - dx) + ellipse.z * (dx - dz))
	var u_right := _time[right] - (ellipse.y * (dz + dx) + ellipse.z * (dx + dz))
	var beside := left if u_left <= u_right else right
	var u_beside := minf(u_left, u_right)
	var time_s := _solve_triangle(u, u_beside, _path[source], cost) if u_beside < u else INF
	if time_s < _time[source]:
		time_s = _keep_causal(time_s, ellipse, source, beside, true)
	if minf(time_s, u + cost) >= _time[target]:
		return
	if u + cost <= time_s:
		_offer_time(target, cell + dz * width + dx, u + cost, _path[source] + 1.0, corner, _seed[source])
	else:
		_offer_time(target, cell + dz * width + dx, time_s, _triangle_path, NO_CORNER, _earlier_seed(source, beside))


func _update_diagonal(cell: int, dx: int, dz: int, corner: int) -> void:
	var source := _around[MIDDLE]
	var target := _around[MIDDLE + 3 * dz + dx]
	var ellipse := _ellipse[target]
	var cost := ellipse.x
	var u := _time[source] - (ellipse.y * dx + ellipse.z * dz)
	if u + cost >= _time[target] or cost == FIREPROOF or (_blocked and _blocked & Walls.step_bit(dx, dz)):
		return
	var in_row := _around[MIDDLE + dx]
	var in_column := _around[MIDDLE + 3 * dz]
	var u_row := _time[in_row] - ellipse.z * dz
	var u_column := _time[in_column] - ellipse.y * dx
	var u_axis := minf(u_row, u_column)
	var axis := in_row if u_row <= u_column else in_column
	var visit_comes_in_time := _due[axis] != IDLE and u_axis + ROOT_HALF * cost > _time[axis]
	if u_axis <= u or (visit_comes_in_time and u_axis - u < SURE_G * cost and _path[axis] > WIDE):
		return
	var time_s := _solve_triangle(u_axis, u, _path[axis], cost)
	if time_s < _time[source]:
		time_s = _keep_causal(time_s, ellipse, axis, source, true)
	if minf(time_s, u + cost * ROOT_2) >= _time[target]:
		return
	if u + cost * ROOT_2 <= time_s and _is_diagonal_open(in_row, in_column):
		_offer_time(target, cell + dz * width + dx, u + cost * ROOT_2, _path[source] + ROOT_2, corner, _seed[source])
	else:
		_offer_time(target, cell + dz * width + dx, time_s, _triangle_path, NO_CORNER, _earlier_seed(source, axis))


## Returns the time from a triangle. The front is the circle of this radius through both cells, or a line if none fits.
func _solve_triangle(u_axis: float, u_diagonal: float, radius: float, cost: float) -> float:
	var lead := u_axis - u_diagonal
	if lead > 0.0 and lead < cost:
		var g := lead * (1.0 / cost)
		var side := (g * (2.0 * radius - g) + 1.0) * 0.5
		var back_squared := radius * radius - side * side
		if g <= radius and back_squared >= 0.0:
			if side <= 1.0 or (side - 1.0) * (side - 1.0) <= back_squared:
				_triangle_path = sqrt(radius * radius + 1.0 + 2.0 * sqrt(back_squared))
				return u_axis + cost * (_triangle_path - radius)
		elif g <= ROOT_HALF:
			_triangle_path = radius + sqrt(1.0 - g * g)
			return u_axis + cost * sqrt(1.0 - g * g)
	return INF


## Carries on the circle that spreads from a corner, which triangles alone would take for a flatter front.
func _fan_out(source: int, cell: int, corner: int) -> void:
	var from := Vector2i(cell % width - corner % width, cell / width - corner / width)
	var radius := sqrt(from.length_squared())
	if radius > CORNER_REACH:
		return
	var blocked := walls.blocked_steps(cell / width - 1, cell % width - 1)
	for dz in range(-1, 2):
		for dx in range(-1, 2):
			var step := Vector2i(dx, dz)
			var far := from + step
			var diagonal := far.sign()
			var axis := Vector2i(diagonal.x, 0) if absi(far.x) >= absi(far.y) else Vector2i(0, diagonal.y)
			if (step == axis or step == diagonal) and not blocked & Walls.step_bit(dx, dz):
				_fan_to(source, cell, from, step, diagonal if step == axis else axis, corner)


## The ray passes between the source and one other cell, from which `other_step` leads to the target.
func _fan_to(source: int, cell: int, from: Vector2i, step: Vector2i, other_step: Vector2i, corner: int) -> void:
	var ahead := cell + step.y * width + step.x
	var target := _slot_of(ahead)
	var ellipse := _ellipse[target]
	if ellipse.x == FIREPROOF:
		return
	var other := _slot_of(ahead - other_step.y * width - other_step.x)
	var radius := sqrt(from.length_squared())
	var u := _time[source] - (ellipse.y * step.x + ellipse.z * step.y)
	var due := u + ellipse.x * (sqrt((from + step - other_step).length_squared()) - radius + ON_TIME)
	var on_time := _time[other] - (ellipse.y * other_step.x + ellipse.z * other_step.y) <= due
	if (
		on_time
		or (from.x * step.y == from.y * step.x and _is_diagonal_open(_slot_of(cell + step.x), _slot_of(ahead - step.x)))
	):
		var further := sqrt((from + step).length_squared()) - radius
		var time_s := _keep_causal(u + ellipse.x * further, ellipse, source, other, false)
		var seed_number := _seed[source] if time_s >= _time[source] else _earlier_seed(source, other)
		_offer_time(target, ahead, time_s, _path[source] + further, corner, seed_number)


## Keeps a time from being earlier than both cells that it comes from, or opposed winds could wind the clock back.
func _keep_causal(time_s: float, ellipse: Vector3, first: int, second: int, unless_alike: bool) -> float:
	var earlier := minf(_time[first], _time[second])
	if time_s >= earlier:
		return time_s
	if (
		unless_alike
		and _seed[first] == _seed[second]
		and _has_same_drift(first, ellipse)
		and _has_same_drift(second, ellipse)
	):
		return time_s
	return earlier + ellipse.x - Tick.f32(sqrt(ellipse.y * ellipse.y + ellipse.z * ellipse.z))


func _has_same_drift(slot: int, ellipse: Vector3) -> bool:
	return _ellipse[slot].y == ellipse.y and _ellipse[slot].z == ellipse.z


func _earlier_seed(first: int, second: int) -> int:
	return _seed[second] if _time[second] < _time[first] else _seed[first]


## Returns false for a diagonal step between two fireproof cells, which would slip through a one-cell firebreak.
func _is_diagonal_open(one_side: int, other_side: int) -> bool:
	return _ellipse[one_side].x != FIREPROOF or _ellipse[other_side].x != FIREPROOF
