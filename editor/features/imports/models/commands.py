"""The commands that import models, or import the selected ones again, and what follows in the window."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice, selection_of
from pyrelago.editor.app.widgets.factories import column, label
from pyrelago.editor.app.widgets.form_dialog import naming_fields
from pyrelago.editor.features.imports.models.dialog import ModelImportDialog
from pyrelago.editor.features.imports.models.plan import KitPlan
from pyrelago.editor.features.imports.models.wording import counted, import_notes
from pyrelago.editor.features.imports.originals.watcher import OriginalsWatcher
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.models import ImportedModel
from pyrelago.world.model.world import World


class ImportReport(QDialog):
    """All the warnings of an import, in a window that can stay open while the work goes on."""

    def __init__(self, parent: QWidget, summary: str, warnings: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Warnings from the import")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit("\n\n".join(map(naming_fields, warnings)), readOnly=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        heading = label(f"{summary} {counted(len(warnings), 'warning')}:", wrap=True)
        self.setLayout(column(heading, self.text, buttons, margin=14))
        self.resize(640, min(150 + 56 * len(warnings), 460))


class ModelCommands:
    """Opens the dialog for models, and runs its import as one undo step."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._choice = editor.session.extension(AssetChoice)

    def import_models(self, paths: Sequence[Path] = ()) -> None:
        """Open the dialog, with the models among some files and in some folders."""
        dialog = self._open(KitPlan(self._editor.world), again=False)
        if paths:
            dialog.add(list(paths))

    def import_again(self) -> None:
        """Open the dialog on the selected assets, to change their scale and their other options."""
        plan = KitPlan(self._editor.world)
        self._open(plan, again=True)
        plan.add_assets(self._choice.selected_users)

    def _open(self, plan: KitPlan, *, again: bool) -> ModelImportDialog:
        dialog = ModelImportDialog(self._editor.window, self._editor.session.workers, plan, again=again)
        dialog.ask(lambda: self._run(dialog, again))
        return dialog

    def _run(self, dialog: ModelImportDialog, again: bool) -> None:
        edit = dialog.plan.edit()
        ticked = dialog.plan.ticked
        imported: list[ImportedModel] = []
        warnings: list[str] = []

        def build(world: World, warn: Warn, progress: Progress) -> World:
            return edit(world, imported.append, warnings.append, progress)

        def finish(before: World) -> None:
            self._editor.component(OriginalsWatcher).remember(imported)
            self._show(imported, again)
            what = imported[0].name if len(imported) == 1 else counted(len(imported), "model")
            summary = f"{'Rebuilt' if again else 'Imported'} {what}."
            if left_out := len(ticked) - len(imported):
                summary += f" {left_out:,} could not be used."
            advice = [] if again else ["Drag from Assets into the level."]
            self._editor.notify(" ".join([summary, *import_notes(imported), *advice]))
            if warnings:
                ImportReport(self._editor.window, summary, list(dict.fromkeys(warnings))).show()

        what = ticked[0].name if len(ticked) == 1 else counted(len(ticked), "model")
        self._editor.world_tasks.edit(f"{'Rebuild' if again else 'Import'} {what}", build, dialog, finish)

    def _show(self, imported: list[ImportedModel], again: bool) -> None:
        """Select what has come in. One new model alone also takes up its tool."""
        assets = [selection_of(model.user) for model in imported]
        if len(assets) == 1 and not again:
            self._editor.toolbox.choose_assets(assets)
        elif not again or assets != self._choice.selection:
            self._editor.session.selection.select_many(assets)
        else:
            return
        self._editor.panels.show("inspect")
        self._choice.imported.emit(assets)
