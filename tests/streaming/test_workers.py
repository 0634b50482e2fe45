"""Workers, with real threads that are held at known points."""

import threading

import pytest


def test_work_runs_elsewhere_and_is_heard_on_the_delivering_thread(workers):
    idents = []
    workers.start(
        lambda job: job.send(threading.get_ident()), lambda ident: idents.extend([ident, threading.get_ident()])
    )
    workers.finish()
    assert idents[0] != idents[1] == threading.get_ident()


def test_after_a_cancel_the_work_stops_and_even_a_sent_reply_is_dropped(workers):
    sent = threading.Event()
    release = threading.Event()
    log = []

    def work(job):
        job.send("late")
        sent.set()
        release.wait()
        job.progress("stage", 0.5)
        log.append("went on")

    job = workers.start(work, log.append, ended=lambda: log.append("ended"))
    sent.wait()
    job.cancel()
    release.set()
    workers.finish()
    assert log == ["ended"]


def test_an_error_that_nobody_listens_for_is_raised_on_the_main_thread(workers):
    workers.start(lambda job: 1 / 0, print)
    with pytest.raises(ZeroDivisionError):
        workers.finish()


def test_a_paused_pool_holds_its_jobs_at_their_next_check(workers):
    started = threading.Event()
    log = []
    with workers.paused():
        workers.start(lambda job: (started.set(), job.send("done")), log.append)
        assert not started.wait(0.05)
    workers.finish()
    assert log == ["done"]
