extends Node
## Host-authoritative multiplayer, on whatever peer the game has set. Only the host spreads fire. It tells each client
## the whole state when that joins, and then what changes. A client may only ask for a fire, and say where it is.

## On a client: the host has another export of the level, and will not serve this one.
signal refused

const Fires := preload("fires.gd")
const Inbox := preload("net/inbox.gd")
const Outbox := preload("net/outbox.gd")
const Relay := preload("net/relay.gd")
const Site := preload("site.gd")
const HOST := 1
const INTERVAL_S := 0.25
## A client's clock may run this far ahead of the last news before it is put back.
const DRIFT_S := 0.5
## News is no longer kept for a client that has been silent for this long. If it comes back, it gets the whole state.
const SILENT_S := 60.0

## A client may light or douse within this distance of its player, with up to this radius, this often.
var reach_m := 60.0
var radius_m := 12.0
var requests_a_second := 3.0
## If it is set, it takes a peer's id and the request's fields, and may refuse one that passes those.
var judge := Callable()
## Where each client says that its player is. The level prefers a node that the game has given for that peer.
var places: Dictionary[int, Vector3] = {}

var _fires: Fires
## Takes a peer's id, and returns where its player is, or Vector3.INF.
var _place_of: Callable
## How many more requests each client may make just now.
var _allowances: Dictionary[int, float] = {}
## For each client that has the level.
var _outboxes: Dictionary[int, Outbox] = {}
var _inbox := Inbox.new()
var _relay: Relay
## Tells this level from another one in the same tree.
var _key := 0
var _was_refused := false
var _must_tell_all := false
var _told_plan := {}
var _since_s := 0.0


func _init(fires: Fires, place_of: Callable) -> void:
	name = &"Net"
	_fires = fires
	_place_of = place_of
	fires.cleared.connect(_on_cleared)
	fires.site_added.connect(_on_site)


func _process(delta: float) -> void:
	_attached()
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
		_tell_news()
	else:
		var place: Vector3 = _place_of.call(multiplayer.get_unique_id())
		_relay.report.rpc_id(HOST, _key, place, _fires.digest, get_instance_id(), _inbox.stream, _inbox.received)
	_since_s = 0.0


func _exit_tree() -> void:
	if is_instance_valid(_relay):
		_relay.nets.erase(_key)
		if _relay.is_inside_tree() and _is_online() and not multiplayer.is_server():
			_relay.leave.rpc_id(HOST, _key)
	_relay = null


func is_client() -> bool:
	var peer := multiplayer.multiplayer_peer if is_inside_tree() else null
	return (
		peer and peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED and not multiplayer.is_server()
	)


## On a client. Returns whether it was sent.
func ask(spot: Dictionary) -> bool:
	if _is_online():
		var sizes := PackedFloat64Array([spot.x, spot.z, spot.height_m, spot.radius_m, spot.reach_m])
		_attached().request.rpc_id(HOST, _key, sizes, spot.dynamite, spot.water)
	return _is_online()


## A report is also how a client joins, so either side may connect again or load the level again at any time.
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
	elif not _allowances.has(peer) or _may_ask(peer):
		_serve(peer, instance)
	if place.is_finite():
		places[peer] = place


func on_acknowledge(peer: int, stream: int, received: int) -> void:
	if _outboxes.has(peer):
		_outboxes[peer].acknowledge(stream, received)
		_flush(peer)


func on_leave(peer: int) -> void:
	_outboxes.erase(peer)
	places.erase(peer)


func on_request(peer: int, spot: Dictionary) -> void:
	if not _outboxes.has(peer) or not _may_ask(peer):
		return
	var player: Vector3 = _place_of.call(peer)
	if (
		Vector2(spot.x - player.x, spot.z - player.z).length() <= reach_m
		and spot.height_m >= 0.0
		and spot.height_m <= reach_m
		and spot.reach_m >= 0.0
		and spot.reach_m < Fires.WIDEST_M
		and spot.radius_m >= 0.0
		and spot.radius_m <= radius_m
		and (judge.is_null() or judge.call(peer, spot))
	):
		_fires.add(spot)


func on_refuse() -> void:
	if not _was_refused:
		_was_refused = true
		refused.emit()


func on_piece(stream: int, number: int, bytes: PackedByteArray, unpacked_size: int) -> void:
	var message := _inbox.take(stream, number, bytes, unpacked_size)
	if _is_online():
		_relay.acknowledge.rpc_id(HOST, _key, _inbox.stream, _inbox.received)
	if message:
		_hear(message)


func _is_online() -> bool:
	var peer := multiplayer.multiplayer_peer
	return (
		peer
		and peer is not OfflineMultiplayerPeer
		and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	)


func _on_cleared() -> void:
	_must_tell_all = true


func _on_site(site: Site, _number: int) -> void:
	site.burn.set_reader(name, not _outboxes.is_empty())


func _tell_news() -> void:
	for peer: int in _allowances.keys():
		if peer not in multiplayer.get_peers():
			_allowances.erase(peer)
			on_leave(peer)
	var message := {"time_s": _fires.time_s}
	for number in _fires.sites:
		var news := _fires.sites[number].burn.take_news(name) if _fires.baked == Fires.NONE else {}
		if news:
			message[number] = news
		_on_site(_fires.sites[number], number)
	if _told_plan != _fires.weather.plan:
		_told_plan = _fires.weather.plan.duplicate(true)
		message.plan = _told_plan
	if _outboxes:
		_send(_whole() if _must_tell_all else message, _outboxes.keys())
	_must_tell_all = false


## A client has the baked fires itself.
func _whole() -> Dictionary:
	var message := {
		"time_s": _fires.time_s, "plan": _fires.weather.plan, "baked": _fires.baked, "playing": _fires.playing
	}
	for number: int in _fires.sites if _fires.baked == Fires.NONE else {}:
		message[number] = _fires.sites[number].burn.whole()
	return message


func _send(message: Dictionary, peers: Array) -> void:
	var pieces := Outbox.pieces_of(message)
	for peer: int in peers:
		_outboxes[peer].add(pieces)
		_flush(peer)


func _flush(peer: int) -> void:
	var outbox := _outboxes[peer]
	while outbox.has_room() and peer in multiplayer.get_peers():
		var number := outbox.next_number()
		var piece := outbox.take()
		_relay.piece.rpc_id(peer, _key, outbox.stream, number, piece.bytes, piece.unpacked_size)


func _serve(peer: int, instance: int) -> void:
	_outboxes.erase(peer)
	_tell_news()  # so that the next news starts from what the newcomer is given
	_allowances.get_or_add(peer, maxf(requests_a_second, 1.0))
	_outboxes[peer] = Outbox.new(instance)
	for number in _fires.sites:
		_on_site(_fires.sites[number], number)
	_send(_whole().merged({"is_past": true}), [peer])


func _may_ask(peer: int) -> bool:
	if _allowances.get(peer, 0.0) < 1.0:
		return false
	_allowances[peer] -= 1.0
	return true


func _attached() -> Relay:
	if not is_instance_valid(_relay):
		_relay = Relay.of(self)
		_key = str(_relay.get_path_to(self)).hash()
		_relay.nets[_key] = self
	return _relay


func _hear(message: Dictionary) -> void:
	if message.get("baked", Fires.NONE) != Fires.NONE:
		_fires.play(message.baked, true)
	elif message.has("baked"):
		_fires.clear(message.plan)
		_fires.playing = message.playing
		if _fires.playing:
			_fires.started.emit(_fires.playing)
	_fires.weather.plan = message.get("plan", _fires.weather.plan)
	for number: Variant in message:
		if number is int:
			_fires.site(number).burn.hear(message[number])
	if message.time_s > _fires.time_s or message.time_s < _fires.time_s - DRIFT_S:
		_fires.time_s = message.time_s
	_fires.is_catching_up = message.has("is_past")
	_fires.advance(0.0)
	_fires.is_catching_up = false
