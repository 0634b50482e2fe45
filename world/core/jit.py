"""The decorators that compile kernels, so that all of them share one set of options."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import caching, cgutils, types
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])
_HELPER = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _QuickCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own first loads all that it would need to compile, which takes over half a second, even for a hit."""

    def __init__(self, function: Any) -> None:
        """numba's own notices a change to the kernel's file only, and not to the files of the helpers that it calls."""
        super().__init__(function)
        self._cache_file._source_stamp = _stamps(function.__module__)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """A full disk only makes the next start slower. The index goes, or it could name an older kernel's file."""
        try:
            super().save_overload(signature, compiled)
        except OSError:
            with suppress(OSError):
                Path(self._cache_file._index_path).unlink()

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)


@cache
def _stamps(module_name: str) -> frozenset[tuple[object, ...]]:
    """Of a module's file and the numbers that it imports, which numba freezes.

    And the same for every module that it takes a compiled function or a tuple's type from.
    """
    module = sys.modules[module_name]
    used = {
        value.__module__
        for value in vars(module).values()
        if numba.extending.is_jitted(value) or (isinstance(value, type) and issubclass(value, tuple))
    }
    status = Path(str(module.__file__)).stat()
    others = (_stamps(name) for name in used - {module_name} if name.startswith("pyrelago."))
    numbers = repr([value for value in vars(module).values() if _is_numeric(value)])
    return frozenset[tuple[object, ...]]({(module_name, status.st_mtime, status.st_size, numbers)}).union(*others)


def _is_numeric(value: object) -> bool:
    return all(map(_is_numeric, value)) if isinstance(value, tuple) else isinstance(value, int | float)


def kernel(function: F) -> F:
    """Compile a function over plain arrays. It releases the GIL, so the window stays live while it runs.

    There is no fast-math: results must not depend on the processor.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _QuickCache(function)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a helper into the kernels that call it. It cannot allocate, so its arrays need no reference counts."""
    return _helper(function, forceinline=True)


def routine(function: F) -> F:
    """As `inlined`, for a helper that is large or seldom reached: it stays a call."""
    return _helper(function, forceinline=False)


def _helper(function: F, *, forceinline: bool) -> F:
    """numba would compile it again for each constant and each width of integer that it is called with."""
    compiled = numba.njit(forceinline=forceinline, **_HELPER)(function)
    template_for = compiled.get_call_template
    compiled.get_call_template = lambda arguments, named: template_for(tuple(map(_widened, arguments)), named)
    return cast(F, compiled)


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_widened(member) for member in kind])
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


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
