"""Workers and residency, with real threads that are held at known points."""

import threading

import pytest

from pyrelago.streaming.residency import Residency
from pyrelago.streaming.workers import Workers
from pyrelago.world import open_world, save_world
from tests.support import rough_world


@pytest.fixture
def workers():
    pool = Workers()
    yield pool
    pool.close()


def test_work_runs_elsewhere_and_is_heard_on_the_delivering_thread(workers):
    heard = []
    workers.start(
        lambda job: job.send(threading.get_ident()), lambda ident: heard.extend([ident, threading.get_ident()])
    )
    workers.finish()
    assert heard[0] != heard[1] == threading.get_ident()


def test_after_a_cancel_the_work_stops_and_even_a_sent_reply_is_dropped(workers):
    sent, go_on, log = threading.Event(), threading.Event(), []

    def work(job):
        job.send("late")
        sent.set()
        go_on.wait()
        job.progress("stage", 0.5)
        log.append("went on")

    job = workers.start(work, log.append, ended=lambda: log.append("ended"))
    sent.wait()
    job.cancel()
    go_on.set()
    workers.finish()
    assert log == ["ended"]


def test_an_error_that_nobody_listens_for_is_raised_on_the_main_thread(workers):
    workers.start(lambda job: 1 / 0, print)
    with pytest.raises(ZeroDivisionError):
        workers.finish()


@pytest.fixture
def regions(tmp_path):
    save_world(rough_world(0), tmp_path)
    return list(open_world(tmp_path).regions())


def test_just_the_wanted_regions_end_up_in_memory(workers, regions):
    residency = Residency(workers)
    for wanted in (regions[:8], regions[2:10], regions[6:12]):
        residency.want(wanted)
    workers.finish()
    assert residency.complete
    assert [region for region in regions if region.peek() is not None] == regions[6:12]
    residency.want(regions[6:7])
    assert [region for region in regions if region.peek() is not None] == regions[6:7]


def test_a_damaged_region_is_reported_and_the_others_load(workers, regions):
    regions[0].source.path.write_bytes(b"oops")
    residency = Residency(workers)
    residency.want(regions)
    workers.finish()
    assert not residency.complete
    assert regions[0].source.path.name in str(residency.faults[regions[0]])
    assert all(region.peek() is not None for region in regions[1:])
