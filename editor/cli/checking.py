"""The command that checks a world's content and its fire rules."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from pyrelago.editor.cli.runtime import unwinding_on_sigterm
from pyrelago.editor.cli.terminal import (
    JsonOption,
    RunsOption,
    SchedulerOption,
    ThreadsOption,
    WorldArgument,
    progress_bar,
)


def check(
    world: WorldArgument,
    junit: Annotated[Path | None, typer.Option(metavar="FILE.xml", help="Also write a JUnit report.")] = None,
    skip: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help="rule, floating, buried, unsupported, ignition, mesh, file, budget, seam, instance, overlap, or a "
            "plug-in's. Repeatable.",
        ),
    ] = None,
    runs: RunsOption = None,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the validators and the fire rules. The exit status is 1 if any fails."""
    from pyrelago.editor.checks import check_world, reports
    from pyrelago.world import open_world

    opened = open_world(world)
    with ExitStack() as files:
        report = junit and _open_report(junit, files)
        with unwinding_on_sigterm(), progress_bar() as progress:
            results = check_world(
                opened, skip=skip or (), runs=runs, threads=threads, scheduler=scheduler, progress=progress
            )
        if report:
            report.write(reports.as_junit(results, skip or ()))
    print(reports.as_json(results) if as_json else reports.as_text(results, skip or ()))
    if not all(result.passed for result in results):
        raise typer.Exit(1)


def _open_report(file: Path, files: ExitStack) -> BinaryIO:
    """Open a report's file for an atomic write. That comes first, so that a bad path is found before the long work."""
    from pyrelago.world.core.errors import explain_os_errors
    from pyrelago.world.io.atomic_writes import atomic_replacement

    files.enter_context(explain_os_errors("write", file))
    file.parent.mkdir(parents=True, exist_ok=True)
    return files.enter_context(files.enter_context(atomic_replacement(file)).open("wb"))
