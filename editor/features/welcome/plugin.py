"""Registers the start screen and the hints."""

from collections.abc import Iterator

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.welcome.hints import Hints
from pyrelago.editor.features.welcome.start_screen import StartScreen
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands that show the start screen and the hints again."""
    start = Command(
        "start",
        "Start screen and recent worlds",
        lambda: editor.component(StartScreen).open(),
        ("Ctrl+Shift+O",),
        while_loading=True,
    )
    yield MenuSection("File", [start], 11)
    yield MenuSection(
        "Help", [Command("hints", "Show the hints again", lambda: editor.component(Hints).show_from(0))], 11
    )


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Show the start screen when the editor starts, unless it was given a world to open."""
    hints = editor.component(Hints)
    start_screen = editor.component(StartScreen)

    def greet(has_world: bool) -> None:
        if has_world:
            hints.resume()
        else:
            start_screen.open()

    editor.started.connect(greet)
    editor.files_dropped.connect(start_screen.dismiss)
    editor.on_escape(40, start_screen.isVisible, start_screen.dismiss)
