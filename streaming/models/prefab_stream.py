"""Streaming the imported meshes of the prefabs that an island uses."""

from collections.abc import Iterable

from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.streaming.models.packing import PackedModel, pack_piece
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.assets.piece_meshes import read_piece_lods
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.assets.sources.model import Model, SourceModel
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement

LoadedPiece = PackedModel | tuple[Mesh, ...]
"""A model that has a source is packed. One that kept none is its levels of detail, finest first."""


class PrefabStream:
    """Keeps the imported meshes of the placed prefabs in memory, and those of the last placement preview."""

    def __init__(self, workers: WorkerPool, stats: CacheStats) -> None:
        self.cache: StreamingCache[Model, LoadedPiece] = StreamingCache(workers, _load, stats)
        self._inputs: object = None
        self._placed: list[Model] = []
        self._previewed: list[Model] = []

    @property
    def errors(self) -> list[str]:
        """One message for each placed model that has proved unreadable."""
        errors = self.cache.errors
        return list(dict.fromkeys(str(errors[model]) for model in self._placed if model in errors)) if errors else []

    @property
    def nbytes(self) -> int:
        """The memory that the loaded meshes take."""
        return sum(
            piece.nbytes if isinstance(piece, PackedModel) else sum(mesh.nbytes for mesh in piece)
            for piece in self.cache.resident.values()
        )

    def update(self, objects: IslandObjects, prefabs: PrefabLibrary) -> None:
        """Follow an edit to the island's objects or the world's prefabs."""
        if (inputs := (objects.prefab_ids, prefabs)) != self._inputs:
            self._inputs = inputs
            self._placed = _models_of(objects.prefab_ids, prefabs)
            self._request()

    def preview(self, placements: Iterable[Placement], prefabs: PrefabLibrary) -> None:
        """Load the meshes of the objects that a click would place, ahead of any others."""
        models = _models_of({placement.prefab for placement in placements}, prefabs)
        if models != self._previewed:
            self._previewed = models
            self._request()

    def clear(self) -> None:
        """Cancel the loads, and release every mesh."""
        self._inputs = None
        self._placed = []
        self._previewed = []
        self._request()

    def _request(self) -> None:
        self.cache.request([*self._previewed, *self._placed])


def _models_of(ids: Iterable[str], prefabs: PrefabLibrary) -> list[Model]:
    """Return some prefabs' meshes. A building's parts stay together, so that its file is read once."""
    return [prefabs.models[checksum] for id in sorted(ids) for checksum in prefabs[id].model_checksums]


def _load(model: Model) -> LoadedPiece:
    return pack_piece(model) if isinstance(model, SourceModel) else read_piece_lods(model)
