extends Node
## The live link to a Pyrelago editor, over a WebSocket. It reconnects by itself, and then catches up.

## Emitted when all the editor's edits so far are in the game.
signal synced
## Emitted when the editor refuses this game. The link is not tried again until `open` is called.
signal refused(reason: String)
## Emitted when the editor's Play from here wants the player at a place, whose y is 0: once after it has started the
## game, and each time that it is used while the game is linked.
signal stand_requested(place: Vector3, bearing_deg: float)

const Edits := preload("edits.gd")
const Entities := preload("entities.gd")
const FireUpdates := preload("fire_updates.gd")
const WorldFires := preload("../world_fires.gd")
const VERSION := 1
const LOOPBACK := "127.0.0.1"
const MAX_BYTES := 4 << 20
const MAX_PLAYERS := 64
const REFUSAL_CLOSE_CODES_FROM := 4000
const RETRY_S := 1.0
const REPORT_S := 0.1
## A frame takes no more of the editor's messages after this long.
const FRAME_US := 6000

var entities := Entities.new()
var edits: Edits

var _fires: WorldFires
var _fire_updates: FireUpdates
## They return the players, as the editor wants them, and whether this game spreads the fire.
var _players: Callable
var _is_host: Callable
var _socket: WebSocketPeer
var _host := LOOPBACK
var _port := 0
var _token := ""
var _greeted := false
var _greeted_as_host := false
var _welcomed := false
var _received := PackedByteArray()
var _since_s := 0.0
var _last_time_s := 0.0


func _init(fires: WorldFires, players: Callable, is_host: Callable) -> void:
	name = &"Link"
	process_mode = Node.PROCESS_MODE_ALWAYS
	_fires = fires
	_players = players
	_is_host = is_host
	_fire_updates = FireUpdates.new(fires)
	edits = Edits.new(fires)


## A released game never links unless its own code says so.
func _ready() -> void:
	var options := {"link": OS.get_environment("PYRELAGO_LINK")}
	for argument in OS.get_cmdline_user_args() + OS.get_cmdline_args():
		if argument.begins_with("--") and "=" in argument:
			var halves := argument.trim_prefix("--").split("=", true, 1)
			options[halves[0]] = halves[1]
	var address: String = options.link
	if OS.is_debug_build() and options.has("at"):
		_play_from_here.call_deferred(options)
	if address and OS.is_debug_build() and not _port and not open(address):
		push_error("The live link's address must be [HOST:]PORT:TOKEN. Copy it from the editor's Game menu.")


func _process(delta: float) -> void:
	if not _port:
		return
	_since_s += delta
	if not _socket:
		if _since_s >= RETRY_S:
			_connect()
		return
	_socket.poll()
	if _socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_on_closed()
	elif _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_exchange_messages()


## Starts to connect to PORT:TOKEN on this machine, or to HOST:PORT:TOKEN. Returns whether the address has that form.
func open(address: String) -> bool:
	var halves := address.strip_edges().trim_prefix("--link=").split(":", true, 1)
	var host := LOOPBACK
	if halves.size() == 2 and halves[0] and not halves[0].is_valid_int():
		host = halves[0]
		halves = halves[1].split(":", true, 1)
	if halves.size() != 2 or not halves[0].is_valid_int() or int(halves[0]) < 1 or int(halves[0]) > 65535:
		return false
	close()
	_host = host
	_port = int(halves[0])
	_token = halves[1]
	_since_s = RETRY_S
	return true


## Ends the link. The edits that have come stay.
func close() -> void:
	if _socket:
		_socket.close(-1)
	_reset_connection()
	_port = 0


## Returns whether an editor has accepted this game, and is still connected.
func is_linked() -> bool:
	return _welcomed


## Starts the fire and asks for the player's place, as the editor has them. A scenario that the game has started stays.
func _play_from_here(options: Dictionary) -> void:
	var at: PackedFloat64Array = options.at.split_floats(",")
	if at.size() != 3:
		return
	if not _fires.playing and _is_host.call():
		edits.play(options.get("scenario", ""))
		var time_s := float(options.get("time", "0"))
		if _fires.playing and time_s > 0.0 and is_finite(time_s):
			_fires.advance(time_s)
	stand_requested.emit(Vector3(at[0], 0.0, at[1]), at[2])


func _connect() -> void:
	_since_s = 0.0
	_socket = WebSocketPeer.new()
	_socket.inbound_buffer_size = 2 * MAX_BYTES
	_socket.outbound_buffer_size = 4 * MAX_BYTES
	if _socket.connect_to_url("ws://%s:%d" % [_host, _port]) != OK:
		_reset_connection()


func _reset_connection() -> void:
	_socket = null
	_greeted = false
	_welcomed = false
	_received = PackedByteArray()
	_since_s = 0.0
	_fire_updates.stop()


func _on_closed() -> void:
	var reason := _socket.get_close_reason() if _socket.get_close_code() > REFUSAL_CLOSE_CODES_FROM else ""
	_reset_connection()
	if reason:
		_port = 0
		print("Pyrelago has ended the live link. ", reason)
		refused.emit(reason)


func _exchange_messages() -> void:
	if not _greeted:
		_greet()
	var deadline := Time.get_ticks_usec() + FRAME_US
	while _socket and _socket.get_available_packet_count() and Time.get_ticks_usec() < deadline:
		_receive(_socket.get_packet())
	if _welcomed and _greeted_as_host != _is_host.call():
		open("%s:%d:%s" % [_host, _port, _token])
	elif _welcomed and _greeted_as_host and _has_room():
		_report()


func _greet() -> void:
	var islands := {}
	for one in _fires.islands:
		islands[one.id] = {
			"west": one.west, "north": one.north, "rows": one.rows, "columns": one.columns, "spacing_m": one.spacing_m
		}
	_greeted = true
	_greeted_as_host = _is_host.call()
	var hello := {"type": "hello", "version": VERSION, "token": _token, "host": _greeted_as_host}
	_send(hello.merged({"islands": islands, "stamps": _fires.stamps}))


func _receive(frame: PackedByteArray) -> void:
	_received.append_array(frame.slice(8))
	if frame.decode_u32(4):
		return
	var message: Dictionary = bytes_to_var(_received.decompress(frame.decode_u32(0), FileAccess.COMPRESSION_ZSTD))
	_received = PackedByteArray()
	match message.type:
		"welcome":
			_welcomed = true
			entities.resend_all()
			_fire_updates.resend_all()
		"piece":
			edits.apply_piece(message.name, message.stamp, message.data)
		"play":
			edits.play(message.scenario)
		"stand":
			stand_requested.emit(Vector3(message.x, 0.0, message.z), message.bearing_deg)
		"synced":
			synced.emit()


## Returns whether the socket can take more. While it cannot, changes gather, and only the latest of each is sent.
func _has_room() -> bool:
	return _socket.get_current_outbound_buffered_amount() < MAX_BYTES


func _report() -> void:
	if _since_s >= REPORT_S:
		_since_s = fmod(_since_s, REPORT_S)
		var wind := _fires.weather.steady_at(_fires.time_s)
		var state := {"type": "state", "time_s": _fires.time_s, "running": _fires.time_s != _last_time_s}
		var weather := {
			"wind": [wind[0], wind[1]], "gusts": _fires.weather.plan.gusts, "seed": _fires.weather.plan.seed
		}
		_last_time_s = _fires.time_s
		_send(state.merged(weather).merged({"players": _players.call()}))
		for message in entities.take_changes():
			_send(message)
		_fire_updates.gather()
	var changes := _fire_updates.next()
	if changes:
		_send(changes)


## Sends a message as JSON, with packed arrays as base64.
func _send(message: Dictionary) -> void:
	for field: String in message:
		if typeof(message[field]) > TYPE_ARRAY:
			var bytes: PackedByteArray = message[field].to_byte_array()
			message[field] = Marshalls.raw_to_base64(bytes) if bytes else ""
	_socket.send_text(JSON.stringify(message, "", false, true))
