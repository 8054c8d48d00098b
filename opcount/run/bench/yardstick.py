"""Take the machine's changes of speed out of times.

A shared core or a moving clock changes the speed by tens of per cent, for milliseconds or for minutes. So the
same few products are timed between all other timed parts, and each time is scaled from the pace around it to
the machine's best pace. A busy hyperthread slows some operations by a tenth more than others, so times that
were taken while the core was free are preferred to those that had to be scaled far.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcount.base.ops import Domain, Op, Verb
from opcount.price.writing.figures import typical
from opcount.run.backends.habits import HasHabits
from opcount.run.backends.protocol import Backend, Interval
from opcount.run.tape import Slots, Tape

LABEL = "yardstick"

_PRODUCTS = 64
_EXPONENT = 0x9E3779B97F4A7C15
_WAKE = 32
"""So many of those powers take over a millisecond."""
_LONG = 200
"""A part that lasts so many yardsticks has seen changes of speed itself, and takes a wider view."""
_FREE = 0.1
"""A free core's clock moves by less than this. Another thread on the core slows it by more."""
_FEWEST_KEPT = 5


class Yardstick:
    """Make one before a tape's repeats, and lay it between the timed parts.

    On a library that leaves a wake it is one short power. Elsewhere that would be the worse choice:
    the branch predictor learns the power, or forgets it, by what runs between.
    """

    def __init__(self, tape: Tape, backend: Backend | None = None) -> None:
        self._tape = tape
        has_wake = isinstance(backend, HasHabits) and backend.habits.leaves_wake
        self._exponent = tape.integers(_EXPONENT) if has_wake else None
        self._points = tape.apply(Op(Domain.GROUP1, Verb.SAMPLE), length=17)

    def lay(self) -> None:
        self._step()  # The code comes back into the cache.
        with self._tape.timed(LABEL), self._tape.repeat(1 if self._exponent else _PRODUCTS):
            self._step()

    def settle(self) -> None:
        """Let a wake pass, so that a clock which an operation lowers stays in that operation's time."""
        if self._exponent:
            with self._tape.repeat(_WAKE):
                self._step()

    def _step(self) -> None:
        if self._exponent:
            bits = _EXPONENT.bit_length()
            self._tape.apply(
                Op(Domain.GROUP1, Verb.BITEXP),
                self._points[0],
                self._exponent,
                Slots(Domain.GROUP1),
                bits=bits,
            )
        else:
            self._tape.apply(Op(Domain.GROUP1, Verb.MUL), self._points[:-1].cycle(), self._points[1:].cycle())


class Pace(NamedTuple):
    """The time of a yardstick in one run."""

    best: float
    """Its typical time while the core was free. The very shortest would depend on one lucky moment."""
    usual: float

    @classmethod
    def of(cls, paces: Sequence[float]) -> "Pace":
        shortest = sorted(paces)[len(paces) // 50]
        return cls(typical([pace for pace in paces if pace <= shortest * (1 + _FREE)]), typical(paces))

    @property
    def slowdown(self) -> float:
        return self.usual / self.best - 1

    def steady(self, time: float, around: float | None) -> tuple[float, float]:
        """The time at the best pace, and how much slower than that the machine was."""
        factor = (around or self.usual) / self.best
        return time / factor, factor - 1


def least_disturbed(samples: Iterable[tuple[float, float]]) -> list[float]:
    """Of times with their slowdowns, those on a free core, and the next best if those are too few."""
    found = list(samples)
    limit = max([_FREE, *sorted(slowdown for _, slowdown in found)[:_FEWEST_KEPT]])
    return [time for time, slowdown in found if slowdown <= limit]


def paced(intervals: Sequence[Interval]) -> Iterator[tuple[Interval, float | None]]:
    """Each other interval of one replay, with the time of the yardsticks around it, if there are any."""
    lengths = [interval.time for interval in intervals if interval.label == LABEL]
    passed = 0
    for interval in intervals:
        if interval.label == LABEL:
            passed += 1
        elif not lengths:
            yield interval, None
        else:
            reach = 4 if interval.time > _LONG * lengths[0] else 2
            yield interval, typical(lengths[max(passed - reach, 0) : passed + reach])


def typical_time(intervals: Sequence[Interval], label: str) -> float:
    """Of one timed part of a tape that ran beside the benchmark."""
    return typical(least_disturbed((each.time, each.slowdown) for each in intervals if each.label == label))
