"""Times a piece of work, and keeps what misses its target."""

import os
import re
import statistics
import time

PAGE, SAVE, COMMAND, START = 300, 500, 1000, 5000  # targets, in milliseconds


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
    """Prints a row for each piece of work whose name the regular expression `only` finds."""

    _LONGEST = 10  # seconds of repeats for one row

    def __init__(self, only, repeats):
        self.only, self.repeats, self.rows, self.misses = only, repeats, 0, []
        print(f"{'Milliseconds':84}{'first':>8}{'median':>8}{'95th':>8}{'repeats':>8}")

    def wants(self, name):
        return re.search(self.only, name)

    def add(self, name, work, target, before=None, once=False):
        """`before` is not timed, and `work` is given what it returns. The first time, with cold caches, stands apart.

        A `target` of None is for work that grows with what it is given or gives back.
        """
        if not self.wants(name):
            return

        def time_once():
            given = [before()] if before else []
            return sample(lambda _: work(*given), 1)[0][0]

        first, times, deadline = time_once(), [], time.monotonic() + self._LONGEST
        once = once or first > self._LONGEST * 1000
        while not once and len(times) < self.repeats and (len(times) < 3 or time.monotonic() < deadline):
            times.append(time_once())
        times = times or [first]
        high = statistics.quantiles(times, n=20, method="inclusive")[-1] if times[1:] else times[0]
        row = f"{name[:83]:84}{first:8.0f}{statistics.median(times):8.0f}{high:8.0f}{len(times):8}"
        print(row, flush=True)
        self.rows += 1
        if target and high > target:
            self.misses.append(f"{row}   target {target}")

    def summary(self):
        return "\n".join(
            [f"\n{len(self.misses)} of {self.rows} miss their target at the 95th percentile", *self.misses]
        )
