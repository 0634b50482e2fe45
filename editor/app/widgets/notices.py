"""Messages that float over the viewport without stopping the work."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import label
from pyrelago.editor.registry.registry import plugin_registry

_WIDTH = 560
_MINIMAP_WIDTH = 170


class Notices(QObject):
    """The message over the viewport. A posted one covers a standing one for as long as it takes to read."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._sources: list[tuple[int, Callable[[], str | None]]] = []
        self._standing = self._temporary = ""
        self.label = label(style="notice", wrap=True)
        self.label.setParent(over)
        self.label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.label.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self.post(""))
        over.installEventFilter(self)

    def post(self, text: str) -> None:
        """Show a message for a few seconds, or with "" remove it."""
        self._temporary = text
        if text:
            self._timer.start(2500 + 55 * len(text))
        self._place()

    def add_source(self, order: int, source: Callable[[], str | None]) -> None:
        """Add a function that returns a standing notice, or nothing. Of those that have one, the lowest order shows."""
        self._sources.append((order, plugin_registry().guard(source, "")))
        self._sources.sort(key=lambda entry: entry[0])

    def refresh(self) -> None:
        """Ask the sources for the standing notice again."""
        text = next(filter(None, (source() for _, source in self._sources)), "")
        if text != self._standing:
            self._standing = text
            self._place()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        text = self._temporary or self._standing
        self.label.setText(text)
        self.label.setVisible(bool(text))
        room = max(self._over.width() - _MINIMAP_WIDTH, _MINIMAP_WIDTH)
        width = min(self.label.fontMetrics().horizontalAdvance(text) + 40, _WIDTH, room - 24)
        self.label.setGeometry((room - width) // 2, 50, width, self.label.heightForWidth(width))
        self.label.raise_()
