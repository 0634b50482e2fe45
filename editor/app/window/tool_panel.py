"""The panel of the current tool's options."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.standard_commands import tool_command_id
from pyrelago.editor.app.tools.tool import Tool, ToolMode
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, named, plain_button, plain_tip, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.window.brush_options.target_chooser import TargetChooser
from pyrelago.editor.app.window.brush_options.tip_picker import TipButton
from pyrelago.editor.app.window.limits_popup import LimitsPopup
from pyrelago.editor.registry.registry import plugin_registry

_MODES_PER_ROW = 3
_LEAST_HEIGHT = 152
"""Enough for most tools, so that the tabs below stay put when the tool changes."""


class ToolPanel(QWidget):
    """Shows the current tool's name, hint, modes, options and commands."""

    def __init__(self, session: Session, toolbox: Toolbox, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._title = label(style="heading")
        self._hint = label(style="muted", wrap=True)
        self.modes: dict[ToolMode, QToolButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(1)
        self._actions = actions
        self.forms: dict[Tool, RecordForm] = {}
        self.commands: dict[str, QToolButton] = {}
        self._forms_layout = column()
        self._commands_layout = column()
        self._switches_layout = row()
        self._switches_layout.setSpacing(1)
        self.limits = plain_button(
            "mdi6.filter-outline", "Limit the brushes by slope, height, material, flow and sediment", self._open_limits
        )
        self.limits.setText("Limits")
        self.limits.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.limits.setObjectName("choice")
        self.tip_button = TipButton(session, toolbox)
        self.target_chooser = TargetChooser(session, toolbox)
        self.result = label(wrap=True)
        self._limits_summary = label(style="problem", wrap=True)
        below = self._forms_layout, self.target_chooser, self._commands_layout, self._limits_summary, self.result
        lines = column(
            row(self._title, STRETCH, self._switches_layout, self.tip_button, self.limits),
            self._hint,
            self._grid,
            *below,
            STRETCH,
        )
        lines.setContentsMargins(10, 10, 10, 0)
        layout = row(lines)
        self.setLayout(layout)
        layout.addStrut(_LEAST_HEIGHT)
        session.view_changed.connect(self._show_result)
        toolbox.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        current = self._toolbox.current
        if current not in self.forms:
            self._add_widgets(current)
        self._title.setText(current.label)
        self._hint.setText(current.hint)
        self.forms[current].show_record(current.options)
        for tool, form in self.forms.items():
            form.setVisible(tool is current and bool(form.boxes))
        self.tip_button.refresh()
        self.target_chooser.refresh()
        unused = {*current.unused_options, *(() if self.tip_button.tip.is_round else ["falloff"])}
        for name in self.forms[current].boxes:
            self.forms[current].show_field(name, name not in unused)
        switches = self._switches(current)
        for id, tool_button in self.commands.items():
            tool_button.setVisible(id in current.commands or id in switches)
        self.limits.setVisible(current.uses_mask)
        self._limits_summary.setText(self._toolbox.settings.summary)
        self._limits_summary.setVisible(current.uses_mask and bool(self._limits_summary.text()))
        self._show_result()
        if tuple(self.modes) != (modes := current.modes):
            self._set_mode_buttons(modes)
        for mode, tool_button in self.modes.items():
            tool_button.setChecked(mode.id == current.mode)

    def _add_widgets(self, tool: Tool) -> None:
        """Make a tool's form and its commands' buttons, when it is first chosen."""
        self.forms[tool] = RecordForm(type(tool.options))
        self.forms[tool].edited.connect(self._toolbox.set_option)
        self._forms_layout.addWidget(self.forms[tool])
        for id in tool.commands:
            if id in self._actions and id not in self.commands:
                self.commands[id] = named(button(self._actions[id]), "command")
                self.commands[id].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self._commands_layout.addWidget(self.commands[id])
        for id in self._switches(tool):
            if id in self._actions and id not in self.commands:
                self.commands[id] = named(button(self._actions[id]), "choice")
                self._switches_layout.addWidget(self.commands[id])

    def _switches(self, tool: Tool) -> list[str]:
        """Return the ids of the commands beside a tool's name: its own, and those of the tools of its group."""
        return [*tool.switches, *map(tool_command_id, self._toolbox.group_of(tool) if tool.group else ())]

    def _show_result(self) -> None:
        text = ""
        with plugin_registry().blaming_owner(self._toolbox.current):
            text = self._toolbox.current.result_text
        if text != self.result.text() or self.result.isHidden() == bool(text):
            self.result.setText(text)
            self.result.setVisible(bool(text))

    def _open_limits(self) -> None:
        LimitsPopup(self.limits, self._toolbox, self._session.world.palette).show()

    def _set_mode_buttons(self, modes: tuple[ToolMode, ...]) -> None:
        for old in self.modes.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.modes = {
            mode: plain_button(mode.icon, plain_tip(mode.tip), partial(self._toolbox.set_mode, mode.id))
            for mode in modes
        }
        for number, (mode, tool_button) in enumerate(self.modes.items()):
            tool_button.setText(mode.label.replace("&", "&&"))
            tool_button.setCheckable(True)
            tool_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            tool_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            tool_button.setObjectName("choice")
            self._grid.addWidget(tool_button, *divmod(number, _MODES_PER_ROW))
