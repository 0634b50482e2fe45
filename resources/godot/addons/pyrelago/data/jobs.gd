extends RefCounted
## Work for other threads, whose results are handed over on the main one.

var _running: Dictionary[Variant, Job] = {}


class Job:
	var task: int
	var work: Callable
	var then: Callable
	var result: Variant

	func run() -> void:
		result = work.call()


## Unless a job with this key is running, calls `then` with what `work` returns.
func start(key: Variant, work: Callable, then: Callable) -> void:
	if not _running.has(key):
		var job := Job.new()
		job.work = work
		job.then = then
		job.task = WorkerThreadPool.add_task(job.run)
		_running[key] = job


func is_idle() -> bool:
	return _running.is_empty()


## Hands over one result, if there is one, so that no frame has much to do.
func poll() -> void:
	for key: Variant in _running:
		var job := _running[key]
		if WorkerThreadPool.is_task_completed(job.task):
			WorkerThreadPool.wait_for_task_completion(job.task)
			_running.erase(key)
			job.then.call(job.result)
			return


## Waits for all, and drops their results.
func drop() -> void:
	for job: Job in _running.values():
		WorkerThreadPool.wait_for_task_completion(job.task)
	_running.clear()
