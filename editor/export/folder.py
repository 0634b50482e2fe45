"""Updating an export's folder: new files are written aside, and moved in at the end, all or none."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from pyrelago.editor.export.first_release import old_mesh_checksums, record_from_names
from pyrelago.editor.export.plan import ExportPlan, make_plan
from pyrelago.editor.export.record import RECORD_NAME, ExportFolderRecord, ExportRecord, read_record
from pyrelago.editor.export.result import ExportResult
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.io.atomic_writes import write_atomically
from pyrelago.world.storage.folder.locks import lock_folder

_SCRATCH_PREFIX = ".pyrelago-exporting-"
_BACKUPS_FOLDER = ".pyrelago-backup"


def update_folder(
    folder: Path, index_file: str, write: Callable[[StagingFolder], None], *, overwrite: bool, common_folder: str = ""
) -> ExportResult:
    """Have `write` fill a staging folder, and put its files in place of the previous export's."""
    with (
        explain_os_errors("export to", folder),
        lock_folder(folder, "export", f"Another export is writing to {folder}. Wait for it to end."),
    ):
        folder.mkdir(parents=True, exist_ok=True)
        record = read_record(folder)
        if isinstance(record, list):
            record = record_from_names(folder, record)
        for left_by_killed_export in folder.glob(f"{_SCRATCH_PREFIX}*"):
            shutil.rmtree(left_by_killed_export, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=folder) as scratch:
            previous = record.previous(index_file, common_folder).with_pending_resolved(folder)
            staging = StagingFolder(Path(scratch, "new"), folder, index_file, previous, common_folder)
            staging.path.mkdir()
            write(staging)
            staging.previous.files |= old_mesh_checksums(staging)
            plan = make_plan(staging, overwrite=overwrite)
            backup = _unused_backup_folder(folder)
            _apply_plan(plan, staging, record, Path(scratch), backup)
    return ExportResult(
        folder=folder,
        written=tuple(sorted(plan.write)),
        removed=tuple(plan.remove),
        unchanged=tuple(sorted(plan.unchanged)),
        kept=tuple(sorted(plan.kept)),
        outdated=tuple(plan.outdated),
        unverified=tuple(name for name in sorted(plan.kept) if plan.checksums[name] is None),
        backup=backup if plan.back_up else None,
        notes=tuple(staging.notes),
    )


def _unused_backup_folder(folder: Path) -> Path:
    candidates = (folder / _BACKUPS_FOLDER / str(number) for number in count(1))
    return next(path for path in candidates if not path.exists())


def _apply_plan(
    plan: ExportPlan, staging: StagingFolder, record: ExportFolderRecord, scratch: Path, backup: Path
) -> None:
    """Move the staged files in and the old ones out, or after an error move them all back.

    Every byte is on the disk before the first move, so neither going on nor going back needs free space.
    """
    folder = staging.destination
    record_path = folder / RECORD_NAME
    steps = dict(sorted(staging.steps.items()))
    files = dict(sorted(plan.checksums.items()))
    after = ExportRecord(world=staging.world, files=files, islands=staging.islands, steps=steps)
    if not (plan.write or plan.remove) and _is_recorded(after, staging):
        return
    _write_records(plan, staging, record, after, scratch)
    for staged_name in plan.write.values():
        with (staging.path / staged_name).open("rb+") as stream:
            os.fsync(stream.fileno())
    index_last = sorted(plan.write, key=lambda name: (name == staging.index_file, -name.count("/"), name))
    backed_up = set(plan.back_up)
    with ExitStack() as undo:
        if record_path.exists():
            shutil.copy2(record_path, scratch / "before")
            undo.callback((scratch / "before").replace, record_path)
        else:
            undo.callback(record_path.unlink, missing_ok=True)
        (scratch / "during").replace(record_path)
        for name in (*index_last, *plan.remove):
            if os.path.lexists(folder / name):
                _move(folder / name, (backup if name in backed_up else scratch / "old") / name, undo)
            if name in plan.write:
                _move(staging.path / plan.write[name], folder / name, undo)
        (scratch / "after").replace(record_path)
        undo.pop_all()
    for name in plan.remove:
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # the folder is not empty
                (folder / parent).rmdir()


def _is_recorded(export: ExportRecord, staging: StagingFolder) -> bool:
    on_disk = read_record(staging.destination)
    return isinstance(on_disk, ExportFolderRecord) and on_disk.exports.get(staging.index_file) == export


def _write_records(
    plan: ExportPlan, staging: StagingFolder, record: ExportFolderRecord, after: ExportRecord, scratch: Path
) -> None:
    """Write the records that the folder is to have during the moves and after them.

    The first has both checksums of each file, so that no file looks edited if the process is killed.
    """
    pending = {name: checksum for name in plan.write if (checksum := plan.checksums.get(name))}
    during = ExportRecord(
        world=staging.world,
        files=staging.previous.files,
        pending=pending,
        islands=dict.fromkeys(staging.previous.islands),
    )
    write_atomically(scratch / "during", record.encode_with(staging.index_file, during))
    write_atomically(scratch / "after", record.encode_with(staging.index_file, after, staging.common_folder))


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    """Move a file, and push the steps that move it back onto `undo`."""
    for parent in reversed(target.parents):
        if not parent.is_dir():
            parent.mkdir()
            undo.callback(parent.rmdir)
    try:
        shutil.move(source, target)
    except OSError:
        target.unlink(missing_ok=True)  # through a link to another disk, a move is a copy that may stop halfway
        raise
    undo.callback(shutil.move, target, source)
