"""The forms of the built-in plants, each a function that yields meshes.

All are about 1 high, and reach below the ground so that they stand on any slope.
"""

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
    """The colours and random numbers with which one variant is built at one level of detail.

    Every level draws the same numbers from `shape_random`, so that their outlines agree.
    """

    shape_random: np.random.Generator
    detail_random: np.random.Generator
    fine: bool
    leaf_colour: Array
    bark_colour: Array

    def by_detail(self, fine: int, coarse: int) -> int:
        """Return whichever of two counts suits this level of detail."""
        return fine if self.fine else coarse

    def wood(self, corners: Array) -> Mesh:
        """Return triangles as a mesh in the colour of bark."""
        return gradient_mesh(corners, 0.7 * self.bark_colour, self.bark_colour, leafy=False)

    def leaves(self, corners: Array, brightness: float = 1.0, base_brightness: float = 0.5) -> Mesh:
        """Return triangles as a mesh of foliage, darker toward its base."""
        return gradient_mesh(
            corners,
            base_brightness * brightness * self.leaf_colour * (0.85, 1, 1.15),
            brightness * self.leaf_colour * (1.3, 1.2, 1),
            leafy=True,
        )


def palm(builder: PlantBuilder, *, lean: float, crown: float, girth: float, fronds: int) -> PlantMeshes:
    """Yield a palm: a leaning trunk and a crown of fronds, each about `crown` long."""
    t = np.linspace(0, 1, builder.by_detail(5, 3))[:, None]
    trunk = _ROOT + t * 0.92 * UP + lean * builder.shape_random.uniform(0.3, 1.3) * (2 * t - t * t) * unit_direction(0)
    yield builder.wood(tube(trunk, girth * (0.6 + 0.7 * (1 - t[:, 0]) ** 3), builder.by_detail(5, 3)))
    for index in range(fronds):
        age = index / fronds
        length = crown * builder.shape_random.uniform(0.85, 1.15)
        if builder.fine or index % 3:
            direction = unit_direction(index * _GOLDEN_ANGLE, 1.7 * (1 - age) ** 2 + 0.1)
            width = crown * (0.27 if builder.fine else 0.36)
            leaf = frond(trunk[-1], direction, length, width, 0.62, builder.by_detail(4, 2), ridged=builder.fine)
            yield builder.leaves(leaf, 1.15 - 0.4 * age, 0.8)


def conifer(builder: PlantBuilder, *, bare: float, width: float, tiers: int) -> PlantMeshes:
    """Yield a conifer: tiers of cones over a trunk whose lowest share, `bare`, has no branches."""
    yield builder.wood(tube([_ROOT, (bare + 0.2) * UP], [0.02, 0.012], builder.by_detail(5, 3)))
    width = width * builder.shape_random.uniform(0.85, 1.15)
    count = builder.by_detail(tiers, 3)
    for tier in range(count):
        share = (tier + 1) / count
        drop = 1.75 * (1 - bare) / (count + 0.75)
        top = np.array([0, 1 - (1 - bare - drop) * tier / (count - 1), 0])
        radius = width * (0.2 + 0.8 * share**0.9) * (1 if builder.fine else 0.92)
        tier_shape = conifer_tier(
            top, drop, radius, builder.by_detail(10, 6), builder.detail_random, jagged=builder.fine
        )
        yield builder.leaves(tier_shape, 1.12 - 0.3 * share, 0.75)


def broadleaf(
    builder: PlantBuilder, *, fork: float, spread: float, depth: float, girth: float, boughs: int
) -> PlantMeshes:
    """Yield a broadleaf tree: a trunk that forks into boughs, each with a ball of leaves.

    `spread` is the crown's radius, and `depth` is half the height of one ball.
    """
    random = builder.shape_random
    crotch = fork * UP + random.uniform(-0.03, 0.03, 3)
    top = crotch * (2, 0, 2) + (1 - depth) * UP
    trunk = [_ROOT, 0.07 * UP, crotch, top] if builder.fine else [_ROOT, top]
    radii = [1.7, 1, 0.8, 0.25] if builder.fine else [1.4, 0.4]
    yield builder.wood(tube(trunk, np.multiply(radii, girth), builder.by_detail(5, 3)))
    yield builder.leaves(
        rough_ball(top, (0.66 * spread, depth, 0.66 * spread), builder.by_detail(7, 4), 3, builder.detail_random), 1.1
    )
    for index in range(boughs):
        direction = unit_direction((index + random.uniform(-0.25, 0.25)) * 2 * np.pi / boughs)
        size = random.uniform(0.72, 1.0)
        drop = random.uniform(0.55, 1.25) * min(depth * 1.2, 0.24)
        centre = top + 0.58 * spread * direction - drop * UP
        radii_3d = size * np.array([0.56 * spread, depth, 0.56 * spread])
        brightness = random.uniform(0.78, 1.05)
        if builder.fine:
            elbow = (crotch + centre) / 2 + 0.1 * spread * (direction - 0.4 * UP)
            yield builder.wood(tube([crotch - 0.04 * UP, elbow, centre], np.multiply([0.6, 0.36, 0.16], girth), 3))
            yield builder.leaves(rough_ball(centre, radii_3d, 6, 3, builder.detail_random), brightness)
        else:
            yield builder.leaves(rough_ball(centre, 1.16 * radii_3d, 4, 2, builder.detail_random), brightness)


def snag(builder: PlantBuilder, *, branches: int) -> PlantMeshes:
    """Yield a dead tree: a crooked trunk with bare branches."""
    random = builder.shape_random
    trunk = np.linspace(_ROOT, UP, 4) + random.uniform(-0.04, 0.04, (4, 3)) * (1, 0, 1) * np.arange(4)[:, None]
    yield builder.wood(tube(trunk, [0.055, 0.034, 0.024, 0], builder.by_detail(5, 3)))
    for index in range(branches):
        share = 0.35 + 0.5 * index / branches
        start = np.array([np.interp(share, np.linspace(0, 1, 4), axis) for axis in trunk.T])
        direction = unit_direction(index * _GOLDEN_ANGLE, random.uniform(0.2, 0.9))
        length = random.uniform(0.3, 0.5) * (1.3 - share)
        line = [start, start + 0.6 * length * direction, start + length * (direction + 0.45 * UP)]
        yield builder.wood(tube(line, [0.018, 0.012, 0], 3) if builder.fine else tube(line[::2], [0.02, 0], 3))


def saguaro(builder: PlantBuilder) -> PlantMeshes:
    """Yield a saguaro cactus with one to three arms."""

    def stem(points: list[Array], radius: float) -> Mesh:
        line = [*points, points[-1] + 0.7 * radius * UP]
        corners = tube(line, [*[radius] * len(points), 0], builder.by_detail(7, 3))
        return gradient_mesh(corners, 0.7 * builder.leaf_colour, 1.15 * builder.leaf_colour, leafy=False)

    yield stem([_ROOT, 0.95 * UP], 0.062)
    for index in range(builder.shape_random.integers(1, 4)):
        start = builder.shape_random.uniform(0.28, 0.52) * UP
        outward = 0.19 * unit_direction(index * _GOLDEN_ANGLE)
        bend = (
            [start + 0.7 * outward + 0.02 * UP, start + outward + 0.1 * UP]
            if builder.fine
            else [start + outward + 0.03 * UP]
        )
        yield stem([start, *bend, start + outward + builder.shape_random.uniform(0.24, 0.38) * UP], 0.044)


def mounds(builder: PlantBuilder, *, count: int, spread: float, width: float, leafy: bool = True) -> PlantMeshes:
    """Yield a cluster of rough balls, for a bush, a barrel cactus or boulders."""
    for index in range(count):
        size = 1.0 if index == 0 else builder.shape_random.uniform(0.45, 0.8)
        centre = spread * min(index, 1) * builder.shape_random.uniform(0.7, 1.2) * unit_direction(index * _GOLDEN_ANGLE)
        radii = size * np.array([width, 0.68, width]) * builder.shape_random.uniform(0.85, 1.2, 3)
        brightness = builder.shape_random.uniform(0.85, 1.1)
        sides = builder.by_detail(6, 4)
        bands = builder.by_detail(3, 3 if index == 0 else 2)
        corners = rough_ball(centre + 0.3 * size * UP, radii, sides, bands, builder.detail_random)
        corners = corners[corners[..., 1].max(1) > -0.1]
        if leafy:
            yield builder.leaves(corners, brightness)
        else:
            yield gradient_mesh(corners, 0.6 * builder.leaf_colour, brightness * builder.leaf_colour, leafy=False)


def fern(builder: PlantBuilder) -> PlantMeshes:
    """Yield a fern: fronds that arch out from one root."""
    for index in range(8):
        direction = unit_direction(index * _GOLDEN_ANGLE, 2.4 - 0.22 * index)
        length = builder.shape_random.uniform(1.6, 2.1)
        if builder.fine or index % 4:
            yield builder.leaves(
                frond(_ROOT, direction, length, 0.5, 0.5, builder.by_detail(4, 2), ridged=False), 1.0, 0.6
            )


def tufts(builder: PlantBuilder, *, spread: float, blade: float, splay: float) -> PlantMeshes:
    """Yield a patch of grass or reeds, as six tufts of blades."""
    for index in range(6):
        foot = spread * np.sqrt(index / 5) * unit_direction(index * _GOLDEN_ANGLE) + 2 * _ROOT
        height = builder.shape_random.uniform(0.7, 1.12)
        blades = []
        for _ in range(builder.by_detail(10, 2)):
            turn, lean, rise = builder.detail_random.uniform((0, 0.3, 0.7), (2 * np.pi, 1, 1))
            direction = unit_direction(turn)
            across = blade * builder.by_detail(8, 21) / 10 * unit_direction(turn + 1.1)
            base = foot + builder.by_detail(5, 1) / 10 * splay * lean * direction
            blades.append([base - across, base + across, base + height * (rise * UP + lean * splay * direction)])
        yield builder.leaves(two_sided(np.array(blades)), 1.0, 0.72)
