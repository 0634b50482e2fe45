"""Set-up that every test shares."""

import os
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import demo_world

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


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
