extends Node
## Host-authoritative multiplayer, on whatever peer the game has set. Only the host spreads fire. It sends a client the
## whole state when it joins, and then what changes. A client may only request a fire, and report its position.

## On a client: the host has another export of the level, and will not serve this one.
signal refused

const Inbox := preload("net/inbox.gd")
const IslandFire := preload("island_fire.gd")
const Outbox := preload("net/outbox.gd")
const Packer := preload("net/packer.gd")
const Relay := preload("net/relay.gd")
const WorldFires := preload("world_fires.gd")
const HOST := 1
const INTERVAL_S := 0.25
## A client's clock may run this far ahead of the host's last update before it is put back.
const DRIFT_S := 0.5
## Updates are no longer kept for a client that has been silent for this long. If it comes back, it gets the whole
## state.
const SILENT_S := 60.0

## A client may light or douse within this distance of its player, with up to this radius, this often.
var reach_m := 60.0
var radius_m := 12.0
var requests_a_second := 3.0
## If it is set, it takes a peer's id and the request's fields, and may refuse one that passes those.
var judge := Callable()
## Where each client says that its player is. The level prefers a node that the game has given for that peer.
var places: Dictionary[int, Vector3] = {}

var _fires: WorldFires
## Takes a peer's id, and returns where its player is, or Vector3.INF.
var _place_of: Callable
## How many more requests each client may make just now.
var _allowances: Dictionary[int, float] = {}
## The outbox of each client that has the level, by its peer id.
var _outboxes: Dictionary[int, Outbox] = {}
var _packer := Packer.new()
var _inbox := Inbox.new()
var _relay: Relay
## Tells this level from another one in the same tree.
var _key := 0
var _was_refused := false
var _must_send_all := false
var _sent_plan := {}
var _since_s := 0.0


func _init(fires: WorldFires, place_of: Callable) -> void:
	name = &"Net"
	_fires = fires
	_place_of = place_of
	fires.cleared.connect(_on_cleared)
	fires.loaded.connect(_on_loaded)
	fires.island_fire_added.connect(_on_island_fire_added)


func _process(delta: float) -> void:
	_attach_relay()
	_send_packed()
	_since_s += delta
	if _since_s < INTERVAL_S or not _is_online():
		return
	if multiplayer.is_server():
		for peer: int in _allowances.keys():
			_allowances[peer] = minf(_allowances[peer] + requests_a_second * _since_s, maxf(requests_a_second, 1.0))
		for peer: int in _outboxes.keys():
			_outboxes[peer].silent_s += _since_s
			if _outboxes[peer].silent_s > SILENT_S:
				on_leave(peer)
		_send_changes()
	else:
		var place: Vector3 = _place_of.call(multiplayer.get_unique_id())
		_relay.report.rpc_id(HOST, _key, place, _fires.digest, get_instance_id(), _inbox.stream, _inbox.received)
	_since_s = 0.0


func _exit_tree() -> void:
	_packer.stop()
	if is_instance_valid(_relay):
		_relay.nets.erase(_key)
		if _relay.is_inside_tree() and _is_online() and not multiplayer.is_server():
			_relay.leave.rpc_id(HOST, _key)
	_relay = null


## Returns whether this peer is a client, which is so from the moment that it starts to connect.
func is_client() -> bool:
	var peer := multiplayer.multiplayer_peer if is_inside_tree() else null
	return (
		peer and peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED and not multiplayer.is_server()
	)


## On a client: asks the host for an ignition or water. Returns whether the request was sent.
func request_spot(spot: Dictionary) -> bool:
	if _is_online():
		var sizes := PackedFloat64Array([spot.x, spot.z, spot.height_m, spot.radius_m, spot.reach_m])
		_attach_relay().request.rpc_id(HOST, _key, sizes, spot.dynamite, spot.water)
	return _is_online()


## On the host: takes a client's regular report. A report is also how a client joins, so either side may connect again
## or load the level again at any time.
func on_report(peer: int, place: Vector3, digest: String, instance: int, stream: int, received: int) -> void:
	if not multiplayer.is_server() or peer not in multiplayer.get_peers():
		return
	if digest != _fires.digest:
		_relay.refuse.rpc_id(peer, _key)
		on_leave(peer)
		return
	if _outboxes.has(peer) and _outboxes[peer].instance == instance:
		_outboxes[peer].acknowledge(stream, received)
		_outboxes[peer].rewind_if_stuck()
		_flush(peer)
	elif not _allowances.has(peer) or _take_allowance(peer):
		_admit(peer, instance)
	if place.is_finite():
		places[peer] = place


## On the host: notes how many pieces a client has received, and sends it more.
func on_acknowledge(peer: int, stream: int, received: int) -> void:
	if _outboxes.has(peer):
		_outboxes[peer].acknowledge(stream, received)
		_flush(peer)


## On the host: forgets a client.
func on_leave(peer: int) -> void:
	_outboxes.erase(peer)
	places.erase(peer)


## On the host: adds the ignition or water that a client asks for, if it is within the limits.
func on_request(peer: int, spot: Dictionary) -> void:
	if not _outboxes.has(peer) or not _take_allowance(peer):
		return
	var player: Vector3 = _place_of.call(peer)
	if (
		Vector2(spot.x - player.x, spot.z - player.z).length() <= reach_m
		and spot.height_m >= 0.0
		and spot.height_m <= reach_m
		and spot.reach_m >= 0.0
		and spot.reach_m < WorldFires.MAX_SIZE_M
		and spot.radius_m >= 0.0
		and spot.radius_m <= radius_m
		and (judge.is_null() or judge.call(peer, spot))
	):
		_fires.add(spot)


## On a client: emits `refused`, the first time that the host refuses this export.
func on_refuse() -> void:
	if not _was_refused:
		_was_refused = true
		refused.emit()


## On a client: acknowledges a piece, and applies the message if the piece completes one.
func on_piece(stream: int, number: int, bytes: PackedByteArray, unpacked_size: int) -> void:
	var message := _inbox.take(stream, number, bytes, unpacked_size)
	if _is_online():
		_relay.acknowledge.rpc_id(HOST, _key, _inbox.stream, _inbox.received)
	if message:
		_apply_message(message)


func _is_online() -> bool:
	var peer := multiplayer.multiplayer_peer
	return (
		peer
		and peer is not OfflineMultiplayerPeer
		and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	)


func _on_cleared() -> void:
	_must_send_all = true


## Sends a loaded state at once, so that all that happens after it has its signal on the clients too.
func _on_loaded() -> void:
	if _outboxes and is_inside_tree() and _is_online():
		_attach_relay()
		_send_changes(true)


func _on_island_fire_added(island_fire: IslandFire, _number: int) -> void:
	island_fire.burn.set_reader(name, not _outboxes.is_empty())


func _send_changes(is_past := false) -> void:
	for peer: int in _allowances.keys():
		if peer not in multiplayer.get_peers():
			_allowances.erase(peer)
			on_leave(peer)
	var message := {"time_s": _fires.time_s}
	for number in _fires.island_fires:
		var changes := _fires.island_fires[number].burn.take_changes(name) if _fires.baked == WorldFires.NONE else {}
		if changes:
			message[number] = changes
		_on_island_fire_added(_fires.island_fires[number], number)
	if _sent_plan != _fires.weather.plan:
		_sent_plan = _fires.weather.plan.duplicate(true)
		message.plan = _sent_plan
	if _outboxes:
		_send(_snapshot().merged({"is_past": is_past}) if _must_send_all else message, _outboxes.keys())
	_must_send_all = false


## Returns a message with the whole state. Baked fires are left out, since a client has them itself.
func _snapshot() -> Dictionary:
	var message := {
		"time_s": _fires.time_s, "plan": _fires.weather.plan, "baked": _fires.baked, "playing": _fires.playing
	}
	for number: int in _fires.island_fires if _fires.baked == WorldFires.NONE else {}:
		message[number] = _fires.island_fires[number].burn.snapshot()
	return message


func _send(message: Dictionary, peers: Array) -> void:
	_packer.add(message, peers.map(func(peer: int) -> Outbox: return _outboxes[peer]), message.has("baked"))
	_send_packed()


func _send_packed() -> void:
	_packer.poll()
	for peer: int in _outboxes if _outboxes and _is_online() else {}:
		_flush(peer)


func _flush(peer: int) -> void:
	var outbox := _outboxes[peer]
	while outbox.has_room() and peer in multiplayer.get_peers():
		var number := outbox.next_number()
		var piece := outbox.take()
		_relay.piece.rpc_id(peer, _key, outbox.stream, number, piece.bytes, piece.unpacked_size)


func _admit(peer: int, instance: int) -> void:
	_outboxes.erase(peer)
	_send_changes()  # so that the next update starts from what the newcomer is given
	_allowances.get_or_add(peer, maxf(requests_a_second, 1.0))
	_outboxes[peer] = Outbox.new(instance)
	for number in _fires.island_fires:
		_on_island_fire_added(_fires.island_fires[number], number)
	_send(_snapshot().merged({"is_past": true}), [peer])


func _take_allowance(peer: int) -> bool:
	if _allowances.get(peer, 0.0) < 1.0:
		return false
	_allowances[peer] -= 1.0
	return true


func _attach_relay() -> Relay:
	if not is_instance_valid(_relay):
		_relay = Relay.of(self)
		_key = str(_relay.get_path_to(self)).hash()
		_relay.nets[_key] = self
	return _relay


func _apply_message(message: Dictionary) -> void:
	if message.get("baked", WorldFires.NONE) != WorldFires.NONE:
		_fires.play(message.baked, true)
	elif message.has("baked"):
		_fires.clear(message.plan)
		_fires.playing = message.playing
		if _fires.playing:
			_fires.started.emit(_fires.playing)
	_fires.weather.plan = message.get("plan", _fires.weather.plan)
	for number: Variant in message:
		if number is int:
			_fires.island_fire(number).burn.apply_changes(message[number])
	if message.time_s > _fires.time_s or message.time_s < _fires.time_s - DRIFT_S:
		_fires.time_s = message.time_s
	_fires.is_catching_up = message.get("is_past", false)
	_fires.advance(0.0)
	_fires.is_catching_up = false
