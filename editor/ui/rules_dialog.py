"""The constants of the fire's rules. The window stays live beside it, so that each change is seen at once."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.forms import RecordForm
from pyrelago.editor.ui.widgets import STRETCH, column, label, row
from pyrelago.world.settings import FIRE_SETTING_GROUPS, FireSettings


class RulesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Fire rules")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self.forms, groups = session, list[RecordForm](), []
        names = list(FireSettings.quantities())
        for first, last in pairwise([*map(names.index, FIRE_SETTING_GROUPS), len(names)]):
            self.forms.append(form := RecordForm(FireSettings, sliders=False, only=names[first:last]))
            form.edited.connect(session.selection.edit_rule)
            form.finished.connect(session.selection.finish_edit)
            groups.append((label(FIRE_SETTING_GROUPS[names[first]], "heading"), form))
        stacks = (column(*groups[at], *groups[at + 3], STRETCH) for at in range(3))
        self.setLayout(layout := row(*stacks, margin=16))
        layout.setSpacing(28)
        session.world_changed.connect(self._refresh)
        self.finished.connect(lambda: session.world_changed.disconnect(self._refresh))
        self._refresh()

    def _refresh(self) -> None:
        for form in self.forms:
            form.show_record(self._session.world.fire)
