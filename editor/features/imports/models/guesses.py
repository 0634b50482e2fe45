"""First guesses at what a model is, what it burns like and what to tag it with, from its names and its shape."""

import re
from collections.abc import Iterable

from pyrelago.world.assets.burn_presets import STONE, THATCH, BurnPreset
from pyrelago.world.assets.sources.model import ModelUse
from pyrelago.world.exchange.model_files import ModelFile
from pyrelago.world.io.mesh.triangles import Mesh

_ROCKS = "rock|boulder|stone|pebble|cliff"
_WORDS_BY_USE: dict[ModelUse, str] = {
    "building": "building|house|home|hut|shed|shack|cabin|cottage|barn|stable|church|chapel|temple|tower|castle|mill|"
    "windmill|watermill|inn|tavern|saloon|shop|blacksmith|barrack|warehouse|garage",
    "prop": "prop|fence|wall|gate|door|roof|floor|stair|bridge|barrel|crate|box|cart|wagon|boat|bench|table|chair|"
    "sign|lamp|lantern|post|well|tent|sack|bucket|log|plank|hay|haystack|hedge|pot|ladder|flag|furniture",
    "plant": "plant|tree|bush|shrub|grass|flower|fern|reed|weed|crop|cactus|mushroom|foliage|vegetation|nature|pine|"
    f"fir|spruce|cedar|cypress|oak|birch|maple|willow|poplar|palm|stump|{_ROCKS}",
}
"""The first use that has one of a name's words is taken, so a stone wall is a prop, and a tree house a building."""
_WORDS_BY_PRESET = {STONE: f"{_ROCKS}|brick|concrete|metal|iron|steel", THATCH: "hay|haystack|straw|thatch"}
_PLAIN_FOLDERS = re.compile(
    r"(3d )?(models?|meshes|assets|art|exports?|sources?|downloads|desktop|documents)|(gltf|glb|fbx|obj)\b.*"
)
"""Folders' names that say nothing of what is in them."""
_LEAFY_SHARE = 0.4


def use_by_name(names: Iterable[str]) -> ModelUse | None:
    """Return what the first telling name says that a model is. Its own name comes first, and then its folders'."""
    for name in names:
        for use, words in _WORDS_BY_USE.items():
            if _has_word(name, words):
                return use
    return None


def looks_like_plant(mesh: Mesh) -> bool:
    """Return whether much of a mesh, which has been shaped as a plant, was taken for foliage."""
    areas = mesh.areas
    return bool(areas[mesh.leafy].sum() > _LEAFY_SHARE * areas.sum())


def preset_by_name(name: str, use: ModelUse | None) -> BurnPreset | None:
    """Return what a name says that a prop or a rock is made of. A stone pine is no rock, nor an iron mill all iron."""
    if use == "building" or _has_word(name, _WORDS_BY_USE["plant"].removesuffix(f"|{_ROCKS}")):
        return None
    return next((preset for preset, words in _WORDS_BY_PRESET.items() if _has_word(name, words)), None)


def folder_tags(file: ModelFile) -> list[str]:
    """Return the telling names of the kit's folder, and of those between it and a model's file."""
    names = file.root.name, *file.path.parent.relative_to(file.root).parts
    return [name[:80] for name in map(str.lower, names) if name and not _PLAIN_FOLDERS.fullmatch(name)]


def _has_word(name: str, words: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]", " ", name).lower()
    return bool(re.search(rf"\b({words})(s|es)?\b", spaced))
