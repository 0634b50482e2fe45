"""The commands that open the window."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Annotated

import typer

from pyrelago.editor.cli.runtime import startup_without_gc
from pyrelago.editor.cli.terminal import WorldArgument

_HEADLESS_ADVICE = "`pyrelago render` draws a picture and `pyrelago burn` solves a fire without one."


def start(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """A level editor for open worlds that burn. With no command, it opens the last world, or the demo."""
    if version:
        print(f"pyrelago {installed_version('pyrelago')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        with startup_without_gc() as started:
            _run_editor(None, started)


def open_editor(world: WorldArgument) -> None:
    """Open a world in the editor."""
    with startup_without_gc() as started:
        _run_editor(world, started)


def _run_editor(folder: Path | None, started: Callable[[], None]) -> None:
    import pyrelago.fire  # noqa: F401  PySide reads the source of every module that is imported after it
    from pyrelago.world import InputError, open_world
    from pyrelago.world.storage.files.text_file import MergeNeededError

    if folder:
        with suppress(MergeNeededError):  # the window settles that
            open_world(folder)  # a bad folder is reported here, before there is a window
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(f"The editor needs a display, and DISPLAY is not set. {_HEADLESS_ADVICE}")
    try:
        from pyrelago.editor.app.window.application import run
    except ImportError as error:
        raise InputError(f"The editor cannot load ({error}). Install what the README lists under Install.") from error
    run(folder, advice=_HEADLESS_ADVICE, started=started)
