extends Node3D
## Gives each fire the instances of the game's scenes that its tier calls for. What changes is queued, and worked off
## within the frame's budget.

## Emitted when the add-on's own effects for a fire are no longer the right ones.
signal redraw_needed(flame: FireDirector.Flame)

const AirField := preload("../hazards/air_field.gd")
const Effect := preload("effect.gd")
const EffectPool := preload("effect_pool.gd")
const FireDirector := preload("../flames/director.gd")
const IslandFire := preload("../island_fire.gd")
const Mixer := preload("../flames/mixer.gd")
const Settings := preload("../data/settings.gd")
const NO_EFFECT := preload("none.tscn")
const KINDS := 4
const TIERS := 3

var _settings: Settings
var _island_fire: IslandFire
var _director: FireDirector
## Each of these three has an entry for every slot, by kind and then by tier.
var _scenes: Array[PackedScene] = []
var _is_filled: Array[bool] = []
var _slot_pools: Array[EffectPool] = []
## With those whose slots have another scene now, until their instances are gone.
var _pools: Array[EffectPool] = []
var _refused: Dictionary[PackedScene, bool] = {}
## For each fire that has any, its instance of each kind, or null.
var _effects: Dictionary[FireDirector.Flame, Array] = {}
## The fires that have no flames of the game's, since that pool is full.
var _crowded_out: Dictionary[FireDirector.Flame, bool] = {}
# The queues of work.
var _abandoned: Array[Array] = []
var _to_redraw: Array[FireDirector.Flame] = []
## Whether each has moved, and not only changed its intensity.
var _changed: Dictionary[FireDirector.Flame, bool] = {}
var _easing: Dictionary[Effect, bool] = {}
## Fades go by the game's time, since the fire's may stand still.
var _now_s := 0.0
var _time_s := 0.0


func _init(settings: Settings) -> void:
	name = &"Effects"
	_settings = settings
	for slots: Array in [_scenes, _is_filled, _slot_pools]:
		slots.resize(KINDS * TIERS)


func _exit_tree() -> void:
	var was_heard := false
	for pool in _pools:
		for effect: Effect in pool.get_children():
			was_heard = effect.parts.silence() or was_heard
	if was_heard:
		Mixer.wait_at_quit(get_tree())


## Fills the slots, by kind and then by tier. A scene that cannot be used is warned of once, and leaves its slot empty.
func use_scenes(scenes: Array[PackedScene]) -> void:
	if scenes == _scenes:
		return
	for slot in scenes.size():
		if scenes[slot] != _scenes[slot]:
			_fill(slot, scenes[slot])
			if _slot_pools[slot]:
				break  # a scene's first instance may be slow, so the next waits a frame
	if _director:
		_to_redraw.assign(_director.flames.values())


## Ends every effect, and starts on another fire, or with nulls, on none.
func follow(island_fire: IslandFire, director: FireDirector) -> void:
	_island_fire = island_fire
	_director = director
	_abandoned.append_array(_effects.values())
	for queue: Variant in [_effects, _crowded_out, _to_redraw, _changed]:
		queue.clear()
	for pool in _pools:
		pool.cut_short()


## Returns whether the game has a scene, or wants nothing, for a kind of effect at a tier.
func is_filled(kind: Effect.Kind, tier: FireDirector.Tier) -> bool:
	return tier < TIERS and _is_filled[kind * TIERS + tier]


## Returns whether `is_filled` holds for a kind of effect at any tier.
func is_any_filled(kind: Effect.Kind) -> bool:
	return true in _is_filled.slice(kind * TIERS, (kind + 1) * TIERS)


## Returns whether a fire is not to have the add-on's own flames.
func replaces_flames(flame: FireDirector.Flame) -> bool:
	return is_filled(Effect.Kind.FLAME, flame.tier) and not _crowded_out.has(flame)


## Returns whether near fires are not to have the add-on's own light.
func replaces_light() -> bool:
	var pool := _pool_for(Effect.Kind.FLAME, FireDirector.Tier.NEAR)
	return pool.has_light if pool else is_filled(Effect.Kind.FLAME, FireDirector.Tier.NEAR)


## Queues a fire whose intensity has changed, or with `has_moved`, its tier or its place.
func note_changed(flame: FireDirector.Flame, has_moved: bool) -> void:
	if _pools:
		_changed[flame] = has_moved or _changed.get(flame, false) or _crowded_out.has(flame)


## Works on the queues until a deadline. Each gets at least one step. Call it once a frame.
func advance(time_s: float, frame_s: float, deadline_us: float) -> void:
	var has_wind_changed := int(time_s / AirField.STEP_S) != int(_time_s / AirField.STEP_S)
	_now_s += frame_s
	_time_s = time_s
	if has_wind_changed:
		for flame in _effects:
			_changed[flame] = true
	if not (_pools or _to_redraw):
		return
	_work(_end_abandoned, deadline_us)
	_work(_tidy_pools, deadline_us)
	_work(_redraw_next, deadline_us)
	_work(_update_next_fire, (Time.get_ticks_usec() + deadline_us) / 2.0)
	for effect: Effect in _easing.keys():
		_easing.erase(effect)
		if effect.visible and effect.update(_now_s):
			_easing[effect] = true
		if Time.get_ticks_usec() >= deadline_us:
			break
	if Time.get_ticks_usec() < deadline_us:
		_work(_update_next_fire, deadline_us)


## Calls a step until it returns false, or the deadline has passed.
static func _work(step: Callable, deadline_us: float) -> void:
	while step.call() and Time.get_ticks_usec() < deadline_us:
		pass


func _fill(slot: int, scene: PackedScene) -> void:
	var first := _instantiate(scene) if scene and scene != NO_EFFECT and not _refused.has(scene) else null
	@warning_ignore("integer_division")
	var pool := EffectPool.new(slot / TIERS as Effect.Kind, scene, first) if first else null
	_scenes[slot] = scene
	_is_filled[slot] = first != null or scene == NO_EFFECT
	_slot_pools[slot] = pool
	if pool:
		pool.capacity = _settings.systems
		pool.child_exiting_tree.connect(func(effect: Effect) -> void: _easing.erase(effect))
		_pools.append(pool)
		add_child(pool)


func _instantiate(scene: PackedScene) -> Node3D:
	var root := scene.instantiate() if scene.can_instantiate() else null
	if root is Node3D:
		return root
	if root:
		root.free()
	_refused[scene] = true
	var title := scene.resource_path if scene.resource_path else "in a slot"
	push_warning("Pyrelago: the scene %s has no Node3D as its root, so the level keeps its own effect." % title)
	return null


func _pool_for(kind: int, tier: FireDirector.Tier) -> EffectPool:
	return _slot_pools[kind * TIERS + tier] if tier < TIERS else null


func _end_abandoned() -> bool:
	if _abandoned:
		for effect: Effect in _abandoned.pop_back():
			if effect:
				_stop(effect, 0.0)
				effect.done_s = -INF
	return not _abandoned.is_empty()


func _tidy_pools() -> bool:
	var has_worked := false
	for pool: EffectPool in _pools.duplicate():
		pool.capacity = _settings.systems if pool in _slot_pools else 0
		has_worked = pool.tidy(_now_s) or has_worked
		if pool.is_empty() and pool not in _slot_pools:
			_pools.erase(pool)
			pool.queue_free()
	return has_worked


func _redraw_next() -> bool:
	if _to_redraw:
		var flame: FireDirector.Flame = _to_redraw.pop_back()
		_crowded_out.erase(flame)
		redraw_needed.emit(flame)
	return not _to_redraw.is_empty()


func _update_next_fire() -> bool:
	for flame in _changed:
		var has_moved := _changed[flame]
		_changed.erase(flame)
		if has_moved:
			_update_fire(flame)
		elif _effects.has(flame):
			_burn(flame, _effects[flame])
		return true
	return false


func _update_fire(flame: FireDirector.Flame) -> void:
	var effects: Array = _effects.get(flame, [null, null, null, null])
	for kind in KINDS:
		var pool := _pool_for(kind, flame.tier)
		if effects[kind] and effects[kind].get_parent() != pool:
			_stop(effects[kind], _settings.signal_s)
			effects[kind] = null
		if pool and not effects[kind]:
			effects[kind] = pool.take()
	if effects.count(null) < KINDS:
		_effects[flame] = effects
		_place(flame, effects)
		_burn(flame, effects)
	else:
		_effects.erase(flame)
	var is_crowded_out: bool = _pool_for(Effect.Kind.FLAME, flame.tier) != null and effects[Effect.Kind.FLAME] == null
	if is_crowded_out != _crowded_out.has(flame):
		if not _crowded_out.erase(flame):
			_crowded_out[flame] = true
		redraw_needed.emit(flame)


func _place(flame: FireDirector.Flame, effects: Array) -> void:
	var source := flame.source
	var box_m := 2.0 * source.flame_half_size()
	var middle := Vector3(source.shape.x, source.ground_m + source.bottom_m, source.shape.z)
	var turn := Basis(Vector3.DOWN, atan2(source.shape.sine, source.shape.cosine))
	var foot := Transform3D(turn, _island_fire.island.origin() + middle)
	var wind := _island_fire.smoke.air.wind_at(middle.x, middle.z, _time_s)
	for effect: Effect in effects:
		if effect:
			effect.place(foot, box_m, source.flames_now_m, Vector3(wind.x, 0.0, wind.y))


func _burn(flame: FireDirector.Flame, effects: Array) -> void:
	for kind in KINDS:
		var effect: Effect = effects[kind]
		if effect:
			var intensity := flame.intensity * (minf(flame.source.smoke, 1.0) if kind == Effect.Kind.SMOKE else 1.0)
			if effect.is_burning:
				effect.ease_to(intensity, _now_s, _settings.signal_s)
			else:
				effect.start(intensity, _now_s, _settings.signal_s)
			if effect.is_easing(_now_s):
				_easing[effect] = true


func _stop(effect: Effect, fade_s: float) -> void:
	effect.stop(_now_s, fade_s)
	(effect.get_parent() as EffectPool).give_back(effect)
	_easing[effect] = true
