"""Registers the timeline, and the commands that play, step and pin the fire."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.standard_commands import overlay_section
from pyrelago.editor.features.timeline.area_plot import AreaPlot
from pyrelago.editor.features.timeline.comparison import FireComparison
from pyrelago.editor.features.timeline.event_lane import EventLane
from pyrelago.editor.features.timeline.other_islands import OtherIslandFires
from pyrelago.editor.features.timeline.overlays import DIFFERENCE
from pyrelago.editor.features.timeline.timeline import Timeline
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.fire.solver.events import FireEventKind


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the Fire menu's commands for the playhead and the pinned fire, and the Difference overlay's switch."""
    session = editor.session
    playhead = session.playhead
    comparison = session.extension(FireComparison)
    transport = partial(Command, enabled=lambda: session.fire_driver is None)
    playback = [
        transport("fire.play", "Play or pause", playhead.toggle, ("Space",), "mdi6.play"),
        transport("fire.rewind", "Back to the start", playhead.rewind, ("Home",), "mdi6.skip-previous"),
        transport("fire.end", "On to the end", playhead.to_end, ("End",), "mdi6.skip-next"),
        transport("fire.back", "Step back", partial(playhead.step, -1), ("Left",)),
        transport("fire.on", "Step on", partial(playhead.step, 1), ("Right",)),
        transport("fire.slower", "Play slower", partial(playhead.shift_speed, -1), (",",)),
        transport("fire.faster", "Play faster", partial(playhead.shift_speed, 1), (".",)),
        Command("time.more", "Show more time", partial(playhead.zoom, 2), ("PgDown",), "mdi6.magnify-minus-outline"),
        Command("time.less", "Show less time", partial(playhead.zoom, 0.5), ("PgUp",), "mdi6.magnify-plus-outline"),
    ]
    yield MenuSection("Fire", playback, 10)
    events = [
        transport("fire.next", "Next collapse or explosion", partial(_step_to_event, session, 1), ("N",)),
        transport("fire.last", "Previous collapse or explosion", partial(_step_to_event, session, -1), ("Shift+N",)),
    ]
    yield MenuSection("Fire", events, 20)
    pin = Command(
        "fire.pin",
        "Pin this fire, to compare the next with",
        partial(_toggle_pin, editor),
        ("Ctrl+P",),
        "mdi6.pin-outline",
        enabled=lambda: comparison.pinned or (session.preview.fire and not session.preview.solving),
        checked=lambda: comparison.pinned is not None,
    )
    yield MenuSection("Fire", [pin], 31)
    yield overlay_section(session.view_options, DIFFERENCE, enabled=lambda: comparison.pinned)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the timeline, with its plot of areas and its lane of events."""
    yield Panel("timeline", "Timeline", partial(Timeline, editor), Area.BOTTOM, 0)
    yield Panel("area_plot", "Area", partial(AreaPlot, editor.session), "timeline.plot", 0)
    yield Panel("event_lane", "Events", partial(EventLane, editor.session), "timeline.lanes", 10)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Start following the other islands' fires, and add scrubbing to the list of controls."""
    editor.session.extension(OtherIslandFires)
    editor.mouse_help["Scrub"] = "Drag the plot; its wheel shows more or less time"


def _step_to_event(session: Session, direction: int) -> None:
    """Go to the next collapse or explosion, or with −1 the last. Ember jumps are too many to step through."""
    if fire := session.preview.fire:
        events = fire.burn.events.by_kind
        times_s = (time_s for kind in events.keys() - {FireEventKind.EMBER} for time_s in events[kind].times_s.tolist())
        session.playhead.step_among(times_s, direction)


def _toggle_pin(editor: Editor) -> None:
    comparison = editor.session.extension(FireComparison)
    if comparison.pinned:
        comparison.unpin()
    else:
        comparison.pin()
        editor.notify("Pinned. Its curves stay on the plot, dashed, and 9 shows what an edit changes.")
