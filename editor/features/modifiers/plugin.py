"""Registers the modifiers' tools and commands, the Modifiers panel, and the selected one's form."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pyrelago.editor.app.contributions import Area, Command, Importer, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.icons import MODIFIER_ICONS
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.modifiers.commands import ListCommands
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.editor.features.modifiers.form import ModifierForm
from pyrelago.editor.features.modifiers.kinds import MODIFIER_TOOLS
from pyrelago.editor.features.modifiers.kinds.stamp.tool import StampTool
from pyrelago.editor.features.modifiers.kinds.stamp.widgets import StampTiles, add_stamp_files
from pyrelago.editor.features.modifiers.panel.panel import ModifiersPanel
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES
from pyrelago.world.modifiers.kinds.layers import HoleLayer, PaintLayer, SculptLayer

_MENU = "Objects/Modifiers"


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the tool of each kind."""
    yield from MODIFIER_TOOLS


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands that add modifiers, and those for the selected ones."""
    refiner = editor.session.refiner
    yield MenuSection(f"{_MENU}/Add", list(_adding_commands(editor)), 26)
    yield MenuSection(_MENU, list(_selection_commands(editor)), 26, in_context_menu=True)
    finish = Command("modifier.finish", "Finish shaping the ground", refiner.resume, enabled=lambda: refiner.is_stopped)
    yield MenuSection(_MENU, [finish], 30)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Modifiers tab, and the selected modifier's form in the Inspect tab."""
    modifiers = editor.session.extension(ModifierEditor)
    create = partial(ModifiersPanel, editor)
    yield Panel(
        "modifiers",
        "Modifiers",
        create,
        Area.LEFT,
        25,
        menu_text="Modifiers",
        key="Ctrl+Shift+M",
        icon="mdi6.layers-triple-outline",
    )
    yield Panel("modifier", "Modifier", partial(ModifierForm, editor), "inspect", 20, lambda: modifiers.selected)
    yield Panel("stamps", "Stamps", partial(StampTiles, editor), "inspect", 19, partial(_is_stamping, editor))


@hookimpl
def pyrelago_importers(editor: Editor) -> Iterator[Importer]:
    """Register the importer that takes dropped heightmaps as stamps, while the Stamp tool is in use."""

    def add(paths: list[Path]) -> None:
        editor.toolbox.choose(editor.toolbox.tool(StampTool))
        add_stamp_files(editor, paths)

    def accepts(paths: list[Path]) -> list[Path]:
        return [path for path in paths if path.suffix.lower() in READ_SUFFIXES and _is_stamping(editor)]

    yield Importer("stamp", "a stamp", READ_SUFFIXES, add, accepts, order=15, in_menu=False)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Show the stamps' tiles while the Stamp tool is in use."""
    editor.toolbox.changed.connect(editor.panels.refresh)


def _is_stamping(editor: Editor) -> bool:
    return isinstance(editor.toolbox.current, StampTool)


def _adding_commands(editor: Editor) -> Iterator[Command]:
    commands = editor.component(ListCommands)
    for tool in sorted(MODIFIER_TOOLS, key=lambda tool: tool.order):
        draw = partial(commands.begin_drawing, tool)
        yield Command(f"modifier.add.{tool.handles}", f"New {tool.record.noun}", draw, icon=tool.icon)
    yield Command(
        "modifier.add.pad",
        "New pad under the selected objects",
        lambda: editor.actions["object.settle"].trigger(),
        icon=MODIFIER_ICONS["pad"],
        enabled=lambda: "object.settle" in editor.actions and editor.session.selected_items.members.objects,
    )
    for layer in (SculptLayer, PaintLayer, HoleLayer):
        kind = layer.model_fields["kind"].default
        add = partial(commands.add_layer, layer)
        yield Command(f"modifier.add.{kind}", f"New {layer.noun}", add, icon=MODIFIER_ICONS[kind])


def _selection_commands(editor: Editor) -> Iterator[Command]:
    session = editor.session
    toolbox = editor.toolbox
    commands = editor.component(ListCommands)
    modifiers = session.extension(ModifierEditor)
    on_selected = partial(Command, enabled=lambda: session.selected_items.modifiers)

    def has_other_tool() -> bool:
        selected = modifiers.selected
        return bool(selected and selected.positions) and not toolbox.current.edits(session.selection.selected)

    def reshape() -> None:
        toolbox.select_with_tool(session.selection.selected)

    yield Command(
        "modifier.reshape", "Drag its points and handles", reshape, (), "mdi6.vector-polyline-edit", has_other_tool
    )
    yield on_selected("modifier.switch", "Switch it on or off", commands.toggle_selected)
    for way, step, key in (("up", 1, "Ctrl+]"), ("down", -1, "Ctrl+[")):
        move = partial(commands.step_selected, step)
        text = f"Move it {way} the list"
        yield Command(f"modifier.{way}", text, move, (key,), f"mdi6.arrow-{way}", partial(commands.can_step, step))
    yield on_selected("modifier.bake", "Bake it into the base", commands.bake_selected, icon="mdi6.arrow-collapse-down")
