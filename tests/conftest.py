"""Set-up that every test shares."""

import gc
import os
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import demo_world, save_world

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

gc.set_threshold(100_000)  # as the command does

_COMPILING_GROUP = "compiling"
_NEEDS_FEW_KERNELS = ("tests/world/storage/", "tests/world/io/")


def pytest_collection_modifyitems(items):
    """Keep two processes from doing the same work.

    One compiles the kernels while the other runs tests that need few. The demo is generated in one of them only.
    """

    def rank(item):
        group = item.get_closest_marker("xdist_group")
        compiles = group is not None and group.args == (_COMPILING_GROUP,)
        return not compiles, *(not item.nodeid.startswith(folder) for folder in _NEEDS_FEW_KERNELS)

    for item in items:
        if "demo" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("demo"))
    items.sort(key=rank)


def pytest_collection_finish():
    """What has been imported lasts, so the garbage collector need never look at it again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _own_home(tmp_path_factory):
    """Keep settings and caches out of the developer's own. Only Mesa's compiled shaders are shared."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MESA_SHADER_CACHE_DIR", str(platformdirs.user_cache_path()))
        for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name)))
        yield


@pytest.fixture(autouse=True)
def _own_state(tmp_path_factory, monkeypatch):
    """No test finds another's unsaved work."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def demo():
    """The demo world, at a coarse spacing."""
    return demo_world(spacing_m=8)


@pytest.fixture(scope="session")
def demo_folder(demo, tmp_path_factory):
    """A folder with that world in it, which no test may change."""
    save_world(demo, folder := tmp_path_factory.mktemp("demo") / "world")
    return folder


@pytest.fixture
def workers():
    """A worker pool that is closed after the test."""
    pool = WorkerPool()
    yield pool
    pool.close()


@pytest.fixture
def samples():
    """The folder of sample files that `PYRELAGO_SAMPLES` names. Without it the test is skipped."""
    if "PYRELAGO_SAMPLES" not in os.environ:
        pytest.skip("PYRELAGO_SAMPLES is not set")
    return Path(os.environ["PYRELAGO_SAMPLES"])
