extends Node
## Host-authoritative multiplayer, on whatever peer the game has set. Only the host spreads fire. It tells each client
## the whole state when that joins, and then what changes. A client may only ask for a fire, and say where it is.

## On a client: the host has another export of the level, and will not serve this one.
signal refused

const Fires := preload("fires.gd")
const Site := preload("site.gd")
const HOST := 1
const INTERVAL_S := 0.25
## A client's clock may run this far ahead of the last news before it is put back.
const DRIFT_S := 0.5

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
var _clients: Dictionary[int, float] = {}
## Which instance of the level each client was given the whole state for.
var _served: Dictionary[int, int] = {}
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
	_since_s += delta
	if _since_s < INTERVAL_S or not _is_online():
		return
	if multiplayer.is_server():
		for peer: int in _clients.keys():
			_clients[peer] = minf(_clients[peer] + requests_a_second * _since_s, maxf(requests_a_second, 1.0))
		_tell_news()
	else:
		_report.rpc_id(HOST, _place_of.call(multiplayer.get_unique_id()), _fires.digest, get_instance_id())
	_since_s = 0.0


func is_client() -> bool:
	var peer := multiplayer.multiplayer_peer if is_inside_tree() else null
	return (
		peer and peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED and not multiplayer.is_server()
	)


## On a client. Returns whether it was sent.
func ask(spot: Dictionary) -> bool:
	if _is_online():
		_request.rpc_id(HOST, spot.x, spot.z, spot.height_m, spot.radius_m, spot.reach_m, spot.dynamite, spot.water)
	return _is_online()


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
	site.burn.set_reader(name, not _clients.is_empty())


func _tell_news() -> void:
	for peer: int in _clients.keys():
		if peer not in multiplayer.get_peers():
			_clients.erase(peer)
			places.erase(peer)
			_served.erase(peer)
	var message := {"time_s": _fires.time_s}
	for number in _fires.sites:
		var news := _fires.sites[number].burn.take_news(name) if _fires.baked == Fires.NONE else {}
		if news:
			message[number] = news
		_on_site(_fires.sites[number], number)
	if _told_plan != _fires.weather.plan:
		_told_plan = _fires.weather.plan.duplicate(true)
		message.plan = _told_plan
	if _clients:
		_send(_whole() if _must_tell_all else message, _clients.keys())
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
	var bytes := var_to_bytes(message)
	var packed := bytes.compress(FileAccess.COMPRESSION_ZSTD)
	for peer: int in peers:
		_hear.rpc_id(peer, packed, bytes.size())


func _serve(peer: int) -> void:
	_tell_news()  # so that the next news starts from what the newcomer is given
	_clients.get_or_add(peer, maxf(requests_a_second, 1.0))
	for number in _fires.sites:
		_on_site(_fires.sites[number], number)
	_send(_whole().merged({"is_past": true}), [peer])


## It is also how a client joins, so either side may connect again or load the level again at any time.
@rpc("any_peer", "unreliable")
func _report(place: Vector3, digest: String, instance: int) -> void:
	var peer := multiplayer.get_remote_sender_id()
	if not multiplayer.is_server():
		return
	if digest != _fires.digest:
		_refuse.rpc_id(peer)
		_clients.erase(peer)
		_served.erase(peer)
		return
	if _served.get(peer) != instance and (not _clients.has(peer) or _may_ask(peer)):
		_served[peer] = instance
		_serve(peer)
	if place.is_finite():
		places[peer] = place


func _may_ask(peer: int) -> bool:
	if _clients.get(peer, 0.0) < 1.0:
		return false
	_clients[peer] -= 1.0
	return true


@rpc("any_peer", "reliable")
func _request(x: float, z: float, height_m: float, radius: float, reach: float, dynamite: bool, water: bool) -> void:
	var peer := multiplayer.get_remote_sender_id()
	if not _may_ask(peer):
		return
	var player: Vector3 = _place_of.call(peer)
	var near := Vector2(x - player.x, z - player.z).length() <= reach_m and height_m >= 0.0 and height_m <= reach_m
	var spot := {
		"x": x, "z": z, "height_m": height_m, "radius_m": radius, "reach_m": reach, "dynamite": dynamite, "water": water
	}
	if (
		near
		and reach >= 0.0
		and reach < Fires.WIDEST_M
		and radius >= 0.0
		and radius <= radius_m
		and (judge.is_null() or judge.call(peer, spot))
	):
		_fires.add(spot)


@rpc("authority", "reliable")
func _refuse() -> void:
	if not _was_refused:
		_was_refused = true
		refused.emit()


@rpc("authority", "reliable")
func _hear(packed: PackedByteArray, size: int) -> void:
	var message: Dictionary = bytes_to_var(packed.decompress(size, FileAccess.COMPRESSION_ZSTD))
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
