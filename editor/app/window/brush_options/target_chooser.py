"""The "Paint on" choice: the base, a named layer, or a new one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.factories import label, mouse_only, named, plain_button, row
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.brushes.named_layers import LAYER_TYPES, layers_for
from pyrelago.world.modifiers.core.ground import HOLES

_BASE = ""
_NEW = "/new"
"""No layer can have this id."""


class TargetChooser(QWidget):
    """Chooses what the current tool paints on, and whether it erases there. It is hidden if no layer fits."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._targets = session.extension(PaintTargets)
        self._entries: list[tuple[str, str, str]] = []
        self.layers = mouse_only(
            QComboBox(), "A layer keeps strokes apart, to be weakened, moved up or taken off later"
        )
        self.layers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.layers.activated.connect(self._on_chosen)
        self.erase = named(plain_button("mdi6.eraser", "Take strokes off the layer", self._on_erase), "choice")
        self.erase.setText("Erase")
        self.erase.setCheckable(True)
        self.erase.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        title = label("Paint on", "muted")
        title.setMinimumWidth(62)
        layout = row(title, self.layers, self.erase)
        layout.setStretchFactor(self.layers, 1)
        self.setLayout(layout)
        self.setFixedHeight(self.layers.sizeHint().height())
        session.world_changed.connect(self.refresh)
        self._targets.changed.connect(toolbox.changed.emit)

    def refresh(self) -> None:
        """Show the layers that the current tool can paint on."""
        kind = self._toolbox.current.painted_kind
        self.setVisible(kind in LAYER_TYPES)
        if kind is None or kind not in LAYER_TYPES:
            return
        entries = [
            ("mdi6.layers-outline" if layer.enabled else "mdi6.eye-off-outline", layer.name, layer.id)
            for layer in layers_for(self._session.island, kind)
        ]
        entries = [*([] if kind is HOLES else [("mdi6.terrain", "Base", _BASE)]), *entries]
        if entries != self._entries or not self.layers.count():
            self._entries = entries
            self.layers.clear()
            for icon_name, text, id in (*entries, ("mdi6.plus", "New layer", _NEW)):
                self.layers.addItem(icon(icon_name), text, id)
        chosen = self._targets.layer_for(kind)
        self.layers.setCurrentIndex(self.layers.findData(chosen.id) if chosen else 0)
        self.erase.setEnabled(chosen is not None)
        self.erase.setChecked(self._targets.is_erasing(kind))

    def _on_chosen(self, index: int) -> None:
        if kind := self._toolbox.current.painted_kind:
            try:
                if self.layers.itemData(index) == _NEW:
                    self._targets.add_layer(kind)
                else:
                    self._targets.choose(kind, self.layers.itemData(index))
            except InputError as refusal:
                self.refresh()
                self._session.failed.emit(refusal)

    def _on_erase(self) -> None:
        if kind := self._toolbox.current.painted_kind:
            self._targets.set_erasing(kind, self.erase.isChecked())
