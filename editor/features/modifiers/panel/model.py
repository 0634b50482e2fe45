"""The rows of the Modifiers panel."""

from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QIcon
from typing_extensions import override

from pyrelago.editor.app.session.icons import MODIFIER_ICONS
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.world.core.errors import InputError
from pyrelago.world.modifiers.core.modifier import Modifier

SWITCH_COLUMN, NAME_COLUMN, STRENGTH_COLUMN = range(3)
Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_Flag = Qt.ItemFlag
_ROOT = QModelIndex()
_BASE_TIP = "The ground under all the modifiers. Brushes and imports edit it"


class ModifierRows(QAbstractTableModel):
    """The current island's modifiers from the top down, and then its base: a switch, a name and a layer's strength."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._listed: tuple[Modifier, ...] = ()
        self.rows_by_name: dict[str, int] = {}

    def refresh(self) -> None:
        """Take up the island's list. Dragging a modifier changes no row, and repaints nothing."""
        old = self._listed
        new = self._session.island.stack.modifiers
        if len(new) != len(old) or any(one.id != other.id for one, other in zip(new, old, strict=True)):
            self.beginResetModel()
            self._take_up(new)
            self.endResetModel()
        elif any(one is not other and _shown(one) != _shown(other) for one, other in zip(new, old, strict=True)):
            self._take_up(new)
            self.dataChanged.emit(self.index(0, 0), self.index(len(new) - 1, STRENGTH_COLUMN))
        else:
            self._listed = new

    def modifier(self, row: int) -> Modifier | None:
        """Return a row's modifier, or None for the base's row or for no row."""
        return self._listed[-1 - row] if 0 <= row < len(self._listed) else None

    @override
    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._listed) + 1

    @override
    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else STRENGTH_COLUMN + 1

    @override
    def flags(self, index: Index) -> Qt.ItemFlag:
        if not (modifier := self.modifier(index.row())):
            return _Flag.ItemIsEnabled
        flags = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | _Flag.ItemIsDragEnabled
        has_text = index.column() == NAME_COLUMN or (
            index.column() == STRENGTH_COLUMN and _strength(modifier) is not None
        )
        return flags | _Flag.ItemIsEditable if has_text else flags

    @override
    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        modifier = self.modifier(index.row())
        if role == _Role.ForegroundRole:
            is_on = not modifier or modifier.enabled
            return QColor(
                COLOURS[("text" if modifier and index.column() == NAME_COLUMN else "muted") if is_on else "faint"]
            )
        if not modifier:
            base = {
                _Role.DisplayRole: "Base",
                _Role.DecorationRole: _icon("mdi6.terrain", "muted"),
                _Role.ToolTipRole: _BASE_TIP,
            }
            return base.get(_Role(role)) if index.column() == NAME_COLUMN else None
        return _cell(modifier, index.column(), role)

    @override
    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        """Rename a row's modifier, or set its strength."""
        modifier = self.modifier(index.row())
        verb, field = ("Rename", "name") if index.column() == NAME_COLUMN else ("Edit", "strength")
        if not modifier or value == getattr(modifier, field):
            return False
        try:
            self._session.extension(ModifierEditor).edit_one(
                modifier, f"{verb} {modifier.noun}", None, **{field: value}
            )
        except InputError as refusal:
            self._session.failed.emit(refusal)
        return True

    def _take_up(self, listed: tuple[Modifier, ...]) -> None:
        self._listed = listed
        self.rows_by_name = {modifier.name: row for row, modifier in enumerate(reversed(listed))}


def _strength(modifier: Modifier) -> float | None:
    """Return a layer's strength, or None for a modifier that has none."""
    return getattr(modifier, "strength", None) if modifier.raster_kinds else None


def _shown(modifier: Modifier) -> object:
    return modifier.name, modifier.enabled, _strength(modifier)


def _cell(modifier: Modifier, column: int, role: int) -> object:
    values: dict[int, object] = {}
    if column == SWITCH_COLUMN:
        values = {
            _Role.CheckStateRole: Qt.CheckState.Checked if modifier.enabled else Qt.CheckState.Unchecked,
            _Role.ToolTipRole: "Switch it on or off",
        }
    elif column == NAME_COLUMN:
        values = {
            _Role.DisplayRole: modifier.name,
            _Role.EditRole: modifier.name,
            _Role.DecorationRole: _icon(MODIFIER_ICONS[modifier.kind], "muted" if modifier.enabled else "faint"),
            _Role.ToolTipRole: plain_tip(f"{modifier.name}  ({modifier.noun})"),
        }
    elif (strength := _strength(modifier)) is not None:
        values = {
            _Role.DisplayRole: f"{strength:.0f} %",
            _Role.EditRole: round(strength),
            _Role.TextAlignmentRole: Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
            _Role.ToolTipRole: "Its strength. Double-click to type another",
        }
    return values.get(role)


@cache
def _icon(name: str, colour: str) -> QIcon:
    return icon(name, colour)
