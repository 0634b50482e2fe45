"""The switches at the viewport's top left: the design view, the game view and walking; and the overlays."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import button, named, row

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
        overlays = [button(action) for action in actions.starting("overlay.")]
        groups = (
            [*overlays[:4], *overlays[8:10]],
            overlays[4:8],
            [button(actions["view.top"]), button(actions["view.all"])],
        )
        self.setLayout(layout := row(*self.buttons.values(), margin=3))
        layout.setSpacing(1)
        for group in groups:
            layout.addWidget(named(QFrame(), "divider"))
            for one in group:
                layout.addWidget(one)
        self.move(_MARGIN, _MARGIN)
