"""Registers the Changes tab, and has the window look out for commits and tell of pulls."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer

from pyrelago.editor.app.contributions import Area, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.changes.panel import ChangesPanel
from pyrelago.editor.features.changes.tracker import ChangeTracker
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.version_control.diff.change import WorldChange

_POLL_INTERVAL_MS = 1500
_MAX_TOLD = 3
_RELOADED = "The world was changed outside, and has been loaded again."
_MERGED = "Your changes are not saved yet. They are merged with these from the folder:"


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Changes tab."""
    create = partial(ChangesPanel, editor.session)
    yield Panel("changes", "Changes", create, Area.DRAWER, 1010, menu_text="Changes", key="Ctrl+Shift+D")


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Poll for commits, and post a notice that says what each pull has changed."""
    tracker = editor.session.extension(ChangeTracker)

    def tell(changes: list[WorldChange]) -> None:
        names_islands = len(editor.world.islands) > 1
        lines = [_MERGED if editor.session.document.modified else _RELOADED]
        lines += (f"• {one.located_text if names_islands else one.text}" for one in changes[:_MAX_TOLD])
        rest = f"And {len(changes) - _MAX_TOLD:,} more. " * (len(changes) > _MAX_TOLD)
        editor.notify("\n".join([*lines, f"{rest}View ▸ Panels ▸ Changes lists them, and shows where."]))

    tracker.pulled.connect(tell)
    clock = QTimer(editor.window, interval=_POLL_INTERVAL_MS)
    clock.timeout.connect(tracker.poll_commit)
    clock.start()
    editor.closing.connect(lambda: clock.stop())
