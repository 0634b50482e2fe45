"""Dragging the selected rows of the outliner into a group."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QTableView

from pyrelago.editor.features.outliner.model import OutlineModel
from pyrelago.editor.scene.selected import SelectedGroup
from pyrelago.world.objects.groups import group_name

_SCROLL_MARGIN_PX = 18


class RegroupDrag:
    """Lasts from a press on a row to its release, and knows which group the mouse is over."""

    def __init__(self, view: QTableView, model: OutlineModel, pressed_at: QPoint) -> None:
        self._view = view
        self._model = model
        self._pressed_at = pressed_at
        self._position = pressed_at
        self.has_moved = False

    @property
    def can_drop(self) -> bool:
        """Whether the mouse has really moved, and is still over the rows."""
        return self.has_moved and self._view.viewport().rect().contains(self._position)

    @property
    def target(self) -> str | None:
        """The group whose row is under the mouse, or else the one that that row is in. None is the top level."""
        row = self._view.rowAt(self._position.y())
        thing = self._model.entries.thing(row) if row >= 0 else None
        return thing.path if isinstance(thing, SelectedGroup) else self._model.tree.group_of(thing)

    @property
    def hint(self) -> str:
        """What a release would do now."""
        if not self.can_drop:
            return ""
        return f"Move into {group_name(self.target)}" if self.target else "Move to the top level"

    def update(self, position: QPoint) -> None:
        """Follow the mouse."""
        self._position = position
        self.has_moved |= (position - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()

    def scroll(self) -> None:
        """Scroll a little if the mouse is near the top or the bottom, and faster the further past them it is."""
        y = self._position.y()
        beyond_px = min(y - _SCROLL_MARGIN_PX, 0) + max(y + _SCROLL_MARGIN_PX - self._view.viewport().height(), 0)
        if self.has_moved:
            bar = self._view.verticalScrollBar()
            bar.setValue(bar.value() + round(beyond_px / _SCROLL_MARGIN_PX))
