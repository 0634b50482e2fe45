"""Painting a model's picture beside a person, both to scale."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap

from pyrelago.editor.app.previews.mesh_picture import MeshPicture
from pyrelago.editor.app.widgets.theme import COLOURS

PERSON_M = 1.8
_PERSON_WIDTH_M = 0.56
_GAP_PX = 5
_LEAST_PERSON_PX = 4
"""Beside a huge model the person is a speck, and not nothing."""
_LIMBS_M = (
    (0.1, 0.31, 0.36, 0.68),
    (0.0, 0.33, 0.09, 0.64),
    (0.47, 0.33, 0.09, 0.64),
    (0.03, 0.31, 0.5, 0.14),
    (0.11, 0.85, 0.15, 0.95),
    (0.3, 0.85, 0.15, 0.95),
)
"""The left, top, width and height of the rounded boxes that make a person below the head."""


def paint_beside_person(
    painter: QPainter, frame: QRectF, pixmap: QPixmap, picture: MeshPicture, metres_per_unit: float
) -> None:
    """Paint a model and a person of `PERSON_M` on one ground line, as large as a frame allows."""
    px_per_m = picture.px_per_m / metres_per_unit
    left, top, right, bottom = picture.box_px
    above_m = max((picture.ground_px - top) / px_per_m, PERSON_M)
    below_m = max(bottom - picture.ground_px, 0) / px_per_m
    width_m = (right - left) / px_per_m + _PERSON_WIDTH_M
    zoom = min((frame.width() - _GAP_PX) / width_m, frame.height() / (above_m + below_m))
    start_x = frame.center().x() - (zoom * width_m + _GAP_PX) / 2
    ground_y = frame.bottom() - zoom * below_m
    stretch = zoom / px_per_m
    corner = QPointF(
        start_x + zoom * _PERSON_WIDTH_M + _GAP_PX - stretch * left, ground_y - stretch * picture.ground_px
    )
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    side = stretch * pixmap.width()
    if 1 <= side < pixmap.width() / 2:  # a painter only blends the nearest four texels
        pixmap = pixmap.scaledToWidth(round(2 * side), Qt.TransformationMode.SmoothTransformation)
    painter.drawPixmap(QRectF(corner.x(), corner.y(), side, side), pixmap, QRectF(pixmap.rect()))
    zoom = max(zoom, _LEAST_PERSON_PX / PERSON_M)
    painter.translate(start_x, ground_y - zoom * PERSON_M)
    painter.scale(zoom, zoom)
    painter.fillPath(_person(), QColor(COLOURS["wind"]))
    painter.restore()


def _person() -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    path.addEllipse(QRectF(0.15, 0, 0.26, 0.28))
    for box in _LIMBS_M:
        path.addRoundedRect(QRectF(*box), 0.05, 0.05)
    return path
