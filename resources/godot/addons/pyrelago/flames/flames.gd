extends Node3D
## Draws and sounds one island's fire: particle systems, billboards, smoke, explosions and dust. Its pools are made
## once. It stands at the origin of the island that it follows.

## Emitted, at a throttled rate, when a fire source's intensity changes.
signal intensity_signalled(id: int, intensity: float)

const FireDirector := preload("director.gd")
const GameEffects := preload("../slots/game_effects.gd")
const IslandFire := preload("../island_fire.gd")
const LightAndSound := preload("light_and_sound.gd")
const Mixer := preload("mixer.gd")
const Puffs := preload("puffs.gd")
const Settings := preload("../data/settings.gd")
const SpriteBatch := preload("sprite_batch.gd")
const FLAME := preload("../shaders/effects/flame.gdshader")
const SMOKE := preload("../shaders/effects/smoke.gdshader")
const MAX_BILLBOARDS := 2048
const EFFECT_PARTICLES := 16
## A part with this much surface raises dust when it falls.
const DUSTY_M2 := 12.0

var island_fire: IslandFire
var director: FireDirector
var lights_and_sounds: Array[LightAndSound] = []

var _settings: Settings
var _game: GameEffects
var _materials: Array[ShaderMaterial] = []
var _systems: SpriteBatch
var _billboards: SpriteBatch
var _puffs: Puffs
var _effects: SpriteBatch
var _next_effect := 0
var _time_s := 0.0


func _init(settings: Settings, billows: Texture2D, sounds: Dictionary, game: GameEffects) -> void:
	_settings = settings
	_game = game
	var particles := maxi(settings.near_particles, settings.middle_particles)
	_puffs = Puffs.new(_material(SMOKE, billows), game)
	_effects = SpriteBatch.new(settings.effects, EFFECT_PARTICLES, _material(SMOKE, billows))
	_billboards = SpriteBatch.new(MAX_BILLBOARDS, 1, _material(FLAME, billows))
	_systems = SpriteBatch.new(settings.systems, particles, _material(FLAME, billows))
	for batch: SpriteBatch in [_puffs, _effects, _billboards, _systems]:
		add_child(batch)
	var crackle := LightAndSound.looped(sounds.crackle)
	var inferno := LightAndSound.looped(sounds.inferno)
	for _system in settings.systems:
		lights_and_sounds.append(LightAndSound.new(crackle, inferno))
		add_child(lights_and_sounds[-1])


func _exit_tree() -> void:
	if (
		lights_and_sounds.any(func(light_and_sound: LightAndSound) -> bool: return light_and_sound.visible)
		and DisplayServer.get_name() != "headless"
	):
		for light_and_sound in lights_and_sounds:
			light_and_sound.turn_off()
		Mixer.wait_at_quit(get_tree())


## Starts to show an island's fire, or with null, nothing.
func follow(other: IslandFire) -> void:
	if island_fire:
		_for_each_signal(func(event: Signal, to: Callable) -> void: event.disconnect(to))
	for batch: SpriteBatch in [_systems, _billboards, _effects]:
		batch.clear()
	for light_and_sound in lights_and_sounds:
		light_and_sound.turn_off()
	_systems.multimesh.visible_instance_count = _systems.multimesh.instance_count
	_effects.multimesh.visible_instance_count = _effects.multimesh.instance_count
	island_fire = other
	director = FireDirector.new(island_fire.sources) if island_fire else null
	_game.follow(island_fire, director)
	_puffs.follow(island_fire.smoke if island_fire else null, director)
	if island_fire:
		position = island_fire.island.origin()
		_for_each_signal(func(event: Signal, to: Callable) -> void: event.connect(to))


## Updates the fires' tiers and the shaders' clock. Call it once a frame.
func advance(viewer: Vector3, time_s: float, frame_s: float, deadline_us := INF) -> void:
	_time_s = time_s
	_puffs.advance(viewer - position)
	director.advance(viewer - position, time_s, frame_s, deadline_us)
	for material in _materials:
		material.set_shader_parameter(&"now_s", time_s)


func _for_each_signal(join: Callable) -> void:
	join.call(director.intensity_signalled, _on_intensity_signalled)
	join.call(director.tier_changed, _draw_flame)
	join.call(_game.redraw_needed, _draw_flame)
	join.call(island_fire.burn.exploded, _on_exploded)
	join.call(island_fire.burn.fell, _on_fell)


func _material(shader: Shader, billows: Texture2D) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	material.render_priority = _materials.size() + 1
	material.set_shader_parameter(&"billows", billows)
	for setting: StringName in [&"signal_s", &"effect_s", &"smoke_life_s", &"smoke_radius_m", &"smoke_growth_m_s"]:
		material.set_shader_parameter(setting, _settings.get(setting))
	_materials.append(material)
	return material


func _on_intensity_signalled(flame: FireDirector.Flame) -> void:
	if flame.tier != FireDirector.Tier.SIMULATED:
		_game.note_changed(flame, false)
		flame.shader_data.basis.y = Vector3(flame.eased_from, flame.intensity, flame.signalled_s)
		if flame.billboard != SpriteBatch.NONE:
			_billboards.multimesh.set_instance_transform(flame.billboard, flame.shader_data)
		elif flame.tier < FireDirector.Tier.BILLBOARD and not _game.replaces_flames(flame):
			_systems.multimesh.set_instance_transform(flame.system, flame.shader_data)
		if flame.tier == FireDirector.Tier.NEAR:
			lights_and_sounds[flame.system].set_intensity(flame.intensity)
	intensity_signalled.emit(flame.source.id, flame.intensity)


## Writes a fire's instance for its tier, unless the game has its own. flame.gdshader says what the numbers are.
func _draw_flame(flame: FireDirector.Flame) -> void:
	_game.note_changed(flame, true)
	var is_drawn := not _game.replaces_flames(flame)
	var is_billboard := is_drawn and flame.tier == FireDirector.Tier.BILLBOARD
	if is_billboard != (flame.billboard != SpriteBatch.NONE):
		_billboards.release(flame.billboard)
		flame.billboard = _billboards.take() if is_billboard else SpriteBatch.NONE
	if flame.system != FireDirector.NONE and flame.tier != FireDirector.Tier.NEAR:
		lights_and_sounds[flame.system].turn_off()
	if flame.system != FireDirector.NONE and not (is_drawn and flame.tier < FireDirector.Tier.BILLBOARD):
		_systems.write(flame.system, SpriteBatch.HIDDEN, Color())
	if flame.tier == FireDirector.Tier.SIMULATED:
		return
	var source := flame.source
	var shape := source.shape
	var numbers := Transform3D(
		source.flame_half_size(),
		Vector3(flame.eased_from, flame.intensity, flame.signalled_s),
		Vector3(atan2(shape.sine, shape.cosine), source.flames_now_m, fmod(0.618034 * source.id, 1.0)),
		Vector3(shape.x, source.ground_m + (source.top_m + source.bottom_m) / 2.0, shape.z)
	)
	var wind := island_fire.smoke.air.wind_at(shape.x, shape.z, _time_s)
	var is_near := flame.tier == FireDirector.Tier.NEAR
	flame.shader_data = numbers
	if is_billboard:
		_billboards.write(flame.billboard, numbers, Color(wind.x, wind.y, source.kind, 0.0))
	elif is_drawn:
		var particles := _settings.near_particles if is_near else _settings.middle_particles
		_systems.write(flame.system, numbers, Color(wind.x, wind.y, source.kind, particles))
	if is_near:
		var is_heard := not _game.is_filled(GameEffects.Effect.Kind.SOUND, flame.tier)
		var middle := numbers.origin + 0.5 * source.flames_now_m * Vector3.UP
		lights_and_sounds[flame.system].turn_on(middle, source.flames_now_m, not _game.replaces_light(), is_heard)
		lights_and_sounds[flame.system].set_intensity(flame.intensity)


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
