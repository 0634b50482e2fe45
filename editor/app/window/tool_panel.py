"""The options of the tool in hand."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import ToolMode
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, plain_button, plain_tip, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.window.limits_popup import LimitsPopup

_ACROSS = 3
_LEAST_HEIGHT = 152
"""Enough for most tools, so that the tabs below stay put when the tool changes."""


class ToolPanel(QWidget):
    def __init__(self, session: Session, toolbox: Toolbox, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._title = label(style="heading")
        self._hint = label(style="muted", wrap=True)
        self.modes: dict[ToolMode, QToolButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(1)
        self.forms = {tool: RecordForm(type(tool.options)) for tool in toolbox.tools}
        for form in self.forms.values():
            form.edited.connect(toolbox.set_option)
        self.limits = plain_button(
            "mdi6.filter-outline", "Limit the brushes by slope, height and material", self._open_limits
        )
        self.limits.setText("Limits")
        self.limits.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.limits.setObjectName("choice")
        self.result = label(wrap=True)
        self._limited = label(style="problem", wrap=True)
        self.commands = {id: button(actions[id]) for tool in toolbox.tools for id in tool.commands}
        for one in self.commands.values():
            one.setObjectName("command")
            one.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        below = *self.forms.values(), *self.commands.values(), self._limited, self.result
        lines = column(row(self._title, STRETCH, self.limits), self._hint, self._grid, *below, STRETCH, margin=10)
        self.setLayout(layout := row(lines))
        layout.addStrut(_LEAST_HEIGHT)
        for changed in (session.view_options.changed, session.preview.changed):
            changed.connect(self._show_finding)
        toolbox.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        current = self._toolbox.current
        self._title.setText(current.label)
        self._hint.setText(current.hint)
        self.forms[current].show_record(current.options)
        for tool, form in self.forms.items():
            form.setVisible(tool is current and bool(form.boxes))
        for name in self.forms[current].boxes:
            self.forms[current].show_field(name, name not in current.unused_options)
        for id, one in self.commands.items():
            one.setVisible(id in current.commands)
        self.limits.setVisible(current.uses_mask)
        self._limited.setText(self._toolbox.settings.summary)
        self._limited.setVisible(current.uses_mask and bool(self._limited.text()))
        self._show_finding()
        if tuple(self.modes) != (choices := current.modes):
            self._offer(choices)
        for choice, one in self.modes.items():
            one.setChecked(choice.id == current.mode)

    def _show_finding(self) -> None:
        self.result.setText(self._toolbox.current.result_text)
        self.result.setVisible(bool(self.result.text()))

    def _open_limits(self) -> None:
        LimitsPopup(self.limits, self._toolbox, self._session.world.palette).show()

    def _offer(self, choices: tuple[ToolMode, ...]) -> None:
        for old in self.modes.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.modes = {
            one: plain_button(one.icon, plain_tip(one.tip), partial(self._toolbox.set_mode, one.id)) for one in choices
        }
        for number, (choice, one) in enumerate(self.modes.items()):
            one.setText(choice.label.replace("&", "&&"))
            one.setCheckable(True)
            one.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            one.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            one.setObjectName("choice")
            self._grid.addWidget(one, *divmod(number, _ACROSS))
