"""Remembering the window's layout from one start to the next."""

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QMainWindow

from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.app.window.docks import Docks

_GEOMETRY_SETTING = "layout/geometry"
_DOCKS_SETTING = "layout/docks"
_LEFT_TAB_SETTING = "layout/library"


class LayoutMemory:
    """Saves and restores the window's size, its docks and its left tab."""

    def __init__(self, window: QMainWindow, docks: Docks) -> None:
        self._window = window
        self._docks = docks
        self._default_state = window.saveState()

    def restore(self) -> None:
        """Lay the window out as it was left."""
        settings = user_settings()
        geometry = settings.value(_GEOMETRY_SETTING)
        state = settings.value(_DOCKS_SETTING)
        if isinstance(geometry, QByteArray) and isinstance(state, QByteArray):
            self._window.restoreGeometry(geometry)
            self._window.restoreState(state)
            tab = str(settings.value(_LEFT_TAB_SETTING, 0))
            self._docks.left_tabs.setCurrentIndex(int(tab) if tab.isdecimal() else 0)

    def save(self) -> None:
        """Remember the layout as it is now."""
        settings = user_settings()
        settings.setValue(_GEOMETRY_SETTING, self._window.saveGeometry())
        settings.setValue(_DOCKS_SETTING, self._window.saveState())
        settings.setValue(_LEFT_TAB_SETTING, self._docks.left_tabs.currentIndex())

    def reset(self) -> None:
        """Go back to the default layout."""
        self._window.restoreState(self._default_state)
        self._docks.reset_sizes()
