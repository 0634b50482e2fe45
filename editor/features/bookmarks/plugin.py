"""Registers the commands that set bookmarks and go to them."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.bookmarks.bookmarks import BOOKMARKS, Bookmarks
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the View menu's Bookmarks submenu. The list of controls shows only the first bookmark's keys."""
    bookmarks = editor.session.extension(Bookmarks)

    def set_bookmark(number: int) -> None:
        bookmarks.set(number)
        editor.notify(f"This view is bookmark {number}.")

    go_commands = [
        Command(
            f"bookmark.go.{number}",
            f"Go to bookmark {number}",
            partial(bookmarks.go_to, number),
            (f"Alt+{number}",),
            enabled=partial(bookmarks.has, number),
            in_help=number == 1,
        )
        for number in BOOKMARKS
    ]
    set_commands = [
        Command(
            f"bookmark.set.{number}",
            f"Set bookmark {number}",
            partial(set_bookmark, number),
            (f"Ctrl+{number}",),
            in_help=number == 1,
        )
        for number in BOOKMARKS
    ]
    yield MenuSection("View/Bookmarks", go_commands, 23)
    yield MenuSection("View/Bookmarks", set_commands, 1000)
