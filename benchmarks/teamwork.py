"""Opening, saving one stroke and merging, beside a release whose whole world was in one `world.json`.

That release is taken from git, and runs in processes of its own.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import seconds
from pyrelago.world import Brush, Placement, flat_world, move_objects, open_world, place_objects, save_world, sculpt
from pyrelago.world.version_control.git.settlement import Settlement
from tests.git import Team
from tests.support import ROOT

BASELINE = "94805cc"
ROUNDS = 3
OBJECT_COUNTS = 1000, 10_000, 100_000
OPEN_AND_SAVE = """
import json, random, statistics, sys, time
from pyrelago.world import Brush, open_world, paint, save_world, scatter, sculpt

def median(work):
    times = []
    for _ in range(7):
        argument = next(work)
        begun = time.perf_counter()
        argument()
        times.append(time.perf_counter() - begun)
    return statistics.median(times)

def opening(read):
    while True:
        yield lambda: read(open_world(sys.argv[1]))

def saving(edit):
    while True:
        x = random.uniform(1100, 1400)
        world = edit(open_world(sys.argv[1]), [(x, 1700), (x + 100, 1800)])
        yield lambda: save_world(world, sys.argv[1])

brush = Brush(size_m=100)
edits = {
    "paint": lambda world, at: paint(world, "material", random.choice(["rock", "sand", "dirt"]), at, brush),
    "sculpting": lambda world, at: sculpt(world, "raise", at, brush),
    "plants": lambda world, at: scatter(world, {"pine": 1}, at, brush, seed=random.randrange(999)),
}
print(json.dumps({
    "open": median(opening(lambda world: None)),
    "open, and count the plants": median(opening(lambda world: [one.plants.count for one in world.islands])),
    "open, and load the home island": median(opening(lambda world: world.island().load())),
    **{f"save a stroke of {name}": median(saving(edit)) for name, edit in edits.items()},
}))
"""


def python(source: Path | None, *arguments: object) -> str:
    """Run Python with the packages in a folder, or with this checkout's, and return what it prints."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-P", *map(str, arguments)]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout


def unpack_baseline(folder: Path) -> Path:
    """Put the release's packages in a folder, and return it."""
    (packages := folder / "pyrelago").mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(["git", "-C", ROOT, "archive", BASELINE], check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x", "-C", packages], input=archive, check=True)
    return folder


def open_and_save(folder: Path) -> None:
    old = unpack_baseline(folder / "baseline")
    python(old, "-m", "pyrelago.editor", "new", folder / "old", "--demo")
    save_world(open_world(folder / "old"), folder / "team/level")
    rivals = (old, folder / "old"), (None, folder / "team/level")
    rounds = [
        [json.loads(python(source, "-c", OPEN_AND_SAVE, world)) for source, world in rivals] for _ in range(ROUNDS)
    ]
    for name in rounds[0][0]:
        then_s, now_s = (statistics.median(one[name] for one in column) for column in zip(*rounds, strict=True))
        print(
            f"On the demo, {name}: {1000 * now_s:.0f} ms, {now_s / then_s:.2f} times {BASELINE}'s {1000 * then_s:.0f}"
        )


def stroke(x: float, z: float):
    return lambda world: sculpt(world, "raise", [(x, z), (x, z + 100)], Brush(size_m=16))


def settle(folder: Path) -> None:
    settlement = Settlement(folder)
    outcome = settlement.outcome({})
    assert (len(settlement.unmerged_paths), outcome.questions) == (1, [])
    settlement.finish(outcome)


def merge_seconds(team: Team, x: float, z: float) -> tuple[float, float]:
    """The time of `git merge`, and of settling it, for two strokes 20 m apart."""
    team.diverge(stroke(x, z), stroke(x + 20, z))
    times_s = seconds(team.merge), seconds(partial(settle, team.folder))
    team.commit()
    return times_s


def merge_demo(folder: Path) -> None:
    team = Team(folder / "team")
    team.commit()
    git_s, own_s = map(statistics.median, zip(*(merge_seconds(team, 1100, 1700) for _ in range(ROUNDS)), strict=True))
    print(f"On the demo, merging a stroke a side: {git_s:.2f} s in git, then {own_s:.2f} s in `pyrelago merge`")


def many_objects(folder: Path) -> None:
    last = None
    for count in OBJECT_COUNTS:
        hay = (Placement(name=f"hay-{n}", prefab="hay", east_m=n % 400 * 5, south_m=n // 400 * 5) for n in range(count))
        team = Team(folder / f"objects-{count}")
        times_s = {"first save": seconds(partial(save_world, place_objects(flat_world(2048), hay), team.folder))}
        team.commit()
        times_s["open"] = statistics.median(seconds(partial(open_world, team.folder)) for _ in range(ROUNDS))
        moved = move_objects(open_world(team.folder), ["hay-7"], east_m=1)
        times_s["save"] = seconds(partial(save_world, moved, team.folder))
        team.commit()
        times_s["merge"] = merge_seconds(team, 100, 1600)[1]
        figures = (
            f"{name} {one:.2f} s" + (f" ({one / last[name]:.1f}×)" if last else "") for name, one in times_s.items()
        )
        print(f"{count:7,} objects:", ", ".join(figures), flush=True)
        last = times_s


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        open_and_save(Path(name))
        merge_demo(Path(name))
        many_objects(Path(name))
