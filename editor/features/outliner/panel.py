"""The Outliner panel: a search field over the tree of everything that has a name."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import column, label, row
from pyrelago.editor.features.outliner.model import OutlineModel
from pyrelago.editor.features.outliner.view import OutlineView
from pyrelago.editor.scene.selected import Selected

_RETRY_MS = 250
_SEARCH_TIP = "Finds what has every word in its name, kind, prefab, group or properties, such as team=red"


class Outliner(QWidget):
    """A searchable tree of the world's named things. A click selects one, and a double click goes to it."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.model = OutlineModel(editor, self)
        self.view = OutlineView(editor, self.model)
        self.search = QLineEdit(placeholderText="Search names, kinds, properties")
        self.search.setToolTip(_SEARCH_TIP)
        self.count = label(style="muted")
        self.count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        footer = row(self.count, *editor.actions.buttons("show.all", "unlock.all"))
        footer.setStretchFactor(self.count, 1)
        self.setLayout(column(self.search, self.view, footer, margin=6))
        self.setFocusProxy(self.search)
        self._retry_timer = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry_timer.timeout.connect(self._refresh)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._go_to_first_match)
        self.model.refreshed.connect(self._show_count)
        self.view.hinted.connect(self._show_count)
        editor.session.world_changed.connect(self._refresh)

    def rename_in_place(self, thing: Selected) -> bool:
        """Begin to rename a thing in its row, and return whether it has one that can be seen."""
        found = self.model.reveal(thing) if self.isVisible() else None
        if found is not None:
            self.view.rename(found)
        return found is not None

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self.model.refresh()

    def _refresh(self) -> None:
        """Nothing is done during a drag in the viewport, so that its steps cost no more for the outliner being open."""
        if self._editor.input.dragging:
            self._retry_timer.start()
        elif self.isVisible():
            self.model.refresh()

    def _search(self, text: str) -> None:
        self.model.search(text)
        self.view.scrollToTop()
        if not self.model.words:
            self.view.show_active()

    def _go_to_first_match(self) -> None:
        self.view.setFocus()
        if (first := self.model.first_match()) is not None:
            self.view.go_to(first)

    def _show_count(self, hint: str = "") -> None:
        island = self._editor.island
        totals = f"{island.objects.count:,} objects, {island.plants.count:,} plants"
        self.count.setText(hint or (f"{self.model.match_count:,} found" if self.model.words else totals))
