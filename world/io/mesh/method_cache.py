"""Remembering a method's results for as long as its object lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def cached_method(method: F) -> F:
    """Cache a method by its positional arguments.

    `functools.cache` on a bound method makes a cycle, which would keep a large model in memory until a full collection.
    """

    @wraps(method)
    def cached(self: object, *args: object) -> Any:
        results = vars(self).setdefault("_cached_results", {})
        if (method, args) not in results:
            results[method, args] = method(self, *args)
        return results[method, args]

    return cast(F, cached)
