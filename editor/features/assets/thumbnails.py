"""The browser's thumbnails, which a worker draws for the assets that are in view."""

import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice

from psygnal import Signal
from PySide6.QtGui import QPixmap

from pyrelago.editor.app.dialogs.preview import pixmap_of
from pyrelago.editor.app.previews.mesh_picture import draw_mesh
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.assets.catalogue import CatalogueEntry, mesh_reader, thumbnail_key
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.streaming.workers import Job
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.mesh.triangles import Mesh

_SIDE_PX = 128
_MAX_KEPT = 600
_BATCH_S = 0.25
"""After this long the worker hands over what it has, and starts again from what is in view by then."""
_Drawn = dict[Hashable, Array | None]


class ThumbnailCache:
    """Holds the thumbnails that were drawn last. An asset whose mesh cannot be read has a null pixmap."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._keys: dict[SelectedAsset, Hashable] = {}
        self._pixmaps: dict[Hashable, QPixmap] = {}
        self._is_drawing = False

    def forget_keys(self) -> None:
        """Note that the world's assets have changed."""
        self._keys = {}

    def pixmap(self, entry: CatalogueEntry) -> QPixmap | None:
        """Return an entry's thumbnail, or None if it has not been drawn."""
        return self._pixmaps.get(self._key(entry))

    def request(self, entries: Iterable[CatalogueEntry]) -> None:
        """Have some entries' thumbnails drawn, unless the worker is busy. `changed` says when to ask again."""
        session = self._session
        choice = session.extension(AssetChoice)
        lacking = () if self._is_drawing else (entry for entry in entries if self.pixmap(entry) is None)
        if wanted := {self._key(entry): mesh_reader(session.world, choice, entry) for entry in lacking}:
            self._is_drawing = True
            session.workers.start(partial(_draw, wanted), self._keep, ended=self._on_ended)

    def _key(self, entry: CatalogueEntry) -> Hashable:
        if entry.asset not in self._keys:
            self._keys[entry.asset] = thumbnail_key(self._session.world, entry)
        return self._keys[entry.asset]

    def _keep(self, drawn: _Drawn) -> None:
        for key, texels in drawn.items():
            self._pixmaps[key] = QPixmap() if texels is None else pixmap_of(texels, premultiplied=True)
        for key in list(islice(self._pixmaps, max(len(self._pixmaps) - _MAX_KEPT, 0))):
            del self._pixmaps[key]

    def _on_ended(self) -> None:
        self._is_drawing = False
        self.changed.emit()


def _draw(wanted: dict[Hashable, Callable[[], Mesh]], job: Job[_Drawn]) -> None:
    """Whatever goes wrong with one, it is not tried again. Streaming reports a mesh that cannot be read."""
    deadline = time.monotonic() + _BATCH_S
    drawn: _Drawn = {}
    try:
        for key, read_mesh in wanted.items():
            job.check_cancelled()
            drawn[key] = None
            with suppress(InputError):
                drawn[key] = draw_mesh(read_mesh(), _SIDE_PX).texels
            if time.monotonic() > deadline:
                break
    finally:
        job.send(drawn)
