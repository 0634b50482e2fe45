"""The constants of the fire's rules. The window stays live beside it, so that each change is seen at once."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QPushButton, QScrollArea, QWidget

from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.forms import RecordForm
from pyrelago.editor.ui.widgets import column, label
from pyrelago.world.settings import FIRE_SETTING_GROUPS, FireSettings

_WIDTH = 296


class RulesDialog(QDialog):
    """It is narrow, and opens over the side panel, so that the viewport stays in sight."""

    def __init__(self, parent: QWidget, session: Session, history: Sequence[QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Fire rules")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.addActions(history)
        self._session, self.forms = session, list[RecordForm]()
        names, sheet = list(FireSettings.quantities()), QWidget()
        sheet.setLayout(groups := column(margin=10))
        for first, last in pairwise([*map(names.index, FIRE_SETTING_GROUPS), len(names)]):
            self.forms.append(form := RecordForm(FireSettings, sliders=False, only=names[first:last]))
            form.edited.connect(session.selection.edit_rule)
            form.finished.connect(session.selection.finish_edit)
            for name, box in form.boxes.items():
                box.setToolTip(f"{box.toolTip()}\n{name}, by default {FireSettings.model_fields[name].default:g}")
            groups.addWidget(label(FIRE_SETTING_GROUPS[names[first]], "heading"))
            groups.addWidget(form)
        scroller, self.reset = QScrollArea(widgetResizable=True), QPushButton("Back to the defaults")
        scroller.setWidget(sheet)
        self.reset.setAutoDefault(False)
        self.reset.clicked.connect(lambda: session.selection.set_rules("Reset the fire rules", FireSettings()))
        self.setLayout(column(scroller, self.reset, margin=6))
        self.resize(_WIDTH, min(parent.height() - 80, 900))
        self.move(parent.mapToGlobal(QPoint(parent.width() - _WIDTH - 4, 24)))
        session.world_changed.connect(self._refresh)
        self.finished.connect(lambda: session.world_changed.disconnect(self._refresh))
        self._refresh()

    def _refresh(self) -> None:
        rules, defaults = self._session.world.fire, FireSettings()
        self.reset.setEnabled(rules != defaults)
        for form in self.forms:
            form.show_record(rules)
            form.mark_changed(defaults)
