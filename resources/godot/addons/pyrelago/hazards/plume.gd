extends RefCounted
## The puffs of smoke that one fire source has given off. Each follows from the seed and the time, as in the editor.

enum Roll { PHASE, BIRTH, RISE, EAST, SOUTH, THERMAL }

const AirField := preload("air_field.gd")
const FireSource := preload("fire_source.gd")
const Settings := preload("../data/settings.gd")
const EYE_M := 1.6
## Volumes that are born this near each other rise alike, and so heap up into billows.
const THERMAL_M := 90.0
const THERMAL_S := 9.0
## This share of volumes creep along at eye level.
const LOW_SHARE := 0.16
## A volume has its full strength for this share of its life.
const FULL_SHARE := 0.1
## This much wind halves the rise.
const FLATTENING_M_S := 10.0

var source: FireSource
var puffs: Array[Puff] = []
## Until this time no puff is born or turns.
var valid_until_s := -INF

var _air: AirField
var _settings: Settings
var _phase: float
var _birth: int
var _bounds := AABB()


## One ball of smoke, which the editor calls a smoke volume.
class Puff:
	var source: FireSource
	var born_s: float
	## It goes straight on from here, between these times.
	var place: Vector3
	var velocity := Vector3.ZERO
	var from_s: float
	var to_s: float
	var stray: Vector2
	var rise_m_s: float
	var soot: float
	var loft: float
	## Its instance in the sprite batch, or -1.
	var instance := -1


func _init(its_source: FireSource, air: AirField, settings: Settings, time_s: float) -> void:
	source = its_source
	_air = air
	_settings = settings
	_phase = air.weather.rolls.roll(source.id, Roll.PHASE, 0)
	_birth = floori(maxf(time_s - settings.smoke_life_s, source.caught_s) / settings.smoke_every_s - _phase) + 1


## Brings the puffs up to a time, and returns how many drift steps that took. It calls `moved` with each puff that is
## new or has turned, and `gone` with each that has thinned away. Cut short by the deadline, it is not valid.
func advance(time_s: float, moved: Callable, gone: Callable, deadline_us := INF) -> int:
	var steps := 0
	while puffs and puffs[0].born_s + _settings.smoke_life_s <= time_s:
		gone.call(puffs.pop_front())
	while (_birth + _phase) * _settings.smoke_every_s < time_s:
		_spawn((_birth + _phase) * _settings.smoke_every_s)
		_birth += 1
		if Time.get_ticks_usec() >= deadline_us:
			valid_until_s = -INF
			return steps
	valid_until_s = minf(
		(_birth + _phase) * _settings.smoke_every_s, (floorf(time_s / AirField.STEP_S) + 1.0) * AirField.STEP_S
	)
	_bounds = AABB(Vector3(source.shape.x, source.ground_m, source.shape.z), Vector3.ZERO)
	for puff in puffs:
		if puff.to_s <= time_s:
			if steps and Time.get_ticks_usec() >= deadline_us:
				valid_until_s = -INF
				break
			while puff.to_s <= time_s:
				_drift(puff)
				steps += 1
			moved.call(puff)
		_bounds = _bounds.expand(puff.place).expand(puff.place + puff.velocity * AirField.STEP_S)
	_bounds = _bounds.grow(_settings.smoke_radius_m + _settings.smoke_growth_m_s * _settings.smoke_life_s)
	return steps


## Returns the share of light that the plume lets along a line. Each puff counts by how near its centre the line passes.
func transmittance(from: Vector3, to: Vector3, time_s: float) -> float:
	var clear := 1.0
	if _bounds.has_point(from) or _bounds.intersects_segment(from, to):
		for puff in puffs:
			var middle := puff.place + puff.velocity * (time_s - puff.from_s)
			var age_s := time_s - puff.born_s
			var radius_m := (_settings.smoke_radius_m + _settings.smoke_growth_m_s * age_s) * sqrt(minf(age_s, 1.0))
			var gap_m := middle.distance_to(Geometry3D.get_closest_point_to_segment(middle, from, to))
			if gap_m < radius_m:
				var strength := clampf((1.0 - age_s / _settings.smoke_life_s) / (1.0 - FULL_SHARE), 0.0, 1.0)
				clear *= 1.0 - strength * strength * smoothstep(0.0, 1.0, 1.0 - gap_m / radius_m)
	return clear


func _spawn(born_s: float) -> void:
	var rolls := _air.weather.rolls
	if (
		born_s <= source.vented_s
		or rolls.roll(source.id, Roll.BIRTH, _birth) >= source.smoke * source.intensity(born_s)
	):
		return
	var shape := source.shape
	var lift := rolls.roll(source.id, Roll.RISE, _birth)
	var aloft := clampf((lift - LOW_SHARE) / LOW_SHARE, 0.0, 1.0)
	var patch := int(shape.x / THERMAL_M + 1.0) * 4096 + int(shape.z / THERMAL_M + 1.0)
	var stray := Vector2(rolls.roll(source.id, Roll.EAST, _birth), rolls.roll(source.id, Roll.SOUTH, _birth))
	var puff := Puff.new()
	source.update_flame_extent(born_s)
	puff.place = Vector3(
		shape.x, source.ground_m + lerpf(EYE_M, source.top_m + 0.6 * source.flames_now_m, aloft), shape.z
	)
	puff.source = source
	puff.born_s = born_s
	puff.from_s = born_s
	puff.to_s = born_s
	puff.stray = 1.5 * _settings.smoke_growth_m_s * (stray - Vector2(0.5, 0.5))
	puff.soot = 1.0 if source.id < FireSource.FIRST_SAMPLE else source.smoke * source.smoke
	puff.loft = aloft * (0.25 + 0.2 * lift + 0.55 * rolls.smooth_roll(patch, Roll.THERMAL, born_s / THERMAL_S))
	puff.rise_m_s = _settings.smoke_rise_m_s * sqrt(source.flames_now_m) * puff.loft
	puffs.append(puff)


## Moves a puff on to its next straight step. It rides up over rising ground.
func _drift(puff: Puff) -> void:
	var from := puff.place + puff.velocity * (puff.to_s - puff.from_s)
	var wind := _air.wind_at(from.x, from.z, puff.to_s)
	var level := _settings.smoke_drift * wind + puff.stray
	puff.from_s = puff.to_s
	puff.to_s = (floorf(puff.from_s / AirField.STEP_S) + 1.0) * AirField.STEP_S
	var step_s := puff.to_s - puff.from_s
	puff.place = from
	puff.velocity = Vector3(level.x, puff.rise_m_s / (1.0 + wind.length() / FLATTENING_M_S), level.y)
	var to := from + puff.velocity * step_s
	var floor_m := _air.ground_height(to.x, to.z)
	if floor_m > to.y:
		puff.velocity.y += clampf(floor_m - _air.ground_height(from.x, from.z), 0.0, floor_m - to.y) / step_s
