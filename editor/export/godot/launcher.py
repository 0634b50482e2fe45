"""Starting an exported project in Godot."""

import os
import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.io.godot.program import find_godot

__all__ = ["LOG_NAME", "find_godot", "start_game", "why_stopped"]
LOG_NAME = "godot.log"
_OLDEST_VERSION = 4, 6
_BANNER_BYTES = 4096


def start_game(
    godot: Path, project: Path, log_path: Path, options: Mapping[str, object], link: str = ""
) -> subprocess.Popen[bytes]:
    """Start an exported project in Godot, with its output going to a log.

    game/game.gd lists the options, and `link` is the live link's address.
    """
    command = [str(godot), "--path", str(project), "--", *(f"--{name}={value}" for name, value in options.items())]
    environment = os.environ | {"PYRELAGO_LINK": link}  # unlike an argument, it is hidden from other users
    with explain_os_errors("write", log_path):
        log_path.parent.mkdir(parents=True, exist_ok=True)
        log = log_path.open("wb")
    with explain_os_errors("start", godot), log:
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT, env=environment
        )


def why_stopped(status: int, log_path: Path) -> str:
    """Return what to tell of a game that has failed. Godot's version is blamed only if its log shows an old one."""
    banner = None
    with suppress(OSError), log_path.open("rb") as log:
        banner = re.search(rb"Godot Engine v(\d+)\.(\d+)", log.read(_BANNER_BYTES))
    text = f"Godot stopped with status {status}."
    if banner and (version := (int(banner[1]), int(banner[2]))) < _OLDEST_VERSION:
        text += f" It is version {version[0]}.{version[1]}, and must be 4.6 or later."
    else:
        text += " The game crashed, or something else ended it."
    return f"{text} Its log is {log_path}."
