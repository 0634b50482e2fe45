"""The command that measures what a world costs to stream and draw."""

import json
from typing import Annotated

import typer

from pyrelago.editor.cli.runtime import favour_the_main_thread
from pyrelago.editor.cli.terminal import JsonOption, WorldArgument, pair, progress_bar, warn


def profile(
    world: WorldArgument,
    tour: Annotated[bool, typer.Option("--tour", help="Fly over every island.")] = False,
    laps: Annotated[int, typer.Option(metavar="N", help="How many times round.")] = 2,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    as_json: JsonOption = False,
) -> None:
    """Measure the cost of streaming and drawing a world."""
    from pyrelago.editor.render.headless import check_size, gl_context
    from pyrelago.world import InputError, open_world

    if not tour:
        raise InputError("Say what to measure: --tour flies over every island.")
    if laps < 1:
        raise InputError(f"--laps is {laps}. Give 1 or more.")
    width, height = map(round, pair(size, "--size", "1280x720", "x"))
    check_size((width, height))
    favour_the_main_thread()
    opened = open_world(world)
    with gl_context(), progress_bar() as progress:
        from pyrelago.editor.render.tour import tour as fly

        report = fly(opened, laps, (width, height), progress)
    for fault in report["damaged_files"]:
        warn(fault)
    if as_json:
        print(json.dumps(report))
        return
    print(f"{report['frames']:,} frames at {width} × {height} on {report['renderer']}")
    for title, key, unit in (
        ("Main thread", "update_ms", "ms"),
        ("Frame", "frame_ms", "ms"),
        ("Travel", "travel_s", "s"),
    ):
        median, high, worst = (f"{value:.2f} {unit}" for value in report[key].values())
        print(f"{title + ':':<13}median {median}, 99th percentile {high}, worst {worst}")
    print(f"Draws:       at most {report['draw_calls_max']} a frame")
    print(f"GPU memory:  at most {report['gpu_mb_max']:,.0f} MB, with {report['leaked_gpu_objects']} objects leaked")
    print(f"Peak memory: {', '.join(f'{peak:,.0f} MB' for peak in report['ram_mb_by_lap'])}, lap by lap")
