"""The row in the Inspect tab for the assembly that the selection has to do with."""

from PySide6.QtWidgets import QLineEdit, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import label, row
from pyrelago.editor.app.widgets.forms import NameField
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.features.assemblies.editor import AssemblyEditor


class AssemblyForm(QWidget):
    """Shows an assembly's name and how many instances it has, with the buttons that select, unlink and remove."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(AssemblyEditor)
        self.name = NameField("The assembly's name", self._editor.rename)
        self.name.addAction(icon("mdi6.link-variant", "wind"), QLineEdit.ActionPosition.LeadingPosition)
        self.count = label(style="muted")
        self.count.setToolTip("Its instances on all islands. An edit inside any of them is made in them all")
        buttons = actions.buttons("assembly.select", "assembly.unlink", "assembly.remove")
        self.setLayout(row(self.name, self.count, *buttons))
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if assembly := self._editor.assembly:
            islands = self._session.world.islands
            count = sum(one.assembly == assembly.id for island in islands for one in island.instances.values())
            self.name.show_name(assembly.name)
            self.count.setText(f"{count:,} {'instance' if count == 1 else 'instances'}")
