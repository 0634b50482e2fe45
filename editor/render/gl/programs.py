"""Compiles shader programs from the files in resources/shaders."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import chain
from typing import Any

from OpenGL import GL
from OpenGL.GL.shaders import compileShader

from pyrelago import resources
from pyrelago.editor.render.gl.calls import gl

Uniforms = Mapping[str, Any]
"""Uniforms' values by name: textures, numbers, tuples of numbers, and bytes for matrices and arrays.

The bytes are `float32` or `int32` values, as from `matrix` or numpy's `tobytes`. An array may be given in part.
"""

_TEXTURE_UNITS = 47
"""GL guarantees 48 texture units, of which one shader stage may read 16. The first is left for uploads."""
_VECTOR_TYPES = {
    kind: (size, suffix)
    for suffix, kinds in (
        ("f", (GL.GL_FLOAT, GL.GL_FLOAT_VEC2, GL.GL_FLOAT_VEC3, GL.GL_FLOAT_VEC4)),
        ("i", (GL.GL_INT, GL.GL_INT_VEC2, GL.GL_INT_VEC3, GL.GL_INT_VEC4)),
        ("i", (GL.GL_BOOL, GL.GL_BOOL_VEC2, GL.GL_BOOL_VEC3, GL.GL_BOOL_VEC4)),
    )
    for size, kind in enumerate(kinds, 1)
}
_MATRIX_SIZES = {GL.GL_FLOAT_MAT3: 3, GL.GL_FLOAT_MAT4: 4}


def matrix(*columns: Iterable[float]) -> bytes:
    """Return a matrix with these columns, or an array of these vectors, in the form that a uniform takes."""
    return array("f", chain.from_iterable(columns)).tobytes()


@cache
def _source(path: str) -> str:
    """Return a shader's text with its includes expanded, each in a guard. Paths are relative to resources/shaders."""

    def included(match: re.Match[str]) -> str:
        guard = "INCLUDED_" + re.sub(r"\W", "_", match[1])
        return f"#ifndef {guard}\n#define {guard}\n{_source(match[1])}#endif"

    return re.sub(r'^#include "(.+)"$', included, resources.read_text(f"shaders/{path}"), flags=re.MULTILINE)


def _link(vertex: str, fragment: str, defines: Iterable[str]) -> int:
    """Compile and link a program, and return its handle. Each stage also gets a define that names it.

    vispy's programs are not used, because they search the source for its variables, which takes longer than compiling.
    """
    handle = int(GL.glCreateProgram())
    for path, stage in ((f"{vertex}.vert", "VERTEX_SHADER"), (f"{fragment}.frag", "FRAGMENT_SHADER")):
        header = "#version 330 core\n" + "".join(f"#define {name}\n" for name in (stage, *sorted(defines)))
        shader = compileShader(header + _source(path), getattr(GL, f"GL_{stage}"))
        GL.glAttachShader(handle, shader)
        GL.glDeleteShader(shader)
    GL.glLinkProgram(handle)
    if not GL.glGetProgramiv(handle, GL.GL_LINK_STATUS):
        raise RuntimeError(f"{vertex}.vert and {fragment}.frag do not link: {GL.glGetProgramInfoLog(handle)}")
    return handle


def _setter(location: int, kind: int, *, is_array: bool) -> Callable[..., None]:
    if side := _MATRIX_SIZES.get(kind):
        set_matrices = getattr(gl, f"UniformMatrix{side}fv")
        return lambda values: set_matrices(location, len(values) // (4 * side * side), False, values)
    size, suffix = _VECTOR_TYPES[kind]
    if is_array:
        set_vectors = getattr(gl, f"Uniform{size}{suffix}v")
        return lambda values: set_vectors(location, len(values) // (4 * size), values)
    return partial(getattr(gl, f"Uniform{size}{suffix}"), location)


class ShaderProgram:
    """A linked GLSL 330 program, with the locations of its uniforms and attributes."""

    def __init__(self, vertex: str, fragment: str, defines: Iterable[str], preferred_units: dict[str, int]) -> None:
        """Give each sampler its preferred unit if that is free, so that textures stay bound between draws."""
        self.handle = _link(vertex, fragment, defines)
        self.texture_units: dict[str, int] = {}
        self.setters: dict[str, Callable[..., None]] = {}
        self.uniform_values: dict[str, object] = {}
        """The value that each uniform was last set to."""
        gl.UseProgram(self.handle)
        for index in range(GL.glGetProgramiv(self.handle, GL.GL_ACTIVE_UNIFORMS)):
            full_name, _, kind = GL.glGetActiveUniform(self.handle, index)
            name = full_name.decode().removesuffix("[0]")
            location = int(GL.glGetUniformLocation(self.handle, name))
            if kind in _VECTOR_TYPES or kind in _MATRIX_SIZES:
                self.setters[name] = _setter(location, kind, is_array=full_name.endswith(b"]"))
            else:
                preferred = preferred_units.setdefault(name, len(preferred_units))
                units = (1 + (preferred + step) % _TEXTURE_UNITS for step in range(_TEXTURE_UNITS))
                self.texture_units[name] = next(unit for unit in units if unit not in self.texture_units.values())
                gl.Uniform1i(location, self.texture_units[name])
        names = re.findall(r"^in \w+ (\w+);", _source(f"{vertex}.vert"), re.MULTILINE)
        locations = {name: int(GL.glGetAttribLocation(self.handle, name)) for name in names}
        self.attributes = {name: location for name, location in locations.items() if location >= 0}
