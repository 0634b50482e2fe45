"""The low tier beside the release that drew with OpenGL 2.1, at the same render scales, with no display.

The two take turns, each in a process of its own. That release, its compiled kernels and its demo are kept in build/,
so the first run takes some minutes longer.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.teamwork import BASELINE, python, unpack_baseline
from tests.support import ROOT

KEPT = ROOT / "build" / f"release-{BASELINE}"
ROUNDS = 5
CASES = (("town", "The burning town"), ("street", "In its street"), ("jungle", "The jungle"))
FRAMES_A_TURN = 2


def start_rival(source: Path | None, shader_cache: str) -> subprocess.Popen:
    paths = [source or os.environ.get("PYTHONPATH"), ROOT]
    environment = {"PYTHONPATH": os.pathsep.join(map(str, filter(None, paths))), "MESA_SHADER_CACHE_DIR": shader_cache}
    command = [sys.executable, "-P", "-m", "benchmarks.drawing_rival", KEPT / "demo"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=os.environ | environment, stdin=pipe, stdout=pipe, text=True)


def ask(rival: subprocess.Popen, *request: object) -> list[float]:
    print(json.dumps(request), file=rival.stdin, flush=True)
    return json.loads(rival.stdout.readline())


def warm_up(rivals: list[subprocess.Popen]) -> np.ndarray:
    """Each rival's times to warm up all its shaders. They take turns shader by shader."""
    for rival in rivals:
        ask(rival, "start")
    steps = []
    while not (steps and all(is_done for _, _, is_done in steps[-1])):
        steps.append([ask(rival, "warm_up") for rival in rivals])
    return np.sum(steps, axis=0)[:, :2]


def report(title: str, results: list) -> None:
    """Print the medians of the rounds, and the range of their ratios."""
    figures = []
    for index, name in enumerate(("clock", "CPU")):
        then_s, now_s = (statistics.median(one[index] for one in column) for column in zip(*results, strict=True))
        ratios = sorted(now[index] / then[index] for then, now in results)
        figures.append(
            f"{name} {1000 * now_s:.0f} ms against {1000 * then_s:.0f}, "
            f"{statistics.median(ratios):.2f}× ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        )
    then, now = results[-1]
    print(f"{title}:", "; ".join(figures + [f"{now[2]} draws against {then[2]}" for _ in now[2:]]), flush=True)


def main() -> None:
    if not (KEPT / "demo").exists():
        python(unpack_baseline(KEPT), "-m", "pyrelago.editor", "new", KEPT / "demo", "--demo")
    with ExitStack() as stack:
        rivals = [
            stack.enter_context(start_rival(source, stack.enter_context(tempfile.TemporaryDirectory())))
            for source in (KEPT, None)
        ]
        print(f"A 1280 × 720 picture, against {BASELINE}")
        for place, title in CASES:
            for rival in rivals:
                ask(rival, "go_to", place, (ROUNDS + 1) * (FRAMES_A_TURN + 1))
            if place == CASES[0][0]:
                report("Warming the shaders on a first start", [warm_up(rivals)])
                report("Warming them from Mesa's cache", [warm_up(rivals) for _ in range(3)])
            for moving, frames, how in ((True, FRAMES_A_TURN, "in motion, at scale 0.5"), (False, 1, "at rest, at 1")):
                turns = [[ask(rival, "play", moving, frames) for rival in rivals] for _ in range(1 + ROUNDS)]
                report(f"{title}, {how}", turns[1:])


if __name__ == "__main__":
    main()
