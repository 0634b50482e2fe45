"""The generated patterns, which give grain and relief to the colour of a material that has no images of its own."""

import re
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from pyrelago.world.assets.ground.fields import (
    ACROSS,
    BLADE,
    DOWN,
    LEAF,
    PATTERN_SIDE,
    PEBBLE,
    blurred,
    clouds,
    clustered_places,
    draw_shapes,
    worley_cells,
)
from pyrelago.world.assets.ground.maps import height_bytes, normal_texels
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.io.texels import linear_to_srgb
from pyrelago.world.terrain.palette import Material

PATTERN_MEAN = 0.25
"""The mean of each channel of every pattern, in linear light. A material's colour takes its place."""
_WARM = np.array([1, 0.1, -0.7], np.float32)
_WOODED_BURN_S = 70


class PatternFields(NamedTuple):
    """What a pattern is made from."""

    height_m: Array
    shade: Array
    """The natural logarithm of its brightness."""
    warmth: Array
    """Likewise, how much redder and less blue it is."""


class GroundPattern(NamedTuple):
    """A generated texture, and how it is laid."""

    name: str
    draw: Callable[[Generator], PatternFields]
    tile_m: float
    roughness: float
    words: str
    """A material with one of these in its name gets it."""
    turns: bool = True
    """Whether its copies may be turned, to hide that it repeats."""
    regular: bool = False
    """Whether its copies are laid side by side, as they are."""

    def generate(self) -> list[Array]:
        """Return its two RGBA8 images: grey on the whole with height, and normals with roughness."""
        height_m, shade, warmth = self.draw(np.random.default_rng(zlib.crc32(self.name.encode())))
        light = np.exp(shade[..., None] + warmth[..., None] * _WARM)
        light *= PATTERN_MEAN / light.mean((0, 1), np.float64)
        height = height_bytes(height_m)
        roughness = self.roughness + (128 - height.astype(np.float32)) / 1500
        normal = normal_texels(height_m * (PATTERN_SIDE / self.tile_m), roughness)
        return [np.dstack([linear_to_srgb(light), height]), normal]


def _grass(random: Generator) -> PatternFields:
    clumps = clouds(random, 2, 12)
    blades = draw_shapes(random, BLADE, clustered_places(random, 1300, 7, 2.5), (17, 3))
    height_m = 0.012 * blurred(blades.height, 1.2) + 0.006 * clumps
    shade = 0.5 * blades.height + 0.1 * blades.shade + 0.05 * clumps + 0.05 * clouds(random, 50, 200)
    return PatternFields(height_m, shade, 0.08 * blades.warmth + 0.05 * clouds(random, 2, 9) + 0.1 * blades.height)


def _dry_grass(random: Generator) -> PatternFields:
    clumps = clouds(random, 2, 12)
    places = clustered_places(random, 900, 9, 3.5)
    lean = 0.7 * clouds(random, 1, 4)[tuple(places.astype(np.intp).T[::-1] % PATTERN_SIDE)]
    blades = draw_shapes(random, BLADE, places, (24, 2.4), lean + random.normal(0, 0.5, len(places)))
    height_m = 0.012 * blurred(blades.height, 1.2) + 0.007 * clumps
    shade = 0.5 * blades.height + 0.1 * blades.shade + 0.05 * clumps + 0.05 * clouds(random, 50, 200)
    return PatternFields(height_m, shade, 0.05 * blades.warmth + 0.05 * clouds(random, 2, 9) - 0.08 * blades.height)


def _scrub(random: Generator) -> PatternFields:
    leaves = draw_shapes(random, LEAF, clustered_places(random, 110, 60, 11), (9, 5))
    bushes = blurred(leaves.height, 7)
    height_m = 0.12 * bushes + 0.008 * blurred(leaves.height, 1)
    shade = 0.3 * leaves.height + 0.25 * bushes + 0.13 * leaves.shade + 0.05 * clouds(random, 3, 90)
    return PatternFields(height_m, shade, 0.1 * leaves.warmth - 0.3 * bushes)


def _leaf_litter(random: Generator) -> PatternFields:
    drifts = clouds(random, 2, 10)
    leaves = draw_shapes(random, LEAF, clustered_places(random, 420, 9, 16), (18, 9))
    height_m = 0.012 * blurred(leaves.height, 1.2) + 0.008 * drifts
    shade = 0.5 * leaves.height + 0.2 * leaves.shade + 0.05 * drifts + 0.05 * clouds(random, 50, 200)
    return PatternFields(height_m, shade, 0.24 * leaves.warmth + 0.2 * leaves.height + 0.06 * drifts)


def _needles(random: Generator) -> PatternFields:
    moss = clouds(random, 2, 14)
    needles = draw_shapes(random, BLADE, clustered_places(random, 300, 16, 12), (22, 1.7))
    height_m = 0.006 * blurred(needles.height, 1) + 0.01 * moss
    shade = 0.45 * needles.height + 0.15 * needles.shade + 0.07 * moss
    return PatternFields(height_m, shade, 0.1 * needles.warmth + 0.35 * needles.height - 0.09 * moss)


def _crops(random: Generator) -> PatternFields:
    rows = 8
    places = random.random((5200, 2)) * PATTERN_SIDE
    places[:, 1] = (random.integers(0, rows, len(places)) + random.normal(0, 0.13, len(places))) * PATTERN_SIDE / rows
    stalks = draw_shapes(random, LEAF, places, (17, 3))
    ridges = np.cos(DOWN * (2 * np.pi * rows / PATTERN_SIDE)) + 0.2 * clouds(random, 4, 40)
    height_m = 0.012 * blurred(stalks.height, 1.2) + 0.02 * ridges
    return PatternFields(height_m, 0.36 * stalks.height + 0.1 * stalks.shade + 0.05 * ridges, -0.05 * ridges)


def _dirt(random: Generator) -> PatternFields:
    lumps = clouds(random, 2, 30)
    grit = clouds(random, 40, 160)
    stones = draw_shapes(random, PEBBLE, clustered_places(random, 70, 5, 20), (8, 6))
    height_m = 0.006 * lumps + 0.0006 * grit + 0.022 * blurred(stones.height, 1.3)
    shade = 0.06 * lumps + 0.035 * grit + 0.25 * stones.height + 0.15 * stones.shade
    return PatternFields(height_m, shade, 0.03 * clouds(random, 2, 10) - 0.16 * stones.height)


def _sand(random: Generator) -> PatternFields:
    phase = (17 * DOWN + 6 * ACROSS) * (2 * np.pi / PATTERN_SIDE) + 2.6 * clouds(random, 1, 7)
    ripples = np.sin(phase + 0.5 * np.sin(phase)) * smoothstep(-1.8, 1, clouds(random, 1, 5))
    drifts = clouds(random, 1, 6)
    shade = 0.04 * ripples + 0.02 * drifts + 0.025 * clouds(random, 90, 300)
    return PatternFields(0.008 * ripples + 0.008 * drifts, shade, -0.012 * ripples)


def _rock(random: Generator) -> PatternFields:
    """Slabs that are wider than they are tall, so that a cliff has beds. Each is a facet, with smaller ones on it."""
    grain = clouds(random, 6, 110)
    height_m = 0.004 * grain
    shade = 0.04 * grain
    warmth = 0.02 * clouds(random, 2, 9)
    for rows, columns, relief_m, contrast in ((7, 4, 0.2, 0.11), (19, 11, 0.045, 0.05)):
        cells = worley_cells(random, rows, columns, 2.2)
        lift, tilt_down, tilt_across, tone = random.normal(0, 1, (4, rows * columns)).astype(np.float32)[
            :, cells.number
        ]
        inside = smoothstep(0, 0.09, cells.edge)
        cracks = (1 - inside) * smoothstep(-1, 0.8, clouds(random, 2, 9))
        facets = 0.25 * lift + tilt_down * cells.down + tilt_across * cells.across
        height_m = height_m + relief_m * (blurred(facets, 1.5) - 0.4 * cracks)
        shade = shade + contrast * (0.8 * lift - 4 * cracks)
        warmth = warmth + 0.2 * contrast * tone
    return PatternFields(height_m, shade, warmth)


def _gravel(random: Generator) -> PatternFields:
    stones = draw_shapes(random, PEBBLE, clustered_places(random, 2600, 1, 0), (17, 13))
    height = blurred(stones.height, 1.8)
    return PatternFields(0.02 * height, 0.45 * stones.height + 0.18 * stones.shade, 0.06 * stones.warmth)


def _snow(random: Generator) -> PatternFields:
    drifts = clouds(random, 1, 6) - 0.5 * np.abs(clouds(random, 3, 12))
    crust = clouds(random, 50, 220)
    return PatternFields(0.028 * drifts + 0.0005 * crust, 0.012 * drifts + 0.01 * crust, 0.01 * drifts)


PATTERNS = {
    pattern.name: pattern
    for pattern in (
        GroundPattern("dry-grass", _dry_grass, 4, 0.9, "reed straw hay savanna steppe"),
        GroundPattern("needles", _needles, 3, 0.95, "pine needle conifer fir spruce"),
        GroundPattern("grass", _grass, 3.5, 0.85, "grass meadow lawn pasture moss palm"),
        GroundPattern("scrub", _scrub, 5, 0.9, "scrub heather heath shrub bush brush"),
        GroundPattern("leaf-litter", _leaf_litter, 3.5, 0.85, "forest jungle wood woodland litter leaf leaves timber"),
        GroundPattern("crops", _crops, 6, 0.9, "crop wheat field stubble", regular=True),
        GroundPattern("sand", _sand, 6, 0.9, "sand dune beach desert", turns=False),
        GroundPattern("rock", _rock, 14, 0.85, "rock basalt stone cliff granite"),
        GroundPattern("gravel", _gravel, 3, 0.8, "gravel shingle cinder pebble scree"),
        GroundPattern("snow", _snow, 9, 0.6, "snow ice"),
        GroundPattern("dirt", _dirt, 4, 0.95, "dirt earth soil mud peat ash powder road"),
    )
}


def pattern_of(material: Material) -> GroundPattern:
    """Return the pattern that a material's name suggests, or else its first name, or else the way that it burns."""
    if named := _pattern_named(material.name) or _pattern_named(material.id):
        return named
    if not material.spread_m_s:
        return PATTERNS["dirt"]
    return PATTERNS["leaf-litter" if material.burn_s > _WOODED_BURN_S else "grass"]


@lru_cache(maxsize=1024)
def _pattern_named(name: str) -> GroundPattern | None:
    words = {word.removesuffix(end) for word in re.findall("[a-z]+", name.lower()) for end in ("", "s")}
    named = next((pattern for pattern in PATTERNS.values() if words.intersection(pattern.words.split())), None)
    return PATTERNS["dry-grass"] if named is PATTERNS["grass"] and "dry" in words else named
