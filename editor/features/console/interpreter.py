"""Running the console's statements on a thread of their own, with the open world as `world`."""

import ast
import codeop
import linecache
import pydoc
import rlcompleter
import sys
import threading
import traceback
from collections import deque
from concurrent.futures import Future, wait
from contextvars import ContextVar
from functools import partial
from itertools import count, takewhile
from types import FrameType
from typing import Any, NoReturn

from pyrelago import fire, world
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError, Progress, no_progress
from pyrelago.world.model.world import World

_FILE_PREFIX = "<console "
_MAX_VALUE_CHARACTERS = 4000
_MAX_UNREAD_WRITES = 10_000
_CANCEL_POLL_S = 0.05
_STOP_FUNCTION_NAME = "__stop_if_cancelled__"
_statement_progress: ContextVar[Progress] = ContextVar("statement_progress", default=no_progress)
"""The `Progress` of the statement that this thread runs."""
_statement_output: ContextVar[deque[str]] = ContextVar("statement_output")


class _Interrupted(BaseException):
    """Stops a statement. It is no `Exception`, so that the statement's own `except Exception` lets it through."""


class Interpreter:
    """The console's variables and output. They last from one statement to the next."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {"__name__": "__console__", "print": self._print, "help": self._help}
        self.names |= {"input": _refuse_input, "breakpoint": _refuse_input, _STOP_FUNCTION_NAME: _stop_if_cancelled}
        for module in (world, fire):
            self.names |= {name: getattr(module, name) for name in module.__all__}
        self._output: deque[str] = deque(maxlen=_MAX_UNREAD_WRITES)
        self._statement_numbers = count(1)

    def run(self, source: str, open_world: World, island_name: str, progress: Progress) -> World | None:
        """Run source code, and return the world that it leaves in `world`, or None if it raises.

        Its output, its last expression's value and any traceback wait for `read_output`. It runs on a daemon thread,
        which a cancel leaves behind, so that a call that never returns holds up neither a worker nor the exit.
        """

        def work() -> None:
            _statement_progress.set(progress)
            _statement_output.set(self._output)
            outcome.set_result(self._run_and_report(source))

        self.names |= {"world": open_world, "island": island_name, "progress": progress}
        outcome: Future[World | None] = Future()
        threading.Thread(target=work, name="console", daemon=True).start()
        while not wait([outcome], _CANCEL_POLL_S).done:
            progress("", 0.0)
        return outcome.result()

    def write(self, text: str) -> None:
        """Add to the output. Any thread may call this."""
        _statement_output.get(self._output).append(text)

    def mute_statement(self) -> None:
        """Ignore whatever the running statement writes from now on."""
        self._output = self._output.copy()

    def read_output(self) -> str:
        """Return what has been written since the last call."""
        return "".join(self._output.popleft() for _ in range(len(self._output)))

    def completions(self, prefix: str) -> list[str]:
        """Return the names, or the dotted attributes, that start with a prefix."""
        complete = partial(rlcompleter.Completer(self.names).complete, prefix)
        return [name for name in takewhile(bool, map(complete, count())) if name]

    def _run_and_report(self, source: str) -> World | None:
        try:
            self._execute(source)
            result = self.names.get("world")
            if not isinstance(result, World):
                raise InputError(f"`world` must stay a World, but its type is now {type(result).__name__}.")
        except (_Interrupted, CancelledError):
            pass
        except InputError as error:
            self.write(f"{error}\n")
        except BaseException as error:
            self.write(_format_error(error))
        else:
            return result
        return None

    def _execute(self, source: str) -> None:
        file_name = f"{_FILE_PREFIX}{next(self._statement_numbers)}>"
        linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
        module = ast.parse(source, file_name)
        _add_cancel_checks(module)
        last = module.body[-1] if module.body else None
        last_expression = ast.Expression(last.value) if isinstance(last, ast.Expr) else None
        if last_expression:
            module.body.pop()
        previous_tracer = sys.gettrace()
        sys.settrace(_trace)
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


def _stop_if_cancelled(value: object = None) -> object:
    """Return a value, unless this thread's statement has been cancelled."""
    try:
        _statement_progress.get()("", 0.0)
    except CancelledError:
        raise _Interrupted from None
    return value


def _trace(frame: FrameType, event: str, argument: object) -> Any:
    """Look for a cancel at each of the console's own lines. Library code is never stopped part-way."""
    if not frame.f_code.co_filename.startswith(_FILE_PREFIX):
        return None
    _stop_if_cancelled()
    return _trace


def _add_cancel_checks(module: ast.Module) -> None:
    """Look for a cancel before a value is assigned, and in each `except`, which could otherwise swallow it.

    A call that outlasts its cancel must not store its result, since a later statement is using the names by then.
    """

    def check(*value: ast.expr) -> ast.Call:
        return ast.Call(ast.Name(_STOP_FUNCTION_NAME, ast.Load()), list(value), [])

    for node in ast.walk(module):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr) and node.value:
            node.value = check(node.value)
        elif isinstance(node, ast.ExceptHandler):
            node.body.insert(0, ast.Expr(check()))
    ast.fix_missing_locations(module)


def _refuse_input(*arguments: object, **options: object) -> NoReturn:
    raise InputError("The console has no input() or breakpoint(), since they would wait for a terminal.")


def _format_value(value: object) -> str:
    text = repr(value)
    return f"{text[:_MAX_VALUE_CHARACTERS]}…\n" if len(text) > _MAX_VALUE_CHARACTERS else f"{text}\n"


def _format_error(error: BaseException) -> str:
    """Return a traceback that starts at the console's own code."""
    trace = error.__traceback__
    while trace and not trace.tb_frame.f_code.co_filename.startswith(_FILE_PREFIX):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, trace))
