extends "sprite_batch.gd"
## Draws the puffs of smoke, but for those of the fires at a tier whose smoke is the game's own.

const FireDirector := preload("director.gd")
const GameEffects := preload("../slots/game_effects.gd")
const Plume := preload("../hazards/plume.gd")
const Smoke := preload("../hazards/smoke.gd")
const MAX_PUFFS := 4096
## This many plumes have their tier found again in each frame.
const PLUMES_PER_FRAME := 2
## Of all that has the smoke's render priority, it is drawn first.
const BEHIND_M := 1e6

var _game: GameEffects
var _priority: int
var _smoke: Smoke
var _director: FireDirector
var _viewer: Vector3
var _has_game_smoke := false
## The tier of each plume's source, by its id. It is empty while the game has no smoke of its own.
var _tiers: Dictionary[int, FireDirector.Tier] = {}
var _unchecked: Array[int] = []


func _init(material: ShaderMaterial, game: GameEffects) -> void:
	super(MAX_PUFFS, 1, material)
	_game = game
	_priority = material.render_priority
	sorting_offset = -BEHIND_M


## Starts to draw an island's smoke, or with nulls, none.
func follow(smoke: Smoke, director: FireDirector) -> void:
	if _smoke:
		_smoke.moved.disconnect(_draw_puff)
		_smoke.gone.disconnect(_hide_puff)
	clear()
	_tiers.clear()
	_unchecked.clear()
	_smoke = smoke
	_director = director
	_has_game_smoke = _game.is_any_filled(GameEffects.Effect.Kind.SMOKE)
	if smoke:
		smoke.moved.connect(_draw_puff)
		smoke.gone.connect(_hide_puff)
		for plume: Plume in smoke.plumes.values():
			for puff in plume.puffs:
				puff.instance = NONE
				_draw_puff(puff)


## Shows or hides a few plumes, by their tiers. The viewer is from the island's origin. Call it once a frame.
func advance(viewer: Vector3) -> void:
	_viewer = viewer
	var priority := 0 if _game.is_any_filled(GameEffects.Effect.Kind.FLAME) else _priority
	if material_override.render_priority != priority:
		material_override.render_priority = priority  # or smoke that is behind the game's flames would cover them
	_has_game_smoke = _game.is_any_filled(GameEffects.Effect.Kind.SMOKE)
	if not (_tiers or _has_game_smoke):
		return
	if not _unchecked:
		_unchecked.assign(_tiers.keys().filter(func(id: int) -> bool: return not _smoke.plumes.has(id)))
		_unchecked.append_array(_smoke.plumes.keys())
	for _count in mini(PLUMES_PER_FRAME, _unchecked.size()):
		_check(_unchecked.pop_back())


func _check(id: int) -> void:
	var plume: Plume = _smoke.plumes.get(id)
	if plume and _has_game_smoke:
		var was: FireDirector.Tier = _tiers.get(id, FireDirector.Tier.SIMULATED)
		_tiers[id] = _director.distance_tier(plume.source.distance_to(_viewer), was)
	else:
		_tiers.erase(id)
	if plume:
		var is_hidden := _is_replaced(plume.source)
		for puff in plume.puffs:
			if is_hidden != (puff.instance == NONE):
				_draw_puff(puff)


func _is_replaced(source: Plume.FireSource) -> bool:
	if not _tiers.has(source.id):
		if not _has_game_smoke:
			return false
		_tiers[source.id] = _director.distance_tier(source.distance_to(_viewer), FireDirector.Tier.SIMULATED)
	return _game.is_filled(GameEffects.Effect.Kind.SMOKE, _tiers[source.id])


## Writes a puff's instance. smoke.gdshader says what the numbers are.
func _draw_puff(puff: Plume.Puff) -> void:
	if _is_replaced(puff.source):
		_hide_puff(puff)
		return
	if puff.instance == NONE:
		puff.instance = take()
	var times := Vector3(puff.from_s, puff.born_s, fmod(97.0 * puff.born_s, 1.0))
	var numbers := Transform3D(puff.velocity, times, Vector3(puff.soot, puff.loft, 0.0), puff.place)
	write(puff.instance, numbers, Color(1.0, 0.0, 0.0))


func _hide_puff(puff: Plume.Puff) -> void:
	release(puff.instance)
	puff.instance = NONE
