"""What the editor remembers between starts. None of it is part of a world."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QSettings

_RECENT = "recent_worlds"
_LAST = "last_world"
_MOST_RECENT = 10


def user_settings() -> QSettings:
    """Return the user's editor settings."""
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "pyrelago", "pyrelago")


def recent_worlds() -> list[Path]:
    """Return the folders of the worlds that were used lately, the latest first."""
    settings = user_settings()
    names = str(settings.value(_LAST, "")), *str(settings.value(_RECENT, "")).split("\n")
    return [Path(name) for name in dict.fromkeys(names) if name][:_MOST_RECENT]


def note_recent(folder: Path) -> None:
    """Put a world's folder at the top of the recent worlds."""
    settings = user_settings()
    settings.setValue(_RECENT, "\n".join(map(str, recent_worlds())))
    settings.setValue(_LAST, str(folder))
    settings.sync()


def key_for(what: str, folder: Path | None) -> str:
    """Return the settings key of something that is remembered for each world separately."""
    return f"{what}/{hashlib.sha256(os.fsencode(folder or '')).hexdigest()[:16]}"


def remembered_godot() -> str:
    """Return where the designer has said that Godot is, or ""."""
    return str(user_settings().value("godot", ""))


def remember_godot(program: Path) -> None:
    """Keep where Godot is."""
    user_settings().setValue("godot", str(program))
