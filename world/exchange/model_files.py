"""Finding models' files on the designer's disk, and reading each with the files that it names."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.sources.shapes import read_nodes
from pyrelago.world.core.art_paths import portable_path
from pyrelago.world.core.errors import InputError, Warn, check_file, explain_os_errors
from pyrelago.world.core.limits import MAX_KIT_BYTES, MAX_KIT_MODELS, MAX_MESH_BYTES
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.mesh.reader import MODEL_SUFFIXES, ModelNode
from pyrelago.world.io.mesh.referenced_files import REFERENCED_SUFFIXES, FileFinder, candidate_paths, read_limited

_MAX_WALKED_FILES = 200_000
_ARCHIVE_SUFFIXES = ".zip", ".7z", ".rar"


class ModelFile(NamedTuple):
    """A model's file on the designer's disk."""

    path: Path
    root: Path
    """The folder that was given, or else the file's own. What the model names is looked for only in there."""
    name: str
    """What the model is to be called."""
    was_found: bool = False
    """Whether it was found in a folder, and not named."""


class ReadModel(NamedTuple):
    """A model's nodes, with the paths within its kit of the files that they came from."""

    nodes: list[ModelNode]
    file: str
    references: list[str]
    missing: list[str]


def find_model_files(paths: Iterable[Path | str], progress: Progress = no_progress) -> list[ModelFile]:
    """Return the models among some files and in some folders, each with a name of its own.

    Of a model that a folder has in several formats, only the best is taken. Images and the like are passed over.
    """
    given = [Path(path) for path in paths]
    found: dict[Path, ModelFile] = {}
    for path in given:
        if path.is_dir():
            found |= {file: ModelFile(file, path, "", True) for file in _best_formats(_models_under(path, progress))}
        elif path.suffix.lower() in MODEL_SUFFIXES:
            found[path] = ModelFile(path, path.parent, "")
        elif path.suffix.lower() not in REFERENCED_SUFFIXES or len(given) == 1:
            check_file(path, MAX_MESH_BYTES)
            is_archive = path.suffix.lower() in _ARCHIVE_SUFFIXES
            remedy = "Unpack it, and give its folder." if is_archive else "Export it as one of those."
            raise InputError(f"{path} is not a {', '.join(MODEL_SUFFIXES)} file. {remedy}")
        if len(found) > MAX_KIT_MODELS:
            raise InputError(f"That is more than the limit of {MAX_KIT_MODELS:,} models at once. Import fewer.")
    if not found:
        where = f"in {given[0]}" if len(given) == 1 else "among those files"
        raise InputError(f"There is no {', '.join(MODEL_SUFFIXES)} file {where}. Give models, or their folder.")
    return list(_with_names(found.values()))


class KitReader:
    """Reads the models under one folder, and keeps the bytes of every file that they use."""

    def __init__(self, root: Path, texture_folder: Path | None = None) -> None:
        """`texture_folder` is another place in which the user has said to look for images."""
        self._root = root
        self.folder = Path(os.path.realpath(root))
        self._finder = FileFinder(self.folder)
        self._texture_folder = texture_folder
        self.files: dict[str, AssetFile] = {}
        """By their paths within the kit."""
        self.originals: dict[str, Path] = {}
        """Where each of those was read from."""
        self._bytes = 0

    def read(self, path: Path, warn: Warn, progress: Progress) -> ReadModel:
        """Read one model, or raise `InputError`."""
        with explain_os_errors("read", path):
            check_file(path, MAX_MESH_BYTES)
            relative = path.relative_to(self._root)
            file = self._keep(portable_path(relative.parts), path)
        references = set()
        missing = set()

        def read_referenced(name: str) -> bytes:
            missing.add(name)
            reference = self._keep(*self._find(relative.as_posix(), name))
            missing.discard(name)
            references.add(reference)
            return self.files[reference].read()

        nodes = read_nodes(path, self.files[file].read(), read_referenced, warn, progress)
        return ReadModel(nodes, file, sorted(references), sorted(missing))

    def _find(self, model_path: str, name: str) -> tuple[str, Path]:
        for candidate in candidate_paths(model_path, name):
            if found := self._finder.find(candidate):
                return portable_path(found[0]), found[1]
        return choose_texture(self._textures, model_path, name)

    def _keep(self, kit_path: str, original: Path) -> str:
        """Read a file, unless that has been done, and return its path within the kit."""
        if kit_path not in self.files:
            try:
                data = read_limited(original)
            except ValueError as error:
                raise InputError(f"{original} cannot be used: {error}.") from error
            self._bytes += len(data)
            if self._bytes > MAX_KIT_BYTES:
                raise InputError(
                    f"With {original}, that is more than {MAX_KIT_BYTES // 2**30} GB at once. Import fewer."
                )
            self.files[kit_path] = AssetFile.from_bytes(data)
            self.originals[kit_path] = original.absolute()
        return kit_path

    @cached_property
    def _textures(self) -> dict[str, list[Path]]:
        return files_by_name(self._texture_folder)


def choose_texture(textures: Mapping[str, list[Path]], model_path: str, name: str) -> tuple[str, Path]:
    """Return the file that a model means by a name, after its path within the kit, or raise `ValueError`.

    Of several with that name, it is the one in a folder that the model names, or that is named after the model.
    """
    model = PurePosixPath(model_path)
    written = PureWindowsPath(name)
    namesakes = textures.get(written.name.casefold())
    if not namesakes:
        raise ValueError(
            "it is not in the model's own folder, and nothing outside that is read unless you name its folder"
            " with --textures"
        )
    in_named_folder = [path for path in namesakes if path.parent.name.casefold() == written.parent.name.casefold()]
    under_model = [path for path in namesakes if model.stem.casefold() in map(str.casefold, path.parent.parts)]
    for paths, folders in (
        (namesakes, ("textures",)),
        (in_named_folder, ("textures", written.parent.name)),
        (under_model, (f"{model.stem}.fbm",)),
    ):
        if len(paths) == 1:
            return portable_path((*model.parent.parts, *folders, paths[0].name)), paths[0]
    raise ValueError(f"the textures' folder has {len(namesakes):,} files of that name, so name a folder within it")


def files_by_name(folder: Path | None) -> dict[str, list[Path]]:
    """Return the files in a folder and below, by their names in small letters."""
    files: dict[str, list[Path]] = {}
    for path in sorted(_files_under(folder, no_progress)) if folder else ():
        files.setdefault(path.name.casefold(), []).append(path)
    return files


def _files_under(folder: Path, progress: Progress) -> Iterator[Path]:
    """Yield the files in a folder and below, but for hidden ones and links."""
    count = 0
    for parent, folders, names in os.walk(folder):
        progress("Looking for models", 0)
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        count += len(names) + len(folders)
        if count > _MAX_WALKED_FILES:
            raise InputError(f"{folder} holds more than {_MAX_WALKED_FILES:,} files. Give the kit's own folder.")
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from (path for path in paths if not path.is_symlink())


def _models_under(folder: Path, progress: Progress) -> list[Path]:
    return sorted(path for path in _files_under(folder, progress) if path.suffix.lower() in MODEL_SUFFIXES)


def _best_formats(paths: list[Path]) -> list[Path]:
    best: dict[str, int] = {}
    for path in paths:
        best[_stem(path).casefold()] = min(_rank(path), best.get(_stem(path).casefold(), len(MODEL_SUFFIXES)))
    return [path for path in paths if _rank(path) == best[_stem(path).casefold()]]


def _with_names(files: Iterable[ModelFile]) -> Iterator[ModelFile]:
    """Name each model after its file. Where that name is taken, its format or its folder tells it apart."""
    taken: dict[str, Path] = {}
    for file in files:
        name = _stem(file.path)
        if other := taken.get(name.casefold()):
            is_same_format = _rank(other) == _rank(file.path)
            name = f"{name[:50]} ({file.path.parent.name[:20] if is_same_format else file.path.suffix[1:].lower()})"
        name = name if name.casefold() not in taken else f"{name[:74]} {len(taken) + 1}"
        taken[name.casefold()] = file.path
        yield file._replace(name=name)


def _stem(path: Path) -> str:
    return path.stem.removesuffix(".gltf")[:80].strip() or "Model"


def _rank(path: Path) -> int:
    return MODEL_SUFFIXES.index(path.suffix.lower())
