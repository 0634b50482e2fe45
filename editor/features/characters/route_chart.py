"""The chart of when and where smoke hides the selected guard's route."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QShowEvent
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH, ClockAxis, TimePlot
from pyrelago.editor.features.characters.route_cover import RouteCover, RouteCoverForecast
from pyrelago.editor.scene.colours import GUARD_COLOUR, HIDDEN_COLOUR
from pyrelago.fire.presentation.gameplay.patrols import HIDING_DENSITY
from pyrelago.world.core.arrays import Array

_CURVE_POINTS = 1500
_TOOLTIP = (
    "Bright violet is where smoke hides the route, and the line is the guard. Drag to scrub.\n"
    "As in the game, only fires near the player give smoke."
)


class RouteChart(TimePlot):
    """Plots smoke density with time across and distance along the route upward, and the guard as a line."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.playhead, axisItems={"bottom": ClockAxis("bottom")})
        self._forecast = session.extension(RouteCoverForecast)
        self._cover: RouteCover | None = None
        self.setToolTip(_TOOLTIP)
        self.getPlotItem().setContentsMargins(-1, 8, AXIS_WIDTH - 1, 0)
        for side in ("bottom", "left"):
            self.getAxis(side).setPen(COLOURS["line"])
            self.getAxis(side).setTextPen(COLOURS["muted"])
        self.getAxis("left").setWidth(AXIS_WIDTH)
        self.smoke = pg.ImageItem()
        self._guard = pg.PlotCurveItem(pen=pg.mkPen(GUARD_COLOUR), antialias=True)
        self.smoke.setLookupTable(_smoke_colours())
        self.getAxis("left").setTicks([[]])
        self.addItem(self.smoke)
        self.addItem(self._guard)
        session.view_changed.connect(self._refresh)
        session.timeline_changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self.show_time()
        self.setXRange(0, self._playhead.span_s, padding=0)
        cover = self._forecast.cover
        if cover is self._cover:
            return
        self._cover = cover
        self.smoke.setVisible(cover is not None)
        self._guard.setVisible(cover is not None)
        if cover:
            length_m = max(cover.patrol.length_m, 1)
            times_s = np.linspace(0, cover.span_s, _CURVE_POINTS)
            self.smoke.setImage(cover.smoke, levels=(0, 1))
            self.smoke.setRect(QRectF(0, 0, cover.span_s, length_m))
            self._guard.setData(times_s, [cover.patrol.distance_at(time_s) for time_s in times_s.tolist()])
            self.getAxis("left").setTicks([[(0.1 * length_m, "start"), (0.9 * length_m, f"{length_m:,.0f} m")]])
            self.setYRange(0, length_m, padding=0)


def _smoke_colours() -> Array:
    """Return the RGBA lookup table for smoke density. Smoke that is too thin to hide is faint."""
    densities = np.linspace(0, 1, 256)
    alphas = np.where(densities >= HIDING_DENSITY, 255, 130 * densities)
    return np.column_stack([np.tile(list(bytes.fromhex(HIDDEN_COLOUR[1:])), (256, 1)), alphas]).astype(np.uint8)
