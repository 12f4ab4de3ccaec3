"""Times a piece of work, and keeps what misses its target."""

import os
import statistics
import time


def _cpu():
    """In seconds, with the processes that this one has waited for."""
    return time.process_time() + sum(os.times()[2:4])


def sample(work, repeats):
    """The wall and the CPU milliseconds of each `work(number)`."""
    wall, cpu = [], []
    for number in range(repeats):
        start = time.perf_counter(), _cpu()
        work(number)
        wall.append((time.perf_counter() - start[0]) * 1000)
        cpu.append((_cpu() - start[1]) * 1000)
    return wall, cpu


def timed(name, work, repeats=1):
    wall, cpu = sample(work, repeats)
    spread = f"({min(wall):.0f} to {max(wall):.0f})"
    print(f"{name:55}{statistics.median(wall):7.0f} ms {spread:18} CPU {statistics.median(cpu):.0f} ms", flush=True)


class Table:
    """Prints a row for each piece of work whose name holds `only`."""

    def __init__(self, only=""):
        self.only, self.rows, self.misses = only, 0, []
        print(f"{'Milliseconds':72}{'median':>8}{'95th':>8}{'CPU':>8}{'queries':>8}")

    def add(self, name, work, repeats, target, queries=""):
        """A `target` of None is for work that has to read all the data."""
        wall, cpu = sample(work, repeats)
        high = statistics.quantiles(wall, n=20, method="inclusive")[-1] if repeats > 1 else wall[0]
        row = f"{name[:71]:72}{statistics.median(wall):8.0f}{high:8.0f}{statistics.median(cpu):8.0f}{queries:>8}"
        print(row, flush=True)
        self.rows += 1
        if target and high > target:
            self.misses.append(f"{row}   target {target}")

    def summary(self):
        return "\n".join(
            [f"\n{len(self.misses)} of {self.rows} miss their target at the 95th percentile", *self.misses]
        )
