"""The command that draws the viewport's picture, or an animation of it, with no window."""

from __future__ import annotations

import io
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.fires import chosen_scenario, warn_of_failed_ignitions
from pyrelago.editor.cli.outputs import file_per_island, wrote_message
from pyrelago.editor.cli.terminal import (
    IslandOption,
    ScenarioOption,
    ViewpointOption,
    WorldArgument,
    parse_pair,
    progress_bar,
    warn,
)

if TYPE_CHECKING:
    from pyrelago.world.core.arrays import Array
    from pyrelago.world.core.progress import Progress
    from pyrelago.world.model.island import Island

_MAX_ANIMATION_PIXELS = 500_000_000
_MAX_FPS = 50
_MAX_SPEED = 1000
_FORMATS: dict[str, tuple[str, dict[str, int]]] = {
    ".png": ("PNG", {}),
    ".webp": ("WEBP", {"quality": 80}),
    ".gif": ("GIF", {}),
}


def render(
    world: WorldArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE.png", help="With --seconds, also .webp or .gif.")],
    scenario: ScenarioOption = None,
    time_s: Annotated[float, typer.Option("--time", metavar="S", help="The moment of the fire to show.")] = 0.0,
    overlay: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="material, flammability, wind, arrival, regions, lod, chunks, ring, risk, tiers, smoke, scan, "
            "fluid or grid. Repeatable.",
        ),
    ] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    island: IslandOption = None,
    hour: Annotated[float | None, typer.Option(metavar="H", help="The time of day, 0 to 24.")] = None,
    game: Annotated[bool, typer.Option("--game", help="Draw only what the game's rules allow.")] = False,
    marks: Annotated[bool, typer.Option(" /--no-marks", help="Leave out pins, markers, water and guards.")] = True,
    viewpoint: ViewpointOption = None,
    seconds: Annotated[float | None, typer.Option(metavar="S", help="Write an animation this long.")] = None,
    fps: Annotated[int, typer.Option(metavar="N", help="Its frames a second.")] = 20,
    speed: Annotated[float, typer.Option(metavar="N", help="Seconds of the fire in each of its own.")] = 1.0,
) -> None:
    """Draw the viewport's picture, or an animation, from the scenario's saved view."""
    from pyrelago.editor.app.session.still import still_scene, with_fire_frames
    from pyrelago.editor.render.headless import check_picture_size, render_pictures
    from pyrelago.editor.scene.defaults import initial_island
    from pyrelago.editor.scene.selected import ExpandedItems, SelectedMarker
    from pyrelago.fire.solver.islands import lit_islands
    from pyrelago.world import InputError, open_world
    from pyrelago.world.core.progress import track_progress
    from pyrelago.world.io.atomic_writes import write_all_atomically

    if seconds is None and file.suffix.lower() != ".png":
        raise InputError(f"Cannot write a picture to {file}. End the name with .png.")
    if file.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot write an animation to {file}. End the name with .webp, .gif or .png.")
    overlays = _checked_overlays(overlay or ())
    marker = None if viewpoint is None else parse_pair(viewpoint, "--viewpoint", "X,Z")
    width, height = map(round, parse_pair(size, "--size", "1280x720", "x"))
    check_picture_size((width, height))
    count = 1 if seconds is None else _frame_count(seconds, fps, speed, width * height)
    opened = open_world(world)
    chosen = chosen_scenario(opened, scenario)
    lit = lit_islands(opened, chosen)
    islands = [opened.island(island)] if island is not None else (lit or [initial_island(opened, chosen)])
    if marker and not any(target.grid.cell_at(*marker) for target in islands):
        raise InputError(f"The viewpoint {viewpoint} is off the island. Give a place on it.")

    def frames(shown: Island, progress: Progress) -> Iterator[Array]:
        first = still_scene(opened, chosen, time_s, overlays, shown.name, progress, hour)
        first = replace(first, game_view=game, marker=marker if marker and shown.grid.cell_at(*marker) else None)
        if not marks:
            markers = ExpandedItems(frozenset(SelectedMarker(one.name) for one in shown.markers))
            first = replace(first, scenario=chosen.replace(ignitions=(), water=(), guards=()), hidden=markers)
        elapsed_times_s = (frame / fps if frame else 0.0 for frame in track_progress(range(count), "Drawing", progress))
        scenes = (
            replace(
                first,
                time_s=time_s + speed * elapsed_s if elapsed_s else time_s,
                clock_s=elapsed_s,
                streak_s=elapsed_s,
                playback_speed=speed,
            )
            for elapsed_s in elapsed_times_s
        )
        yield from render_pictures(with_fire_frames(opened, scenes), (width, height), warn)

    files = file_per_island(file, islands)
    with progress_bar() as progress:
        write_all_atomically(
            (path, partial(_encode, path, frames(target, progress), fps))
            for path, target in zip(files, islands, strict=True)
        )
    warn_of_failed_ignitions(opened, chosen)
    print(f"{wrote_message(files, islands)}.")


def _checked_overlays(names: Collection[str]) -> Collection[str]:
    from pyrelago.editor.app.session.overlays import registered_overlays
    from pyrelago.world import InputError

    offered = [overlay.id for overlay in registered_overlays() if overlay.title and not overlay.needs_window]
    if unknown := set(names) - set(offered):
        raise InputError(f"There is no overlay called {min(unknown)!r}. The overlays are {', '.join(offered)}.")
    return names


def _frame_count(seconds: float, fps: int, speed: float, pixels: int) -> int:
    from pyrelago.world import InputError

    if not 1 <= fps <= _MAX_FPS:
        raise InputError(f"--fps is {fps}. Give from 1 to {_MAX_FPS}.")
    if not 0 <= speed <= _MAX_SPEED:
        raise InputError(f"--speed is {speed:g}. Give from 0 to {_MAX_SPEED:,}.")
    longest_s = min(10 * _MAX_ANIMATION_PIXELS // (pixels * fps) / 10, 3600)
    if not 0 < seconds <= longest_s:
        raise InputError(f"--seconds is {seconds:g}. At this size and rate, give above 0 and up to {longest_s:g}.")
    return max(round(seconds * fps), 1)


def _encode(file: Path, frames: Iterable[Array], fps: int) -> bytes:
    from PIL import Image

    image_format, options = _FORMATS[file.suffix.lower()]
    first, *rest = map(Image.fromarray, frames)
    animation = {"save_all": True, "append_images": rest, "duration": round(1000 / fps), "loop": 0} if rest else {}
    stream = io.BytesIO()
    first.save(stream, image_format, **options, **animation)
    return stream.getvalue()
