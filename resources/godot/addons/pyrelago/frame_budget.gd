extends RefCounted
## Shares one frame's time among the parts of the add-on that can stop and go on in the next. A deadline is a value of
## `Time.get_ticks_usec`.

# The most that each part may take, as a share of the time that is left when it starts.
const STREAMING := 0.35
const SMOKE := 0.35
const FLAMES := 1.0
## The budget is for a frame of this length. A longer one has more in proportion, up to MAX_FRAMES times as much.
const FRAME_S := 1.0 / 60.0
const MAX_FRAMES := 4.0

var _end_us := 0.0
var _turn := 0


## Starts a frame.
func start(budget_ms: float, frame_s: float) -> void:
	_end_us = Time.get_ticks_usec() + 1000.0 * budget_ms * clampf(frame_s / FRAME_S, 1.0, MAX_FRAMES)


## Returns the deadline of a part that starts now.
func deadline_us(share: float) -> float:
	return lerpf(Time.get_ticks_usec(), _end_us, share)


## Calls the parts that stream, until a deadline. The first is always called, and is another in each frame. Each is a
## method of a node, and is left out if the game has meanwhile taken that from the tree.
func take_turns(parts: Array[Callable], end_us: float) -> void:
	_turn += 1
	for at in parts.size():
		var part := parts[(_turn + at) % parts.size()]
		if (part.get_object() as Node).is_inside_tree():
			part.call()
		if Time.get_ticks_usec() > end_us:
			return
