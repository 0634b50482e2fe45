"""Measuring at the door to GL, so that the figures do not rest on the renderer's own accounts."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from OpenGL import GL
from vispy import gloo

from pyrelago.editor.render.gl.calls import BLOCKING_CALLS, DRAW_CALLS, gl

_OBJECT_KINDS = ("Buffer", "Texture", "Framebuffer", "Renderbuffer", "Program", "Shader")
_ALLOCATING = "glBufferData", "glTexImage2D", "glRenderbufferStorage", "glLinkProgram"
_MAX_HANDLE_GAP = 4096


@dataclass
class DriverMeter:
    draws: int = 0
    drawing_s: float = 0.0
    allocations: int = 0


@contextmanager
def meter_driver() -> Iterator[DriverMeter]:
    """Count every draw and every allocation, and time the calls in which the driver draws.

    A pass is waited for before the next begins. Or a software renderer's threads, still drawing it, would take the
    cores from the main thread, and that would be counted as the main thread's own time.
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

    def next_pass(*arguments: Any) -> None:
        gl.Finish()
        originals["BindFramebuffer"](*arguments)

    def counted(original: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            meter.allocations += 1
            return original(*arguments)

        return call

    with ExitStack() as stack:
        stand_ins = [(gl, name, timed(name) if name in BLOCKING_CALLS else next_pass) for name in originals]
        stand_ins += [(door, name, counted(getattr(door, name))) for door in (GL, gloo.gl) for name in _ALLOCATING]
        for door, name, stand_in in stand_ins:
            stack.callback(setattr, door, name, getattr(door, name))
            setattr(door, name, stand_in)
        yield meter


def count_gl_objects() -> int:
    """How many objects the context holds. GL has no list, so it is asked about each name until they run out."""
    count = 0
    for kind in _OBJECT_KINDS:
        exists = getattr(GL, f"glIs{kind}")
        name = 0
        last_found = 0
        while (name := name + 1) < last_found + _MAX_HANDLE_GAP:
            if exists(name):
                count = count + 1
                last_found = name
    return count
