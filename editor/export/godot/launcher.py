"""Starting an exported project in Godot."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.io.godot.program import find_godot

__all__ = ["LOG_NAME", "find_godot", "start_game"]
LOG_NAME = "godot.log"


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
