"""A sheet of the world's settings. The window stays live beside it, so that each change is seen at once."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QPushButton, QScrollArea, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import column, label
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.world.core.record import Record

_WIDTH = 296


class SettingsGroup(NamedTuple):
    title: str
    field: str
    """Of the world."""
    kind: type[Record]
    groups: Mapping[str, str]
    noun: str
    beside: bool = False
    """Whether it opens beside the side panel, which shows its effects, and not over it."""


class WorldSettingsDialog(QDialog):
    """It is narrow, and opens at the side, so that the viewport stays in sight."""

    def __init__(self, parent: QWidget, session: Session, history: Sequence[QAction], sheet: SettingsGroup) -> None:
        super().__init__(parent)
        self.setWindowTitle(sheet.title)
        self.setObjectName(sheet.field)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.addActions(history)
        self._session = session
        self._sheet = sheet
        self.forms = list[RecordForm]()
        names = list(sheet.kind.quantities())
        page = QWidget()
        page.setLayout(groups := column(margin=10))
        for first, last in pairwise([*map(names.index, sheet.groups), len(names)]):
            self.forms.append(form := RecordForm(sheet.kind, sliders=False, only=names[first:last]))
            form.edited.connect(self._edit)
            form.finished.connect(session.selection.finish_edit)
            for name, box in form.boxes.items():
                box.setToolTip(f"{box.toolTip()}\n{name}, by default {sheet.kind.model_fields[name].default:g}")
            groups.addWidget(label(sheet.groups[names[first]], "heading"))
            groups.addWidget(form)
        scroller = QScrollArea(widgetResizable=True)
        self.reset = QPushButton("Back to the defaults")
        scroller.setWidget(page)
        self.reset.setAutoDefault(False)
        self.reset.clicked.connect(
            lambda: session.selection.set_settings(f"Reset the {sheet.title.lower()}", sheet.field, sheet.kind())
        )
        self.setLayout(column(scroller, self.reset, margin=6))
        self.resize(_WIDTH, min(parent.height() - 80, 900))
        self.move(parent.mapToGlobal(QPoint(parent.width() - (_WIDTH + 6) * (1 + sheet.beside), 24)))
        session.world_changed.connect(self._refresh)
        self.finished.connect(lambda: session.world_changed.disconnect(self._refresh))
        self._refresh()

    @classmethod
    def show_group(cls, parent: QWidget, session: Session, actions: Actions, group: SettingsGroup) -> None:
        """Open the dialog for a group of settings, or bring it forward if it is open."""
        history = actions["undo"], actions["redo"]
        dialog = parent.findChild(cls, group.field) or cls(parent, session, history, group)
        dialog.show()
        dialog.raise_()

    @property
    def _settings(self) -> Record:
        settings: Record = getattr(self._session.world, self._sheet.field)
        return settings

    def _edit(self, name: str, value: float) -> None:
        changed = self._settings.with_edited_field(name, value)
        self._session.selection.set_settings(f"Change {self._sheet.noun}", self._sheet.field, changed, name)

    def _refresh(self) -> None:
        defaults = self._sheet.kind()
        self.reset.setEnabled(self._settings != defaults)
        for form in self.forms:
            form.show_record(self._settings)
            form.mark_changed(defaults)
