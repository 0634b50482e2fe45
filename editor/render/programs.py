"""Shader programs from the files in resources/shaders, and the geometry that several of them share."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from vispy import gloo

from pyrelago import resources
from pyrelago.world.arrays import Array

Uniforms = Mapping[str, Any]

QUAD = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)], np.float32)
"""A triangle strip."""


def _source(name: str) -> str:
    text = resources.read_text(f"shaders/{name}")
    return re.sub(r'^#include "(.+)"$', lambda match: _source(match[1]), text, flags=re.MULTILINE)


class Program:
    """A vertex and a fragment shader, in GLSL 120 so that macOS can run them."""

    def __init__(self, vertex: str, fragment: str, defines: Iterable[str] = (), **attributes: Any) -> None:
        head = "#version 120\n" + "".join(f"#define {name}\n" for name in defines)
        self._program = gloo.Program(head + _source(f"{vertex}.vert"), head + _source(f"{fragment}.frag"))
        self._uniforms = {name for kind, _, name in self._program.variables if kind == "uniform"}
        for name, buffer in attributes.items():
            self._program[name] = buffer

    def draw(self, uniforms: Uniforms, mode: str = "triangle_strip", indices: Any = None, **attributes: Any) -> None:
        """`uniforms` may hold more than the shaders declare."""
        for name in self._uniforms:
            self._program[name] = uniforms[name]
        for name, buffer in attributes.items():
            self._program[name] = buffer
        self._program.draw(mode, indices)


class Instances:
    """A buffer with one row of floats for each instance."""

    def __init__(self, floats: int) -> None:
        self._buffer = gloo.VertexBuffer(np.zeros((1, floats), np.float32), divisor=1)

    def filled(self, rows: Array) -> Any:
        """There must be a row: an empty buffer would still draw one instance."""
        self._buffer.set_data(np.ascontiguousarray(rows, np.float32))
        return self._buffer


def texture(data: Array, **options: Any) -> Any:
    return gloo.Texture2D(np.ascontiguousarray(data), interpolation="linear", **options)
