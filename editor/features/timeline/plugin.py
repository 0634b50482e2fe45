"""The Fire menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.app.dialogs.world_settings import FIRE_SETTINGS, PRESENTATION, SettingsGroup, WorldSettingsDialog
from pyrelago.editor.app.widgets.actions import Command, Entries
from pyrelago.editor.app.window import controls_dialog
from pyrelago.editor.features.problems.rule_dialog import RuleDialog

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


def entries(window: MainWindow) -> Entries:
    session = window.session
    playhead = window.session.playhead
    timed = partial(Command, enabled=lambda: not session.game.linked)
    replaying = partial(Command, enabled=lambda: session.replay.run)
    return [
        timed("fire.play", "Play or pause", playhead.toggle, ("Space",), "mdi6.play"),
        timed("fire.rewind", "Back to the start", playhead.rewind, ("Home",), "mdi6.skip-previous"),
        timed("fire.end", "On to the end", playhead.to_end, ("End",), "mdi6.skip-next"),
        timed("fire.back", "Step back", partial(playhead.step, -1), ("Left",)),
        timed("fire.on", "Step on", partial(playhead.step, 1), ("Right",)),
        timed("fire.slower", "Play slower", partial(playhead.shift_speed, -1), (",",)),
        timed("fire.faster", "Play faster", partial(playhead.shift_speed, 1), (".",)),
        Command("time.more", "Show more time", partial(playhead.zoom, 2), ("PgDown",), "mdi6.magnify-minus-outline"),
        Command("time.less", "Show less time", partial(playhead.zoom, 0.5), ("PgUp",), "mdi6.magnify-plus-outline"),
        None,
        timed("fire.next", "Next collapse or explosion", lambda: window.timeline.marks.step(1), ("N",)),
        timed("fire.last", "Previous collapse or explosion", lambda: window.timeline.marks.step(-1), ("Shift+N",)),
        None,
        Command(
            "wind.key", "Add a wind key at the playhead", partial(_add_wind_key, window), ("K",), "mdi6.rhombus-outline"
        ),
        Command(
            "fire.pin",
            "Pin this fire, to compare the next with",
            partial(_toggle_pin, window),
            ("Ctrl+P",),
            "mdi6.pin-outline",
            enabled=lambda: session.comparison.pinned or (session.preview.fire and not session.preview.solving),
            checked=lambda: session.comparison.pinned is not None,
        ),
        None,
        Command("rule.add", "Add a rule…", partial(_add_rule, window), ("Ctrl+Shift+R",), "mdi6.playlist-plus"),
        replaying("run.leave", "Back to the scenario", window.toolbox.leave_run),
        replaying("run.keep", "Keep this run", session.replay.keep),
        None,
        Command("fire.rules", "Fire settings…", partial(_show_settings, window, FIRE_SETTINGS)),
        Command(
            "fire.presentation",
            "Presentation and budget…",
            partial(_show_settings, window, PRESENTATION),
            icon="mdi6.tune",
        ),
        Command(
            "fire.spread",
            "Spread the ground's fire on the GPU",
            session.gpu_spread.toggle,
            checked=lambda: session.gpu_spread.on,
        ),
        None,
        Command("scenario.seed", "Try the next seed", session.selection.next_seed, ("Ctrl+R",), "mdi6.dice-5-outline"),
        Command("scenario.add", "Add a copy of the scenario", session.selection.add_scenario, icon="mdi6.plus"),
        Command(
            "scenario.rename",
            "Rename the scenario…",
            partial(controls_dialog.rename_scenario, window),
            icon="mdi6.pencil",
        ),
        Command(
            "scenario.view", "Keep this view with the scenario", partial(_keep_view, window), icon="mdi6.camera-outline"
        ),
        Command(
            "scenario.remove",
            "Remove the scenario",
            session.selection.remove_scenario,
            icon="mdi6.delete-outline",
            enabled=lambda: session.world.scenarios,
        ),
    ]


def _add_rule(window: MainWindow) -> None:
    RuleDialog(window, window.session).accepted.connect(partial(window.library.show_panel, window.library.problems))


def _add_wind_key(window: MainWindow) -> None:
    if time_s := window.session.playhead.time_s:
        window.session.edits.wind.add(time_s)
    else:
        window.notices.post("The wind at the start is on the dial. Move the playhead to where it should have changed.")


def _toggle_pin(window: MainWindow) -> None:
    if window.session.comparison.pinned:
        window.session.unpin()
    else:
        window.session.pin()
        window.notices.post("Pinned. Its curves stay on the plot, dashed, and 9 shows what an edit changes.")


def _keep_view(window: MainWindow) -> None:
    window.session.save_view()
    window.notices.post("The scenario will open on this view.")


def _show_settings(window: MainWindow, sheet: SettingsGroup) -> None:
    history = window.actions_["undo"], window.actions_["redo"]
    dialog = window.findChild(WorldSettingsDialog, sheet.field) or WorldSettingsDialog(
        window, window.session, history, sheet
    )
    dialog.show()
    dialog.raise_()
