"""What can be selected, as values. Each names a thing in the world, which an undo may have removed since."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SelectedSpot:
    """A selected ignition or drop of water."""

    number: int
    """Among the scenario's `spots`."""


@dataclass(frozen=True)
class SelectedWindKey:
    """A selected key of the scenario's wind, known by its time."""

    time_s: float


@dataclass(frozen=True)
class SelectedObject:
    """A selected prop or building, and the part of it that was clicked."""

    name: str
    part: str | None = None


@dataclass(frozen=True)
class SelectedGuard:
    """A selected guard, known by its index in the scenario."""

    number: int


@dataclass(frozen=True)
class SelectedCrowd:
    """A selected crowd, known by its index in the scenario."""

    number: int


@dataclass(frozen=True)
class SelectedZone:
    """A selected zone of the current island."""

    name: str


@dataclass(frozen=True)
class SelectedPath:
    """A selected path, and the index of its point that was last dragged."""

    name: str
    point: int | None = None


@dataclass(frozen=True)
class SelectedAsset:
    """A selected plant species or prefab in the asset browser."""

    id: str
    plant: bool


Selected = (
    SelectedSpot
    | SelectedWindKey
    | SelectedObject
    | SelectedGuard
    | SelectedCrowd
    | SelectedZone
    | SelectedPath
    | SelectedAsset
    | None
)
