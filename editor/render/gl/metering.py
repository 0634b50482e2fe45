"""Measures draws, allocations and live objects at the GL calls themselves, independently of the renderer's counts."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from OpenGL import GL

from pyrelago.editor.render.gl.calls import BLOCKING_CALLS, DRAW_CALLS, gl

_OBJECT_KINDS = ("Buffer", "Texture", "Framebuffer", "VertexArray", "Program", "Shader")
_ALLOCATING_CALLS = "glBufferData", "glTexImage2D", "glTexImage3D", "glLinkProgram"
_MAX_HANDLE_GAP = 4096


@dataclass
class DriverMeter:
    """Running totals of draw calls, of the seconds that the driver spent drawing, and of GPU allocations."""

    draws: int = 0
    drawing_s: float = 0.0
    allocations: int = 0


@contextmanager
def meter_driver() -> Iterator[DriverMeter]:
    """Count every draw and allocation within the block, and time the calls in which the driver draws.

    Each pass is waited for before the next begins. Otherwise a software renderer's threads, still drawing it, would
    take the cores from the main thread, and the delay would be counted as the main thread's own time.
    """
    meter = DriverMeter()
    originals = {name: getattr(gl, name) for name in (*BLOCKING_CALLS, "BindFramebuffer")}

    def timed(name: str) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            started = time.perf_counter()
            originals[name](*arguments)
            meter.drawing_s += time.perf_counter() - started
            meter.draws += name in DRAW_CALLS

        return call

    def finish_then_bind(*arguments: Any) -> None:
        gl.Finish()
        originals["BindFramebuffer"](*arguments)

    def counted(original: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            meter.allocations += 1
            return original(*arguments)

        return call

    with ExitStack() as stack:
        wrappers = [(gl, name, timed(name) if name in BLOCKING_CALLS else finish_then_bind) for name in originals]
        wrappers += [(GL, name, counted(getattr(GL, name))) for name in _ALLOCATING_CALLS]
        for module, name, wrapper in wrappers:
            stack.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, wrapper)
        yield meter


def count_gl_objects() -> int:
    """Return how many objects the current context holds.

    GL cannot list them, so it is asked about each handle in turn, until a long run of handles is unused.
    """
    count = 0
    for kind in _OBJECT_KINDS:
        exists = getattr(GL, f"glIs{kind}")
        handle = 1
        last_found = 0
        while handle < last_found + _MAX_HANDLE_GAP:
            if exists(handle):
                count += 1
                last_found = handle
            handle += 1
    return count
