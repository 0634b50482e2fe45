"""Finding Godot on this machine, and running it with no window."""

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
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


def run_godot(
    command: Sequence[Path | str], variables: Mapping[str, str], poll: Callable[[], object], interval_s: float
) -> int:
    """Return a command's exit status. It has some more environment variables, and is ended if `poll` raises."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **variables},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            while True:
                poll()
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(interval_s)
        finally:
            process.kill()
