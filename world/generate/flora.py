"""The demo's prototypes: five variants of each of 31 species."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.generate.forms import Parts, Sprout, broadleaf, conifer, fern, mounds, palm, saguaro, snag, tufts
from pyrelago.world.meshes import Mesh, to_glb
from pyrelago.world.prototype import MeshFile, Prototype, Traits

VARIANTS = 5


class Species(NamedTuple):
    height_m: float
    combustibility: float
    colour: str
    form: Callable[[Sprout], Parts]
    bark: str = "#85684b"


def _tree(fork: float, spread: float, depth: float, girth: float, boughs: int = 4) -> Callable[[Sprout], Parts]:
    return partial(broadleaf, fork=fork, spread=spread, depth=depth, girth=girth, boughs=boughs)


_ROCK = partial(mounds, count=3, spread=0.85, width=0.85, leafy=False)

SPECIES = {
    "coconut-palm": Species(11, 0.5, "#5f9c38", partial(palm, lean=0.2, crown=0.42, girth=0.021, fronds=11), "#9c8262"),
    "date-palm": Species(9, 0.6, "#6f9447", partial(palm, lean=0.04, crown=0.42, girth=0.045, fronds=14), "#876846"),
    "tall-palm": Species(19, 0.4, "#56913e", partial(palm, lean=0.07, crown=0.26, girth=0.015, fronds=11), "#958870"),
    "pine": Species(15, 0.95, "#3d7044", partial(conifer, bare=0.3, width=0.25, tiers=4), "#7d5238"),
    "spruce": Species(17, 0.9, "#2c5f47", partial(conifer, bare=0.12, width=0.22, tiers=6)),
    "fir": Species(11, 0.9, "#3a6b58", partial(conifer, bare=0.1, width=0.27, tiers=5)),
    "larch": Species(15, 0.8, "#b09c3e", partial(conifer, bare=0.2, width=0.21, tiers=5)),
    "stone-pine": Species(8, 0.95, "#557542", _tree(0.45, 0.5, 0.16, 0.04, 3), "#7d5238"),
    "oak": Species(11, 0.55, "#58893a", _tree(0.28, 0.48, 0.25, 0.031)),
    "birch": Species(12, 0.6, "#8fae48", _tree(0.35, 0.27, 0.25, 0.02, 3), "#ddd8c8"),
    "maple": Species(11, 0.6, "#c2772f", _tree(0.28, 0.42, 0.26, 0.034)),
    "willow": Species(10, 0.4, "#86a35c", _tree(0.22, 0.55, 0.33, 0.05)),
    "acacia": Species(8, 0.7, "#748c3b", _tree(0.32, 0.78, 0.09, 0.035)),
    "baobab": Species(14, 0.25, "#7c9040", _tree(0.58, 0.5, 0.085, 0.13, 5), "#997c66"),
    "fig": Species(14, 0.3, "#367a3a", _tree(0.35, 0.5, 0.21, 0.025)),
    "kapok": Species(28, 0.3, "#5e933c", _tree(0.62, 0.42, 0.1, 0.022, 5), "#a0947c"),
    "flame-tree": Species(13, 0.4, "#c75a38", _tree(0.35, 0.55, 0.16, 0.027)),
    "snag": Species(8, 1.0, "#000000", partial(snag, branches=6), "#a79b88"),
    "burnt-snag": Species(8, 0.3, "#000000", partial(snag, branches=4), "#3a3330"),
    "saguaro": Species(6, 0.1, "#5f8a50", saguaro),
    "barrel-cactus": Species(0.9, 0.1, "#78995a", partial(mounds, count=3, spread=0.7, width=0.42, leafy=False)),
    "bush": Species(1.9, 0.75, "#60863b", partial(mounds, count=3, spread=0.6, width=0.7)),
    "sage": Species(1.1, 0.95, "#7f9259", partial(mounds, count=3, spread=0.7, width=0.7)),
    "heather": Species(0.6, 0.9, "#8d6280", partial(mounds, count=4, spread=1.9, width=0.85)),
    "fern": Species(1.2, 0.5, "#559c3c", fern),
    "dry-tuft": Species(0.9, 1.0, "#ccb05e", partial(tufts, spread=1.7, blade=0.06, splay=0.55)),
    "green-tuft": Species(0.65, 0.5, "#80aa47", partial(tufts, spread=2.3, blade=0.075, splay=0.6)),
    "reed": Species(2.1, 0.85, "#a6ad62", partial(tufts, spread=0.7, blade=0.032, splay=0.22)),
    "granite": Species(1.3, 0.0, "#9b968f", _ROCK),
    "basalt": Species(1.4, 0.0, "#524e54", _ROCK),
    "sandstone": Species(1.4, 0.0, "#bb7048", _ROCK),
}


def variants(name: str, seed: int) -> list[Prototype]:
    return [_variant(name, number, seed) for number in range(1, VARIANTS + 1)]


def _variant(name: str, number: int, seed: int) -> Prototype:
    species, key = SPECIES[name], [seed, list(SPECIES).index(name), number]
    random = np.random.default_rng(key)
    height_m = round(species.height_m * random.uniform(0.85, 1.15), 2)
    leaf = (
        _linear(species.colour) * random.uniform(0.86, 1.14) * (1 + random.uniform(-0.14, 0.14) * np.array([1, 0, -1]))
    )
    levels = []
    for fine in (True, False):
        plan, detail = np.random.default_rng([*key, 1]), np.random.default_rng([*key, 2])
        levels.append(Mesh.joined(list(species.form(Sprout(plan, detail, fine, leaf, _linear(species.bark))))))
    scale = height_m / levels[0].corners[..., 1].max()
    title = f"{name.replace('-', ' ').capitalize()} {number}"
    traits = Traits(id=f"{name}-{number}", name=title, height_m=height_m, combustibility=species.combustibility)
    return Prototype(traits, MeshFile.of(to_glb([mesh._replace(corners=mesh.corners * scale) for mesh in levels])))


def _linear(colour: str) -> Array:
    return np.asarray((np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2)
