"""The grid that shows the pool of particle systems."""

import math

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.scene.colours import TIER_COLOURS
from pyrelago.editor.scene.fire_frame import FireFrame
from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID, FREE, PLANT, Tier

_STOLEN_FRAMES = 20
"""A stolen system is ringed for this long."""


class PoolGrid(QWidget):
    """A cell for each particle system, coloured by its owner's tier and outlined when it has just been stolen."""

    def __init__(self) -> None:
        super().__init__()
        self._frame: FireFrame | None = None
        self._systems = 1
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(56)
        self.setMaximumHeight(144)

    @override
    def sizeHint(self) -> QSize:
        return QSize(272, 100)

    def show_pool(self, frame: FireFrame | None, systems: int) -> None:
        """Show a frame's pool, or with no frame an empty pool of this many systems."""
        self._frame = frame
        self._systems = len(frame.slots) if frame else systems
        self.update()

    def cell(self, slot: int) -> QRectF:
        """Return the rectangle of a pool slot, in pixels."""
        columns = math.ceil(math.sqrt(2 * self._systems))
        width = self.width() / columns
        height = self.height() / math.ceil(self._systems / columns)
        return QRectF(slot % columns * width, slot // columns * height, width, height)

    def tooltip_at(self, point: QPoint) -> str:
        """Return the tooltip for a point, which names the owner of the system there."""
        slot = next((slot for slot in range(self._systems) if self.cell(slot).contains(point)), None)
        frame = self._frame
        if slot is None or frame is None:
            return "A cell for each particle system. Point at one to see its owner."
        owner, steals, _ = frame.slots[slot].tolist()
        fires = frame.fires
        times = "time" if steals == 1 else "times"
        stolen = f"\nStolen {steals:,} {times}" if steals else ""
        if owner == FREE:
            return f"System {slot + 1} is free{stolen}"
        fire = fires[fires["id"].searchsorted(owner)]
        if owner < FIRST_GROUND_ID:
            name = frame.sources.conditions.parts.id(owner)
        elif fire["kind"] == PLANT:
            name = "a plant"
        else:
            name = "the ground"
        tier = Tier(fire["tier"]).name.lower()
        return f"System {slot + 1}: {name}\n{fire['distance_m']:.0f} m away, in the {tier} tier{stolen}"

    @override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self.tooltip_at(event.pos())), self)
            return True
        return super().event(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self._frame
        tiers: dict[int, int] = {}
        stolen = [False] * self._systems
        if frame:
            tiers = dict(zip(frame.fires["slot"].tolist(), frame.fires["tier"].tolist(), strict=True))
            stolen = (frame.frame - frame.slots["stolen_in"] < _STOLEN_FRAMES).tolist()
        fills = [QColor(colour) for colour in TIER_COLOURS]
        free = QColor(COLOURS["raised"])
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor("white"), 2, j=Qt.PenJoinStyle.MiterJoin))
            for slot in range(self._systems):
                box = self.cell(slot).toRect().adjusted(1, 1, -1, -1)
                painter.fillRect(box, fills[tiers[slot]] if slot in tiers else free)
                if stolen[slot]:
                    painter.drawRect(box)
