"""Saves world NEW into a copy of OLD repeatedly, failing one step later each time.

It forks for each attempt, which a test process that has Qt and threads in it cannot safely do.
"""

import errno
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from pyrelago.editor.app.session.autosave.recovery import AutosaveOrigin, AutosaveSlot
from pyrelago.world import InputError, open_world, save_world
from pyrelago.world.core.progress import no_progress


def fail_at_step(step, failure, folder):
    """Make one step fail, where each opening, renaming, making or removing of a file in the folder is a step."""
    steps = itertools.count()

    def hook(event, arguments):
        touches_folder = event.startswith(("open", "os.")) and arguments and str(arguments[0]).startswith(str(folder))
        if touches_folder and next(steps) == step:
            if failure == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, "No space left on device")

    sys.addaudithook(hook)
    return steps


def make_save_function(kind, folder):
    """Return a function that saves or autosaves. An autosave's heights are in no file, and its other layers are."""
    if kind == "save":
        return lambda world: save_world(world, folder)
    slot = AutosaveSlot(folder)
    return lambda world: slot.keep(
        world.with_island(world.island().with_values(height=world.island().height.read())),
        AutosaveOrigin(folder=folder.parent),
        no_progress,
    )


def main(failure, old, new, attempts, kind="save"):
    world = open_world(new)
    for step in itertools.count():
        folder = Path(attempts) / f"{step:04}"
        if Path(old).exists():
            shutil.copytree(old, folder)
        if not (child := os.fork()):
            save = make_save_function(kind, folder)
            steps = fail_at_step(step, failure, folder)
            try:
                save(world)
            except InputError as error:
                assert "No space left" in str(error)  # noqa: PT017
            os._exit(0 if next(steps) <= step else 3)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 3, -signal.SIGKILL)
        if status == 0:
            return
