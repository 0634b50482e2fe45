"""Run as a script: saves world NEW into a copy of OLD again and again, harming the process one step later each time.

It forks for each try, which a test process that has Qt and threads in it cannot safely do.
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


def harm_at(step, harm, folder):
    """Count every opening, renaming, making and removing of a file in the folder."""
    steps = itertools.count()

    def hook(event, arguments):
        touches_folder = event.startswith(("open", "os.")) and arguments and str(arguments[0]).startswith(str(folder))
        if touches_folder and next(steps) == step:
            if harm == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, "No space left on device")

    sys.addaudithook(hook)
    return steps


def saver(how, folder):
    """An autosave is of a world whose heights are in no file, and whose other layers are."""
    if how == "save":
        return lambda world: save_world(world, folder)
    slot = AutosaveSlot(folder)
    return lambda world: slot.keep(
        world.with_island(world.island().with_values(height=world.island().height.read())),
        AutosaveOrigin(folder=folder.parent),
        no_progress,
    )


def main(harm, old, new, tries, how="save"):
    for step in itertools.count():
        folder = Path(tries) / f"{step:04}"
        if Path(old).exists():
            shutil.copytree(old, folder)
        if not (child := os.fork()):
            world = open_world(new)
            save = saver(how, folder)
            steps = harm_at(step, harm, folder)
            try:
                save(world)
            except InputError as error:
                assert "No space left" in str(error)  # noqa: PT017
            os._exit(0 if next(steps) <= step else 3)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 3, -signal.SIGKILL)
        if status == 0:
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
