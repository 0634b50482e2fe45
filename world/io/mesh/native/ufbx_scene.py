"""Parsing an FBX or OBJ file with ufbx, and copying its scene into plain records."""

from typing import Any, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Vector = tuple[float, ...]
_NO_INDEX = 0xFFFFFFFF
_PBR_MAPS = (
    "base_color",
    "base_factor",
    "roughness",
    "glossiness",
    "metalness",
    "opacity",
    "normal_map",
    "ambient_occlusion",
    "emission_color",
    "emission_factor",
)
_FBX_MAPS = "transparency_color", "transparency_factor", "bump"
_kept_elements: list[object] = []


class UfbxTexture(TypedDict):
    """A use of an image by a material."""

    file_name: str
    content: bytes
    """The image, if it is embedded."""
    statement: str
    """All that follows its keyword in an MTL file."""
    slot: str
    """The file's own name for what it is a map of."""
    uv_set: str
    uv_matrix: NDArray[Any]
    """3 × 2, by which a row (u, v, 1) is multiplied."""
    clamps: tuple[bool, bool]


class UfbxMaterial(TypedDict):
    """A material's values and textures, by ufbx's names for its maps. Those that it lacks are left out."""

    name: str
    values: dict[str, Vector]
    textures: dict[str, UfbxTexture]
    is_pbr: bool
    double_sided: bool


class UfbxMesh(TypedDict):
    """Polygons, with their attributes at each corner. A corner that lacks an attribute has NaN."""

    faces: NDArray[Any]
    """The first corner of each polygon, and its number of corners."""
    face_materials: NDArray[Any]
    triangle_count: int
    positions: NDArray[Any]
    normals: NDArray[Any] | None
    colours: NDArray[Any] | None
    uv_sets: dict[str, NDArray[Any]]


class UfbxNode(TypedDict):
    """A node. It comes after its parent, and after its elder siblings."""

    name: str
    parent: int | None
    is_visible: bool
    is_lod_group: bool
    matrix: NDArray[Any]
    """4 × 3, by which a row (x, y, z, 1) of its mesh is multiplied."""
    mesh: int | None
    materials: tuple[int, ...]


class UfbxScene(TypedDict):
    """All that is read from a file."""

    nodes: list[UfbxNode]
    meshes: dict[int, UfbxMesh]
    materials: dict[int, UfbxMaterial]
    by_blender: bool


def load_scene(data: bytes, mtl: bytes | None, max_triangles: int, max_nodes: int) -> UfbxScene:
    """Return the scene of an FBX file in metres with y up, or that of an OBJ file if its `mtl` is given."""
    import ufbx

    options: dict[str, Any] = {"file_format": ufbx.FileFormat.OBJ, "obj_mtl_data": mtl}
    if mtl is None:
        options = {"file_format": ufbx.FileFormat.FBX, "target_unit_meters": 1}
        options["target_axes"] = ufbx.axes_right_handed_y_up
    try:
        scene = ufbx.load_memory(
            data,
            load_external_files=False,
            ignore_animation=True,
            skip_skin_vertices=True,
            use_blender_pbr_material=True,
            index_error_handling=ufbx.IndexErrorHandling.NO_INDEX,
            **options,
        )
    except ufbx.UfbxError as error:
        kind = "FBX" if mtl is None else "OBJ"
        raise ValueError(f"it is cut short or damaged, or is not {kind} ({error!s:.80})") from error
    _kept_elements.append(scene)
    if len(scene.nodes) > max_nodes:
        raise ValueError(f"it has more than the limit of {max_nodes:,} nodes")
    meshes = [mesh for mesh in map(_keep, scene.meshes) if mesh.num_triangles and len(mesh.instances)]
    if sum(mesh.num_triangles for mesh in meshes) > max_triangles:
        raise ValueError(f"it has more than the limit of {max_triangles:,} triangles")
    return UfbxScene(
        nodes=_copy_nodes(_keep(scene.root_node), ufbx.ElementType.LOD_GROUP),
        meshes={mesh.typed_id: _copy_mesh(mesh) for mesh in meshes},
        materials={material.typed_id: _copy_material(material) for material in map(_keep, scene.materials)},
        by_blender=scene.metadata.exporter in (ufbx.Exporter.BLENDER_BINARY, ufbx.Exporter.BLENDER_ASCII),
    )


def _keep(element: T) -> T:
    """Hold a reference to an element that has just been fetched.

    The binding hands out its elements without counting the reference, so each fetch that is not held here frees one
    that is still in use.
    """
    _kept_elements.append(element)
    return element


def _copy_nodes(root: Any, lod_group: int) -> list[UfbxNode]:
    nodes: list[UfbxNode] = []
    stack: list[tuple[Any, int | None]] = [(child, None) for child in reversed([*map(_keep, root.children)])]
    while stack:
        node, parent = stack.pop()
        stack += [(child, len(nodes)) for child in map(_keep, node.children)][::-1]
        mesh = _keep(node.mesh)
        nodes.append(
            UfbxNode(
                name=node.name,
                parent=parent,
                is_visible=node.visible,
                is_lod_group=node.attrib_type == lod_group,
                matrix=np.array(node.geometry_to_world),
                mesh=mesh.typed_id if mesh and mesh.num_triangles else None,
                materials=tuple(material.typed_id for material in map(_keep, node.materials)),
            )
        )
    return nodes


def _copy_mesh(mesh: Any) -> UfbxMesh:
    if _NO_INDEX in _indices(mesh.vertex_position.indices):
        raise ValueError("a face names a corner that the file lacks, so it may be cut short")
    return UfbxMesh(
        faces=np.array(mesh.faces, np.int64),
        face_materials=_indices(mesh.face_material) if len(mesh.face_material) else np.zeros(mesh.num_faces, int),
        triangle_count=mesh.num_triangles,
        positions=_per_corner(mesh.vertex_position),
        normals=_per_corner(mesh.vertex_normal) if mesh.vertex_normal.exists else None,
        colours=_per_corner(mesh.vertex_color)[:, :3] if mesh.vertex_color.exists else None,
        uv_sets={uv_set.name: _per_corner(uv_set.vertex_uv) for uv_set in mesh.uv_sets if uv_set.vertex_uv.exists},
    )


def _indices(values: Any) -> NDArray[Any]:
    return np.fromiter(values, np.int64, len(values))


def _per_corner(attribute: Any) -> NDArray[Any]:
    values = np.asarray(attribute.values)
    indices = _indices(attribute.indices)
    is_present = indices < len(values)
    corners = np.full((len(indices), values.shape[1]), np.nan, np.float32)
    corners[is_present] = values[indices[is_present]]
    return corners


def _copy_material(material: Any) -> UfbxMaterial:
    maps = {name: getattr(material.pbr, name) for name in _PBR_MAPS}
    maps |= {name: getattr(material.fbx, name) for name in _FBX_MAPS}
    slots = {_keep(use.texture).typed_id: use.material_prop for use in material.textures}
    textures = {}
    for name, one in maps.items():
        texture = _keep(one.texture)
        if texture and one.texture_enabled and len(texture.file_textures):
            textures[name] = _copy_texture(_keep(texture.file_textures[0]), slots.get(texture.typed_id, ""))
    values = {name: tuple(one.value_vec4) for name, one in maps.items() if one.has_value}
    return UfbxMaterial(
        name=material.name,
        values={"opacity": (material.props.find_real("Opacity", 1.0),)} | values,
        textures=textures,
        is_pbr=material.features.pbr.enabled,
        double_sided=material.features.double_sided.enabled,
    )


def _copy_texture(texture: Any, slot: str) -> UfbxTexture:
    props = {prop.name: prop for prop in texture.props.props}
    matrix = np.array(texture.texture_to_uv)[[0, 1, 3], :2]
    clamps = bool(texture.wrap_u), bool(texture.wrap_v)
    if "s" in props:  # this and the next two are MTL's options
        matrix[:2] = np.diag([value or 1 for value in props["s"].value_vec4[:2]])
    if "o" in props:
        matrix[2] = props["o"].value_vec4[:2]
    if "clamp" in props:
        clamps = (props["clamp"].value_str.startswith("on"),) * 2
    return UfbxTexture(
        file_name=texture.relative_filename or texture.absolute_filename or texture.filename,
        content=texture.content,
        statement=props["obj|args"].value_str if "obj|args" in props else "",
        slot=slot,
        uv_set=texture.uv_set,
        uv_matrix=matrix,
        clamps=clamps,
    )
