"""Puts the minimap in the viewport's corner."""

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.minimap.minimap import MinimapCard
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Make the minimap's card, which places itself."""
    editor.component(MinimapCard)
