"""Telling whether Godot has imported a project's images and models as they are now, and having it do so."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.godot.program import run_godot

IMPORTED_FILE = re.compile(rb'^path(?:\.\w+)?="res://([^"\n]+)"', re.MULTILINE)
"""Finds, in an `.import` file, what Godot has made of its source."""
_STAGE = "Godot is importing the game's files"
_POLL_S = 0.25


def project_files(project: Path, suffix: str) -> Iterator[Path]:
    """Yield a project's files with a suffix, from the folders that Godot looks in."""
    for parent, folders, names in os.walk(project):
        if ".gdignore" in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if name.endswith(suffix))


def awaits_import(project: Path, settings: Path) -> bool:
    """Return whether what Godot makes of a file, given its `.import` file, is missing or of an earlier version."""
    source = settings.with_suffix("")
    made = [project / name.decode(errors="replace") for name in IMPORTED_FILE.findall(settings.read_bytes())]
    if not (made and source.is_file()):
        return False
    if not all(file.is_file() for file in made):
        return True
    record = made[0].with_name(re.sub(r"(-[0-9a-f]{32})\.[\w.]+$", r"\1.md5", made[0].name))
    if record.suffix != ".md5" or not record.is_file() or source.stat().st_mtime_ns < record.stat().st_mtime_ns:
        return False
    with source.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest().encode() not in record.read_bytes()


def import_project(godot: Path, project: Path, log: Path, progress: Progress) -> bool:
    """Have Godot import a project, if it never has or if files await that. Return whether none awaits it now."""
    with explain_os_errors("import", project):
        waiting = []
        for settings in project_files(project, ".import"):
            progress("Looking at the game's files", 0)
            if awaits_import(project, settings):
                waiting.append(settings)
        if not waiting and (project / ".godot/global_script_class_cache.cfg").is_file():
            return True
        total = len(waiting)

        def poll() -> None:
            while waiting and not awaits_import(project, waiting[-1]):
                waiting.pop()
            progress(_STAGE, 1 - len(waiting) / total if total else 0)

        log.parent.mkdir(parents=True, exist_ok=True)
        run_godot([godot, "--headless", "--path", project, "--log-file", log, "--import"], {}, poll, _POLL_S)
        return not any(awaits_import(project, settings) for settings in waiting)
