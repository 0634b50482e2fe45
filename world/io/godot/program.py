"""Finding Godot on this machine."""

import os
import shutil
from pathlib import Path

from pyrelago.world.core.errors import InputError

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
