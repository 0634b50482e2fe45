"""Widgets for a record's numbers, built from the range, unit and help that each one declares."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Self

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QGridLayout, QLayout, QLineEdit, QSlider, QWidget
from superqt.utils import signals_blocked
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import label
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_SCALE, MIN_SCALE
from pyrelago.world.core.record import Quantity, Record

MIXED = "–"
"""What a field shows when the things that it stands for have different values."""
_STEPS = 1000
_INFINITY = "∞"


class NumberBox(QDoubleSpinBox):
    """A spin box with a quantity's range, unit and help. An open-ended limit shows as ∞."""

    def __init__(self, quantity: Quantity, value: float = 0.0) -> None:
        super().__init__()
        self.is_mixed = False
        self._open_ended = quantity.open_ended
        self._is_scale = (quantity.low, quantity.high) == (MIN_SCALE, MAX_SCALE)
        self.setDecimals(quantity.decimals)
        if quantity.is_bearing:
            self.setRange(-360, 720)  # an angle wraps
        else:
            self.setRange(quantity.low, quantity.high)
        self.setSingleStep(10 ** -min(quantity.decimals, 2))
        self.setSuffix(quantity.unit if quantity.unit == "°" else f" {quantity.unit}".rstrip())
        self.setToolTip(quantity.help)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setKeyboardTracking(False)
        self.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setValue(value)

    def show_range(self, low: float, high: float) -> None:
        """Show the value that some things share, or a dash if their values run from `low` to another `high`.

        The dash stands for a value below the minimum, so that any number that is typed over it is a change.
        """
        is_mixed = not math.isclose(low, high, abs_tol=1e-9)
        with signals_blocked(self):
            if is_mixed != self.is_mixed:
                least = self._least()
                self.is_mixed = is_mixed
                self.setMinimum(least - 1 if is_mixed else least)
                self.setSpecialValueText(MIXED if is_mixed else "")
            self.setValue(self.minimum() if is_mixed else low)

    @override
    def stepBy(self, steps: int) -> None:
        if not self.is_mixed:
            super().stepBy(steps)

    @override
    def textFromValue(self, value: float) -> str:
        if self._open_ended and abs(value) == self.maximum():
            return f"-{_INFINITY}" if value < 0 else _INFINITY
        return super().textFromValue(value)

    @override
    def valueFromText(self, text: str) -> float:
        if text and text == self.specialValueText():
            return self.minimum()
        if _INFINITY in text:
            return self._least() if "-" in text else self.maximum()
        return super().valueFromText(text)

    @override
    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Let a number out of range be typed. Qt would drop digits from it, and leave quite another number."""
        is_infinite = self._open_ended and text.removeprefix("-") == _INFINITY + self.suffix()
        if is_infinite or (text and text == self.specialValueText()):
            return QValidator.State.Acceptable, text, position
        number = self._typed_number(text)
        if number is not None and not self._least() <= number <= self.maximum():
            return QValidator.State.Intermediate, text, position
        return super().validate(text, position)

    @override
    def fixup(self, text: str) -> str:
        if (number := self._typed_number(text)) is None:
            return text
        if self._is_scale and number <= 0:  # the nearest scale would all but make the thing vanish
            QTimer.singleShot(0, self, _refuse_scale)
            return self.specialValueText() if self.is_mixed else self.textFromValue(self.value()) + self.suffix()
        return self.textFromValue(min(max(number, self._least()), self.maximum())) + self.suffix()

    def _least(self) -> float:
        return round(self.minimum() + 1, self.decimals()) if self.is_mixed else self.minimum()

    def _typed_number(self, text: str) -> float | None:
        number, is_number = self.locale().toDouble(text.removesuffix(self.suffix()).strip())
        return number if is_number and math.isfinite(number) else None

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self._select_untouched)  # after the click that gave the focus has placed the cursor

    def _select_untouched(self) -> None:
        if not self.lineEdit().isModified():
            self.selectAll()

    @override
    def event(self, event: QEvent) -> bool:
        """Until something is typed in it, letters and Space are still the window's keys."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_letter_or_space = event.text().isalpha() or event.key() == Qt.Key.Key_Space
            if (
                is_letter_or_space
                and event.modifiers() != Qt.KeyboardModifier.ControlModifier
                and not self.lineEdit().isModified()
            ):
                return False
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.window().isModal():
            self.clearFocus()  # so that Space and the tools' keys work again

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not edit it


class NameField(QLineEdit):
    """A line edit that shows a thing's name, and calls `rename` when another is entered."""

    def __init__(self, tip: str, rename: Callable[[str], object]) -> None:
        super().__init__(maxLength=80)
        self.setToolTip(tip)
        self._name = ""
        self._rename = rename
        self.editingFinished.connect(self._finish)

    def show_name(self, name: str) -> None:
        """Show a name, without disturbing any typing if it is the one already shown."""
        if name != self._name:
            self._name = name
            self.setText(name)
            self.setCursorPosition(0)  # so that a long name shows its start

    def _finish(self) -> None:
        wanted = self.text()
        self.setText(self._name)  # it stays so if the new name is refused
        self.clearFocus()
        if wanted != self._name:
            self._rename(wanted)


class _Slider(QSlider):
    """A slider over a quantity's range. Where the useful values are the low ones, the scale is cubic.

    In a range that reaches as far below 0 as above, those are the ones near 0.
    """

    def __init__(self, quantity: Quantity, default: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._quantity = quantity
        self._power = 3 if quantity.high > 1 and default < quantity.high / 5 and quantity.unit != "°" else 1
        self.setRange(0, _STEPS)
        self.setPageStep(_STEPS // 10)
        self.setToolTip(quantity.help)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def number(self) -> float:
        low = self._quantity.low
        high = self._quantity.high
        share = self._bent(self.value() / _STEPS, self._power)
        return float(round(low + (high - low) * share, self._quantity.decimals))

    def show_number(self, number: float) -> None:
        share = (number - self._quantity.low) / (self._quantity.high - self._quantity.low)
        if not self.isSliderDown():
            self.setValue(round(_STEPS * self._bent(share, 1 / self._power)))

    def _bent(self, share: float, power: float) -> float:
        if self._quantity.low != -self._quantity.high:
            return float(share**power)
        return 0.5 + math.copysign(abs(2 * share - 1) ** power, share - 0.5) / 2

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class RecordForm(QWidget):
    """A number box, and perhaps a slider, for each of a record's quantities.

    It only shows values and reports edits: the record itself lives elsewhere.
    """

    edited = Signal(str, float)
    finished = Signal()
    """A drag or an entry is over, so the next edit is a new undo step."""

    def __init__(self, kind: type[Record], *, sliders: bool = True, across: int = 1, only: Sequence[str] = ()) -> None:
        """With several fields `across`, there is no room for sliders."""
        super().__init__()
        sliders &= across == 1
        self.boxes: dict[str, NumberBox] = {}
        self._sliders: dict[str, _Slider] = {}
        self._titles: dict[str, QWidget] = {}
        self._shown: dict[str, tuple[float, float]] = {}
        """The least and the greatest value of each field."""
        self._quantities = kind.quantities()
        self._across = across
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        title_width = 50 if across == 2 else 0
        for pair in range(across):
            grid.setColumnMinimumWidth(3 * pair, 62 if sliders else title_width)
        for number, name in enumerate(only or kind.quantities()):
            quantity = kind.quantities()[name]
            line, pair = divmod(number, across)
            box = self.boxes[name] = NumberBox(quantity)
            box.setFixedWidth(76 if across < 3 else 56)
            box.valueChanged.connect(partial(self._on_typed, name))
            box.editingFinished.connect(self._finish)
            self._titles[name] = label(quantity.title, "muted")
            grid.addWidget(self._titles[name], line, 3 * pair)
            grid.addWidget(box, line, 3 * pair + 2)
            if sliders:
                slider = self._sliders[name] = _Slider(quantity, kind.model_fields[name].default)
                slider.valueChanged.connect(partial(self._on_slider_moved, name))
                slider.sliderReleased.connect(self.finished)
                grid.addWidget(slider, line, 1)

    def add_field(self, title: str, field: QLayout) -> None:
        """Put a field that is no number after the others."""
        line, pair = divmod(len(self._titles), self._across)
        self._titles[title] = label(title, "muted")
        self._grid.addWidget(self._titles[title], line, 3 * pair)
        self._grid.addLayout(field, line, 3 * pair + 2)

    def bind(self, session: Session, record: Callable[[], Record | None], edit: Callable[[str, float], object]) -> Self:
        """Keep showing a record of the session's world, and send edits to `edit`. It is greyed while there is none."""

        def refresh() -> None:
            current = record()
            self.setEnabled(current is not None)
            if current is not None:
                self.show_record(current)

        self.edited.connect(edit)
        self.finished.connect(session.selection.finish_edit)
        session.world_changed.connect(refresh)
        refresh()
        return self

    def show_record(self, record: Record) -> None:
        """Show a record's values, without emitting `edited`."""
        self.show_records([record])

    def show_records(self, records: Collection[Record]) -> None:
        """Show the values that one or more records share, and a dash in each field where they differ."""
        self.show_values({name: [getattr(record, name) for record in records] for name in self.boxes})

    def show_values(self, values: Mapping[str, Collection[float]]) -> None:
        """Show one or more values for each field, by its name, as `show_records` does."""
        ranges = {name: (min(values[name]), max(values[name])) for name in self.boxes}
        if ranges != self._shown:
            self._shown = ranges
            self._show_ranges()

    def _show_ranges(self) -> None:
        for name, (low, high) in self._shown.items():
            self.boxes[name].show_range(low, high)
            if slider := self._sliders.get(name):
                with signals_blocked(slider):
                    slider.show_number((low + high) / 2)

    def show_field(self, name: str, shown: bool) -> None:
        """Show or hide one field's row."""
        self._titles[name].setVisible(shown)
        self.boxes[name].setVisible(shown)
        if name in self._sliders:
            self._sliders[name].setVisible(shown)

    def enable_field(self, name: str, enabled: bool) -> None:
        """Let one field's row be edited, or grey it out."""
        self.boxes[name].setEnabled(enabled)
        if name in self._sliders:
            self._sliders[name].setEnabled(enabled)

    def mark_changed(self, defaults: Record) -> None:
        """Highlight the titles of the fields that differ from their defaults."""
        for name, shown in self._shown.items():
            is_changed = set(shown) != {getattr(defaults, name)}
            self._titles[name].setStyleSheet(f"color: {COLOURS['accent']}" if is_changed else "")

    def _on_typed(self, name: str, value: float) -> None:
        self.edited.emit(name, value % 360 if self._quantities[name].is_bearing else value)

    def _finish(self) -> None:
        """An entry may have been refused or rounded, and then the record is what is true."""
        self._show_ranges()
        self.finished.emit()

    def _on_slider_moved(self, name: str, position: int) -> None:
        self.edited.emit(name, self._sliders[name].number())


def _refuse_scale() -> None:
    raise InputError(f"A scale must be from {MIN_SCALE:g} to {MAX_SCALE:g}.")
