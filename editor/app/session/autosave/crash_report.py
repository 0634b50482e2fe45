"""After an error that nobody expected: a report of it, and a copy of the world."""

import platform
import traceback
from collections.abc import Mapping
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from pyrelago.editor.app.session.autosave.recovery import state_folder
from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.model.document import Document

REPORT_NAME = "report.txt"
WORLD_NAME = "world"
_PACKAGES = "pyrelago", "PySide6-Essentials", "vispy", "numpy", "numba"
_STEPS = 20


def place_of(error: BaseException) -> tuple[object, ...]:
    """The same for each time that one fault strikes."""
    return type(error), *((frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)[-1:])


def write_report(error: BaseException, document: Document, facts: Mapping[str, object]) -> Path:
    """Returns the new folder that it is in, where the world's copy is to go too."""
    known = {name: version(name) for name in _PACKAGES} | {
        "Python": platform.python_version(),
        "System": platform.platform(),
    }
    steps = ", ".join(step.label for step in list(document.history.done)[-_STEPS:])
    lines = [
        f"{name}: {value}" for name, value in {**known, **facts, "World": document.folder, "Last edits": steps}.items()
    ]
    folder = state_folder("rescue") / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
    with explain_os_errors("write to", folder):
        folder.mkdir(parents=True)
        text = "".join(traceback.format_exception(error)) + "\n" + "\n".join(lines) + "\n"
        (folder / REPORT_NAME).write_text(text, encoding="utf-8", errors="backslashreplace")
    return folder
