"""OBJ files whose comments and names are in some code page."""

import pytest

from pyrelago.world import flat_world, import_model
from pyrelago.world.core.progress import no_progress
from pyrelago.world.io.mesh.obj import read_obj
from pyrelago.world.io.mesh.referenced_files import ReferencedFiles

VERTICES = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 1\n"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_a_comment_or_a_name_in_any_encoding_does_no_harm(tmp_path, encoding):
    (tmp_path / "a.obj").write_bytes(f"# Créé par Müller\no chêne\n{VERTICES}f 1 2 3 4\n".encode(encoding))
    world = import_model(flat_world(10), "prop", tmp_path / "a.obj")
    assert world.prefabs.entries[0].parts[0].size[1] == pytest.approx(2)


def test_materials_that_differ_only_in_undecodable_letters_stay_apart(tmp_path):
    (tmp_path / "a.mtl").write_bytes("newmtl Дуб\nKd 1 0 0\nnewmtl Ель\nKd 0 1 0\n".encode("cp1251"))
    data = f"mtllib a.mtl\n{VERTICES}usemtl Дуб\nf 1 2 3\nusemtl Ель\nf 1 3 4\n".encode("cp1251")
    primitives = read_obj(data, ReferencedFiles(tmp_path), print, no_progress)
    assert [primitive.colours[0, 0].argmax() for primitive in primitives] == [0, 1]
