"""The Tools menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.app.widgets.actions import Command, Entries

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


def entries(window: MainWindow) -> Entries:
    toolbox = window.toolbox
    choices = [
        Command(
            f"tool.{tool.label.lower()}",
            f"{tool.label} tool",
            partial(toolbox.choose, tool),
            (tool.key,),
            tool.icon,
            checked=partial(toolbox.is_current, tool),
        )
        for tool in toolbox.tools
    ]
    return [
        *choices,
        None,
        Command("brush.smaller", "Smaller brush", partial(toolbox.nudge_option, "size_m", factor=0.8), ("[",)),
        Command("brush.larger", "Larger brush", partial(toolbox.nudge_option, "size_m", factor=1.25), ("]",)),
        Command("brush.weaker", "Weaker brush", partial(toolbox.nudge_option, "strength", step=-10), ("-",)),
        Command("brush.stronger", "Stronger brush", partial(toolbox.nudge_option, "strength", step=10), ("=", "+")),
    ]
