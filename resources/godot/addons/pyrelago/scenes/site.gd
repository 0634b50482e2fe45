extends RefCounted
## An object, a plant or a marker that stands for one of the game's scenes, and its fire as a whole.

const Burn := preload("../data/burn.gd")
const Island := preload("../data/island.gd")

var island: Island
var path: String
## In world space.
var pose: Transform3D
## What the game is told of it. A plant has only its `island` and empty `properties`.
var info: Dictionary
var is_plant := false
## The indices of an object's parts. A plant and a marker have none, and burn with the ground.
var parts := PackedInt32Array()
## How long a plant or a marker burns once the ground under it has caught; 0 if it never does.
var burn_s := 0.0


## What the fire has done by some time. What has not happened yet is at INF.
class FireState:
	var caught_s := INF
	var fell_s := INF
	var out_s := INF
	var intensity := 0.0
	## How long it takes to char: its burn time, or the mean of its parts' fuel.
	var fuel_s := 0.0


## Returns the key of an object's site, given its placement's id.
static func object_key(its_island: Island, id: String) -> String:
	return "%s/objects/%s" % [its_island.id, id]


## Returns the key of a plant's site, given its place from the island's origin.
static func plant_key(its_island: Island, place: Vector3, prototype: int) -> Vector4:
	var at := its_island.origin() + place
	return Vector4(at.x, at.y, at.z, prototype)


## Returns whether another site would get the same instance.
func is_like(other: RefCounted) -> bool:
	return path == other.path and pose == other.pose and info == other.info


## Returns what a fire has done to it by a time.
func fire_state(burn: Burn, time_s: float) -> FireState:
	var state := FireState.new()
	if burn and parts:
		_read_parts(state, burn, time_s)
	elif burn and burn_s > 0.0:
		var place := pose.origin - island.origin()
		var arrival_s := burn.arrival(island.nearest_sample(place.z), island.nearest_sample(place.x))
		if arrival_s <= time_s and arrival_s < Burn.NEVER_S:
			state.caught_s = arrival_s
			state.fuel_s = burn_s
			state.intensity = maxf(1.0 - (time_s - arrival_s) / burn_s, 0.0)
			state.out_s = arrival_s + burn_s if arrival_s + burn_s <= time_s else INF
	return state


## It has collapsed once over half of its structural parts have fallen, or if it has none, over half of all its parts.
func _read_parts(state: FireState, burn: Burn, time_s: float) -> void:
	var objects := burn.objects
	var has_structure := objects.falls_left[objects.placement[parts[0]]] > 0
	var falls_s := PackedFloat64Array()
	var last_out_s := -INF
	for index in parts:
		if objects.structural[index] or not (has_structure or objects.unsupported[index]):
			falls_s.append(burn.fell_s[index])
		state.fuel_s += objects.fuel_s[index] / parts.size()
		if burn.caught_s[index] <= time_s:
			state.caught_s = minf(state.caught_s, burn.caught_s[index])
			state.intensity = maxf(state.intensity, burn.intensity(index, time_s))
			last_out_s = maxf(last_out_s, burn.out_s[index])
	if state.caught_s < INF and last_out_s <= time_s:
		state.out_s = last_out_s
	falls_s.sort()
	if falls_s and falls_s[falls_s.size() >> 1] <= time_s:
		state.fell_s = falls_s[falls_s.size() >> 1]
