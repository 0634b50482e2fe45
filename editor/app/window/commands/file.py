"""The File menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.app.widgets.actions import Command, Entries

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


def entries(window: MainWindow) -> Entries:
    files = window.files
    imports = window.imports
    task = partial(Command, enabled=lambda: not window.tasks.busy)
    opener = partial(task, while_loading=True)
    return [
        opener("new.heightmap", "New from heightmap…", files.new_from_heightmap, ("Ctrl+N",)),
        opener("new.generated", "New generated island…", files.new_generated),
        opener("new.flat", "New flat island…", files.new_flat),
        opener("new.demo", "New demo archipelago", files.new_demo),
        opener("open", "Open…", files.open, ("Ctrl+O",)),
        Command(
            "start",
            "Start screen and recent worlds",
            lambda: window.start_screen.open(),
            ("Ctrl+Shift+O",),
            while_loading=True,
        ),
        None,
        Command("save", "Save", files.save, ("Ctrl+S",)),
        Command("save.as", "Save as…", files.save_as, ("Ctrl+Shift+S",)),
        None,
        task("import", "Import a layer…", imports.layer, ("Ctrl+I",)),
        task("import.model", "Import a model…", imports.model, ("Ctrl+Shift+I",), "mdi6.import"),
        task("import.table", "Import a palette or placements…", imports.table),
        task("extract", "Extract a layer or a table…", imports.extract),
        None,
        task("export", "Export the level…", window.exports.export, ("Ctrl+E",)),
        task("export.again", "Export again", window.exports.export_again, ("Ctrl+Shift+E",)),
        None,
        Command("quit", "Quit", window.close, ("Ctrl+Q",), while_loading=True),
    ]
