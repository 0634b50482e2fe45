"""Registers the Build tool, the object's form, and the commands that edit it."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.editor.features.objects.form import ObjectForm
from pyrelago.editor.features.objects.tools import TURN_STEP_DEG, BuildTool
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.edits.objects.transform import Transform


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Build tool."""
    yield BuildTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the Edit menu's commands for the selected object."""
    objects = editor.session.extension(ObjectEditor)
    on_selected = partial(Command, enabled=lambda: editor.session.selected_items.expanded.placements)
    whole_object = [
        Command("object.turn", "Turn it clockwise", partial(_turn, editor, TURN_STEP_DEG), ("R",)),
        Command("object.unturn", "Turn it anticlockwise", partial(_turn, editor, -TURN_STEP_DEG), ("Shift+R",)),
        on_selected("object.settle", "Level and clear the ground under it", objects.settle, icon="mdi6.shovel"),
    ]
    yield MenuSection("Objects", whole_object, 21, in_context_menu=True)
    remove_part = Command(
        "object.part.remove",
        "Take this part out",
        objects.remove_part,
        ("Shift+Del",),
        "mdi6.puzzle-remove-outline",
        enabled=lambda: objects.part_is_removable,
    )
    restore_parts = Command(
        "object.part.restore",
        "Put its parts back",
        objects.restore_parts,
        icon="mdi6.puzzle-plus-outline",
        enabled=lambda: objects.selected and objects.selected.missing,
    )
    yield MenuSection("Objects", [remove_part, restore_parts], 23, in_context_menu=True)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected objects' form in the Inspect tab."""
    objects = editor.session.extension(ObjectEditor)
    create = partial(ObjectForm, editor.session, editor.actions)
    yield Panel("object", "Object", create, "inspect", 10, lambda: objects.names)


def _turn(editor: Editor, by_deg: float) -> None:
    """Turn the object that is about to be built, or else the selection."""
    tool = editor.toolbox.current
    if isinstance(tool, BuildTool):
        editor.toolbox.set_option("turn_deg", (tool.options.turn_deg + by_deg) % 360)
    elif items := editor.session.selected_items.items:
        about = items.positions(editor.world).mean(0).tolist()
        selected = editor.session.selected_items
        selected.transform(f"Turn {selected.noun}", Transform(turn_deg=by_deg, about=about), "turn")
