"""Inputs that are just past each limit. Each maker is given an empty folder, and returns a command's arguments."""

import json
import shutil
import struct
import zlib
from functools import partial

import numpy as np

from pyrelago.world import Placement, flat_world, place_objects, save_world
from pyrelago.world.assets.kit import frontier_kit
from tests.fbx_files import FbxBuilder
from tests.mesh_files import GltfBuilder
from tests.support import ROOT, edit_json


def _save_world(folder):
    save_world(
        place_objects(flat_world(100), [Placement(name="hay", prefab="hay"), Placement(name="barn", prefab="barn")]),
        folder / "world",
    )
    return folder / "world"


def _edited_manifest(change, folder):
    """Format 8 has all in one file, which is the quickest way past a limit."""
    path = shutil.copytree(ROOT / "tests/data/format-8", folder / "world") / "world.json"
    manifest = json.loads(path.read_bytes())
    change(manifest, manifest["islands"][0])
    path.write_text(json.dumps(manifest))
    return "info", path.parent


def _wide_island(folder):
    edit_json(_save_world(folder) / "islands/island/island.json", rows=8194)
    return "info", folder / "world"


def _many_buildings(folder):
    objects = _save_world(folder) / "islands/island/objects"
    for number in range(100_000 // len(frontier_kit()["barn"].parts) + 1):
        (objects / f"{number}.json").write_text(json.dumps({"name": f"o{number}", "prefab": "barn"}))
    return "info", folder / "world"


def _objects(prefab, count):
    return [{"name": f"o{number}", "prefab": prefab} for number in range(count)]


def _oversized_file(name, command, folder):
    world = _save_world(folder)
    path = world / name
    with path.open("ab") as stream:
        stream.truncate(300 * 2**20)
    return (*command[:1], world, *command[1:], path) if command else ("info", world)


def _oversized_png(side, folder):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 16, 0, 0, 0, 0))
    (folder / "wide.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(99))) + chunk(b"IEND")
    )
    return "new", folder / "new", "--heightmap", folder / "wide.png"


def _instanced_mesh(folder):
    file = GltfBuilder().node(np.ones((3000, 3), np.float32), None)
    file.tree["nodes"] *= 1001
    return "import", _save_world(folder), "plant", file.write(folder / "many.glb")


def _instanced_fbx(folder):
    file = FbxBuilder()
    geometry = file.mesh("first", polygons=[(0, 1, 2)] * 1000, layers=[]) + 1
    file.connections += [("C", ("OO", geometry, file.node("copy", subtype="Mesh")), ()) for _ in range(1000)]
    (folder / "many.fbx").write_bytes(file.to_bytes())
    return "import", _save_world(folder), "prop", folder / "many.fbx"


def _repeated_lines(kind, name, head, line, count, folder):
    (folder / name).write_text(head + line * count)
    return "import", _save_world(folder), kind, folder / name


_CORNERS = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
OVERSIZED = {
    "a flat island": (lambda folder: ("new", folder / "new", "--flat", 16_400), "8,193"),
    "a heightmap": (partial(_oversized_png, 8194), "8,193"),
    "a vast heightmap": (partial(_oversized_png, 200_000), "limit"),
    "an island's file": (_wide_island, "8193"),
    "an island in world.json": (partial(_edited_manifest, lambda _, island: island.update(rows=8194)), "8193"),
    "islands": (partial(_edited_manifest, lambda world, island: world.update(islands=[island] * 257)), "256 islands"),
    "plants": (
        partial(_edited_manifest, lambda _, island: island.update(plants={"0_0": f"{'0' * 16} 5000001"})),
        "5,000,000 plants",
    ),
    "objects": (
        partial(_edited_manifest, lambda _, island: island.update(objects=_objects("hay", 100_001))),
        "100,000 objects",
    ),
    "parts of buildings": (_many_buildings, "100,000 objects"),
    "objects in CSV": (
        partial(_repeated_lines, "placements", "many.csv", "prefab,x,z\n", "hay,1,1\n", 2_000_000),
        "100,000 objects",
    ),
    "triangles in GLB": (_instanced_mesh, "1,000,000 triangles"),
    "triangles in FBX": (_instanced_fbx, "1,000,000 triangles"),
    "triangles in OBJ": (
        partial(_repeated_lines, "prop", "many.obj", _CORNERS, "f 1 2 3\n", 1_000_001),
        "1,000,000 triangles",
    ),
    "quads in OBJ": (
        partial(_repeated_lines, "prop", "many.obj", _CORNERS, "f 1 2 3 4\n", 500_001),
        "1,000,000 triangles",
    ),
    "a mesh's bytes": (partial(_oversized_file, "long.glb", ("import", "plant")), "256 MB"),
    "world.json's bytes": (partial(_oversized_file, "world.json", ()), "64 MB"),
}
"""For each case, the function that makes it, and text that the refusal must contain."""
