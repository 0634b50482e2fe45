"""The pool's particle systems as a grid: who has each, and which have just been stolen."""

import math

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.scene.colours import TIER_COLOURS
from pyrelago.editor.scene.fire_frame import FireFrame
from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID, FREE, PLANT, Tier

_STOLEN_FRAMES = 20
"""A stolen system is ringed for this long."""


class PoolGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._show: FireFrame | None = None
        self._systems = 1
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(56)
        self.setMaximumHeight(144)

    def sizeHint(self) -> QSize:
        return QSize(272, 100)

    def show_pool(self, show: FireFrame | None, systems: int) -> None:
        self._show = show
        self._systems = len(show.slots) if show else systems
        self.update()

    def cell(self, slot: int) -> QRectF:
        columns = math.ceil(math.sqrt(2 * self._systems))
        width = self.width() / columns
        height = self.height() / math.ceil(self._systems / columns)
        return QRectF(slot % columns * width, slot // columns * height, width, height)

    def words_at(self, point: QPoint) -> str:
        slot = next((slot for slot in range(self._systems) if self.cell(slot).contains(point)), None)
        show = self._show
        if slot is None or show is None:
            return "A cell for each particle system. Point at one to see its owner."
        (owner, steals, _) = show.slots[slot].tolist()
        fires = show.fires
        stolen = f"\nStolen {steals:,} time{'s' * (steals != 1)}" * bool(steals)
        if owner == FREE:
            return f"System {slot + 1} is free{stolen}"
        fire = fires[fires["id"].searchsorted(owner)]
        name = (
            show.sources.conditions.parts.id(owner)
            if owner < FIRST_GROUND_ID
            else "a plant"
            if fire["kind"] == PLANT
            else "the ground"
        )
        tier = Tier(fire["tier"]).name.lower()
        return f"System {slot + 1}: {name}\n{fire['distance_m']:.0f} m away, in the {tier} tier{stolen}"

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self.words_at(event.pos())), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        show = self._show
        tiers = dict(zip(show.fires["slot"].tolist(), show.fires["tier"].tolist(), strict=True)) if show else {}
        stolen = (show.frame - show.slots["stolen_in"] < _STOLEN_FRAMES).tolist() if show else [False] * self._systems
        fills = [QColor(colour) for colour in TIER_COLOURS]
        free = QColor(COLOURS["raised"])
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor("white"), 2, j=Qt.PenJoinStyle.MiterJoin))
            for slot in range(self._systems):
                box = self.cell(slot).toRect().adjusted(1, 1, -1, -1)
                painter.fillRect(box, fills[tiers[slot]] if slot in tiers else free)
                if stolen[slot]:
                    painter.drawRect(box)
