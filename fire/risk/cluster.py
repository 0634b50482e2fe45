"""A Dask cluster as a crew. Its workers are sent the island itself, so they need no share of the disk."""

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
from pyrelago.fire.risk.executors import RUN_MEMORY_FACTOR, ExecutorError, RunExecutor
from pyrelago.fire.risk.totals import RunTotals
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError, no_progress
from pyrelago.world.storage.contents import content_files, encode_content, encode_manifest
from pyrelago.world.storage.load import open_world
from pyrelago.world.storage.manifest import MANIFEST_NAME

_CONNECT_S = 10
_WITHOUT_WORKERS_S = 30
_ALL_PAUSED_S = 10
_COUNT_S = 1.0
_MORE_MEMORY = "Start them with a higher --memory-limit."


class _BatchPlugin(WorkerPlugin):  # type: ignore[misc]
    """As a plug-in it reaches workers that join later or start again, and is lost with none."""

    def __init__(self, trial: MonteCarloBatch) -> None:
        world = replace(trial.world, islands=(trial.island,), scenarios=(trial.scenario,), home=None)
        contents = ((path, content) for path, content in content_files(world, Path()) if path.suffix != ".glb")
        self._files = {path.as_posix(): encode_content(content) for path, content in contents}
        self._files[MANIFEST_NAME] = encode_manifest(world, no_progress)
        self._maps = trial.makes_maps
        self._version = version("pyrelago")

    def setup(self, worker: Any) -> None:
        self._folder = TemporaryDirectory(dir=worker.local_directory)
        self._lock = threading.Lock()
        self._ready: tuple[MonteCarloBatch, ThreadPoolExecutor] | None = None

    def teardown(self, worker: Any) -> None:
        if self._ready:
            self._ready[1].shutdown(wait=False, cancel_futures=True)
        self._ready = None
        self._folder.cleanup()
        gc.collect()  # or the next island's trial would have this one's memory counted against it

    def run(self, numbers: range, worker: Any) -> RunTotals:
        """Each thread keeps a solver, so the runs go to as few threads as the worker has the memory for."""
        trial, pool = self._prepared(worker)
        return pool.submit(trial.run, numbers).result()

    def _prepared(self, worker: Any) -> tuple[MonteCarloBatch, ThreadPoolExecutor]:
        """Made by the first task, since `setup` would hold up the worker's heartbeat, and Dask may drop its error."""
        with self._lock:
            if not self._ready:
                if (own := version("pyrelago")) != self._version:
                    raise ExecutorError(f"A worker has Pyrelago {own}, and this is {self._version}. Match them.")
                for name, data in self._files.items():
                    (path := Path(self._folder.name, name)).parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)
                world = open_world(self._folder.name)
                trial = MonteCarloBatch(world, world.scenarios[0], world.islands[0], maps=self._maps)
                self._ready = trial, ThreadPoolExecutor(_threads_that_fit(trial, worker), "pyrelago-risk")
            return self._ready


def _threads_that_fit(trial: MonteCarloBatch, worker: Any) -> int:
    """Below the memory at which Dask pauses the worker."""
    memory = worker.memory_manager
    room = psutil.virtual_memory().available
    if memory.memory_limit:
        pauses_at = memory.memory_limit * (memory.memory_pause_fraction or 1)
        room = min(room, pauses_at - psutil.Process().memory_info().rss)
    return max(min(int(worker.state.nthreads), int(room // (RUN_MEMORY_FACTOR * trial.bytes_per_run + 1))), 1)


def _run(parcel: str, numbers: range) -> RunTotals:
    worker = get_worker()
    plugin: _BatchPlugin = worker.plugins[parcel]
    return plugin.run(numbers, worker)


class _SubmittedRuns(NamedTuple):
    numbers: range
    outcome: Future[RunTotals]
    task: Any


class _ClusterDispatcher:
    """Hands batches to the workers that are running.

    Dask pauses a worker at 80% of its memory and restarts it only at 95%, so a pause may last for ever. And it leaves
    a paused worker the tasks that it has.
    """

    def __init__(self, client: Any, address: str, parcel: str) -> None:
        self._client = client
        self._address = address
        self._parcel = parcel
        self._batches: dict[str, _SubmittedRuns] = {}
        """By the key of each one's task."""
        self._threads = 0
        self._counted_at = -_COUNT_S
        self._running_at = time.monotonic()

    def size(self) -> int:
        if time.monotonic() - self._counted_at > _COUNT_S:
            self._poll_workers()
            self._counted_at = time.monotonic()
        return self._threads

    def submit(self, numbers: range) -> Future[RunTotals]:
        outcome: Future[RunTotals] = Future()
        self._start(numbers, outcome)
        return outcome

    def _start(self, numbers: range, outcome: Future[RunTotals]) -> None:
        task = self._client.submit(_run, self._parcel, numbers, pure=False)
        self._batches[task.key] = _SubmittedRuns(numbers, outcome, task)
        self._client.loop.add_callback(self._finish, task)

    async def _finish(self, task: Any) -> None:
        """Runs on the client's loop. Dask's callbacks share one thread, which a closed client can block for good.

        Whichever takes a batch out of the table has it, so none is counted twice.
        """
        try:
            tally = await task
        except Exception as error:
            if batch := self._batches.pop(task.key, None):
                batch.outcome.set_exception(error)
        else:
            if batch := self._batches.pop(task.key, None):
                batch.outcome.set_result(tally)

    def _poll_workers(self) -> None:
        workers = self._client.sync(self._client.scheduler.identity)["workers"]
        paused = {address: one for address, one in workers.items() if one["status"] == "paused"}
        self._threads = sum(one["nthreads"] for one in workers.values() if one["status"] == "running")
        if self._threads:
            self._running_at = time.monotonic()
            if paused:
                self._resubmit_from(list(paused))
        elif paused and time.monotonic() - self._running_at > _ALL_PAUSED_S:
            one = next(iter(paused.values()))
            raise ExecutorError(
                f"Dask has paused every worker at {self._address} for lack of memory: one uses "
                f"{one['metrics']['memory'] / 1e6:,.0f} MB of its {one['memory_limit'] / 1e6:,.0f} MB. {_MORE_MEMORY}"
            )
        elif time.monotonic() - self._running_at > _WITHOUT_WORKERS_S:
            raise ExecutorError(
                f"The cluster at {self._address} has had no worker for {_WITHOUT_WORKERS_S} s. Start one."
            )

    def _resubmit_from(self, paused: list[str]) -> None:
        for address, keys in self._client.processing().items():
            for key in keys if address in paused else ():
                if batch := self._batches.pop(key, None):
                    batch.task.cancel()
                    self._start(batch.numbers, batch.outcome)


@contextmanager
def cluster_executor(trial: MonteCarloBatch, address: str) -> Iterator[RunExecutor]:
    """Dask logs each fault before it raises it, so its log is quiet for as long as this lasts."""
    log = logging.getLogger("distributed")
    with ExitStack() as stack:
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        yield stack.enter_context(_connected(trial, address))


@contextmanager
def _connected(trial: MonteCarloBatch, address: str) -> Iterator[RunExecutor]:
    """Dask gives a dead worker's batch to another."""
    name = f"pyrelago-{uuid.uuid4().hex}"
    try:
        get_address_host_port(address)  # a client that is given no address at all cannot be closed
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ExecutorError(
            f"No Dask scheduler answers at {address}. Check the address: it is like tcp://HOST:8786."
        ) from error
    dispatcher = _ClusterDispatcher(client, address, name)
    try:
        client.register_plugin(_BatchPlugin(trial), name)
        yield RunExecutor(dispatcher.size, dispatcher.submit)
    except KilledWorker as error:
        raise ExecutorError(
            f"The workers at {address} keep dying, most likely for lack of memory. {_MORE_MEMORY}"
        ) from error
    except (InputError, CancelledError):
        raise
    except Exception as error:
        remedy = "Its scheduler and workers must be running, each with this version of pyrelago[dask]."
        raise ExecutorError(f"The cluster at {address} failed ({type(error).__name__}: {error}). {remedy}") from error
    finally:
        with suppress(Exception):  # the scheduler may be gone
            client.unregister_worker_plugin(name)
        client.close(timeout=_CONNECT_S)
