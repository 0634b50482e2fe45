"""The plants and props that can be laid down, as pictures."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListView, QListWidget, QListWidgetItem, QTabBar, QWidget

from pyrelago.editor.app.dialogs.preview import pixmap_of
from pyrelago.editor.app.previews.thumbnails import thumbnail, whole_mesh
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import column, mouse_only, named, plain_tip, row
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.streaming.workers import Job
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.species import Species, prototypes_of
from pyrelago.world.model.world import World

_SIDE_PX = 56
_CELL = QSize(68, 80)
_KINDS = "plants", "props"
_BATCH = 6
Pictures = dict[object, Array]


class _Tiles(QListWidget):
    """What is selected follows the session, and not Qt's own idea of a click."""

    taken = Signal(QListWidgetItem, bool)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if item := self.itemAt(event.position().toPoint()):
            self.taken.emit(
                item,
                bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)),
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


class AssetBrowser(QWidget):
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
        self.tiles.setGridSize(_CELL)
        self.tiles.setMovement(QListView.Movement.Static)
        self.tiles.setResizeMode(QListView.ResizeMode.Adjust)
        self.tiles.setSelectionMode(QListView.SelectionMode.MultiSelection)
        self.tiles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items: dict[str, QListWidgetItem] = {}
        self._looks: dict[str, object] = {}
        """For each item, what its picture follows from."""
        self._icons: dict[object, QIcon] = {}
        self._listed: tuple[object, ...] = ()
        self._job: Job[Pictures] | None = None
        self.setLayout(column(self.kinds, row(self.search, *actions.buttons("import.model")), self.tiles, margin=6))
        self.tiles.taken.connect(self._take)
        self.kinds.currentChanged.connect(self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self.search.clearFocus)
        toolbox.chosen.connect(self._follow_tool)
        session.world_changed.connect(self._refresh)
        self._follow_tool()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @property
    def _of_plants(self) -> bool:
        return self.kinds.currentIndex() == 0

    def _follow_tool(self) -> None:
        if kind := self._toolbox.current.assets:
            self.kinds.setCurrentIndex(_KINDS.index(kind))

    def _take(self, item: QListWidgetItem, adding: bool) -> None:
        self.search.clearFocus()
        self._toolbox.choose_asset(SelectedAsset(item.data(Qt.ItemDataRole.UserRole), self._of_plants), adding=adding)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        assets = self._session.extension(AssetChoice)
        words = self.search.text().casefold().split()
        if (
            listed := (assets.species if self._of_plants else assets.prefabs,)
        ) != self._listed or self._changed_shapes():
            self._listed = listed
            self._list()
        chosen = assets.mix if self._of_plants else (assets.prefab.id,)
        for id, item in self.items.items():
            item.setHidden(not all(word in item.text().casefold() for word in words))
            item.setSelected(id in chosen)

    def _changed_shapes(self) -> bool:
        species = self._session.extension(AssetChoice).species.values() if self._of_plants else ()
        return any(self._looks.get(one.id) != _look_of(self._session.world, one) for one in species)

    def _list(self) -> None:
        world = self._session.world
        assets = self._session.extension(AssetChoice)
        entries: list[tuple[str, str, object, Callable[[], Mesh]]]
        if self._of_plants:
            entries = [
                (one.id, one.name, _look_of(world, one), partial(_mesh_of, world, one))
                for one in assets.species.values()
            ]
        else:
            prefabs = sorted(assets.prefabs.entries, key=lambda one: (not one.model_checksums, one.name.casefold()))
            entries = [
                (
                    one.id,
                    one.name,
                    tuple(part.pieces or part.size for part in one.parts),
                    partial(whole_mesh, one, assets.prefabs),
                )
                for one in prefabs
            ]
        position = self.tiles.verticalScrollBar().value()
        self.tiles.clear()
        self.items = {}
        self._looks = {id: look for id, _, look, _ in entries}
        for id, name, look, _ in entries:
            item = self.items[id] = QListWidgetItem(
                self._icons.get(look) or icon("mdi6.cube-outline", "line"), name, self.tiles
            )
            item.setData(Qt.ItemDataRole.UserRole, id)
            item.setToolTip(plain_tip(name))
            item.setSizeHint(_CELL)
        self.tiles.verticalScrollBar().setValue(position)
        if self._job:
            self._job.cancel()
        if wanted := {look: mesh for _, _, look, mesh in entries if look not in self._icons}:
            self._job = self._session.workers.start(partial(_draw, wanted), self._hear)

    def _hear(self, pictures: Pictures) -> None:
        for look, texels in pictures.items():
            self._icons[look] = picture = QIcon(pixmap := pixmap_of(texels, premultiplied=True))
            picture.addPixmap(pixmap, QIcon.Mode.Selected)
        for id, item in self.items.items():
            if self._looks[id] in pictures:
                item.setIcon(self._icons[self._looks[id]])


def _look_of(world: World, species: Species) -> object:
    return world.prototypes[species.prototype_indices[0]].mesh.checksum if species.prototype_indices else species.id


def _mesh_of(world: World, species: Species) -> Mesh:
    return read_prototype_lods(prototypes_of(world, species)[0])[0]


def _draw(wanted: dict[object, Callable[[], Mesh]], job: Job[Pictures]) -> None:
    """One whose file is unreadable keeps its blank. The streaming names the file."""
    drawn: Pictures = {}
    for look, mesh in wanted.items():
        job.check_cancelled()
        with suppress(InputError):
            drawn[look] = thumbnail(mesh(), 2 * _SIDE_PX)
        if len(drawn) == _BATCH:
            job.send(drawn)
            drawn = {}
    job.send(drawn)
