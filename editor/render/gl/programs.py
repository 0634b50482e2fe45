"""Compiles shader programs from the files in resources/shaders."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any

from OpenGL import GL
from OpenGL.GL.shaders import compileShader
from vispy import gloo

from pyrelago import resources
from pyrelago.editor.render.gl.calls import gl

Uniforms = Mapping[str, Any]
"""Uniforms' values by name: textures, floats, tuples of floats, and matrices from `matrix`."""

_TEXTURE_UNITS = 15
"""GL guarantees 16 texture units, and the first is left to vispy for its uploads."""
_VECTOR_SIZES = {GL.GL_FLOAT: 1, GL.GL_FLOAT_VEC2: 2, GL.GL_FLOAT_VEC3: 3, GL.GL_FLOAT_VEC4: 4}
_MATRIX_SIZES = {GL.GL_FLOAT_MAT3: 3, GL.GL_FLOAT_MAT4: 4}


def matrix(*columns: Iterable[float]) -> ctypes.Array[ctypes.c_float]:
    """Return a matrix with these columns, in the form that a uniform takes."""
    values = [value for column in columns for value in column]
    return (ctypes.c_float * len(values))(*values)


@cache
def _source(path: str) -> str:
    """Return a shader's text with its includes expanded. All paths are relative to resources/shaders."""
    text = resources.read_text(f"shaders/{path}")
    return re.sub(r'^#include "(.+)"$', lambda match: _source(match[1]), text, flags=re.MULTILINE)


def _link(vertex: str, fragment: str, first_attribute: str) -> int:
    """Compile and link a program from its two sources, and return its handle.

    vispy's programs are not used, because they search the source for its variables, which takes longer than compiling.
    """
    handle = int(GL.glCreateProgram())
    for source, kind in ((vertex, GL.GL_VERTEX_SHADER), (fragment, GL.GL_FRAGMENT_SHADER)):
        shader = compileShader(source, kind)
        GL.glAttachShader(handle, shader)
        GL.glDeleteShader(shader)
    GL.glBindAttribLocation(handle, 0, first_attribute)  # a legacy context cannot instance attribute 0
    GL.glLinkProgram(handle)
    if not GL.glGetProgramiv(handle, GL.GL_LINK_STATUS):
        raise RuntimeError(f"A shader program does not link: {GL.glGetProgramInfoLog(handle)}")
    return handle


class ShaderProgram:
    """A linked GL program, with the locations of its uniforms and attributes. It is GLSL 120, which macOS can run."""

    def __init__(self, vertex: str, fragment: str, defines: Iterable[str], preferred_units: dict[str, int]) -> None:
        """Give each sampler its preferred unit if that is free, so that textures stay bound between draws."""
        header = "#version 120\n" + "".join(f"#define {name}\n" for name in sorted(defines))
        attributes = re.findall(r"^attribute \w+ (\w+);", _source(f"{vertex}.vert"), re.MULTILINE)
        self.handle = _link(header + _source(f"{vertex}.vert"), header + _source(f"{fragment}.frag"), attributes[0])
        self.texture_units: dict[str, int] = {}
        self.setters: dict[str, Callable[..., None]] = {}
        self.uniform_values: dict[str, object] = {}
        """The value that each uniform was last set to."""
        gl.UseProgram(self.handle)
        for index in range(gloo.gl.glGetProgramParameter(self.handle, GL.GL_ACTIVE_UNIFORMS)):
            name, _, kind = gloo.gl.glGetActiveUniform(self.handle, index)
            location = int(GL.glGetUniformLocation(self.handle, name))
            if kind in _VECTOR_SIZES:
                self.setters[name] = partial(getattr(gl, f"Uniform{_VECTOR_SIZES[kind]}f"), location)
            elif kind in _MATRIX_SIZES:
                self.setters[name] = partial(getattr(gl, f"UniformMatrix{_MATRIX_SIZES[kind]}fv"), location, 1, False)
            else:
                preferred = preferred_units.setdefault(name, len(preferred_units))
                units = (1 + (preferred + step) % _TEXTURE_UNITS for step in range(_TEXTURE_UNITS))
                self.texture_units[name] = next(unit for unit in units if unit not in self.texture_units.values())
                GL.glUniform1i(location, self.texture_units[name])
        locations = {name: int(GL.glGetAttribLocation(self.handle, name)) for name in attributes}
        self.attributes = {name: location for name, location in locations.items() if location >= 0}
