"""What a world holds of an imported model: its source files, and the options that they are read with."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Annotated, Literal, Self

from pydantic import Field

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.core.art_paths import ArtPath, portable_path
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import ID_PATTERN, Checksum, Name, Record, optional
from pyrelago.world.core.region import checksum_of
from pyrelago.world.io.godot.variables import MAX_VARIABLES, SceneVariable
from pyrelago.world.io.mesh.referenced_files import candidate_paths

ModelUse = Literal["plant", "prop", "building"]
Tags = Annotated[tuple[Name, ...], Field(max_length=32)]
_MAX_MISSING_NAMES = 64


def missing_names(paths: Iterable[str]) -> list[str]:
    """Return what a source records of the files that were not found: their names, without anybody's folders."""
    return sorted({PureWindowsPath(path).name for path in paths})[:_MAX_MISSING_NAMES]


class ModelOptions(Record):
    """How a model's file is turned into a plant, a prop or a building."""

    use: ModelUse
    scale: float = optional(1.0, "What its lengths are multiplied by", ge=1e-6, le=1e6)
    height_m: float | None = optional(None, "It is scaled to this height, whatever its scale", gt=0)
    z_up: bool = optional(False, "Whether it lies on its back, and is to be stood up")
    root: str | None = optional(None, "Only this one of the file's top-level things is used")
    vertex_colours: bool | None = optional(None, "By default they are used, unless they would blacken a textured plant")
    leaves: tuple[str, ...] = optional((), "The surfaces of a plant that burn away, whatever was guessed")
    wood: tuple[str, ...] = optional((), "The surfaces of a plant that stay, whatever was guessed")
    from_scene: bool = optional(False, "Whether it was made from a scene of the game's, whose origin it keeps")


class ModelSource(ModelOptions):
    """The files in the world's art folder that a species or a prefab is made from."""

    kit: str = Field(pattern=ID_PATTERN, description="The folder within `art` that the paths start from")
    file: ArtPath
    references: tuple[ArtPath, ...] = optional((), "The buffers, materials and images that it reads")
    missing: tuple[str, ...] = optional((), "The files that it names, and that were not found")
    in_place: bool = optional(False, "Whether it was imported from where it lies, so that its files outlast it")
    size_m: tuple[float, float, float] = Field((0, 0, 0), description="Its width, height and depth, when last read")
    scene_checksum: Checksum | None = optional(None, "That of the scene and all that it uses, when Godot last read it")
    scene_variables: tuple[SceneVariable, ...] = optional((), "What its script exported", max_length=MAX_VARIABLES)

    @property
    def paths(self) -> tuple[str, ...]:
        """The paths of its files within the kit."""
        return self.file, *self.references

    @property
    def art_paths(self) -> list[str]:
        """The paths of its files within the art folder."""
        return [f"{self.kit}/{path}" for path in self.paths]

    @property
    def options(self) -> ModelOptions:
        """The options that it is read with."""
        return ModelOptions(**{name: getattr(self, name) for name in ModelOptions.model_fields})


@dataclass(frozen=True, eq=False)
class SourceAsset:
    """A model's source, with those of its files that are there."""

    source: ModelSource
    files: ArtFiles
    """By their paths within the kit."""

    @classmethod
    def in_art(cls, source: ModelSource, art: ArtFiles) -> Self:
        """Return a source with its files from a world's art folder."""
        paths = zip(source.paths, source.art_paths, strict=True)
        return cls(source, {path: art[art_path] for path, art_path in paths if art_path in art})

    @cached_property
    def checksum(self) -> str:
        """It differs whenever the files or the options do, and with them anything that is derived."""
        files = sorted((path, file.checksum) for path, file in self.files.items())
        return checksum_of(repr((self.source.options.model_dump_json(), files)).encode())

    @property
    def art(self) -> dict[str, AssetFile]:
        """Its files, by their paths within the art folder."""
        return {f"{self.source.kit}/{path}": file for path, file in self.files.items()}

    def node_checksum(self, node: str | None) -> str:
        """Return the checksum of one of its nodes' meshes, or of all of them as one."""
        return checksum_of(repr((self.checksum, self.source.kit, node)).encode())

    def read_file(self) -> bytes:
        """Return the bytes of the model's own file, or raise `InputError`."""
        if self.source.file not in self.files:
            path = f"art/{self.source.art_paths[0]}"
            raise InputError(f"{path} is missing from the world. Restore it from version control, or import it again.")
        return self.files[self.source.file].read()

    def find(self, name: str) -> str | None:
        """Return the path of the file that the model means by a name, or None if it is not among its files."""
        wanted = map(portable_path, candidate_paths(self.source.file, name))
        found = (path if path in self.files else self._paths_by_folded.get(path.casefold()) for path in wanted)
        return next(filter(None, found), None)

    def read_referenced(self, name: str) -> bytes:
        """Return the bytes of a file that the model names. This is a `ReadReferenced`."""
        path = self.find(name)
        if path is None:
            raise ValueError(f"it is not in the world's art/{self.source.kit}")
        return self.files[path].read()

    @cached_property
    def _paths_by_folded(self) -> dict[str, str]:
        return {path.casefold(): path for path in self.files}


@dataclass(frozen=True, eq=False)
class SourceModel:
    """The mesh of a species, or of one part of a prefab, that is derived from a source."""

    asset: SourceAsset
    node: str | None
    """None stands for all of the nodes."""
    checksum: str
    """The name that its species or piece has for it. While that is up to date, it is the asset's `node_checksum`."""

    @classmethod
    def of(cls, asset: SourceAsset, node: str | None = None) -> Self:
        """Return the up-to-date model of an asset, or of one of its nodes."""
        return cls(asset, node, asset.node_checksum(node))

    @property
    def is_stale(self) -> bool:
        """Whether the source has changed since its species' height or its prefab's parts were worked out."""
        return self.checksum != self.asset.node_checksum(self.node)


Model = AssetFile | SourceModel
"""A shape with levels of detail. A built-in species has a mesh file of its own, as has a model that kept no source."""


def files_of(model: Model) -> list[AssetFile]:
    """Return the files that a model is read from."""
    return list(model.asset.files.values()) if isinstance(model, SourceModel) else [model]


def is_from_scene(model: Model) -> bool:
    """Return whether a model was made from a scene of the game's."""
    return isinstance(model, SourceModel) and model.asset.source.from_scene
