"""What all tools have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np

from pyrelago.editor.session.camera import Camera
from pyrelago.editor.session.scene import Overlay, Ring
from pyrelago.editor.session.session import Session
from pyrelago.streaming.glimpse import Glimpse
from pyrelago.world.arrays import Array
from pyrelago.world.record import Record
from pyrelago.world.surface import cast_ray


@dataclass(frozen=True)
class Pointer:
    """The mouse over the picture. The modifiers mean the same in every tool: Ctrl inverts and Shift smooths."""

    pixel: tuple[float, float]
    size: tuple[int, int]
    camera: Camera
    ground: Glimpse
    ctrl: bool = False
    shift: bool = False

    @cached_property
    def point(self) -> Array | None:
        """The ground or sea under it; None over the sky."""
        return cast_ray(self.ground, np.array(self.camera.eye), self.camera.ray(self.pixel, self.size))


class Drag(Protocol):
    """Lives from a press to its release, so that tools hold no state about dragging."""

    def update(self, pointer: Pointer) -> None: ...

    def end(self) -> None: ...

    def cancel(self) -> None: ...


class Tool(ABC):
    label: ClassVar[str]
    icon: ClassVar[str]
    key: ClassVar[str]
    hint: ClassVar[str]
    overlay: ClassVar[Overlay | None] = None
    """Shown while the tool is in hand, if what it paints is otherwise hard to see."""
    options: Record
    """The window builds the tool's panel from this record's fields."""

    def __init__(self, session: Session) -> None:
        self.session = session

    @abstractmethod
    def press(self, pointer: Pointer) -> Drag | None: ...

    def ring(self, pointer: Pointer) -> Ring | None:
        return None
