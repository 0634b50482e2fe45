"""Running an outside plug-in's check, so that nothing it raises or returns can stop the other checks."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from pyrelago.editor.checks.check import Check, CheckJob
from pyrelago.editor.checks.results import Fix, Result
from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.plugin_work import PluginFailedError, run_plugin_work
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World

_TEXT_FIELDS = "subject", "message"
_OPTIONAL_TEXT_FIELDS = "island", "scenario"


def run_outside_check(
    plugin: Plugin, check: Check, find: Callable[[CheckJob], Iterable[Result]], job: CheckJob, kind: str, subject: str
) -> list[Result]:
    """Return the results of one of a check's functions, which is about `subject`.

    If it raises, its plug-in is disabled, and there is one failing result, of the given kind, that names the plug-in.
    """

    def work(progress: Progress) -> list[Result]:
        return [_sanitised(plugin, check, result) for result in find(replace(job, progress=progress)) or ()]

    def find_or_report() -> list[Result]:
        try:
            return run_plugin_work(plugin, work, job.progress)
        except PluginFailedError as error:
            return [Result(kind, plugin.name, str(error))]

    return job.attempt(kind, subject, find_or_report) if plugin.is_enabled else []


def _sanitised(plugin: Plugin, check: Check, result: object) -> Result:
    """Return a result that every report can hold, without the fields that only rules have, or raise `TypeError`."""
    if not isinstance(result, Result):
        raise TypeError(f"The check {check.id} gave {result!r:.60}, which is not a Result.")
    if result.kind not in check.kinds:
        raise TypeError(f"The check {check.id} gave the kind {result.kind!r}, which is not among its kinds.")
    for name in (*_TEXT_FIELDS, *_OPTIONAL_TEXT_FIELDS):
        value = getattr(result, name)
        if not (isinstance(value, str) or (value is None and name in _OPTIONAL_TEXT_FIELDS)):
            raise TypeError(f"The check {check.id} gave a result whose {name} is not a string.")
    place = None
    if result.place is not None:
        x, z = result.place
        place = float(x), float(z)
    fix = result.fix and Fix(str(result.fix.label), partial(_apply_fix, plugin, result.fix.apply))
    return Result(
        result.kind, result.subject, result.message, bool(result.passed), result.island, place, result.scenario, fix=fix
    )


def _apply_fix(plugin: Plugin, apply: Callable[[World], World], world: World) -> World:
    def work(progress: Progress) -> World:
        fixed = apply(world)
        if not isinstance(fixed, World):
            raise TypeError(f"A fix gave {fixed!r:.60}, which is not a World.")
        return fixed

    return run_plugin_work(plugin, work, no_progress)
