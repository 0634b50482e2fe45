"""The GL calls that every frame makes, as bare C functions.

vispy makes and fills the objects, but through its command queue the ten draws of a frame cost more than all the rest
of it. PyOpenGL's own functions let go of the GIL, and getting it back from a busy worker takes far longer than the
call. So only those that may take long let go of it here.
"""

import ctypes
import re
from collections.abc import Callable
from ctypes import c_float as real
from ctypes import c_int as whole
from ctypes import c_ssize_t as size
from ctypes import c_ubyte as flag
from ctypes import c_void_p as pointer
from typing import Any

from OpenGL import GL
from OpenGL.platform import PLATFORM

from pyrelago.world.core.errors import InputError

DRAW_CALLS = {"DrawArraysInstanced": (whole,) * 4, "DrawElementsInstanced": (whole, whole, whole, pointer, whole)}
BLOCKING_CALLS = {**DRAW_CALLS, "Clear": (whole,), "Finish": (), "ReadPixels": (*(whole,) * 6, pointer)}
"""The calls in which the driver draws, or waits until it has."""

_QUICK_CALLS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("ActiveTexture", "DepthFunc", "Disable", "Enable", "UseProgram"), (whole,)),
    **dict.fromkeys(("DisableVertexAttribArray", "EnableVertexAttribArray"), (whole,)),
    **dict.fromkeys(("BindBuffer", "BindFramebuffer", "BindTexture", "VertexAttribDivisor"), (whole, whole)),
    **dict.fromkeys(("BlendFuncSeparate", "Viewport"), (whole,) * 4),
    **dict.fromkeys(("UniformMatrix3fv", "UniformMatrix4fv"), (whole, whole, flag, pointer)),
    **{f"Uniform{count}f": (whole, *(real,) * count) for count in (1, 2, 3, 4)},
    **dict.fromkeys(("BufferSubData", "GetBufferSubData"), (whole, size, size, pointer)),
    "ClearColor": (real,) * 4,
    "DepthMask": (flag,),
    "GetError": (),
    "VertexAttribPointer": (whole, whole, whole, flag, whole, pointer),
}


class _GlFunctions:
    def __getattr__(self, name: str) -> Callable[..., Any]:
        """Found on first use, since Windows has no addresses until a context is current."""
        if name not in BLOCKING_CALLS and name not in _QUICK_CALLS:
            raise AttributeError(name)
        result = whole if name == "GetError" else None
        kind = (
            ctypes.CFUNCTYPE(None, *BLOCKING_CALLS[name])
            if name in BLOCKING_CALLS
            else ctypes.PYFUNCTYPE(result, *_QUICK_CALLS[name])
        )
        function: Callable[..., Any] = kind(_address(f"gl{name}"))
        setattr(self, name, function)
        return function


def _is_legacy() -> bool:
    """Whether the context is older than 3.3, as macOS's is."""
    return tuple(map(int, re.findall(rb"\d+", GL.glGetString(GL.GL_VERSION))[:2])) < (3, 3)


def _address(name: str) -> int:
    """A legacy context has instancing as an extension. A driver may export the newer names too, and refuse them."""
    name += "ARB" if name[2:] in (*DRAW_CALLS, "VertexAttribDivisor") and _is_legacy() else ""
    found = getattr(PLATFORM.GL, name, None) or PLATFORM.getExtensionProcedure(name.encode())
    if found and (address := ctypes.cast(found, pointer).value):
        return address
    raise InputError(f"This OpenGL has no {name}. Update the graphics driver, or use Mesa's software renderer.")


gl = _GlFunctions()
