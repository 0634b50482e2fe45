extends Node3D
## What the player sees and hears of a fire: the pool of particle systems, billboards, smoke, explosions and dust.
## All of it is made once. It stands at the origin of the island that it follows.

signal announced(id: int, intensity: float)

const Batch := preload("batch.gd")
const Director := preload("director.gd")
const Plume := preload("../hazards/plume.gd")
const Settings := preload("../data/settings.gd")
const Site := preload("../site.gd")
const Source := preload("../hazards/source.gd")
const Sources := preload("../hazards/sources.gd")
const Voice := preload("voice.gd")
const FLAME := preload("../shaders/flame.gdshader")
const SMOKE := preload("../shaders/smoke.gdshader")
const MOST_BILLBOARDS := 2048
const MOST_VOLUMES := 4096
const EFFECT_PARTICLES := 16
## A part with this much surface raises dust when it falls.
const DUSTY_M2 := 12.0
const CROWN_SHARE := 0.2
const MIXER_MS := 250

var site: Site
var director: Director
var voices: Array[Voice] = []

var _rules: Settings
var _materials: Array[ShaderMaterial] = []
var _systems: Batch
var _boards: Batch
var _volumes: Batch
var _effects: Batch
var _next_effect := 0
var _time_s := 0.0


func _init(rules: Settings, billows: Texture2D, sounds: Dictionary) -> void:
	_rules = rules
	_volumes = _batch(MOST_VOLUMES, 1, SMOKE, billows)
	_effects = _batch(rules.effects, EFFECT_PARTICLES, SMOKE, billows)
	_boards = _batch(MOST_BILLBOARDS, 1, FLAME, billows)
	_systems = _batch(rules.systems, maxi(rules.near_particles, rules.middle_particles), FLAME, billows)
	var crackle := Voice.looped(sounds.crackle)
	var inferno := Voice.looped(sounds.inferno)
	for _system in rules.systems:
		voices.append(Voice.new(crackle, inferno))
		add_child(voices[-1])


## Godot counts a sound as leaked if the game quits before the mixer has let go of it.
func _exit_tree() -> void:
	if voices.any(func(voice: Voice) -> bool: return voice.visible) and DisplayServer.get_name() != "headless":
		for voice in voices:
			voice.go_out()
		OS.delay_msec(MIXER_MS)


## Or with null, shows nothing.
func follow(other: Site) -> void:
	if site:
		_listen(func(news: Signal, to: Callable) -> void: news.disconnect(to))
	for batch: Batch in [_systems, _boards, _volumes, _effects]:
		batch.clear()
	for voice in voices:
		voice.go_out()
	_systems.multimesh.visible_instance_count = _rules.systems
	_effects.multimesh.visible_instance_count = _rules.effects
	site = other
	director = Director.new(site.sources) if site else null
	if site:
		position = site.island.origin()
		_listen(func(news: Signal, to: Callable) -> void: news.connect(to))
		for plume: Plume in site.smoke.plumes.values():
			for puff in plume.puffs:
				puff.instance = Batch.NONE
				_draw_puff(puff)


func advance(viewer: Vector3, time_s: float, frame_s: float) -> void:
	_time_s = time_s
	director.advance(viewer - position, time_s, frame_s)
	for material in _materials:
		material.set_shader_parameter(&"now_s", time_s)


func _listen(join: Callable) -> void:
	join.call(director.announced, _on_announced)
	join.call(director.retiered, _draw_flame)
	join.call(site.smoke.moved, _draw_puff)
	join.call(site.smoke.gone, _hide_puff)
	join.call(site.burn.exploded, _on_exploded)
	join.call(site.burn.fell, _on_fell)


func _batch(room: int, quads: int, shader: Shader, billows: Texture2D) -> Batch:
	var material := ShaderMaterial.new()
	material.shader = shader
	material.render_priority = _materials.size() + 1
	material.set_shader_parameter(&"billows", billows)
	for setting: StringName in [&"signal_s", &"effect_s", &"smoke_life_s", &"smoke_radius_m", &"smoke_growth_m_s"]:
		material.set_shader_parameter(setting, _rules.get(setting))
	_materials.append(material)
	var batch := Batch.new(room, quads, material)
	add_child(batch)
	return batch


func _on_announced(flame: Director.Flame) -> void:
	if flame.tier != Director.Tier.SIMULATED:
		flame.numbers.basis.y = Vector3(flame.eased_from, flame.intensity, flame.announced_s)
		if flame.tier < Director.Tier.BILLBOARD:
			_systems.multimesh.set_instance_transform(flame.system, flame.numbers)
		elif flame.board != Batch.NONE:
			_boards.multimesh.set_instance_transform(flame.board, flame.numbers)
		if flame.tier == Director.Tier.NEAR:
			voices[flame.system].set_intensity(flame.intensity)
	announced.emit(flame.source.id, flame.intensity)


## flame.gdshader says what the numbers are.
func _draw_flame(flame: Director.Flame) -> void:
	if (flame.tier == Director.Tier.BILLBOARD) != (flame.board != Batch.NONE):
		_boards.give_back(flame.board)
		flame.board = _boards.take() if flame.tier == Director.Tier.BILLBOARD else Batch.NONE
	if flame.system != Director.NONE and flame.tier != Director.Tier.NEAR:
		voices[flame.system].go_out()
		_systems.put(flame.system, Batch.HIDDEN, Color())
	if flame.tier == Director.Tier.SIMULATED:
		return
	var source := flame.source
	var shape := source.shape
	var radius_m := (
		CROWN_SHARE * source.plant_m + 0.3 * shape.radius if source.kind == Source.Kind.PLANT else shape.radius
	)
	var numbers := Transform3D(
		Vector3(shape.half_x + radius_m, (source.top_m - source.bottom_m) / 2.0, shape.half_z + radius_m),
		Vector3(flame.eased_from, flame.intensity, flame.announced_s),
		Vector3(atan2(shape.sine, shape.cosine), source.flames_now_m, fmod(0.618034 * source.id, 1.0)),
		Vector3(shape.x, source.ground_m + (source.top_m + source.bottom_m) / 2.0, shape.z)
	)
	var wind := site.smoke.air.wind_at(shape.x, shape.z, _time_s)
	flame.numbers = numbers
	if flame.tier == Director.Tier.BILLBOARD:
		_boards.put(flame.board, numbers, Color(wind.x, wind.y, source.kind, 0.0))
	elif flame.tier == Director.Tier.MIDDLE:
		_systems.put(flame.system, numbers, Color(wind.x, wind.y, source.kind, _rules.middle_particles))
	else:
		_systems.put(flame.system, numbers, Color(wind.x, wind.y, source.kind, _rules.near_particles))
		voices[flame.system].burn_at(numbers.origin + 0.5 * source.flames_now_m * Vector3.UP, source.flames_now_m)
		voices[flame.system].set_intensity(flame.intensity)


## smoke.gdshader says what the numbers are.
func _draw_puff(puff: Plume.Puff) -> void:
	if puff.instance == Batch.NONE:
		puff.instance = _volumes.take()
	var times := Vector3(puff.from_s, puff.born_s, fmod(97.0 * puff.born_s, 1.0))
	var numbers := Transform3D(puff.velocity, times, Vector3(puff.soot, puff.loft, 0.0), puff.place)
	_volumes.put(puff.instance, numbers, Color(1.0, 0.0, 0.0))


func _hide_puff(puff: Plume.Puff) -> void:
	_volumes.give_back(puff.instance)
	puff.instance = Batch.NONE


func _on_exploded(place: Vector3, radius_m: float, time_s: float) -> void:
	_add_effect(place, radius_m, time_s, 2.0)


func _on_fell(index: int) -> void:
	var shape := site.burn.objects.shape(index)
	if Sources.face_m2(shape) >= DUSTY_M2 and shape.top > 2.0 * _rules.rubble_m:
		var place := Vector3(shape.x, site.burn.objects.ground_m[index], shape.z)
		_add_effect(place, sqrt(Sources.face_m2(shape)), site.burn.fell_s[index] + 0.8 * _rules.fall_s, 3.0)


## Past the cap, a new one ends the oldest.
func _add_effect(place: Vector3, radius_m: float, time_s: float, form: float) -> void:
	if _rules.effects:
		var wind := 0.3 * site.smoke.air.wind_at(place.x, place.z, time_s)
		var times := Vector3(time_s, time_s, fmod(0.37 * place.x + 0.61 * time_s, 1.0))
		var numbers := Transform3D(Vector3(wind.x, 0.0, wind.y), times, Vector3(1.0, 0.7, radius_m), place)
		_effects.put(_next_effect, numbers, Color(form, 0.0, 0.0))
		_next_effect = (_next_effect + 1) % _rules.effects
