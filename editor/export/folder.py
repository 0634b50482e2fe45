"""An export's folder: new files are made aside, and moved in at the end, all or none."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from pyrelago.editor.export.first_release import record_from_names
from pyrelago.editor.export.plan import ExportPlan, make_plan
from pyrelago.editor.export.record import RECORD_NAME, ExportFolderRecord, ExportRecord, read_record
from pyrelago.editor.export.result import ExportResult
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.io.atomic_writes import write_atomically
from pyrelago.world.storage.locks import lock_folder

_STAGE_PREFIX = ".pyrelago-exporting-"
_BACKUPS = ".pyrelago-backup"


def update_folder(folder: Path, index: str, write: Callable[[StagingFolder], None], *, overwrite: bool) -> ExportResult:
    """Have `write` fill a stage, and put its files in place of the previous export's."""
    with (
        explain_os_errors("export to", folder),
        lock_folder(folder, "export", f"Another export is writing to {folder}. Wait for it to end."),
    ):
        folder.mkdir(parents=True, exist_ok=True)
        found = read_record(folder)
        record = record_from_names(folder, found) if isinstance(found, list) else found
        for left_by_a_kill in folder.glob(f"{_STAGE_PREFIX}*"):
            shutil.rmtree(left_by_a_kill, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_STAGE_PREFIX, dir=folder) as aside:
            previous = record.exports.get(index, ExportRecord()).settled(folder)
            stage = StagingFolder(Path(aside, "new"), folder, index, previous)
            stage.path.mkdir()
            write(stage)
            plan = make_plan(stage, overwrite=overwrite)
            backup = next(path for n in count(1) if not (path := folder / _BACKUPS / str(n)).exists())
            _move_in(plan, stage, record, Path(aside), backup)
    return ExportResult(
        folder=folder,
        written=tuple(sorted(plan.write)),
        removed=tuple(plan.remove),
        unchanged=tuple(sorted(plan.unchanged)),
        kept=tuple(sorted(plan.kept)),
        outdated=tuple(plan.outdated),
        unverified=tuple(name for name in sorted(plan.kept) if plan.files[name] is None),
        backup=backup if plan.back_up else None,
        notes=tuple(stage.notes),
    )


def _move_in(plan: ExportPlan, stage: StagingFolder, record: ExportFolderRecord, aside: Path, backup: Path) -> None:
    """Every byte is on the disk before the first move, so neither going on nor going back needs free space."""
    folder = stage.destination
    _write_records(plan, stage, record, aside)
    for source in plan.write.values():
        with (stage.path / source).open("rb+") as stream:
            os.fsync(stream.fileno())
    indexes_last = sorted(plan.write, key=lambda name: (name == stage.index, -name.count("/"), name))
    backed_up = set(plan.back_up)
    with ExitStack() as undo:
        if (folder / RECORD_NAME).exists():
            shutil.copy2(folder / RECORD_NAME, aside / "before")
            undo.callback((aside / "before").replace, folder / RECORD_NAME)
        else:
            undo.callback((folder / RECORD_NAME).unlink, missing_ok=True)
        (aside / "during").replace(folder / RECORD_NAME)
        for name in (*indexes_last, *plan.remove):
            if os.path.lexists(folder / name):
                _move(folder / name, (backup if name in backed_up else aside / "old") / name, undo)
            if name in plan.write:
                _move(stage.path / plan.write[name], folder / name, undo)
        (aside / "after").replace(folder / RECORD_NAME)
        undo.pop_all()
    for name in plan.remove:
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (folder / parent).rmdir()


def _write_records(plan: ExportPlan, stage: StagingFolder, record: ExportFolderRecord, aside: Path) -> None:
    """While files are being moved, the record has both checksums of each, so that a kill makes none look edited."""
    pending = {name: checksum for name in plan.write if (checksum := plan.files.get(name))}
    during = ExportRecord(
        files=stage.previous.files,
        pending=pending,
        islands=dict.fromkeys(stage.previous.islands),
    )
    after = ExportRecord(files=dict(sorted(plan.files.items())), islands=stage.islands)
    write_atomically(aside / "during", record.bytes_with(stage.index, during))
    write_atomically(aside / "after", record.bytes_with(stage.index, after))


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    """Through a link to another disk it is a copy, which may stop halfway."""
    for parent in reversed(target.parents):
        if not parent.is_dir():
            parent.mkdir()
            undo.callback(parent.rmdir)
    try:
        shutil.move(source, target)
    except OSError:
        target.unlink(missing_ok=True)
        raise
    undo.callback(shutil.move, target, source)
