"""Registers the commands for assemblies, and their row in the Inspect tab."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QLineEdit

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.features.assemblies.editor import AssemblyEditor
from pyrelago.editor.features.assemblies.form import AssemblyForm
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.core.errors import InputError

_ABOUT = "It joins the props in Assets, for the Build tool to place. An edit inside any instance is made in them all."


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the Assembly menu."""
    assemblies = editor.session.extension(AssemblyEditor)
    on_assembly = partial(Command, enabled=lambda: assemblies.assembly)
    commands = [
        Command(
            "assembly.save",
            "Save as an assembly…",
            partial(_ask_for_name, editor),
            ("Ctrl+Alt+G",),
            enabled=lambda: assemblies.can_save,
        ),
        on_assembly(
            "assembly.select", "Select all its instances", partial(_select_instances, editor), icon="mdi6.select-group"
        ),
        Command(
            "assembly.unlink",
            "Unlink the instance, and keep it as a group",
            assemblies.unlink,
            icon="mdi6.link-variant-off",
            enabled=lambda: assemblies.instances,
        ),
        on_assembly(
            "assembly.remove",
            "Remove the assembly, and keep its instances as groups",
            assemblies.remove,
            icon="mdi6.package-variant-remove",
        ),
    ]
    yield MenuSection("Objects/Assembly", commands, 25, in_context_menu=True)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the assembly's row in the Inspect tab."""
    assemblies = editor.session.extension(AssemblyEditor)
    create = partial(AssemblyForm, editor.session, editor.actions)
    yield Panel("assembly", "Assembly", create, "inspect", 1, lambda: assemblies.assembly)


def _ask_for_name(editor: Editor) -> None:
    assemblies = editor.session.extension(AssemblyEditor)
    dialog = FormDialog(editor.window, "Save as an assembly", "Save", _ABOUT)
    name = QLineEdit(assemblies.suggested_name, maxLength=80)
    name.selectAll()
    dialog.fields.addRow("Name", name)

    def submit() -> None:
        if not name.text().strip():
            raise InputError("An assembly needs a name.")
        assemblies.save(name.text().strip())

    dialog.ask(submit)


def _select_instances(editor: Editor) -> None:
    """Select them with the Select tool, which keeps the selection, so that they can be moved."""
    editor.session.extension(AssemblyEditor).select_instances()
    if editor.session.selection.items and "tool.select" in editor.actions:
        editor.actions["tool.select"].trigger()
