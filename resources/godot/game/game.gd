extends Node3D
## A small game to try the level in. It is yours to change: an export keeps a file that you have edited.
## After `--` it takes --at=X,Z,BEARING, --hour=H, --scenario=NAME, --time=S, --join=ADDRESS:PORT and
## --host=[ADDRESS:]PORT, which listens on the loopback unless told. The level itself reads --link=[HOST:]PORT:TOKEN.

const Level := preload("../addons/pyrelago/level.gd")
const Crowds := preload("crowds.gd")
const Dynamite := preload("dynamite.gd")
const Guards := preload("guards.gd")
const Player := preload("player.gd")
const KEYS := """W A S D walk, Shift runs, Space jumps, F flies, Esc frees the mouse
Click lights, right click douses, G throws dynamite, V turns the wind your way
T travels, 1 to 9 play a scenario, R puts all out, H hides these words"""
const LOOPBACK := "127.0.0.1"
## The kind of marker at which the player starts.
const SPAWN := "spawn"
const LIGHTING_REACH_M := 50.0
const WIND_M_S := 7.0

@onready var _level: Level = $Level
@onready var _player: Player = $Player
@onready var _status_label: Label = $Words
@onready var _guards := Guards.new(_level, _player)


func _ready() -> void:
	var options := _options()
	_player.level = _level
	_level.net.refused.connect(push_error.bind("The host has another export of this level."))
	_level.link.stand_requested.connect(_player.stand_at)
	add_child(Crowds.new(_level))
	add_child(_guards)
	_connect(options)
	if options.has("scenario") and _level.play_scenario(options.scenario):
		_level.advance(float(options.get("time", "0")))
	elif options.has("scenario") and options.scenario not in _level.scenario_names() and _level.scenario_names():
		print("There is no scenario called %s. There are %s." % [options.scenario, _level.scenario_names()])
	_level.hour = float(options.get("hour", _level.hour))
	var at: PackedFloat64Array = options.get("at", "").split_floats(",", false)
	if at.size() >= 2:
		_player.stand_at(Vector3(at[0], 0.0, at[1]), at[2] if at.size() > 2 else 0.0)
	else:
		var spawns := _level.markers(SPAWN)
		_go_to(spawns[0].get_meta(&"island") if spawns else _level.island_names()[0])


func _process(_delta: float) -> void:
	var figures := [_level.island_name, _level.time_s, 100.0 * _player.health, 100.0 * _player.visibility]
	_status_label.text = "%s   %.0f s   health %.0f%%   visibility %.0f%%" % figures
	_status_label.text += "   SEEN" if _guards.see_player() else ""
	_status_label.text += ("   linked to the editor\n" if _level.link.is_linked() else "\n") + KEYS


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		_on_click((event as InputEventMouseButton).button_index)
	elif event is InputEventKey and event.pressed and not event.is_echo():
		_on_key((event as InputEventKey).physical_keycode)


func _on_click(button: MouseButton) -> void:
	var place := _player.aim(LIGHTING_REACH_M)
	if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif place.is_finite() and button == MOUSE_BUTTON_LEFT:
		_level.ignite(place.x, place.z, 0.0, maxf(place.y - _level.height_at(place.x, place.z), 0.0))
	elif place.is_finite() and button == MOUSE_BUTTON_RIGHT:
		_level.douse(place.x, place.z, 4.0)


func _on_key(key: Key) -> void:
	match key:
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		KEY_F:
			_player.flying = not _player.flying
		KEY_G:
			add_child(Dynamite.new(_level, _player.eyes.global_transform))
		KEY_V:
			_level.set_wind(WIND_M_S, -_player.rotation_degrees.y)
		KEY_R:
			_level.reset()
		KEY_H:
			_status_label.visible = not _status_label.visible
		KEY_T:
			var names := _level.island_names()
			_go_to(names[(names.find(_level.island_name) + 1) % names.size()])
		_ when key >= KEY_1 and key < KEY_1 + mini(_level.scenario_names().size(), 9):
			_play(_level.scenario_names()[key - KEY_1])


## Stands the player at an island's first spawn marker, facing as that does, or else on level ground there.
func _go_to(island: String) -> void:
	var landing := _level.travel(island)
	var spawns := _level.markers(SPAWN, island)
	if spawns:
		_player.stand_at(spawns[0].global_position, 180.0 - spawns[0].rotation_degrees.y)
	else:
		_player.stand_at(landing, 0.0)


## Starts a scenario, and stands the player a little way south of its first ignition.
func _play(scenario: String) -> void:
	var ignitions: Array = _level.scenario(scenario).ignitions
	if _level.play_scenario(scenario) and ignitions:
		_player.stand_at(Vector3(ignitions[0].x, 0.0, ignitions[0].z + 14.0), 0.0)


func _connect(options: Dictionary) -> void:
	if not options.has("host") and not options.has("join"):
		return
	var peer := ENetMultiplayerPeer.new()
	if _open(peer, options.get("host", options.get("join")), options.has("host")) == OK:
		multiplayer.multiplayer_peer = peer
		multiplayer.connection_failed.connect(push_error.bind("The host did not answer."))
		multiplayer.server_disconnected.connect(push_error.bind("The host has gone."))
	else:
		push_error("Give --host=PORT or --host=ADDRESS:PORT, with a port that is free, or --join=ADDRESS:PORT.")


## "localhost" may resolve to IPv6's loopback, on which the host does not listen.
static func _open(peer: ENetMultiplayerPeer, where: String, as_host: bool) -> Error:
	var halves := where.rsplit(":", true, 1)
	var address := halves[0] if halves.size() == 2 and halves[0] != "localhost" else LOOPBACK
	var port := int(halves[-1]) if halves[-1].is_valid_int() else 0
	if port < 1 or port > 65535 or (as_host and address != "*" and not address.is_valid_ip_address()):
		return ERR_INVALID_PARAMETER
	if not as_host:
		return peer.create_client(address, port)
	peer.set_bind_ip(address)
	return peer.create_server(port)


static func _options() -> Dictionary:
	var options := {}
	for argument in OS.get_cmdline_user_args():
		var halves := argument.trim_prefix("--").split("=", true, 1)
		options[halves[0]] = halves[-1]
	return options
