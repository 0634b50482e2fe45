"""The notices about the session that stay over the viewport for as long as they are true."""

from functools import partial

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.session import Session


def add_standing_notices(editor: Editor) -> None:
    """Add the session's own sources of notices, the gravest first. Features put theirs between these."""
    session = editor.session
    notices = editor.notices
    notices.add_source(10, lambda: session.autosave.error)
    notices.add_source(30, lambda: session.refiner.notice)
    notices.add_source(40, partial(_loaded_run, session))
    notices.add_source(50, lambda: next(filter(None, session.ignition_problems()), ""))
    notices.add_source(60, partial(_unreadable_files, editor))
    notices.add_source(70, lambda: session.autosave.gap)
    session.refiner.changed.connect(notices.refresh)
    session.autosave.changed.connect(notices.refresh)
    editor.viewport.unreadable_files_changed.connect(notices.refresh)


def _loaded_run(session: Session) -> str:
    if session.replay.run and not session.fire_driver:
        return f"{session.replay.description} Esc goes back; the Risk tab can keep it."
    return ""


def _unreadable_files(editor: Editor) -> str:
    errors = editor.viewport.unreadable_files
    if len(errors) > 1:
        return f"{errors[0]} F3 lists all {len(errors):,} unreadable files."
    return errors[0] if errors else ""
