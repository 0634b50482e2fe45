"""A write that fails at any byte, in each command that writes, names its cause and leaves what was there."""

import shutil
import sys

import numpy as np
import pytest

from pyrelago.world import Survives, Variation, Zone, open_world, put_zone, save_world
from tests.commands import pyrelago
from tests.support import files_in, rough_world, scenario_at, world_contents

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
_ROOM_FOR_THE_MESSAGE = 300
WRITERS = {
    "burn": "burn {}/world --arrival {}/a.npy",
    "risk": "risk {}/world --out {}/a.png --soonest {}/a.npy",
    "check": "check {}/world --junit {}/a.xml",
    "render": "render {}/world {}/a.png --size 64x48",
    "extract": "extract {}/world height {}/a.npy",
}
CHANGERS = {
    "import": "import {}/world flammability {}/mask.npy",
    "new --add": "new {}/world --flat 100 --add second",
}


@pytest.fixture
def folder(tmp_path):
    world = put_zone(rough_world(0, (50, 40)), Zone(name="yard", points=[(70, 90)]))
    scenario = scenario_at((10, 10), rules=[Survives(place="yard")], variation=Variation(runs=2, until_s=10))
    (folder := tmp_path / "work").mkdir()
    save_world(world.with_scenario(scenario), folder / "world")
    np.save(folder / "mask.npy", np.random.default_rng(0).random((50, 40)))
    for name in ("a.npy", "a.png", "a.xml"):
        (folder / name).write_text("what was there")
    return folder


def limits_for(command, folder):
    """Sizes at which the largest file that a command writes is cut: early, half way, and at its last byte."""
    trial = shutil.copytree(folder, folder.with_name("trial"))
    pyrelago(*command.replace("{}", str(trial)).split())
    before = files_in(folder)
    size = max(len(data) for name, data in files_in(trial).items() if before.get(name) != data)
    return _ROOM_FOR_THE_MESSAGE, max(size // 2, _ROOM_FOR_THE_MESSAGE), size - 1


@pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)
def test_the_old_files_stay(command, folder):
    before = files_in(folder)
    for most_bytes in limits_for(command, folder)[-1 if "render" in command else 0 :]:
        done = pyrelago(*command.replace("{}", str(folder)).split(), status=2, most_bytes=most_bytes)
        assert "File too large" in done.stderr
        assert "Wrote" not in done.stdout
        assert files_in(folder) == before


@pytest.mark.parametrize("command", CHANGERS.values(), ids=CHANGERS)
def test_the_old_world_stays(command, folder):
    before = world_contents(open_world(folder / "world"))
    for most_bytes in limits_for(command, folder):
        done = pyrelago(*command.replace("{}", str(folder)).split(), status=2, most_bytes=most_bytes)
        assert "File too large" in done.stderr
        assert world_contents(open_world(folder / "world")) == before


def test_a_new_world_that_does_not_fit_can_be_made_again(tmp_path):
    assert "File too large" in pyrelago("new", tmp_path, "--flat", 100, status=2, most_bytes=1000).stderr
    pyrelago("new", tmp_path, "--flat", 100)


def test_output_that_cannot_be_written_is_an_error(folder):
    code = "import sys; from pyrelago.editor.cli import main; sys.stdout = open('/dev/full', 'w'); main()"
    assert "No space left" in pyrelago("info", folder / "world", "--json", code=code, status=2).stderr


def test_a_kernel_that_cannot_be_cached_still_runs(tmp_path):
    code = (
        "import resource, numpy; from pyrelago.fire.solver.wind.weather import scenario_wind_at;"
        "from pyrelago.world import *;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000));"
        "print(scenario_wind_at(flat_world(8).fire, Scenario(name='a', wind=Wind(speed_m_s=2, bearing_deg=90)), 0)[0])"
    )
    assert pyrelago(code=code, fresh=True, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "2.0\n"
    assert not list(tmp_path.rglob("*.nbi"))
