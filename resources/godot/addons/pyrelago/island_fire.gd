extends RefCounted
## One island's fire: what has burnt, its smoke and heat, and on the host the solver that spreads it.

const AirField := preload("hazards/air_field.gd")
const Burn := preload("data/burn.gd")
const FireSources := preload("hazards/fire_sources.gd")
const Island := preload("data/island.gd")
const Jobs := preload("data/jobs.gd")
const Settings := preload("data/settings.gd")
const Smoke := preload("hazards/smoke.gd")
const Solver := preload("solver/solver.gd")
const Weather := preload("solver/weather.gd")

var island: Island
var burn: Burn
var sources: FireSources
var smoke: Smoke
## The solver. It is null on a client, and for a baked fire.
var solver: Solver

var _jobs: Jobs


func _init(its_island: Island, settings: Settings, weather: Weather, jobs: Jobs) -> void:
	island = its_island
	burn = Burn.new(island, settings)
	sources = FireSources.new(burn, settings)
	smoke = Smoke.new(sources, AirField.new(island, weather))
	_jobs = jobs


## Returns the solver, which is started at this time if there is none yet.
func start_solver(time_s: float) -> Solver:
	if not solver:
		solver = Solver.new(burn, sources.settings, smoke.air.weather, time_s, Solver.ReadAhead.new(island, _jobs))
	return solver


## Returns the fire as plain values, for `load_state`. Smoke and flames follow from it, and are left out.
func save_state() -> Dictionary:
	return {"burn": burn.save_state(), "solver": solver.save_state()} if solver else {"burn": burn.save_state()}


## Has a new fire go on from what `save_state` returned.
func load_state(state: Dictionary) -> void:
	if state.has("solver"):
		start_solver(0.0).load_state(state.solver)
	burn.load_state(state.burn)


## Carries the fire over to the island's objects after they have been edited.
func reload_objects() -> void:
	var moved := burn.renumber()
	if solver:
		solver.renumber(moved)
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
