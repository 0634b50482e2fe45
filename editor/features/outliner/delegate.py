"""Laying out and painting one row of the outliner: its arrow, icon, name, detail, eye and padlock."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem
from typing_extensions import override

from pyrelago.editor.app.session.extension import OutlineEntry
from pyrelago.editor.app.session.icons import MODIFIER_ICONS
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.features.outliner.model import HEADING, FlagState, ModelIndex, OutlineModel

_KIND_ICONS = {
    "island": "mdi6.island",
    "scenario": "mdi6.movie-open-outline",
    "bookmark": "mdi6.bookmark-outline",
    "ignition": "mdi6.fire",
    "water": "mdi6.water",
    "guard": "mdi6.shield-account-outline",
    "crowd": "mdi6.account-group-outline",
    "zone": "mdi6.vector-polygon",
    **MODIFIER_ICONS,
    "group": "mdi6.folder-outline",
    "line": "mdi6.fence",
    "marker": "mdi6.map-marker-outline",
    "object": "mdi6.home-outline",
}
_FLAG_ICONS = {
    "hidden": ("mdi6.eye-outline", "mdi6.eye-off-outline"),
    "locked": ("mdi6.lock-open-variant-outline", "mdi6.lock"),
}
_FLAG_COLOURS = {FlagState.OFF: "faint", FlagState.INHERITED: "muted", FlagState.ON: "accent"}
_BACKGROUNDS = {FlagState.INHERITED: "raised", FlagState.ON: "chosen"}
_ICON_PX = 15
_CELL_PX = 20
_INDENT_PX = 14
_MIN_NAME_PX = 60
_MIN_DETAIL_PX = 24
_GAP_PX = 8


class RowParts(NamedTuple):
    """Where the parts of a row are."""

    arrow: QRect
    icon: QRect
    text: QRect
    flags: dict[str, QRect]
    """The eye and the padlock, by their flags. A row that selects nothing has neither."""

    @classmethod
    def of(cls, model: OutlineModel, row: int, rect: QRect) -> "RowParts":
        """Lay a row out in a rectangle. The deepest rows are indented no further than leaves room for a name."""
        entry = model.entries[row]
        flags = {
            flag: QRect(rect.right() - (len(_FLAG_ICONS) - number) * _CELL_PX, rect.top(), _CELL_PX, rect.height())
            for number, flag in enumerate(_FLAG_ICONS if entry.selected_as else ())
        }
        right = rect.right() - len(flags) * _CELL_PX - _GAP_PX // 2
        left = min(rect.left() + model.entries.depth(row) * _INDENT_PX, right - _MIN_NAME_PX - 2 * _CELL_PX)
        arrow = QRect(left, rect.top(), _INDENT_PX + 2, rect.height())
        kind_icon = QRect(arrow.right(), rect.top(), 0 if entry.kind == HEADING else _CELL_PX, rect.height())
        text_left = kind_icon.left() + kind_icon.width() + 2
        return cls(arrow, kind_icon, QRect(text_left, rect.top(), right - text_left, rect.height()), flags)


class OutlineDelegate(QStyledItemDelegate):
    """Paints the outliner's rows."""

    def __init__(self, model: OutlineModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    @override
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        model = self._model
        entry = model.entries[index.row()]
        thing = entry.selected_as
        parts = RowParts.of(model, index.row(), option.rect)
        painter.save()
        if background := "panel" if entry.kind == HEADING else _BACKGROUNDS.get(model.selection_state(thing)):
            painter.fillRect(option.rect, QColor(COLOURS[background]))
        if (is_open := model.is_open(index.row())) is not None:
            _draw_icon(painter, parts.arrow, "mdi6.chevron-down" if is_open else "mdi6.chevron-right", "muted")
        if entry.kind in _KIND_ICONS:
            _draw_icon(painter, parts.icon, _KIND_ICONS[entry.kind], "muted")
        for flag, rect in parts.flags.items():
            state = model.flag_state(flag, thing)
            _draw_icon(painter, rect, _FLAG_ICONS[flag][state is not FlagState.OFF], _FLAG_COLOURS[state])
        is_dimmed = entry.kind == HEADING or model.flag_state("hidden", thing) is not FlagState.OFF
        _draw_texts(painter, parts.text, option.font, entry, "muted" if is_dimmed else "text")
        painter.restore()


def _draw_texts(painter: QPainter, rect: QRect, font: QFont, entry: OutlineEntry, colour: str) -> None:
    """Draw a row's name, and its detail in whatever room that leaves."""
    name_font = QFont(font)
    name_font.setBold(entry.kind == HEADING)
    name_px = _draw_text(painter, rect, name_font, entry.name, colour, Qt.AlignmentFlag.AlignLeft)
    rest = rect.adjusted(name_px + _GAP_PX, 0, 0, 0)
    if rest.width() >= _MIN_DETAIL_PX:
        _draw_text(painter, rest, font, entry.detail, "muted", Qt.AlignmentFlag.AlignRight)


def _draw_text(painter: QPainter, rect: QRect, font: QFont, text: str, colour: str, side: Qt.AlignmentFlag) -> int:
    """Draw as much of a text as fits, and return the width of that."""
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideRight, rect.width())
    painter.setFont(font)
    painter.setPen(QColor(COLOURS[colour]))
    painter.drawText(rect, side | Qt.AlignmentFlag.AlignVCenter, shown)
    return metrics.horizontalAdvance(shown)


def _draw_icon(painter: QPainter, rect: QRect, name: str, colour: str) -> None:
    target = QRect(0, 0, _ICON_PX, _ICON_PX)
    target.moveCenter(rect.center())
    painter.drawPixmap(target, _pixmap(name, colour, painter.device().devicePixelRatio()))


@cache
def _pixmap(name: str, colour: str, pixel_ratio: float) -> QPixmap:
    return icon(name, colour).pixmap(QSize(_ICON_PX, _ICON_PX), pixel_ratio)
