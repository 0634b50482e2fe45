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
    files: dict[str, str | None] = field(default_factory=dict)
    """The checksums for the new record."""
    write: dict[str, str] = field(default_factory=dict)
    """The staged file for each name."""
    remove: list[str] = field(default_factory=list)
    back_up: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)


def make_plan(stage: StagingFolder, *, overwrite: bool) -> ExportPlan:
    plan = ExportPlan()
    fresh = stage.checksums()
    foreign = []
    for name, checksum in sorted(fresh.items()):
        found = _found(stage, name)
        plan.files[name] = checksum
        if found == checksum:
            plan.unchanged.append(name)
        elif found is None or _is_untouched(stage, name, found):
            plan.write[name] = name
        elif overwrite:
            plan.write[name] = name
            plan.back_up.append(name)
        elif name in stage.previous.files:
            _keep(plan, stage, name, checksum)
        else:
            foreign.append(name)
    if foreign:
        more = f" The same holds for {len(foreign) - 1:,} more." * (len(foreign) > 1)
        raise ForeignFileError(
            f"{stage.destination / foreign[0]} was not written by an export. Move it, or choose another folder.{more} "
            f"If it was copied from an export, copy that folder's {RECORD_NAME} too."
        )
    for name in sorted(stage.previous.files.keys() - plan.files.keys()):
        _drop(plan, stage, name, overwrite=overwrite)
    for name in stage.untracked:
        del plan.files[name]
    _check_room(stage.destination, list(plan.write))
    return plan


def _found(stage: StagingFolder, name: str) -> str | None:
    """The checksum of the file that is there; "" for a folder or a broken link; None for nothing."""
    path = stage.destination / name
    if path.is_file():
        return file_checksum(path)
    return "" if os.path.lexists(path) else None


def _is_untouched(stage: StagingFolder, name: str, found: str) -> bool:
    return stage.previous.files.get(name) == found and not (stage.destination / name).is_symlink()


def _keep(plan: ExportPlan, stage: StagingFolder, name: str, checksum: str) -> None:
    """An edited file stays. If the export's own version has changed since, that goes beside it."""
    plan.kept.append(name)
    beside = name + NEW_VERSION_SUFFIX
    found = _found(stage, beside)
    was_dismissed = found is None and stage.previous.files.get(beside) == checksum
    if stage.previous.files.get(name) == checksum or was_dismissed:
        return
    plan.outdated.append(name)
    plan.files[name] = stage.previous.files.get(name)
    if found == checksum:
        plan.files[beside] = checksum
    elif found is None or _is_untouched(stage, beside, found):
        plan.files[beside] = checksum
        plan.write[beside] = name
    else:
        raise ForeignFileError(
            f"{stage.destination / beside} is not as an export wrote it, and the new version of {name} goes there. "
            "Rename it."
        )


def _drop(plan: ExportPlan, stage: StagingFolder, name: str, *, overwrite: bool) -> None:
    """A file that this export does not write goes, unless it is edited or may still be needed."""
    path = stage.destination / name
    if not path.is_file():
        return
    recorded = stage.previous.files.get(name)
    is_still_named = stage.index in plan.outdated and not name.endswith(NEW_VERSION_SUFFIX)
    if name in stage.carried or is_still_named:
        plan.files[name] = recorded
        plan.unchanged.append(name)
    elif not path.parent.resolve().is_relative_to(stage.destination.resolve()):
        plan.files[name] = recorded  # an export writes through a link, but deletes nothing there
    elif _is_untouched(stage, name, file_checksum(path)):
        plan.remove.append(name)
    elif overwrite:
        plan.remove.append(name)
        plan.back_up.append(name)
    else:
        plan.files[name] = recorded
        plan.kept.append(name)


def _check_room(folder: Path, names: list[str]) -> None:
    """Refuse a new name that differs from a neighbour's only in case: Windows and macOS could not hold both."""

    @cache
    def listing(parent: Path) -> dict[str, Path]:
        return {path.name.casefold(): path for path in parent.iterdir()} if parent.is_dir() else {}

    for name in names:
        for part in (Path(name), *Path(name).parents[:-1]):
            path = folder / part
            if not os.path.lexists(path) and (twin := listing(path.parent).get(path.name.casefold())):
                raise InputError(
                    f"{twin} differs only in case from the export's {part.as_posix()}, and Windows cannot hold both. "
                    "Rename it, or choose another folder."
                )
