extends Node
## The node that a level's remote calls go to. It outlives the level, since a call to a node that is gone is an error,
## and some are always on their way when a player returns to the lobby. Each call starts with its level's key.

const NAME := &"PyrelagoRelay"

## The net.gd of each level that is in the tree, by its key.
var nets: Dictionary[int, Node] = {}


## Returns the relay under the root of a node's multiplayer. It is created on first use, unless the game has added it.
static func of(node: Node) -> Node:
	var api := node.multiplayer as SceneMultiplayer
	var root := node.get_node(api.root_path) if api else node.get_tree().root
	if not root.has_node(NodePath(NAME)):
		var relay := new()
		relay.name = NAME
		root.add_child(relay, false, Node.INTERNAL_MODE_FRONT)
	return root.get_node(NodePath(NAME))


## To the host: a client's position, its export's checksum, and how many pieces it has received.
@rpc("any_peer", "reliable")
func report(key: int, place: Vector3, digest: String, instance: int, stream: int, received: int) -> void:
	if nets.has(key):
		nets[key].on_report(multiplayer.get_remote_sender_id(), place, digest, instance, stream, received)


## To the host: a client has received this many pieces.
@rpc("any_peer", "reliable")
func acknowledge(key: int, stream: int, received: int) -> void:
	if nets.has(key):
		nets[key].on_acknowledge(multiplayer.get_remote_sender_id(), stream, received)


## To the host: a client has freed its level.
@rpc("any_peer", "reliable")
func leave(key: int) -> void:
	if nets.has(key):
		nets[key].on_leave(multiplayer.get_remote_sender_id())


## To the host: a client asks for an ignition or water. The numbers are x, z, the height, the radius and the reach.
@rpc("any_peer", "reliable")
func request(key: int, numbers: PackedFloat64Array, dynamite: bool, water: bool) -> void:
	if nets.has(key) and numbers.size() == 5:
		var spot := {"x": numbers[0], "z": numbers[1], "dynamite": dynamite, "water": water}
		spot.merge({"height_m": numbers[2], "radius_m": numbers[3], "reach_m": numbers[4]})
		nets[key].on_request(multiplayer.get_remote_sender_id(), spot)


## To a client: the host has another export of the level.
@rpc("authority", "reliable")
func refuse(key: int) -> void:
	if nets.has(key):
		nets[key].on_refuse()


## To a client: a piece of a message.
@rpc("authority", "reliable")
func piece(key: int, stream: int, number: int, bytes: PackedByteArray, unpacked_size: int) -> void:
	if nets.has(key):
		nets[key].on_piece(stream, number, bytes, unpacked_size)
