"""Registers the Build and Select tools, the object's form, and the commands that edit it."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.editor.features.objects.form import ObjectForm
from pyrelago.editor.features.objects.tools import TURN_STEP_DEG, BuildTool, SelectTool
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the two tools for objects."""
    yield BuildTool
    yield SelectTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the Edit menu's commands for the selected object."""
    objects = editor.session.extension(ObjectEditor)
    on_selected = partial(Command, enabled=lambda: objects.selected)
    whole_object = [
        on_selected("object.copy", "Copy the object", objects.copy, ("Ctrl+D",), "mdi6.content-copy"),
        Command("object.turn", "Turn it clockwise", partial(_turn, editor, TURN_STEP_DEG), ("R",)),
        Command("object.unturn", "Turn it anticlockwise", partial(_turn, editor, -TURN_STEP_DEG), ("Shift+R",)),
        on_selected("object.settle", "Level and clear the ground under it", objects.settle, ("Ctrl+G",), "mdi6.shovel"),
    ]
    yield MenuSection("Edit", whole_object, 21)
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
    yield MenuSection("Edit", [remove_part, restore_parts], 23)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected object's form in the Inspect tab."""
    objects = editor.session.extension(ObjectEditor)
    create = partial(ObjectForm, editor.session, editor.actions)
    yield Panel("object", "Object", create, "inspect", 10, lambda: objects.selected)


def _turn(editor: Editor, by_deg: float) -> None:
    """Turn the object that is about to be built, or else the selected one."""
    tool = editor.toolbox.current
    if isinstance(tool, BuildTool):
        editor.toolbox.set_option("turn_deg", (tool.options.turn_deg + by_deg) % 360)
    else:
        editor.session.extension(ObjectEditor).turn(by_deg)
