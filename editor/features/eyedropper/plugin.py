"""Registers the Eyedropper, and hands its samples to the other tools."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.eyedropper.tool import Eyedropper, EyedropperSample
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Eyedropper."""
    yield Eyedropper


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Apply each sample as it is taken."""
    editor.toolbox.tool(Eyedropper).sampled.connect(partial(_apply, editor))


def _apply(editor: Editor, sample: EyedropperSample) -> None:
    """Give each tool the values that it has options for, and choose the tool that lays the sample down."""
    toolbox = editor.toolbox
    for tool in toolbox.tools:
        values = {
            name: min(max(sample.options[name], quantity.low), quantity.high)
            for name, quantity in tool.options.quantities().items()
            if name in sample.options
        }
        tool.options = tool.options.replace(**values)
    if "turn_deg" in sample.options:
        toolbox.choose_for_assets("props")
    else:
        toolbox.choose(toolbox.previous)
    editor.notify(f"Took {sample.description}.")
