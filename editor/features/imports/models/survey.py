"""Reading a model ahead of its import, for its picture, its size and what there is to choose about it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.editor.app.previews.mesh_picture import MeshPicture, draw_mesh
from pyrelago.editor.features.imports.models.guesses import looks_like_plant
from pyrelago.world.assets.sources.model import ModelOptions, SourceAsset
from pyrelago.world.assets.sources.shapes import NodeLevels, joined, plant_surfaces, shape_nodes, size_of
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.model_files import KitReader, ModelFile, ReadModel
from pyrelago.world.exchange.models import separate_things
from pyrelago.world.exchange.reimport import read_again
from pyrelago.world.io.mesh.reader import ModelNode
from pyrelago.world.model.art import ArtUser

TILE_PX = 112
CLOSE_UP_PX = 256
_SURVEYED_M = 10.0
"""Every model is surveyed at about this size, so that no scale is refused, and none needs another survey."""


class WorldModel(NamedTuple):
    """A model that is in the world already."""

    user: ArtUser
    asset: SourceAsset


ModelOrigin = ModelFile | WorldModel


class SurveyKey(NamedTuple):
    """All that a survey of one file depends on."""

    is_plant: bool | None
    """None leaves it to the model's shape."""
    root: str | None
    z_up: bool
    vertex_colours: bool | None
    texture_folder: Path | None
    leaves: tuple[str, ...] = ()
    wood: tuple[str, ...] = ()


class ModelFacts(NamedTuple):
    """What a survey has found. Its lengths are in the file's own units, before any scale."""

    is_plant: bool
    size: tuple[float, float, float]
    triangle_count: int
    node_count: int
    things: list[str]
    """The names of the top-level things into which it could be split."""
    is_pack: bool
    """Whether those stand apart from each other."""
    has_vertex_colours: bool
    uses_vertex_colours: bool
    missing: list[str]
    warnings: list[str]
    picture: MeshPicture


class CloseUp(NamedTuple):
    """A larger picture of a model and, for a plant, of what a fire leaves of it."""

    picture: MeshPicture
    wood_texels: Array | None
    surfaces: dict[str, bool]
    """Whether each of a plant's surfaces burns away, by its name."""
    surface_map: Array | None
    """The index of the surface that is seen at each pixel, or −1. What stays is seen through what burns away."""


class ModelSurveyor:
    """Surveys models on one thread at a time. It keeps the last that it read, since a large one takes seconds."""

    def __init__(self) -> None:
        self._last: tuple[object, ReadModel, list[str]] | None = None

    def facts(self, origin: ModelOrigin, key: SurveyKey, progress: Progress) -> ModelFacts:
        """Return the facts about a model, or raise `InputError`."""
        read, warnings = self._read(origin, key.texture_folder, progress)
        nodes = [node for node in read.nodes if key.root in (None, node.root)]
        if key.is_plant is None:
            key = key._replace(is_plant=self.is_plant(origin, key, progress))
        shapes, options = _shaped(origin, read.nodes, key, warnings.append)
        mesh = joined(shapes)
        progress("", 0)
        width, height, depth = (size_of(shapes) / options.scale).tolist()
        things = list(dict.fromkeys(node.root for node in nodes))
        return ModelFacts(
            bool(key.is_plant),
            (width, height, depth),
            len(mesh.corners),
            len(shapes),
            things if len(things) > 1 else [],
            bool(separate_things(nodes, z_up=key.z_up)),
            any((node.levels[0].colours < 1).any() for node in nodes),
            bool((mesh.colours < 1).any()),
            read.missing,
            warnings,
            _in_file_units(draw_mesh(mesh, TILE_PX), options)._replace(triangles=np.zeros(0)),
        )

    def is_plant(self, origin: ModelOrigin, key: SurveyKey, progress: Progress) -> bool:
        """Return whether a model looks like a plant, or raise `InputError` if it cannot be read."""
        nodes = self._read(origin, key.texture_folder, progress)[0].nodes
        try:
            return looks_like_plant(joined(_shaped(origin, nodes, key._replace(is_plant=True))[0]))
        except InputError:  # it is flat
            return False

    def close_up(self, origin: ModelOrigin, key: SurveyKey, progress: Progress) -> CloseUp:
        """Return a model's close-up, or raise `InputError`."""
        shapes, options = _shaped(origin, self._read(origin, key.texture_folder, progress)[0].nodes, key)
        mesh = joined(shapes)
        picture = _in_file_units(draw_mesh(mesh, CLOSE_UP_PX), options)
        if not key.is_plant:
            return CloseUp(picture, None, {}, None)
        progress("", 0)
        surfaces = plant_surfaces(shapes, options)
        by_node = {name: np.zeros(len(levels[0].corners), np.int32) for name, levels in shapes.items()}
        for index, surface in enumerate(surfaces):
            by_node[surface.node][surface.triangles] = index
        wood = draw_mesh(mesh, CLOSE_UP_PX, ~mesh.leafy)
        seen = np.where(wood.triangles >= 0, wood.triangles, picture.triangles)
        surface_map = np.concatenate([*by_node.values(), [-1]])[seen]
        return CloseUp(picture, wood.texels, {one.name: one.is_leafy for one in surfaces}, surface_map)

    def _read(self, origin: ModelOrigin, textures: Path | None, progress: Progress) -> tuple[ReadModel, list[str]]:
        if self._last is None or self._last[0] != (origin, textures):
            warnings: list[str] = []
            if isinstance(origin, WorldModel):
                read = read_again(origin.asset, textures, warnings.append, progress)
            else:
                read = KitReader(origin.root, textures).read(origin.path, warnings.append, progress)
            self._last = (origin, textures), read, warnings
        return self._last[1], list(self._last[2])


def file_name(origin: ModelOrigin) -> str:
    """Return the name of a model's file."""
    return origin.path.name if isinstance(origin, ModelFile) else origin.asset.source.file.rpartition("/")[2]


def _shaped(
    origin: ModelOrigin, nodes: list[ModelNode], key: SurveyKey, warn: Warn = ignore_warning
) -> tuple[NodeLevels, ModelOptions]:
    own = {node.name: node.levels for node in nodes if key.root in (None, node.root)}
    largest = float(size_of(own).max()) if own else 1.0
    options = ModelOptions.create(
        use="plant" if key.is_plant else "prop",
        scale=min(max(_SURVEYED_M / (largest or 1), 1e-6), 1e6),
        **{name: getattr(key, name) for name in ("root", "z_up", "vertex_colours", "leaves", "wood")},
    )
    return shape_nodes(file_name(origin), nodes, options, warn), options


def _in_file_units(picture: MeshPicture, options: ModelOptions) -> MeshPicture:
    return picture._replace(px_per_m=picture.px_per_m * options.scale)
