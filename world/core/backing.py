"""`Backing`: where a piece of immutable content is kept, which is in memory or in a source such as a file."""

from typing import Generic, TypeVar

Content = TypeVar("Content")
Source = TypeVar("Source")


class Backing(Generic[Content, Source]):
    """Where a region's values or a mesh's bytes are kept: `held` in memory, or in a `source` such as a file.

    A region never changes, but its values move to a file when a saved world is unloaded. Only this object changes
    then, so every world and undo step that shares the region frees the memory, and none of them looks edited.
    """

    __slots__ = ("held", "source")

    def __init__(self, *, held: Content | None = None, source: Source | None = None) -> None:
        self.held = held
        self.source = source

    def move_to(self, source: Source) -> None:
        """Stop holding the content in memory, and fetch it from `source` from now on."""
        self.source = source  # first, so that a reader on another thread always finds one of the two
        self.held = None
