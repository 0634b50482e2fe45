extends RefCounted
## The queue of seeds, and the barriers that stop fire: water, and an ignition's reach. A seed is fire that is put
## somewhere by an ignition, a blast, an ember, a crown, falling debris or a burning object's touch.

enum Kind { PLAIN, MATCH, EMBER, TOUCH }

const Files := preload("../data/files.gd")
const Rolls := preload("rolls.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
## A line lights the samples within this many cells of it, which leaves no gap.
const LINE_CELLS := 0.55
## Water is looked up in squares of this side.
const SQUARE_M := 32.0
const SAVED: Array[String] = ["roots", "has_barriers", "_reaches_m", "_wet_from_s"]
const SAVED_OF_SEED: Array[String] = [
	"number", "root", "kind", "time_s", "ground_m", "objects_m", "floor_m", "lowest_m", "highest_m"
]

## The seeds that have not been placed yet.
var waiting: Array[Seed] = []
## For each seed, the number of the ignition that it descends from.
var roots := PackedInt32Array()
## Whether there is any water, or any ignition with a reach.
var has_barriers := false

var _tick: Tick
var _ignitions: Array[Shape] = []
var _reaches_m := PackedFloat64Array()
var _water: Array[Shape] = []
var _wet_from_s := PackedFloat64Array()
## The indices of the water that may reach into each square that has been asked about.
var _water_by_square: Dictionary[Vector2i, PackedInt32Array] = {}


## Fire that is to be put on the ground and the objects round a shape, at a time.
class Seed:
	var number: int
	var root: int
	var kind := Kind.PLAIN
	var shape: Shape
	var time_s: float
	## How far round its shape it lights the ground, and objects; below 0, not at all.
	var ground_m := 0.0
	var objects_m := -1.0
	## The height above the sea of the ground that its shape stands on.
	var floor_m := 0.0
	## Ground between these two heights is level with it. The rest is further off.
	var lowest_m := -INF
	var highest_m := INF

	## Returns whether it is an ember or an ignition with no size, which lights at most one object.
	func is_bare_point() -> bool:
		return kind == Kind.EMBER or (kind == Kind.MATCH and shape.half_x + shape.radius == 0.0)


func _init(tick: Tick) -> void:
	_tick = tick


## Returns the seeds and the barriers as plain values, for `load_state`.
func save_state() -> Dictionary:
	var numbers_of := func(shape: Shape) -> PackedFloat64Array: return shape.to_array()
	return {
		"fields": Files.values_of(self, SAVED),
		"waiting":
		waiting.map(func(one: Seed) -> Array: return [Files.values_of(one, SAVED_OF_SEED), one.shape.to_array()]),
		"ignitions": _ignitions.map(numbers_of),
		"water": _water.map(numbers_of),
	}


## Takes what `save_state` returned.
func load_state(state: Dictionary) -> void:
	var shape_of := func(numbers: PackedFloat64Array) -> Shape: return Shape.from_array(numbers, 0)
	Files.fill(self, state.fields)
	for saved: Array in state.waiting:
		waiting.append(Files.fill(Seed.new(), saved[0]))
		waiting[-1].shape = shape_of.call(saved[1])
	_ignitions.assign(state.ignitions.map(shape_of))
	_water.assign(state.water.map(shape_of))


## Queues a seed and returns it. It lights its nearest sample and no object, unless the caller changes that.
func add(root: int, shape: Shape, time_s: float) -> Seed:
	var fire_seed := Seed.new()
	fire_seed.number = roots.size()
	fire_seed.root = root
	fire_seed.shape = shape
	fire_seed.time_s = time_s
	roots.append(root)
	waiting.append(fire_seed)
	return fire_seed


## Registers an ignition, and returns its seed. The seed is not queued, since the caller places it at once.
func ignition_seed(ignition: Dictionary, shape: Shape, floor_m: float, spacing_m: float) -> Seed:
	var fire_seed := add(_ignitions.size(), shape, ignition.time_s)
	fire_seed.floor_m = floor_m
	_ignitions.append(shape)
	_reaches_m.append(Tick.f32(ignition.reach_m) if ignition.reach_m else INF)
	has_barriers = has_barriers or ignition.reach_m > 0.0
	if ignition.dynamite:
		make_blast(fire_seed, shape.radius)
	else:
		var beside_m := Tick.f32(LINE_CELLS * spacing_m) if ignition.get("to") else 0.0
		fire_seed.kind = Kind.MATCH
		fire_seed.ground_m = beside_m if shape.top <= _tick.settings.touch_m else -1.0
		fire_seed.objects_m = Tick.f32(_tick.settings.match_m)
	return waiting.pop_back()


## Turns a seed into a blast: a ball round the middle of its shape's underside.
func make_blast(blast: Seed, radius_m: float) -> void:
	blast.shape.radius = 0.0
	blast.shape.top = blast.shape.bottom
	blast.objects_m = Tick.f32(radius_m)
	blast.ground_m = blast.objects_m
	blast.lowest_m = blast.floor_m + blast.shape.top
	blast.highest_m = blast.lowest_m


## Queues the seed of an ember. It rises from the flames' top, and drifts with the wind, straying a little, until it has
## sunk. It lights nothing on ground that is higher than it rises.
func throw_ember(
	root: int, key: int, from: Shape, floor_m: float, top_m: float, wind: PackedFloat64Array, at_s: float
) -> void:
	var settings := _tick.settings
	if is_wet(from.x, from.z, at_s):
		return
	var loft_m := _tick.rolls.roll(key, Rolls.LOFT, _tick.number) * settings.ember_loft * top_m
	var flight_s := loft_m / settings.ember_fall_m_s
	var stray := settings.ember_scatter * (2.0 * _tick.rolls.roll(key, Rolls.STRAY, _tick.number) - 1.0)
	var east := (wind[0] - stray * wind[1]) * flight_s
	var south := (wind[1] + stray * wind[0]) * flight_s
	if Shape.length(east, south) > settings.catch_range_m:
		var ember := add(
			root, Shape.point(from.x + east, from.z + south), _tick.time_after(at_s - _tick.now_s + flight_s)
		)
		ember.kind = Kind.EMBER
		ember.objects_m = 0.0
		ember.floor_m = floor_m
		ember.highest_m = floor_m + top_m + loft_m


## Makes a shape wet from a time on.
func add_water(shape: Shape, time_s: float) -> void:
	_water_by_square.clear()
	_water.append(shape)
	_wet_from_s.append(time_s)
	has_barriers = true


## Returns when water first falls on a position, or infinity.
func wet_from_s(x: float, z: float) -> float:
	var time_s := INF
	for index in _water_near(x, z):
		if _water[index].gap_to_point(x, z) == 0.0:
			time_s = minf(time_s, _wet_from_s[index])
	return time_s


## Returns whether a position is under water at a time.
func is_wet(x: float, z: float, time_s: float) -> bool:
	for index in _water_near(x, z):
		if _wet_from_s[index] <= time_s and _water[index].gap_to_point(x, z) == 0.0:
			return true
	return false


## Returns whether water or an ignition's reach keeps its fire from a position at a time.
func is_barred(root: int, x: float, z: float, time_s: float) -> bool:
	if is_wet(x, z, time_s):
		return true
	if _reaches_m[root] == INF:
		return false
	var beyond := _ignitions[root].gap_to_point(x, z) / _reaches_m[root] - 1.0
	if beyond <= 0.0:
		return false
	var across := x / (_tick.settings.reach_lobe * _reaches_m[root])
	var down := z / (_tick.settings.reach_lobe * _reaches_m[root])
	return (
		beyond
		> (
			_tick.settings.reach_fray
			* ((2.0 * _value_noise(across, down) + _value_noise(4.0 * across, 4.0 * down)) / 3.0)
		)
	)


func _water_near(x: float, z: float) -> PackedInt32Array:
	var square := Vector2i(floori(x / SQUARE_M), floori(z / SQUARE_M))
	if not _water_by_square.has(square):
		_water_by_square[square] = PackedInt32Array()
		for index in _water.size():
			if _water[index].gap_to_point((square.x + 0.5) * SQUARE_M, (square.y + 0.5) * SQUARE_M) < SQUARE_M:
				_water_by_square[square].append(index)
	return _water_by_square[square]


## Returns smooth noise from 0 to 1, with features one unit wide.
func _value_noise(x: float, z: float) -> float:
	var row := floori(z)
	var share := z - row
	var north := _tick.rolls.smooth_roll(row, Rolls.FRAY, x)
	return north + (_tick.rolls.smooth_roll(row + 1, Rolls.FRAY, x) - north) * share * share * (3.0 - 2.0 * share)
