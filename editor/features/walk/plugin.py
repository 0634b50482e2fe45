"""Registers Walk, in the View menu and on the viewport's bar."""

from collections.abc import Iterator

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.walk.mode import WalkMode
from pyrelago.editor.features.walk.simulation import WalkSimulation
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the switch that starts and ends a walk."""
    walk = editor.session.extension(WalkSimulation)
    command = Command(
        "view.walk",
        "Walk",
        editor.component(WalkMode).toggle,
        ("X",),
        enabled=lambda: editor.session.fire_driver is None,
        checked=lambda: walk.walker is not None,
    )
    yield MenuSection("View", [command], 11)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Put Walk on the viewport's bar, and let the flames that are drawn hurt the walker."""
    walk = editor.session.extension(WalkSimulation)
    editor.view_bar.add_mode(editor.actions["view.walk"], "Walk")
    editor.mouse_help["Walking"] = "W A S D, and Shift to run; drag to look around"
    editor.viewport.collider_read.connect(walk.set_collider)
    editor.closing.connect(walk.stop)
    walk.burned.connect(lambda: editor.notify("You burned, and are back where you set out."))
