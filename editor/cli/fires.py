"""The commands that solve fires with no window: burn, render and export."""

from __future__ import annotations

import json
import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.terminal import (
    IslandOption,
    JsonOption,
    ScenarioOption,
    WorldArgument,
    pair,
    progress_bar,
    warn,
)

if TYPE_CHECKING:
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
    arrival: Annotated[Path | None, typer.Option(metavar="FILE.npy", help="Write the arrival times here.")] = None,
    island: IslandOption = None,
    as_json: JsonOption = False,
) -> None:
    """Solve a fire."""
    from pyrelago.fire import burning
    from pyrelago.world import InputError, open_world
    from pyrelago.world.rasters.writing import write_layer

    if arrival and arrival.suffix.lower() != ".npy":
        raise InputError(f"Cannot write arrival times to {arrival}. End the name with .npy.")
    opened = open_world(world)
    fire = _overridden(_base_scenario(opened, scenario, bool(ignite)), ignite, wind, seed)
    if not fire.ignitions:
        raise InputError(f"Nothing is lit in {world}. Give --ignite X,Z, or a --scenario that has an ignition.")
    target = burning.island_of(opened, fire, island)
    with progress_bar() as progress:
        progress("Loading", 0)
        in_memory = [region.read() for region in target.regions()]
        burning.warm_up()
        started = time.perf_counter()
        result = burning.burn(
            opened, fire, island=target.name, until_s=math.inf if until is None else until, progress=progress
        )
        solve_s = time.perf_counter() - started
    _warn_of_dead_ignitions(opened, fire)
    del in_memory
    if arrival:
        write_layer(result.layer, arrival)
    if as_json:
        area = {"burned_cells": result.burned_cells, "burned_area_m2": result.burned_area_m2}
        print(json.dumps({**area, "solve_seconds": solve_s, "objects": result.objects}))
    else:
        print(f"Burned {result.burned_area_m2:,.0f} m² ({result.burned_cells:,} cells), solved in {solve_s:.3f} s.")
        if result.objects:
            print(f"{len(result.objects):,} of {len(result.story.parts):,} objects caught.")


def render(
    world: WorldArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE.png")],
    scenario: ScenarioOption = None,
    time_s: Annotated[float, typer.Option("--time", metavar="S", help="The moment of the fire to show.")] = 0.0,
    overlay: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="material, flammability, wind, arrival, regions, lod, chunks or ring. Repeatable."
        ),
    ] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    island: IslandOption = None,
    hour: Annotated[float | None, typer.Option(metavar="H", help="The time of day, 0 to 24.")] = None,
) -> None:
    """Draw the viewport's picture, from the scenario's saved view."""
    from PIL import Image

    from pyrelago.editor.render.headless import check_size, picture
    from pyrelago.editor.session.scene import Overlay
    from pyrelago.editor.session.still import still_scene
    from pyrelago.world import InputError, open_world
    from pyrelago.world.errors import explaining_os_errors
    from pyrelago.world.storage.durable import replacing

    if file.suffix.lower() != ".png":
        raise InputError(f"Cannot write a picture to {file}. End the name with .png.")
    offered = [name for name in Overlay if name is not Overlay.DIFFERENCE]  # that needs a pinned fire
    if unknown := set(overlay or ()) - set(offered):
        raise InputError(f"There is no overlay called {min(unknown)!r}. The overlays are {', '.join(offered)}.")
    width, height = map(round, pair(size, "--size", "1280x720", "x"))
    check_size((width, height))
    opened = open_world(world)
    fire = _base_scenario(opened, scenario, lit_by_hand=False)
    with progress_bar() as progress:
        scene = still_scene(opened, fire, time_s, map(Overlay, overlay or ()), island, progress, hour)
        progress("Drawing", 0)
        pixels = picture(scene, (width, height))
    _warn_of_dead_ignitions(opened, fire)
    with explaining_os_errors("write", file), replacing(file) as partial:
        Image.fromarray(pixels).save(partial, "PNG")
    print(f"Wrote {file}.")


def export(
    world: WorldArgument,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER")],
    target: Annotated[str, typer.Option(metavar="NAME", help="plain: files that any engine reads.")] = "plain",
    island: Annotated[str | None, typer.Option(metavar="NAME", help="Only this island.")] = None,
) -> None:
    """Write the level's data for a game."""
    from pyrelago.editor.export.plain import export_plain
    from pyrelago.world import InputError, open_world

    if target != "plain":
        raise InputError(f"There is no target called {target!r} in this version. Give --target plain.")
    with progress_bar() as progress:
        export_plain(open_world(world), folder, island, progress)
    print(f"Wrote {folder / 'level.json'}.")


def _base_scenario(world: World, name: str | None, lit_by_hand: bool) -> Scenario:
    """The one named. Failing that, a calm day for a fire that is lit by hand, or else the world's first."""
    from pyrelago.editor.session.opening import opening_scenario
    from pyrelago.world import Scenario

    if name is not None:
        return world.scenario(name)
    return Scenario(name="calm") if lit_by_hand else opening_scenario(world)


def _overridden(scenario: Scenario, ignite: list[str] | None, wind: str | None, seed: int | None) -> Scenario:
    from pyrelago.world import Ignition, Wind

    if ignite:
        places = [pair(text, "--ignite", "X,Z") for text in ignite]
        scenario = scenario.replace(ignitions=[Ignition.checked(x=x, z=z) for x, z in places])
    if wind is not None:
        speed, bearing = pair(wind, "--wind", "SPEED,BEARING")
        scenario = scenario.replace(
            wind=Wind.checked(speed_m_s=speed, bearing_deg=bearing % 360), wind_keys=(), gusts=0
        )
    return scenario if seed is None else scenario.replace(seed=seed)


def _warn_of_dead_ignitions(world: World, scenario: Scenario) -> None:
    from pyrelago.fire.protection import why_nothing_burns

    for ignition in scenario.ignitions:
        if problem := why_nothing_burns(world, scenario, ignition):
            warn(problem)
