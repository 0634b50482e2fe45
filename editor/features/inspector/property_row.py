"""One property's row in the Inspect tab: its name, type and value."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import mouse_only, plain_button, row
from pyrelago.editor.app.widgets.forms import MIXED, NameField
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.inspector.property_edits import PropertyEdits
from pyrelago.editor.features.inspector.property_values import TYPE_NAMES, SharedProperty, value_text
from pyrelago.world.core.limits import MAX_PROPERTY_CHARACTERS

ROW_PX = 22
_TYPE_PX = 72


class _TypeChooser(QComboBox):
    """A combo box of the types that a property can have. It shows a dash while none is chosen."""

    def __init__(self) -> None:
        super().__init__(placeholderText=MIXED)
        self.addItems(list(TYPE_NAMES.values()))
        self.setFixedWidth(_TYPE_PX)

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the list must not edit it


class PropertyRow(QWidget):
    """Shows a `SharedProperty`, and sends what is entered to `PropertyEdits`."""

    def __init__(self, edits: PropertyEdits, rename: Callable[[str, str], object]) -> None:
        super().__init__()
        self._edits = edits
        self._property = SharedProperty("", str, "", 0)
        self._total = 0
        self.name = NameField("Its name", lambda name: rename(self._property.name, name.strip()))
        self.kind = mouse_only(_TypeChooser(), "Its type: text, a whole number, any number, or a switch")
        self.kind.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.kind.activated.connect(self._set_type)
        self.value = QLineEdit(maxLength=MAX_PROPERTY_CHARACTERS)
        self.value.editingFinished.connect(self._set_value)
        self.switch = mouse_only(QCheckBox())
        self.switch.clicked.connect(self._flip)
        self.remove = plain_button("mdi6.close", "Remove this property", lambda: edits.remove(self._property.name))
        self.remove.setFixedWidth(ROW_PX)
        layout = row(self.name, self.kind, self.value, self.switch, self.remove)
        layout.setSpacing(3)
        for field in (self.name, self.value, self.switch):
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            layout.setStretchFactor(field, 1)
        self.setLayout(layout)
        self.setFixedHeight(ROW_PX)

    def show_property(self, shared: SharedProperty, total: int) -> None:
        """Show a property of some of `total` things."""
        if (shared, total) != (self._property, self._total):
            self._property = shared
            self._total = total
            self._fill()

    @property
    def _common_value(self) -> object:
        """The value that every one of the things has, or None."""
        return self._property.value if self._property.holders == self._total else None

    def _fill(self) -> None:
        """Where only some have the property, its value says how many."""
        shared = self._property
        is_partial = shared.holders < self._total
        has_value = self._common_value is not None
        note = "" if has_value else f"{MIXED} {shared.holders:,} of {self._total:,}" if is_partial else MIXED
        tip = "Only some have it. A value goes to all" if is_partial else "Its value"
        self.name.show_name(shared.name)
        self.name.setCursorPosition(0)
        self.name.setStyleSheet(f"color: {COLOURS['muted']}; font-style: italic" if is_partial else "")
        self.kind.setCurrentIndex(list(TYPE_NAMES).index(shared.kind) if shared.kind else -1)
        self.value.setText(value_text(shared.value) if has_value and shared.value is not None else "")
        self.value.setCursorPosition(0)
        self.value.setPlaceholderText(note)
        self.value.setAlignment(
            Qt.AlignmentFlag.AlignRight if shared.kind in (int, float) else Qt.AlignmentFlag.AlignLeft
        )
        self.switch.setChecked(self._common_value is True)
        self.switch.setText(note)
        for field, is_used in ((self.value, shared.kind is not bool), (self.switch, shared.kind is bool)):
            field.setVisible(is_used)
            field.setToolTip(tip)

    def _set_type(self, index: int) -> None:
        self._fill()  # it stays so if the change is refused
        self._edits.set_type(self._property.name, list(TYPE_NAMES)[index])

    def _set_value(self) -> None:
        if self.value.isModified():
            text = self.value.text()
            self._fill()
            self.value.clearFocus()
            self._edits.set_from_text(self._property.name, text, self._property.kind)

    def _flip(self, is_on: bool) -> None:
        self._fill()
        self._edits.set(self._property.name, is_on)
