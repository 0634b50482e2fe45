"""The dialog that replaces one prefab with another."""

from collections import Counter

from PySide6.QtWidgets import QComboBox

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.replacing import all_objects_and_lines, replace_in_items
from pyrelago.world.objects.markers import Marker

_ABOUT = "Names, poses, properties, ignitions and rules are kept. Lines are laid again, and assemblies follow."


class ReplaceDialog(FormDialog):
    """Asks which prefab is to be replaced, with which, and whether in the selection or on the whole island."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window, "Replace a prefab", "Replace", _ABOUT)
        self._session = editor.session
        choice = editor.session.extension(AssetChoice)
        self.new = QComboBox()
        self.old = QComboBox()
        self.scope = QComboBox()
        for prefab in sorted(choice.prefabs.entries, key=lambda prefab: prefab.name.casefold()):
            self.new.addItem(prefab.name, prefab.id)
        self._scopes = {"The whole island": all_objects_and_lines(editor.island)}
        if editor.session.selected_items.expanded.placements:
            self._scopes = {"The selection": editor.session.selected_items.items, **self._scopes}
        self.scope.addItems(list(self._scopes))
        self.fields.addRow("Replace", self.old)
        self.fields.addRow("With", self.new)
        self.fields.addRow("In", self.scope)
        self.scope.currentIndexChanged.connect(self._list_prefabs)
        self._list_prefabs()
        if choice.prefab.id != self.old.currentData():
            self.new.setCurrentIndex(self.new.findData(choice.prefab.id))
        self.ask(self._replace)

    @property
    def _items(self) -> ItemSet:
        return self._scopes[self.scope.currentText()]

    def _list_prefabs(self) -> None:
        """List the prefabs that are in the scope, from the commonest, and keep the choice if it is among them."""
        island = self._session.island
        records = self._items.with_members(island).records(island)
        counts = Counter(item.prefab for item in records if not isinstance(item, Marker))
        chosen = self.old.currentData()
        self.old.clear()
        for id, count in counts.most_common():
            self.old.addItem(f"{self._session.world.prefabs[id].name}  ({count:,})", id)
        if len(counts) > 1:
            self.old.addItem(f"Every prefab  ({counts.total():,})", None)
        self.old.setCurrentIndex(max(self.old.findData(chosen), 0) if chosen else 0)

    def _replace(self) -> None:
        items = self._items
        old = self.old.currentData()
        new = self.new.currentData()
        if old == new:
            raise InputError(f"That would replace {self.new.currentText()} with itself. Choose another prefab.")
        self._session.slow_edits.run(
            f"Replace with {self.new.currentText()}",
            lambda world, progress: replace_in_items(world, items, old, new, progress),
        )
