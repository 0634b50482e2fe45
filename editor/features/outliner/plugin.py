"""Registers the Outliner tab."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.outliner.panel import Outliner
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Outliner tab."""
    create = partial(Outliner, editor.session)
    yield Panel(
        "outliner", "Outliner", create, Area.LEFT, 20, menu_text="Outliner", key="Ctrl+F", icon="mdi6.file-tree-outline"
    )
