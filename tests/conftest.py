"""Set-up that every test shares."""

import gc
import os
import sys
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import demo_world, save_world

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

gc.set_threshold(100_000)  # as the command does

_COMPILING = (
    "tests/editor/render/test_gpu.py",
    "tests/editor/render/test_ground.py",
    "tests/fire/golden/test_golden_vectors.py",
    "tests/editor/app/test_conveniences.py",
)
"""Between them, these compile the kernels that most others need."""
_FIRST = "tests/world/storage/", "tests/world/io/", "tests/world/exchange/", "tests/world/edits/"
"""These need few kernels."""
_LAST = "tests/streaming/", "tests/fire/presentation/", "tests/world/vegetation/", "tests/world/model/"
"""These files are short, so neither process waits long for the other at the end."""


def pytest_collection_modifyitems(items):
    """Keep two processes from doing the same work.

    A file's tests stay in one process, since they share fixtures, kernels and shaders. So do all that use the demo.
    One process compiles the kernels while the other runs tests that need few.
    """

    def group(item):
        file = item.nodeid.partition("::")[0]
        return "compiling" if file in _COMPILING else "demo" if "demo" in item.fixturenames else file

    def rank(item):
        if group(item) == "compiling":
            return 0, _COMPILING.index(item.nodeid.partition("::")[0])
        early = [not item.nodeid.startswith(folder) for folder in _FIRST]
        return 1, *early, *(item.nodeid.startswith(folder) for folder in reversed(_LAST))

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    items.sort(key=rank)


def pytest_collection_finish():
    """What has been imported lasts, so the garbage collector need never look at it again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _own_home(tmp_path_factory):
    """Keep settings and caches out of the developer's own. Only Mesa's compiled shaders are shared.

    The processes of one run share the ground's generated textures.
    """
    run_folder = tmp_path_factory.getbasetemp()
    ground = (run_folder.parent if "PYTEST_XDIST_WORKER" in os.environ else run_folder) / "ground"
    ground.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MESA_SHADER_CACHE_DIR", str(platformdirs.user_cache_path()))
        for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name)))
        if sys.platform == "linux":
            (platformdirs.user_cache_path("pyrelago", ensure_exists=True) / "ground").symlink_to(ground)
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
