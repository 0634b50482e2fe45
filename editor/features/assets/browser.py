"""The Assets tab: thumbnails of the plants, props and assemblies that can be placed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListView, QListWidget, QListWidgetItem, QTabBar, QWidget
from typing_extensions import override

from pyrelago.editor.app.dialogs.preview import pixmap_of
from pyrelago.editor.app.previews.thumbnails import assembly_mesh, thumbnail, whole_mesh
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import column, mouse_only, named, plain_tip, row
from pyrelago.editor.app.widgets.theme import COLOURS, icon
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.streaming.workers import Job
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.species import Species, prototypes_of
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly, needed_assemblies

_SIDE_PX = 56
_CELL_SIZE = QSize(68, 80)
_KINDS = "plants", "props"
_BATCH_SIZE = 6
Thumbnails = dict[object, Array]


class _AssemblyKey(NamedTuple):
    """The key of an assembly's thumbnail."""

    members_hash: int


class _Tiles(QListWidget):
    """The grid of thumbnails. Its selection follows the session, so it only reports clicks."""

    pressed_item = Signal(QListWidgetItem, bool)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if item := self.itemAt(event.position().toPoint()):
            add_keys = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
            self.pressed_item.emit(item, bool(event.modifiers() & add_keys))

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.accept()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


class AssetBrowser(QWidget):
    """A searchable grid of plants or props, in which a click chooses what the tools place."""

    def __init__(self, session: Session, toolbox: Toolbox, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self.kinds = mouse_only(QTabBar(drawBase=False))
        self.search = QLineEdit(placeholderText="Search")
        for kind in _KINDS:
            self.kinds.addTab(kind.title())
        self.tiles = named(mouse_only(_Tiles()), "tiles")
        self.tiles.setViewMode(QListView.ViewMode.IconMode)
        self.tiles.setIconSize(QSize(_SIDE_PX, _SIDE_PX))
        self.tiles.setGridSize(_CELL_SIZE)
        self.tiles.setMovement(QListView.Movement.Static)
        self.tiles.setResizeMode(QListView.ResizeMode.Adjust)
        self.tiles.setSelectionMode(QListView.SelectionMode.MultiSelection)
        self.tiles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items: dict[str, QListWidgetItem] = {}
        self._thumbnail_keys: dict[str, object] = {}
        """For each asset's id, a key that changes whenever its thumbnail would."""
        self._icons: dict[object, QIcon] = {}
        self._listed: tuple[object, ...] = ()
        self._job: Job[Thumbnails] | None = None
        self.setLayout(column(self.kinds, row(self.search, *actions.buttons("import.model")), self.tiles, margin=6))
        self.tiles.pressed_item.connect(self._on_item_pressed)
        self.kinds.currentChanged.connect(self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self.search.clearFocus)
        toolbox.chosen.connect(self._follow_tool)
        session.world_changed.connect(self._refresh)
        self._follow_tool()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @property
    def _shows_plants(self) -> bool:
        return self.kinds.currentIndex() == 0

    def _follow_tool(self) -> None:
        if kind := self._toolbox.current.assets:
            self.kinds.setCurrentIndex(_KINDS.index(kind))

    def _on_item_pressed(self, item: QListWidgetItem, adding: bool) -> None:
        self.search.clearFocus()
        self._toolbox.choose_asset(
            SelectedAsset(item.data(Qt.ItemDataRole.UserRole), self._shows_plants), adding=adding
        )

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        assets = self._session.extension(AssetChoice)
        words = self.search.text().casefold().split()
        listed = (assets.species,) if self._shows_plants else (assets.prefabs, self._session.world.assemblies)
        if listed != self._listed or self._has_stale_thumbnails():
            self._listed = listed
            self._rebuild()
        chosen = assets.mix if self._shows_plants else (assets.prop_id,)
        for id, item in self.items.items():
            item.setHidden(not all(word in item.text().casefold() for word in words))
            item.setSelected(id in chosen)

    def _has_stale_thumbnails(self) -> bool:
        species = self._session.extension(AssetChoice).species.values() if self._shows_plants else ()
        return any(
            self._thumbnail_keys.get(asset.id) != _thumbnail_key(self._session.world, asset) for asset in species
        )

    def _rebuild(self) -> None:
        world = self._session.world
        assets = self._session.extension(AssetChoice)
        entries: list[tuple[str, str, object, Callable[[], Mesh]]]
        if self._shows_plants:
            entries = [
                (asset.id, asset.name, _thumbnail_key(world, asset), partial(_mesh_of, world, asset))
                for asset in assets.species.values()
            ]
        else:
            prefabs = sorted(
                assets.prefabs.entries, key=lambda asset: (not asset.model_checksums, asset.name.casefold())
            )
            entries = [
                (one.id, one.name, _assembly_key(world, one), partial(assembly_mesh, world, one))
                for one in sorted(world.assemblies, key=lambda assembly: assembly.name.casefold())
            ]
            entries += [
                (
                    asset.id,
                    asset.name,
                    tuple(part.pieces or part.size for part in asset.parts),
                    partial(whole_mesh, asset, assets.prefabs),
                )
                for asset in prefabs
            ]
        position = self.tiles.verticalScrollBar().value()
        self.tiles.clear()
        self.items = {}
        self._thumbnail_keys = {id: key for id, _, key, _ in entries}
        for id, name, key, _ in entries:
            item = QListWidgetItem(self._icons.get(key) or icon("mdi6.cube-outline", "line"), name, self.tiles)
            self.items[id] = item
            item.setData(Qt.ItemDataRole.UserRole, id)
            item.setToolTip(plain_tip(f"{name}, an assembly" if isinstance(key, _AssemblyKey) else name))
            if isinstance(key, _AssemblyKey):
                item.setForeground(QColor(COLOURS["wind"]))
            item.setSizeHint(_CELL_SIZE)
        self.tiles.verticalScrollBar().setValue(position)
        if self._job:
            self._job.cancel()
        if wanted := {key: mesh for _, _, key, mesh in entries if key not in self._icons}:
            self._job = self._session.workers.start(partial(_render_thumbnails, wanted), self._on_thumbnails)

    def _on_thumbnails(self, thumbnails: Thumbnails) -> None:
        for key, texels in thumbnails.items():
            pixmap = pixmap_of(texels, premultiplied=True)
            picture = QIcon(pixmap)
            picture.addPixmap(pixmap, QIcon.Mode.Selected)
            self._icons[key] = picture
        for id, item in self.items.items():
            if self._thumbnail_keys[id] in thumbnails:
                item.setIcon(self._icons[self._thumbnail_keys[id]])


def _assembly_key(world: World, assembly: Assembly) -> _AssemblyKey:
    needed = needed_assemblies(world.assemblies, [assembly.id])
    return _AssemblyKey(hash(tuple(member.model_dump_json() for one in needed for member in one.members)))


def _thumbnail_key(world: World, species: Species) -> object:
    return world.prototypes[species.prototype_indices[0]].mesh.checksum if species.prototype_indices else species.id


def _mesh_of(world: World, species: Species) -> Mesh:
    return read_prototype_lods(prototypes_of(world, species)[0])[0]


def _render_thumbnails(wanted: dict[object, Callable[[], Mesh]], job: Job[Thumbnails]) -> None:
    """Render thumbnails and send them in batches. An unreadable mesh is skipped, since streaming reports it."""
    drawn: Thumbnails = {}
    for key, mesh in wanted.items():
        job.check_cancelled()
        with suppress(InputError):
            drawn[key] = thumbnail(mesh(), 2 * _SIDE_PX)
        if len(drawn) == _BATCH_SIZE:
            job.send(drawn)
            drawn = {}
    job.send(drawn)
