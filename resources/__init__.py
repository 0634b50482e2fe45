"""Data files that ship with Pyrelago: shaders, the default palette and the window's style."""

from importlib.resources import files


def read_text(name: str) -> str:
    """The text of a shipped file, named by its path under this package."""
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
