"""A clipping as JSON text, with the prefabs and the imported meshes that it needs."""

import base64
import hashlib
import json
from typing import Any

from pydantic import ValidationError

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.assets.sources.model import Model, SourceAsset, files_of
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_CLIPBOARD_BYTES
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.record import Checksum, Record, describe_validation_error
from pyrelago.world.edits.objects.reuse.clipping import Clipping
from pyrelago.world.storage.files.layout import ART_FOLDER, is_art_path

_FORMAT = "pyrelago-clipboard"
_VERSION = 1
_HEAD_CHARACTERS = 200
_LIMIT = f"the limit of {MAX_CLIPBOARD_BYTES // 2**20} MB"
_REMEDY = "Copy the things again."


class _ClipboardContents(Record):
    things: Clipping
    prefabs: tuple[Prefab, ...] = ()
    meshes: dict[Checksum, str] = {}  # noqa: RUF012  pydantic copies it
    """Meshes and the files of sources, in Base64."""
    art: dict[str, dict[str, Checksum]] = {}  # noqa: RUF012
    """For each prefab that has a source, the checksum of each of its files, by its path within the kit."""


def needed_meshes(clipping: Clipping, library: PrefabLibrary) -> dict[str, AssetFile]:
    """Return the files of the imported models that a clipping's prefabs use, by checksum."""
    return {
        file.checksum: file
        for id in sorted(clipping.prefab_ids)
        for checksum in library[id].model_checksums
        for file in files_of(library.models[checksum])
    }


def encode_clipping(clipping: Clipping, library: PrefabLibrary, progress: Progress = no_progress) -> str:
    """Return the text for the clipboard. This reads the files of imported meshes."""
    meshes = {}
    room = MAX_CLIPBOARD_BYTES
    for checksum, mesh in track_progress(needed_meshes(clipping, library).items(), "Reading the models", progress):
        meshes[checksum] = base64.b64encode(mesh.read()).decode()
        room -= len(meshes[checksum])
        if room < 0:
            break
    prefabs = [library[id] for id in sorted(clipping.prefab_ids)]
    assets = {prefab.id: asset for prefab in prefabs if (asset := library.asset_of(prefab))}
    art = {id: {path: file.checksum for path, file in asset.files.items()} for id, asset in assets.items()}
    record = _ClipboardContents(things=clipping, prefabs=prefabs, meshes=meshes, art=art)
    contents = record.model_dump(mode="json", exclude_defaults=True)
    text = json.dumps({"format": _FORMAT, "version": _VERSION, "checksum": _checksum(contents), "contents": contents})
    if len(text) > MAX_CLIPBOARD_BYTES:
        raise InputError(f"With its models, that is more than {_LIMIT} for the clipboard. Copy less at a time.")
    return text


def decode_clipping(text: str) -> tuple[Clipping, PrefabLibrary]:
    """Return the clipping that is in the clipboard's text, and its prefabs. Any other text raises `InputError`."""
    if _FORMAT not in text[:_HEAD_CHARACTERS]:
        raise InputError("The clipboard holds text, and not things that were copied in Pyrelago.")
    if len(text) > MAX_CLIPBOARD_BYTES:
        raise InputError(f"What the clipboard holds is larger than {_LIMIT}. Copy less at a time.")
    fields = _checked_fields(text)
    try:
        contents = _ClipboardContents.model_validate(fields)
        meshes = [AssetFile.from_bytes(base64.b64decode(data)) for data in contents.meshes.values()]
    except ValueError as error:
        cause = describe_validation_error(error) if isinstance(error, ValidationError) else error
        raise InputError(f"What the clipboard holds cannot be used: {cause}. {_REMEDY}") from error
    files = {mesh.checksum: mesh for mesh in meshes}
    models: dict[str, Model] = dict(files)
    for prefab in contents.prefabs:
        checksums = contents.art.get(prefab.id, {})
        if prefab.source and files.keys() >= set(checksums.values()):
            own = {path: files[checksums[path]] for path in prefab.source.paths if path in checksums}
            if other := [path for path in own if not is_art_path(f"{ART_FOLDER}/{path}")]:
                raise InputError(f"The clipboard has {other[0]!r:.200}, which is no model or image. {_REMEDY}")
            models |= prefab.source_models(SourceAsset(prefab.source, own))
        if not models.keys() >= set(prefab.model_checksums):
            raise InputError(f"The clipboard lacks the model of {prefab.name!r}. {_REMEDY}")
    return contents.things, PrefabLibrary(contents.prefabs, models)


def _checked_fields(text: str) -> Any:
    try:
        fields = json.loads(text)
        version = fields["version"]
        if isinstance(version, int) and version > _VERSION:
            raise InputError("Those things were copied in a newer Pyrelago. Upgrade this one to paste them.")
        is_intact = (fields["format"], version, fields["checksum"]) == (
            _FORMAT,
            _VERSION,
            _checksum(fields["contents"]),
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"What the clipboard holds is cut short, or is no longer JSON. {_REMEDY}") from error
    except (KeyError, TypeError):
        is_intact = False
    if not is_intact:
        raise InputError(f"What the clipboard holds has been edited since it was copied. {_REMEDY}")
    return fields["contents"]


def _checksum(contents: Any) -> str:
    """It is of the values and not the text, so that a mail or a chat may indent them."""
    return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()
