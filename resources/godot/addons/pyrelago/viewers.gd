extends RefCounted
## The viewers, round whom the level streams: the camera, the game's players, and on a host its clients.

const Link := preload("link/link.gd")

## Where each client says that its player is, by its peer id.
var reported: Dictionary[int, Vector3] = {}

var _level: Node
## The peer whose player each node is, or 0.
var _players: Dictionary[Node3D, int] = {}


func _init(level: Node) -> void:
	_level = level


## Adds a player, until it leaves the tree.
func add_player(player: Node3D, peer: int) -> void:
	if not _players.has(player):
		player.tree_exiting.connect(_remove_player.bind(player), CONNECT_ONE_SHOT)
	_players[player] = peer


## Returns the camera that draws the level, or null.
func camera() -> Camera3D:
	return _level.get_viewport().get_camera_3d() if _level.is_inside_tree() else null


## Returns where all the viewers are, with the camera first.
func places() -> PackedVector3Array:
	var found := PackedVector3Array()
	if camera():
		found.append(camera().global_position)
	for player in _players:
		found.append(player.global_position)
	for peer in _peers_without_nodes():
		found.append(reported[peer])
	return found


## Returns where a peer's player is, or Vector3.INF. A node that the game has given counts before a client's own word.
func place_of(peer: int) -> Vector3:
	var player: Node3D = _players.find_key(peer)
	if player or peer != _level.multiplayer.get_unique_id():
		return player.global_position if player else reported.get(peer, Vector3.INF)
	return places()[0] if places() else Vector3.INF


## Returns the players to report to the editor: those that the game has added, or else the camera; and then a host's
## clients.
func describe_for_link() -> Array[Dictionary]:
	var nodes: Array = _players.keys() if _players else [camera()].filter(is_instance_valid)
	var poses := {}
	var described: Array[Dictionary] = []
	for node: Node3D in nodes:
		poses[str(node.name) if _players else "Player"] = node.global_transform
	for peer in _peers_without_nodes():
		poses["Peer %d" % peer] = Transform3D(Basis(), reported[peer])
	for title: String in poses.keys().slice(0, Link.MAX_PLAYERS):
		var pose: Transform3D = poses[title]
		if pose.is_finite() and pose.origin.length() < Link.Entities.MAX_DISTANCE_M:
			var place := {"x": pose.origin.x, "z": pose.origin.z}
			place.bearing_deg = rad_to_deg(atan2(-pose.basis.z.x, pose.basis.z.z))
			described.append(place.merged({"id": described.size(), "name": title.left(Link.Entities.MAX_TEXT_LENGTH)}))
	return described


func _remove_player(player: Node3D) -> void:
	_players.erase(player)


func _peers_without_nodes() -> Array[int]:
	return reported.keys().filter(func(peer: int) -> bool: return peer not in _players.values())
