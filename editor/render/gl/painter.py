"""A frame's draws, which are first all written down and then sent to GL together.

A software renderer empties the processor's caches with each draw, and Python that runs between two is several times
slower for it.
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
_REST = GL.GL_ONE_MINUS_SRC_ALPHA


class _GlState(NamedTuple):
    tests_depth: bool
    solid: bool
    """It writes depth, and has its back faces culled."""
    blend: tuple[int, int, int, int] | None


class DrawMode(_GlState, Enum):
    """In the world's picture alpha holds the fire's glow, which what is blended in must hide."""

    OPAQUE = True, True, None
    OPAQUE_BLENDED = True, True, (_ALPHA, _REST, _ZERO, _REST)
    WORLD_OVERLAY = True, False, (_ALPHA, _REST, _ZERO, _REST)
    COPY = False, False, None
    SCREEN_OVERLAY = False, False, (_ALPHA, _REST, _ZERO, _ONE)
    ADDITIVE = False, False, (_ONE, _ONE, _ONE, _ONE)
    PREMULTIPLIED = False, False, (_ONE, _REST, _ONE, _REST)


class Painter:
    """A buffer or a texture is read when the draws are sent, so it can hold only one thing for each `send`.

    A program is compiled when it is first drawn with. A software renderer runs both sides of every branch, so what is
    off is compiled out with `defines`.
    """

    def __init__(self, pool: GpuPool) -> None:
        self.quad = pool.vertices("shapes", a_corner=2).fill(_QUAD)
        """A triangle strip."""
        self.draws = 0
        self._calls: list[tuple[Callable[..., None], tuple[Any, ...]]] = []
        self._programs: dict[tuple[str, str, frozenset[str]], ShaderProgram] = {}
        self._usual_units: dict[str, int] = {}
        self._bound: dict[int, GpuTexture] = {}
        self._fed: dict[int, tuple[GpuBuffer, str]] = {}
        """What GL will have at each texture unit and each attribute. Only what differs is set."""
        self.warm_programs: set[object] = set()
        """The programs that `warming_one` has drawn with."""
        self._put_off: set[object] | None = None
        self._feeding: object = None
        self._mode: DrawMode | None = None
        self._size: object = None
        self._program: ShaderProgram | None = None

    def set_target(self, surface: Framebuffer, mode: DrawMode, *, clear: int = 0) -> None:
        """`clear` is COLOUR, DEPTH or both."""
        self._calls.append((gl.BindFramebuffer, (_FRAMEBUFFER, surface.handle)))
        if surface.size != self._size:
            self._size = surface.size
            self._calls.append((gl.Viewport, (0, 0, *surface.size)))
        self.set_mode(mode)
        if clear:
            self._calls += (gl.ClearColor, (0, 0, 0, 0)), (gl.Clear, (clear,))

    def set_mode(self, mode: DrawMode) -> None:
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
        name: str,
        uniforms: Uniforms,
        vertices: GpuBuffer,
        instances: GpuBuffer | None = None,
        *,
        indices: GpuBuffer | None = None,
        defines: Iterable[str] = (),
        vertex: str = "",
        strip: bool = False,
    ) -> None:
        """`name` is that of both shaders, unless `vertex` differs. `uniforms` may hold more than they declare."""
        key = vertex or name, name, frozenset(defines)
        if self._put_off is not None:
            self._put_off |= {key} - self.warm_programs
            if self._put_off != {key} or key in self.warm_programs:
                return
            self.warm_programs.add(key)
        program = self._programs.get(key) or self._programs.setdefault(key, ShaderProgram(*key, self._usual_units))
        if program is not self._program:
            self._program = program
            self._calls.append((gl.UseProgram, (program.handle,)))
        self._set_uniforms(program, uniforms)
        if (feeding := (program.attributes, vertices, instances)) != self._feeding:
            self._feeding = feeding
            self._feed(program, (vertices, instances) if instances else (vertices,))
        shape = GL.GL_TRIANGLE_STRIP if strip else GL.GL_TRIANGLES
        count = instances.count if instances else 1
        if indices:
            self._calls.append((gl.BindBuffer, (GL.GL_ELEMENT_ARRAY_BUFFER, indices.handle)))
            self._calls.append((gl.DrawElementsInstanced, (shape, indices.count, GL.GL_UNSIGNED_INT, None, count)))
        else:
            self._calls.append((gl.DrawArraysInstanced, (shape, 0, vertices.count, count)))
        self.draws += 1

    def draw_quad(self, name: str, uniforms: Uniforms, defines: Iterable[str] = ()) -> None:
        """Run a fragment shader over the rectangle `u_frame`."""
        self.draw(name, uniforms, self.quad, defines=defines, vertex="screen", strip=True)

    def read_into(self, buffer: PixelBuffer, box: tuple[int, int, int, int]) -> None:
        """Have GL copy the red of the surface in hand, as floats: from this left and bottom, this wide and high."""
        self._calls += (
            (gl.BindBuffer, (GL.GL_PIXEL_PACK_BUFFER, buffer.handle)),
            (gl.ReadPixels, (*box, GL.GL_RED, GL.GL_FLOAT, None)),
            (gl.BindBuffer, (GL.GL_PIXEL_PACK_BUFFER, 0)),
        )

    def submit(self) -> None:
        calls = self._calls
        self._calls = []
        self._mode = self._size = self._program = None  # Qt and vispy may change them before the next send
        for function, arguments in calls:
            function(*arguments)
        gl.ActiveTexture(GL.GL_TEXTURE0)
        if error := gl.GetError():
            raise RuntimeError(f"OpenGL reported error {error:#x}")

    @contextmanager
    def warm_up_next_program(self) -> Iterator[set[object]]:
        """Within this, only the first program that is not `warm` is drawn with. Yields the set of all such."""
        self._put_off = new = set[object]()
        try:
            yield new
        finally:
            self._put_off = None

    def _set_uniforms(self, program: ShaderProgram, uniforms: Uniforms) -> None:
        calls = self._calls
        sent = program.sent
        bound = self._bound
        for name, setter in program.setters.items():
            if (value := uniforms[name]) != sent.get(name):
                sent[name] = value
                calls.append((setter, value if isinstance(value, tuple) else (value,)))
        for name, unit in program.units.items():
            if (texture := uniforms[name]) is not bound.get(unit):
                bound[unit] = texture
                calls += (
                    (gl.ActiveTexture, (GL.GL_TEXTURE0 + unit,)),
                    (gl.BindTexture, (GL.GL_TEXTURE_2D, texture.handle)),
                )

    def _feed(self, program: ShaderProgram, buffers: tuple[GpuBuffer, ...]) -> None:
        calls = self._calls
        fed = self._fed
        for place in fed.keys() - program.attributes.values():
            calls.append((gl.DisableVertexAttribArray, (place,)))
            del fed[place]
        for buffer in buffers:
            calls.append((gl.BindBuffer, (GL.GL_ARRAY_BUFFER, buffer.handle)))
            for name, (floats, offset) in buffer.layout.items():
                place = program.attributes.get(name, -1)
                if place >= 0 and (old := fed.get(place)) != (buffer, name):
                    fed[place] = buffer, name
                    calls.append((gl.VertexAttribPointer, (place, floats, GL.GL_FLOAT, False, buffer.stride, offset)))
                    if old is None:
                        calls.append((gl.EnableVertexAttribArray, (place,)))
                    if old is None or old[0].instanced != buffer.instanced:
                        calls.append((gl.VertexAttribDivisor, (place, buffer.instanced)))
