extends RefCounted
## Gives each fire its level-of-detail tier and its pooled particle system, and throttles its intensity signals. A share
## of the fires is updated in each frame, so that no frame has much to do.

## Emitted when a fire's intensity has changed by enough, or it has caught or gone out.
signal intensity_signalled(flame: Flame)
## Emitted when a fire's tier or particle system changes, or its flames move.
signal tier_changed(flame: Flame)

enum Tier { NEAR, MIDDLE, BILLBOARD, SIMULATED }

const FireSource := preload("../hazards/fire_source.gd")
const FireSources := preload("../hazards/fire_sources.gd")
const FrontScan := preload("../hazards/front_scan.gd")
const Settings := preload("../data/settings.gd")
const NONE := -1
const PLANT_WEIGHT := 3.0
const SHORTEST_ROUND_S := 0.05
## A round of all the fires takes this many times `signal_s`, so that each may signal in every round.
const ROUND_MARGIN := 1.15

var flames: Dictionary[int, Flame] = {}
## The fire that has each particle system, or null.
var owners: Array[Flame] = []

var _sources: FireSources
var _settings: Settings
var _scan: FrontScan
var _waiting: Array[FireSource] = []
## The fires whose sources are gone, which are removed before the rest are updated.
var _leaving: Array[Flame] = []
var _round := 0
var _free: Array[int] = []
var _farthest: Flame


## What the director keeps for one burning source.
class Flame:
	var source: FireSource
	var distance_m := INF
	## The tier that its distance calls for, and the one that it has.
	var wanted_tier := Tier.SIMULATED
	var tier := Tier.SIMULATED
	var system := NONE
	var intensity := 0.0
	var signalled_s := -INF
	## A listener moves from this to the intensity over `signal_s`.
	var eased_from := 0.0
	## Its instance in the batch of billboards, or NONE.
	var billboard := NONE
	## What its shader was last given.
	var shader_data: Transform3D


func _init(sources: FireSources) -> void:
	_sources = sources
	_settings = sources.settings
	owners.resize(_settings.systems)
	_free.assign(range(_settings.systems - 1, -1, -1))
	_scan = FrontScan.new(sources)
	_scan.reach_m = _settings.far_m + 2.0 * _settings.hysteresis_m
	_scan.pitch_m = _settings.front_pitch_m
	_scan.full_m = _settings.middle_m
	_scan.plant_weight = PLANT_WEIGHT
	_scan.max_sources = _settings.front_fires


## Does one frame's share of scanning the front and updating the fires, or less if a deadline passes.
func advance(viewer: Vector3, time_s: float, frame_s: float, deadline_us := INF) -> void:
	_scan.advance(viewer, time_s, frame_s, (Time.get_ticks_usec() + deadline_us) / 2.0)
	_farthest = null
	if not (_waiting or _leaving):
		_queue_sources()
	while _leaving:
		_remove_fire(_leaving.pop_front(), time_s)
		if Time.get_ticks_usec() >= deadline_us:
			return
	for _count in mini(
		ceili(_round * frame_s / maxf(_settings.signal_s, SHORTEST_ROUND_S) / ROUND_MARGIN), _waiting.size()
	):
		_update_fire(_waiting.pop_back(), viewer, time_s)
		if Time.get_ticks_usec() >= deadline_us:
			break


## Returns the tier for a distance. A fire enters a tier at its limit, and leaves once it is past that by the
## hysteresis.
func distance_tier(distance_m: float, was: Tier) -> Tier:
	if distance_m < _settings.near_m + (_settings.hysteresis_m if was <= Tier.NEAR else 0.0):
		return Tier.NEAR
	if distance_m < _settings.middle_m + (_settings.hysteresis_m if was <= Tier.MIDDLE else 0.0):
		return Tier.MIDDLE
	return (
		Tier.BILLBOARD
		if distance_m < _settings.far_m + (_settings.hysteresis_m if was <= Tier.BILLBOARD else 0.0)
		else Tier.SIMULATED
	)


func _queue_sources() -> void:
	for id: int in flames.keys():
		if not (_scan.found.has(id) or _sources.objects.has(id)):
			_leaving.append(flames[id])
	_waiting.assign(_sources.objects.values() + _scan.found.values())
	_round = _waiting.size()


func _update_fire(source: FireSource, viewer: Vector3, time_s: float) -> void:
	var flame: Flame = flames.get(source.id)
	if time_s <= source.caught_s or time_s >= source.out_s:
		if flame:
			_remove_fire(flame, time_s)
		return
	if not flame:
		flame = Flame.new()
		flames[source.id] = flame
	flame.source = source
	source.update_flame_extent(time_s)
	flame.distance_m = source.distance_to(viewer)
	if time_s - flame.signalled_s >= _settings.signal_s:
		var now := source.intensity(time_s)
		if absf(now - flame.intensity) > _settings.signal_change or flame.signalled_s == -INF:
			_signal_intensity(flame, now, time_s)
	flame.wanted_tier = distance_tier(flame.distance_m, flame.wanted_tier)
	if flame.wanted_tier != flame.tier:
		_assign_system(flame)
	elif (
		source.kind == FireSource.Kind.PLANT or (time_s > source.fell_s and time_s < source.down_s + _settings.signal_s)
	):
		tier_changed.emit(flame)  # its flames are on the move


func _signal_intensity(flame: Flame, intensity: float, time_s: float) -> void:
	flame.eased_from = flame.intensity if flame.signalled_s > -INF else intensity
	flame.intensity = intensity
	flame.signalled_s = time_s
	intensity_signalled.emit(flame)


func _remove_fire(flame: Flame, time_s: float) -> void:
	flames.erase(flame.source.id)
	flame.wanted_tier = Tier.SIMULATED
	_assign_system(flame)
	_signal_intensity(flame, 0.0, time_s)


func _assign_system(flame: Flame) -> void:
	if flame.wanted_tier < Tier.BILLBOARD and flame.system == NONE:
		if not _free:
			_steal_system_for(flame)
		if _free:
			flame.system = _free.pop_back()
			owners[flame.system] = flame
	_set_tier(flame, flame.wanted_tier if flame.system != NONE else maxi(flame.wanted_tier, Tier.BILLBOARD) as Tier)


## Frees the farthest fire's system for a nearer one. That must be nearer by the hysteresis, or two fires at about one
## distance would trade a system to and fro.
func _steal_system_for(nearer: Flame) -> void:
	if not _farthest:
		_farthest = owners[0]
		for flame in owners:
			if flame.distance_m > _farthest.distance_m:
				_farthest = flame
	if nearer.distance_m + _settings.hysteresis_m < _farthest.distance_m:
		_set_tier(_farthest, Tier.BILLBOARD)


func _set_tier(flame: Flame, tier: Tier) -> void:
	if tier != flame.tier:
		flame.tier = tier
		tier_changed.emit(flame)
	if tier >= Tier.BILLBOARD and flame.system != NONE:
		owners[flame.system] = null
		_free.append(flame.system)
		flame.system = NONE
		_farthest = null
