"""The commands that move layers, tables and meshes in and out of a world."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.terminal import (
    IslandOption,
    RangeOption,
    RawOption,
    WorldArgument,
    progress_bar,
    value_range,
    warn,
)

if TYPE_CHECKING:
    from pyrelago.world import World

_LAYERS, _MESHES = ("height", "material", "flammability", "wind"), ("plant", "prop", "building")
_GOES_WITH = {
    "--island": (*_LAYERS, "placements"),
    "--range": _LAYERS,
    "--raw": _LAYERS,
    "--legend": ("material",),
    "--green": ("wind",),
    **dict.fromkeys(("--name", "--height", "--burns", "--z-up"), _MESHES),
}
_OUT = "height, material, flammability or wind; palette or placements, as CSV"
FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]


def import_(
    context: typer.Context,
    world: WorldArgument,
    layer: Annotated[str, typer.Argument(metavar="LAYER", help=f"{_OUT}; plant, prop or building, as a mesh.")],
    file: FileArgument,
    island: IslandOption = None,
    range_: RangeOption = None,
    raw: RawOption = None,
    legend: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=MATERIAL", help="What a channel (red=rock) or a colour (#ff0000=rock) stands for."),
    ] = None,
    green: Annotated[
        str | None, typer.Option(metavar="WAY", help="Where a flow map's green points: south or north.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="For a mesh, in place of its file's.")
    ] = None,
    height: Annotated[float | None, typer.Option(metavar="METRES", help="Scale a mesh to this.")] = None,
    burns: Annotated[
        float | None, typer.Option(metavar="SHARE", help="How readily a mesh catches, from 0 to 1.")
    ] = None,
    z_up: Annotated[bool, typer.Option("--z-up", help="The mesh has z up, and not y.")] = False,
) -> None:
    """Replace a layer with a file's values, resampled to fit; or add a table's rows, or a mesh."""
    from pyrelago.world import (
        InputError,
        import_layer,
        import_model,
        import_palette,
        import_placements,
        open_world,
        save_world,
    )
    from pyrelago.world.storage.locks import sole_changer

    context.with_resource(sole_changer(world))
    opened = open_world(world)
    _check_kind(layer, (*_LAYERS, "palette", "placements", *_MESHES))
    given = island, range_, raw, legend or None, green, name, height, burns, z_up or None
    for (option, allowed), value in zip(_GOES_WITH.items(), given, strict=True):
        if value is not None and layer not in allowed:
            raise InputError(f"{option} goes with {' or '.join(allowed)}, not with {layer}. Leave it out.")
    _say_which(opened, layer, island)
    with progress_bar() as progress:
        progress("Reading", 0)
        if layer in _MESHES:
            edited = import_model(
                opened, layer, file, name=name, height_m=height, burns=burns, z_up=z_up, warn=warn, progress=progress
            )
        elif layer == "palette":
            edited = import_palette(opened, file, warn=warn)
        elif layer == "placements":
            edited = import_placements(opened, file, island=island, warn=warn, progress=progress)
        else:
            edited = import_layer(
                opened,
                layer,
                file,
                island=island,
                value_range=value_range(range_),
                raw=raw,
                legend=_legend(legend or []),
                green=green or "south",
                warn=warn,
            )
        save_world(edited, world, progress)
    print(f"Replaced {layer} in {world}." if layer in _LAYERS else f"Imported the {layer} into {world}.")


def extract(
    world: WorldArgument,
    layer: Annotated[str, typer.Argument(metavar="LAYER", help=f"{_OUT}.")],
    file: FileArgument,
    island: IslandOption = None,
) -> None:
    """Write a layer in the format that the file's extension names, or a table."""
    from pyrelago.world import exchange, open_world

    opened = open_world(world)
    _check_kind(layer, (*_LAYERS, *exchange.TABLES))
    _say_which(opened, layer, island)
    options = exchange.extract(opened, layer, file, island=island)
    print(f"Wrote {file}." + (f" To import it again, give {' '.join(options)}" if options else ""))


def _check_kind(kind: str, known: tuple[str, ...]) -> None:
    from pyrelago.world import InputError

    if kind not in known:
        layers, others = ", ".join(_LAYERS), ", ".join(known[len(_LAYERS) :])
        raise InputError(f"There is no layer called {kind!r}. The layers are {layers}. You can also give {others}.")


def _legend(entries: list[str]) -> dict[str, str]:
    from pyrelago.world import InputError

    if strays := [entry for entry in entries if "=" not in entry]:
        raise InputError(f"--legend {strays[0]!r} is not KEY=MATERIAL. Write it as --legend red=rock, once for each.")
    return dict(entry.split("=", 1) for entry in entries)


def _say_which(world: World, kind: str, island: str | None) -> None:
    if island is None and len(world.islands) > 1 and kind in _GOES_WITH["--island"]:
        warn(f"No --island was given, so this is the home island, {world.island().name!r}.")
