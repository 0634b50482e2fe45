extends RefCounted
## A thread that runs one long job at a time. In the engine's pool, such a job could hold up physics and drawing.

## The longest that a job which calls `give_way` keeps a core from another thread.
const BURST_US := 400

var _thread: Thread
var _job: Callable
var _is_busy := false
var _burst_end_us := 0
var _has_job := Semaphore.new()
var _has_finished := Semaphore.new()


## Starts a job, once the last one has finished. A build with no threads, as for the web, runs it at once.
func start(job: Callable) -> void:
	wait()
	if not OS.has_feature("threads"):
		job.call()
		return
	if not _thread:
		_thread = Thread.new()
		_thread.start(_run_jobs)
	_job = job
	_is_busy = true
	_has_job.post()


## Sleeps for a moment now and then, in case the main thread waits for this core. A job calls it between its steps. On
## the main thread it does nothing.
func give_way() -> void:
	if not Thread.is_main_thread() and Time.get_ticks_usec() > _burst_end_us:
		OS.delay_usec(1)
		_burst_end_us = Time.get_ticks_usec() + BURST_US


## Returns whether a job is running.
func is_busy() -> bool:
	_is_busy = _is_busy and not _has_finished.try_wait()
	return _is_busy


## Waits for the job that is running, if there is one.
func wait() -> void:
	if _is_busy:
		_has_finished.wait()
		_is_busy = false


## Waits for the job, and ends the thread. Call it before letting go of the worker. The next job starts another thread.
func stop() -> void:
	wait()
	if _thread:
		_job = Callable()
		_has_job.post()
		_thread.wait_to_finish()
		_thread = null


func _run_jobs() -> void:
	_has_job.wait()
	while _job.is_valid():
		_job.call()
		_has_finished.post()
		_has_job.wait()
