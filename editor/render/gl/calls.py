"""The GL calls that every frame makes, bound as bare C functions.

vispy creates and fills the GL objects, but through its command queue the ten draws of a frame cost more than all the
rest of the frame. PyOpenGL's functions release the GIL, and getting it back from a busy worker takes far longer than
the call. So here only the calls that may block release it.
"""

import ctypes
import re
from collections.abc import Callable
from ctypes import c_float, c_int, c_ssize_t, c_ubyte, c_void_p
from typing import Any

from OpenGL import GL
from OpenGL.platform import PLATFORM

from pyrelago.world.core.errors import InputError

DRAW_CALLS = {"DrawArraysInstanced": (c_int,) * 4, "DrawElementsInstanced": (c_int, c_int, c_int, c_void_p, c_int)}
"""The calls that count as draws, with their argument types."""
BLOCKING_CALLS = {**DRAW_CALLS, "Clear": (c_int,), "Finish": (), "ReadPixels": (*(c_int,) * 6, c_void_p)}
"""The calls in which the driver draws, or waits until it has."""

_QUICK_CALLS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("ActiveTexture", "DepthFunc", "Disable", "Enable", "UseProgram"), (c_int,)),
    **dict.fromkeys(("DisableVertexAttribArray", "EnableVertexAttribArray"), (c_int,)),
    **dict.fromkeys(("BindBuffer", "BindFramebuffer", "BindTexture", "VertexAttribDivisor"), (c_int, c_int)),
    **dict.fromkeys(("BlendFuncSeparate", "Viewport"), (c_int,) * 4),
    **dict.fromkeys(("UniformMatrix3fv", "UniformMatrix4fv"), (c_int, c_int, c_ubyte, c_void_p)),
    **{f"Uniform{count}f": (c_int, *(c_float,) * count) for count in (1, 2, 3, 4)},
    **dict.fromkeys(("BufferSubData", "GetBufferSubData"), (c_int, c_ssize_t, c_ssize_t, c_void_p)),
    "ClearColor": (c_float,) * 4,
    "DepthMask": (c_ubyte,),
    "GetError": (),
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


def _is_legacy() -> bool:
    """Return whether the context is older than OpenGL 3.3, as macOS's is."""
    return tuple(map(int, re.findall(rb"\d+", GL.glGetString(GL.GL_VERSION))[:2])) < (3, 3)


def _address(name: str) -> int:
    """Return a GL function's address.

    A legacy context has instancing only as an ARB extension. Its driver may export the newer names too, and then refuse
    calls to them.
    """
    if name[2:] in (*DRAW_CALLS, "VertexAttribDivisor") and _is_legacy():
        name += "ARB"
    function = getattr(PLATFORM.GL, name, None) or PLATFORM.getExtensionProcedure(name.encode())
    if function and (address := ctypes.cast(function, c_void_p).value):
        return address
    raise InputError(f"This OpenGL has no {name}. Update the graphics driver, or use Mesa's software renderer.")


gl = _GlFunctions()
