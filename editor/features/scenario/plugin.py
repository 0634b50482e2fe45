"""Registers the Scenario panel, and the commands for scenarios and for the world's fire settings."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QLineEdit

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.dialogs.world_settings import SettingsGroup, WorldSettingsDialog
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.features.scenario.panel import ScenarioPanel
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.scenario.settings import FIRE_SETTING_GROUPS, FireSettings

_FIRE_SETTINGS = SettingsGroup("Fire settings", "fire", FireSettings, FIRE_SETTING_GROUPS, "a fire setting")


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the Fire menu's commands for the settings and the scenarios."""
    session = editor.session
    selection = session.selection
    show_settings = partial(WorldSettingsDialog.show_group, editor.window, session, editor.actions, _FIRE_SETTINGS)
    yield MenuSection("Fire", [Command("fire.rules", "Fire settings…", show_settings)], 50)
    commands = [
        Command("scenario.seed", "Try the next seed", selection.next_seed, ("Ctrl+R",), "mdi6.dice-5-outline"),
        Command("scenario.add", "Add a copy of the scenario", selection.add_scenario, icon="mdi6.plus"),
        Command("scenario.rename", "Rename the scenario…", partial(_rename, editor), icon="mdi6.pencil"),
        Command(
            "scenario.view", "Keep this view with the scenario", partial(_save_view, editor), icon="mdi6.camera-outline"
        ),
        Command(
            "scenario.remove",
            "Remove the scenario",
            selection.remove_scenario,
            icon="mdi6.delete-outline",
            enabled=lambda: session.world.scenarios,
        ),
    ]
    yield MenuSection("Fire", commands, 60)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Scenario tab."""
    yield Panel("scenario", "Scenario", partial(ScenarioPanel, editor), Area.RIGHT, 10, menu_text=None)


def _rename(editor: Editor) -> None:
    dialog = FormDialog(editor.window, "Rename the scenario", "Rename")
    name = QLineEdit(editor.session.scenario.name, maxLength=80)
    name.selectAll()
    dialog.fields.addRow("Name", name)
    dialog.ask(lambda: editor.session.selection.edit_scenario("Rename scenario", name=name.text()))


def _save_view(editor: Editor) -> None:
    session = editor.session
    if session.camera:
        view = session.camera.to_view().replace(hour=session.view_options.hour)
        session.selection.edit_scenario("Save view", view=view)
        editor.notify("The scenario will open on this view.")
