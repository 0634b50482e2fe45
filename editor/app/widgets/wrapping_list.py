"""A list whose lines wrap."""

from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtWidgets import QListWidget, QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import mouse_only, named


def wrapping_list(tip: str) -> QListWidget:
    """Return a list widget whose items wrap to its width."""
    lines = named(mouse_only(QListWidget(), tip), "steps")
    lines.setItemDelegate(_WrappingDelegate(lines))
    lines.setSpacing(2)
    lines.setWordWrap(True)
    lines.setTextElideMode(Qt.TextElideMode.ElideNone)
    lines.setResizeMode(QListWidget.ResizeMode.Adjust)
    lines.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = lines.verticalScrollBar()  # it keeps its room, or the lines would wrap anew as it came and went
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda least, most: bar.setEnabled(most > least))
    lines.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    lines.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    lines.setMinimumHeight(80)
    lines.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
    return lines


class _WrappingDelegate(QStyledItemDelegate):
    """Qt measures a row with more width than it draws it with, and would cut short a line that only just fits."""

    @override
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        narrower: Any = QStyleOptionViewItem(option)
        narrower.rect = narrower.rect.adjusted(0, 0, -12, 0)
        return super().sizeHint(narrower, index)
