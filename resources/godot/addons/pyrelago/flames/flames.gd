extends Node3D
## Draws and sounds one island's fire: particle systems, billboards, smoke, explosions and dust. Its pools are made
## once. It stands at the origin of the island that it follows.

## Emitted, at a throttled rate, when a fire source's intensity changes.
signal intensity_signalled(id: int, intensity: float)

const FireDirector := preload("director.gd")
const FireSource := preload("../hazards/fire_source.gd")
const IslandFire := preload("../island_fire.gd")
const LightAndSound := preload("light_and_sound.gd")
const Plume := preload("../hazards/plume.gd")
const Settings := preload("../data/settings.gd")
const SpriteBatch := preload("sprite_batch.gd")
const FLAME := preload("../shaders/effects/flame.gdshader")
const SMOKE := preload("../shaders/effects/smoke.gdshader")
const MAX_BILLBOARDS := 2048
const MAX_PUFFS := 4096
const EFFECT_PARTICLES := 16
## A part with this much surface raises dust when it falls.
const DUSTY_M2 := 12.0
const CROWN_SHARE := 0.2
const MIXER_MS := 250

var island_fire: IslandFire
var director: FireDirector
var lights_and_sounds: Array[LightAndSound] = []

var _settings: Settings
var _materials: Array[ShaderMaterial] = []
var _systems: SpriteBatch
var _billboards: SpriteBatch
var _puffs: SpriteBatch
var _effects: SpriteBatch
var _next_effect := 0
var _time_s := 0.0


func _init(settings: Settings, billows: Texture2D, sounds: Dictionary) -> void:
	_settings = settings
	_puffs = _batch(MAX_PUFFS, 1, SMOKE, billows)
	_effects = _batch(settings.effects, EFFECT_PARTICLES, SMOKE, billows)
	_billboards = _batch(MAX_BILLBOARDS, 1, FLAME, billows)
	_systems = _batch(settings.systems, maxi(settings.near_particles, settings.middle_particles), FLAME, billows)
	var crackle := LightAndSound.looped(sounds.crackle)
	var inferno := LightAndSound.looped(sounds.inferno)
	for _system in settings.systems:
		lights_and_sounds.append(LightAndSound.new(crackle, inferno))
		add_child(lights_and_sounds[-1])


## Godot counts a sound as leaked if the game quits before the mixer has let go of it.
func _exit_tree() -> void:
	if (
		lights_and_sounds.any(func(light_and_sound: LightAndSound) -> bool: return light_and_sound.visible)
		and DisplayServer.get_name() != "headless"
	):
		for light_and_sound in lights_and_sounds:
			light_and_sound.turn_off()
		OS.delay_msec(MIXER_MS)


## Starts to show an island's fire, or with null, nothing.
func follow(other: IslandFire) -> void:
	if island_fire:
		_for_each_signal(func(event: Signal, to: Callable) -> void: event.disconnect(to))
	for batch: SpriteBatch in [_systems, _billboards, _puffs, _effects]:
		batch.clear()
	for light_and_sound in lights_and_sounds:
		light_and_sound.turn_off()
	_systems.multimesh.visible_instance_count = _settings.systems
	_effects.multimesh.visible_instance_count = _settings.effects
	island_fire = other
	director = FireDirector.new(island_fire.sources) if island_fire else null
	if island_fire:
		position = island_fire.island.origin()
		_for_each_signal(func(event: Signal, to: Callable) -> void: event.connect(to))
		for plume: Plume in island_fire.smoke.plumes.values():
			for puff in plume.puffs:
				puff.instance = SpriteBatch.NONE
				_draw_puff(puff)


## Updates the fires' tiers and the shaders' clock. Call it once a frame.
func advance(viewer: Vector3, time_s: float, frame_s: float, deadline_us := INF) -> void:
	_time_s = time_s
	director.advance(viewer - position, time_s, frame_s, deadline_us)
	for material in _materials:
		material.set_shader_parameter(&"now_s", time_s)


func _for_each_signal(join: Callable) -> void:
	join.call(director.intensity_signalled, _on_intensity_signalled)
	join.call(director.tier_changed, _draw_flame)
	join.call(island_fire.smoke.moved, _draw_puff)
	join.call(island_fire.smoke.gone, _hide_puff)
	join.call(island_fire.burn.exploded, _on_exploded)
	join.call(island_fire.burn.fell, _on_fell)


func _batch(capacity: int, quads: int, shader: Shader, billows: Texture2D) -> SpriteBatch:
	var material := ShaderMaterial.new()
	material.shader = shader
	material.render_priority = _materials.size() + 1
	material.set_shader_parameter(&"billows", billows)
	for setting: StringName in [&"signal_s", &"effect_s", &"smoke_life_s", &"smoke_radius_m", &"smoke_growth_m_s"]:
		material.set_shader_parameter(setting, _settings.get(setting))
	_materials.append(material)
	var batch := SpriteBatch.new(capacity, quads, material)
	add_child(batch)
	return batch


func _on_intensity_signalled(flame: FireDirector.Flame) -> void:
	if flame.tier != FireDirector.Tier.SIMULATED:
		flame.shader_data.basis.y = Vector3(flame.eased_from, flame.intensity, flame.signalled_s)
		if flame.tier < FireDirector.Tier.BILLBOARD:
			_systems.multimesh.set_instance_transform(flame.system, flame.shader_data)
		elif flame.billboard != SpriteBatch.NONE:
			_billboards.multimesh.set_instance_transform(flame.billboard, flame.shader_data)
		if flame.tier == FireDirector.Tier.NEAR:
			lights_and_sounds[flame.system].set_intensity(flame.intensity)
	intensity_signalled.emit(flame.source.id, flame.intensity)


## Writes a fire's instance for its tier. flame.gdshader says what the numbers are.
func _draw_flame(flame: FireDirector.Flame) -> void:
	if (flame.tier == FireDirector.Tier.BILLBOARD) != (flame.billboard != SpriteBatch.NONE):
		_billboards.release(flame.billboard)
		flame.billboard = _billboards.take() if flame.tier == FireDirector.Tier.BILLBOARD else SpriteBatch.NONE
	if flame.system != FireDirector.NONE and flame.tier != FireDirector.Tier.NEAR:
		lights_and_sounds[flame.system].turn_off()
		_systems.write(flame.system, SpriteBatch.HIDDEN, Color())
	if flame.tier == FireDirector.Tier.SIMULATED:
		return
	var source := flame.source
	var shape := source.shape
	var radius_m := (
		CROWN_SHARE * source.plant_m + 0.3 * shape.radius if source.kind == FireSource.Kind.PLANT else shape.radius
	)
	var numbers := Transform3D(
		Vector3(shape.half_x + radius_m, (source.top_m - source.bottom_m) / 2.0, shape.half_z + radius_m),
		Vector3(flame.eased_from, flame.intensity, flame.signalled_s),
		Vector3(atan2(shape.sine, shape.cosine), source.flames_now_m, fmod(0.618034 * source.id, 1.0)),
		Vector3(shape.x, source.ground_m + (source.top_m + source.bottom_m) / 2.0, shape.z)
	)
	var wind := island_fire.smoke.air.wind_at(shape.x, shape.z, _time_s)
	flame.shader_data = numbers
	if flame.tier == FireDirector.Tier.BILLBOARD:
		_billboards.write(flame.billboard, numbers, Color(wind.x, wind.y, source.kind, 0.0))
	elif flame.tier == FireDirector.Tier.MIDDLE:
		_systems.write(flame.system, numbers, Color(wind.x, wind.y, source.kind, _settings.middle_particles))
	else:
		_systems.write(flame.system, numbers, Color(wind.x, wind.y, source.kind, _settings.near_particles))
		lights_and_sounds[flame.system].turn_on(
			numbers.origin + 0.5 * source.flames_now_m * Vector3.UP, source.flames_now_m
		)
		lights_and_sounds[flame.system].set_intensity(flame.intensity)


## Writes a puff's instance. smoke.gdshader says what the numbers are.
func _draw_puff(puff: Plume.Puff) -> void:
	if puff.instance == SpriteBatch.NONE:
		puff.instance = _puffs.take()
	var times := Vector3(puff.from_s, puff.born_s, fmod(97.0 * puff.born_s, 1.0))
	var numbers := Transform3D(puff.velocity, times, Vector3(puff.soot, puff.loft, 0.0), puff.place)
	_puffs.write(puff.instance, numbers, Color(1.0, 0.0, 0.0))


func _hide_puff(puff: Plume.Puff) -> void:
	_puffs.release(puff.instance)
	puff.instance = SpriteBatch.NONE


func _on_exploded(place: Vector3, radius_m: float, time_s: float) -> void:
	_add_effect(place, radius_m, time_s, 2.0)


func _on_fell(index: int) -> void:
	var shape := island_fire.burn.objects.shape(index)
	var face_m2 := island_fire.burn.objects.face_m2[index]
	if face_m2 >= DUSTY_M2 and shape.top > 2.0 * _settings.rubble_m:
		var place := Vector3(shape.x, island_fire.burn.objects.ground_m[index], shape.z)
		_add_effect(place, sqrt(face_m2), island_fire.burn.fell_s[index] + 0.8 * _settings.fall_s, 3.0)


## Starts an explosion or a cloud of dust. When the pool is full, it replaces the oldest.
func _add_effect(place: Vector3, radius_m: float, time_s: float, form: float) -> void:
	if _settings.effects:
		var wind := 0.3 * island_fire.smoke.air.wind_at(place.x, place.z, time_s)
		var times := Vector3(time_s, time_s, fmod(0.37 * place.x + 0.61 * time_s, 1.0))
		var numbers := Transform3D(Vector3(wind.x, 0.0, wind.y), times, Vector3(1.0, 0.7, radius_m), place)
		_effects.write(_next_effect, numbers, Color(form, 0.0, 0.0))
		_next_effect = (_next_effect + 1) % _settings.effects
