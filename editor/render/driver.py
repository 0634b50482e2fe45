"""Measuring at the door to GL, so that the figures do not rest on the renderer's own accounts."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from OpenGL import GL

from pyrelago.editor.render.calls import DRAWING, DRAWS, gl

_KINDS = ("Buffer", "Texture", "Framebuffer", "Renderbuffer", "Program", "Shader")
_LONGEST_GAP = 4096


@dataclass
class DriverMeter:
    draws: int = 0
    drawing_s: float = 0.0


@contextmanager
def metered() -> Iterator[DriverMeter]:
    """Count every draw, and time the calls in which the driver draws.

    A pass is waited for before the next begins. Or a software renderer's threads, still drawing it, would take the
    cores from the main thread, and that would be counted as the main thread's own time.
    """
    meter, originals = DriverMeter(), {name: getattr(gl, name) for name in (*DRAWING, "BindFramebuffer")}

    def timed(name: str) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            started = time.perf_counter()
            originals[name](*arguments)
            meter.drawing_s += time.perf_counter() - started
            meter.draws += name in DRAWS

        return call

    def next_pass(*arguments: Any) -> None:
        gl.Finish()
        originals["BindFramebuffer"](*arguments)

    for name in originals:
        setattr(gl, name, timed(name) if name in DRAWING else next_pass)
    try:
        yield meter
    finally:
        for name, original in originals.items():
            setattr(gl, name, original)


def live_objects() -> int:
    """How many objects the context holds. GL has no list, so it is asked about each name until they run out."""
    count = 0
    for kind in _KINDS:
        exists, name, last_found = getattr(GL, f"glIs{kind}"), 0, 0
        while (name := name + 1) < last_found + _LONGEST_GAP:
            if exists(name):
                count, last_found = count + 1, name
    return count
