"""How each form of plant grows. All are about 1 high, and reach below the ground so that they stand on any slope."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.vegetation.primitives import (
    UP,
    conifer_tier,
    frond,
    gradient_mesh,
    rough_ball,
    tube,
    two_sided,
    unit_direction,
)

PlantMeshes = Iterator[Mesh]
_ROOT = -0.06 * UP
_GOLDEN_ANGLE = 2.39996


@dataclass(frozen=True)
class PlantBuilder:
    """One variant at one level of detail. Its levels make the same `plan`, so their outlines agree."""

    shape_random: np.random.Generator
    detail_random: np.random.Generator
    fine: bool
    leaf_colour: Array
    bark_colour: Array

    def by_detail(self, fine: int, coarse: int) -> int:
        return fine if self.fine else coarse

    def wood(self, corners: Array) -> Mesh:
        return gradient_mesh(corners, 0.7 * self.bark_colour, self.bark_colour, leafy=False)

    def leaves(self, corners: Array, light: float = 1.0, base: float = 0.5) -> Mesh:
        return gradient_mesh(
            corners,
            base * light * self.leaf_colour * (0.85, 1, 1.15),
            light * self.leaf_colour * (1.3, 1.2, 1),
            leafy=True,
        )


def palm(sprout: PlantBuilder, *, lean: float, crown: float, girth: float, fronds: int) -> PlantMeshes:
    t = np.linspace(0, 1, sprout.by_detail(5, 3))[:, None]
    trunk = _ROOT + t * 0.92 * UP + lean * sprout.shape_random.uniform(0.3, 1.3) * (2 * t - t * t) * unit_direction(0)
    yield sprout.wood(tube(trunk, girth * (0.6 + 0.7 * (1 - t[:, 0]) ** 3), sprout.by_detail(5, 3)))
    for index in range(fronds):
        age = index / fronds
        length = crown * sprout.shape_random.uniform(0.85, 1.15)
        if sprout.fine or index % 3:
            way = unit_direction(index * _GOLDEN_ANGLE, 1.7 * (1 - age) ** 2 + 0.1)
            width = crown * (0.27 if sprout.fine else 0.36)
            yield sprout.leaves(
                frond(trunk[-1], way, length, width, 0.62, sprout.by_detail(4, 2), ridged=sprout.fine),
                1.15 - 0.4 * age,
                0.8,
            )


def conifer(sprout: PlantBuilder, *, bare: float, width: float, tiers: int) -> PlantMeshes:
    yield sprout.wood(tube([_ROOT, (bare + 0.2) * UP], [0.02, 0.012], sprout.by_detail(5, 3)))
    width = width * sprout.shape_random.uniform(0.85, 1.15)
    count = sprout.by_detail(tiers, 3)
    for tier in range(count):
        share = (tier + 1) / count
        drop = 1.75 * (1 - bare) / (count + 0.75)
        top = np.array([0, 1 - (1 - bare - drop) * tier / (count - 1), 0])
        radius = width * (0.2 + 0.8 * share**0.9) * (1 if sprout.fine else 0.92)
        tier_shape = conifer_tier(top, drop, radius, sprout.by_detail(10, 6), sprout.detail_random, jagged=sprout.fine)
        yield sprout.leaves(tier_shape, 1.12 - 0.3 * share, 0.75)


def broadleaf(
    sprout: PlantBuilder, *, fork: float, spread: float, depth: float, girth: float, boughs: int
) -> PlantMeshes:
    """`spread` is the crown's radius, and `depth` half the height of one of its lumps."""
    plan = sprout.shape_random
    crotch = fork * UP + plan.uniform(-0.03, 0.03, 3)
    top = crotch * (2, 0, 2) + (1 - depth) * UP
    trunk = [_ROOT, 0.07 * UP, crotch, top] if sprout.fine else [_ROOT, top]
    radii = [1.7, 1, 0.8, 0.25] if sprout.fine else [1.4, 0.4]
    yield sprout.wood(tube(trunk, np.multiply(radii, girth), sprout.by_detail(5, 3)))
    yield sprout.leaves(
        rough_ball(top, (0.66 * spread, depth, 0.66 * spread), sprout.by_detail(7, 4), 3, sprout.detail_random), 1.1
    )
    for index in range(boughs):
        way = unit_direction((index + plan.uniform(-0.25, 0.25)) * 2 * np.pi / boughs)
        size = plan.uniform(0.72, 1.0)
        drop = plan.uniform(0.55, 1.25) * min(depth * 1.2, 0.24)
        centre = top + 0.58 * spread * way - drop * UP
        radii_3d = size * np.array([0.56 * spread, depth, 0.56 * spread])
        light = plan.uniform(0.78, 1.05)
        if sprout.fine:
            elbow = (crotch + centre) / 2 + 0.1 * spread * (way - 0.4 * UP)
            yield sprout.wood(tube([crotch - 0.04 * UP, elbow, centre], np.multiply([0.6, 0.36, 0.16], girth), 3))
            yield sprout.leaves(rough_ball(centre, radii_3d, 6, 3, sprout.detail_random), light)
        else:
            yield sprout.leaves(rough_ball(centre, 1.16 * radii_3d, 4, 2, sprout.detail_random), light)


def snag(sprout: PlantBuilder, *, branches: int) -> PlantMeshes:
    plan = sprout.shape_random
    trunk = np.linspace(_ROOT, UP, 4) + plan.uniform(-0.04, 0.04, (4, 3)) * (1, 0, 1) * np.arange(4)[:, None]
    yield sprout.wood(tube(trunk, [0.055, 0.034, 0.024, 0], sprout.by_detail(5, 3)))
    for index in range(branches):
        share = 0.35 + 0.5 * index / branches
        start = np.array([np.interp(share, np.linspace(0, 1, 4), axis) for axis in trunk.T])
        way = unit_direction(index * _GOLDEN_ANGLE, plan.uniform(0.2, 0.9))
        length = plan.uniform(0.3, 0.5) * (1.3 - share)
        line = [start, start + 0.6 * length * way, start + length * (way + 0.45 * UP)]
        yield sprout.wood(tube(line, [0.018, 0.012, 0], 3) if sprout.fine else tube(line[::2], [0.02, 0], 3))


def saguaro(sprout: PlantBuilder) -> PlantMeshes:
    def stem(points: list[Array], radius: float) -> Mesh:
        line = [*points, points[-1] + 0.7 * radius * UP]
        corners = tube(line, [*[radius] * len(points), 0], sprout.by_detail(7, 3))
        return gradient_mesh(corners, 0.7 * sprout.leaf_colour, 1.15 * sprout.leaf_colour, leafy=False)

    yield stem([_ROOT, 0.95 * UP], 0.062)
    for index in range(sprout.shape_random.integers(1, 4)):
        start = sprout.shape_random.uniform(0.28, 0.52) * UP
        out = 0.19 * unit_direction(index * _GOLDEN_ANGLE)
        bend = [start + 0.7 * out + 0.02 * UP, start + out + 0.1 * UP] if sprout.fine else [start + out + 0.03 * UP]
        yield stem([start, *bend, start + out + sprout.shape_random.uniform(0.24, 0.38) * UP], 0.044)


def mounds(sprout: PlantBuilder, *, count: int, spread: float, width: float, leafy: bool = True) -> PlantMeshes:
    """Bushes, barrel cacti and boulders."""
    for index in range(count):
        size = 1.0 if index == 0 else sprout.shape_random.uniform(0.45, 0.8)
        centre = spread * min(index, 1) * sprout.shape_random.uniform(0.7, 1.2) * unit_direction(index * _GOLDEN_ANGLE)
        radii = size * np.array([width, 0.68, width]) * sprout.shape_random.uniform(0.85, 1.2, 3)
        light = sprout.shape_random.uniform(0.85, 1.1)
        sides, bands = (6, 3) if sprout.fine else (4, 3 if index == 0 else 2)
        corners = rough_ball(centre + 0.3 * size * UP, radii, sides, bands, sprout.detail_random)
        corners = corners[corners[..., 1].max(1) > -0.1]
        yield (
            sprout.leaves(corners, light)
            if leafy
            else gradient_mesh(corners, 0.6 * sprout.leaf_colour, light * sprout.leaf_colour, leafy=False)
        )


def fern(sprout: PlantBuilder) -> PlantMeshes:
    for index in range(8):
        way = unit_direction(index * _GOLDEN_ANGLE, 2.4 - 0.22 * index)
        length = sprout.shape_random.uniform(1.6, 2.1)
        if sprout.fine or index % 4:
            yield sprout.leaves(frond(_ROOT, way, length, 0.5, 0.5, sprout.by_detail(4, 2), ridged=False), 1.0, 0.6)


def tufts(sprout: PlantBuilder, *, spread: float, blade: float, splay: float) -> PlantMeshes:
    """A patch of grass or reeds."""
    for index in range(6):
        foot = spread * np.sqrt(index / 5) * unit_direction(index * _GOLDEN_ANGLE) + 2 * _ROOT
        tall = sprout.shape_random.uniform(0.7, 1.12)
        blades = []
        for _ in range(sprout.by_detail(10, 2)):
            turn, lean, rise = sprout.detail_random.uniform((0, 0.3, 0.7), (2 * np.pi, 1, 1))
            way = unit_direction(turn)
            across = blade * sprout.by_detail(8, 21) / 10 * unit_direction(turn + 1.1)
            base = foot + sprout.by_detail(5, 1) / 10 * splay * lean * way
            blades.append([base - across, base + across, base + tall * (rise * UP + lean * splay * way)])
        yield sprout.leaves(two_sided(np.array(blades)), 1.0, 0.72)
