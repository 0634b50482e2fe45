"""Running a plug-in's long work, such as an export or a check, and telling its failures from everyone else's."""

import errno
from collections.abc import Callable
from typing import TypeVar

from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError, Progress

T = TypeVar("T")

_DISK_ERRORS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO


class PluginFailedError(InputError):
    """An outside plug-in raised, and has been disabled."""


def run_plugin_work(plugin: Plugin, work: Callable[[Progress], T], progress: Progress) -> T:
    """Return `work(progress)`. If an outside plug-in's work raises, disable it and raise `PluginFailedError`.

    Errors that are no bug of the plug-in's pass through: bad input, a full or failing disk, a lack of memory, and
    whatever `progress` raises to stop the work. So do all of Pyrelago's own, so that they get a crash report.
    """
    if plugin.is_built_in:
        return work(progress)
    raised_by_progress: list[BaseException] = []

    def watched_progress(stage: str, share: float) -> None:
        try:
            progress(stage, share)
        except BaseException as error:
            raised_by_progress.append(error)
            raise

    try:
        return work(watched_progress)
    except (InputError, CancelledError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if error in raised_by_progress or (isinstance(error, OSError) and error.errno in _DISK_ERRORS):
            raise
        plugin_registry().disable(plugin, error)
        raise PluginFailedError(plugin.error_message) from error
