"""A dialog for a group of the world's settings. The window stays live beside it, so each change is seen at once."""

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
    """Describes one record of the world's settings, for `WorldSettingsDialog` to edit."""

    title: str
    field: str
    """The field of `World` that holds these settings."""
    kind: type[Record]
    groups: Mapping[str, str]
    """Each heading's text, by the name of the first setting under it."""
    noun: str
    beside: bool = False
    """Whether it opens beside the side panel, which shows its effects, and not over it."""


class WorldSettingsDialog(QDialog):
    """Edits one group of the world's settings.

    It is narrow, and opens at the side, so that the viewport stays in sight.
    """

    def __init__(self, parent: QWidget, session: Session, history: Sequence[QAction], group: SettingsGroup) -> None:
        super().__init__(parent)
        self.setWindowTitle(group.title)
        self.setObjectName(group.field)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.addActions(history)
        self._session = session
        self._group = group
        self.forms = list[RecordForm]()
        names = list(group.kind.quantities())
        page = QWidget()
        page_layout = column(margin=10)
        page.setLayout(page_layout)
        for first, last in pairwise([*map(names.index, group.groups), len(names)]):
            form = RecordForm(group.kind, sliders=False, only=names[first:last])
            self.forms.append(form)
            form.edited.connect(self._edit)
            form.finished.connect(session.selection.finish_edit)
            for name, box in form.boxes.items():
                box.setToolTip(f"{box.toolTip()}\n{name}, by default {group.kind.model_fields[name].default:g}")
            page_layout.addWidget(label(group.groups[names[first]], "heading"))
            page_layout.addWidget(form)
        scroller = QScrollArea(widgetResizable=True)
        self.reset = QPushButton("Back to the defaults")
        scroller.setWidget(page)
        self.reset.setAutoDefault(False)
        self.reset.clicked.connect(
            lambda: session.selection.set_settings(f"Reset the {group.title.lower()}", group.field, group.kind())
        )
        self.setLayout(column(scroller, self.reset, margin=6))
        self.resize(_WIDTH, min(parent.height() - 80, 900))
        from_right_px = (_WIDTH + 6) * (2 if group.beside else 1)
        self.move(parent.mapToGlobal(QPoint(parent.width() - from_right_px, 24)))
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
        settings: Record = getattr(self._session.world, self._group.field)
        return settings

    def _edit(self, name: str, value: float) -> None:
        changed = self._settings.with_edited_field(name, value)
        self._session.selection.set_settings(f"Change {self._group.noun}", self._group.field, changed, name)

    def _refresh(self) -> None:
        defaults = self._group.kind()
        self.reset.setEnabled(self._settings != defaults)
        for form in self.forms:
            form.show_record(self._settings)
            form.mark_changed(defaults)
