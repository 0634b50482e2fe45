"""Registers the wind's dial, its lane on the timeline, and the command that adds a key."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.weather.editor import WindEditor
from pyrelago.editor.features.weather.panel import WindPanel
from pyrelago.editor.features.weather.wind_lane import WindLane
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that adds a key of the wind."""
    add_key = partial(_add_key, editor)
    command = Command("wind.key", "Add a wind key at the playhead", add_key, ("K",), "mdi6.rhombus-outline")
    yield MenuSection("Fire", [command], 30)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the dial in the Scenario panel, and the lane under the timeline's plot."""
    yield Panel("wind", "Wind", partial(WindPanel, editor.session), "scenario.weather")
    yield Panel("wind_lane", "Wind", partial(WindLane, editor.session), "timeline.lanes", 20)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Add the lane to the list of controls."""
    editor.mouse_help["Wind keys"] = "Double-click the wind's lane to add one, and drag it"


def _add_key(editor: Editor) -> None:
    if time_s := editor.session.playhead.time_s:
        editor.session.extension(WindEditor).add(time_s)
    else:
        editor.notify("The wind at the start is on the dial. Move the playhead to where it should have changed.")
