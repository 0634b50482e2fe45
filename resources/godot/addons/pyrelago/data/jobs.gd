extends RefCounted
## Runs jobs on worker threads, and hands their results over on the main thread.

var _running: Dictionary[Variant, Job] = {}


## One task of the thread pool, with its callback.
class Job:
	var task: int
	var work: Callable
	var then: Callable
	var result: Variant
	var is_awaited := false

	## Does the work, on a worker thread.
	func run() -> void:
		result = work.call()

	## Waits for the work. The pool must be asked that exactly once.
	func wait() -> void:
		if not is_awaited:
			is_awaited = true
			WorkerThreadPool.wait_for_task_completion(task)


## Runs `work` on a worker, and later calls `then` with its result. It does nothing if a job with this key is running.
func start(key: Variant, work: Callable, then: Callable) -> void:
	if not _running.has(key):
		var job := Job.new()
		job.work = work
		job.then = then
		job.task = WorkerThreadPool.add_task(job.run)
		_running[key] = job


## Returns whether no job is running.
func is_idle() -> bool:
	return _running.is_empty()


## Returns how many jobs are running.
func count() -> int:
	return _running.size()


## Hands over at most one finished job's result, so that no frame has much to do. Returns whether there was one.
func poll() -> bool:
	for key: Variant in _running:
		var job := _running[key]
		if job.is_awaited or WorkerThreadPool.is_task_completed(job.task):
			job.wait()
			_running.erase(key)
			job.then.call(job.result)
			return true
	return false


## Waits for every job, and keeps the results for `poll`. Call it on leaving the tree: the owner may be freed then, or
## may come back.
func wait() -> void:
	for job: Job in _running.values():
		job.wait()


## Waits for every job, and discards the results.
func discard_all() -> void:
	wait()
	_running.clear()
