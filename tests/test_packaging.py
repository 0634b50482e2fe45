"""The wheel, unpacked away from the checkout."""

import re
import shutil
import subprocess
import sys
import zipfile

from pyrelago import fire, world
from pyrelago.editor import checks, export, plugins
from tests.support import ROOT

PACKAGES = ("editor", "fire", "resources", "streaming", "world")


def test_the_wheel_holds_every_file_under_one_name(tmp_path):
    source = tmp_path / "source"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    expected = {f"pyrelago/{path.relative_to(source).as_posix()}" for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == expected


def test_the_manual_names_all_of_the_public_api():
    manual = (ROOT / "docs/python-api.md").read_text(encoding="utf-8")
    names = [name for module in (world, fire, export, checks) for name in module.__all__]
    assert [name for name in names if not re.search(f"`{name}[`(]", manual)] == []


def test_the_manual_names_all_that_a_plugin_imports():
    manual = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    assert [name for name in plugins.__all__ if not re.search(f"`@?{name}[`(.]", manual)] == []
