"""What the minimap and the world map share: islands' pictures, laid out to scale, and the camera's mark."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTransform

from pyrelago.editor.app.previews.map_picture import map_picture
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.scene.camera import Camera
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.terrain.palette import Palette


def island_image(height: Array, material: Array, cell_m: float, palette: Palette, cover: Array | None) -> QImage:
    """Return an island's shaded map as a Qt image."""
    texels = map_picture(height, material, cell_m, palette, cover)
    return QImage(texels.data, texels.shape[1], texels.shape[0], QImage.Format.Format_RGBA8888).copy()


def bounds_of(grid: Grid) -> QRectF:
    """Return the rectangle that a grid covers, in the world's x and z."""
    return QRectF(*grid.origin, *grid.extent_m)


def fit_transform(metres: QRectF, pixels: QRectF) -> QTransform:
    """Return the transform that fits a rectangle of the world into one of a widget, with north up."""
    scale = min(pixels.width() / metres.width(), pixels.height() / metres.height())
    shift = pixels.center() - metres.center() * scale
    return QTransform(scale, 0, 0, scale, shift.x(), shift.y())


def paint_camera(painter: QPainter, camera: Camera, to_pixels: QTransform, within: QRectF) -> None:
    """Paint an arrow at the camera that points where it looks. Off the map, it stays at the edge."""
    at = to_pixels.map(QPointF(camera.eye[0], camera.eye[2]))
    bearing = math.radians(camera.bearing_deg)
    at = QPointF(min(max(at.x(), within.left()), within.right()), min(max(at.y(), within.top()), within.bottom()))
    corners = ((0, 8), (2.5, 7), (math.pi, 2), (-2.5, 7))
    painter.setPen(QPen(QColor(COLOURS["well"]), 1.2, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(QColor("white"))
    painter.drawPolygon(
        QPolygonF([at + QPointF(math.sin(bearing + a), -math.cos(bearing + a)) * r for a, r in corners])
    )
