extends RefCounted
## Shares one frame's time among the parts of the add-on that can stop and go on in the next. A deadline is a value of
## `Time.get_ticks_usec`.

# The most that each part may take, as a share of the budget. The solver runs last, and has all that is left.
const CLOCK := 0.1
const SMOKE := 0.15
const FLAMES := 0.3
const SOLVER := 1.0
## While the fire is behind the clock, the other parts have only this much of their shares.
const SQUEEZE := 0.4
## The budget is for a frame of this length. A longer one has more in proportion, up to MAX_FRAMES times as much.
const FRAME_S := 1.0 / 60.0
const MAX_FRAMES := 4.0

var _budget_us := 0.0
var _end_us := 0.0
var _is_behind := false


## Starts a frame.
func start(budget_ms: float, frame_s: float, is_behind: bool) -> void:
	_is_behind = is_behind
	_budget_us = 1000.0 * budget_ms * clampf(frame_s / FRAME_S, 1.0, MAX_FRAMES)
	_end_us = Time.get_ticks_usec() + _budget_us


## Returns the deadline of a part that starts now.
func deadline_us(share: float) -> float:
	var squeeze := SQUEEZE if _is_behind and share < SOLVER else 1.0
	return minf(Time.get_ticks_usec() + squeeze * share * _budget_us, _end_us)
