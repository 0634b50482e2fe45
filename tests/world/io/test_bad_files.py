"""Files that are cut, mutated, or past a limit."""

import re
import subprocess
import sys

import pytest

from pyrelago.world import InputError, open_world, save_world
from tests.commands import pyrelago
from tests.oversized_files import OVERSIZED
from tests.support import ROOT, rough_world

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
CAPPED = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)); "
CAPPED += "from pyrelago.editor.cli import main; main()"


def test_a_cut_or_mutated_file_is_read_or_refused_by_name(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.world.io.mutated_files", tmp_path, "45"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert int(re.search(r"refused (\d+)", done.stdout)[1]) > 400


@pytest.mark.parametrize("name", OVERSIZED)
def test_input_past_a_limit_is_refused_under_a_cap_of_2_gb(tmp_path, name):
    make, message = OVERSIZED[name]
    assert message in pyrelago(*make(tmp_path), code=CAPPED, status=2, OPENBLAS_NUM_THREADS="1").stderr


def test_a_merge_conflict_or_a_link_out_of_the_folder_is_named(tmp_path):
    save_world(rough_world(0, (4, 4)), tmp_path / "world")
    path = tmp_path / "world/world.json"
    (tmp_path / "other.json").write_text(text := path.read_text())
    path.write_text(text.replace("{\n", "{\n<<<<<<< HEAD\n", 1))
    with pytest.raises(InputError, match="merge conflict at line 2"):
        open_world(path)
    path.unlink()
    path.symlink_to(tmp_path / "other.json")
    with pytest.raises(InputError, match="leads out of the world's folder"):
        open_world(path)
