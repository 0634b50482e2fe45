"""Kernels are cached on disk, and a change to anything that they were compiled from is noticed."""

import pytest

from tests.commands import pyrelago

SOURCES = {
    "constants": "FACTOR = 2",
    "helpers": """
from constants import FACTOR
from pyrelago.world.core.jit import inlined

@inlined
def scaled(value):
    return value * FACTOR
""",
    "kernels": """
from helpers import scaled
from pyrelago.world.core.jit import kernel

@kernel
def answer(value):
    return scaled(value)
""",
}
PROGRAM = """
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import kernels
from numba.core.event import install_recorder

with install_recorder("numba:compile") as compiled:
    print(kernels.answer(10), bool(compiled.buffer))
"""


@pytest.fixture
def folder(tmp_path):
    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source)
    return tmp_path


def run(folder):
    """Return the kernel's answer in a new process, and whether it had to be compiled."""
    answer, compiled = pyrelago(folder, code=PROGRAM, NUMBA_CACHE_DIR=str(folder / "cache")).stdout.split()
    return int(answer), compiled == "True"


def test_a_kernel_is_compiled_again_only_when_a_constant_or_a_helper_in_another_file_changes(folder):
    assert run(folder) == (20, True)
    saved = {file: file.stat().st_mtime_ns for file in folder.rglob("*.nbc")}
    assert run(folder) == (20, False)
    assert {file: file.stat().st_mtime_ns for file in folder.rglob("*.nbc")} == saved
    (folder / "constants.py").write_text("FACTOR = 3")
    assert run(folder) == (30, True)
    (folder / "helpers.py").write_text(SOURCES["helpers"].replace("value * FACTOR", "value + FACTOR"))
    assert run(folder) == (13, True)
    assert len(list(folder.rglob("*.nbc"))) == 1
