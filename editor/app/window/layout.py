"""Remembering the window's layout, and each world's bookmarks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray

from pyrelago.editor.app.widgets.settings import key_for, user_settings
from pyrelago.editor.features.bookmarks.bookmarks import Bookmark

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow

_GEOMETRY = "layout/geometry"
_DOCKS = "layout/docks"
_LIBRARY = "layout/library"


class ViewMemory:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._session = window.session
        self._first = window.saveState()
        self._for: tuple[object, object] = None, None
        self._session.world_changed.connect(self._follow_document)

    def restore_layout(self) -> None:
        settings = user_settings()
        window = self._window
        if isinstance(geometry := settings.value(_GEOMETRY), QByteArray) and isinstance(
            docks := settings.value(_DOCKS), QByteArray
        ):
            window.restoreGeometry(geometry)
            window.restoreState(docks)
            tab = str(settings.value(_LIBRARY, 0))
            window.library.setCurrentIndex(int(tab) if tab.isdecimal() else 0)

    def keep_layout(self) -> None:
        settings = user_settings()
        window = self._window
        settings.setValue(_GEOMETRY, window.saveGeometry())
        settings.setValue(_DOCKS, window.saveState())
        settings.setValue(_LIBRARY, window.library.currentIndex())

    def reset_layout(self) -> None:
        self._window.restoreState(self._first)
        self._window.edges.size_docks()

    def mark(self, number: int) -> None:
        if camera := self._session.camera:
            self._session.bookmarks.put(number, Bookmark.of(self._session.island, camera))
            self._keep_bookmarks()
            self._window.notices.post(f"This view is bookmark {number}.")
            self._window.actions_.refresh()

    def _keep_bookmarks(self) -> None:
        if (folder := self._session.document.folder) and self._session.bookmarks.marks:
            user_settings().setValue(key_for("bookmarks", folder), self._session.bookmarks.to_text())

    def _follow_document(self) -> None:
        """A world that is saved somewhere new takes its bookmarks along."""
        document = self._session.document
        (old, folder) = self._for
        self._for = document, document.folder
        if document is not old:
            self._session.bookmarks.restore(str(user_settings().value(key_for("bookmarks", document.folder), "")))
        elif document.folder != folder:
            self._keep_bookmarks()
