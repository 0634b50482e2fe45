"""The Assets tab: thumbnails of the plants, props and assemblies that can be placed, to search and to drag."""

import operator

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QDockWidget, QLineEdit, QTabBar, QToolButton, QWidget
from superqt.utils import signals_blocked
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, plain_button, row
from pyrelago.editor.features.assets.catalogue import AssetFilter, CatalogueEntry, count_tags, list_assets
from pyrelago.editor.features.assets.drags import begin_drag
from pyrelago.editor.features.assets.thumbnails import ThumbnailCache
from pyrelago.editor.features.assets.tiles import AssetTiles
from pyrelago.editor.scene.selected import SelectedAsset

_KINDS = "all", "plants", "props"
_LAST_IMPORT = "\n"
"""The tag box's data for the models that came in last. No tag can be this."""
_WIDE_SHARE = 0.38
"""The share of the window that the browser takes when it is widened."""
_Modifier = Qt.KeyboardModifier


class AssetBrowser(QWidget):
    """A searchable grid of assets. A click chooses what the tools place, and a drag places one."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._session = editor.session
        self._choice = editor.session.extension(AssetChoice)
        self._sources: tuple[object, ...] = ()
        self._catalogue: list[CatalogueEntry] = []
        self._filter: AssetFilter | None = None
        self._last_import: frozenset[SelectedAsset] = frozenset()
        self._anchor: SelectedAsset | None = None
        """Where a range that Shift and a click choose starts."""
        self._is_choosing = False
        self.search = QLineEdit(placeholderText="Search names and tags", clearButtonEnabled=True)
        self.kinds = mouse_only(QTabBar(drawBase=False))
        for kind in _KINDS:
            self.kinds.addTab(kind.title())
        self.tag = mouse_only(QComboBox(maxVisibleItems=24, minimumContentsLength=6), "List only what has this tag")
        self.tag.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.tiles = mouse_only(AssetTiles(ThumbnailCache(editor.session)))
        self.count = label(style="muted")
        self.select_all = mouse_only(QToolButton(), "To tag them, or set what they burn like, at once")
        self.select_all.setText("Select all")
        self.widen = plain_button("mdi6.arrow-expand-horizontal", "Widen this panel, or narrow it", self._toggle_width)
        filters = row(self.kinds, self.tag)
        filters.setStretchFactor(self.tag, 1)
        top = row(self.search, *editor.actions.buttons("import.model"), self.widen)
        self.setLayout(column(top, filters, self.tiles, row(self.count, STRETCH, self.select_all), margin=5))
        self._connect()
        self._follow_tool()

    def show_imported(self, assets: list[SelectedAsset]) -> None:
        """Show what has just come in: several models by themselves, and one among its kind."""
        self._last_import = frozenset(assets)
        self._sources = ()
        self.search.clear()
        self._refresh()
        self.tag.setCurrentIndex(self.tag.findData(_LAST_IMPORT) if len(assets) > 1 else 0)
        self.kinds.setCurrentIndex(0 if len(assets) > 1 else 1 if assets[0].plant else 2)
        if (first := self.tiles.row_of(assets[0])) is not None:
            self.tiles.reveal(0 if len(assets) > 1 else first)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _connect(self) -> None:
        editor = self._editor
        self.tiles.chosen.connect(self._on_click)
        self.tiles.drag_began.connect(self._begin_drag)
        self.tiles.drag_moved.connect(editor.input.carry_to)
        self.tiles.drag_ended.connect(editor.input.end)
        self.kinds.currentChanged.connect(self._refresh)
        self.tag.currentIndexChanged.connect(self._refresh)
        self.tag.activated.connect(self._on_tag)
        self.search.textChanged.connect(self._on_search)
        self.search.returnPressed.connect(self.search.clearFocus)
        self.select_all.clicked.connect(lambda: self._choose([entry.asset for entry in self.tiles.entries]))
        editor.toolbox.chosen.connect(self._follow_tool)
        self._session.world_changed.connect(self._refresh)

    def _follow_tool(self) -> None:
        """List what a tool places when it is taken up by its key or its button, unless a search is under way."""
        if (kind := self._editor.toolbox.current.assets) and not self._is_choosing:
            self._leave_last_import()
            if self.kinds.currentIndex() or not (self.search.text() or self.tag.currentData()):
                self.kinds.setCurrentIndex(_KINDS.index(kind))
        self._refresh()

    def _on_search(self, text: str) -> None:
        if text and not (self._filter and self._filter.text):
            self.kinds.setCurrentIndex(0)
            self._leave_last_import()
        self._refresh()

    def _leave_last_import(self) -> None:
        if self.tag.currentData() == _LAST_IMPORT:
            self.tag.setCurrentIndex(0)

    def _on_tag(self, index: int) -> None:
        if index:
            self.kinds.setCurrentIndex(0)

    def _on_click(self, row: int, modifiers: Qt.KeyboardModifier) -> None:
        asset = self.tiles.entries[row].asset
        listed = {entry.asset for entry in self.tiles.entries}
        chosen = [other for other in self._highlighted() if other.plant == asset.plant or other in listed]
        anchor = self.tiles.row_of(self._anchor)
        if modifiers & _Modifier.ShiftModifier and anchor is not None:
            self._choose([entry.asset for entry in self.tiles.entries[min(anchor, row) : max(anchor, row) + 1]])
            return
        self._anchor = asset
        if not modifiers & (_Modifier.ControlModifier | _Modifier.ShiftModifier):
            self._choose([asset])
        else:
            self._choose([other for other in chosen if other != asset] if asset in chosen else [*chosen, asset])

    def _choose(self, assets: list[SelectedAsset]) -> None:
        self.search.clearFocus()
        self._is_choosing = True
        try:
            self._editor.toolbox.choose_assets(assets)
        finally:
            self._is_choosing = False
        if len(assets) > 1:
            self._editor.panels.show("inspect")

    def _begin_drag(self, row: int) -> None:
        editor = self._editor
        self.search.clearFocus()
        if not editor.input.mode and (drag := begin_drag(self._session, editor.toolbox, self.tiles.entries[row])):
            editor.input.begin_carrying(drag)

    def _toggle_width(self) -> None:
        window = self._editor.window
        dock = next(dock for dock in window.findChildren(QDockWidget) if dock.isAncestorOf(self))
        wide = round(_WIDE_SHARE * window.width())
        is_wide = dock.width() > (dock.minimumWidth() + wide) / 2
        window.resizeDocks([dock], [dock.minimumWidth() if is_wide else wide], Qt.Orientation.Horizontal)

    def _highlighted(self) -> list[SelectedAsset]:
        """Return the selected assets, or else those that the current tool places."""
        return self._choice.selection or self._choice.placed_by(self._editor.toolbox.current.assets)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        world = self._session.world
        sources = world.prototypes, world.prefabs, world.assemblies
        if len(self._sources) != len(sources) or any(map(operator.is_not, sources, self._sources)):
            self._sources = sources
            self._catalogue = list_assets(world, self._choice)
            self._filter = None
            self.tiles.thumbnails.forget_keys()
            self._list_tags()
        tag = self.tag.currentData()
        plants = (None, True, False)[self.kinds.currentIndex()]
        among = self._last_import if tag == _LAST_IMPORT else None
        wanted = AssetFilter(plants, self.search.text(), "" if among else tag, among)
        if wanted != self._filter:
            if self._filter:
                self.tiles.scrollToTop()
            self._filter = wanted
            self._relist(wanted)
        if (highlighted := set(self._highlighted())) != self.tiles.highlighted:
            self.tiles.highlighted = highlighted
            self.tiles.viewport().update()

    def _list_tags(self) -> None:
        current = self.tag.currentData()
        with signals_blocked(self.tag):
            self.tag.clear()
            self.tag.addItem("Any tag", "")
            if any(entry.asset in self._last_import for entry in self._catalogue):
                self.tag.addItem("Last import", _LAST_IMPORT)
            for tag, count in count_tags(self._catalogue).items():
                self.tag.addItem(f"{tag} ({count:,})", tag)
            self.tag.setCurrentIndex(max(self.tag.findData(current), 0))
        self.tag.view().setMinimumWidth(self.tag.view().sizeHintForColumn(0) + 24)

    def _relist(self, wanted: AssetFilter) -> None:
        entries = wanted.apply(self._catalogue)
        self.tiles.show_entries(entries)
        self.count.setText(f"{len(entries):,} of {len(self._catalogue):,}. Drag one in.")
        self.select_all.setEnabled(bool(entries))
        if not entries:
            elsewhere = len(AssetFilter(text=wanted.text).apply(self._catalogue))
            advice = f"Choose All and Any tag to see {elsewhere:,}." if elsewhere else "Try fewer words."
            self.tiles.empty_text = f"Nothing here matches. {advice}\n\nTo add models, drop their folder on the window."
