extends RefCounted
## When fire closes each part of a rectangle of an island, in seconds from now. What is burnt out never closes.
## A baked fire's times are known. A live fire is spread ahead by Dijkstra's method, faster and wider than it goes.
## It is made on the main thread, and then used on one other. A cell is a square of samples, at least 2 m wide.

@warning_ignore_start("integer_division")

const Burn := preload("../data/burn.gd")
const CellEllipses := preload("../solver/cell_ellipses.gd")
const Files := preload("../data/files.gd")
const Island := preload("../data/island.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("../solver/tick.gd")
const Weather := preload("../solver/weather.gd")
const MIN_CELL_M := 2.0
## A live fire is taken to go this many times as fast as its fuel and wind say.
const CAUTION := 1.5
## And the wind to veer by this much either way.
const VEER := PI / 4.0
const MAX_WINDS := 4
const STEPS: Array[Vector2i] = [
	Vector2i(1, 0),
	Vector2i(1, 1),
	Vector2i(0, 1),
	Vector2i(-1, 1),
	Vector2i(-1, 0),
	Vector2i(-1, -1),
	Vector2i(0, -1),
	Vector2i(1, -1),
]
## A queue's entry is minus the sum of its milliseconds, shifted by this many bits, and its cell: the next sorts last.
const CELL_BITS := 24
## A longer wait, on ground that barely burns, would not fit in an entry.
const MAX_WAIT_S := 1e8

var _island: Island
var _settings: Settings
var _now_s: float
var _maps := {}
var _caught_s: PackedFloat64Array
var _out_s: PackedFloat64Array
var _blasts: PackedFloat64Array
## One for each wind that is to blow; none for a baked fire.
var _ellipses: Array[CellEllipses] = []
var _samples: Rect2i
## The number of samples along a cell's side.
var _stride: int
var _cell_m: float
var _size: Vector2i
var _burns_s := PackedFloat32Array()
## When the heat of a cell or of its neighbours reaches it, as far as that has been worked out.
var _closes_s := PackedFloat32Array()
## The time that `_closes_s` looked ahead to.
var _known_until_s := PackedFloat32Array()
## The offsets of the cells whose heat reaches a cell.
var _within_heat: Array[Vector2i] = []
## For each cell that the forecast has met, its seconds a metre in each of the STEPS.
var _paces: Dictionary[int, PackedFloat32Array] = {}
var _queue := PackedInt64Array()
var _spread_until_s := INF


## Copies what is known of a fire. `weather` is null if all of its times are.
func _init(burn: Burn, settings: Settings, weather: Weather, rect: Rect2, now_s: float, horizon_s: float) -> void:
	_island = burn.island.copy_for_worker(rect)
	_settings = Files.shallow_copy(settings)
	_now_s = now_s
	for key in _island.keys_in(rect):
		if burn.maps.has(key):
			_maps[key] = burn.maps[key].duplicate()
	_caught_s = burn.caught_s.duplicate()
	_out_s = burn.out_s.duplicate()
	_blasts = burn.blasts.duplicate()
	_stride = ceili(MIN_CELL_M / _island.spacing_m)
	_cell_m = _stride * _island.spacing_m
	var whole := Rect2i(0, 0, _island.columns, _island.rows)
	_samples = Rect2i(rect.position / _island.spacing_m, rect.size / _island.spacing_m).grow(1).intersection(whole)
	_size = (_samples.size + Vector2i.ONE * (_stride - 1)) / _stride
	if weather:
		_add_winds(weather, horizon_s)


## Reads the fire's times into the cells. Call it once, on the worker.
func prepare() -> void:
	_burns_s.resize(_size.x * _size.y)
	_burns_s.fill(INF)
	_closes_s = _burns_s.duplicate()
	_known_until_s.resize(_burns_s.size())
	_known_until_s.fill(-INF)
	var reach := _settings.heat_m / _cell_m + 0.6
	for row in range(-ceili(reach), ceili(reach) + 1):
		for column in range(-ceili(reach), ceili(reach) + 1):
			if (Vector2(column, row).abs() - Vector2(0.5, 0.5)).maxf(0.0).length() < reach:
				_within_heat.append(Vector2i(column, row))
	for key: Vector2i in _maps:
		_add_ground(key)
	_add_objects()
	_queue.sort()
	_spread_until_s = 0.0 if _queue else INF


## Returns whether the heat of a fire reaches a position by a time.
func is_closed(place: Vector2, time_s: float) -> bool:
	var cell := _cell_at(place)
	var at := cell.y * _size.x + cell.x
	if _closes_s[at] > time_s and _known_until_s[at] < time_s:
		_spread_until(time_s)
		for offset in _within_heat:
			var other := cell + offset
			if other.x >= 0 and other.y >= 0 and other.x < _size.x and other.y < _size.y:
				_closes_s[at] = minf(_closes_s[at], _burns_s[other.y * _size.x + other.x])
		_known_until_s[at] = _spread_until_s
	return _closes_s[at] <= time_s


## Returns whether the fire itself is at a position by a time.
func is_alight(place: Vector2, time_s: float) -> bool:
	var cell := _cell_at(place)
	_spread_until(time_s)
	return _burns_s[cell.y * _size.x + cell.x] <= time_s


## Takes the wind of now, of the horizon and of the keys between, each at the strength of its gusts.
func _add_winds(weather: Weather, horizon_s: float) -> void:
	var times := [_now_s, _now_s + horizon_s]
	for key: Array in weather.plan.wind_keys:
		if key[0] > times[0] and key[0] < times[1] and times.size() < MAX_WINDS:
			times.append(key[0])
	var winds := {}
	for time_s: float in times:
		winds[weather.steady_at(time_s)] = true
	for wind: PackedFloat64Array in winds:
		var steady := {"gusts": 0.0, "wind_keys": [[0.0, wind[0] * (1.0 + weather.plan.gusts), wind[1]]]}
		var tick := Tick.new(_settings, Weather.new(_settings, steady.merged(weather.plan)))
		tick.begin()
		_ellipses.append(CellEllipses.new(_island, null, tick))  # buildings may fall, so they give no shelter


func _cell_at(place: Vector2) -> Vector2i:
	var sample := Vector2i((place / _island.spacing_m).round()) - _samples.position
	return (sample / _stride).clamp(Vector2i.ZERO, _size - Vector2i.ONE)


func _add_ground(key: Vector2i) -> void:
	var map: PackedFloat32Array = _maps[key]
	var region := _island.region_at(key.y * _island.side, key.x * _island.side)
	var shared := _island.rect_of(key).intersection(_samples)
	for row in range(shared.position.y, shared.end.y):
		var first := region.index(row, 0)
		var first_cell := (row - _samples.position.y) / _stride * _size.x
		for column in range(shared.position.x, shared.end.x):
			var arrival_s := map[first + column]
			if arrival_s < Burn.NEVER_S and arrival_s + _settings.burn_s[region.material[first + column]] > _now_s:
				_light(first_cell + (column - _samples.position.x) / _stride, arrival_s)


## Lights the cells under each object that burns or will, out to its blast, and under each blast.
func _add_objects() -> void:
	var objects := _island.objects
	var middle := Rect2(_samples).get_center() * _island.spacing_m
	var half := Vector2(_samples.size) * _island.spacing_m / 2.0
	var burning := {}
	for index in objects.near(middle.x, middle.y, half.x, half.y):
		if _caught_s[index] < INF and _out_s[index] > _now_s:
			burning[index] = true
	for index: int in burning:
		var shape := Shape.from_array(objects.shapes, index)
		shape.radius += objects.blast_m[index]
		_light_under(shape, _caught_s[index])
	for at in range(0, _blasts.size(), 5):
		if _blasts[at] + _settings.blast_s > _now_s:
			var ball := Shape.point(_blasts[at + 1], _blasts[at + 3])
			ball.radius = _blasts[at + 4]
			_light_under(ball, _blasts[at])


func _light_under(shape: Shape, time_s: float) -> void:
	var reach := Vector2.ONE * (Shape.length(shape.half_x, shape.half_z) + shape.radius + _cell_m)
	var first := _cell_at(Vector2(shape.x, shape.z) - reach)
	var last := _cell_at(Vector2(shape.x, shape.z) + reach)
	var origin := (Vector2(_samples.position) + Vector2.ONE * (_stride - 1) / 2.0) * _island.spacing_m
	for row in range(first.y, last.y + 1):
		for column in range(first.x, last.x + 1):
			if shape.gap_to_point(origin.x + column * _cell_m, origin.y + row * _cell_m) <= _cell_m * sqrt(0.5):
				_light(row * _size.x + column, time_s)


func _light(cell: int, time_s: float) -> void:
	var wait_s := maxf(time_s - _now_s, 0.0) / (CAUTION if _ellipses else 1.0)
	if wait_s < _burns_s[cell]:
		_burns_s[cell] = wait_s
		if _ellipses:
			_queue.append(-(int(wait_s * 1000.0) << CELL_BITS | cell))


func _spread_until(time_s: float) -> void:
	while _spread_until_s < time_s:
		var at := -_queue[-1] & (1 << CELL_BITS) - 1
		var cell := Vector2i(at % _size.x, at / _size.x)
		_queue.remove_at(_queue.size() - 1)
		for step in STEPS.size():
			var next := cell + STEPS[step]
			var other := next.y * _size.x + next.x
			if next.x < 0 or next.y < 0 or next.x >= _size.x or next.y >= _size.y or _burns_s[other] <= _burns_s[at]:
				continue
			if not _paces.has(other):
				_paces[other] = _pace_of(next)
			var wait_s := _burns_s[at] + _paces[other][step] * _cell_m * STEPS[step].length()
			if wait_s < minf(_burns_s[other] - 1e-3, MAX_WAIT_S):
				var entry := -(int(wait_s * 1000.0) << CELL_BITS | other)
				_burns_s[other] = wait_s
				_queue.insert(_queue.bsearch(entry), entry)
		_spread_until_s = (-_queue[-1] >> CELL_BITS) / 1000.0 if _queue else INF


## Returns the seconds a metre in each direction, for a cell's fastest unburnt sample in the worst of the winds.
func _pace_of(cell: Vector2i) -> PackedFloat32Array:
	var paces := PackedFloat32Array([INF, INF, INF, INF, INF, INF, INF, INF])
	var fastest := Vector2i.ZERO
	var calm_m_s := 0.0
	for number in _stride * _stride:
		var sample := _samples.position + cell * _stride + Vector2i(number % _stride, number / _stride)
		var rate_m_s := _ellipses[0].calm_m_s(sample.y, sample.x)
		if rate_m_s > calm_m_s and not _has_caught(sample):
			calm_m_s = rate_m_s
			fastest = sample
	if not calm_m_s:
		return paces
	for ellipses in _ellipses:
		var ellipse := ellipses.ellipse(fastest.y, fastest.x) / _island.spacing_m
		var drift := Vector2(ellipse.y, ellipse.z)
		for step in STEPS.size():
			var pace := ellipse.x - drift.length() * cos(maxf(absf(drift.angle_to(STEPS[step])) - VEER, 0.0))
			paces[step] = minf(paces[step], minf(pace, 1.0 / calm_m_s) / CAUTION)
	return paces


func _has_caught(sample: Vector2i) -> bool:
	var key := sample / _island.side
	return _maps.has(key) and _maps[key][_island.region_at(sample.y, sample.x).index(sample.y, sample.x)] <= _now_s
