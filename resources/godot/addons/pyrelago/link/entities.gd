extends RefCounted
## The game's people, animals and buildings, for a linked editor to draw. Tell it of changes; it sends only those. A
## kind is "people", "cattle", "horses", "sheep" or "deer". Ids need be unique only within a kind.

const KINDS: Array[String] = ["people", "cattle", "horses", "sheep", "deer"]
const ENTITIES_PER_MESSAGE := 10_000
const LABELS_PER_MESSAGE := 500
const MAX_TEXT_LENGTH := 200
const MAX_SIZE_M := 200.0
const MAX_DISTANCE_M := 1e7

var _buffers: Dictionary[String, EntityBuffer] = {}
## The latest message about each building, and which of those have not been sent.
var _buildings: Dictionary[String, Dictionary] = {}
var _new_buildings: Dictionary[String, bool] = {}
## Each node's kind and id. Those ids are below 0.
var _tracked: Dictionary[Node3D, Array] = {}
var _last_tracked := 0


## The entities of one kind, and the changes to them that have not been sent.
class EntityBuffer:
	var places: Dictionary[int, Vector2] = {}
	var labels: Dictionary[int, String] = {}
	var moved: Dictionary[int, Vector2] = {}
	var named: Dictionary[int, String] = {}
	var gone: Dictionary[int, bool] = {}


func _init() -> void:
	for kind in KINDS:
		_buffers[kind] = EntityBuffer.new()


## Sets an entity's position, and adds it if its id is new. Only x and z count, since the editor stands it on the
## ground.
func move(kind: String, id: int, place: Vector3) -> void:
	var buffer := _buffers[kind]
	var flat := Vector2(place.x, place.z)
	if flat.length() < MAX_DISTANCE_M and buffer.places.get(id) != flat:
		buffer.places[id] = flat
		buffer.moved[id] = flat


## Sets the text that the editor shows over an entity.
func label(kind: String, id: int, text: String) -> void:
	_buffers[kind].labels[id] = text.left(MAX_TEXT_LENGTH)
	_buffers[kind].named[id] = text.left(MAX_TEXT_LENGTH)


## Removes an entity.
func remove(kind: String, id: int) -> void:
	var buffer := _buffers[kind]
	for known: Dictionary in [buffer.places, buffer.labels, buffer.moved, buffer.named]:
		known.erase(id)
	buffer.gone[id] = true


## Reports a node as an entity until it leaves the tree.
func track(node: Node3D, kind := "people", text := "") -> void:
	if not _tracked.has(node):
		_last_tracked -= 1
		_tracked[node] = [kind, _last_tracked]
		label(kind, _last_tracked, text)
		node.tree_exiting.connect(_untrack.bind(node), CONNECT_ONE_SHOT)


## Reports a building that the game has made or moved.
func build(id: String, place: Vector3, size_m: Vector3, bearing_deg := 0.0) -> void:
	var size := size_m.clampf(0.01, MAX_SIZE_M)
	if place.length() < MAX_DISTANCE_M and is_finite(size.length() + bearing_deg):
		var pose := {"x": place.x, "z": place.z, "bearing_deg": fposmod(bearing_deg, 360.0)}
		_set_building(id, pose.merged({"type": "build", "size_m": [size.x, size.y, size.z]}))


## Hides a building in the editor: one that the game has made, or one of the level's own, by its name.
func demolish(id: String) -> void:
	_set_building(id, {"type": "demolish"})


## Marks everything as unsent, for an editor that has just connected.
func resend_all() -> void:
	for buffer: EntityBuffer in _buffers.values():
		buffer.moved = buffer.places.duplicate()
		buffer.named = buffer.labels.duplicate()
		buffer.gone.clear()
	for id in _buildings:
		_new_buildings[id] = true


## Returns messages with the changes since the last call.
func take_changes() -> Array[Dictionary]:
	for node in _tracked:
		if node.is_inside_tree():
			move(_tracked[node][0], _tracked[node][1], node.global_position)
	var changes: Array[Dictionary] = []
	for kind in KINDS:
		var buffer := _buffers[kind]
		var gone := PackedInt32Array(buffer.gone.keys())
		for at in range(0, gone.size(), ENTITIES_PER_MESSAGE):
			changes.append({"type": "remove", "kind": kind, "ids": gone.slice(at, at + ENTITIES_PER_MESSAGE)})
		if buffer.moved:
			var ids := PackedInt32Array(buffer.moved.keys()).slice(0, ENTITIES_PER_MESSAGE)
			var places := PackedVector2Array(buffer.moved.values()).slice(0, ENTITIES_PER_MESSAGE)
			changes.append({"type": "move", "kind": kind, "ids": ids, "places": places})
		var labels := {}
		for id: int in buffer.named.keys():
			if buffer.places.has(id) and labels.size() < LABELS_PER_MESSAGE:
				labels[id] = buffer.named[id]
				buffer.named.erase(id)
		if labels:
			changes.append({"type": "label", "kind": kind, "labels": labels})
		buffer.moved.clear()
		buffer.gone.clear()
	for id: String in _new_buildings.keys().slice(0, 20):
		changes.append(_buildings[id])
		_new_buildings.erase(id)
	return changes


func _set_building(id: String, message: Dictionary) -> void:
	_buildings[id] = message.merged({"id": id.left(MAX_TEXT_LENGTH)})
	_new_buildings[id] = true


func _untrack(node: Node3D) -> void:
	remove(_tracked[node][0], _tracked[node][1])
	_tracked.erase(node)
