"""Data files that ship with Pyrelago: shaders, the default palette, the window's style and the Godot add-on."""

from importlib.resources import files
from importlib.resources.abc import Traversable


def read_text(name: str) -> str:
    """Return the text of a shipped file, named by its path under this package."""
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def folder(name: str) -> Traversable:
    """Return a shipped folder, named by its path under this package."""
    return files(__name__).joinpath(name)
