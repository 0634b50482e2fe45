"""Turning a file's tree of nodes into named shapes, each with its levels of detail and its top-level thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_KIT_MODELS, MAX_MESH_TRIANGLES
from pyrelago.world.io.mesh.model_inputs import ModelInputs
from pyrelago.world.io.mesh.triangles import Mesh

LEVEL_NAME = re.compile(r"(?:^|[-_ .])lod_?(\d{1,3})(?!\d)", re.IGNORECASE)
_HULL_NAME = re.compile(r"^U(CX|BX|SP|CP)_|[-_$](conv)?colonly(\.\d+)?$", re.IGNORECASE)
_WRAPPER_NAME = re.compile(
    r"^((gltf_)?(scene_?)?root_?(node)?|(aux|osg_)?scene|world|collection|sketchfab_.*|(collada )?visual.scene.*)$"
    r"|\.(fbx|obj|dae|blend|gltf|glb|gles)$",
    re.IGNORECASE,
)
_MAX_COORDINATE_M = 1e9


class SceneNode(NamedTuple):
    """A node as a format's reader gives it, in a list where it comes after its parent."""

    name: str
    """Empty if it has none."""
    parent: int | None
    is_visible: bool = True
    triangle_count: int = 0
    build: Callable[[], Mesh] | None = None
    """Returns its own triangles, where the file's transforms put them."""


class ModelNode(NamedTuple):
    """One named shape of a model, in metres with y up, where the file's transforms put it."""

    name: str
    """No other node of the model has it. It is without any `_LOD0` ending."""
    root: str
    """The name of the top-level thing that it is part of, below any nodes that only wrap the whole model."""
    levels: tuple[Mesh, ...]
    """The artist's levels of detail, finest first; most files have one. Nothing is marked as foliage."""


class _NodeRole(NamedTuple):
    """What the names of a node and of its ancestors say about it."""

    name: str
    is_hidden: bool = False
    level: int = 0
    level_owner: str | None = None
    """The name of the node, itself or an ancestor, that gave it its level."""


def model_nodes(nodes: Sequence[SceneNode], inputs: ModelInputs) -> list[ModelNode]:
    """Return the shapes of a scene, or raise `ValueError`. Triangles are counted before any is built."""
    roles = _roles(nodes)
    drawn = [index for index, node in enumerate(nodes) if node.triangle_count]
    drawn = [index for index in drawn if not roles[index].is_hidden] or drawn
    meshes = dict(_build_meshes(nodes, drawn, inputs))
    if not meshes:
        raise ValueError("it has no triangles that can be seen")
    shapes = _group_shapes(meshes, roles, _roots(nodes, roles, meshes))
    finest = min(min(levels) for levels in shapes.values())
    named: dict[str, ModelNode] = {}
    for (root, name), levels in shapes.items():
        inputs.progress()
        if finest not in levels:
            inputs.warn(f"{name!r:.80} was left out: it is a coarse level of detail, and no finer one has its name.")
            continue
        unique = name if name not in named else f"{name} ({root})"
        while unique in named:
            unique = f"{unique} {len(named) + 1}"
        named[unique] = ModelNode(unique, root, tuple(join_meshes(levels[level]) for level in sorted(levels)))
    return list(named.values())


def join_meshes(meshes: Sequence[Mesh]) -> Mesh:
    """Return meshes as one, without copying a single one."""
    return meshes[0] if len(meshes) == 1 else Mesh.concatenate(meshes)


def _roles(nodes: Sequence[SceneNode]) -> list[_NodeRole]:
    roles: list[_NodeRole] = []
    child_counts = Counter(node.parent for node in nodes if not node.name and node.triangle_count)
    for index, node in enumerate(nodes):
        above = _NodeRole("") if node.parent is None else roles[node.parent]
        levels = LEVEL_NAME.findall(node.name)
        name = LEVEL_NAME.sub("", node.name).strip(" _-.") if levels else node.name
        is_parents_mesh = node.triangle_count and child_counts[node.parent] == 1  # as gltfpack leaves it
        name = name or (above.name if levels or is_parents_mesh else "") or ("part" if levels else f"part-{index}")
        is_hidden = above.is_hidden or not node.is_visible or bool(_HULL_NAME.search(node.name))
        level, owner = (int(levels[-1]), name) if levels else (above.level, above.level_owner)
        roles.append(_NodeRole(name, is_hidden, level, owner))
    return roles


def _build_meshes(nodes: Sequence[SceneNode], drawn: list[int], inputs: ModelInputs) -> Iterator[tuple[int, Mesh]]:
    total = sum(nodes[index].triangle_count for index in drawn)
    if total > MAX_MESH_TRIANGLES:
        raise ValueError(f"it has more than the limit of {MAX_MESH_TRIANGLES:,} triangles")
    done = 0
    for index in drawn:
        inputs.progress(done / total)
        node = nodes[index]
        assert node.build
        mesh = node.build()
        done += node.triangle_count
        if not (abs(mesh.corners) <= _MAX_COORDINATE_M).all():
            raise ValueError("it has corners that are not numbers, or are over a million kilometres away")
        if len(mesh.corners):
            yield index, mesh


def _roots(nodes: Sequence[SceneNode], roles: list[_NodeRole], meshes: dict[int, Mesh]) -> dict[int, str]:
    """Return the name of the top-level thing above each node that is within one."""
    children: dict[int | None, list[int]] = defaultdict(list)
    for index in reversed(range(len(nodes))):
        if index in meshes or index in children:
            children[nodes[index].parent].append(index)
    tops = below = children[None]
    while len(below) == 1 and below[0] not in meshes:  # down the chain of empty nodes that each hold everything
        name = nodes[below[0]].name
        below = children[below[0]]
        if not name or _WRAPPER_NAME.search(name) or _stand_apart(_things(below, nodes, roles, meshes), meshes):
            tops = below
    return _things(tops, nodes, roles, meshes)


def _things(
    tops: list[int], nodes: Sequence[SceneNode], roles: list[_NodeRole], meshes: dict[int, Mesh]
) -> dict[int, str]:
    """Return, for some nodes and all below them, the thing that each belongs to. Namesakes that stand apart differ."""
    names = {index: roles[index].name for index in sorted(tops)}
    counts = Counter[tuple[str, int]]()
    numbered = {}
    for index, name in names.items():
        counts[key := (name, roles[index].level)] += 1
        numbered[index] = name if counts[key] == 1 else f"{name} {counts[key]}"
    if numbered != names and _stand_apart(things := _named_after(numbered, nodes), meshes):
        return things
    return _named_after(names, nodes)


def _named_after(tops: dict[int, str], nodes: Sequence[SceneNode]) -> dict[int, str]:
    """Return the names of some nodes, and the same for all that are below each."""
    names = dict(tops)
    for index, node in enumerate(nodes if len(tops) > 1 else ()):
        if node.parent in names:
            names[index] = names[node.parent]
    return names if len(tops) > 1 else dict.fromkeys(range(min(tops), len(nodes)), names[min(tops)])


def _stand_apart(things: dict[int, str], meshes: dict[int, Mesh]) -> bool:
    """Return whether there are several things, and none touches another when they are seen from above."""
    if not 1 < len({*things.values()}) <= MAX_KIT_MODELS:
        return False
    extremes: dict[str, list[Array]] = defaultdict(list)
    for index, mesh in meshes.items():
        extremes[things[index]] += [mesh.corners.min((0, 1))[::2], mesh.corners.max((0, 1))[::2]]
    low = np.array([np.min(points, 0) for points in extremes.values()])
    high = np.array([np.max(points, 0) for points in extremes.values()])
    margin = 0.01 * (high - low).max()
    return int(((low[:, None] <= high + margin) & (low <= high[:, None] + margin)).all(2).sum()) == len(low)


def _group_shapes(
    meshes: dict[int, Mesh], roles: list[_NodeRole], roots: dict[int, str]
) -> dict[tuple[str, str], dict[int, list[Mesh]]]:
    """Return the meshes of each level, by their root and their name.

    Where the levels of one thing do not have the same nodes, the thing is one shape, under its own name.
    """
    names: dict[tuple[str, str | None], dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for index in meshes:
        names[roots[index], roles[index].level_owner][roles[index].level].add(roles[index].name)
    unlike = {thing for thing, levels in names.items() if len(set(map(frozenset, levels.values()))) > 1}
    shapes: dict[tuple[str, str], dict[int, list[Mesh]]] = defaultdict(lambda: defaultdict(list))
    for index, mesh in meshes.items():
        role = roles[index]
        name = role.level_owner if role.level_owner and (roots[index], role.level_owner) in unlike else role.name
        shapes[roots[index], name][role.level].append(mesh)
    return shapes
