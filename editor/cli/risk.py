"""The command that burns a scenario many times, and maps the risk."""

from __future__ import annotations

import json
import math
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.fires import chosen_scenario, warn_of_failed_ignitions
from pyrelago.editor.cli.outputs import file_per_island, write_layers, wrote_message
from pyrelago.editor.cli.runtime import unwinding_on_sigterm
from pyrelago.editor.cli.terminal import (
    IslandOption,
    JsonOption,
    RunsOption,
    ScenarioOption,
    SchedulerOption,
    ThreadsOption,
    WorldArgument,
    parse_pair,
    progress_bar,
)

if TYPE_CHECKING:
    from pyrelago.fire import Risk, Risks

_MAP_SUFFIXES = ".npy", ".png", ".tif", ".tiff", ".exr"


def risk(
    world: WorldArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Each cell's chance, 0 to 1: .npy, .png, .tif or .exr.")],
    scenario: ScenarioOption = None,
    runs: RunsOption = None,
    soonest: Annotated[Path | None, typer.Option(metavar="FILE.npy", help="Also write the earliest arrivals.")] = None,
    typical: Annotated[Path | None, typer.Option(metavar="FILE.npy", help="Also write the mean arrivals.")] = None,
    wind_range: Annotated[
        str | None, typer.Option(metavar="SPEED,DEGREES", help="How far each run's wind may stray, either way.")
    ] = None,
    ignite_in: Annotated[str | None, typer.Option(metavar="ZONE", help="Light each run at random in a zone.")] = None,
    until: Annotated[float | None, typer.Option(metavar="S", help="Stop each run then; 0 is when it is out.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The first run's seed.")] = None,
    island: IslandOption = None,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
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
    chosen = chosen_scenario(opened, scenario)
    speed_m_s, bearing_deg = (
        (None, None) if wind_range is None else parse_pair(wind_range, "--wind-range", "SPEED,DEGREES")
    )
    overrides = {"speed_range_m_s": speed_m_s, "bearing_range_deg": bearing_deg, "zone": ignite_in, "until_s": until}
    variation = chosen.variation.replace(**{name: value for name, value in overrides.items() if value is not None})
    chosen = chosen.replace(variation=variation, seed=chosen.seed if seed is None else seed)
    started = time.perf_counter()
    with unwinding_on_sigterm(), progress_bar() as progress:
        result = assess_risk(
            opened, chosen, runs=runs, island=island, threads=threads, scheduler=scheduler, progress=progress
        )
    seconds = time.perf_counter() - started
    if variation.zone is None:
        warn_of_failed_ignitions(opened, chosen)
    risks = list(result.islands.values()) if isinstance(result, Risks) else [result]
    islands = [island_risk.island for island_risk in risks]
    maps = {}
    for number, island_risk in enumerate(risks):
        chance = Layer(FLAMMABILITY, island_risk.island.grid).write(island_risk.chance)
        for file, layer in (
            (out, chance),
            (soonest, island_risk.layers["soonest"]),
            (typical, island_risk.layers["typical"]),
        ):
            if file:
                maps[file_per_island(file, islands)[number]] = layer, island_risk.island
    write_layers(maps)
    chance_files = file_per_island(out, islands)
    if as_json:
        island_reports = {
            island_risk.island.name: _risk_report(island_risk) | {"out": str(file)}
            for island_risk, file in zip(risks, chance_files, strict=True)
        }
        report = {"runs": result.runs, "island": islands[0].name, **_risk_report(result)}
        print(json.dumps(report | {"seconds": seconds, "islands": island_reports}))
    else:
        timing = f"from {result.runs:,} runs, in {seconds:.1f} s"
        print(f"{wrote_message(chance_files, islands)} {timing}. A run burns {result.expected_area_m2:,.0f} m².")


def _risk_report(risk: Risk | Risks) -> dict[str, object]:
    """Return a risk's figures for JSON. That has no infinity, so a time that never comes is null."""
    objects = {
        id: {name: None if value == math.inf else value for name, value in asdict(odds).items()}
        for id, odds in risk.objects.items()
    }
    routes = [asdict(route) for route in risk.routes]
    return {"expected_area_m2": risk.expected_area_m2, "objects": objects, "routes": routes}
