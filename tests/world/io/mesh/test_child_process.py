"""The child process in which native libraries run."""

import runpy

import psutil
import pytest

from pyrelago.world.core.progress import CancelledError
from pyrelago.world.io.mesh.native import child_process
from pyrelago.world.io.mesh.native.child_process import call_in_child

LIBRARY = """
import os, time

def process_id():
    print("noise", flush=True)
    return os.getpid()

def crash():
    os._exit(139)

def hoard():
    data = b"x" * 2**27
    time.sleep(60)
"""


@pytest.fixture
def library(tmp_path):
    (tmp_path / "library.py").write_text(LIBRARY)
    return runpy.run_path(str(tmp_path / "library.py"))


def call(function):
    return call_in_child(lambda: None, function)


def test_one_child_serves_until_it_crashes_and_then_there_is_another(library):
    first = call(library["process_id"])
    assert call(library["process_id"]) == first
    with pytest.raises(ValueError, match="crashes its decoder"):
        call(library["crash"])
    assert call(library["process_id"]) != first


def test_a_child_that_takes_too_much_memory_is_ended(library, monkeypatch):
    child = call(library["process_id"])
    monkeypatch.setattr(child_process, "MAX_DECODER_BYTES", 2**27)
    with pytest.raises(ValueError, match="limit of 128 MB"):
        call(library["hoard"])
    assert not psutil.pid_exists(child)


def test_cancelling_ends_the_child(library):
    child = call(library["process_id"])
    polls = []

    def cancel_once_it_has_begun():
        polls.append(None)
        if len(polls) > 1:
            raise CancelledError

    with pytest.raises(CancelledError):
        call_in_child(cancel_once_it_has_begun, library["hoard"])
    assert not psutil.pid_exists(child)
