"""Registers the grid's switch, and lays the top view's rulers over the viewport."""

from collections.abc import Iterator

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.grid.rulers import TopViewRulers
from pyrelago.editor.features.grid.switch import GridSwitch
from pyrelago.editor.registry.hooks import hookimpl

_COMMAND_ID = "overlay.grid"


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that shows the grid."""
    switch = editor.session.extension(GridSwitch)
    command = Command(
        _COMMAND_ID, "Show the grid", switch.toggle, ("Ctrl+'",), "mdi6.ruler-square", checked=switch.is_on
    )
    yield MenuSection("View", [command], 42)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Make the rulers, which place themselves, and have the grid's button follow the kind of view."""
    switch = editor.session.extension(GridSwitch)
    editor.component(TopViewRulers)
    editor.session.view_changed.connect(lambda: editor.actions[_COMMAND_ID].setChecked(switch.is_on()))
