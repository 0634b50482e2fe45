"""The commands that solve fires with no window: burn and probe."""

from __future__ import annotations

import json
import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.outputs import file_per_island, write_layers, wrote_message
from pyrelago.editor.cli.terminal import (
    IslandOption,
    JsonOption,
    ScenarioOption,
    ViewpointOption,
    WorldArgument,
    parse_pair,
    progress_bar,
    warn,
)

if TYPE_CHECKING:
    from pyrelago.fire import Burn, Burns
    from pyrelago.world import Scenario, World


def burn(
    world: WorldArgument,
    scenario: ScenarioOption = None,
    ignite: Annotated[
        list[str] | None, typer.Option(metavar="X,Z", help="Light this place, instead of the scenario's. Repeatable.")
    ] = None,
    wind: Annotated[
        str | None,
        typer.Option(metavar="SPEED,BEARING", help="A steady wind: m/s, and where it blows to (90 is east)."),
    ] = None,
    until: Annotated[float | None, typer.Option(metavar="S", help="Stop at this time, not when it is out.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Instead of the scenario's seed.")] = None,
    vary: Annotated[
        bool, typer.Option("--vary", help="Take the wind, ignitions and end of the seed's run, as check does.")
    ] = False,
    arrival: Annotated[Path | None, typer.Option(metavar="FILE.npy", help="Write the arrival times here.")] = None,
    island: IslandOption = None,
    as_json: JsonOption = False,
) -> None:
    """Solve a fire."""
    from pyrelago.fire import Burns
    from pyrelago.fire.risk.variants import scenario_for_seed
    from pyrelago.fire.solver import solve
    from pyrelago.fire.solver.islands import islands_to_burn
    from pyrelago.world import InputError, open_world

    if arrival and arrival.suffix.lower() != ".npy":
        raise InputError(f"Cannot write arrival times to {arrival}. End the name with .npy.")
    opened = open_world(world)
    chosen = _with_options(chosen_scenario(opened, scenario, bool(ignite)), ignite, wind, seed)
    if vary:
        chosen = scenario_for_seed(opened, chosen, chosen.seed)
        until = (chosen.variation.until_s or None) if until is None else until
    if not chosen.ignitions:
        raise InputError(f"Nothing is lit in {world}. Give --ignite X,Z, or a --scenario that has an ignition.")
    islands = islands_to_burn(opened, chosen, island)
    burns: dict[str, Burn] = {}
    solve_s = 0.0
    with progress_bar() as progress:
        for target in islands:
            progress("Loading", 0)
            in_memory = [region.read() for region in target.regions()]
            solve.load_kernels()
            started = time.perf_counter()
            burns[target.name] = solve.burn_island(
                opened, chosen, target, math.inf if until is None else until, progress
            )
            solve_s += time.perf_counter() - started
            del in_memory
    warn_of_failed_ignitions(opened, chosen)
    island_reports = {name: _burn_report(island_burn) for name, island_burn in burns.items()}
    files = file_per_island(arrival, islands) if arrival else []
    write_layers({file: (burns[target.name].layer, target) for file, target in zip(files, islands, strict=False)})
    for name, file in zip(island_reports, files, strict=False):
        island_reports[name]["arrival"] = str(file)
    result = Burns(burns)
    if as_json:
        print(json.dumps({**_burn_report(result), "solve_seconds": solve_s, "islands": island_reports}))
        return
    print(f"Burned {result.burned_area_m2:,.0f} m² ({result.burned_cells:,} cells), solved in {solve_s:.3f} s.")
    if result.objects:
        part_count = sum(len(island_burn.events.parts) for island_burn in burns.values())
        print(f"{len(result.objects):,} of {part_count:,} objects caught.")
    if len(burns) > 1:
        for name, island_burn in burns.items():
            print(f"  {name}: {island_burn.burned_area_m2:,.0f} m² ({island_burn.burned_cells:,} cells)")
    if len(files) > 1:
        print(f"{wrote_message(files, islands)}.")


def _burn_report(result: Burn | Burns) -> dict[str, object]:
    return {"burned_cells": result.burned_cells, "burned_area_m2": result.burned_area_m2, "objects": result.objects}


def probe(
    world: WorldArgument,
    at: Annotated[str, typer.Option(metavar="X,Z", help="The place to ask about.")],
    time_s: Annotated[float, typer.Option("--time", metavar="S", help="The moment of the fire.")],
    to: Annotated[str | None, typer.Option(metavar="X,Z", help="Also give the visibility to this place.")] = None,
    scenario: ScenarioOption = None,
    viewpoint: ViewpointOption = None,
    island: IslandOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell the smoke, detection and heat at a place, at eye level."""
    from pyrelago.fire import Hazards
    from pyrelago.world import InputError, open_world

    here = parse_pair(at, "--at", "X,Z")
    there = None if to is None else parse_pair(to, "--to", "X,Z")
    player = None if viewpoint is None else parse_pair(viewpoint, "--viewpoint", "X,Z")
    opened = open_world(world)
    chosen = chosen_scenario(opened, scenario)
    if not chosen.ignitions:
        raise InputError(f"Nothing is lit in {chosen.name!r}. Give a scenario that has an ignition.")
    warn_of_failed_ignitions(opened, chosen)
    with progress_bar() as progress:
        hazards = Hazards(opened, chosen, island=island, viewpoint=player, progress=progress)
    readings = {
        "smoke": hazards.smoke(here, time_s),
        "detection": hazards.detection(here, time_s),
        "heat": hazards.heat(here, time_s),
    }
    if there:
        readings["visibility"] = hazards.visibility(here, there, time_s)
    if as_json:
        print(json.dumps(readings))
    else:
        for name, value in readings.items():
            print(f"{name.title() + ':':<12}{value:.0%}")


def chosen_scenario(world: World, name: str | None, lit_by_hand: bool = False) -> Scenario:
    """Return the scenario that `--scenario` names.

    With no name, that is a calm day for a fire that is lit by hand, and otherwise the world's first scenario.
    """
    from pyrelago.editor.scene.defaults import initial_scenario
    from pyrelago.world import Scenario

    if name is not None:
        return world.scenario(name)
    if lit_by_hand:
        return Scenario(name="calm")
    if len(world.scenarios) > 1:
        warn(f"No --scenario was given, so this is the first, {world.scenarios[0].name!r}.")
    return initial_scenario(world)


def _with_options(scenario: Scenario, ignite: list[str] | None, wind: str | None, seed: int | None) -> Scenario:
    from pyrelago.world import Ignition, Wind

    if ignite:
        places = [parse_pair(text, "--ignite", "X,Z") for text in ignite]
        scenario = scenario.replace(ignitions=[Ignition.create(x=x, z=z) for x, z in places])
    if wind is not None:
        speed, bearing = parse_pair(wind, "--wind", "SPEED,BEARING")
        scenario = scenario.replace(wind=Wind.create(speed_m_s=speed, bearing_deg=bearing % 360), wind_keys=(), gusts=0)
    return scenario if seed is None else scenario.replace(seed=seed)


def warn_of_failed_ignitions(world: World, scenario: Scenario) -> None:
    """Print a warning for each of a scenario's ignitions that lights nothing."""
    from pyrelago.fire.analysis.protection import explain_failed_ignition

    for ignition in scenario.ignitions:
        if problem := explain_failed_ignition(world, scenario, ignition):
            warn(problem)
