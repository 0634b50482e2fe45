"""OBJ and MTL files, as exporters and editors leave them."""

import numpy as np
import pytest

from pyrelago.world.io.mesh.materials import AlphaMode, Wrap
from tests.mesh_files import OBJ_CARD, QUARTERS, png
from tests.world.io.mesh.reading import read_mesh, read_nodes, texel_at

VERTICES = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 1\n"
ELL = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]


def read_card(statements, files=(), warnings=None, head=""):
    mtl = f"{head}newmtl My Leaf\n{statements}"
    return read_mesh("a.obj", f"mtllib a.mtl\n{OBJ_CARD}", {"a.mtl": mtl, **dict(files)}, warnings)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_any_encoding_and_line_ending_does_no_harm(encoding, newline):
    obj, mtl = (
        text.replace("\n", newline).encode(encoding)
        for text in (
            f"mtllib a b.mtl\n# Créé par Müller, Zoë\no oak\n{VERTICES}usemtl chêne\nf 1 2 3 4",
            "newmtl chêne\nKd 1 0 0",
        )
    )
    (node,) = read_nodes("a.obj", obj, {"a b.mtl": mtl})
    assert (node.name, len(node.levels[0].corners), node.levels[0].materials[0].colour) == ("oak", 2, (1, 0, 0, 1))


@pytest.mark.parametrize("names", [("Дуб", "Ель"), ("Material #1", "Material #2"), ("a  b", "a c")])
def test_materials_with_like_names_stay_apart(names):
    mtl = "newmtl {}\nKd 1 0 0\nnewmtl {}\nKd 0 1 0\n".format(*names)
    obj = "mtllib a.mtl\n{}usemtl {}\nf 1 2 3\nusemtl {}\nf 1 3 4\n".format(VERTICES, *names)
    mesh = read_mesh("a.obj", obj.encode("cp1251"), {"a.mtl": mtl.encode("cp1251")})
    assert mesh.surface_colours()[:, 0].argmax(1).tolist() == [0, 1]
    assert [one.name for one in mesh.materials if "#" in one.name] == [name for name in names if "#" in name]


def test_relative_indices_decimal_commas_comments_continued_lines_and_several_libraries():
    obj = 'mtllib "a 1.mtl" b.mtl\no first\nusemtl stone # grey\n'
    obj += "v 0 0 0,0\nv 1,5 0 0\n\tv 0 2 0\nvt 0,5\nf -3/1 -2/1 -1/1 # one\n"
    obj += (
        "o second one\ng ignored\nusemtl moss\nv 0 3 0\nv 1 3 0\nv 0 4 0\nvn 0 1 0\nf -3//1 -2//1 \\\n -1//1\nl 1 2\n"
    )
    files = {"a 1.mtl": "newmtl stone\nKd 1,0 0,5 0,5", "b.mtl": "NEWMTL moss\n  kd 0 1 0 # green"}
    nodes = read_nodes("a.obj", obj, files)
    first, second = (node.levels[0] for node in nodes)
    assert ([node.name for node in nodes], *first.areas, *second.areas) == (["first", "second one"], 1.5, 0.5)
    assert first.materials[0].colour == pytest.approx((1, 0.5**2.2, 0.5**2.2, 1))
    assert (second.materials[0].colour, second.materials[0].double_sided) == ((0, 1, 0, 1), True)
    assert (first.uv == (0.5, 1)).all()
    assert (second.smooth_normals == (0, 1, 0)).all()


def test_groups_are_the_nodes_of_a_file_with_no_objects():
    nodes = read_nodes("a.obj", f"{VERTICES}f 1 2 3\ng wall\nf 1 2 3\ng roof\nf 1 2 3\ng wall\nf 1 3 4\n")
    assert [(node.name, len(node.levels[0].corners)) for node in nodes] == [("part", 1), ("wall", 2), ("roof", 1)]


@pytest.mark.parametrize("axes", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
@pytest.mark.parametrize("winding", [1, -1])
@pytest.mark.parametrize(("outline", "area"), [(ELL, 3), ([(0, 0), (2, 1), (4, 0), (2, 3)], 4)])
def test_a_concave_face_keeps_its_area_and_its_side(axes, winding, outline, area):
    points = np.c_[outline, np.zeros(len(outline))][::winding, axes]
    obj = "".join(f"v {x} {y} {z}\n" for x, y, z in points) + "f " + " ".join(map(str, range(1, len(points) + 1)))
    mesh = read_mesh("a.obj", obj)
    assert mesh.areas.sum() == area
    assert (mesh.normals == np.array([0, 0, winding])[list(axes)]).all()


@pytest.mark.parametrize("full", [1, 255])
def test_vertex_colours(full):
    mesh = read_mesh("a.obj", VERTICES.replace("\n", f" {full} {full / 2} 0\n") + "f 1 2 3\n")
    assert mesh.surface_colours()[0, 0] == pytest.approx((1, 0.5**2.2, 0))


def test_blenders_colours_are_linear():
    assert read_card("Kd 0.5 0.5 0.25", head="# Blender 4.2 MTL File\n").materials[0].colour == (0.5, 0.5, 0.25, 1)


@pytest.mark.parametrize("options", ["", "-s 1 1 1 ", "-bm 0.5 -imfchan r -blendu on "])
@pytest.mark.parametrize("name", ["C:\\Users\\art\\my leaf #2, old.png", '"2 leaves.png"'])
def test_a_texture_is_found_after_its_options_and_its_holes_are_cut(options, name):
    mesh = read_card(f"Kd 0 0 0\nmap_kd {options}{name}\n", {name.strip('"'): png(QUARTERS)})
    assert (mesh.materials[0].colour, mesh.materials[0].alpha_mode) == ((1, 1, 1, 1), AlphaMode.MASK)
    assert [texel_at(mesh, x, 1.5) for x in (-0.5, 0.5)] == [(255, 0, 0, 255), (0, 255, 0, 255)]


def test_a_maps_scale_offset_and_clamp():
    mesh = read_card("map_Kd -s 2 3 1 -o 0.5 0 0 -clamp on a.png", {"a.png": png(QUARTERS)})
    assert mesh.uv[0].tolist() == [[0.5, 1], [2.5, 1], [2.5, -2]]
    assert mesh.materials[0].colour_texture.wrap == (Wrap.CLAMP, Wrap.CLAMP)


def test_an_alpha_that_is_nowhere_solid_cuts_no_holes():
    mesh = read_card("map_Kd a.png", {"a.png": png(np.full((2, 2, 4), 40))})
    assert mesh.materials[0].alpha_mode is AlphaMode.OPAQUE


def test_an_opacity_map_of_another_size_becomes_the_colours_alpha():
    files = {"a.png": png(QUARTERS[..., :3]), "mask.png": png(np.tile([0] * 16 + [255] * 16, (32, 1)))}
    mesh = read_card("map_Kd a.png\nmap_d mask.png", files)
    assert [texel_at(mesh, x, 1.5) for x in (-0.5, 0.5)] == [(255, 0, 0, 0), (0, 255, 0, 255)]
    assert mesh.materials[0].alpha_mode is AlphaMode.MASK


@pytest.mark.parametrize(("head", "keyword", "green"), [("", "Pr", 55), ("", "Ns", 200), ("# Blender\n", "Ns", 55)])
def test_a_map_of_shininess_is_inverted_unless_blender_wrote_it(head, keyword, green):
    mesh = read_card(f"Pm 0.25\nmap_{keyword} a.png", {"a.png": png(np.full((2, 2), 55))}, head=head)
    assert texel_at(mesh, 0, 1, "metallic_roughness_texture")[1:3] == (green, 255)
    assert (mesh.materials[0].metallic, mesh.materials[0].roughness) == (0.25, 1)


@pytest.mark.parametrize(("texel", "is_used"), [((128, 128, 255), True), ((200, 200, 200), False)])
def test_a_bump_map_is_used_only_if_it_holds_normals(texel, is_used):
    mesh = read_card("map_Bump -bm 1 a.png", {"a.png": png(np.full((2, 2, 3), texel))})
    assert bool(mesh.materials[0].normal_texture) == is_used


def test_a_missing_library_or_texture_is_named_and_the_model_is_grey():
    warnings = []
    obj = f"mtllib Дуб.mtl\n{OBJ_CARD}".encode("cp1251")
    for mesh in (read_mesh("a.obj", obj, {}, warnings), read_card("Kd 0 0 0\nmap_Kd a.png", {}, warnings)):
        assert (mesh.surface_colours() == 0.5).all()
    assert "save the .obj and .mtl files as UTF-8" in warnings[0]
    read_mesh("a.obj", f"mtllib a.mtl\n{OBJ_CARD}", {"a.mtl": ""}, warnings)
    assert warnings.pop() == "The materials in a.mtl were left out: it has none."
    assert warnings[1:] == ["The texture a.png was left out: it is not there."]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("f 1 2 9", "a corner that the file lacks"),
        ("f 1 2 -9", "a corner that the file lacks"),
        ("v 1 x 3\nf 1 2 3", "line 5 should hold numbers, and is 'v 1 x 3'"),
        ("v 1 2", "line 5 should hold numbers"),
        ("v nan 0 0\nf 1 2 5", "numbers"),
        ("v 1e30 0 0\nf 1 2 3 5", "million kilometres"),
        ("l 1 2", "no triangles"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(ending, message):
    with pytest.raises(ValueError, match=message):
        read_mesh("a.obj", VERTICES + ending)
