"""A Dask cluster that is short of memory or of workers. Its workers are threads of this process."""

import threading

import psutil
import pytest
from distributed import LocalCluster
from distributed.core import Status

from pyrelago.fire import assess_risk
from pyrelago.fire.risk import cluster as cluster_module
from pyrelago.fire.risk.batch import MonteCarloBatch
from pyrelago.world import InputError, Variation
from tests.support import scenario_at, world_of

WORLD = world_of((30, 30))
SCENARIO = scenario_at((20, 20), gusts=0.3, wind=(3, 90), variation=Variation(until_s=30))


@pytest.fixture
def start_cluster(tmp_path, monkeypatch):
    for name in ("_POLL_INTERVAL_S", "_ALL_PAUSED_TIMEOUT_S", "_NO_WORKERS_TIMEOUT_S"):
        monkeypatch.setattr(cluster_module, name, 0.2)
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "local_directory": str(tmp_path)}
    return lambda **more: LocalCluster(processes=False, **options, **more)


def assess_on(cluster, runs=12, progress=lambda: None):
    """Assess the scenario on a cluster, and fail after about 10 s in place of hanging."""
    polls = iter(range(200))

    def on_progress(stage, share):
        assert next(polls, None) is not None, "it waits without end"
        progress()

    return assess_risk(WORLD, SCENARIO, runs=runs, scheduler=cluster.scheduler_address, progress=on_progress)


@pytest.mark.parametrize(("workers", "message"), [(0, "has had no worker"), (1, "paused every worker.*--memory-limit")])
def test_with_no_worker_running_it_says_why(start_cluster, workers, message):
    with start_cluster(n_workers=workers, memory_limit="10 MB") as cluster:
        while any(worker.status != Status.paused for worker in cluster.scheduler.workers.values()):
            threading.Event().wait(0.01)
        with pytest.raises(InputError, match=message):
            assess_on(cluster)


def test_the_runs_that_a_paused_worker_holds_go_to_another(start_cluster, monkeypatch):
    run = MonteCarloBatch.run
    release = threading.Event()
    held = []

    def run_or_hold(batch, numbers):
        """Leave the first task to start unfinished."""
        held.append(numbers)
        if held[0] is numbers:
            release.wait(30)
        return run(batch, numbers)

    monkeypatch.setattr(MonteCarloBatch, "run", run_or_hold)
    paused = []
    with start_cluster(n_workers=2, threads_per_worker=1, memory_limit=0) as cluster:

        def pause_the_holder():
            for worker in () if paused else cluster.workers.values():
                if any(
                    task.state == "executing" and held and held[0] in task.run_spec.args
                    for task in [*worker.state.executing]
                ):
                    paused.append(worker)
                    cluster.loop.add_callback(setattr, worker, "status", Status.paused)

        try:
            risk = assess_on(cluster, progress=pause_the_holder)
        finally:
            release.set()
    monkeypatch.undo()
    assert (risk.runs, len(paused)) == (12, 1)
    assert (risk.typical == assess_risk(WORLD, SCENARIO, runs=12).typical).all()


@pytest.mark.parametrize(("runs_that_fit", "expected"), [(1.5, {1}), (50, {2, 3})])
def test_a_worker_runs_only_as_many_at_once_as_its_memory_holds(start_cluster, monkeypatch, runs_that_fit, expected):
    init = MonteCarloBatch.__init__
    run = MonteCarloBatch.run
    threads = set()
    bytes_per_run = 4e8

    def init_large(batch, *arguments, **options):
        init(batch, *arguments, **options)
        batch.bytes_per_run = bytes_per_run / 4

    def run_and_note_thread(batch, numbers):
        threads.add(threading.get_ident())
        threading.Event().wait(0.02)
        return run(batch, numbers)

    monkeypatch.setattr(MonteCarloBatch, "__init__", init_large)
    monkeypatch.setattr(MonteCarloBatch, "run", run_and_note_thread)
    with start_cluster(n_workers=1, threads_per_worker=3) as cluster:
        (worker,) = cluster.workers.values()
        worker.memory_manager.memory_limit = (psutil.Process().memory_info().rss + runs_that_fit * bytes_per_run) / 0.8
        assert assess_on(cluster).runs == 12
    assert len(threads) in expected


def test_an_empty_address_is_refused():
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        assess_risk(WORLD, SCENARIO, runs=2, scheduler="")
