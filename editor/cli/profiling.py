"""The command that measures what a world costs to stream and draw, and what a fire costs to show."""

import json
from typing import Annotated, Any

import typer

from pyrelago.editor.cli.runtime import favour_main_thread
from pyrelago.editor.cli.terminal import JsonOption, WorldArgument, parse_pair, progress_bar, warn

_MAX_DURATION_S = 600
_MAX_TIME_S = 1_000_000


def profile(
    world: WorldArgument,
    tour: Annotated[bool, typer.Option("--tour", help="Fly over every island.")] = False,
    laps: Annotated[int, typer.Option(metavar="N", help="How many times round.")] = 2,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Move through this scenario's fire.")] = None,
    time_s: Annotated[
        float | None, typer.Option("--time", metavar="S", help="From this moment, not the busiest.")
    ] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="For this long, at 60 frames a second.")] = 10.0,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    as_json: JsonOption = False,
) -> None:
    """Measure the cost of streaming and drawing a world, or of showing a fire."""
    from pyrelago.editor.render.headless import check_picture_size, gl_context
    from pyrelago.fire.solver.islands import lit_islands
    from pyrelago.world import InputError, open_world

    if tour == (scenario is not None):
        raise InputError("Say what to measure: --tour flies over every island. Or else --scenario NAME plays a fire.")
    if laps < 1:
        raise InputError(f"--laps is {laps}. Give 1 or more.")
    if not 0 < seconds <= _MAX_DURATION_S:
        raise InputError(f"--seconds is {seconds:g}. Give above 0 and up to {_MAX_DURATION_S}.")
    if time_s is not None and not 0 <= time_s <= _MAX_TIME_S:
        raise InputError(f"--time is {time_s:g}. Give from 0 to {_MAX_TIME_S:,}.")
    width, height = map(round, parse_pair(size, "--size", "1280x720", "x"))
    check_picture_size((width, height))
    favour_main_thread()
    opened = open_world(world)
    chosen = None if scenario is None else opened.scenario(scenario)
    if chosen and not lit_islands(opened, chosen):
        raise InputError(f"Nothing is lit in {chosen.name!r}. Give a scenario that has an ignition.")
    with gl_context(), progress_bar() as progress:
        from pyrelago.editor.profiler.playthrough import profile_each_island
        from pyrelago.editor.profiler.tour import profile_tour

        if chosen:
            island_reports = profile_each_island(opened, chosen, time_s, seconds, (width, height), progress)
            costliest = max(
                island_reports,
                key=lambda name: (island_reports[name]["particles_max"], island_reports[name]["fires_max"]),
            )
            report = {**island_reports[costliest], "island": costliest, "islands": island_reports}
        else:
            report = profile_tour(opened, laps, (width, height), progress)
            island_reports = {"": report}
    for message in dict.fromkeys(
        message for island_report in island_reports.values() for message in island_report["damaged_files"]
    ):
        warn(message)
    if as_json:
        print(json.dumps(report))
        return
    for name, island_report in island_reports.items():
        where = f"{name}: " if len(island_reports) > 1 else ""
        size = f"{width} × {height}, drawn at a scale of {island_report['render_scale']:g}"
        print(f"{where}{island_report['frames']:,} frames at {size}, on {island_report['renderer']}")
        _print_costs(island_report)


def _print_costs(report: dict[str, Any]) -> None:
    for title, key, unit, note in (
        ("Frame", "frame_ms", "ms", ""),
        ("Main thread", "update_ms", "ms", ", without the driver's drawing"),
        ("Textures", "texture_upload_ms", "ms", " of a frame"),
        ("Travel", "travel_s", "s", ""),
    ):
        if key in report:
            median, high, worst = (f"{value:.2f} {unit}" for value in report[key].values())
            print(f"{title + ':':<13}median {median}, 99th percentile {high}, worst {worst}{note}")
    print(f"Draws:       at most {report['draw_calls_max']} a frame")
    print(f"GPU memory:  at most {report['gpu_mb_max']:,.0f} MB, with {report['leaked_gpu_objects']} objects leaked")
    if "ram_mb_by_lap" in report:
        print(f"Peak memory: {', '.join(f'{peak:,.0f} MB' for peak in report['ram_mb_by_lap'])}, lap by lap")
    else:
        _print_fire_costs(report)


def _print_fire_costs(report: dict[str, Any]) -> None:
    from pyrelago.editor.scene.formatting import describe_overrun
    from pyrelago.fire.presentation.budget.costs import BudgetOverrun

    for line in (
        "Allocations: {gpu_allocations} on the GPU after the warm-up",
        "Fires:       {fires_min:,} to {fires_max:,} from {from_s:g} s on, at most {draws_per_fire:g} draws each",
        "Pool:        at most {pool_in_use_max} systems in use; {pool_steals:,} stolen",
        "Particles:   at most {particles_max:,}, and {lights_max} lights",
        "Signals:     {signals_per_s:,.0f} a second, against {signals_per_s_unthrottled:,.0f} unthrottled",
    ):
        print(line.format(**report))
    print(f"Over budget: {', '.join(report['over_budget_on_the_way']) or 'nothing'}, on this walk")
    print(
        "For a player who stays at x {:g}, z {:g}, the whole fire is".format(*report["viewpoint"]),
        "over budget:" if report["over_budget"] else "in budget.",
    )
    for overrun in report["over_budget"]:
        print(f"  {describe_overrun(BudgetOverrun(**overrun))}")
