"""The commands that move layers, tables and meshes in and out of a world."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyrelago.editor.cli.terminal import (
    ChannelOption,
    CropOption,
    EncodingOption,
    HeightUnitOption,
    IslandOption,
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

if TYPE_CHECKING:
    from pyrelago.world import World

_LAYERS = ("height", "material", "flammability", "wind")
_MESHES = ("plant", "prop", "building")
_LAYERS_BY_OPTION = {
    "--island": (*_LAYERS, "fuel", "placements"),
    "--range": ("height", "flammability", "wind"),
    **dict.fromkeys(("--raw", "--channel", "--stretch", "--y-from", "--overlap", "--one-tile"), (*_LAYERS, "fuel")),
    **dict.fromkeys(("--moisture", "--keep-voids"), ("fuel",)),
    **dict.fromkeys(("--encoding", "--height-unit", "--crop", "--turn", "--sea-level", "--shore"), ("height",)),
    **dict.fromkeys(("--legend", "--materials"), ("material",)),
    **dict.fromkeys(("--from-direction", "--speed-unit"), ("wind",)),
    "--green": ("wind", "texture"),
    **dict.fromkeys(("--material", "--normal", "--tile", "--regular"), ("texture",)),
    "--code-page": ("palette", "placements"),
    **dict.fromkeys(("--name", "--height", "--scale", "--burns", "--z-up", "--split", "--tag"), _MESHES),
    **dict.fromkeys(("--vertex-colours", "--textures"), _MESHES),
    **dict.fromkeys(("--leaves", "--wood"), ("plant",)),
}
_LAYER_HELP = "height, material, flammability or wind; palette or placements, as CSV"
_FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]


def import_(
    context: typer.Context,
    world: WorldArgument,
    layer: Annotated[
        str,
        typer.Argument(metavar="LAYER", help=f"{_LAYER_HELP}; fuel; plant, prop or building, as a mesh; or texture."),
    ],
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="One file or folder, several splat maps, or any number of models."),
    ],
    island: IslandOption = None,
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
    legend: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=MATERIAL",
            help="What a channel (red=rock), a colour (#ff0000=rock) or a code (102=rock) stands for.",
        ),
    ] = None,
    materials: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="A material for each channel of the splat maps in turn.")
    ] = None,
    moisture: Annotated[
        str | None,
        typer.Option(
            metavar="6,8,10,75,60", help="The fuel's, in per cent: 1 h, 10 h, 100 h, live herbaceous and live woody."
        ),
    ] = None,
    keep_voids: Annotated[
        bool, typer.Option("--keep-voids", help="Where a fuel map has no data, keep the ground, and do not bare it.")
    ] = False,
    from_direction: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The degrees that the wind blows from; FILE then has its speed.")
    ] = None,
    speed_unit: Annotated[
        str | None, typer.Option(metavar="UNIT", help="The unit of a file's wind: m/s, km/h, mph or kn.")
    ] = None,
    stretch: Annotated[
        bool, typer.Option("--stretch", help="Lay it from corner to corner, whatever its coordinates or crop.")
    ] = False,
    code_page: Annotated[
        str | None, typer.Option(metavar="N", help="For a table that is not UTF-8, such as 1251 or 1252.")
    ] = None,
    green: Annotated[
        str | None,
        typer.Option(
            metavar="WAY", help="Where green points: south or north in a flow map, and up or down in a normal map."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="For a mesh, in place of its file's.")
    ] = None,
    height: Annotated[float | None, typer.Option(metavar="METRES", help="Scale a mesh to this.")] = None,
    burns: Annotated[
        float | None, typer.Option(metavar="SHARE", help="How readily a mesh catches, from 0 to 1.")
    ] = None,
    z_up: Annotated[bool | None, typer.Option("--z-up/--y-up", help="Whether the mesh has z up, and not y.")] = None,
    scale: Annotated[float | None, typer.Option(metavar="K", help="Multiply every mesh's size by this.")] = None,
    split: Annotated[
        bool, typer.Option("--split", help="Each top-level thing in a file is a model of its own.")
    ] = False,
    vertex_colours: Annotated[
        bool | None, typer.Option(help="By default they are used, unless they would blacken a textured plant.")
    ] = None,
    leaves: Annotated[
        list[str] | None, typer.Option(metavar="SURFACE", help="A part of a plant that burns away.")
    ] = None,
    wood: Annotated[list[str] | None, typer.Option(metavar="SURFACE", help="A part of a plant that stays.")] = None,
    textures: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where else a mesh's images may be read from.")
    ] = None,
    tag: Annotated[list[str] | None, typer.Option(metavar="WORD", help="A word to find the meshes by.")] = None,
    material: Annotated[str | None, typer.Option(metavar="NAME", help="The material that a texture is for.")] = None,
    normal: Annotated[Path | None, typer.Option(metavar="FILE", help="A texture's normal map.")] = None,
    tile: Annotated[
        float | None, typer.Option(metavar="METRES", help="The width of the ground that a texture covers.")
    ] = None,
    regular: Annotated[
        bool, typer.Option("--regular", help="Lay a texture in rows, as for paving, and do not shift and turn it.")
    ] = False,
) -> None:
    """Put a file's values in a layer, by its coordinates or stretched to fit; or add rows, a mesh or a texture."""
    from pyrelago.world import (
        InputError,
        import_fuel,
        import_layer,
        import_models,
        import_palette,
        import_placements,
        import_texture,
        open_world,
        save_world,
    )
    from pyrelago.world.exchange.models import ImportedModel
    from pyrelago.world.exchange.rasters.fuel_maps import moisture_from_percentages
    from pyrelago.world.storage.folder.locks import lock_for_command

    context.with_resource(lock_for_command(world))
    opened = open_world(world)
    _check_kind(layer, (*_LAYERS, "fuel", "palette", "placements", *_MESHES, "texture"))
    check_options(context, _LAYERS_BY_OPTION, layer)
    file = files[0]
    if len(files) > 1 and layer not in (*_LAYERS, *_MESHES):
        raise InputError(f"Give one file for {layer}, and not {len(files)}. Import them one after another.")
    if green and from_direction:
        raise InputError("--green goes with a flow map, not with --from-direction. Leave it out.")
    if layer == "texture" and material is None:
        known = ", ".join(one.name for one in opened.palette)
        raise InputError(f"Say which material the texture is for, with --material NAME. The palette has {known}.")
    _warn_of_default_island(opened, layer, island)
    models: list[ImportedModel] = []
    with progress_bar() as progress:
        progress("Reading", 0)
        if layer in _MESHES:
            edited = import_models(
                opened,
                layer,
                files,
                name=name,
                scale=scale,
                height_m=height,
                burns=burns,
                z_up=z_up,
                split=split,
                vertex_colours=vertex_colours,
                leaves=leaves or (),
                wood=wood or (),
                texture_folder=textures,
                tags=tag or (),
                imported=models.append,
                warn=warn,
                progress=progress,
            )
        elif material is not None:
            edited = import_texture(
                opened,
                file,
                material=material,
                normal=normal,
                tile_m=tile,
                green=green,
                regular=regular,
                warn=warn,
                progress=progress,
            )
        elif layer == "fuel":
            edited = import_fuel(
                opened,
                file,
                island=island,
                moisture=None if moisture is None else moisture_from_percentages(moisture.split(",")),
                keep_voids=keep_voids,
                raw=raw,
                channel=channel,
                stretch=stretch,
                y_from=y_from,
                overlap=overlap,
                one_tile=one_tile,
                warn=warn,
                progress=progress,
            )
        elif layer == "palette":
            edited = import_palette(opened, file, code_page=code_page, warn=warn)
        elif layer == "placements":
            edited = import_placements(opened, file, island=island, code_page=code_page, warn=warn, progress=progress)
        else:
            edited = import_layer(
                opened,
                layer,
                files,
                island=island,
                value_range=value_range(range_),
                raw=raw,
                channel=channel,
                encoding=encoding,
                height_unit=height_unit,
                crop=crop_box(crop),
                turn_deg=turn,
                sea_level_m=sea_level,
                shore_m=shore,
                y_from=y_from,
                overlap=overlap,
                one_tile=one_tile,
                materials=None if materials is None else next(csv.reader([materials], skipinitialspace=True), []),
                from_direction=from_direction,
                speed_unit=speed_unit,
                stretch=stretch,
                legend=_parse_legend(legend or []),
                green=green or "south",
                warn=warn,
                progress=progress,
            )
        save_world(edited, world, progress)
    names = [model.name for model in models]
    if len(names) > 1:
        print(f"Imported {len(names):,} {layer}s into {world}: {', '.join(names)}.")
    elif names:
        print(f"Imported the {layer} {names[0]} into {world}.")
    elif layer == "fuel":
        print(f"Imported the fuel into {world}. New materials: {len(edited.palette) - len(opened.palette)}.")
        for scenario in edited.scenarios[len(opened.scenarios) :]:
            x, _, z = scenario.ignitions[0].ends[0]
            wind_m_s = scenario.wind.speed_m_s
            print(f"Added the scenario {scenario.name!r}, lit at {x:.0f},{z:.0f} in a wind of {wind_m_s:g} m/s.")
    else:
        print(f"Replaced {layer} in {world}." if layer in _LAYERS else f"Imported the {layer} into {world}.")
    for note in filter(None, (model.note for model in models)):
        print(note)


def extract(
    world: WorldArgument,
    layer: Annotated[str, typer.Argument(metavar="LAYER", help=f"{_LAYER_HELP}.")],
    file: _FileArgument,
    island: IslandOption = None,
    base: Annotated[bool, typer.Option("--base", help="Write the layer without the island's modifiers.")] = False,
) -> None:
    """Write a layer in the format that the file's extension names, or a table."""
    from pyrelago.world import open_world
    from pyrelago.world.exchange import dispatch

    opened = open_world(world)
    _check_kind(layer, (*_LAYERS, *dispatch.TABLE_KINDS))
    _warn_of_default_island(opened, layer, island)
    options = dispatch.extract(opened, layer, file, island=island, base=base)
    print(f"Wrote {file}." + (f" To import it again, give {' '.join(options)}" if options else ""))
    if layer == "placements" and (plants := opened.island(island).plants.count):
        print(f"It holds objects only, and not the island's plants and rocks ({plants:,}).")


def _check_kind(kind: str, known: tuple[str, ...]) -> None:
    from pyrelago.world import InputError

    if kind not in known:
        layers = ", ".join(_LAYERS)
        others = ", ".join(known[len(_LAYERS) :])
        raise InputError(f"There is no layer called {kind!r}. The layers are {layers}. You can also give {others}.")


def _parse_legend(entries: list[str]) -> dict[str, str]:
    from pyrelago.world import InputError

    if malformed := [entry for entry in entries if "=" not in entry]:
        raise InputError(
            f"--legend {malformed[0]!r} is not KEY=MATERIAL. Write it as --legend red=rock, once for each."
        )
    legend: dict[str, str] = {}
    for entry in entries:
        for key, name in (pair.split("=", 1) for pair in re.split(r",(?=\s*[-#.\w]+=)", entry)):
            if legend.setdefault(key.strip().lower(), name) != name:
                raise InputError(f"--legend gives {key} two materials. Remove one.")
    return legend


def _warn_of_default_island(world: World, kind: str, island: str | None) -> None:
    if island is None and len(world.islands) > 1 and kind in _LAYERS_BY_OPTION["--island"]:
        warn(f"No --island was given, so this is the home island, {world.island().name!r}.")
