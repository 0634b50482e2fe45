"""The switches at the viewport's top left: the design view, the game view, and walking."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pyrelago.editor.ui.actions import Actions
from pyrelago.editor.ui.widgets import button, row

_MARGIN = 10


class ViewBar(QWidget):
    def __init__(self, over: QWidget, actions: Actions) -> None:
        super().__init__(over)
        self.setObjectName("corner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.buttons = {name: button(actions[f"view.{name}"]) for name in ("design", "game", "walk")}
        for name, one in self.buttons.items():
            actions[f"view.{name}"].setIconText(name.title())
            one.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.setLayout(layout := row(*self.buttons.values(), margin=3))
        layout.setSpacing(1)
        self.move(_MARGIN, _MARGIN)
