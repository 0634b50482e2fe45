"""What the editor remembers between starts. None of it is part of a world."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QSettings

_RECENT = "recent_worlds"
_LAST = "last_world"
_MOST_RECENT = 10


def user_settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "pyrelago", "pyrelago")


def recent_worlds() -> list[Path]:
    """The last comes first."""
    settings = user_settings()
    names = str(settings.value(_LAST, "")), *str(settings.value(_RECENT, "")).split("\n")
    return [Path(name) for name in dict.fromkeys(names) if name][:_MOST_RECENT]


def note_recent(folder: Path) -> None:
    settings = user_settings()
    settings.setValue(_RECENT, "\n".join(map(str, recent_worlds())))
    settings.setValue(_LAST, str(folder))
    settings.sync()


def key_for(what: str, folder: Path | None) -> str:
    """Of a setting that each world has for itself."""
    return f"{what}/{hashlib.sha256(os.fsencode(folder or '')).hexdigest()[:16]}"
