"""The three versions of a world that a stopped merge is between, with what has been settled or edited by hand since."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.storage.files.layout import WORLD_FILE, parse_path
from pyrelago.world.storage.files.text_file import CONFLICT_MARKER
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles, is_same_content
from pyrelago.world.version_control.git.revisions import Blobs, RevisionReader
from pyrelago.world.version_control.git.stopped import StoppedOperation, merge_bases
from pyrelago.world.version_control.merge.merging import merge_versions
from pyrelago.world.version_control.merge.questions import Side, Sides
from pyrelago.world.version_control.merge.single_file import checked_fields, merge_single_file

_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(?P<mine>.*?)(?:^\|{7}[^\n]*\n(?P<base>.*?))?^={7}\r?\n(?P<theirs>.*?)^>{7}[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)


def stopped_versions(reader: RevisionReader, operation: StoppedOperation, progress: Progress) -> Sides[WorldFiles]:
    """Return the base, mine and theirs, in the newest format.

    A file that somebody has settled or changed since git stopped is the same in all three, so that it stays as it is.
    """
    base_blobs, *sides = operation.blobs
    upgraded = next((reader.read(blobs) for blobs in sides if reader.is_newest(blobs)), {})
    base = reader.read(base_blobs, upgraded)
    if len(operation.bases) > 1:
        base = _merged_bases(reader, operation.bases, progress)
    checked_out, incoming = (reader.read(blobs, base) for blobs in sides)
    versions = Sides[WorldFiles](base, checked_out, incoming)
    by_hand = _settled_by_hand(reader, operation.blobs, versions)
    if not all(map(reader.is_newest, sides)):
        by_hand.pop(WORLD_FILE, None)
    base, checked_out, incoming = (
        {path: content for path, content in {**files, **by_hand}.items() if content is not None} for files in versions
    )
    return Sides(base, incoming, checked_out) if operation.incoming_is_mine else Sides(base, checked_out, incoming)


def marked_versions(files: WorldFiles) -> Sides[WorldFiles]:
    """Return the versions that some files' conflict markers show. The base lacks a file unless they show that too."""
    marked = {path: text for path, text in files.items() if isinstance(text, bytes) and CONFLICT_MARKER.search(text)}
    unmarked = {path: content for path, content in files.items() if path not in marked}
    base = {path: old for path, text in marked.items() if (old := _marked_base(path, text))}
    mine, theirs = (
        {path: _CONFLICT.sub(side, text) for path, text in marked.items()} for side in (rb"\g<mine>", rb"\g<theirs>")
    )
    return Sides(unmarked | base, unmarked | mine, unmarked | theirs)


def _marked_base(path: str, text: bytes) -> bytes | None:
    """Return a file's base if its markers show one, as git's `diff3` style does. That of `zdiff3` may repeat lines."""
    if all(conflict["base"] is not None for conflict in _CONFLICT.finditer(text)):
        base = _CONFLICT.sub(rb"\g<base>", text)
        with suppress(InputError):
            checked_fields(path, base)
            return base
    return None


def _merged_bases(reader: RevisionReader, commits: Sequence[str], progress: Progress) -> dict[str, FileContent]:
    """Return one base in place of several, by merging them as git does. Where they conflict it has their own base's."""
    repository = reader.repository
    merged = reader.read(repository.tree(commits[0]))
    for commit in commits[1:]:
        earlier = merge_bases(repository, commits[0], commit)
        base = _merged_bases(reader, earlier, progress) if earlier else {}
        versions = Sides[WorldFiles](base, merged, reader.read(repository.tree(commit), base))
        merged = dict(merge_versions(versions, repository.folder, {}, lambda path: {}, progress, Side.BASE).files)
    return merged


def _settled_by_hand(
    reader: RevisionReader, blobs: Sides[Blobs], versions: Sides[WorldFiles]
) -> dict[str, FileContent | None]:
    """Return each file in the folder that is not as git, the merge driver or an unfinished merge would leave it."""
    merged = {entry.path: entry.blob for entry in reader.index if not entry.stage}
    unmerged = [entry for entry in reader.index if entry.stage and parse_path(entry.path)]
    unmerged_paths = {entry.path for entry in unmerged}
    unmerged_blobs = {entry.blob for entry in unmerged if entry.stage > 1}
    touched = reader.modified | reader.repository.resolved_paths()
    stages = [reader.contents({one.path: one.blob for one in unmerged if one.stage == stage}) for stage in (1, 2, 3)]
    suspects = {path for own in blobs for path, _ in own.items() ^ merged.items()} | reader.modified
    by_hand = {}
    for path in filter(parse_path, suspects):
        base, checked_out, incoming = (own.get(path) for own in blobs)
        content = reader.scan.files.get(path)
        if path in unmerged_paths:
            left = (files.get(path) for files in stages)
            has_markers = isinstance(content, bytes) and CONFLICT_MARKER.search(content)
            is_gits = content is None or bool(has_markers) or any(is_same_content(content, one) for one in left)
        elif path in reader.modified:
            is_gits = False
        elif base in (checked_out, incoming) or checked_out == incoming:
            is_gits = merged.get(path) == (incoming if base == checked_out else checked_out)
        else:
            is_gits = False
        is_in_moved_folder = base is None and not unmerged_blobs.isdisjoint((checked_out, incoming))
        may_have_moved = is_in_moved_folder or base not in (checked_out, incoming)
        was_taken_for_renamed = content is None and path not in touched and may_have_moved
        if not (is_gits or was_taken_for_renamed or _is_own_merge(path, content, versions, reader, blobs)):
            by_hand[path] = content
    return by_hand


def _is_own_merge(
    path: str, content: FileContent | None, versions: Sides[WorldFiles], reader: RevisionReader, blobs: Sides[Blobs]
) -> bool:
    """Return whether a file is the merge of its versions, either once they are upgraded or as the driver saw them."""
    committed = (reader.contents({path: own[path]}) if path in own else {} for own in blobs)
    merges = (merge_single_file(path, Sides(*(files.get(path) for files in one))) for one in (versions, committed))
    return any(merge and is_same_content(content, merge.content) for merge in merges)
