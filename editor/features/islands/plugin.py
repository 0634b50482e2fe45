"""Registers the Islands menu and the world map."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.islands.commands import IslandCommands
from pyrelago.editor.features.islands.world_map import WorldMap
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands that add, change and remove islands, and the world map's switch."""
    islands = editor.component(IslandCommands)
    task = partial(Command, enabled=editor.is_idle)
    from_heightmap = editor.files.add_island_from_heightmap
    adders = [
        task("island.add.generated", "Add a generated island…", islands.add_generated, icon="mdi6.island"),
        task("island.add.flat", "Add a flat island…", islands.add_flat, icon="mdi6.square-outline"),
        task("island.add.heightmap", "Add an island from a heightmap…", from_heightmap, icon="mdi6.image-filter-hdr"),
    ]
    yield MenuSection("Islands", adders, 10)
    edit = Command("island.edit", "Rename or move the island…", islands.edit, icon="mdi6.pencil")
    remove = Command(
        "island.remove",
        "Remove the island",
        islands.remove,
        icon="mdi6.delete-outline",
        enabled=lambda: len(editor.world.islands) > 1,
    )
    yield MenuSection("Islands", [edit, remove], 20)
    world_map = editor.component(WorldMap)
    show_map = Command(
        "view.map",
        "World map",
        lambda: world_map.set_open(not world_map.isVisible()),
        ("Ctrl+M",),
        "mdi6.map-outline",
        checked=world_map.isVisible,
    )
    yield MenuSection("View", [show_map], 32)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Lay the world map over the viewport, and connect it to the commands."""
    islands = editor.component(IslandCommands)
    world_map = editor.component(WorldMap)
    editor.viewport_area.add_cover(world_map)
    world_map.offer(editor.actions.starting("island."))
    world_map.moved.connect(islands.move)
    world_map.edit_asked.connect(islands.edit)
    world_map.removal_asked.connect(islands.remove)
    world_map.toggled.connect(editor.actions.refresh)
    editor.files.island_added.connect(lambda: world_map.set_open(True))
    editor.on_escape(20, world_map.isVisible, partial(world_map.set_open, False))
