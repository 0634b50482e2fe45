"""Registers the Risk tool and the Risk tab."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.risk.overlays import RISK_OVERLAY
from pyrelago.editor.features.risk.panel import RiskPanel
from pyrelago.editor.features.risk.risk_map import RiskMap
from pyrelago.editor.features.risk.tool import RiskTool
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Risk tool."""
    yield RiskTool


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Risk tab."""
    yield Panel("risk", "Risk", partial(RiskPanel, editor.session, editor.actions), Area.RIGHT, 40, menu_text=None)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Hide the map while a run is loaded, so that its fire can be seen, and let Esc stop the runs."""
    session = editor.session
    risk_map = session.extension(RiskMap)

    def show_map_again() -> None:
        if isinstance(editor.toolbox.current, RiskTool):
            session.view_options.show_overlay(RISK_OVERLAY, True)

    session.replay.loaded.connect(partial(session.view_options.show_overlay, RISK_OVERLAY, False))
    session.replay.left.connect(show_map_again)
    editor.on_escape(90, lambda: risk_map.working, risk_map.cancel)
