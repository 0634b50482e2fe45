"""Deciding, file by file, what an export writes, removes and keeps."""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pyrelago.editor.export.record import NEW_VERSION_SUFFIX, RECORD_NAME, file_checksum
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.errors import InputError


class ForeignFileError(InputError):
    """A file that no export wrote is in the way."""


@dataclass
class ExportPlan:
    """What an export is about to do to each file of the user's folder."""

    checksums: dict[str, str | None] = field(default_factory=dict)
    """Each file's checksum, for the new record."""
    write: dict[str, str] = field(default_factory=dict)
    """For each name to write, the name of the staged file that goes there."""
    remove: list[str] = field(default_factory=list)
    back_up: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)


def make_plan(staging: StagingFolder, *, overwrite: bool) -> ExportPlan:
    """Compare the staged files with the user's folder and its record, and decide what to do with each.

    It raises `ForeignFileError` if a file that no export wrote is in the way, unless that is to be overwritten.
    """
    plan = ExportPlan()
    staged = staging.checksums()
    foreign = []
    for name in staging.reused.keys() - staged.keys():
        plan.checksums[name] = staging.reused[name]
        plan.unchanged.append(name)
    for name, checksum in sorted(staged.items()):
        existing = _existing_checksum(staging, name)
        plan.checksums[name] = checksum
        if existing == checksum:
            plan.unchanged.append(name)
        elif existing is None or _is_untouched(staging, name, existing):
            plan.write[name] = name
        elif overwrite:
            plan.write[name] = name
            plan.back_up.append(name)
        elif name in staging.previous.files:
            _plan_edited_file(plan, staging, name, checksum)
        else:
            foreign.append(name)
    if foreign:
        more = f" The same holds for {len(foreign) - 1:,} more." if len(foreign) > 1 else ""
        raise ForeignFileError(
            f"{staging.destination / foreign[0]} was not written by an export. Move it, or choose another folder."
            f"{more} If it was copied from an export, copy that folder's {RECORD_NAME} too."
        )
    for name in sorted(staging.previous.files.keys() - plan.checksums.keys()):
        _plan_obsolete_file(plan, staging, name, overwrite=overwrite)
    for name in staging.untracked:
        del plan.checksums[name]
    _check_case_clashes(staging.destination, list(plan.write))
    return plan


def _existing_checksum(staging: StagingFolder, name: str) -> str | None:
    """Return the checksum of a file in the user's folder: "" for a folder or a broken link, and None for nothing."""
    path = staging.destination / name
    if path.is_file():
        return file_checksum(path)
    return "" if os.path.lexists(path) else None


def _is_untouched(staging: StagingFolder, name: str, existing: str) -> bool:
    return staging.previous.files.get(name) == existing and not (staging.destination / name).is_symlink()


def _plan_edited_file(plan: ExportPlan, staging: StagingFolder, name: str, checksum: str) -> None:
    """Keep an edited file. If the export's own version has changed since, put that beside it."""
    plan.kept.append(name)
    new_version = name + NEW_VERSION_SUFFIX
    existing = _existing_checksum(staging, new_version)
    was_dismissed = existing is None and staging.previous.files.get(new_version) == checksum
    if staging.previous.files.get(name) == checksum or was_dismissed:
        return
    plan.outdated.append(name)
    plan.checksums[name] = staging.previous.files.get(name)
    if existing == checksum:
        plan.checksums[new_version] = checksum
    elif existing is None or _is_untouched(staging, new_version, existing):
        plan.checksums[new_version] = checksum
        plan.write[new_version] = name
    else:
        raise ForeignFileError(
            f"{staging.destination / new_version} is not as an export wrote it, "
            f"and the new version of {name} goes there. Rename it."
        )


def _plan_obsolete_file(plan: ExportPlan, staging: StagingFolder, name: str, *, overwrite: bool) -> None:
    """Remove a file that this export does not write, unless it is edited or may still be needed."""
    path = staging.destination / name
    if not path.is_file():
        return
    recorded = staging.previous.files.get(name)
    is_still_named = staging.index_file in plan.outdated and not name.endswith(NEW_VERSION_SUFFIX)
    if name in staging.carried or is_still_named:
        plan.checksums[name] = recorded
        plan.unchanged.append(name)
    elif not path.parent.resolve().is_relative_to(staging.destination.resolve()):
        plan.checksums[name] = recorded  # an export writes through a link, but deletes nothing there
    elif _is_untouched(staging, name, file_checksum(path)):
        plan.remove.append(name)
    elif overwrite:
        plan.remove.append(name)
        plan.back_up.append(name)
    else:
        plan.checksums[name] = recorded
        plan.kept.append(name)


def _check_case_clashes(folder: Path, names: list[str]) -> None:
    """Refuse a new name that differs from a neighbour's only in case: Windows and macOS could not hold both."""

    @cache
    def listing(parent: Path) -> dict[str, Path]:
        return {path.name.casefold(): path for path in parent.iterdir()} if parent.is_dir() else {}

    for name in names:
        for relative_path in (Path(name), *Path(name).parents[:-1]):
            path = folder / relative_path
            if not os.path.lexists(path) and (clash := listing(path.parent).get(path.name.casefold())):
                raise InputError(
                    f"{clash} differs only in case from the export's {relative_path.as_posix()}, "
                    "and Windows cannot hold both. Rename it, or choose another folder."
                )
