extends RefCounted
## The fires of all the islands, under one clock and one weather. Positions are in world space.

## Emitted when an island gets its first fire.
signal island_fire_added(island_fire: IslandFire, number: int)
## Emitted when all fires have been removed.
signal cleared
## Emitted when a scenario starts.
signal started(scenario: String)
## Emitted when a saved state has replaced the fires, after `cleared`.
signal loaded

const Files := preload("data/files.gd")
const Island := preload("data/island.gd")
const IslandFire := preload("island_fire.gd")
const LiveFire := preload("solver/live_fire.gd")
const Settings := preload("data/settings.gd")
const Tick := preload("solver/tick.gd")
const Weather := preload("solver/weather.gd")
const NONE := -1
## The upper limit of an ignition's radius, height and reach.
const MAX_SIZE_M := 1e5
## A clock that has fallen behind runs at up to this many times its speed.
const CATCH_UP := 2.0
const SAVED: Array[String] = ["time_s", "baked", "playing"]

var islands: Array[Island] = []
var settings: Settings
var scenarios: Array
## A checksum of the level, by which a host and its clients know that they have the same export.
var digest: String
## The checksum of each piece of the level, by the piece's name. The live link sends the pieces that differ.
var stamps: Dictionary
## The models and images that the live link has sent, by their pieces' names.
var art: Dictionary[String, Dictionary] = {}
## Whether the live link has changed the level. If so, the baked fires are out of date.
var is_edited := false
## The name of the scenario that was last started, or "".
var playing := ""
## The fire of each island that has one, by the island's number.
var island_fires: Dictionary[int, IslandFire] = {}
var weather: Weather
var time_s := 0.0
## The time that `advance_in_background` has been given, and has not yet been able to pass.
var lag_s := 0.0
## The number of the scenario that is played from its baked times, or NONE.
var baked := NONE
## Whether past events are being replayed, for a late joiner or a saved game. The level emits no signals for those.
var is_catching_up := false

var _folder: String
## Whether the clock was last moved by `advance_in_background`.
var _is_in_background := false


func _init(folder: String) -> void:
	var level := Files.read(folder.path_join("level.res"))
	_folder = folder
	settings = Files.fill(Settings.new(), level.settings)
	scenarios = level.scenarios
	digest = level.digest
	stamps = level.stamps.duplicate()
	weather = Weather.new(settings)
	for values: Dictionary in level.islands:
		islands.append(Files.fill(Island.new(), values))
		islands[-1].folder = folder.path_join(values.folder)


## Returns the number of the island at a position, or NONE.
func island_at(x: float, z: float) -> int:
	for number in islands.size():
		if islands[number].covers(x, z):
			return number
	return NONE


## Returns an island's fire state, which is created on first use.
func island_fire(number: int) -> IslandFire:
	if not island_fires.has(number):
		island_fires[number] = IslandFire.new(islands[number], settings, weather)
		island_fire_added.emit(island_fires[number], number)
	return island_fires[number]


## Returns whether an object has come down, from its island's number and its index.
func has_fallen(number: int, index: int) -> bool:
	return island_fires.has(number) and island_fires[number].burn.fell_s[index] <= time_s


## Removes all fires and sets the time to 0, under a scenario's weather.
func clear(plan: Dictionary = Weather.CALM) -> void:
	stop_threads()
	for one: IslandFire in island_fires.values():
		one.burn.set_block_signals(true)  # this may have been called from one of them
	island_fires.clear()
	weather = Weather.new(settings, plan)
	time_s = 0.0
	lag_s = 0.0
	baked = NONE
	playing = ""
	cleared.emit()


## Starts a scenario from time 0, either simulated or from its baked times.
func play(number: int, from_baked: bool) -> void:
	var scenario: Dictionary = scenarios[number]
	clear(scenario)
	baked = number if from_baked and not is_edited else NONE
	playing = scenario.name
	var ignitions: Array = scenario.ignitions.duplicate()
	ignitions.sort_custom(_is_before)
	for island_number in islands.size():
		var here := ignitions.filter(func(one: Dictionary) -> bool: return islands[island_number].covers(one.x, one.z))
		if here and baked != NONE:
			island_fire(island_number).burn.apply_changes(_read_baked(island_number))
		elif here:
			for water: Dictionary in scenario.water:
				_add_live(island_number, water.merged({"water": true}))
			for ignition: Dictionary in here:
				_add_live(island_number, ignition)
	started.emit(playing)


## Returns the clock, the weather and the fires as plain values, for `load_state`. They share arrays with the running
## fires. A baked fire's maps are left out, since the level has them.
func save_state() -> Dictionary:
	flush()
	var saved := {}
	for number in island_fires:
		saved[number] = island_fires[number].save_state()
		if baked != NONE:
			saved[number].burn.maps = {}
	return Files.values_of(self, SAVED).merged({"digest": digest, "plan": weather.plan, "islands": saved})


## Replaces the clock, the weather and the fires with a copy of what `save_state` returned.
func load_state(state: Dictionary) -> void:
	clear(state.plan)
	for name in SAVED:
		set(name, state[name])
	is_catching_up = true
	for number: int in state.islands:
		if baked != NONE:
			state.islands[number].burn.maps = _read_baked(number).maps
		island_fire(number).load_state(state.islands[number])
	is_catching_up = false
	loaded.emit()


## Adds an ignition, or water if `spot.water` is set, at the current time. Returns false off the islands, or while a
## baked fire plays.
func add(spot: Dictionary) -> bool:
	var number := island_at(spot.x, spot.z)
	if number == NONE or baked != NONE:
		return false
	spot.time_s = time_s
	_add_live(number, spot)
	return true


## Sets the wind from now on.
func set_wind(speed_m_s: float, bearing_deg: float) -> void:
	weather.set_wind(time_s, speed_m_s, bearing_deg)
	_share_weather()


## Takes a scenario's wind, gusts, dryness and pace from now on.
func set_weather(scenario: Dictionary) -> void:
	weather.switch_to(time_s, scenario)
	_share_weather()


## Moves the clock on, spreads the live fires on this thread, and emits the events that are due.
func advance(seconds: float) -> void:
	_is_in_background = false
	time_s += seconds
	for live in _live_fires():
		live.advance_to(time_s, seconds)
	_emit_events()


## Moves the clock on, takes the workers' results, and emits the events that are due. The clock does not leave a tick
## until that tick's work is done: what it could not pass is kept in `lag_s`, and made up later.
func advance_in_background(seconds: float) -> void:
	_is_in_background = true
	var step_s := minf(lag_s + seconds, CATCH_UP * seconds)
	for live in _live_fires():
		if not live.poll() and _tick_at(time_s + step_s) > _tick_at(time_s):
			step_s = 0.0
	lag_s = lag_s + seconds - step_s
	time_s += step_s
	_emit_events()


## Gives the workers what `advance_in_background` has made due. Call it last in a frame, since a thread that wakes may
## take its caller's core.
func start_workers() -> void:
	for live in _live_fires():
		live.work_toward(time_s)


## Finishes what the workers have been given. Commands are then carried out at once, until the next background step.
func leave_background() -> void:
	_is_in_background = false
	flush()


## Waits for the workers, and carries out the commands that wait for them.
func flush() -> void:
	for live in _live_fires():
		live.flush()


## Ends the workers' threads, until there is more work for them.
func stop_threads() -> void:
	for live in _live_fires():
		live.stop()


## Unloads the regions that have not been used since the last call.
func unload_unused() -> void:
	for island in islands:
		island.unload_unused()
	for live in _live_fires():
		live.unload_unused()


## Returns the time at which each object caught fire, by its id, earliest first.
func object_ignitions() -> Dictionary:
	var caught := []
	for live in _live_fires():
		live.finish_at(time_s)
	for one: IslandFire in island_fires.values():
		for index in one.burn.emitted_events:
			if one.burn.caught_s[index] <= time_s:
				caught.append([one.burn.caught_s[index], index, one.burn.objects.ids[index]])
	caught.sort()
	var times := {}
	for one: Array in caught:
		times[one[2]] = one[0]
	return times


func _add_live(number: int, spot: Dictionary) -> void:
	var live := island_fire(number).start_live(time_s)
	live.add(spot, time_s)
	if not _is_in_background:
		live.flush()


func _live_fires() -> Array[LiveFire]:
	var found: Array[LiveFire] = []
	for one: IslandFire in island_fires.values():
		if one.live:
			found.append(one.live)
	return found


func _tick_at(at_s: float) -> int:
	return int(at_s * (1.0 / settings.tick_s) + Tick.ROUNDING)


func _emit_events() -> void:
	for one: IslandFire in island_fires.values():
		one.burn.emit_events_until(time_s)


func _read_baked(island_number: int) -> Dictionary:
	return Files.read(_folder.path_join(scenarios[baked].baked[island_number]))


func _share_weather() -> void:
	for live in _live_fires():
		live.set_weather(weather, time_s)


## Orders ignitions as the editor does: by time, and then by position.
static func _is_before(one: Dictionary, other: Dictionary) -> bool:
	return [one.time_s, one.x, one.z] < [other.time_s, other.x, other.z]
