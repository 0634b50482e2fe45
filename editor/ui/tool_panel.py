"""The options of the tool in hand."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from pyrelago.editor.tools.tool import Choice
from pyrelago.editor.tools.toolbox import Toolbox
from pyrelago.editor.ui.forms import RecordForm
from pyrelago.editor.ui.widgets import column, label, plain_button, plain_tip

_ACROSS = 3


class ToolPanel(QWidget):
    def __init__(self, toolbox: Toolbox) -> None:
        super().__init__()
        self._toolbox = toolbox
        self._title, self._hint = label(style="heading"), label(style="muted", wrap=True)
        self.choices: dict[Choice, QToolButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(1)
        self.forms = {tool: RecordForm(type(tool.options)) for tool in toolbox.tools}
        for form in self.forms.values():
            form.edited.connect(toolbox.set_option)
        self.setLayout(column(self._title, self._hint, self._grid, *self.forms.values(), margin=10))
        toolbox.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        current = self._toolbox.current
        self._title.setText(current.label)
        self._hint.setText(current.hint)
        self.forms[current].show_record(current.options)
        for tool, form in self.forms.items():
            form.setVisible(tool is current and bool(form.boxes))
        if tuple(self.choices) != (choices := current.choices):
            self._offer(choices)
        for choice, button in self.choices.items():
            button.setChecked(choice.id == current.choice)

    def _offer(self, choices: tuple[Choice, ...]) -> None:
        for old in self.choices.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.choices = {
            one: plain_button(one.icon, plain_tip(one.tip), partial(self._toolbox.set_choice, one.id))
            for one in choices
        }
        for number, (choice, button) in enumerate(self.choices.items()):
            button.setText(choice.label.replace("&", "&&"))
            button.setCheckable(True)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setObjectName("choice")
            self._grid.addWidget(button, *divmod(number, _ACROSS))
