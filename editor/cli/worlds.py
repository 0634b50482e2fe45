"""The commands that make a world, move layers in and out of it, and describe it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.terminal import (
    IslandOption,
    JsonOption,
    RangeOption,
    RawOption,
    WorldArgument,
    progress_bar,
    value_range,
    warn,
)

if TYPE_CHECKING:
    from pyrelago.world import World

LayerArgument = Annotated[str, typer.Argument(metavar="LAYER", help="height, material, flammability or wind.")]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]

_GOES_WITH = {
    "--material": ("--flat", "--heightmap"),
    "--width": ("--heightmap",),
    "--range": ("--heightmap",),
    "--raw": ("--heightmap",),
    "--seed": ("--demo",),
}


def new(
    world: WorldArgument,
    demo: Annotated[bool, typer.Option("--demo", help="A generated archipelago with a grass fire.")] = False,
    flat: Annotated[float | None, typer.Option(metavar="METRES", help="A level square this wide.")] = None,
    heightmap: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A PNG, EXR, TIFF, .hgt, .asc, .npy or raw file.")
    ] = None,
    spacing: Annotated[float, typer.Option(metavar="M", help="Metres between samples, 0.5 to 8.")] = 2.0,
    material: Annotated[str | None, typer.Option(metavar="NAME", help="Cover the island with this.")] = None,
    width: Annotated[float | None, typer.Option(metavar="METRES", help="Resample the heightmap to this.")] = None,
    range_: RangeOption = None,
    raw: RawOption = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Another demo.")] = None,
) -> None:
    """Make a world."""
    from pyrelago.world import InputError, demo_world, flat_world, heightmap_world, save_world
    from pyrelago.world.generate.demo import DEFAULT_SEED
    from pyrelago.world.storage.save import check_vacant

    sources = [
        name
        for name, value in (("--demo", demo or None), ("--flat", flat), ("--heightmap", heightmap))
        if value is not None
    ]
    if len(sources) != 1:
        raise InputError("Give one of --demo, --flat METRES and --heightmap FILE.")
    for (option, allowed), value in zip(_GOES_WITH.items(), (material, width, range_, raw, seed), strict=True):
        if value is not None and sources[0] not in allowed:
            raise InputError(f"{option} goes with {' or '.join(allowed)}, not with {sources[0]}. Leave it out.")
    check_vacant(world)
    with progress_bar() as progress:
        if flat is not None:
            made = flat_world(flat, spacing_m=spacing, material=material or "dry-grass")
        elif heightmap is not None:
            made = heightmap_world(
                heightmap,
                spacing_m=spacing,
                material=material,
                width_m=width,
                range_m=value_range(range_),
                raw=raw,
                warn=warn,
                progress=progress,
            )
        else:
            made = demo_world(spacing_m=spacing, seed=DEFAULT_SEED if seed is None else seed, progress=progress)
        save_world(made, world, progress)
    print(f"Made {world}: {made.island().grid}.")
    if others := len(made.islands) - 1:
        plants = sum(island.plants.count for island in made.islands)
        print(f"That is {made.island().name}. With {others} more islands, the world has {plants:,} plants and rocks.")


def import_(
    world: WorldArgument,
    layer: LayerArgument,
    file: FileArgument,
    island: IslandOption = None,
    range_: RangeOption = None,
    raw: RawOption = None,
) -> None:
    """Replace a layer with a file's values, resampled to fit."""
    from pyrelago.world import import_layer, open_world, save_world

    opened = open_world(world)
    _say_which(opened, island)
    with progress_bar() as progress:
        progress("Reading", 0)
        edited = import_layer(opened, layer, file, island=island, value_range=value_range(range_), raw=raw, warn=warn)
        save_world(edited, world, progress)
    print(f"Replaced {layer} in {world}.")


def extract(world: WorldArgument, layer: LayerArgument, file: FileArgument, island: IslandOption = None) -> None:
    """Write a layer in the format that the file's extension names."""
    from pyrelago.world import extract_layer, open_world

    opened = open_world(world)
    _say_which(opened, island)
    options = extract_layer(opened, layer, file, island=island)
    print(f"Wrote {file}." + (f" To import it again, give {' '.join(options)}" if options else ""))


def info(world: WorldArgument, as_json: JsonOption = False) -> None:
    """Describe a world, and check that all its files are whole."""
    from pyrelago.world import InputError, open_world
    from pyrelago.world.storage.manifest import read_manifest, world_folder

    opened, version = open_world(world), read_manifest(world_folder(world)).format_version
    with progress_bar() as progress:
        if faults := opened.faults(progress):
            raise InputError("\n".join(map(str, faults)))
    scenarios = [scenario.name for scenario in opened.scenarios]
    if as_json:
        islands = [
            {
                "name": island.name,
                "origin": island.grid.origin,
                "rows": island.grid.rows,
                "columns": island.grid.columns,
                "spacing": island.grid.spacing_m,
                "plants": island.plants.count,
                "objects": island.objects.count(opened.kit),
            }
            for island in opened.islands
        ]
        print(
            json.dumps(
                {
                    "format_version": version,
                    "islands": islands,
                    "prototypes": len(opened.prototypes),
                    "scenarios": scenarios,
                }
            )
        )
        return
    print(f"{world}: format version {version}")
    for island in opened.islands:
        print(f"Island {island.name!r} at ({island.grid.origin[0]:g}, {island.grid.origin[1]:g}): {island.grid}")
        if island.plants.chunks:
            print(f"  {island.plants.count:,} plants and rocks in {len(island.plants.chunks):,} chunks")
        if island.objects.placements:
            placed = len(island.objects.placements)
            print(f"  {island.objects.count(opened.kit):,} objects in {placed:,} props and buildings")
    if opened.kit.prefabs:
        print("Prefabs:", ", ".join(opened.kit.by_id))
    if opened.prototypes:
        print(f"Prototypes: {len(opened.prototypes):,}")
    print("Materials:", ", ".join(f"{index} {material.name}" for index, material in enumerate(opened.palette)))
    print("Scenarios:", ", ".join(scenarios) or "none")


def _say_which(world: World, island: str | None) -> None:
    if island is None and len(world.islands) > 1:
        warn(f"No --island was given, so this is the home island, {world.island().name!r}.")
