"""The hooks that a plug-in may implement. docs/plugins.md is their manual.

The types that they take and return belong to the layers above, so `PluginRegistry.collect` checks them as it runs.
"""

from collections.abc import Iterable

import pluggy

hookimpl = pluggy.HookimplMarker("pyrelago")
"""Marks a plug-in's function as the hook of the same name."""
_hookspec = pluggy.HookspecMarker("pyrelago")


@_hookspec
def pyrelago_tools() -> Iterable[object]:
    """Return the `Tool` classes to put on the toolbar."""
    return ()


@_hookspec
def pyrelago_commands(editor: object) -> Iterable[object]:
    """Return the `MenuSection`s whose commands go into the menus and the command palette."""
    return ()


@_hookspec
def pyrelago_panels(editor: object) -> Iterable[object]:
    """Return the `Panel`s to dock in the window."""
    return ()


@_hookspec
def pyrelago_importers(editor: object) -> Iterable[object]:
    """Return the `Importer`s that open dropped files."""
    return ()


@_hookspec
def pyrelago_setup(editor: object) -> None:
    """Connect to the editor's signals. Every plug-in's tools, commands and panels exist by then."""


@_hookspec
def pyrelago_overlays() -> Iterable[object]:
    """Return the `Overlay`s to draw in the viewport and in `pyrelago render`."""
    return ()


@_hookspec
def pyrelago_exporters() -> Iterable[object]:
    """Return the `Exporter`s that a level can be exported with."""
    return ()


@_hookspec
def pyrelago_checks() -> Iterable[object]:
    """Return the `Check`s that `pyrelago check` and the Problems panel run."""
    return ()
