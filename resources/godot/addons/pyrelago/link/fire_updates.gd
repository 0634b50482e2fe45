extends RefCounted
## The queue of changes to the fires that a linked editor has not been sent, as messages that fit the link's limit.

const Burn := preload("../data/burn.gd")
const Region := preload("../data/region.gd")
const WorldFires := preload("../world_fires.gd")
const READER := &"link"
const CELLS_PER_MESSAGE := 200_000
const OBJECTS_PER_MESSAGE := 10_000

var _fires: WorldFires
## Each makes one message when it is called, from the fire as it is then.
var _waiting: Array[Callable] = []
var _must_send_all := false
var _sent_islands: Dictionary[int, bool] = {}


func _init(fires: WorldFires) -> void:
	_fires = fires
	fires.cleared.connect(resend_all)


## Drops the queue, so that the next `gather` queues the whole state.
func resend_all() -> void:
	_must_send_all = true
	_waiting.clear()


## Drops the queue, and stops recording changes.
func stop() -> void:
	_waiting.clear()
	for number in _fires.island_fires:
		_fires.island_fires[number].burn.set_reader(READER, false)


## Queues the changes since the last call. While the queue is not empty, they wait in each burn's journal instead.
func gather() -> void:
	if _waiting:
		return
	if _must_send_all:
		_must_send_all = false
		_sent_islands.clear()
		_waiting.append(func() -> Dictionary: return {"type": "reset"})
	for number in _fires.island_fires:
		var burn := _fires.island_fires[number].burn
		if not _sent_islands.has(number):
			burn.set_reader(READER, false)
			burn.set_reader(READER, true)
		_queue_changes(burn, burn.take_changes(READER) if _sent_islands.has(number) else burn.snapshot())
		_sent_islands[number] = true


## Returns the next message, or an empty dictionary if there is none.
func next() -> Dictionary:
	return _waiting.pop_front().call() if _waiting else {}


func _queue_changes(burn: Burn, changes: Dictionary) -> void:
	for key: Vector2i in changes.get("maps", {}):
		var rect := burn.island.rect_of(key).grow(Region.MARGIN)
		var rows := floori(float(CELLS_PER_MESSAGE) / rect.size.x)
		for row in range(0, rect.size.y, rows):
			_waiting.append(_block_message.bind(burn, key, row, rows))
	var cells: PackedInt32Array = changes.get("cells", [])
	var objects: PackedInt32Array = changes.get("objects", [])
	var parts := maxf(float(cells.size()) / CELLS_PER_MESSAGE, float(objects.size()) / OBJECTS_PER_MESSAGE)
	for part in maxi(ceili(parts), int(not changes.is_empty())):
		var message := _new_message(burn)
		if cells:
			message.cells = cells.slice(part * CELLS_PER_MESSAGE, (part + 1) * CELLS_PER_MESSAGE)
			message.times_s = changes.times_s.slice(part * CELLS_PER_MESSAGE, (part + 1) * CELLS_PER_MESSAGE)
		if part == 0 and changes.has("blasts"):
			message.blasts = changes.blasts.duplicate()
		message.merge(_object_times(burn, objects.slice(part * OBJECTS_PER_MESSAGE, (part + 1) * OBJECTS_PER_MESSAGE)))
		_waiting.append(func() -> Dictionary: return message)


func _new_message(burn: Burn) -> Dictionary:
	return {"type": "fire", "island": burn.island.id}


func _block_message(burn: Burn, key: Vector2i, row: int, rows: int) -> Dictionary:
	var rect := burn.island.rect_of(key).grow(Region.MARGIN)
	var times_s := burn.maps[key].slice(row * rect.size.x, (row + rows) * rect.size.x)
	return _new_message(burn).merged(
		{"block": [rect.position.y + row, rect.position.x, rect.size.x], "times_s": times_s}
	)


func _object_times(burn: Burn, indices: PackedInt32Array) -> Dictionary:
	var ids := []
	var fates := PackedFloat64Array()
	for at in indices:
		ids.append(burn.objects.ids[at])
		fates.append_array([burn.caught_s[at], burn.vented_s[at], burn.spent_s[at], burn.out_s[at], burn.fell_s[at]])
	return {"objects": ids, "fates": fates}
