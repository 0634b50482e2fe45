extends RefCounted
## Gives each fire its tier and its particle system, and decides when it announces its intensity.
## A share of the fires is looked at in each frame, so that no frame has much to do.

## Its intensity has changed by enough, or it has caught or gone out.
signal announced(flame: Flame)
## Its tier or its system is different.
signal retiered(flame: Flame)

enum Tier { NEAR, MIDDLE, BILLBOARD, SIMULATED }

const Scan := preload("../hazards/scan.gd")
const Settings := preload("../data/settings.gd")
const Source := preload("../hazards/source.gd")
const Sources := preload("../hazards/sources.gd")
const NONE := -1
const PLANT_FAVOUR := 3.0
const SHORTEST_ROUND_S := 0.05
## A round takes this many times `signal_s`, so that a fire may announce itself at each turn.
const LEISURE := 1.15

var flames: Dictionary[int, Flame] = {}
## The owner of each system, or null.
var owners: Array[Flame] = []

var _sources: Sources
var _rules: Settings
var _scan: Scan
var _waiting: Array[Source] = []
var _round := 0
var _free: Array[int] = []
var _farthest: Flame


class Flame:
	var source: Source
	var distance_m := INF
	## The tier that its distance calls for, and the one that it has.
	var band := Tier.SIMULATED
	var tier := Tier.SIMULATED
	var system := NONE
	var intensity := 0.0
	var announced_s := -INF
	## A listener moves from this to the intensity over `signal_s`.
	var eased_from := 0.0
	## Where it is drawn as a billboard, or NONE.
	var board := NONE
	## What its shader was last given.
	var numbers: Transform3D


func _init(sources: Sources) -> void:
	_sources = sources
	_rules = sources.settings
	owners.resize(_rules.systems)
	_free.assign(range(_rules.systems - 1, -1, -1))
	_scan = Scan.new(sources)
	_scan.reach_m = _rules.far_m + 2.0 * _rules.hysteresis_m
	_scan.pitch_m = _rules.front_pitch_m
	_scan.full_m = _rules.middle_m
	_scan.favour = PLANT_FAVOUR
	_scan.most = _rules.front_fires


func advance(viewer: Vector3, time_s: float, frame_s: float) -> void:
	_scan.advance(viewer, time_s, frame_s)
	_farthest = null
	if not _waiting:
		_line_up(time_s)
	for _count in mini(ceili(_round * frame_s / maxf(_rules.signal_s, SHORTEST_ROUND_S) / LEISURE), _waiting.size()):
		_direct(_waiting.pop_back(), viewer, time_s)


func _line_up(time_s: float) -> void:
	for id: int in flames.keys():
		if not (_scan.found.has(id) or _sources.objects.has(id)):
			_end(flames[id], time_s)
	_waiting.assign(_sources.objects.values() + _scan.found.values())
	_round = _waiting.size()


func _direct(source: Source, viewer: Vector3, time_s: float) -> void:
	var flame: Flame = flames.get(source.id)
	if time_s <= source.caught_s or time_s >= source.out_s:
		if flame:
			_end(flame, time_s)
		return
	if not flame:
		flame = Flame.new()
		flames[source.id] = flame
	flame.source = source
	source.look_at_time(time_s)
	flame.distance_m = source.gap_to(viewer)
	if time_s - flame.announced_s >= _rules.signal_s:
		var now := source.intensity(time_s)
		if absf(now - flame.intensity) > _rules.signal_change or flame.announced_s == -INF:
			_announce(flame, now, time_s)
	flame.band = _band_of(flame.distance_m, flame.band)
	if flame.band != flame.tier:
		_retier(flame)
	elif source.kind == Source.Kind.PLANT or (time_s > source.fell_s and time_s < source.down_s + _rules.signal_s):
		retiered.emit(flame)  # its flames are on the move


## A fire comes into a tier at its limit, and leaves it only once it is past that by the hysteresis.
func _band_of(distance_m: float, was: Tier) -> Tier:
	if distance_m < _rules.near_m + (_rules.hysteresis_m if was <= Tier.NEAR else 0.0):
		return Tier.NEAR
	if distance_m < _rules.middle_m + (_rules.hysteresis_m if was <= Tier.MIDDLE else 0.0):
		return Tier.MIDDLE
	return (
		Tier.BILLBOARD
		if distance_m < _rules.far_m + (_rules.hysteresis_m if was <= Tier.BILLBOARD else 0.0)
		else Tier.SIMULATED
	)


func _announce(flame: Flame, intensity: float, time_s: float) -> void:
	flame.eased_from = flame.intensity if flame.announced_s > -INF else intensity
	flame.intensity = intensity
	flame.announced_s = time_s
	announced.emit(flame)


func _end(flame: Flame, time_s: float) -> void:
	flames.erase(flame.source.id)
	flame.band = Tier.SIMULATED
	_retier(flame)
	_announce(flame, 0.0, time_s)


func _retier(flame: Flame) -> void:
	if flame.band < Tier.BILLBOARD and flame.system == NONE:
		if not _free:
			_rob_for(flame)
		if _free:
			flame.system = _free.pop_back()
			owners[flame.system] = flame
	_settle(flame, flame.band if flame.system != NONE else maxi(flame.band, Tier.BILLBOARD) as Tier)


## A thief must be nearer by the hysteresis, or two fires at about one distance would trade a system to and fro.
func _rob_for(thief: Flame) -> void:
	if not _farthest:
		_farthest = owners[0]
		for flame in owners:
			if flame.distance_m > _farthest.distance_m:
				_farthest = flame
	if thief.distance_m + _rules.hysteresis_m < _farthest.distance_m:
		_settle(_farthest, Tier.BILLBOARD)


func _settle(flame: Flame, tier: Tier) -> void:
	if tier != flame.tier:
		flame.tier = tier
		retiered.emit(flame)
	if tier >= Tier.BILLBOARD and flame.system != NONE:
		owners[flame.system] = null
		_free.append(flame.system)
		flame.system = NONE
		_farthest = null
