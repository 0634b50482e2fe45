extends RefCounted
## On a client: reassembles the host's messages from their pieces.

var stream := 0
## How many pieces of that stream have come, with none missing.
var received := 0

var _packed := PackedByteArray()


## Adds a piece, and returns the message that it completes, or an empty one. A piece after a gap is dropped, and the
## host sends it again.
func take(of_stream: int, number: int, bytes: PackedByteArray, unpacked_size: int) -> Dictionary:
	if of_stream != stream and number == 0:
		stream = of_stream
		received = 0
		_packed.clear()
	if of_stream != stream or number != received:
		return {}
	received += 1
	_packed.append_array(bytes)
	if not unpacked_size:
		return {}
	var unpacked := _packed.decompress(unpacked_size, FileAccess.COMPRESSION_ZSTD)
	_packed.clear()
	return bytes_to_var(unpacked)
