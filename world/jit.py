"""The decorators that compile kernels, so that all of them share one set of options."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import caching, cgutils
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])


class _QuickCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own first loads all that it would need to compile, which takes over half a second, even for a hit."""

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)


def kernel(function: F) -> F:
    """Compile a function over plain arrays. It releases the GIL, so the window stays live while it runs.

    There is no fast-math: results must not depend on the processor. numba's cache notices a change to a kernel's own
    file only, so kernels that call each other belong in one file.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _QuickCache(function)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a helper into the kernels that call it. It cannot allocate, so its arrays need no reference counts."""
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(error_model="numpy", **options)(function))


@numba.extending.intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` hints that an element will soon be read. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(value) for value in (0, 3, 1)]  # for reading, keep it close, it is data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *flags])
        return context.get_dummy_value()

    return numba.void(array, numba.int64), emit
