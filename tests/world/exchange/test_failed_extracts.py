"""An extract whose write fails, at its first byte or its last."""

import signal
from contextlib import contextmanager

import numpy as np
import pytest

from pyrelago.world import InputError
from pyrelago.world.exchange.dispatch import extract
from pyrelago.world.io.raster.formats.exr import encode_exr, write_exr
from pyrelago.world.io.raster.writer import WRITE_SUFFIXES
from tests.support import files_in, rough_world, with_placements

resource = pytest.importorskip("resource")


@contextmanager
def file_size_limit(size):
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    ("what", "suffix"),
    [*(("height", suffix) for suffix in WRITE_SUFFIXES), ("palette", ".csv"), ("placements", ".csv")],
)
def test_a_write_that_fails_names_the_cause_and_leaves_the_old_file(tmp_path, what, suffix):
    world = with_placements(rough_world(0, (100, 100)), ("hay", 9, 9))
    path = tmp_path / f"a{suffix}"
    extract(world, what, path)
    size = path.stat().st_size
    path.write_bytes(b"old")
    for limit in (0, size // 2, size - 1):
        with pytest.raises(InputError, match="File too large"), file_size_limit(limit):
            extract(world, what, path)
        assert files_in(tmp_path) == {path.name: b"old"}


def test_an_exr_that_is_one_byte_short_is_an_error(tmp_path):
    values = np.ones((9, 9, 1))
    with pytest.raises(OSError, match="File too large"), file_size_limit(len(encode_exr(values)) - 1):
        write_exr(tmp_path / "a.exr", values)
