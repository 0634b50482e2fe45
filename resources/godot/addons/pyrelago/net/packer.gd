extends RefCounted
## Packs the host's messages into clients' outboxes, in order. A whole state is packed on another thread.

const Jobs := preload("../data/jobs.gd")
const Outbox := preload("outbox.gd")

var _waiting: Array[Parcel] = []
var _jobs := Jobs.new()


## A message, and whom it is for.
class Parcel:
	var message: Dictionary
	var outboxes: Array
	var is_large: bool


## Queues a copy of a message. Copying is quick, since a packed array is shared until it is next written.
func add(message: Dictionary, outboxes: Array, is_large: bool) -> void:
	var parcel := Parcel.new()
	parcel.message = message.duplicate(true)
	parcel.outboxes = outboxes
	parcel.is_large = is_large
	_waiting.append(parcel)


## Moves what is ready into the outboxes.
func poll() -> void:
	_jobs.poll()
	while _waiting and not _waiting[0].is_large:
		_deliver(Outbox.pieces_of(_waiting[0].message))
	if _waiting:
		_jobs.start(&"pack", Outbox.pieces_of.bind(_waiting[0].message), _deliver)


## Waits for the other thread. The next `poll` starts its message again.
func stop() -> void:
	_jobs.discard_all()


func _deliver(pieces: Array[Outbox.Piece]) -> void:
	for outbox: Outbox in _waiting.pop_front().outboxes:
		outbox.add(pieces)
