"""A pinned fire, and how the present one differs from it."""

from psygnal import Signal

from pyrelago.editor.scene.scene import SolvedFire
from pyrelago.fire.analysis.difference import BurnDifference
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.workers import WorkerPool


class FireComparison:
    changed = Signal()

    def __init__(self, workers: WorkerPool) -> None:
        self.pinned: SolvedFire | None = None
        self._latest: BackgroundValue[BurnDifference] = BackgroundValue(workers)
        self._latest.changed.connect(self.changed.emit)

    @property
    def difference(self) -> BurnDifference | None:
        return self._latest.value

    @property
    def nbytes(self) -> int:
        burn = self.pinned and self.pinned.burn
        difference = self.difference
        layers = [
            *((burn.layer, burn.events.seed_indices) if burn else ()),
            *([difference.ground] if difference else []),
        ]
        return sum(region.nbytes for layer in layers for region in layer.regions.values())

    def pin(self, fire: SolvedFire | None) -> None:
        self.pinned = fire
        self._latest.set(None, None)
        self.changed.emit()

    def follow(self, fire: SolvedFire) -> None:
        if pinned := self.pinned:
            self._latest.request(fire.burn.events, lambda old, progress: BurnDifference.between(pinned.burn, fire.burn))
