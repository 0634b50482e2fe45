extends RefCounted
## Turns the state of all the fires into bytes for a saved game, and back. The bytes are a mark, the format's number, a
## SHA-256 of the rest, the unpacked size, and the compressed state. The state holds plain values, and never an object.

## Emitted when `load_state` has replaced the fires.
signal loaded

const Files := preload("data/files.gd")
const IslandFire := preload("island_fire.gd")
const WorldFires := preload("world_fires.gd")
const MARK := "PYRF"
## Raise it with any change to what a `save_state` returns, or to what the solver makes of that.
const FORMAT := 3
const FORMAT_AT := 4
const CHECKSUM_AT := 8
const SIZE_AT := 40
const SIZE_BYTES := 8
const DAMAGED := "The saved fire is damaged."

## Why the last call was refused; empty if it was not.
var error := ""

var _fires: WorldFires
var _is_client: Callable


func _init(fires: WorldFires, is_client: Callable) -> void:
	_fires = fires
	_is_client = is_client


## Returns the clock, the weather and every island's fire. On a client it returns no bytes, and sets `error`.
func save_state() -> PackedByteArray:
	error = "Only the host can save the fire." if _is_client.call() else ""
	return PackedByteArray() if error else _pack(_fires.save_state())


## Replaces the clock, the weather and all fires with saved ones, with no signals for the past. If it refuses the bytes,
## it changes nothing, sets `error` and returns false.
func load_state(bytes: PackedByteArray) -> bool:
	error = "Only the host can load a fire." if _is_client.call() else _fault_in_bytes(bytes)
	if error:
		return false
	var unpacked := bytes.slice(SIZE_AT + SIZE_BYTES).decompress(bytes.decode_s64(SIZE_AT), FileAccess.COMPRESSION_ZSTD)
	var state: Variant = bytes_to_var(unpacked)
	error = _fault_in_state(state)
	if error:
		return false
	_fires.load_state(state)
	loaded.emit()
	return true


static func _pack(state: Dictionary) -> PackedByteArray:
	var unpacked := var_to_bytes(state)
	var body := PackedInt64Array([unpacked.size()]).to_byte_array() + unpacked.compress(FileAccess.COMPRESSION_ZSTD)
	return MARK.to_ascii_buffer() + PackedInt32Array([FORMAT]).to_byte_array() + _checksum(body) + body


static func _checksum(bytes: PackedByteArray) -> PackedByteArray:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(bytes)
	return hashing.finish()


static func _fault_in_bytes(bytes: PackedByteArray) -> String:
	if bytes.slice(0, FORMAT_AT) != MARK.to_ascii_buffer():
		return "These bytes are not a saved fire."
	if bytes.size() <= SIZE_AT + SIZE_BYTES:
		return DAMAGED
	if bytes.decode_u32(FORMAT_AT) != FORMAT:
		var formats := [bytes.decode_u32(FORMAT_AT), FORMAT]
		return "The fire was saved by another version of the add-on: its format is %d, not %d." % formats
	return "" if bytes.slice(CHECKSUM_AT, SIZE_AT) == _checksum(bytes.slice(SIZE_AT)) else DAMAGED


func _fault_in_state(state: Variant) -> String:
	if not _has_fields_of(state, Files.values_of(_fires, WorldFires.SAVED).merged({"digest": "", "islands": {}})):
		return DAMAGED
	if state.digest != _fires.digest:
		return "The fire was saved with another export of the level."
	if state.baked != WorldFires.NONE and _fires.is_edited:
		return "The saved fire is a baked one, and the live link has changed the level."
	var is_whole: bool = (
		_has_fields_of(state.get("plan"), WorldFires.Weather.CALM)
		and state.baked in range(WorldFires.NONE, _fires.scenarios.size())
		and state.islands.keys().all(func(number: Variant) -> bool: return _is_island(number, state.islands[number]))
	)
	return "" if is_whole else DAMAGED


func _is_island(number: Variant, state: Variant) -> bool:
	if number not in range(_fires.islands.size()) or state is not Dictionary:
		return false
	var blank := IslandFire.new(_fires.islands[number], _fires.settings, _fires.weather)
	if state.has("solver"):
		blank.start_live(0.0)
	return _has_fields_of(state, blank.save_state())


## Returns whether a value has an example's type and, if it is a dictionary, all its fields likewise.
static func _has_fields_of(value: Variant, example: Variant) -> bool:
	if typeof(value) != typeof(example):
		return false
	for field: Variant in example if example is Dictionary else {}:
		if not _has_fields_of(value.get(field), example[field]):
			return false
	return true
