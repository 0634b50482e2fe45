extends RefCounted
## Finds a way that keeps ahead of a fire, by A* over the raster of some chunks' navigation meshes.
## It is made on the main thread, and run on another. Points are the raster's; the search steps over two at a time.

@warning_ignore_start("integer_division")

const BakedChunk := preload("baked_chunk.gd")
const Chunks := preload("chunks.gd")
const FireForecast := preload("fire_forecast.gd")
const STRIDE := 2
const MAX_VISITS := 60000
## Ground is left this long before the fire's heat comes.
const SPARE_S := 3.0
## The estimate of the way left is weighted by this, which saves most visits, and may lengthen the way by as much.
const GREED := 1.2
## A step in the heat costs this many times its length.
const HEAT_COST := 20.0
## How many points an end may be from the mesh, and how many a straight leg may span.
const SNAP := 4
const MAX_LEG := 16
const NONE := -1

## Set it from any thread to end the search.
var is_cancelled := false
var status := "no_way"
## In metres from the island's origin.
var points := PackedVector3Array()

var _chunks: Array[BakedChunk] = []
var _fire: FireForecast
var _corner: Vector2
var _size: Vector2i
var _pitch_m: float
## The greatest rise from one point to the next.
var _rise_m: float
var _speed_m_s: float
var _heights := PackedFloat32Array()


## `keys` are a rectangle of baked chunks, row by row. `fire` is null if there is none.
func _init(chunks: Chunks, keys: Array[Vector3i], fire: FireForecast, speed_m_s: float) -> void:
	for key in keys:
		_chunks.append(chunks.chunks[key])
	var agent := chunks.settings
	_fire = fire
	_speed_m_s = speed_m_s
	_corner = Vector2(keys[0].x, keys[0].y) * chunks.side_m
	_size = Vector2i(keys[-1].x - keys[0].x + 1, keys[-1].y - keys[0].y + 1) * BakedChunk.RASTER
	_pitch_m = chunks.side_m / BakedChunk.RASTER
	_rise_m = agent.agent_max_climb + agent.cell_height + _pitch_m * tan(deg_to_rad(minf(agent.agent_max_slope, 70.0)))


## Searches between two positions, and sets `status` and `points`.
func run(from: Vector3, to: Vector3) -> void:
	var across := _size.x / BakedChunk.RASTER
	for row in _size.y:
		var first := row % BakedChunk.RASTER * BakedChunk.RASTER
		for column in across:
			var chunk := _chunks[row / BakedChunk.RASTER * across + column]
			_heights.append_array(chunk.heights.slice(first, first + BakedChunk.RASTER))
	var start := _nearest_point(from)
	var goal := _nearest_point(to)
	if start.x == NONE or goal.x == NONE:
		return
	if _fire:
		_fire.prepare()
	if _is_closed(goal, start.distance_to(goal)):
		return
	var way := _search(start, goal)
	if way:
		status = "escape" if _is_closed(start, 0.0) else "safe"
		for point in _straightened(way):
			points.append(_position(point))


func _position(point: Vector2i) -> Vector3:
	return Vector3(_corner.x + point.x * _pitch_m, _height(point), _corner.y + point.y * _pitch_m)


func _height(point: Vector2i) -> float:
	var is_inside := point.x >= 0 and point.y >= 0 and point.x < _size.x and point.y < _size.y
	return _heights[point.y * _size.x + point.x] if is_inside else INF


func _nearest_point(place: Vector3) -> Vector2i:
	var middle := Vector2i(((Vector2(place.x, place.z) - _corner) / (_pitch_m * STRIDE)).round()) * STRIDE
	var nearest := Vector2i(NONE, NONE)
	var least_m := INF
	for row in range(-SNAP, SNAP + 1, STRIDE):
		for column in range(-SNAP, SNAP + 1, STRIDE):
			var distance_m := _position(middle + Vector2i(column, row)).distance_to(place)
			if distance_m < least_m:
				least_m = distance_m
				nearest = middle + Vector2i(column, row)
	return nearest


## Returns whether a point is too hot for one who has come this many points' lengths to reach it.
func _is_closed(point: Vector2i, length: float) -> bool:
	return _fire and _fire.is_closed(_corner + point * _pitch_m, length * _pitch_m / _speed_m_s + SPARE_S)


func _is_alight(point: Vector2i, length: float) -> bool:
	return _fire.is_alight(_corner + point * _pitch_m, length * _pitch_m / _speed_m_s)


## Returns the points of a way, or none. Only one who has been in the heat from the start may step into more of it.
func _search(start: Vector2i, goal: Vector2i) -> Array[Vector2i]:
	var costs: Dictionary[Vector2i, float] = {start: 0.0}
	var lengths: Dictionary[Vector2i, float] = {start: 0.0}
	var parents: Dictionary[Vector2i, Vector2i] = {}
	var visited: Dictionary[Vector2i, bool] = {}
	var queue := PackedInt64Array([-(start.y * _size.x + start.x)])
	while queue and visited.size() < MAX_VISITS and not is_cancelled:
		var at := -queue[-1] & (1 << FireForecast.CELL_BITS) - 1
		var point := Vector2i(at % _size.x, at / _size.x)
		queue.remove_at(queue.size() - 1)
		if point == goal:
			return _way_to(goal, parents)
		if visited.has(point):
			continue
		visited[point] = true
		var is_in_heat := _is_closed(point, lengths[point])
		for step in FireForecast.STEPS:
			var next := point + step * STRIDE
			if visited.has(next) or not (_is_step(point, point + step) and _is_step(point + step, next)):
				continue
			var length := lengths[point] + step.length() * STRIDE
			var cost := costs[point] + step.length() * STRIDE
			if _is_closed(next, length):
				if not is_in_heat or next == goal or _is_alight(next, length) and not _is_alight(point, lengths[point]):
					continue
				cost += HEAT_COST * step.length() * STRIDE
			if cost < costs.get(next, INF):
				var estimate := int(100.0 * (cost + GREED * next.distance_to(goal)))
				var entry := -(estimate << FireForecast.CELL_BITS | next.y * _size.x + next.x)
				costs[next] = cost
				lengths[next] = length
				parents[next] = point
				queue.insert(queue.bsearch(entry), entry)
	return []


## Returns whether one can walk from a point to its neighbour. A diagonal step cuts no corner.
func _is_step(point: Vector2i, next: Vector2i) -> bool:
	if point.x != next.x and point.y != next.y:
		return (
			absf(_height(next) - _height(point)) < _rise_m * sqrt(2.0)
			and _height(Vector2i(point.x, next.y)) + _height(Vector2i(next.x, point.y)) < INF
		)
	return absf(_height(next) - _height(point)) < _rise_m


static func _way_to(goal: Vector2i, parents: Dictionary[Vector2i, Vector2i]) -> Array[Vector2i]:
	var way: Array[Vector2i] = [goal]
	while parents.has(way[-1]):
		way.append(parents[way[-1]])
	way.reverse()
	return way


## Returns a way with its corners cut. That only brings its later points sooner, so they stay safe.
func _straightened(way: Array[Vector2i]) -> Array[Vector2i]:
	var kept: Array[Vector2i] = [way[0]]
	var length := 0.0
	for at in range(1, way.size()):
		if at == way.size() - 1 or not _is_leg(kept[-1], way[at + 1], length):
			length += kept[-1].distance_to(way[at])
			kept.append(way[at])
	return kept


func _is_leg(start: Vector2i, end: Vector2i, length: float) -> bool:
	var count := maxi(absi(end.x - start.x), absi(end.y - start.y))
	var last := start
	for number in range(1, count + 1):
		var point := Vector2i(Vector2(start).lerp(end, float(number) / count).round())
		if not _is_step(last, point) or _is_closed(point, length + start.distance_to(point)):
			return false
		last = point
	return start.distance_to(end) <= MAX_LEG
