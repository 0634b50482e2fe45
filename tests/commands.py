"""Running the `pyrelago` command in a process of its own, with no display."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

_DISPLAY_VARIABLES = "DISPLAY", "WAYLAND_DISPLAY", "PYOPENGL_PLATFORM", "QT_QPA_PLATFORM"
_TIMEOUT_S = 300


def pyrelago(*arguments, status=0, code=None, fresh=False, most_bytes=None, traceback=False, **environment):
    """Run the command, or the Python `code` instead, and check its exit status.

    Imports take most of a short command's time. So unless it is to be `fresh`, its process is forked from one that
    has made them. Then `most_bytes` limits the size of each file that it writes, as a disk that fills up does.
    What is to open a window, or sets a variable that a library reads as it is imported, must be `fresh`.
    """
    environment = {name: value for name, value in os.environ.items() if name not in _DISPLAY_VARIABLES} | environment
    words = [*map(str, arguments)]
    if fresh or sys.platform != "linux":
        command = [sys.executable, "-P", *(["-c", code] if code else ["-m", "pyrelago.editor"]), *words]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=_TIMEOUT_S)
    else:
        done = _run_forked(code, words, environment, most_bytes)
    assert done.returncode == status, done.stderr
    assert ("Traceback" in done.stderr) == traceback, done.stderr
    return done


def run_main_of(module, *arguments):
    """Call `main` of one of the tests' modules with these words, in a process of its own."""
    root = str(Path(__file__).parents[1])
    code = f"import sys; sys.path.append({root!r}); from {module} import main; main(*sys.argv[1:])"
    return pyrelago(*arguments, code=code)


def run_example(name, folder, *arguments):
    """Run one of the example scripts in a folder, and return what it printed."""
    script = str(Path(__file__).parents[1] / "examples" / name)
    code = f"import os, runpy; os.chdir({str(folder)!r}); runpy.run_path({script!r}, run_name='__main__')"
    return pyrelago(*arguments, code=code).stdout


@cache
def _fork_server():
    from multiprocessing import forkserver

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.command_preload"])
    with chdir(Path(__file__).parents[1]):  # the server imports from the folder that it starts in
        forkserver.ensure_running()
    return context


def _run_forked(code, words, environment, most_bytes):
    context = _fork_server()
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("out", "err")]
        process = context.Process(target=_run_in_child, args=(code, words, environment, outputs, most_bytes))
        process.start()
        process.join(_TIMEOUT_S)
        process.kill()
        return subprocess.CompletedProcess(words, process.exitcode, *(one.read_text() for one in outputs))


def _run_in_child(code, words, environment, outputs, most_bytes):
    if most_bytes:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["pyrelago", *words]
    if code:
        exec(code, {"__name__": "__main__"})
    else:
        runpy.run_module("pyrelago.editor", run_name="__main__")
