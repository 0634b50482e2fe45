"""The switches at the viewport's top left: the design view, the game view and walking; and the overlays."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLayout, QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import button, named, row

_MARGIN = 10
_GAP = 4


def corner_inset(viewport: QWidget) -> int:
    """Return how far from the viewport's top a card stands, in pixels. Rulers take up its contents margins."""
    return max(_MARGIN, viewport.contentsMargins().top() + _GAP)


class ViewBar(QWidget):
    """The bar at the viewport's top left: a switch for each view mode, and then groups of icon buttons."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setObjectName("corner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._modes = row()
        self._groups = row()
        layout = row(self._modes, self._groups, margin=3)
        for each in (layout, self._modes, self._groups):
            each.setSpacing(1)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.move(_MARGIN, _MARGIN)
        over.installEventFilter(self)

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ContentsRectChange and isinstance(watched, QWidget):
            self.move(corner_inset(watched), corner_inset(watched))
        return False

    def add_mode(self, action: QAction, text: str) -> None:
        """Add a text button for a view mode."""
        action.setIconText(text)
        mode = button(action)
        mode.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self._modes.addWidget(mode)

    def set_groups(self, groups: Iterable[Sequence[QAction]]) -> None:
        """Replace the icon buttons. A line stands before each group."""
        while item := self._groups.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for group in groups:
            self._groups.addWidget(named(QFrame(), "divider"))
            for action in group:
                self._groups.addWidget(button(action))
