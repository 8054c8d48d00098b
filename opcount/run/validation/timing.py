"""Time whole calls, in the same rounds as the benchmark that prices them.

A call is timed on the operations that the test makes for it, and so on honest inputs. Each pass makes those
anew from fresh randomness, since one input that is repeated trains the branch predictor.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

from opcount.run.backends.protocol import Backend, Coprocessor, Footprint, Interval, Traffic, left_out
from opcount.run.bench import Yardstick, least_disturbed
from opcount.run.recorder import DirectCall, labelled
from opcount.run.tape import Tape
from opcount.run.validation.meaning import Run

_TAPE_TIME = 60 * 10**6
"""About how long one replay should take, in the backend's unit."""
_MOST_PASSES = 12
_LONG_PASS = 500 * 10**6
"""A briefer pass on a real clock is made at least twice: the first takes the page faults of a new process."""
_YARDSTICKS = 2
"""On each side of a call. The benchmark takes the machine's changes of speed out of a time by them."""


class TimedTest:
    """A tape that times some direct calls of one test, over and over."""

    def __init__(self, run: Run, calls: Sequence[DirectCall], backend: Backend) -> None:
        last = max(map(run.recording.calls.index, calls))
        each_pass = sum(interval.time for interval in run.intervals if int(interval.label) <= last)
        # A coprocessor takes the same cycles for any inputs, and has no points to make a yardstick of.
        steady = isinstance(backend, Coprocessor)
        least = 1 if left_out(backend) or each_pass >= _LONG_PASS else 2
        self._passes = 1 if steady else min(max(_TAPE_TIME // max(each_pass, 1), least), _MOST_PASSES)
        self._labels = [str(at) for at in range(len(calls))]
        self.tape = Tape(dry_runs=not steady)
        yardstick = Yardstick(self.tape, backend)

        def around() -> None:
            yardstick.settle()
            for _ in range(0 if steady else _YARDSTICKS):
                yardstick.lay()

        with self.tape.repeat(self._passes):
            run.recording.trace.write_only(self.tape, labelled(calls), around)

    def samples(self, intervals: Sequence[Interval]) -> list[list[float]]:
        """Each call's times, from the intervals of whole replays. A replay's first pass only warms it up."""
        calls: dict[str, dict[int, list[Interval]]] = {label: defaultdict(list) for label in self._labels}
        in_a_pass = sum(label in calls for label in self.tape.labels)
        for at, interval in enumerate(intervals):
            number = at // in_a_pass
            if self._passes == 1 or number % self._passes:
                calls[interval.label][number].append(interval)
        return [least_disturbed(map(_whole, passes.values())) for passes in calls.values()]

    def footprints(self, intervals: Sequence[Interval]) -> list[Footprint | None]:
        """Each call's mean instructions, and the most memory and code that it took, if the backend knows."""
        passes = len(intervals) // sum(label in self._labels for label in self.tape.labels)
        found: list[Footprint | None] = []
        for label in self._labels:
            parts = [each.footprint for each in intervals if each.label == label and each.footprint]
            total = reduce(Footprint.then, parts) if parts else None
            found.append(total and total._replace(instructions=round(total.instructions / passes)))
        return found

    def traffic(self, intervals: Sequence[Interval]) -> list[Traffic | None]:
        """Each call's memory traffic on a coprocessor, which makes one pass."""
        calls = ([i.traffic for i in intervals if i.label == label and i.traffic] for label in self._labels)
        return [Traffic(*map(sum, zip(*parts, strict=True))) if parts else None for parts in calls]


def _whole(parts: Sequence[Interval]) -> tuple[float, float]:
    return sum(part.time for part in parts), max(part.slowdown for part in parts)


def noise_explains(error: float, spread: float, slowdown: float) -> bool:
    """Whether an error is within the distance between the times' quartiles, or the machine's slowdown."""
    return abs(error) <= max(2 * spread, slowdown)
