"""The dialog in which the designer names a folder of plug-ins, and switches plug-ins on and off."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QListWidgetItem, QWidget

from pyrelago.editor.app.widgets.factories import label
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.app.widgets.wrapping_list import wrapping_list
from pyrelago.editor.registry.discovery import check_plugin_folder
from pyrelago.editor.registry.preferences import PluginPreferences, load_preferences, save_preferences
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world.core.errors import InputError

_ABOUT = (
    "Plug-ins come from packages that are installed with pip, and from the folder that you name here. "
    "They run with all your rights, so use only those that you trust. Code in a world's folder is never run."
)


def show_plugins_dialog(parent: QWidget, install_new: Callable[[], None]) -> None:
    """Ask for the preferences about plug-ins, save them, and load or unload plug-ins to match."""
    registry = plugin_registry()
    preferences = PluginPreferences()
    with suppress(InputError):  # the dialog shows the registry's account of that
        preferences = load_preferences()
    dialog = FormDialog(parent, "Plug-ins", "Apply", _ABOUT)
    folder = PathField(QFileDialog.FileMode.Directory, preferences.folder)
    listed = wrapping_list("Untick a plug-in to switch it off. Apply loads a disabled one again")
    plugins = list(registry.outside)
    for plugin in plugins:
        item = QListWidgetItem(f"{plugin.name}\n{plugin.error_message if plugin.error else plugin.origin}", listed)
        item.setIcon(icon("mdi6.alert", "bad") if plugin.error else icon("mdi6.puzzle-outline", "muted"))
        item.setCheckState(Qt.CheckState.Unchecked if plugin.switched_off else Qt.CheckState.Checked)
    outside_errors = {plugin.error_message for plugin in plugins}
    other_errors = [error for error in registry.errors if error not in outside_errors]
    dialog.fields.addRow("Folder", folder)
    dialog.fields.addRow("Found", listed if plugins else label("None yet.", "muted"))
    if other_errors:
        dialog.fields.addRow("", label("\n".join(other_errors), "problem", wrap=True))

    def submit() -> None:
        path = folder.path() if folder.edit.text().strip() else None
        if path:
            check_plugin_folder(path)
        unticked = {
            plugin.name
            for index, plugin in enumerate(plugins)
            if listed.item(index).checkState() == Qt.CheckState.Unchecked
        }
        unlisted = preferences.switched_off - {plugin.name for plugin in plugins}
        save_preferences(PluginPreferences(folder=path, switched_off=unlisted | unticked))
        registry.rescan()
        install_new()

    dialog.ask(submit)
