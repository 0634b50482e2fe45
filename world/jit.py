"""The decorators that compile kernels, so that all of them share one set of options."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function over plain arrays. It releases the GIL, so the window stays live while it runs.

    There is no fast-math: results must not depend on the processor. numba's cache notices a change to a kernel's own
    file only, so kernels that call each other belong in one file.
    """
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: F) -> F:
    """Compile a helper into the kernels that call it. It cannot allocate, so its arrays need no reference counts."""
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(error_model="numpy", **options)(function))
