"""Reading a model from memory."""

import numpy as np

from pyrelago.world.io.mesh.reader import read_model
from pyrelago.world.io.mesh.triangles import Mesh


def read_nodes(name, data, files=(), warnings=None):
    """Return a model's nodes, given the files that it may name. A warning fails, unless there is a list for it."""
    asked = []
    said = [] if warnings is None else warnings

    def read_referenced(wanted):
        assert wanted not in asked
        asked.append(wanted)
        if wanted not in files:
            raise ValueError("it is not there")
        return as_bytes(files[wanted])

    nodes = read_model(name, as_bytes(data), read_referenced, said.append)
    assert warnings is not None or not said, said
    return nodes


def read_mesh(name, data, files=(), warnings=None):
    """Return all of a model at its finest level."""
    return Mesh.concatenate([node.levels[0] for node in read_nodes(name, data, files, warnings)])


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data if isinstance(data, bytes) else data.to_bytes()


def texel_at(mesh, x, y, field="colour_texture"):
    """Return the RGBA that a texture has at a point of the upright square."""
    corners = mesh.corners[0]
    weights = np.linalg.solve(np.c_[corners[:, :2], np.ones(3)].T, (x, y, 1))
    return tuple(getattr(mesh.materials[0], field).sample(weights @ mesh.uv[0]).tolist())
