"""Running the console's statements on a worker, with the open world as `world`."""

import ast
import codeop
import linecache
import pydoc
import rlcompleter
import sys
import traceback
from collections import deque
from functools import partial
from itertools import count, takewhile
from types import FrameType
from typing import Any

from pyrelago import fire, world
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError, Progress
from pyrelago.world.model.world import World

_FILE_PREFIX = "<console "
_MAX_VALUE_CHARACTERS = 4000
_MAX_UNREAD_WRITES = 10_000


class _Interrupted(BaseException):
    """Stops a statement. It is no `Exception`, so that the statement's own `except Exception` lets it through."""


class Interpreter:
    """The console's variables and output. They last from one statement to the next."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {"__name__": "__console__", "print": self._print, "help": self._help}
        for module in (world, fire):
            self.names |= {name: getattr(module, name) for name in module.__all__}
        self._output: deque[str] = deque(maxlen=_MAX_UNREAD_WRITES)
        self._statement_numbers = count(1)

    def run(self, source: str, open_world: World, island_name: str, progress: Progress) -> World | None:
        """Run source code, and return the world that it leaves in `world`, or None if it raises.

        Its output, its last expression's value and any traceback wait for `read_output`.
        """
        self.names |= {"world": open_world, "island": island_name, "progress": progress}
        try:
            self._execute(source, progress)
            result = self.names.get("world")
            if not isinstance(result, World):
                raise InputError(f"`world` must stay a World, but its type is now {type(result).__name__}.")
        except _Interrupted:
            raise CancelledError from None
        except CancelledError:
            raise
        except InputError as error:
            self.write(f"{error}\n")
        except BaseException as error:
            self.write(_format_error(error))
        else:
            return result
        return None

    def write(self, text: str) -> None:
        """Add to the output. Any thread may call this."""
        self._output.append(text)

    def read_output(self) -> str:
        """Return what has been written since the last call."""
        return "".join(self._output.popleft() for _ in range(len(self._output)))

    def completions(self, prefix: str) -> list[str]:
        """Return the names, or the dotted attributes, that start with a prefix."""
        complete = partial(rlcompleter.Completer(self.names).complete, prefix)
        return [name for name in takewhile(bool, map(complete, count())) if name]

    def _execute(self, source: str, progress: Progress) -> None:
        file_name = f"{_FILE_PREFIX}{next(self._statement_numbers)}>"
        linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
        module = ast.parse(source, file_name)
        last = module.body[-1] if module.body else None
        last_expression = ast.Expression(last.value) if isinstance(last, ast.Expr) else None
        if last_expression:
            module.body.pop()
        previous_tracer = sys.gettrace()
        sys.settrace(partial(_trace, progress))
        try:
            exec(compile(module, file_name, "exec"), self.names)
            value = eval(compile(last_expression, file_name, "eval"), self.names) if last_expression else None
        finally:
            sys.settrace(previous_tracer)
        if value is not None:
            self.names["_"] = value
            self.write(_format_value(value))

    def _print(self, *values: object, **options: Any) -> None:
        options.pop("flush", None)
        print(*values, file=options.pop("file", self), **options)

    def _help(self, subject: object = world) -> None:
        self.write(pydoc.render_doc(subject, renderer=pydoc.plaintext))  # type: ignore[attr-defined]


def is_complete(source: str) -> bool:
    """Return whether source code is ready to run. An indented block ends with an empty line."""
    try:
        if codeop.compile_command(source, symbol="exec") is None:
            return False
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, OverflowError):
        return True
    *earlier_lines, last_line = source.split("\n")
    ends_in_block = any(hasattr(last, "body") or isinstance(last, ast.Match) for last in statements[-1:])
    return not (ends_in_block and earlier_lines and last_line.strip())


def _trace(progress: Progress, frame: FrameType, event: str, argument: object) -> Any:
    """Look for a cancel at each of the console's own lines. Library code is never stopped part-way."""
    if not frame.f_code.co_filename.startswith(_FILE_PREFIX):
        return None
    try:
        progress("", 0.0)
    except CancelledError:
        raise _Interrupted from None
    return partial(_trace, progress)


def _format_value(value: object) -> str:
    text = repr(value)
    return f"{text[:_MAX_VALUE_CHARACTERS]}…\n" if len(text) > _MAX_VALUE_CHARACTERS else f"{text}\n"


def _format_error(error: BaseException) -> str:
    """Return a traceback that starts at the console's own code."""
    trace = error.__traceback__
    while trace and not trace.tb_frame.f_code.co_filename.startswith(_FILE_PREFIX):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, trace))
