"""Registers the command that erodes a whole island, and starts what the masks' overlays need."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.erosion.mask_display import MaskDisplay
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world.core.ids import random_id
from pyrelago.world.edits.modifiers import put_modifier
from pyrelago.world.modifiers.kinds.erosion import Erosion


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that erodes the whole island."""
    erode = partial(_erode_island, editor)
    yield MenuSection("Islands", [Command("erosion.island", "Erode the whole island", erode)], 31)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Have the masks ready when an overlay shows one."""
    editor.session.extension(MaskDisplay)


def _erode_island(editor: Editor) -> None:
    island = editor.session.island
    width_m, depth_m = island.grid.extent_m
    margin_m = 4 * island.grid.spacing_m
    erosion = Erosion(
        name=island.stack.unused_name("erosion"),
        id=random_id(),
        east_m=width_m / 2,
        south_m=depth_m / 2,
        width_m=width_m + 2 * margin_m,
        depth_m=depth_m + 2 * margin_m,
        fade=0,
    )
    editor.session.slow_edits.run(
        "Add erosion",
        lambda world, progress: put_modifier(world, erosion, island=island.name, progress=progress),
        then=partial(editor.toolbox.select_with_tool, SelectedModifier(erosion.name)),
    )
