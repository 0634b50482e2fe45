"""The 31 built-in species of plant and rock, each generated in five variants."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.meshes import lods_to_glb
from pyrelago.world.assets.prototype import Prototype, PrototypeTraits
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.vegetation.plant_forms import (
    PlantBuilder,
    PlantMeshes,
    broadleaf,
    conifer,
    fern,
    mounds,
    palm,
    saguaro,
    snag,
    tufts,
)

VARIANTS_PER_SPECIES = 5
PlantForm = Callable[[PlantBuilder], PlantMeshes]
"""A function that builds the meshes of one plant."""


class SpeciesRecipe(NamedTuple):
    """The height, combustibility, colours and form from which a built-in species is generated."""

    height_m: float
    combustibility: float
    colour: str
    form: PlantForm
    bark: str = "#85684b"


def _tree(fork: float, spread: float, depth: float, girth: float, boughs: int = 4) -> PlantForm:
    return partial(broadleaf, fork=fork, spread=spread, depth=depth, girth=girth, boughs=boughs)


def _palm(lean: float, crown: float, girth: float, fronds: int) -> PlantForm:
    return partial(palm, lean=lean, crown=crown, girth=girth, fronds=fronds)


_ROCK = partial(mounds, count=3, spread=0.85, width=0.85, leafy=False)

BUILT_IN_SPECIES = {
    "coconut-palm": SpeciesRecipe(11, 0.5, "#5f9c38", _palm(lean=0.2, crown=0.42, girth=0.021, fronds=11), "#9c8262"),
    "date-palm": SpeciesRecipe(9, 0.6, "#6f9447", _palm(lean=0.04, crown=0.42, girth=0.045, fronds=14), "#876846"),
    "tall-palm": SpeciesRecipe(19, 0.4, "#56913e", _palm(lean=0.07, crown=0.26, girth=0.015, fronds=11), "#958870"),
    "pine": SpeciesRecipe(15, 0.95, "#3d7044", partial(conifer, bare=0.3, width=0.25, tiers=4), "#7d5238"),
    "spruce": SpeciesRecipe(17, 0.9, "#2c5f47", partial(conifer, bare=0.12, width=0.22, tiers=6)),
    "fir": SpeciesRecipe(11, 0.9, "#3a6b58", partial(conifer, bare=0.1, width=0.27, tiers=5)),
    "larch": SpeciesRecipe(15, 0.8, "#b09c3e", partial(conifer, bare=0.2, width=0.21, tiers=5)),
    "stone-pine": SpeciesRecipe(8, 0.95, "#557542", _tree(0.45, 0.5, 0.16, 0.04, 3), "#7d5238"),
    "oak": SpeciesRecipe(11, 0.55, "#58893a", _tree(0.28, 0.48, 0.25, 0.031)),
    "birch": SpeciesRecipe(12, 0.6, "#8fae48", _tree(0.35, 0.27, 0.25, 0.02, 3), "#ddd8c8"),
    "maple": SpeciesRecipe(11, 0.6, "#c2772f", _tree(0.28, 0.42, 0.26, 0.034)),
    "willow": SpeciesRecipe(10, 0.4, "#86a35c", _tree(0.22, 0.55, 0.33, 0.05)),
    "acacia": SpeciesRecipe(8, 0.7, "#748c3b", _tree(0.32, 0.78, 0.09, 0.035)),
    "baobab": SpeciesRecipe(14, 0.25, "#7c9040", _tree(0.58, 0.5, 0.085, 0.13, 5), "#997c66"),
    "fig": SpeciesRecipe(14, 0.3, "#367a3a", _tree(0.35, 0.5, 0.21, 0.025)),
    "kapok": SpeciesRecipe(28, 0.3, "#5e933c", _tree(0.62, 0.42, 0.1, 0.022, 5), "#a0947c"),
    "flame-tree": SpeciesRecipe(13, 0.4, "#c75a38", _tree(0.35, 0.55, 0.16, 0.027)),
    "snag": SpeciesRecipe(8, 1.0, "#000000", partial(snag, branches=6), "#a79b88"),
    "burnt-snag": SpeciesRecipe(8, 0.3, "#000000", partial(snag, branches=4), "#3a3330"),
    "saguaro": SpeciesRecipe(6, 0.1, "#5f8a50", saguaro),
    "barrel-cactus": SpeciesRecipe(0.9, 0.1, "#78995a", partial(mounds, count=3, spread=0.7, width=0.42, leafy=False)),
    "bush": SpeciesRecipe(1.9, 0.75, "#60863b", partial(mounds, count=3, spread=0.6, width=0.7)),
    "sage": SpeciesRecipe(1.1, 0.95, "#7f9259", partial(mounds, count=3, spread=0.7, width=0.7)),
    "heather": SpeciesRecipe(0.6, 0.9, "#8d6280", partial(mounds, count=4, spread=1.9, width=0.85)),
    "fern": SpeciesRecipe(1.2, 0.5, "#559c3c", fern),
    "dry-tuft": SpeciesRecipe(0.9, 1.0, "#ccb05e", partial(tufts, spread=1.7, blade=0.06, splay=0.55)),
    "green-tuft": SpeciesRecipe(0.65, 0.5, "#80aa47", partial(tufts, spread=2.3, blade=0.075, splay=0.6)),
    "reed": SpeciesRecipe(2.1, 0.85, "#a6ad62", partial(tufts, spread=0.7, blade=0.032, splay=0.22)),
    "granite": SpeciesRecipe(1.3, 0.0, "#9b968f", _ROCK),
    "basalt": SpeciesRecipe(1.4, 0.0, "#524e54", _ROCK),
    "sandstone": SpeciesRecipe(1.4, 0.0, "#bb7048", _ROCK),
}


def build_variants(name: str, seed: int) -> list[Prototype]:
    """Generate the prototypes of a built-in species. The same seed gives the same prototypes."""
    return [_build_variant(name, number, seed) for number in range(1, VARIANTS_PER_SPECIES + 1)]


def _build_variant(name: str, number: int, seed: int) -> Prototype:
    recipe = BUILT_IN_SPECIES[name]
    variant_seed = [seed, list(BUILT_IN_SPECIES).index(name), number]
    random = np.random.default_rng(variant_seed)
    height_m = round(recipe.height_m * random.uniform(0.85, 1.15), 2)
    brightness = random.uniform(0.86, 1.14)
    tint = 1 + random.uniform(-0.14, 0.14) * np.array([1, 0, -1])
    leaf_colour = _linear_rgb(recipe.colour) * brightness * tint
    levels = []
    for fine in (True, False):
        shape_random = np.random.default_rng([*variant_seed, 1])
        detail_random = np.random.default_rng([*variant_seed, 2])
        builder = PlantBuilder(shape_random, detail_random, fine, leaf_colour, _linear_rgb(recipe.bark))
        levels.append(Mesh.concatenate(list(recipe.form(builder))))
    scale = height_m / levels[0].corners[..., 1].max()
    glb = lods_to_glb([mesh.transformed(scale) for mesh in levels])
    title = f"{name.replace('-', ' ').capitalize()} {number}"
    traits = PrototypeTraits(id=f"{name}-{number}", name=title, height_m=height_m, combustibility=recipe.combustibility)
    return Prototype(traits, AssetFile.from_bytes(glb))


def _linear_rgb(colour: str) -> Array:
    return np.asarray((np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2)
