extends Node
## The node that a level's remote calls go to. It outlives the level, since a call to a node that is gone is an error,
## and some are always on their way when a player returns to the lobby. Each call starts with its level's key.

const NAME := &"PyrelagoRelay"

## The net.gd of each level that is in the tree, by its key.
var nets: Dictionary[int, Node] = {}


## The one under the root of a node's multiplayer. It is made when it is first wanted, unless the game has added it.
static func of(node: Node) -> Node:
	var api := node.multiplayer as SceneMultiplayer
	var root := node.get_node(api.root_path) if api else node.get_tree().root
	if not root.has_node(NodePath(NAME)):
		var relay := new()
		relay.name = NAME
		root.add_child(relay, false, Node.INTERNAL_MODE_FRONT)
	return root.get_node(NodePath(NAME))


@rpc("any_peer", "reliable")
func report(key: int, place: Vector3, digest: String, instance: int, stream: int, received: int) -> void:
	if nets.has(key):
		nets[key].on_report(multiplayer.get_remote_sender_id(), place, digest, instance, stream, received)


@rpc("any_peer", "reliable")
func acknowledge(key: int, stream: int, received: int) -> void:
	if nets.has(key):
		nets[key].on_acknowledge(multiplayer.get_remote_sender_id(), stream, received)


@rpc("any_peer", "reliable")
func leave(key: int) -> void:
	if nets.has(key):
		nets[key].on_leave(multiplayer.get_remote_sender_id())


## The numbers are x, z, the height, the radius and the reach.
@rpc("any_peer", "reliable")
func request(key: int, numbers: PackedFloat64Array, dynamite: bool, water: bool) -> void:
	if nets.has(key) and numbers.size() == 5:
		var spot := {"x": numbers[0], "z": numbers[1], "dynamite": dynamite, "water": water}
		spot.merge({"height_m": numbers[2], "radius_m": numbers[3], "reach_m": numbers[4]})
		nets[key].on_request(multiplayer.get_remote_sender_id(), spot)


@rpc("authority", "reliable")
func refuse(key: int) -> void:
	if nets.has(key):
		nets[key].on_refuse()


@rpc("authority", "reliable")
func piece(key: int, stream: int, number: int, bytes: PackedByteArray, unpacked_size: int) -> void:
	if nets.has(key):
		nets[key].on_piece(stream, number, bytes, unpacked_size)
