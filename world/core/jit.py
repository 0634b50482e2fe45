"""The decorators that compile functions with numba, so that all of them share one set of options and one cache."""

from __future__ import annotations

import hashlib
import shutil
import sys
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, type_callable

F = TypeVar("F", bound=Callable[..., Any])


_helpers: dict[int, Any] = {}
"""numba's dispatcher for each `inlined` or `routine` function, by the function's id. numba holds them only weakly."""
_config_lock = threading.Lock()


def kernel(function: F) -> F:
    """Compile a function over plain arrays, for Python to call, and keep the machine code on disk.

    A kernel releases the GIL, so the window stays live while it runs. There is no fast-math: results must not depend on
    the processor. Compiled code cannot call a kernel, only `inlined` and `routine` helpers.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        compiled = _cached_dispatcher(function, options)
    except RuntimeError:  # numba found no folder that it can write to
        compiled = numba.njit(**options)(function)

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return compiled(*arguments, **keywords)
        except OSError:  # compiled, but not saved and not yet run: a full disk only makes the next start slower
            shutil.rmtree(compiled.stats.cache_path, ignore_errors=True)
            return compiled(*arguments, **keywords)

    return cast(F, call)


def inlined(function: F) -> F:
    """Compile a helper into the kernels that call it. A helper cannot allocate arrays."""
    return _register_helper(function, forceinline=True)


def routine(function: F) -> F:
    """Compile a helper that stays a call, because it is large or seldom reached. A helper cannot allocate arrays."""
    return _register_helper(function, forceinline=False)


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Hint to the processor that `array[index]` will soon be read. Any index is safe. For compiled code only."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flags = [ir.IntType(32)(value) for value in (0, 3, 1)]  # for reading, keep it close, it is data
        function_type = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=function_type), [address, *flags])
        return context.get_dummy_value()

    return numba.void(array, numba.int64), emit


def _register_helper(function: F, *, forceinline: bool) -> F:
    """Let compiled code call a function, which is compiled once for all constants and all widths of integer."""
    # `_nrt=False` is numba's documented switch (see `register_jitable`) for turning reference counting off.
    compiled = numba.njit(
        forceinline=forceinline, error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )(function)
    compiled_type = numba.typeof(compiled)

    @type_callable(function)  # type: ignore[untyped-decorator]
    def type_call(context: Any) -> Any:
        @wraps(function)
        def signature_for(*argument_types: Any, **keyword_types: Any) -> Any:
            return context.resolve_function_type(compiled_type, tuple(map(_widen, argument_types)), keyword_types)

        return signature_for

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def emit_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_function(compiled_type, signature)(builder, arguments)

    _helpers[id(function)] = compiled
    return function


def _widen(numba_type: Any) -> Any:
    """Return a type with its constants made general and its signed integers made 64 bits wide."""
    numba_type = types.unliteral(numba_type)
    if isinstance(numba_type, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_widen(member) for member in numba_type])
    return types.int64 if isinstance(numba_type, types.Integer) and numba_type.signed else numba_type


def _cached_dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """Return numba's dispatcher for a kernel, cached by a `KernelCacheLocator`. Other libraries keep numba's own."""
    with _config_lock:
        default_folder = numba.njit(cache=True)(function).stats.cache_path  # this heeds NUMBA_CACHE_DIR
        KernelCacheLocator.parent_folder = Path(default_folder)
        default_locators = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{KernelCacheLocator.__name__}"
        try:
            compiled = numba.njit(cache=True, **options)(function)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = default_locators
    return compiled


class KernelCacheLocator:
    """Tells numba where to cache one kernel: in its own folder, in files named for all the source that it depends on.

    numba's own locators notice a change to the kernel's file only, and not to helpers or constants that it imports.
    """

    parent_folder: Path

    def __init__(self, function: Any) -> None:
        self._folder = self.parent_folder / f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self._digest = _source_digest(function.__module__)

    @classmethod
    def from_function(cls, function: Any, source_file: str) -> KernelCacheLocator:
        """Return the locator for a kernel."""
        return cls(function)

    def get_cache_path(self) -> str:
        """Return the kernel's folder."""
        return str(self._folder)

    def get_source_stamp(self) -> str:
        """Return the value that numba compares to tell whether the cache is fresh."""
        return self._digest

    def get_disambiguator(self) -> str:
        """Return the text that numba puts in the files' names, so that a half-saved cache cannot name old code."""
        return self._digest

    def ensure_cache_path(self) -> None:
        """Make the folder, and delete the files of other versions of the source. numba calls this before it saves."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for file in self._folder.iterdir():
            if self._digest not in file.name:
                file.unlink(missing_ok=True)


@cache
def _source_digest(module_name: str) -> str:
    """Hash all that a module's compiled code depends on.

    That is its file, the constants that numba freezes, this file, numba's version, and the same for every module that
    it takes a helper or a named tuple from.
    """
    module = sys.modules[module_name]
    values = list(vars(module).values())
    digest = hashlib.sha256(numba.__version__.encode())
    digest.update(Path(__file__).read_bytes())
    digest.update(Path(str(module.__file__)).read_bytes())
    digest.update(repr([value for value in values if _is_constant(value)]).encode())
    for name in sorted({value.__module__ for value in values if _is_compiled_in(value)} - {module_name}):
        digest.update(_source_digest(name).encode())
    return digest.hexdigest()[:12]


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, int | float | np.number | np.dtype)


def _is_compiled_in(value: object) -> bool:
    is_named_tuple = isinstance(value, type) and issubclass(value, tuple) and value.__module__.startswith("pyrelago.")
    return is_named_tuple or id(value) in _helpers
