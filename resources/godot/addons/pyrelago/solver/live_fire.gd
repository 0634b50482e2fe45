extends RefCounted
## Runs one island's solver, on a worker thread or on the caller's, and publishes what it finds to the island's burn.
## The solver has its own copies of the island, the burn and the weather, so the main thread may read the originals at
## any time. The game's commands reach it in the order in which they were given, so timing never changes the result.

const Burn := preload("../data/burn.gd")
const Island := preload("../data/island.gd")
const Settings := preload("../data/settings.gd")
const Shape := preload("../data/shape.gd")
const Solver := preload("solver.gd")
const Weather := preload("weather.gd")
const Worker := preload("../data/worker.gd")
## An ignition whose box has no more cells than this is quick enough for the main thread.
const QUICK_CELLS := 32.0
const READER := &"published"

## The solver's copy of the island. Touch it only after `flush`.
var island: Island

var _solver: Solver
var _burn: Burn
var _weather: Weather
var _published: Burn
var _worker := Worker.new()
## Whether the worker has been given a job whose results are not published yet.
var _has_job := false
## The calls to the solver that wait for their turn.
var _commands: Array[Callable] = []


func _init(published: Burn, settings: Settings, weather: Weather, time_s: float) -> void:
	island = published.island.copy_for_solver()
	_published = published
	_burn = Burn.new(island, settings)
	_burn.set_reader(READER, true)
	_weather = Weather.new(settings, weather.plan)
	_solver = Solver.new(_burn, settings, _weather, time_s)
	_solver.between_steps = _worker.give_way


## Adds an ignition or water, with the fields of a scenario's, at a time that has not passed.
func add(spot: Dictionary, now_s: float) -> void:
	var shape := Shape.from_spot(spot, 0.0, 0.0)
	var cells := 4.0 * (shape.half_x + shape.radius) * shape.radius / (island.spacing_m * island.spacing_m)
	var is_quick: bool = spot.get("water") or maxf(cells, 2.0 * shape.half_x / island.spacing_m) <= QUICK_CELLS
	_command(_solver.add.bind(spot, now_s), now_s, is_quick)


## Takes the weather's plan as it is now.
func set_weather(weather: Weather, now_s: float) -> void:
	_command(_solver.set_weather.bind(weather.plan.duplicate(true), now_s), now_s, true)


## Publishes the worker's results if it has finished its job, and returns whether it has.
func poll() -> bool:
	if _has_job and not _worker.is_busy():
		_has_job = false
		_publish()
	return not _has_job


## Has the worker go on to the end of the tick that holds a time. While the worker is busy, this does nothing.
func work_toward(time_s: float) -> void:
	if poll() and (_commands or not _solver.is_done_at(time_s)):
		island.share_regions_of(_published.island)
		_has_job = true
		_worker.start(_run.bind(_commands + [_solver.finish_at.bind(time_s)]))
		_commands = []


## Spreads the fire on this thread: the ticks that are over by a time, and a frame's share of the present one.
func advance_to(time_s: float, step_s: float) -> void:
	flush()
	_solver.advance_to(time_s, step_s)
	_publish()


## Spreads the fire on this thread, to the end of the tick that holds a time.
func finish_at(time_s: float) -> void:
	flush()
	_solver.finish_at(time_s)
	_publish()


## Waits for the worker, carries out the waiting commands, and publishes the results.
func flush() -> void:
	_worker.wait()
	_has_job = false
	island.share_regions_of(_published.island)
	_run(_commands)
	_commands = []
	_publish()


## Ends the worker's thread. Call it before letting go of the fire. More work starts another.
func stop() -> void:
	_worker.stop()


## Unloads the regions that the solver has not used since the last call.
func unload_unused() -> void:
	if poll():
		island.unload_unused()


## Switches to the island's edited objects. Call it after `flush`.
func reload_objects() -> void:
	_solver.renumber(_burn.renumber())


## Updates the cells beside the front, after an edit to some samples. Call it after `flush`.
func revise(samples: Rect2i, now_s: float) -> void:
	_solver.move_to(now_s)
	_solver.front.revise(samples, now_s)
	_publish()


## Returns the solver's state. Call it after `flush`, and save the published burn with it.
func save_state() -> Dictionary:
	return _solver.save_state()


## Has a new fire go on from what `save_state` and the burn's own had returned.
func load_state(state: Dictionary, burn_state: Dictionary) -> void:
	_solver.load_state(state)
	_burn.apply_changes(burn_state.duplicate(true))
	_burn.take_changes(READER)


## Carries out a command at once if that is quick and nothing comes before it. Otherwise it waits for the next job.
func _command(command: Callable, now_s: float, is_quick: bool) -> void:
	_commands.append(command)
	if is_quick and _commands.size() == 1 and poll() and _solver.is_done_at(now_s):
		flush()


func _publish() -> void:
	_published.copy_changes_from(_burn, READER)


static func _run(commands: Array) -> void:
	for command: Callable in commands:
		command.call()
