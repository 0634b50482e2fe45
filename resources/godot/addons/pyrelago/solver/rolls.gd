extends RefCounted
## Repeatable random numbers. A roll is an integer hash, so neither the frame rate nor the machine can change it.

## These stand in for the target of a roll that has none.
enum { DOSE = -9, FRAY, VEER, GUST, LANDING, STRAY, LOFT, TREE_EMBER, EMBER }

const MASK := 0xFFFFFFFF

var _start: int


func _init(seed_number: int) -> void:
	_start = _mix_bits(seed_number + 0x9E3779B9)


## Returns a random number from 0 up to 1, which depends only on the seed and the arguments.
func roll(source: int, target: int, tick: int) -> float:
	return _mix_bits(_mix_bits(_mix_bits(_start + source) + target) + tick) / 4294967296.0


## Returns smooth noise from 0 to 1: a roll at each whole `at`, and an eased curve between them.
func smooth_roll(source: int, target: int, at: float) -> float:
	var knot := floori(at)
	var share := at - knot
	var low := roll(source, target, knot)
	return low + (roll(source, target, knot + 1) - low) * share * share * (3.0 - 2.0 * share)


static func _mix_bits(bits: int) -> int:
	bits &= MASK
	bits = ((bits ^ (bits >> 16)) * 0x21F0AAAD) & MASK
	bits = ((bits ^ (bits >> 15)) * 0x735A2D97) & MASK
	return bits ^ (bits >> 15)
