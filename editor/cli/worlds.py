"""The commands that make a world and describe it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from pyrelago.editor.cli.terminal import (
    ChannelOption,
    CropOption,
    EncodingOption,
    HeightUnitOption,
    JsonOption,
    OneTileOption,
    OverlapOption,
    RangeOption,
    RawOption,
    SeaLevelOption,
    ShoreOption,
    TurnOption,
    WorldArgument,
    YFromOption,
    check_options,
    crop_box,
    progress_bar,
    value_range,
    warn,
)

_SOURCES_BY_OPTION = {
    "--material": ("--flat", "--heightmap"),
    "--width": ("--heightmap", "--generate"),
    **dict.fromkeys(("--range", "--raw", "--channel", "--encoding", "--height-unit"), ("--heightmap",)),
    **dict.fromkeys(("--y-from", "--overlap", "--one-tile"), ("--heightmap",)),
    **dict.fromkeys(("--crop", "--turn", "--sea-level", "--shore"), ("--heightmap",)),
    "--seed": ("--demo", "--generate"),
}
_MAX_LISTED_NAMES = 30


def new(
    context: typer.Context,
    world: WorldArgument,
    demo: Annotated[bool, typer.Option("--demo", help="A generated archipelago with a grass fire.")] = False,
    flat: Annotated[float | None, typer.Option(metavar="METRES", help="A level square this wide.")] = None,
    heightmap: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A picture, an elevation file, a raw file, or a folder of tiles."),
    ] = None,
    generate: Annotated[
        str | None, typer.Option(metavar="KIND", help="One island, such as a cay, a volcano or a mesa.")
    ] = None,
    spacing: Annotated[
        float | None, typer.Option(metavar="M", help="Metres between samples, 0.5 to 8. By default 2, if that fits.")
    ] = None,
    material: Annotated[str | None, typer.Option(metavar="NAME", help="Cover the island with this.")] = None,
    width: Annotated[
        float | None, typer.Option(metavar="METRES", help="Resize the heightmap, or its crop, to this.")
    ] = None,
    crop: CropOption = None,
    turn: TurnOption = None,
    sea_level: SeaLevelOption = None,
    shore: ShoreOption = None,
    range_: RangeOption = None,
    raw: RawOption = None,
    channel: ChannelOption = None,
    encoding: EncodingOption = None,
    height_unit: HeightUnitOption = None,
    y_from: YFromOption = None,
    overlap: OverlapOption = None,
    one_tile: OneTileOption = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Another demo, or island.")] = None,
    add: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add the island to an existing world, under this name.")
    ] = None,
) -> None:
    """Make a world, or with --add one more island in it."""
    from pyrelago.world import (
        InputError,
        add_island,
        demo_world,
        flat_world,
        generated_world,
        heightmap_world,
        open_world,
        save_world,
    )
    from pyrelago.world.core.grid import DEFAULT_SPACING_M
    from pyrelago.world.generate.demo.world import DEFAULT_SEED
    from pyrelago.world.storage.folder.locks import lock_for_command, lock_for_save
    from pyrelago.world.storage.save import check_folder_empty

    source_options = {"--demo": demo or None, "--flat": flat, "--heightmap": heightmap, "--generate": generate}
    sources = [option for option, value in source_options.items() if value is not None]
    if len(sources) != 1:
        raise InputError("Give one of --demo, --flat METRES and --heightmap FILE. Or give --generate KIND.")
    check_options(context, _SOURCES_BY_OPTION, sources[0])
    if add is not None and demo:
        raise InputError("--add goes with one island, not with --demo. Leave it out.")
    context.with_resource(lock_for_command(world))
    existing = None if add is None else open_world(world)
    if existing is None:
        check_folder_empty(world)
    spacing_m = DEFAULT_SPACING_M if spacing is None else spacing
    with progress_bar() as progress:
        if flat is not None:
            new_world = flat_world(flat, spacing_m=spacing_m, material=material or "dry-grass")
        elif heightmap is not None:
            new_world = heightmap_world(
                heightmap,
                spacing_m=spacing,
                material=material,
                crop=crop_box(crop),
                turn_deg=turn or 0.0,
                sea_level_m=sea_level or 0.0,
                shore_m=shore or 0.0,
                width_m=width,
                range_m=value_range(range_),
                raw=raw,
                channel=channel,
                encoding=encoding,
                height_unit=height_unit,
                y_from=y_from,
                overlap=overlap,
                one_tile=one_tile,
                warn=warn,
                progress=progress,
            )
        elif generate is not None:
            new_world = generated_world(
                generate,
                2000 if width is None else width,
                spacing_m=spacing_m,
                seed=1 if seed is None else seed,
                progress=progress,
            )
        else:
            new_world = demo_world(spacing_m=spacing_m, seed=DEFAULT_SEED if seed is None else seed, progress=progress)
        if existing:
            save_world(add_island(existing, new_world, name=add, progress=progress), world, progress)
        else:
            with lock_for_save(world):
                check_folder_empty(world)  # another command may have made a world there meanwhile
                save_world(new_world, world, progress)
    action = f"Added {add!r} to" if existing else "Made"
    print(f"{action} {world}: {new_world.island().grid}.")
    if others := len(new_world.islands) - 1:
        plants = sum(island.plants.count for island in new_world.islands)
        print(
            f"That is {new_world.island().name}. With {others} more islands, the world has {plants:,} plants and rocks."
        )


def info(world: WorldArgument, as_json: JsonOption = False) -> None:
    """Describe a world, and check that all its files are whole."""
    from pyrelago.world import InputError, open_world
    from pyrelago.world.storage.files.layout import world_folder
    from pyrelago.world.storage.load import format_version, scan_world

    opened = open_world(world)
    version = format_version(scan_world(world_folder(world)).files, world)
    with progress_bar() as progress:
        if errors := opened.find_damaged_files(progress):
            raise InputError("\n".join(map(str, errors)))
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
                "objects": island.objects.part_count(opened.prefabs),
                "markers": [{"name": marker.name, "kind": marker.kind} for marker in island.markers],
                "lines": [{"name": line.name, "prefab": line.prefab} for line in island.lines],
                "groups": sorted(island.groups),
                "modifiers": [
                    {"name": one.name, "kind": one.kind, "enabled": one.enabled} for one in island.stack.modifiers
                ],
            }
            for island in opened.islands
        ]
        prototypes = len(opened.prototypes)
        report = {"format_version": version, "islands": islands, "prototypes": prototypes, "scenarios": scenarios}
        print(json.dumps(report))
        return
    print(f"{world}: format version {version}")
    for island in opened.islands:
        print(f"Island {island.name!r} at ({island.grid.origin[0]:g}, {island.grid.origin[1]:g}): {island.grid}")
        if island.plants.chunks:
            print(f"  {island.plants.count:,} plants and rocks in {len(island.plants.chunks):,} chunks")
        if island.objects.placements:
            placed = len(island.objects.placements)
            print(f"  {island.objects.part_count(opened.prefabs):,} objects in {placed:,} props and buildings")
        _print_names("Markers", [f"{marker.name} ({marker.kind})" for marker in island.markers])
        _print_names("Lines", [f"{line.name} ({line.prefab})" for line in island.lines])
        _print_names("Groups", sorted(island.groups))
        modifiers = [one for one in island.stack.modifiers if one.kind != "pad"]
        _print_names("Modifiers", [f"{one.name} ({one.noun}{'' if one.enabled else ', off'})" for one in modifiers])
        if island.stack.pads:
            print(f"  Pads: {len(island.stack.pads):,}")
    if opened.prefabs.entries:
        print("Prefabs:", ", ".join(opened.prefabs.by_id))
    if opened.prototypes:
        print(f"Prototypes: {len(opened.prototypes):,}")
    print("Materials:", ", ".join(f"{index} {material.name}" for index, material in enumerate(opened.palette)))
    print("Scenarios:", ", ".join(scenarios) or "none")


def _print_names(title: str, names: list[str]) -> None:
    """Print a line with the first few of an island's things of one kind, if it has any."""
    if names:
        rest = len(names) - _MAX_LISTED_NAMES
        ending = f", and {rest:,} more, which --json lists" if rest > 0 else ""
        print(f"  {title}: {', '.join(names[:_MAX_LISTED_NAMES])}{ending}")
