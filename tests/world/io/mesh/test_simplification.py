"""Simplified meshes keep their shape, their surfaces and their cover."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageDraw

from pyrelago.world.io.mesh.materials import SurfaceMaterial
from pyrelago.world.io.mesh.simplification import simplify
from pyrelago.world.io.mesh.triangles import Mesh
from tests.mesh_files import CARD, CARD_FACES, CARD_UV, bounds, volume

BALL = trimesh.creation.icosphere(4).triangles


def mesh_of(corners, leafy=False, **fields):
    corners = np.asarray(corners, np.float32)
    return Mesh(corners, np.ones_like(corners), np.full(len(corners), leafy), **fields)


def crown(shape, count):
    random = np.random.default_rng(0)
    turns = np.linalg.qr(random.normal(size=(count, 1, 3, 3)))[0]
    return (shape @ turns + random.uniform(-2, 2, (count, 1, 1, 3))).reshape(-1, 3, 3)


def cover(mesh):
    """Return the share of a 5 m square that a mesh hides from the front."""
    picture = Image.new("1", (500, 500))
    draw = ImageDraw.Draw(picture)
    for triangle in mesh.corners[..., :2] * 100 + 250:
        draw.polygon(triangle.ravel().tolist(), 1)
    return np.mean(picture)


def test_smooth_attributes_follow_the_surface():
    mesh = mesh_of(BALL, smooth_normals=BALL, uv=BALL[..., :2])
    coarse = simplify(replace(mesh, colours=mesh.corners / 2 + 0.5), 300)
    assert (len(coarse.corners), volume(coarse)) == (300, pytest.approx(volume(mesh), rel=0.03))
    assert coarse.uv == pytest.approx(coarse.corners[..., :2], abs=0.04)
    assert coarse.colours == pytest.approx(coarse.corners / 2 + 0.5, abs=0.02)
    assert coarse.smooth_normals == pytest.approx(coarse.corners, abs=0.04)


def test_no_face_reaches_across_an_atlas_seam_and_flat_shading_stays_flat():
    is_east, is_top = (BALL.mean(1)[:, :2] > 0).T
    uv = BALL[..., :2] / 100 + np.where(is_east, 0.75, 0.25)[:, None, None]
    materials = SurfaceMaterial("stone"), SurfaceMaterial("snow")
    mesh = mesh_of(BALL, uv=uv, material_indices=is_top.astype(np.int32), materials=materials)
    coarse = simplify(replace(mesh, smooth_normals=np.array(mesh.corner_normals), leafy=is_top), 200)
    x, y, _ = coarse.corners.mean(1).T
    assert abs(coarse.uv - np.where(x > 0, 0.75, 0.25)[:, None, None]).max() <= 0.0101
    assert coarse.materials == materials
    assert coarse.triangle_materials.tolist() == coarse.leafy.tolist() == (y > 0).tolist()
    assert (coarse.smooth_normals @ coarse.normals[..., None]).min() > 0.999


@pytest.mark.parametrize("sides", [[1], [1, -1]], ids=["one side", "both sides"])
def test_a_flat_sheet_keeps_its_outline(sides):
    sheet = trimesh.Trimesh(CARD, CARD_FACES.reshape(-1, 3)).subdivide().subdivide().subdivide().triangles
    mesh = mesh_of(np.concatenate([BALL + np.array([0, 0, 5]), *(sheet[:, ::side] for side in sides)]))
    coarse = simplify(mesh, 150)
    assert coarse.areas[coarse.corners[:, 0, 2] < 1].sum() == pytest.approx(4 * len(sides), rel=0.02)


def test_a_trunk_of_slivers_stays_closed():
    mesh = mesh_of(trimesh.creation.cylinder(0.2, 8, sections=48).triangles)
    coarse = simplify(mesh, 48)
    assert len(coarse.corners) <= 48
    assert volume(coarse) == pytest.approx(volume(mesh), rel=0.15)


def test_a_crown_keeps_its_cover_with_fewer_and_larger_cards():
    faces = CARD_FACES.reshape(-1, 3)
    mesh = mesh_of(crown(CARD[faces] / 8, 1000), leafy=True, uv=np.tile(CARD_UV[faces], (1000, 1, 1)))
    coarse = simplify(mesh, 200)
    assert (len(coarse.corners), coarse.areas.sum()) == (200, pytest.approx(mesh.areas.sum(), rel=0.01))
    assert cover(coarse) == pytest.approx(cover(mesh), rel=0.1)
    assert (coarse.uv == mesh.uv[:200]).all()
    assert coarse.leafy.all()


@pytest.mark.parametrize("leafy", [True, False])
@pytest.mark.parametrize("budget", [1, 48, 500])
@pytest.mark.parametrize(
    "corners",
    [crown(trimesh.creation.icosphere(0, 0.3).triangles, 60), crown(BALL[:1], 600), np.zeros((600, 3, 3))],
    ids=["blobs", "loose triangles", "no area"],
)
def test_any_mesh_meets_its_budget_within_its_box(corners, budget, leafy):
    mesh = mesh_of(corners, leafy, smooth_normals=np.ones_like(corners) / 3**0.5, uv=corners[..., :2])
    coarse = simplify(mesh, budget)
    assert budget / 2 < len(coarse.corners) <= budget
    assert all(np.isfinite(values).all() for values in coarse.arrays().values())
    assert (bounds(coarse).clip(*bounds(mesh)) == bounds(coarse)).all()
