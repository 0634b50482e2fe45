"""Registers the Erosion tool, and starts what its overlays need."""

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.erosion.mask_display import MaskDisplay
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Have the masks ready when an overlay shows one."""
    editor.session.extension(MaskDisplay)
