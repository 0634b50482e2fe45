"""What all GL objects have in common."""

from abc import ABC, abstractmethod


class GlObject(ABC):
    """A GL object that a `GpuPool` can own. `handle` is GL's name for it."""

    handle: int

    @property
    def nbytes(self) -> int:
        """The GPU memory that the object holds, in bytes."""
        return 0

    @abstractmethod
    def delete(self) -> None:
        """Free the object. Only its pool should call this."""
