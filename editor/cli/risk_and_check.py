"""The commands that burn a scenario many times: risk and check."""

from __future__ import annotations

import json
import math
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from pyrelago.editor.cli.fires import chosen_scenario, warn_of_failed_ignitions
from pyrelago.editor.cli.outputs import file_per_island, write_layers, wrote_message
from pyrelago.editor.cli.terminal import (
    IslandOption,
    JsonOption,
    ScenarioOption,
    WorldArgument,
    parse_pair,
    progress_bar,
)

if TYPE_CHECKING:
    from pyrelago.fire import Risk, Risks

_RunsOption = Annotated[int | None, typer.Option(metavar="N", help="Instead of the scenario's own number of runs.")]
_ThreadsOption = Annotated[int | None, typer.Option(metavar="N", help="Instead of one for each core.")]
_SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
_MAP_SUFFIXES = ".npy", ".png", ".tif", ".tiff", ".exr"


def risk(
    world: WorldArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Each cell's chance, 0 to 1: .npy, .png, .tif or .exr.")],
    scenario: ScenarioOption = None,
    runs: _RunsOption = None,
    soonest: Annotated[Path | None, typer.Option(metavar="FILE.npy", help="Also write the earliest arrivals.")] = None,
    typical: Annotated[Path | None, typer.Option(metavar="FILE.npy", help="Also write the mean arrivals.")] = None,
    wind_range: Annotated[
        str | None, typer.Option(metavar="SPEED,DEGREES", help="How far each run's wind may stray, either way.")
    ] = None,
    ignite_in: Annotated[str | None, typer.Option(metavar="ZONE", help="Light each run at random in a zone.")] = None,
    until: Annotated[float | None, typer.Option(metavar="S", help="Stop each run then; 0 is when it is out.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The first run's seed.")] = None,
    island: IslandOption = None,
    threads: _ThreadsOption = None,
    scheduler: _SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Burn a scenario many times, and write the chance that each cell burns."""
    from pyrelago.fire import Risks, assess_risk
    from pyrelago.world import InputError, open_world
    from pyrelago.world.core.layer import FLAMMABILITY, Layer

    for file, suffixes in ((out, _MAP_SUFFIXES), (soonest, (".npy",)), (typical, (".npy",))):
        if file and file.suffix.lower() not in suffixes:
            raise InputError(f"Cannot write a map to {file}. End the name with {' or '.join(suffixes)}.")
        if file and not file.absolute().parent.is_dir():
            raise InputError(f"Cannot write a map to {file}, since {file.parent} is not a folder. Make it first.")
    files = [file.resolve() for file in (out, soonest, typical) if file]
    if len(set(files)) < len(files):
        raise InputError("Two of --out, --soonest and --typical name the same file. Give each its own.")
    opened = open_world(world)
    fire = chosen_scenario(opened, scenario)
    speed_m_s, bearing_deg = (
        (None, None) if wind_range is None else parse_pair(wind_range, "--wind-range", "SPEED,DEGREES")
    )
    asked = {"speed_range_m_s": speed_m_s, "bearing_range_deg": bearing_deg, "zone": ignite_in, "until_s": until}
    variation = fire.variation.replace(**{name: value for name, value in asked.items() if value is not None})
    fire = fire.replace(variation=variation, seed=fire.seed if seed is None else seed)
    started = time.perf_counter()
    with _tidy_if_stopped(), progress_bar() as progress:
        found = assess_risk(
            opened, fire, runs=runs, island=island, threads=threads, scheduler=scheduler, progress=progress
        )
    seconds = time.perf_counter() - started
    if variation.zone is None:
        warn_of_failed_ignitions(opened, fire)
    risks = list(found.islands.values()) if isinstance(found, Risks) else [found]
    islands = [one.island for one in risks]
    maps = {}
    for number, one in enumerate(risks):
        chance = Layer(FLAMMABILITY, one.island.grid).write(one.chance)
        for file, layer in ((out, chance), (soonest, one.layers["soonest"]), (typical, one.layers["typical"])):
            if file:
                maps[file_per_island(file, islands)[number]] = layer, one.island
    write_layers(maps)
    outs = file_per_island(out, islands)
    if as_json:
        each = {one.island.name: _described(one) | {"out": str(file)} for one, file in zip(risks, outs, strict=True)}
        whole = {"runs": found.runs, "island": islands[0].name, **_described(found)}
        print(json.dumps(whole | {"seconds": seconds, "islands": each}))
    else:
        runs_took = f"from {found.runs:,} runs, in {seconds:.1f} s"
        print(f"{wrote_message(outs, islands)} {runs_took}. A run burns {found.expected_area_m2:,.0f} m².")


def check(
    world: WorldArgument,
    junit: Annotated[Path | None, typer.Option(metavar="FILE.xml", help="Also write a JUnit report.")] = None,
    skip: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help="rule, floating, buried, unsupported, ignition, mesh, file, budget, or a plug-in's. Repeatable.",
        ),
    ] = None,
    runs: _RunsOption = None,
    threads: _ThreadsOption = None,
    scheduler: _SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the validators and the fire rules. The exit status is 1 if any fails."""
    from pyrelago.editor.checks import check_world, reports
    from pyrelago.world import open_world

    opened = open_world(world)
    with ExitStack() as files:
        report = junit and _opened(junit, files)
        with _tidy_if_stopped(), progress_bar() as progress:
            results = check_world(
                opened, skip=skip or (), runs=runs, threads=threads, scheduler=scheduler, progress=progress
            )
        if report:
            report.write(reports.as_junit(results, skip or ()))
    print(reports.as_json(results) if as_json else reports.as_text(results, skip or ()))
    if not all(result.passed for result in results):
        raise typer.Exit(1)


def _opened(file: Path, files: ExitStack) -> BinaryIO:
    """First, so that a bad path is found before the long work."""
    from pyrelago.world.core.errors import explain_os_errors
    from pyrelago.world.io.atomic_writes import atomic_replacement

    files.enter_context(explain_os_errors("write", file))
    file.parent.mkdir(parents=True, exist_ok=True)
    return files.enter_context(files.enter_context(atomic_replacement(file)).open("wb"))


def _described(risk: Risk | Risks) -> dict[str, object]:
    """JSON has no infinity, so a time that never comes is null."""
    objects = {
        id: {name: None if value == math.inf else value for name, value in asdict(odds).items()}
        for id, odds in risk.objects.items()
    }
    routes = [asdict(route) for route in risk.routes]
    return {"expected_area_m2": risk.expected_area_m2, "objects": objects, "routes": routes}


@contextmanager
def _tidy_if_stopped() -> Iterator[None]:
    """CI ends a job with SIGTERM. Unless that unwinds, a cluster keeps the island that it was sent."""
    before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
