"""1,000 runs of the demo's town: on one thread, on two, and for what two cores can give, in two separate processes."""

import multiprocessing
import statistics

from benchmarks.timing import seconds
from pyrelago.fire import assess_risk
from pyrelago.world import demo_world

RUNS = 1000
ROUNDS = 7


def main() -> None:
    world = demo_world()
    town = world.scenario("town")

    def threads(count: int, runs: int = RUNS) -> None:
        assess_risk(world, town, runs=runs, threads=count)

    def apart() -> None:
        halves = [multiprocessing.get_context("fork").Process(target=threads, args=(1, RUNS // 2)) for _ in range(2)]
        for half in halves:
            half.start()
        for half in halves:
            half.join()

    threads(1, 10)
    rounds = [(seconds(lambda: threads(1)), seconds(lambda: threads(2)), seconds(apart)) for _ in range(ROUNDS)]
    for column, name in enumerate(("One thread", "Two threads", "Two processes that share nothing")):
        times_s = [one[column] for one in rounds]
        gains = sorted(one[0] / one[column] for one in rounds)
        print(
            f"{name}: {min(times_s):.1f} to {max(times_s):.1f} s; "
            f"{statistics.median(gains):.2f}× one thread ({gains[0]:.2f} to {gains[-1]:.2f})"
        )


if __name__ == "__main__":
    main()
