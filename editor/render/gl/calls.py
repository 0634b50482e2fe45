"""The GL calls that every frame makes, bound as bare C functions.

Through vispy's command queue, ten draws cost more than all the rest of a frame. PyOpenGL's functions release the GIL,
and getting it back from a busy worker takes far longer than the call. So here only the calls that may block release it.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_float, c_int, c_ssize_t, c_ubyte, c_void_p
from typing import Any

from OpenGL.platform import PLATFORM

from pyrelago.world.core.errors import InputError

DRAW_CALLS = {"DrawArraysInstanced": (c_int,) * 4, "DrawElementsInstanced": (c_int, c_int, c_int, c_void_p, c_int)}
"""The calls that count as draws, with their argument types."""
BLOCKING_CALLS = {**DRAW_CALLS, "Clear": (c_int,), "Finish": (), "ReadPixels": (*(c_int,) * 6, c_void_p)}
"""The calls in which the driver draws, or waits until it has."""

_QUICK_CALLS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("ActiveTexture", "DepthFunc", "Disable", "Enable", "UseProgram"), (c_int,)),
    **dict.fromkeys(("BindVertexArray", "EnableVertexAttribArray"), (c_int,)),
    **dict.fromkeys(("BindBuffer", "BindFramebuffer", "BindTexture", "PixelStorei"), (c_int, c_int)),
    **dict.fromkeys(("BlendFuncSeparate", "Viewport"), (c_int,) * 4),
    **dict.fromkeys(("UniformMatrix3fv", "UniformMatrix4fv"), (c_int, c_int, c_ubyte, c_void_p)),
    **{f"Uniform{count}f": (c_int, *(c_float,) * count) for count in (1, 2, 3, 4)},
    **{f"Uniform{count}i": (c_int, *(c_int,) * count) for count in (1, 2, 3, 4)},
    **{f"Uniform{count}{kind}v": (c_int, c_int, c_void_p) for count in (1, 2, 3, 4) for kind in "fi"},
    **dict.fromkeys(("BufferSubData", "GetBufferSubData"), (c_int, c_ssize_t, c_ssize_t, c_void_p)),
    "ClearColor": (c_float,) * 4,
    "DepthMask": (c_ubyte,),
    "GetError": (),
    "GetFloatv": (c_int, c_void_p),
    "TexParameteri": (c_int,) * 3,
    "TexSubImage2D": (*(c_int,) * 8, c_void_p),
    "TexSubImage3D": (*(c_int,) * 10, c_void_p),
    "VertexAttribDivisor": (c_int, c_int),
    "VertexAttribPointer": (c_int, c_int, c_int, c_ubyte, c_int, c_void_p),
}


class _GlFunctions:
    """GL's functions as attributes, without their `gl` prefix."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """Bind a function on first use, since Windows has no addresses until a context is current."""
        if name not in BLOCKING_CALLS and name not in _QUICK_CALLS:
            raise AttributeError(name)
        if name in BLOCKING_CALLS:
            prototype = ctypes.CFUNCTYPE(None, *BLOCKING_CALLS[name])
        else:
            prototype = ctypes.PYFUNCTYPE(c_int if name == "GetError" else None, *_QUICK_CALLS[name])
        function: Callable[..., Any] = prototype(_address(f"gl{name}"))
        setattr(self, name, function)
        return function


def _address(name: str) -> int:
    function = getattr(PLATFORM.GL, name, None) or PLATFORM.getExtensionProcedure(name.encode())
    if function and (address := ctypes.cast(function, c_void_p).value):
        return address
    raise InputError(f"This OpenGL has no {name}. Update the graphics driver, or use Mesa's software renderer.")


gl = _GlFunctions()
