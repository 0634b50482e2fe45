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

from pyrelago.editor.render.gl.buffers import GpuBuffer, PixelBuffer, VertexArray
from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.programs import ShaderProgram, Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import Framebuffer
from pyrelago.editor.render.gl.textures import GpuTexture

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
    writes_depth: bool
    blend: tuple[int, int, int, int] | None
    culls_back_faces: bool = False


class DrawMode(_GlState, Enum):
    """A combination of depth testing, depth writing and blending to draw with.

    In the world's picture, alpha holds the fire's glow, so the modes that blend something into it also hide the glow.
    """

    OPAQUE = True, True, None, True
    OPAQUE_TWO_SIDED = True, True, None
    OPAQUE_BLENDED = True, True, (_ALPHA, _ONE_MINUS_ALPHA, _ZERO, _ONE_MINUS_ALPHA), True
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
        """What GL will have bound at each texture unit. Only what differs is set."""
        self.common_defines: frozenset[str] = frozenset()
        """The defines that every draw gets besides its own."""
        self.warm_programs: set[object] = set()
        """The programs that have been drawn with under `collect_cold_programs`."""
        self._cold_programs: set[object] | None = None
        self._warms_one = False
        self._vertex_array: VertexArray | None = None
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
            (gl.Enable if mode.culls_back_faces else gl.Disable, (GL.GL_CULL_FACE,)),
            (gl.Enable if mode.blend else gl.Disable, (GL.GL_BLEND,)),
            (gl.DepthMask, (mode.writes_depth,)),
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
        span: range | None = None,
    ) -> None:
        """Record one draw call.

        `shader` is the path of both shaders under resources/shaders, without the suffix, unless `vertex` names another
        vertex shader. `uniforms` may hold more than the shaders declare. `span` is the indices to draw, or without
        any the vertices, if not all.
        """
        key = vertex or shader, shader, self.common_defines.union(defines)
        if self._cold_programs is not None:
            self._cold_programs |= {key} - self.warm_programs
            if not self._warms_one or self._cold_programs != {key} or key in self.warm_programs:
                return
            self.warm_programs.add(key)
        program = self._programs.get(key) or self._programs.setdefault(key, ShaderProgram(*key, self._preferred_units))
        if program is not self._program:
            self._program = program
            self._calls.append((gl.UseProgram, (program.handle,)))
        self._set_uniforms(program, uniforms)
        self._bind_buffers(program, vertices, instances, indices)
        primitive = GL.GL_TRIANGLE_STRIP if strip else GL.GL_TRIANGLES
        copies = instances.count if instances else 1
        first, count = (0, (indices or vertices).count) if span is None else (span.start, len(span))
        if indices:
            self._calls.append((gl.DrawElementsInstanced, (primitive, count, GL.GL_UNSIGNED_INT, 4 * first, copies)))
        else:
            self._calls.append((gl.DrawArraysInstanced, (primitive, first, count, copies)))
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
        # Qt and vispy may change these before the next submit.
        self._mode = self._viewport_size = self._program = self._vertex_array = None
        for function, arguments in calls:
            function(*arguments)
        gl.ActiveTexture(GL.GL_TEXTURE0)
        if error := gl.GetError():
            raise RuntimeError(f"OpenGL reported error {error:#x}")

    @contextmanager
    def collect_cold_programs(self, *, warms_one: bool) -> Iterator[set[object]]:
        """Within the block, skip every draw, except with `warms_one` the first whose program is not warm.

        Yields a set that collects all the programs that were asked for and were not yet warm.
        """
        self._cold_programs = cold_programs = set[object]()
        self._warms_one = warms_one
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
                    (gl.BindTexture, (texture.target, texture.handle)),
                )

    def _bind_buffers(self, program: ShaderProgram, vertices: GpuBuffer, *others: GpuBuffer | None) -> None:
        key = program, vertices, *others
        if (vertex_array := vertices.vertex_arrays.get(key)) is None:
            vertex_array = VertexArray(program.attributes, [vertices, *filter(None, others)])
            for buffer in vertex_array.buffers:
                buffer.vertex_arrays[key] = vertex_array
        if vertex_array is not self._vertex_array:
            self._vertex_array = vertex_array
            self._calls.append((gl.BindVertexArray, (vertex_array.handle,)))
