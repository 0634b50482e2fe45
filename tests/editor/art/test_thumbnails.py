"""Pictures of meshes that are drawn without GL."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.editor.app.previews import thumbnails
from pyrelago.editor.app.previews.mesh_picture import draw_mesh
from pyrelago.world import import_model
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.materials import AlphaMode, SurfaceMaterial, Texture, Wrap
from pyrelago.world.io.mesh.triangles import Mesh
from tests.editor.art.kits import empty_world
from tests.mesh_files import CARD, CARD_FACES, CARD_UV, GltfBuilder, png

HALVES = [[(255, 0, 0, 255), (0, 0, 255, 0)]]
"""Red on the left, and on the right a blue that has no alpha."""


def card(wrap=Wrap.REPEAT, repeats=1, **material):
    texture = Texture(ImageFile("halves.png", png(HALVES)), (wrap, wrap))
    corners, uv = (values[CARD_FACES.reshape(2, 3)] for values in (CARD, CARD_UV * repeats))
    materials = (SurfaceMaterial(colour_texture=texture, **material),)
    return Mesh(corners, np.ones((2, 3, 3)), np.zeros(2, bool), uv=uv, materials=materials)


def across(mesh):
    """What is seen in each quarter of a card's width."""
    picture = draw_mesh(mesh, 64)
    left, _, right, _ = picture.box_px
    texels = picture.texels[32, (left + (right - left) * np.array([1, 3, 5, 7]) / 8).astype(int)]
    return "".join("rgb"[texel[:3].argmax()] if texel[3] else "." for texel in texels)


@pytest.mark.parametrize(("wrap", "expected"), [(Wrap.REPEAT, "rbrb"), (Wrap.MIRROR, "rbbr"), (Wrap.CLAMP, "rbbb")])
def test_a_texture_and_its_holes_are_sampled_for_each_pixel(wrap, expected):
    assert across(card(wrap, 2)) == expected
    assert across(card(wrap, 2, alpha_mode=AlphaMode.MASK)) == expected.replace("b", ".")


def test_what_is_behind_a_hole_is_seen():
    behind = replace(card().transformed((1.6, 1, 1), (0, 0, -0.01)), materials=(SurfaceMaterial(colour=(0, 1, 0, 1)),))
    assert across(Mesh.concatenate([card(alpha_mode=AlphaMode.MASK), behind])) == "grgg"


def test_only_a_double_sided_surface_is_seen_from_behind_and_it_is_lit_like_its_front():
    assert across(card().transformed((-1, 1, -1))) == "...."
    back = card(double_sided=True).transformed((-1, 1, -1))
    assert across(back) == "bbrr"
    assert draw_mesh(back, 64).texels[..., 0].max() == draw_mesh(card(), 64).texels[..., 0].max()


def test_smooth_normals_shade_within_a_triangle():
    flat = replace(card(), materials=(SurfaceMaterial(colour=(0.5, 0.5, 0.5, 1)),))
    bent = replace(flat, smooth_normals=flat.corners * (0, 1, 0) + (0, -1, 1))
    assert [len(set(draw_mesh(mesh, 64).texels[20:44, 32, 0])) > 10 for mesh in (flat, bent)] == [False, True]


def test_a_picture_says_how_many_rows_a_metre_takes():
    picture = draw_mesh(card().transformed((0.02, 3, 1)), 128)
    rows = np.flatnonzero(picture.texels[..., 3].any(1))
    assert (len(rows), rows[-1]) == pytest.approx((6 * picture.px_per_m, picture.ground_px), abs=2)


def test_a_heavy_model_is_drawn_from_a_coarser_level(tmp_path):
    across_m, up_m = np.indices((36, 36)).reshape(2, -1) / 5
    points = np.column_stack([across_m, up_m, np.sin(across_m) * np.cos(up_m)]).astype(np.float32)
    corner = (np.arange(35)[:, None] * 36 + np.arange(35)).reshape(-1, 1)
    faces = (corner + np.array([0, 36, 37, 0, 37, 1])).astype(np.uint16).ravel()
    world = import_model(empty_world(), "prop", GltfBuilder().node(points, faces).write(tmp_path / "sheet.glb"))
    counts = [len(thumbnails.prefab_mesh(world.prefabs["sheet"], world.prefabs, most).corners) for most in (9999, 2000)]
    assert counts[0] == 2450
    assert 100 < counts[1] <= 600
