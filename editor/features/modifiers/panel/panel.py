"""The Modifiers panel: the list, with the buttons that add, reorder, duplicate, bake and remove."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, mouse_only, row
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.features.modifiers.panel.model import ModifierRows
from pyrelago.editor.features.modifiers.panel.view import ModifierList

_EMPTY = (
    "This island is only its base. Add a path, a river, a stamp or a layer: "
    "each can be moved, switched off or removed later, and leaves no trace."
)
_HOW = "Each acts on what those below it leave. Drag to reorder."


class ModifiersPanel(QWidget):
    """Lists the current island's modifiers, with the base at the bottom."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.rows = ModifierRows(editor.session, self)
        self.view = ModifierList(editor, self.rows)
        self.hint = label(style="muted", wrap=True)
        self.add = mouse_only(QToolButton(), "Add a modifier on top")
        self.add.setText("Add")
        self.add.setIcon(icon("mdi6.plus"))
        self.add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self.add)
        menu.addActions(editor.actions.starting("modifier.add."))
        self.add.setMenu(menu)
        ids = "modifier.up", "modifier.down", "object.copy", "modifier.bake", "remove"
        self.buttons = {id: button(editor.actions[id]) for id in ids if id in editor.actions}
        self._for_selected = QWidget()
        """Holds the buttons, and is disabled while no modifier is selected, since some would act on other things."""
        selected_row = row(*self.buttons.values())
        selected_row.setSpacing(1)
        self._for_selected.setLayout(selected_row)
        buttons = row(self.add, STRETCH, self._for_selected)
        buttons.setSpacing(1)
        self.setLayout(column(buttons, self.view, self.hint, margin=6))
        self._session = editor.session
        editor.session.world_changed.connect(self._refresh)
        editor.session.selection.changed.connect(self._enable_buttons)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self.view.refresh()
            self.hint.setText(_HOW if self._session.island.stack.modifiers else _EMPTY)
            self._enable_buttons()

    def _enable_buttons(self) -> None:
        if self.isVisible():
            self._for_selected.setEnabled(bool(self._session.selected_items.modifiers))
