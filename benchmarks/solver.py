"""The solver beside its peers, and on a painted island. Every time includes the set-up, and uses one core."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import skfmm

from benchmarks.islands import lit, painted_island, time_to_span
from benchmarks.timing import medians, seconds
from pyrelago.fire import burn
from pyrelago.fire.solver.solve import load_kernels
from pyrelago.world import flat_world

SIDE = 1024


def against_scikit_fmm(case: str, flammability: np.ndarray) -> None:
    """Level ground in calm. Where nothing burns, the peer is given a mask."""
    flammability[SIDE // 2, SIDE // 2] = 1
    speed = 0.3 * flammability

    def peer() -> None:
        phi = np.ones((SIDE, SIDE))
        phi[SIDE // 2, SIDE // 2] = -1
        skfmm.travel_time(phi if speed.all() else np.ma.MaskedArray(phi, speed == 0), speed, dx=2, order=2)

    world = flat_world(2 * SIDE)
    world = world.with_island(world.island().with_values(flammability=flammability))
    ours, theirs = medians(lambda: seconds(lambda: burn(world, lit(SIDE, SIDE)).arrival), lambda: seconds(peer))
    _compare(case, "scikit-fmm", SIDE**2 / ours, SIDE**2 / theirs)


def against_pyretechnics(peer_python: str) -> None:
    """Ours burns an ellipse of the peer's shape and size, so that neither is favoured by a larger fire."""

    def peer() -> dict[str, float]:
        script = Path(__file__).with_name("pyretechnics_peer.py")
        return json.loads(subprocess.check_output([peer_python, script, str(SIDE), "62"]))

    first = peer()
    shape = first["length"] / first["breadth"]
    midflames = np.linspace(0, 8, 800)
    ratios = 0.936 * np.exp(0.2566 * midflames) + 0.461 * np.exp(-0.1548 * midflames) - 0.397
    world = flat_world(2 * SIDE)
    scenario = lit(SIDE / 4, SIDE, float(np.interp(shape, ratios, midflames)) / 0.4, 90)
    until_s = float(np.sort(burn(world, scenario).arrival, axis=None)[int(first["cells"])])
    ours, theirs = medians(
        lambda: seconds(lambda: burn(world, scenario, until_s=until_s).arrival), lambda: peer()["seconds"], rounds=3
    )
    case = f"Wind, length-to-breadth {shape:.2f}, {first['cells']:,} cells"
    _compare(case, "pyretechnics", first["cells"] / ours, first["cells"] / theirs)


def on_a_painted_island() -> None:
    world, scenario = painted_island()
    whole = burn(world, scenario)
    small_s = time_to_span(whole.arrival, 100)
    level = flat_world(4096)
    painted, baseline, small = medians(
        lambda: seconds(lambda: burn(world, scenario)),
        lambda: seconds(lambda: burn(level, lit(2048, 2048))),
        lambda: seconds(lambda: burn(world, scenario, until_s=small_s)),
    )
    print(f"Painted 2048² island, {whole.burned_cells:,} cells: {painted:.2f} s, {painted / baseline:.1f}× level grass")
    print(f"A 100 m fire on it: {1000 * small:.0f} ms, 1/{painted / small:.0f} of the whole")


def _compare(case: str, peer: str, ours: float, theirs: float) -> None:
    print(f"{case}: {ours / 1e6:.2f} million cells a second; {peer} {theirs / 1e6:.3f}; {ours / theirs:.1f}×")


if __name__ == "__main__":
    load_kernels()
    random = np.random.default_rng(0)
    varied = random.uniform(0.3, 1, (SIDE, SIDE))
    clear = random.random((SIDE, SIDE)) >= 0.02
    against_scikit_fmm("Varied fuel with 2% rocks", varied * clear)
    against_scikit_fmm("Uniform fuel with 2% rocks", clear.astype(float))
    against_scikit_fmm("Varied fuel", varied)
    against_scikit_fmm("Uniform fuel", np.ones((SIDE, SIDE)))
    against_pyretechnics(sys.argv[1])
    on_a_painted_island()
