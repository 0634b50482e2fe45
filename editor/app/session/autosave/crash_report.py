"""Writing a report about an unexpected error."""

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
_REPORTED_EDITS = 20


def error_signature(error: BaseException) -> tuple[object, ...]:
    """Return an error's type, file and line, which are the same each time that one bug strikes."""
    return type(error), *((frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)[-1:])


def write_report(error: BaseException, document: Document, facts: Mapping[str, object]) -> Path:
    """Write a crash report into a new folder, and return that folder, where the world's copy goes too."""
    versions = {name: version(name) for name in _PACKAGES} | {
        "Python": platform.python_version(),
        "System": platform.platform(),
    }
    steps = ", ".join(step.label for step in list(document.history.done)[-_REPORTED_EDITS:])
    lines = [
        f"{name}: {value}"
        for name, value in {**versions, **facts, "World": document.folder, "Last edits": steps}.items()
    ]
    folder = state_folder("rescue") / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
    with explain_os_errors("write to", folder):
        folder.mkdir(parents=True)
        text = "".join(traceback.format_exception(error)) + "\n" + "\n".join(lines) + "\n"
        (folder / REPORT_NAME).write_text(text, encoding="utf-8", errors="backslashreplace")
    return folder
