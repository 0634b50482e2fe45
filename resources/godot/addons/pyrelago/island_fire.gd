extends RefCounted
## One island's fire: what has burnt, its smoke and heat, and on the host the solver that spreads it.

const AirField := preload("hazards/air_field.gd")
const Burn := preload("data/burn.gd")
const FireSources := preload("hazards/fire_sources.gd")
const Island := preload("data/island.gd")
const LiveFire := preload("solver/live_fire.gd")
const Settings := preload("data/settings.gd")
const Smoke := preload("hazards/smoke.gd")
const Weather := preload("solver/weather.gd")

var island: Island
var burn: Burn
var sources: FireSources
var smoke: Smoke
## What spreads the fire. It is null on a client, and for a baked fire.
var live: LiveFire


func _init(its_island: Island, settings: Settings, weather: Weather) -> void:
	island = its_island
	burn = Burn.new(island, settings)
	sources = FireSources.new(burn, settings)
	smoke = Smoke.new(sources, AirField.new(island, weather))


## Returns the live fire, which is started at this time if there is none yet.
func start_live(time_s: float) -> LiveFire:
	if not live:
		live = LiveFire.new(burn, sources.settings, smoke.air.weather, time_s)
	return live


## Returns the fire as plain values, for `load_state`. Smoke and flames follow from it, and are left out.
func save_state() -> Dictionary:
	return {"burn": burn.save_state(), "solver": live.save_state()} if live else {"burn": burn.save_state()}


## Has a new fire go on from what `save_state` returned.
func load_state(state: Dictionary) -> void:
	if state.has("solver"):
		start_live(0.0).load_state(state.solver, state.burn)
	burn.load_state(state.burn)


## Carries the fire over to the island's objects after they have been edited.
func reload_objects() -> void:
	burn.renumber()
	if live:
		live.reload_objects()
	rebuild_hazards()


## Rebuilds the smoke and the fire sources from what has burnt.
func rebuild_hazards() -> void:
	sources = FireSources.new(burn, sources.settings)
	smoke = Smoke.new(sources, smoke.air)
	for index: int in burn.emitted_events.keys():
		burn.note_times_changed(index)


## Returns those world positions that are on or near the island, relative to its origin.
func to_island(places: PackedVector3Array) -> PackedVector3Array:
	var bounds := Rect2(0.0, 0.0, island.columns * island.spacing_m, island.rows * island.spacing_m)
	var found := PackedVector3Array()
	for place in places:
		if bounds.grow(sources.settings.far_m).has_point(Vector2(place.x - island.west, place.z - island.north)):
			found.append(place - island.origin())
	return found
