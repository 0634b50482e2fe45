"""What the commands share: common arguments, progress and warnings."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

WorldArgument = Annotated[Path, typer.Argument(metavar="WORLD", help="The world's folder.")]
IslandOption = Annotated[str | None, typer.Option(metavar="NAME", help="Which island, where there are several.")]
ScenarioOption = Annotated[str | None, typer.Option(metavar="NAME", help="The scenario to burn.")]
ViewpointOption = Annotated[str | None, typer.Option(metavar="X,Z", help="Where the player stands.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
RangeOption = Annotated[
    str | None,
    typer.Option(
        "--range",
        metavar="LOW,HIGH",
        help="The values of an image's black and white, or of an elevation file's lowest and highest point.",
    ),
]
RawOption = Annotated[
    str | None,
    typer.Option(
        metavar="WxH:TYPE",
        help="The layout of a headerless file, as 1025x1025:u16le, or with four channels 512x512x4:u8.",
    ),
]
ChannelOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which of a file's channels to read, by name or number.")
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="For heights packed into colours: terrarium or terrain-rgb.")
]
HeightUnitOption = Annotated[
    str | None, typer.Option(metavar="UNIT", help="The unit of a file's heights: m, ft, us-ft, dm, cm, mm or km.")
]
CropOption = Annotated[
    str | None,
    typer.Option(
        metavar="X,Z,WIDTH,DEPTH",
        help="The part of a heightmap to take: metres east and south of its north-west corner, and the size.",
    ),
]
TurnOption = Annotated[
    float | None, typer.Option(metavar="DEGREES", help="Turn the crop's box clockwise about its middle.")
]
SeaLevelOption = Annotated[float | None, typer.Option(metavar="METRES", help="The file's height that becomes 0 m.")]
ShoreOption = Annotated[
    float | None, typer.Option(metavar="METRES", help="Bring every edge down into the sea over this width.")
]
YFromOption = Annotated[
    str | None, typer.Option(metavar="SIDE", help="Where the y in tiles' names counts from: north or south.")
]
OverlapOption = Annotated[
    int | None, typer.Option(metavar="N", help="Samples that tiles have in common: 1 for shared edges, or 0.")
]
OneTileOption = Annotated[bool, typer.Option("--one-tile", help="Read this tile, and not the rest of its set.")]
RunsOption = Annotated[int | None, typer.Option(metavar="N", help="Instead of the scenario's own number of runs.")]
ThreadsOption = Annotated[int | None, typer.Option(metavar="N", help="Instead of one for each core.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


def new_app() -> typer.Typer:
    """Return a Typer app with plain help text, plain tracebacks and no shell completion."""
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def parse_pair(text: str, option: str, form: str, separator: str = ",") -> tuple[float, float]:
    """Parse an option's value as two finite numbers, such as `120,80`, or raise `InputError`."""
    from pyrelago.world.core.errors import InputError

    try:
        first, second = map(float, text.lower().split(separator))
    except ValueError:
        first = second = math.nan
    if not (math.isfinite(first) and math.isfinite(second)):
        raise InputError(f"{option} {text!r} is not two numbers. Write it as {option} {form}.")
    return first, second


def value_range(text: str | None) -> tuple[float, float] | None:
    """Parse the value of `--range`, if it was given."""
    return None if text is None else parse_pair(text, "--range", "LOW,HIGH")


def crop_box(text: str | None) -> tuple[float, ...] | None:
    """Parse the value of `--crop`, if it was given."""
    from pyrelago.world.core.errors import InputError

    try:
        return None if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        raise InputError(f"--crop {text!r} is not four numbers. Write it as --crop X,Z,WIDTH,DEPTH.") from None


def check_options(context: typer.Context, goes_with: Mapping[str, Sequence[str]], chosen: str) -> None:
    """Raise `InputError` for an option that was given and has no use with what was chosen.

    `goes_with` has the choices that each option is for. An option that is not in it goes with any.
    """
    from pyrelago.world.core.errors import InputError

    for parameter in context.command.params:
        option = parameter.opts[0]
        value = context.params.get(parameter.name or "")
        given = value is not None and value is not False and value not in ((), [])
        if given and chosen not in goes_with.get(option, (chosen,)):
            raise InputError(f"{option} goes with {' or '.join(goes_with[option])}, not with {chosen}. Leave it out.")


def warn(message: str) -> None:
    """Print a warning on standard error."""
    print(f"warning: {message}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Yield a progress callback that draws a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda stage, share: bar.update(task, description=stage, completed=share)
