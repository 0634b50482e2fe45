extends RefCounted
## The host's queue of messages for one client, in numbered pieces that are kept until the client acknowledges them. A
## peer drops what its buffers cannot hold, even on a reliable channel: a WebSocket's have 65,535 bytes by default.

const PIECE_BYTES := 4096
## No more than this is on its way at once, which leaves the game half of such a buffer.
const WINDOW_BYTES := 32768
## The most bytes that a remote call adds to its piece.
const CALL_BYTES := 96
const RETRY_MS := 1000

## Tells these pieces from those of an earlier outbox.
var stream := get_instance_id() ^ int(Time.get_unix_time_from_system() * 1000.0)
## The instance id of the client's level.
var instance: int
## The time since the client was last heard from.
var silent_s := 0.0

## The pieces by number, from the first that is not acknowledged.
var _pieces: Dictionary[int, Piece] = {}
var _acknowledged := 0
var _sent := 0
var _bytes_on_the_way := 0
var _waiting_since_ms := 0


## A slice of a compressed message.
class Piece:
	var bytes: PackedByteArray
	## On a message's last piece, its uncompressed size; 0 on the others.
	var unpacked_size := 0


func _init(client_instance: int) -> void:
	instance = client_instance


## Compresses a message, and returns it in pieces.
static func pieces_of(message: Dictionary) -> Array[Piece]:
	var unpacked := var_to_bytes(message)
	var packed := unpacked.compress(FileAccess.COMPRESSION_ZSTD)
	var pieces: Array[Piece] = []
	for start in range(0, packed.size(), PIECE_BYTES):
		pieces.append(Piece.new())
		pieces[-1].bytes = packed.slice(start, start + PIECE_BYTES)
	pieces[-1].unpacked_size = unpacked.size()
	return pieces


## Queues a message's pieces.
func add(pieces: Array[Piece]) -> void:
	for piece in pieces:
		_pieces[_acknowledged + _pieces.size()] = piece


## Returns whether there is a piece to send, and room for it in the window.
func has_room() -> bool:
	return _pieces.has(_sent) and _bytes_on_the_way + _cost(_sent) <= WINDOW_BYTES


## Returns the number of the piece that `take` will return.
func next_number() -> int:
	return _sent


## Returns the next piece, and counts it as sent.
func take() -> Piece:
	if _sent == _acknowledged:
		_waiting_since_ms = Time.get_ticks_msec()
	_bytes_on_the_way += _cost(_sent)
	_sent += 1
	return _pieces[_sent - 1]


## Frees the pieces of a stream that the client says it has received.
func acknowledge(of_stream: int, received: int) -> void:
	silent_s = 0.0
	while of_stream == stream and _acknowledged < received and _pieces.has(_acknowledged):
		if _acknowledged < _sent:
			_bytes_on_the_way -= _cost(_acknowledged)
		_pieces.erase(_acknowledged)
		_acknowledged += 1
		_sent = maxi(_sent, _acknowledged)
		_waiting_since_ms = Time.get_ticks_msec()


## Starts again from the first piece that has gone unacknowledged for too long. Call it only on word from the client, so
## that one that has merely stalled is not sent more.
func rewind_if_stuck() -> void:
	if _sent > _acknowledged and Time.get_ticks_msec() - _waiting_since_ms > RETRY_MS:
		_sent = _acknowledged
		_bytes_on_the_way = 0


func _cost(number: int) -> int:
	return _pieces[number].bytes.size() + CALL_BYTES
