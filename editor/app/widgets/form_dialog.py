"""The parts that dialogs are made of."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QColorDialog,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QMessageBox,
    QToolButton,
    QWidget,
)
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import STRETCH, column, label, plain_button, row
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.world.core.errors import InputError

_FIELD_FOR_OPTION = {
    "--range LOW,HIGH": "Range",
    "--raw WxH:TYPE": "a Raw layout",
    "--range": "Range",
    "--raw": "the Raw layout",
    "with --crop": "by dragging a box on the map",
    "Give --crop": "Drag a box on the map",
    "--sea-level": "Sea level",
    "--shore": "Shore",
    "--width": "Width",
    "--spacing": "Spacing",
    "--height-unit": "the Height unit",
    "--speed-unit": "the Speed unit",
    "--encoding": "the Encoding",
    "--channel": "the Channel",
    "--code-page": "the Code page",
    "--y-from": "Tiles:",
    "--overlap": "Tiles",
    "--one-tile": "“Only this tile”",
    "Give --stretch": "Tick Stretch",
    "give --stretch": "tick Stretch",
    "--keep-voids": "“Leave the ground as it is”",
    "--from-direction": "the Direction file",
    "--materials": "“Read it as”",
    "--height": "Height",
    "give --z-up": "tick Z up",
    "--legend": "“Read it as”",
    "--scale": "Scale",
    "--split": "“Split”",
    "--vertex-colours": "“Use its vertex colours”",
    "--textures": "“Look in”",
}
_MIN_WIDTH_PX = 540
_BROWSE_ICONS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def naming_fields(text: str) -> str:
    """Return a message with the dialogs' field names in place of the command line's options."""
    text = re.sub(r"with --legend \S+=MATERIAL.*", "a material under “Read it as”.", text)
    text = re.sub(r"For codes, give --legend .*", "For codes or a mask, see “Read it as”.", text)
    return re.sub(rf"(?<= )({'|'.join(_FIELD_FOR_OPTION)})\b", lambda match: _FIELD_FOR_OPTION[match[1]], text)


def choose_colour(parent: QWidget, start: QColor, chosen: Callable[[str], object]) -> None:
    """Open a colour dialog, and pass the colour that is chosen to `chosen`, as "#rrggbb"."""
    dialog = QColorDialog(start, parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.colorSelected.connect(lambda colour: chosen(colour.name()))
    dialog.open()


class FormDialog(QDialog):
    """A dialog of labelled fields and a line of feedback.

    If `submit` raises `InputError`, that is shown and the dialog stays.
    """

    reopened = Signal(str)
    """Emitted by `retry`, with why the work failed."""

    def __init__(self, parent: QWidget, title: str, verb: str, about: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(_MIN_WIDTH_PX)
        self._beside: list[QWidget] = []
        self.fields = QFormLayout()
        self.feedback = label(style="muted", wrap=True)
        self.feedback.setMinimumHeight(50)
        self.feedback.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._submit: Callable[[], object] = lambda: None
        self._verb = verb
        self.warnings = label(style="problem", wrap=True)
        self._body = row(column(self.fields, STRETCH))
        self._body.setSpacing(14)
        self._layout = column(self._body, self.feedback, self.warnings, margin=14)
        self.setLayout(self._layout)
        self.set_description(about)

    def put_beside(self, widget: QWidget) -> None:
        """Add a widget to the right of the fields."""
        self._body.addLayout(column(widget, STRETCH))
        self._beside.append(widget)
        self.fit_width()

    def fit_width(self) -> None:
        """Make the dialog as wide as its fields and the widgets beside them that are not hidden."""
        widths = [widget.width() + self._body.spacing() for widget in self._beside if widget.isVisibleTo(self)]
        self.setMinimumWidth(_MIN_WIDTH_PX + sum(widths) - (74 if widths else 0))
        if self.isVisible():
            self.resize(self.minimumWidth(), self.height())

    def put_below(self, layout: QLayout) -> None:
        """Add a layout under the fields, which takes all the spare height."""
        self._layout.insertLayout(1, layout, 1)
        self.feedback.setMinimumHeight(0)

    def ask(self, submit: Callable[[], object]) -> None:
        """Show the dialog. The buttons are made last, so that the keyboard starts in the first field."""
        self._submit = submit
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._layout.addWidget(buttons)
        buttons.addButton(self._verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.try_submit)
        buttons.rejected.connect(self.reject)
        self.focusNextChild()
        self.open()

    def retry(self, error: Exception) -> None:
        """Reopen, with every entry as it was, to show why the work that it started has failed."""
        if not isinstance(error, InputError):
            raise error
        self.set_description(str(error), problem=True)
        self.open()
        self.reopened.emit(str(error))

    def set_description(self, text: str, *, problem: bool = False, warnings: Sequence[str] = ()) -> None:
        """Set the feedback under the fields, styled as an error if it is a `problem`, and any warnings."""
        self.warnings.setText(naming_fields("\n".join(warnings)))
        self.warnings.setVisible(bool(warnings))
        self.feedback.setText(naming_fields(text))
        self.feedback.setObjectName("problem" if problem else "muted")
        self.feedback.style().polish(self.feedback)
        if self.isVisible():
            self._fit_height()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._fit_height()  # Qt opens a window at two thirds of the screen's height at most, whatever text wraps
        super().showEvent(event)

    def _fit_height(self) -> None:
        self.resize(self.width(), max(self.height(), self._layout.totalHeightForWidth(self.width())))

    def try_submit(self) -> None:
        """Do what the default button does."""
        for box in self.findChildren(QAbstractSpinBox):
            box.interpretText()
        try:
            self._submit()
        except InputError as error:
            self.set_description(str(error), problem=True)
        else:
            self.accept()


class PathField(QWidget):
    """A path to type, or to browse for."""

    def __init__(self, mode: QFileDialog.FileMode, start: Path | None = None, suffixes: tuple[str, ...] = ()) -> None:
        super().__init__()
        self._mode = mode
        self._suffixes = suffixes
        self.edit = QLineEdit(str(start or ""))
        self.edit.selectAll()
        self.setFocusProxy(self.edit)
        self.setLayout(row(self.edit, plain_button("mdi6.folder-open-outline", "Browse", self._browse)))

    def path(self) -> Path:
        """Return the entry as an absolute path. Raises `InputError` if it is empty."""
        text = self.edit.text().strip().strip('"')  # Windows' "Copy as path" adds quotes
        if not text:
            raise InputError("Type a path, or browse for one.")
        return Path(text).expanduser().absolute() if text[:2] in ("~", "~/", "~\\") else Path(text).absolute()

    def _browse(self) -> None:
        start = Path(self.edit.text()).parent
        browse(self, self._mode, lambda paths: self.edit.setText(str(paths[0])), self._suffixes, start)


def browse(
    parent: QWidget,
    mode: QFileDialog.FileMode,
    chosen: Callable[[list[Path]], object],
    suffixes: Sequence[str] = (),
    start: Path | None = None,
) -> None:
    """Open a file dialog, and pass the paths that are chosen to `chosen`."""
    dialog = QFileDialog(parent, directory=str(start or ""), fileMode=mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if suffixes:
        dialog.setNameFilters([f"Supported files ({' '.join('*' + suffix for suffix in suffixes)})", "All files (*)"])
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.resize(860, 520)
    for tool in dialog.findChildren(QToolButton):  # Qt's own dialog has black arrows
        if name := _BROWSE_ICONS.get(tool.objectName()):
            tool.setIcon(icon(f"mdi6.{name}"))
    dialog.setViewMode(QFileDialog.ViewMode.List)
    dialog.filesSelected.connect(lambda names: chosen(list(map(Path, names))))
    dialog.open()


def show_message(
    parent: QWidget,
    title: str,
    text: str,
    choices: dict[str, Callable[[], object]] | None = None,
    otherwise: Callable[[], object] = lambda: None,
    dismissal: str = "",
) -> None:
    """Open a message box with a button for each choice, which calls that choice's function.

    One more button, which `dismissal` names, calls `otherwise`. Without a name for it, the first choice is the default.
    """
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = {box.addButton(words, QMessageBox.ButtonRole.AcceptRole): then for words, then in (choices or {}).items()}
    dismiss_button = box.addButton(dismissal or ("Cancel" if choices else "OK"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(dismiss_button if dismissal or not buttons else next(iter(buttons)))

    def run_choice() -> None:
        chosen = (then for button, then in buttons.items() if button is box.clickedButton())
        next(chosen, otherwise)()

    box.finished.connect(run_choice)
    box.open()
