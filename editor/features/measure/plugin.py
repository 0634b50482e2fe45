"""Registers the Measure tool."""

from collections.abc import Iterator

from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.measure.tool import MeasureTool
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Measure tool."""
    yield MeasureTool
