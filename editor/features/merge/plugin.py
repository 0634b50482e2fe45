"""Registers the merge's panel and command, and takes over the folders that need merging."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.merge.background import AgreementNotice, BaseKeeper, PreviewWatcher
from pyrelago.editor.features.merge.panel import MergePanel
from pyrelago.editor.features.merge.workflow import MergeWorkflow
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that takes up a merge which was put off."""

    def merge() -> None:
        if folder := editor.session.document.folder:
            editor.component(MergeWorkflow).start(folder, with_unsaved=True)

    command = Command("merge", "Merge with the folder", merge, enabled=lambda: editor.session.document.folder)
    yield MenuSection("File", [command], 21)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the list of questions."""
    workflow = editor.component(MergeWorkflow)
    create = partial(MergePanel, editor.session, workflow)
    yield Panel("merge", "Merge", create, Area.PREVIEW, 10, lambda: workflow.merge, None)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Become the window's merger, and start the work in the background."""
    workflow = editor.component(MergeWorkflow)
    editor.files.merger = workflow
    editor.input.preview_clicked.connect(workflow.list.click)
    editor.component(BaseKeeper)
    editor.component(PreviewWatcher)
    editor.component(AgreementNotice)
