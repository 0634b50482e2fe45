"""The File menu."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pyrelago.editor.app.contributions import Command, Importer, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.world.storage.files.layout import WORLD_FILE


def file_sections(editor: Editor) -> Iterator[MenuSection]:
    """Yield the commands that make, open and save worlds."""
    files = editor.files
    opener = partial(Command, enabled=editor.is_idle, while_loading=True)
    openers = [
        opener("new.heightmap", "New from heightmap…", files.new_from_heightmap, ("Ctrl+N",)),
        opener("new.generated", "New generated island…", files.new_generated),
        opener("new.flat", "New flat island…", files.new_flat),
        opener("new.demo", "New demo archipelago", files.new_demo),
        opener("open", "Open…", files.open, ("Ctrl+O",)),
    ]
    yield MenuSection("File", openers, 10)
    savers = [
        Command("save", "Save", files.save, ("Ctrl+S",)),
        Command("save.as", "Save as…", files.save_as, ("Ctrl+Shift+S",)),
    ]
    yield MenuSection("File", savers, 20)
    yield MenuSection("File", [Command("quit", "Quit", editor.window.close, ("Ctrl+Q",), while_loading=True)], 9000)


def world_importer(editor: Editor) -> Importer:
    """Return the importer that opens a dropped world."""

    def accepts(paths: list[Path]) -> list[Path]:
        return [path for path in paths[:1] if path.is_dir() or path.name == WORLD_FILE]

    return Importer("world", "a world", (), lambda paths: editor.files.open(paths[0]), accepts, order=30, in_menu=False)
