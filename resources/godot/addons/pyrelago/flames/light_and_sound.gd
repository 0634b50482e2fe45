extends Node3D
## The light and the sound of a near fire. The sound goes from a crackle to an inferno as its intensity grows.

const COLOUR := Color(1.0, 0.55, 0.22)
const SOUND_HZ := 22_050

var light := OmniLight3D.new()
var player := AudioStreamPlayer3D.new()

var _mix := AudioStreamSynchronized.new()
var _flame_m := 0.0


func _init(crackle: AudioStream, inferno: AudioStream) -> void:
	_mix.stream_count = 2
	_mix.set_sync_stream(0, crackle)
	_mix.set_sync_stream(1, inferno)
	player.stream = _mix
	player.unit_size = 2.0
	light.light_color = COLOUR
	light.omni_attenuation = 0.8
	light.light_specular = 0.0
	visible = false
	add_child(light)
	add_child(player)


## Returns a looping sound from 16-bit samples.
static func looped(samples: PackedByteArray) -> AudioStreamWAV:
	var sound := AudioStreamWAV.new()
	sound.format = AudioStreamWAV.FORMAT_16_BITS
	sound.mix_rate = SOUND_HZ
	sound.data = samples
	sound.loop_mode = AudioStreamWAV.LOOP_FORWARD
	sound.loop_end = samples.size() >> 1
	return sound


## Moves the light and the sound to a fire, and starts those that are wanted.
func turn_on(place: Vector3, flame_m: float, is_lit: bool, is_heard: bool) -> void:
	position = place
	_flame_m = flame_m
	light.omni_range = 5.0 + 4.0 * flame_m
	light.visible = is_lit
	visible = true
	if not is_heard:
		player.stop()
	elif not player.playing and DisplayServer.get_name() != "headless":
		player.play(randf() * _mix.get_sync_stream(0).get_length())


## Sets the brightness, the volume and the mix of the two sounds.
func set_intensity(intensity: float) -> void:
	var loudness := clampf(4.0 * intensity, 1e-3, 1.0) * clampf(0.12 * _flame_m, 1e-3, 0.5)
	light.light_energy = 0.26 * intensity * _flame_m
	player.volume_linear = loudness
	_mix.set_sync_stream_volume(0, linear_to_db(maxf(cos(intensity * PI / 2.0), 1e-3)))
	_mix.set_sync_stream_volume(1, linear_to_db(maxf(sin(intensity * PI / 2.0), 1e-3)))


## Stops the light and the sound.
func turn_off() -> void:
	if visible:
		visible = false
		player.stop()
