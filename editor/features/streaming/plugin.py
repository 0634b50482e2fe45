"""Registers the Streaming tab and its plots, the switch that freezes the streaming, and their notices."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.streaming.monitor import StreamingMonitor
from pyrelago.editor.features.streaming.panel import StreamingPanel
from pyrelago.editor.features.streaming.plots import StreamingPlots
from pyrelago.editor.registry.hooks import hookimpl

_FROZEN = "The streaming is frozen. F4 lets it follow the camera again."


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the switch that holds the streaming in one place."""
    session = editor.session
    freeze = Command(
        "view.freeze",
        "Freeze the streaming position",
        session.toggle_frozen,
        ("F4",),
        checked=lambda: bool(session.frozen_at),
    )
    yield MenuSection("View", [freeze], 34)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Streaming tab, and the plots that take the timeline's place while it is in front."""
    monitor = editor.component(StreamingMonitor)
    create = partial(StreamingPanel, editor.session, monitor, editor.actions)
    yield Panel("streaming", "Streaming", create, Area.RIGHT, 60, key="F3")
    is_in_front = partial(editor.panels.is_current, "streaming")
    yield Panel("streaming_plots", "Streaming", partial(StreamingPlots, monitor), Area.BOTTOM, 10, is_in_front)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Show a notice while a memory budget is nearly used up, or the streaming is frozen."""
    monitor = editor.component(StreamingMonitor)
    monitor.updated.connect(editor.notices.refresh)
    editor.notices.add_source(80, monitor.warning)
    editor.notices.add_source(90, lambda: _FROZEN if editor.session.frozen_at else "")
