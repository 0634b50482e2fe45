"""A shader program, compiled from the files in resources/shaders."""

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
"""Textures, floats, tuples of floats, and matrices from `matrix`."""

_UNITS = 15
"""GL promises 16, and the first is left to vispy for its uploads."""
_VECTORS = {GL.GL_FLOAT: 1, GL.GL_FLOAT_VEC2: 2, GL.GL_FLOAT_VEC3: 3, GL.GL_FLOAT_VEC4: 4}
_MATRICES = {GL.GL_FLOAT_MAT3: 3, GL.GL_FLOAT_MAT4: 4}


def matrix(*columns: Iterable[float]) -> ctypes.Array[ctypes.c_float]:
    values = [value for column in columns for value in column]
    return (ctypes.c_float * len(values))(*values)


@cache
def _source(name: str) -> str:
    text = resources.read_text(f"shaders/{name}")
    return re.sub(r'^#include "(.+)"$', lambda match: _source(match[1]), text, flags=re.MULTILINE)


def _link(vertex: str, fragment: str, first_attribute: str) -> int:
    """vispy's own programs search their source for its variables, which takes longer than compiling it."""
    handle = int(GL.glCreateProgram())
    for source, kind in ((vertex, GL.GL_VERTEX_SHADER), (fragment, GL.GL_FRAGMENT_SHADER)):
        GL.glAttachShader(handle, shader := compileShader(source, kind))
        GL.glDeleteShader(shader)
    GL.glBindAttribLocation(handle, 0, first_attribute)  # a legacy context cannot instance attribute 0
    GL.glLinkProgram(handle)
    if not GL.glGetProgramiv(handle, GL.GL_LINK_STATUS):
        raise RuntimeError(f"A shader program does not link: {GL.glGetProgramInfoLog(handle)}")
    return handle


class ShaderProgram:
    """In GLSL 120, so that macOS can run it."""

    def __init__(self, vertex: str, fragment: str, defines: Iterable[str], usual_units: dict[str, int]) -> None:
        """A sampler takes the same unit in every program if it can, so that its texture stays bound between draws."""
        head = "#version 120\n" + "".join(f"#define {name}\n" for name in sorted(defines))
        names = re.findall(r"^attribute \w+ (\w+);", _source(f"{vertex}.vert"), re.MULTILINE)
        self.handle = _link(head + _source(f"{vertex}.vert"), head + _source(f"{fragment}.frag"), names[0])
        self.units: dict[str, int] = {}
        self.setters: dict[str, Callable[..., None]] = {}
        self.sent: dict[str, object] = {}
        gl.UseProgram(self.handle)
        for index in range(gloo.gl.glGetProgramParameter(self.handle, GL.GL_ACTIVE_UNIFORMS)):
            name, _, kind = gloo.gl.glGetActiveUniform(self.handle, index)
            place = int(GL.glGetUniformLocation(self.handle, name))
            if kind in _VECTORS:
                self.setters[name] = partial(getattr(gl, f"Uniform{_VECTORS[kind]}f"), place)
            elif kind in _MATRICES:
                self.setters[name] = partial(getattr(gl, f"UniformMatrix{_MATRICES[kind]}fv"), place, 1, False)
            else:
                usual = usual_units.setdefault(name, len(usual_units))
                units = (1 + (usual + step) % _UNITS for step in range(_UNITS))
                self.units[name] = next(unit for unit in units if unit not in self.units.values())
                GL.glUniform1i(place, self.units[name])
        places = {name: int(GL.glGetAttribLocation(self.handle, name)) for name in names}
        self.attributes = {name: place for name, place in places.items() if place >= 0}
