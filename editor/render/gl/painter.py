"""Records a frame's draws, and then submits them to GL together.

A software renderer empties the processor's caches with each draw, which makes any Python that runs between two draws
several times slower.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.programs import ShaderProgram, Uniforms
from pyrelago.editor.render.gl.resources import GpuBuffer, GpuPool, GpuTexture, PixelBuffer
from pyrelago.editor.render.gl.targets import Framebuffer

CLEAR_COLOUR = int(GL.GL_COLOR_BUFFER_BIT)
CLEAR_DEPTH = int(GL.GL_DEPTH_BUFFER_BIT)

_FRAMEBUFFER = int(GL.GL_FRAMEBUFFER)
_QUAD = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])
_ONE = GL.GL_ONE
_ZERO = GL.GL_ZERO
_ALPHA = GL.GL_SRC_ALPHA
_ONE_MINUS_ALPHA = GL.GL_ONE_MINUS_SRC_ALPHA


class _GlState(NamedTuple):
    tests_depth: bool
    solid: bool
    """Whether depth is written and back faces are culled."""
    blend: tuple[int, int, int, int] | None


class DrawMode(_GlState, Enum):
    """A combination of depth testing, depth writing and blending to draw with.

    In the world's picture, alpha holds the fire's glow, so the modes that blend something into it also hide the glow.
    """

    OPAQUE = True, True, None
    OPAQUE_BLENDED = True, True, (_ALPHA, _ONE_MINUS_ALPHA, _ZERO, _ONE_MINUS_ALPHA)
    WORLD_OVERLAY = True, False, (_ALPHA, _ONE_MINUS_ALPHA, _ZERO, _ONE_MINUS_ALPHA)
    COPY = False, False, None
    SCREEN_OVERLAY = False, False, (_ALPHA, _ONE_MINUS_ALPHA, _ZERO, _ONE)
    ADDITIVE = False, False, (_ONE, _ONE, _ONE, _ONE)
    PREMULTIPLIED = False, False, (_ONE, _ONE_MINUS_ALPHA, _ONE, _ONE_MINUS_ALPHA)


class Painter:
    """Records draws and changes of GL state, and makes the calls when `submit` is called.

    Buffers and textures are read at that time, so each can hold only one set of data for each `submit`.

    A shader program is compiled when it is first drawn with. A software renderer runs both sides of every branch, so
    features that are off are compiled out with `defines`.
    """

    def __init__(self, pool: GpuPool) -> None:
        self.quad = pool.vertices("shapes", a_corner=2).fill(_QUAD)
        """A square from -1 to 1, as a triangle strip."""
        self.draws = 0
        """How many draws have been recorded in all."""
        self._calls: list[tuple[Callable[..., None], tuple[Any, ...]]] = []
        self._programs: dict[tuple[str, str, frozenset[str]], ShaderProgram] = {}
        self._preferred_units: dict[str, int] = {}
        self._bound_textures: dict[int, GpuTexture] = {}
        self._bound_attributes: dict[int, tuple[GpuBuffer, str]] = {}
        """What GL will have bound at each texture unit and each attribute location. Only what differs is set."""
        self.warm_programs: set[object] = set()
        """The programs that have been drawn with under `warm_up_next_program`."""
        self._cold_programs: set[object] | None = None
        self._vertex_inputs: object = None
        self._mode: DrawMode | None = None
        self._viewport_size: object = None
        self._program: ShaderProgram | None = None

    def set_target(self, target: Framebuffer, mode: DrawMode, *, clear: int = 0) -> None:
        """Send the following draws to a framebuffer. `clear` is `CLEAR_COLOUR`, `CLEAR_DEPTH` or both."""
        self._calls.append((gl.BindFramebuffer, (_FRAMEBUFFER, target.handle)))
        if target.size != self._viewport_size:
            self._viewport_size = target.size
            self._calls.append((gl.Viewport, (0, 0, *target.size)))
        self.set_mode(mode)
        if clear:
            self._calls += (gl.ClearColor, (0, 0, 0, 0)), (gl.Clear, (clear,))

    def set_mode(self, mode: DrawMode) -> None:
        """Set the depth testing and blending of the following draws."""
        if mode is self._mode:
            return
        self._mode = mode
        self._calls += (
            (gl.Enable if mode.tests_depth else gl.Disable, (GL.GL_DEPTH_TEST,)),
            (gl.Enable if mode.solid else gl.Disable, (GL.GL_CULL_FACE,)),
            (gl.Enable if mode.blend else gl.Disable, (GL.GL_BLEND,)),
            (gl.DepthMask, (mode.solid,)),
            (gl.BlendFuncSeparate, mode.blend) if mode.blend else (gl.DepthFunc, (GL.GL_LEQUAL,)),
        )

    def draw(
        self,
        shader: str,
        uniforms: Uniforms,
        vertices: GpuBuffer,
        instances: GpuBuffer | None = None,
        *,
        indices: GpuBuffer | None = None,
        defines: Iterable[str] = (),
        vertex: str = "",
        strip: bool = False,
    ) -> None:
        """Record one draw call.

        `shader` is the path of both shaders under resources/shaders, without the suffix, unless `vertex` names another
        vertex shader. `uniforms` may hold more than the shaders declare.
        """
        key = vertex or shader, shader, frozenset(defines)
        if self._cold_programs is not None:
            self._cold_programs |= {key} - self.warm_programs
            if self._cold_programs != {key} or key in self.warm_programs:
                return
            self.warm_programs.add(key)
        program = self._programs.get(key) or self._programs.setdefault(key, ShaderProgram(*key, self._preferred_units))
        if program is not self._program:
            self._program = program
            self._calls.append((gl.UseProgram, (program.handle,)))
        self._set_uniforms(program, uniforms)
        inputs = program.attributes, vertices, instances
        if inputs != self._vertex_inputs:
            self._vertex_inputs = inputs
            self._bind_attributes(program, (vertices, instances) if instances else (vertices,))
        primitive = GL.GL_TRIANGLE_STRIP if strip else GL.GL_TRIANGLES
        count = instances.count if instances else 1
        if indices:
            self._calls.append((gl.BindBuffer, (GL.GL_ELEMENT_ARRAY_BUFFER, indices.handle)))
            self._calls.append((gl.DrawElementsInstanced, (primitive, indices.count, GL.GL_UNSIGNED_INT, None, count)))
        else:
            self._calls.append((gl.DrawArraysInstanced, (primitive, 0, vertices.count, count)))
        self.draws += 1

    def draw_quad(self, shader: str, uniforms: Uniforms, defines: Iterable[str] = ()) -> None:
        """Run a fragment shader over the rectangle of the target that the uniform `u_frame` gives."""
        self.draw(shader, uniforms, self.quad, defines=defines, vertex="common/screen_quad", strip=True)

    def read_into(self, buffer: PixelBuffer, box: tuple[int, int, int, int]) -> None:
        """Record a copy of the current target's red channel, as floats. `box` is left, bottom, width and height."""
        self._calls += (
            (gl.BindBuffer, (GL.GL_PIXEL_PACK_BUFFER, buffer.handle)),
            (gl.ReadPixels, (*box, GL.GL_RED, GL.GL_FLOAT, None)),
            (gl.BindBuffer, (GL.GL_PIXEL_PACK_BUFFER, 0)),
        )

    def submit(self) -> None:
        """Make all the recorded GL calls, and raise `RuntimeError` if GL reports an error."""
        calls = self._calls
        self._calls = []
        self._mode = self._viewport_size = self._program = None  # Qt and vispy may change them before the next submit
        for function, arguments in calls:
            function(*arguments)
        gl.ActiveTexture(GL.GL_TEXTURE0)
        if error := gl.GetError():
            raise RuntimeError(f"OpenGL reported error {error:#x}")

    @contextmanager
    def warm_up_next_program(self) -> Iterator[set[object]]:
        """Within the block, skip every draw but the first whose program is not in `warm_programs`.

        Yields a set that collects all the programs that were asked for and were not yet warm.
        """
        self._cold_programs = cold_programs = set[object]()
        try:
            yield cold_programs
        finally:
            self._cold_programs = None

    def _set_uniforms(self, program: ShaderProgram, uniforms: Uniforms) -> None:
        calls = self._calls
        current = program.uniform_values
        bound = self._bound_textures
        for name, setter in program.setters.items():
            if (value := uniforms[name]) != current.get(name):
                current[name] = value
                calls.append((setter, value if isinstance(value, tuple) else (value,)))
        for name, unit in program.texture_units.items():
            if (texture := uniforms[name]) is not bound.get(unit):
                bound[unit] = texture
                calls += (
                    (gl.ActiveTexture, (GL.GL_TEXTURE0 + unit,)),
                    (gl.BindTexture, (GL.GL_TEXTURE_2D, texture.handle)),
                )

    def _bind_attributes(self, program: ShaderProgram, buffers: tuple[GpuBuffer, ...]) -> None:
        calls = self._calls
        bound = self._bound_attributes
        for location in bound.keys() - program.attributes.values():
            calls.append((gl.DisableVertexAttribArray, (location,)))
            del bound[location]
        for buffer in buffers:
            calls.append((gl.BindBuffer, (GL.GL_ARRAY_BUFFER, buffer.handle)))
            for name, (floats, offset) in buffer.layout.items():
                location = program.attributes.get(name, -1)
                if location >= 0 and (old := bound.get(location)) != (buffer, name):
                    bound[location] = buffer, name
                    calls.append(
                        (gl.VertexAttribPointer, (location, floats, GL.GL_FLOAT, False, buffer.stride, offset))
                    )
                    if old is None:
                        calls.append((gl.EnableVertexAttribArray, (location,)))
                    if old is None or old[0].instanced != buffer.instanced:
                        calls.append((gl.VertexAttribDivisor, (location, buffer.instanced)))
