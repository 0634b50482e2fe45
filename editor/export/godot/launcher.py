"""Finding Godot, and starting an exported project in it."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pyrelago.world.core.errors import InputError, explain_os_errors

LOG_NAME = "godot.log"
_PROGRAM_NAMES = "godot4", "godot", "Godot", "org.godotengine.Godot"


def find_godot(remembered: str = "") -> Path | None:
    """Return the Godot program that `GODOT` names, or else the remembered one, or else one on the PATH.

    A macOS app stands for the program inside it.
    """
    named = os.environ.get("GODOT")
    for name in [named] if named else filter(None, (remembered, *_PROGRAM_NAMES)):
        if found := shutil.which(name) or shutil.which(Path(name) / "Contents/MacOS/Godot"):
            return Path(found)
    if named:
        raise InputError(f"GODOT is set to {named}, which is not a program. Set it to Godot's own file, or unset it.")
    return None


def start_game(godot: Path, project: Path, options: Mapping[str, object], link: str = "") -> subprocess.Popen[bytes]:
    """Start an exported project in Godot, with its output going to a log in the project.

    game/game.gd lists the options, and `link` is the live link's address.
    """
    command = [str(godot), "--path", str(project), "--", *(f"--{name}={value}" for name, value in options.items())]
    environment = os.environ | {"PYRELAGO_LINK": link}  # unlike an argument, it is hidden from other users
    with explain_os_errors("start", godot), (project / LOG_NAME).open("wb") as log:
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT, env=environment
        )
