"""The model that shows a scene whose own meshes cannot be had."""

import textwrap

import numpy as np

from pyrelago.world.io.images import ImageFile, encode_png
from pyrelago.world.io.mesh.glb_writer import write_glb
from pyrelago.world.io.mesh.materials import SurfaceMaterial, Texture
from pyrelago.world.io.mesh.triangles import Mesh

BOX_SIDE_M = 2.0
_LABEL_PX = 256
_RIGHTS_AND_UPS = (
    ((1, 0, 0), (0, 1, 0)),
    ((-1, 0, 0), (0, 1, 0)),
    ((0, 0, 1), (0, 1, 0)),
    ((0, 0, -1), (0, 1, 0)),
    ((1, 0, 0), (0, 0, -1)),
    ((1, 0, 0), (0, 0, 1)),
)
"""For each face, as it is seen from outside."""
_FACE_UV = np.array([(0, 1), (1, 1), (1, 0), (0, 1), (1, 0), (0, 0)], np.float32)


def labelled_box_glb(label: str) -> bytes:
    """Return a binary glTF file of a cube that stands on the origin, with a label on each face."""
    faces = [
        np.cross(right, up) + (2 * _FACE_UV - 1) @ np.array([right, np.negative(up)]) for right, up in _RIGHTS_AND_UPS
    ]
    corners = ((np.reshape(faces, (-1, 3, 3)) + np.array([0, 1, 0])) * BOX_SIDE_M / 2).astype(np.float32)
    material = SurfaceMaterial("label", colour_texture=Texture(ImageFile.shared("label.png", _label_png(label))))
    uv = np.tile(_FACE_UV, (len(faces), 1)).reshape(-1, 3, 2)
    mesh = Mesh(corners, np.ones_like(corners), np.zeros(len(corners), bool), uv=uv, materials=(material,))
    return write_glb({"box": mesh})


def _label_png(label: str) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGBA", (_LABEL_PX, _LABEL_PX), "#478cbf")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, _LABEL_PX - 1, _LABEL_PX - 1), outline="white", width=4)
    lines = textwrap.fill(label, 11, max_lines=5, placeholder="...")
    draw.text((_LABEL_PX / 2, _LABEL_PX / 2), lines, "white", ImageFont.load_default(36), "mm", align="center")
    return encode_png(np.asarray(image))
