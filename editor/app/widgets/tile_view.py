"""A grid of tiles that fills its width."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView
from typing_extensions import override

from pyrelago.editor.app.widgets.theme import COLOURS


class TileView(QListView):
    """A list model's rows as equal tiles, of which only those in view are painted. With none, it says `empty_text`."""

    def __init__(self, width_px: int, height_for: Callable[[int], int], least_columns: int = 1) -> None:
        """Tiles are at least `width_px` wide, unless that would leave too few columns."""
        super().__init__(uniformItemSizes=True)
        self.setObjectName("tiles")
        self._width_px = width_px
        self._height_for = height_for
        self._least_columns = least_columns
        self._columns = least_columns
        self.empty_text = ""
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or the tiles would jump as it came
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setGridSize(QSize(width_px, height_for(width_px)))
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda least, most: bar.setEnabled(most > least))

    def rows_in_view(self) -> range:
        """Return the model's rows that can be seen."""
        top = self.verticalScrollBar().value()
        height = self.gridSize().height()
        end = ((top + self.viewport().height()) // height + 1) * self._columns
        return range(top // height * self._columns, min(end, self.model().rowCount()))

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 1
        self._columns = max(room // self._width_px, self._least_columns)
        width = max(room // self._columns, 16)
        self.setGridSize(QSize(width, self._height_for(width)))
        super().resizeEvent(event)

    @override
    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(self.gridSize().height() // 3)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(COLOURS["muted"]))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(14, 0, -6, 0), flags, self.empty_text)


def paint_tile_background(painter: QPainter, tile: QRect, is_selected: bool) -> None:
    """Paint the card that a tile's picture and words lie on."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(COLOURS["accent" if is_selected else "raised"]))
    painter.setBrush(QColor(COLOURS["chosen" if is_selected else "raised"]))
    painter.drawRoundedRect(tile.toRectF().adjusted(2.5, 2.5, -1.5, -1.5), 5, 5)
