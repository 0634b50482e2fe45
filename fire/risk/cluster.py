"""Running a batch on a Dask cluster. Workers are sent the island itself, so they need no shared disk."""

from __future__ import annotations

import gc
import logging
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil
from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm import get_address_host_port

from pyrelago.fire.risk.batch import MonteCarloBatch
from pyrelago.fire.risk.executors import ExecutorError, RunExecutor, threads_that_fit
from pyrelago.fire.risk.totals import RunTotals
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError
from pyrelago.world.model.attachments import detached, object_under
from pyrelago.world.storage.files.layout import ART_FOLDER, is_asset_path
from pyrelago.world.storage.files.world_files import content_bytes
from pyrelago.world.storage.format.encoding import encode_world
from pyrelago.world.storage.load import read_world

_CONNECT_TIMEOUT_S = 10
_NO_WORKERS_TIMEOUT_S = 30
_ALL_PAUSED_TIMEOUT_S = 10
_POLL_INTERVAL_S = 1.0
_MEMORY_ADVICE = "Start them with a higher --memory-limit."


class _BatchPlugin(WorkerPlugin):  # type: ignore[misc]
    """Carries a batch's world to every worker, and solves runs there.

    As a Dask plug-in it also reaches workers that join later or restart, and losing a worker does not lose it.
    """

    def __init__(self, batch: MonteCarloBatch) -> None:
        # An ignition on another island's object must not find one of that name on the only island that is sent.
        ignitions = [one if object_under(one, batch.island) else detached(one) for one in batch.scenario.ignitions]
        scenario = batch.scenario.replace(ignitions=ignitions)
        world = replace(batch.world, islands=(batch.island,), scenarios=(scenario,), home=None)
        files = encode_world(world, {})
        stamps = {f"{ART_FOLDER}/{path}" for modifier in batch.island.stack.modifiers for path in modifier.art_paths}
        self._files = {
            path: content_bytes(content) for path, content in files.items() if path in stamps or not is_asset_path(path)
        }
        self._makes_maps = batch.makes_maps
        self._version = version("pyrelago")

    def setup(self, worker: Any) -> None:
        """Make a folder for the world's files, when Dask installs the plug-in on a worker."""
        self._folder = TemporaryDirectory(dir=worker.local_directory)
        self._lock = threading.Lock()
        self._ready: tuple[MonteCarloBatch, ThreadPoolExecutor] | None = None

    def teardown(self, worker: Any) -> None:
        """Stop the threads and free the batch, when Dask removes the plug-in."""
        if self._ready:
            self._ready[1].shutdown(wait=False, cancel_futures=True)
        self._ready = None
        self._folder.cleanup()
        gc.collect()  # or the next island's batch would have this one's memory counted against it

    def run(self, numbers: range, worker: Any) -> RunTotals:
        """Solve some runs. Each thread keeps a solver, so only as many are used as fit in the worker's memory."""
        batch, pool = self._prepare(worker)
        return pool.submit(batch.run, numbers).result()

    def _prepare(self, worker: Any) -> tuple[MonteCarloBatch, ThreadPoolExecutor]:
        """Return the worker's batch and thread pool, which the first task creates.

        Creating them in `setup` would hold up the worker's heartbeat, and Dask might drop the error.
        """
        with self._lock:
            if not self._ready:
                installed = version("pyrelago")
                if installed != self._version:
                    raise ExecutorError(f"A worker has Pyrelago {installed}, and this is {self._version}. Match them.")
                for name, data in self._files.items():
                    path = Path(self._folder.name, name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)
                world = read_world(self._folder.name)
                batch = MonteCarloBatch(world, world.scenarios[0], world.islands[0], makes_maps=self._makes_maps)
                self._ready = batch, ThreadPoolExecutor(_worker_threads(batch, worker), "pyrelago-risk")
            return self._ready


def _worker_threads(batch: MonteCarloBatch, worker: Any) -> int:
    """Return how many threads fit below the memory at which Dask pauses a worker."""
    memory = worker.memory_manager
    free_bytes = psutil.virtual_memory().available
    if memory.memory_limit:
        pauses_at = memory.memory_limit * (memory.memory_pause_fraction or 1)
        free_bytes = min(free_bytes, pauses_at - psutil.Process().memory_info().rss)
    return threads_that_fit(batch, free_bytes, int(worker.state.nthreads))


def _run(plugin_name: str, numbers: range) -> RunTotals:
    worker = get_worker()
    plugin: _BatchPlugin = worker.plugins[plugin_name]
    return plugin.run(numbers, worker)


class _SubmittedRuns(NamedTuple):
    """A range of runs, the future that its caller waits on, and the Dask task that is solving it."""

    numbers: range
    future: Future[RunTotals]
    task: Any


class _ClusterDispatcher:
    """Submits tasks to a cluster, and moves them off paused workers.

    Dask pauses a worker at 80% of its memory and restarts it only at 95%, so a pause may last for ever. And it leaves a
    paused worker the tasks that it has.
    """

    def __init__(self, client: Any, address: str, plugin_name: str) -> None:
        self._client = client
        self._address = address
        self._plugin_name = plugin_name
        self._in_flight: dict[str, _SubmittedRuns] = {}
        """The unfinished tasks, by their Dask keys."""
        self._threads = 0
        self._polled_at = -_POLL_INTERVAL_S
        self._running_at = time.monotonic()

    def size(self) -> int:
        """Return how many threads the running workers have."""
        if time.monotonic() - self._polled_at > _POLL_INTERVAL_S:
            self._poll_workers()
            self._polled_at = time.monotonic()
        return self._threads

    def submit(self, numbers: range) -> Future[RunTotals]:
        """Start a task that solves the runs with these numbers."""
        future: Future[RunTotals] = Future()
        self._start(numbers, future)
        return future

    def _start(self, numbers: range, future: Future[RunTotals]) -> None:
        task = self._client.submit(_run, self._plugin_name, numbers, pure=False)
        self._in_flight[task.key] = _SubmittedRuns(numbers, future, task)
        self._client.loop.add_callback(self._finish, task)

    async def _finish(self, task: Any) -> None:
        """Await a task, and pass its result on.

        This runs on the client's loop, since Dask's callbacks share one thread, which a closed client can block for
        good. Only the code that pops a task from `_in_flight` may act on it, so no run is counted twice.
        """
        try:
            totals = await task
        except Exception as error:
            if submitted := self._in_flight.pop(task.key, None):
                submitted.future.set_exception(error)
        else:
            if submitted := self._in_flight.pop(task.key, None):
                submitted.future.set_result(totals)

    def _poll_workers(self) -> None:
        """Count the running threads, and raise `ExecutorError` if there have been none for too long."""
        workers = self._client.sync(self._client.scheduler.identity)["workers"]
        paused = {address: worker for address, worker in workers.items() if worker["status"] == "paused"}
        self._threads = sum(worker["nthreads"] for worker in workers.values() if worker["status"] == "running")
        if self._threads:
            self._running_at = time.monotonic()
            if paused:
                self._resubmit_from(list(paused))
        elif paused and time.monotonic() - self._running_at > _ALL_PAUSED_TIMEOUT_S:
            worker = next(iter(paused.values()))
            used_mb = worker["metrics"]["memory"] / 1e6
            limit_mb = worker["memory_limit"] / 1e6
            raise ExecutorError(
                f"Dask has paused every worker at {self._address} for lack of memory: one uses "
                f"{used_mb:,.0f} MB of its {limit_mb:,.0f} MB. {_MEMORY_ADVICE}"
            )
        elif time.monotonic() - self._running_at > _NO_WORKERS_TIMEOUT_S:
            raise ExecutorError(
                f"The cluster at {self._address} has had no worker for {_NO_WORKERS_TIMEOUT_S} s. Start one."
            )

    def _resubmit_from(self, paused: list[str]) -> None:
        for address, keys in self._client.processing().items():
            if address not in paused:
                continue
            for key in keys:
                if submitted := self._in_flight.pop(key, None):
                    submitted.task.cancel()
                    self._start(submitted.numbers, submitted.future)


@contextmanager
def cluster_executor(batch: MonteCarloBatch, address: str) -> Iterator[RunExecutor]:
    """Open an executor on the Dask scheduler at an address.

    Dask logs each error before it raises it, so its log is silenced while the executor is open.
    """
    log = logging.getLogger("distributed")
    with ExitStack() as stack:
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        yield stack.enter_context(_connected(batch, address))


@contextmanager
def _connected(batch: MonteCarloBatch, address: str) -> Iterator[RunExecutor]:
    """Connect to a scheduler, and turn its failures into `ExecutorError`. Dask itself retries a dead worker's tasks."""
    name = f"pyrelago-{uuid.uuid4().hex}"
    try:
        get_address_host_port(address)  # a client that is given no address at all cannot be closed
        client = Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ExecutorError(
            f"No Dask scheduler answers at {address}. Check the address: it is like tcp://HOST:8786."
        ) from error
    dispatcher = _ClusterDispatcher(client, address, name)
    try:
        client.register_plugin(_BatchPlugin(batch), name)
        yield RunExecutor(dispatcher.size, dispatcher.submit)
    except KilledWorker as error:
        raise ExecutorError(
            f"The workers at {address} keep dying, most likely for lack of memory. {_MEMORY_ADVICE}"
        ) from error
    except (InputError, CancelledError):
        raise
    except Exception as error:
        remedy = "Its scheduler and workers must be running, each with this version of pyrelago[dask]."
        raise ExecutorError(f"The cluster at {address} failed ({type(error).__name__}: {error}). {remedy}") from error
    finally:
        with suppress(Exception):  # the scheduler may be gone
            client.unregister_worker_plugin(name)
        client.close(timeout=_CONNECT_TIMEOUT_S)
