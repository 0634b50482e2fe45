"""`ArtSwap`: following files that have been replaced in a world's art folder, in every version of that world."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.sources import rebuild_asset, users_of_found_files, with_copies_refitted
from pyrelago.world.exchange.textures import with_texture_colours_updated
from pyrelago.world.io.images import IMAGE_SUFFIXES, ImageFile
from pyrelago.world.model.art import ArtUser, art_in_use, source_assets, stamps_of
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import ART_FOLDER, is_art_path
from pyrelago.world.storage.files.world_files import art_files, compute_stamp
from pyrelago.world.storage.load import scan_world


class _Assets(NamedTuple):
    """The parts of a world that follow from its art, and the ids of the prefabs that have another shape in them."""

    art: ArtFiles
    prototypes: tuple[Prototype, ...]
    prefabs: PrefabLibrary
    reshaped: list[str]


class ArtSwap:
    """Puts a folder's new art in place of its old, whose bytes are gone, so that an undo history stays usable.

    It remembers its work, since a history's worlds share most of their assets.
    """

    def __init__(self, old: ArtFiles, new: ArtFiles, stamp: str) -> None:
        self.stamp = stamp
        """The folder's version, with the new art."""
        self._old = {path: file.checksum for path, file in old.items()}
        self._new = {path: file for path, file in new.items() if file.checksum != self._old.get(path)}
        self.warnings: list[str] = []
        self._mean_colours: dict[str | None, str] = {}
        self._done: dict[tuple[int, ...], tuple[object, Any]] = {}
        """Results by the identities of their inputs, which are held too, so that no identity is used again."""

    @classmethod
    def find(cls, saved: World, stamp: str | None, folder: Path) -> ArtSwap | None:
        """Return the swap, if all that has changed since a folder held a world is that art was replaced or added."""
        scan = scan_world(folder)
        new = art_files(scan.files)
        in_use = art_in_use(saved)
        old = {path: file for path, file in saved.art.items() if path in new or path in in_use}
        before = {path: content for path, content in scan.files.items() if not is_art_path(path)}
        before |= {f"{ART_FOLDER}/{path}": file for path, file in old.items()}
        return cls(old, new, scan.stamp) if old.keys() <= new.keys() and compute_stamp(before) == stamp else None

    def clashes_with(self, world: World) -> bool:
        """Return whether a world uses a third version of one of the files."""
        own = {path: file.checksum for path, file in art_in_use(world).items() if path in self._new}
        return any(checksum not in (self._old.get(path), self._new[path].checksum) for path, checksum in own.items())

    def used_in(self, world: World) -> list[str]:
        """Return the paths of the new files that a world uses."""
        return sorted(art_in_use(world).keys() & self._new.keys())

    def check_images(self, world: World, progress: Progress) -> None:
        """Raise `InputError` if a new image that a world uses is broken, as it is while it is being written."""
        stamps = {path: stamp for stamp in stamps_of(world) for path in stamp.art_paths if path in self._new}
        for stamp in track_progress(stamps.values(), "Reading the stamps", progress):
            stamp.read_image(self._new)
        images = [path for path in self.used_in(world) if path.lower().endswith(IMAGE_SUFFIXES) and path not in stamps]
        for path in track_progress(images, "Reading the images", progress):
            try:
                ImageFile(path, self._new[path].read()).decode()
            except ValueError as error:
                raise InputError(f"{ART_FOLDER}/{path} cannot be used: {error}. Save it again.") from error

    def apply(self, world: World, progress: Progress = no_progress) -> World:
        """Return a world with the new art wherever it had the old, or raise `InputError`."""
        if (id(world),) not in self._done:
            inputs = world.art, world.prototypes, world.prefabs
            if (key := tuple(map(id, inputs))) not in self._done:
                self._done[key] = inputs, self._assets(world, progress)
            art, prototypes, prefabs, reshaped = self._done[key][1]
            new = replace(world, art=art, prototypes=prototypes, prefabs=prefabs)
            if (key := (id(world.palette), id(art))) not in self._done:
                self._done[key] = (world.palette, art), with_texture_colours_updated(new, self._mean_colours).palette
            new = replace(new, palette=self._done[key][1])
            for prefab_id in reshaped:
                new = with_copies_refitted(new, prefab_id)
            self._done[id(world),] = world, new
        swapped: World = self._done[id(world),][1]
        return swapped

    def _assets(self, world: World, progress: Progress) -> _Assets:
        had = {path: world.art[path].checksum if path in world.art else None for path in self._new}
        files = {path: file for path, file in self._new.items() if had[path] == self._old.get(path)}
        world = replace(world, art={**world.art, **files}) if files else world
        reshaped = []
        completed = users_of_found_files(world, files)
        for user, asset in track_progress(list(source_assets(world)), "Rebuilding the models", progress):
            if files.keys().isdisjoint(asset.source.art_paths) and user not in completed:
                continue
            old = _record(world, user)
            if (key := (id(old), id(asset.files))) not in self._done:
                self._done[key] = (old, asset.files), rebuild_asset(world, user, self.warnings.append, progress)
            rebuilt: World = self._done[key][1]
            new = _record(rebuilt, user)
            if isinstance(new, Prototype):
                world = world.with_prototype(new)
            else:
                models = {checksum: rebuilt.prefabs.models[checksum] for checksum in new.model_checksums}
                reshaped += [new.id] * (new.part_boxes != world.prefabs[new.id].part_boxes)
                world = replace(world, prefabs=world.prefabs.with_prefab(new, models))
        return _Assets(world.art, world.prototypes, world.prefabs, reshaped)


def _record(world: World, user: ArtUser) -> Prototype | Prefab:
    if user.kind == "prefab":
        return world.prefabs[user.id]
    return next(prototype for prototype in world.prototypes if prototype.traits.id == user.id)
