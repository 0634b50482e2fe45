"""How each form of plant grows. All are about 1 high, and reach below the ground so that they stand on any slope."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.generate.solids import UP, frond, heading, limb, lump, painted, skirt, two_sided
from pyrelago.world.meshes import Mesh

Parts = Iterator[Mesh]
_ROOT = -0.06 * UP
_GOLDEN_ANGLE = 2.39996


@dataclass(frozen=True)
class Sprout:
    """One variant at one level of detail. Its levels make the same `plan`, so their outlines agree."""

    plan: np.random.Generator
    detail: np.random.Generator
    fine: bool
    leaf: Array
    bark: Array

    def pick(self, fine: int, coarse: int) -> int:
        return fine if self.fine else coarse

    def wood(self, corners: Array) -> Mesh:
        return painted(corners, 0.7 * self.bark, self.bark, leafy=False)

    def leaves(self, corners: Array, light: float = 1.0, base: float = 0.5) -> Mesh:
        return painted(
            corners, base * light * self.leaf * (0.85, 1, 1.15), light * self.leaf * (1.3, 1.2, 1), leafy=True
        )


def palm(sprout: Sprout, *, lean: float, crown: float, girth: float, fronds: int) -> Parts:
    t = np.linspace(0, 1, sprout.pick(5, 3))[:, None]
    trunk = _ROOT + t * 0.92 * UP + lean * sprout.plan.uniform(0.3, 1.3) * (2 * t - t * t) * heading(0)
    yield sprout.wood(limb(trunk, girth * (0.6 + 0.7 * (1 - t[:, 0]) ** 3), sprout.pick(5, 3)))
    for index in range(fronds):
        age, length = index / fronds, crown * sprout.plan.uniform(0.85, 1.15)
        if sprout.fine or index % 3:
            way = heading(index * _GOLDEN_ANGLE, 1.7 * (1 - age) ** 2 + 0.1)
            width = crown * (0.27 if sprout.fine else 0.36)
            yield sprout.leaves(
                frond(trunk[-1], way, length, width, 0.62, sprout.pick(4, 2), ridged=sprout.fine), 1.15 - 0.4 * age, 0.8
            )


def conifer(sprout: Sprout, *, bare: float, width: float, tiers: int) -> Parts:
    yield sprout.wood(limb([_ROOT, (bare + 0.2) * UP], [0.02, 0.012], sprout.pick(5, 3)))
    width, count = width * sprout.plan.uniform(0.85, 1.15), sprout.pick(tiers, 3)
    for tier in range(count):
        share, drop = (tier + 1) / count, 1.75 * (1 - bare) / (count + 0.75)
        top = np.array([0, 1 - (1 - bare - drop) * tier / (count - 1), 0])
        radius = width * (0.2 + 0.8 * share**0.9) * (1 if sprout.fine else 0.92)
        tier_shape = skirt(top, drop, radius, sprout.pick(10, 6), sprout.detail, jagged=sprout.fine)
        yield sprout.leaves(tier_shape, 1.12 - 0.3 * share, 0.75)


def broadleaf(sprout: Sprout, *, fork: float, spread: float, depth: float, girth: float, boughs: int) -> Parts:
    """`spread` is the crown's radius, and `depth` half the height of one of its lumps."""
    plan = sprout.plan
    crotch = fork * UP + plan.uniform(-0.03, 0.03, 3)
    top = crotch * (2, 0, 2) + (1 - depth) * UP
    trunk = [_ROOT, 0.07 * UP, crotch, top] if sprout.fine else [_ROOT, top]
    radii = [1.7, 1, 0.8, 0.25] if sprout.fine else [1.4, 0.4]
    yield sprout.wood(limb(trunk, np.multiply(radii, girth), sprout.pick(5, 3)))
    yield sprout.leaves(lump(top, (0.66 * spread, depth, 0.66 * spread), sprout.pick(7, 4), 3, sprout.detail), 1.1)
    for index in range(boughs):
        way = heading((index + plan.uniform(-0.25, 0.25)) * 2 * np.pi / boughs)
        size, drop = plan.uniform(0.72, 1.0), plan.uniform(0.55, 1.25) * min(depth * 1.2, 0.24)
        centre, radii_3d = top + 0.58 * spread * way - drop * UP, size * np.array([0.56 * spread, depth, 0.56 * spread])
        light = plan.uniform(0.78, 1.05)
        if sprout.fine:
            elbow = (crotch + centre) / 2 + 0.1 * spread * (way - 0.4 * UP)
            yield sprout.wood(limb([crotch - 0.04 * UP, elbow, centre], np.multiply([0.6, 0.36, 0.16], girth), 3))
            yield sprout.leaves(lump(centre, radii_3d, 6, 3, sprout.detail), light)
        else:
            yield sprout.leaves(lump(centre, 1.16 * radii_3d, 4, 2, sprout.detail), light)


def snag(sprout: Sprout, *, branches: int) -> Parts:
    plan = sprout.plan
    trunk = np.linspace(_ROOT, UP, 4) + plan.uniform(-0.04, 0.04, (4, 3)) * (1, 0, 1) * np.arange(4)[:, None]
    yield sprout.wood(limb(trunk, [0.055, 0.034, 0.024, 0], sprout.pick(5, 3)))
    for index in range(branches):
        share = 0.35 + 0.5 * index / branches
        start = np.array([np.interp(share, np.linspace(0, 1, 4), axis) for axis in trunk.T])
        way, length = heading(index * _GOLDEN_ANGLE, plan.uniform(0.2, 0.9)), plan.uniform(0.3, 0.5) * (1.3 - share)
        line = [start, start + 0.6 * length * way, start + length * (way + 0.45 * UP)]
        yield sprout.wood(limb(line, [0.018, 0.012, 0], 3) if sprout.fine else limb(line[::2], [0.02, 0], 3))


def saguaro(sprout: Sprout) -> Parts:
    def stem(points: list[Array], radius: float) -> Mesh:
        line = [*points, points[-1] + 0.7 * radius * UP]
        corners = limb(line, [*[radius] * len(points), 0], sprout.pick(7, 3))
        return painted(corners, 0.7 * sprout.leaf, 1.15 * sprout.leaf, leafy=False)

    yield stem([_ROOT, 0.95 * UP], 0.062)
    for index in range(sprout.plan.integers(1, 4)):
        start, out = sprout.plan.uniform(0.28, 0.52) * UP, 0.19 * heading(index * _GOLDEN_ANGLE)
        bend = [start + 0.7 * out + 0.02 * UP, start + out + 0.1 * UP] if sprout.fine else [start + out + 0.03 * UP]
        yield stem([start, *bend, start + out + sprout.plan.uniform(0.24, 0.38) * UP], 0.044)


def mounds(sprout: Sprout, *, count: int, spread: float, width: float, leafy: bool = True) -> Parts:
    """Bushes, barrel cacti and boulders."""
    for index in range(count):
        size = 1.0 if index == 0 else sprout.plan.uniform(0.45, 0.8)
        centre = spread * min(index, 1) * sprout.plan.uniform(0.7, 1.2) * heading(index * _GOLDEN_ANGLE)
        radii = size * np.array([width, 0.68, width]) * sprout.plan.uniform(0.85, 1.2, 3)
        light = sprout.plan.uniform(0.85, 1.1)
        sides, bands = (6, 3) if sprout.fine else (4, 3 if index == 0 else 2)
        corners = lump(centre + 0.3 * size * UP, radii, sides, bands, sprout.detail)
        corners = corners[corners[..., 1].max(1) > -0.1]
        yield (
            sprout.leaves(corners, light)
            if leafy
            else painted(corners, 0.6 * sprout.leaf, light * sprout.leaf, leafy=False)
        )


def fern(sprout: Sprout) -> Parts:
    for index in range(8):
        way, length = heading(index * _GOLDEN_ANGLE, 2.4 - 0.22 * index), sprout.plan.uniform(1.6, 2.1)
        if sprout.fine or index % 4:
            yield sprout.leaves(frond(_ROOT, way, length, 0.5, 0.5, sprout.pick(4, 2), ridged=False), 1.0, 0.6)


def tufts(sprout: Sprout, *, spread: float, blade: float, splay: float) -> Parts:
    """A patch of grass or reeds."""
    for index in range(6):
        foot = spread * np.sqrt(index / 5) * heading(index * _GOLDEN_ANGLE) + 2 * _ROOT
        tall = sprout.plan.uniform(0.7, 1.12)
        blades = []
        for _ in range(sprout.pick(10, 2)):
            turn, lean, rise = sprout.detail.uniform((0, 0.3, 0.7), (2 * np.pi, 1, 1))
            way, across = heading(turn), blade * sprout.pick(8, 21) / 10 * heading(turn + 1.1)
            base = foot + sprout.pick(5, 1) / 10 * splay * lean * way
            blades.append([base - across, base + across, base + tall * (rise * UP + lean * splay * way)])
        yield sprout.leaves(two_sided(np.array(blades)), 1.0, 0.72)
