extends RefCounted
## Fire that is put somewhere, by any means but the ground's own spread and an object's tries; and what bars it.

enum Kind { PLAIN, MATCH, EMBER, TOUCH }

const Rolls := preload("rolls.gd")
const Shape := preload("../data/shape.gd")
const Tick := preload("tick.gd")
## A line lights the samples within this many cells of it, which leaves no gap.
const LINE_CELLS := 0.55

## Those that have yet to be sown.
var waiting: Array[Seed] = []
## For each seed, the ignition that it comes down from.
var roots := PackedInt32Array()
## Whether there is water or a reach.
var guarded := false

var _tick: Tick
var _ignitions: Array[Shape] = []
var _reaches_m := PackedFloat64Array()
var _water: Array[Shape] = []
var _wet_from_s := PackedFloat64Array()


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

	func is_bare_point() -> bool:
		return kind == Kind.EMBER or (kind == Kind.MATCH and shape.half_x + shape.radius == 0.0)


func _init(tick: Tick) -> void:
	_tick = tick


## It lights its nearest sample and no object, unless the caller changes that.
func add(root: int, shape: Shape, time_s: float) -> Seed:
	var made := Seed.new()
	made.number = roots.size()
	made.root = root
	made.shape = shape
	made.time_s = time_s
	roots.append(root)
	waiting.append(made)
	return made


## It is not left waiting, since the caller sows it at once.
func of_ignition(ignition: Dictionary, shape: Shape, floor_m: float, spacing_m: float) -> Seed:
	var made := add(_ignitions.size(), shape, ignition.time_s)
	made.floor_m = floor_m
	_ignitions.append(shape)
	_reaches_m.append(Tick.f32(ignition.reach_m) if ignition.reach_m else INF)
	guarded = guarded or ignition.reach_m > 0.0
	if ignition.dynamite:
		make_blast(made, shape.radius)
	else:
		var beside_m := Tick.f32(LINE_CELLS * spacing_m) if ignition.get("to") else 0.0
		made.kind = Kind.MATCH
		made.ground_m = beside_m if shape.top <= _tick.settings.touch_m else -1.0
		made.objects_m = Tick.f32(_tick.settings.match_m)
	return waiting.pop_back()


## A ball round the middle of its underside.
func make_blast(blast: Seed, radius_m: float) -> void:
	blast.shape.radius = 0.0
	blast.shape.top = blast.shape.bottom
	blast.objects_m = Tick.f32(radius_m)
	blast.ground_m = blast.objects_m
	blast.lowest_m = blast.floor_m + blast.shape.top
	blast.highest_m = blast.lowest_m


## It rises from the flames' top over a point, and drifts with this wind, straying a little, until it has sunk.
## It lights nothing on ground that is higher than it rises.
func throw_ember(
	root: int, key: int, from: Shape, floor_m: float, top_m: float, wind: PackedFloat64Array, at_s: float
) -> void:
	var rules := _tick.settings
	if is_wet(from.x, from.z, at_s):
		return
	var loft_m := _tick.rolls.roll(key, Rolls.LOFT, _tick.number) * rules.ember_loft * top_m
	var flight_s := loft_m / rules.ember_fall_m_s
	var stray := rules.ember_scatter * (2.0 * _tick.rolls.roll(key, Rolls.STRAY, _tick.number) - 1.0)
	var east := (wind[0] - stray * wind[1]) * flight_s
	var south := (wind[1] + stray * wind[0]) * flight_s
	if Shape.length(east, south) > rules.catch_range_m:
		var ember := add(root, Shape.point(from.x + east, from.z + south), _tick.after(at_s - _tick.now_s + flight_s))
		ember.kind = Kind.EMBER
		ember.objects_m = 0.0
		ember.floor_m = floor_m
		ember.highest_m = floor_m + top_m + loft_m


func add_water(shape: Shape, time_s: float) -> void:
	_water.append(shape)
	_wet_from_s.append(time_s)
	guarded = true


func is_wet(x: float, z: float, time_s: float) -> bool:
	for index in _water.size():
		if _wet_from_s[index] <= time_s and _water[index].gap_to_place(x, z) == 0.0:
			return true
	return false


## Whether fire that comes down from an ignition may not light this place at this time.
func is_barred(root: int, x: float, z: float, time_s: float) -> bool:
	if is_wet(x, z, time_s):
		return true
	var beyond := _ignitions[root].gap_to_place(x, z) / _reaches_m[root] - 1.0
	if beyond <= 0.0:
		return false
	var across := x / (_tick.settings.reach_lobe * _reaches_m[root])
	var down := z / (_tick.settings.reach_lobe * _reaches_m[root])
	return beyond > _tick.settings.reach_fray * ((2.0 * _lobes(across, down) + _lobes(4.0 * across, 4.0 * down)) / 3.0)


## Smooth noise from 0 to 1, with features one unit wide.
func _lobes(x: float, z: float) -> float:
	var row := floori(z)
	var share := z - row
	var north := _tick.rolls.wander(row, Rolls.FRAY, x)
	return north + (_tick.rolls.wander(row + 1, Rolls.FRAY, x) - north) * share * share * (3.0 - 2.0 * share)
