"""Small helpers for putting widgets together."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pyrelago.editor.app.widgets.theme import icon, swatch
from pyrelago.world.terrain.palette import Palette

W = TypeVar("W", bound=QWidget)

STRETCH = None
LayoutItem = QWidget | QLayout | None


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """Return a label of plain text, since Qt would otherwise take a designer's `<b>` for markup."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(style)
    widget.setWordWrap(wrap)
    return widget


def text_label(style: str) -> QLabel:
    """Return a label for lines that wrap and can be copied. A long path in it does not widen its panel."""
    widget = label(style=style, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setMinimumWidth(1)
    return widget


def plain_tip(text: str) -> str:
    """Return a text escaped for a tooltip, which cannot be told to be plain."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>"


def mouse_only(widget: W, tip: str = "") -> W:
    """Give a widget a tooltip and keep the keyboard from it, so that the tools' keys work after a click on it."""
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setToolTip(tip)
    return widget


def named(widget: W, name: str) -> W:
    """Set a widget's object name, for the style sheet or the saved layout, and return the widget."""
    widget.setObjectName(name)
    return widget


def finish_typing() -> None:
    """Make a field that is being typed in give up its value, which it does on losing the focus."""
    if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit):
        field.clearFocus()


def button(action: QAction) -> QToolButton:
    """Return a tool button that runs an action."""
    widget = QToolButton()
    widget.setDefaultAction(action)
    return mouse_only(widget, action.toolTip())


def plain_button(icon_name: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    """Return an icon button that calls a function."""
    widget = QToolButton()
    widget.setIcon(icon(icon_name))
    widget.clicked.connect(lambda: clicked())
    return mouse_only(widget, tip)


def list_materials(box: QComboBox, palette: Palette, none: str = "") -> None:
    """Fill a combo box with a palette's materials, with their names as data. Any text for `none` comes first."""
    box.clear()
    if none:
        box.addItem(none, None)
    for material in palette:
        box.addItem(swatch(material.colour), material.name, material.name)


def material_chooser(palette: Palette, none: str = "") -> QComboBox:
    """Return a combo box of a palette's materials."""
    box = QComboBox()
    list_materials(box, palette, none)
    return box


def row(*parts: LayoutItem, margin: int = 0) -> QBoxLayout:
    """Return a horizontal layout of widgets, layouts and `STRETCH`es."""
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: LayoutItem, margin: int = 0) -> QBoxLayout:
    """Return a vertical layout of widgets, layouts and `STRETCH`es."""
    return _filled(QVBoxLayout(), parts, margin)


def _filled(layout: QBoxLayout, parts: tuple[LayoutItem, ...], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
