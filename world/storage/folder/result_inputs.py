"""A digest of all that an island's result depends on, by which its cache is known to be good."""

import hashlib
import re
import threading
from collections import defaultdict
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.result import RESULT_VERSION
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import ART_FOLDER, ISLANDS_FOLDER, island_folder, thing_path
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.terrain.erosion.simulation import METHOD_VERSION

_MAY_CLEAR = re.compile(rb"clears|[\\\0]")
"""Is in the file of every object that clears plants, whatever its encoding and its escapes."""


class ResultDigests:
    """The digests of a saved world's islands. Each is worked out from the files when it is first wanted."""

    def __init__(self, files: WorldFiles, folder: Path) -> None:
        self._files = files
        self._folder = folder
        self._by_folder: dict[str, dict[str, FileContent]] = defaultdict(dict)
        self._digests: dict[str, str | None] = {}
        self._lock = threading.Lock()

    def of(self, island_id: str) -> str | None:
        """Return an island's digest, or None if its result is simply its base."""
        with self._lock:
            if not self._by_folder:
                for path, content in self._files.items():
                    depth = 2 if path.startswith(ISLANDS_FOLDER) else 1
                    self._by_folder["/".join(path.split("/", depth)[:depth]) + "/"][path] = content
            if island_id not in self._digests:
                self._digests[island_id] = self._digest(island_id)
            return self._digests[island_id]

    def _digest(self, island_id: str) -> str | None:
        prefix = island_folder(island_id)
        own = self._by_folder[prefix]
        texts = {path: text for path, text in own.items() if isinstance(text, bytes)}
        inputs = {path: own[path] for path in texts if path.startswith(f"{prefix}{MODIFIERS_GROUP}/")}
        modifiers = WorldThings(inputs, self._folder).records(MODIFIERS_GROUP, island_id)
        objects = {path for path in texts if path.startswith(f"{prefix}objects/") and _MAY_CLEAR.search(texts[path])}
        if not (modifiers or objects):
            return None
        objects |= {thing_path("objects", one.object_id, island_id) for one in modifiers if isinstance(one, Pad)}
        art = {f"{ART_FOLDER}/{path}" for modifier in modifiers for path in modifier.art_paths}
        inputs |= {path: self._files[path] for path in objects | art if path in self._files}
        inputs |= self._by_folder["prefabs/"] if objects else {}
        inputs |= {path: file for path, file in own.items() if isinstance(file, ArrayFile)}
        path = thing_path(ISLANDS_FOLDER, island_id)
        things = WorldThings({path: own[path], **self._by_folder["materials/"]}, self._folder)
        grid = things.by_path[path].record.grid
        settings = _methods(), grid.shape, grid.spacing_m, [material.id for material in things.of("materials")]
        parts = (path.encode() + _identity(inputs[path]) for path in sorted(inputs))
        return hashlib.sha256(b"\0".join([repr(settings).encode(), *parts])).hexdigest()


@cache
def _methods() -> tuple[object, ...]:
    return version("pyrelago"), RESULT_VERSION, METHOD_VERSION


def _identity(content: FileContent) -> bytes:
    if isinstance(content, bytes):
        return content
    return (content.checksum if isinstance(content, AssetFile) else content.version).encode()
