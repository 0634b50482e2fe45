"""The options of the tool in hand."""

from PySide6.QtWidgets import QWidget

from pyrelago.editor.tools.toolbox import Toolbox
from pyrelago.editor.ui.forms import RecordForm
from pyrelago.editor.ui.widgets import column, label


class ToolPanel(QWidget):
    def __init__(self, toolbox: Toolbox) -> None:
        super().__init__()
        self._toolbox = toolbox
        self._title, self._hint = label(style="heading"), label(style="muted", wrap=True)
        self.forms = {tool: RecordForm(type(tool.options)) for tool in toolbox.tools}
        for form in self.forms.values():
            form.edited.connect(toolbox.set_option)
        self.setLayout(column(self._title, self._hint, *self.forms.values(), margin=10))
        toolbox.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        current = self._toolbox.current
        self._title.setText(current.label)
        self._hint.setText(current.hint)
        self.forms[current].show_record(current.options)
        for tool, form in self.forms.items():
            form.setVisible(tool is current and bool(form.boxes))
