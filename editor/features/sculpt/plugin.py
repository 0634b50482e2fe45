"""Registers the Sculpt and Holes brushes."""

from collections.abc import Iterator

from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.sculpt.holes import HolesBrush
from pyrelago.editor.features.sculpt.tool import SculptBrush
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Sculpt and Holes brushes."""
    yield SculptBrush
    yield HolesBrush
