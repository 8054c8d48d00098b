"""Spend a given time on the terms of a grid, so that a busy machine harms them little, and all alike.

A survey climbs every series for as long as the time allows. Then come many short rounds, each a new process
with new inputs and the terms in a new order. A term's samples are spread over the whole run.
"""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from opcount.base.ops import Op, Term, Verb
from opcount.price.writing.figures import Figure, size_of, typical
from opcount.run.backends.protocol import Backend, Interval
from opcount.run.bench import grid, overhead, yardstick
from opcount.run.bench.probes import CLOCK, INPUTS, Probe, round_tape
from opcount.run.tape import Tape

Progress = Callable[[float, str], None]
"""Takes the fraction that is done, and what is under way."""

# Times are in the backend's unit, of which a second is taken to have 10^9.
_SECOND = 10**9
_SAMPLE = 250_000
"""A brief operation is repeated until a sample lasts this long. Longer ones scatter more, and are fewer."""
_COLD_START = 5_000_000
"""A sample this long owes nothing to being the first in its process."""
_BRIEFEST = 20

_LEAST_SAMPLES = 3
_PROVER_SAMPLES = 10
"""For a full-width MSM or an NTT, where one sample takes at most `_PROVER_SHARE` of the time."""
_PROVER_SHARE = 1 / 500
_ROUNDS = (5, 40)
_MOST_PASSES = 6
_COMMON_SAMPLES = 40
_CLIMBING_SHARE = (0.35, 0.7)
"""The part of the time for reaching large sizes: the more if that leaves the common terms their samples."""
_OVERHEAD_SHARE = 0.2
"""The part that may go to starting rounds and making their inputs."""
_LEAST_SHARE = 1 / 4000
"""The part that a term gets even when the slow ones have taken all the time."""

# Each with the time of the yardsticks around it.
_Paced = tuple[Interval, float | None]
_Sample = tuple[float, float | None]


class Timings(NamedTuple):
    fitted: dict[Term, Figure]
    trials: dict[Term, Figure]
    beside: list[list[Interval]]
    slowdown: float
    """How much slower than at its best the machine usually was."""


def time_series(
    backend: Backend,
    all_series: Sequence[grid.Series],
    seconds: float,
    with_trials: bool,
    beside: Sequence[Tape],
    progress: Progress,
) -> Timings:
    timer = _Timer(backend, seconds * _SECOND)
    progress(0, "choosing sizes")
    reached = timer.climb(all_series, progress)
    fitted = list(timer.cost)
    trials = [term for term in grid.trials(reached) if term not in fitted] if with_trials else []
    timer.survey(trials)

    started = time.perf_counter()
    for tape in beside:
        backend.replay(tape)
    beside_time = (time.perf_counter() - started) * _SECOND
    affordable = timer.budget / max(timer.overhead / _OVERHEAD_SHARE, beside_time, 1)
    rounds = int(min(max(affordable, _ROUNDS[0]), _ROUNDS[1]))

    others: list[list[_Paced]] = [[] for _ in beside]
    done = min(timer.spent / timer.budget, 0.3)
    for index, passes in enumerate(timer.schedule(rounds)):
        progress(done + (1 - done) * index / rounds, f"round {index + 1} of {rounds}")
        timer.sample(passes)
        for tape, found in zip(beside, others, strict=True):
            tape.reseed(index)
            found += timer.paced(backend.replay(tape).intervals)
    progress(1, "done")

    pace = yardstick.Pace.of(timer.paces)
    intervals = [[_steadied(*each, pace) for each in found] for found in others]
    return Timings(timer.figures(fitted, pace), timer.figures(trials, pace), intervals, pace.slowdown)


def _steadied(interval: Interval, around: float | None, pace: yardstick.Pace) -> Interval:
    scaled, slowdown = pace.steady(interval.time, around)
    return interval._replace(time=round(scaled), slowdown=slowdown)


class _Timer:
    def __init__(self, backend: Backend, budget: float) -> None:
        self.budget = budget
        self.spent = 0.0
        self.cost: dict[Term, float] = {}
        """The best guess so far at each term's time."""
        self.paces: list[float] = []
        """The time of the yardsticks around each interval so far."""
        self.overhead = 0.0
        """What a round of small sizes takes beside its samples."""
        self._empty = Interval(CLOCK, 0, Counter())
        self._inputs = 0
        self._backend = backend
        self._samples: dict[Term, list[_Sample]] = defaultdict(list)
        self._random = random.Random(0)

    def climb(self, all_series: Sequence[grid.Series], progress: Progress) -> dict[Op, int]:
        """Time the sizes that the budget allows, the cheapest first. Gives the largest of each series."""
        reached = {s.op: max(n for n in s.steps if n <= s.always) for s in all_series}
        self.overhead = self.survey(
            [term for s in all_series for n, terms in s.steps.items() if n <= s.always for term in terms]
        )
        for limit in (self.budget / 8 / 4**k for k in reversed(range(6))):
            progress(min(self.spent / self.budget, 0.3), "choosing sizes")
            steps = []
            for s in all_series:
                # No operation grows much faster than its size, and most grow more slowly.
                each = sum(map(self._once, s.steps[reached[s.op]])) / reached[s.op]
                steps += [(each * n / s.share, n, s) for n in s.steps if n > reached[s.op]]
            common = _COMMON_SAMPLES * sum(map(self._price, filter(_is_common, self.cost)))
            share = min(max(1 - common / self.budget, _CLIMBING_SHARE[0]), _CLIMBING_SHARE[1])
            left = self.budget * share / _LEAST_SAMPLES - sum(map(self._price, self.cost))
            terms = []
            for rank, n, s in sorted(steps, key=lambda step: step[:2]):
                if rank <= limit and rank * s.share <= left:
                    left -= rank * s.share
                    reached[s.op] = n
                    terms += s.steps[n]
            self.survey(terms)
        return reached

    def survey(self, terms: Sequence[Term]) -> float:
        """Time each term once. Gives what that took beside the terms themselves."""
        if not terms:
            return 0.0
        before = self.spent
        for term, ((first, around),) in self._replay([Probe(term, 1, 1) for term in terms]).items():
            self.cost[term] = max(first, _BRIEFEST)
            if first >= _COLD_START:
                self._samples[term].append((first, around))
        rest = self.spent - before - sum(map(self._once, terms))
        # A brief operation's first run is mostly cache misses, so its cost needs a second look.
        if brief := [Probe(term, 4, 2) for term in terms if self.cost[term] < _SAMPLE / 4]:
            self.cost |= {term: max(found[-1][0], _BRIEFEST) for term, found in self._replay(brief).items()}
        return max(rest, self._inputs / 2)

    def schedule(self, rounds: int) -> list[dict[Term, int]]:
        """For each round, the terms that it times and how often."""
        left = self.budget - self.spent - rounds * self.overhead

        def wanted(allowance: float) -> dict[Term, int]:
            counts = {}
            for term in self.cost:
                affordable = int(allowance * (6 if _is_common(term) else 1) / self._price(term))
                least = self._least(term) - len(self._samples[term])
                counts[term] = min(max(affordable, least), rounds * _MOST_PASSES)
            return counts

        low, high = self.budget * _LEAST_SHARE, self.budget
        for _ in range(24):
            middle = (low + high) / 2
            fits = sum(count * self._price(term) for term, count in wanted(middle).items()) <= left
            low, high = (middle, high) if fits else (low, middle)

        plan: list[dict[Term, int]] = [{} for _ in range(rounds)]
        for term, count in wanted(low).items():
            phase = self._random.randrange(rounds)
            for index, passes in enumerate(plan):
                if share := ((index + 1) * count + phase) // rounds - (index * count + phase) // rounds:
                    passes[term] = share
        return plan

    def sample(self, passes: dict[Term, int]) -> None:
        probes = [Probe(term, self._times(term), count) for term, count in passes.items()]
        self._random.shuffle(probes)
        for term, samples in self._replay(probes).items():
            self._samples[term] += samples
            self.cost[term] = max(typical([time for time, _ in self._samples[term]]), _BRIEFEST)

    def figures(self, terms: Sequence[Term], pace: yardstick.Pace) -> dict[Term, Figure]:
        steadied = {term: [pace.steady(*sample) for sample in self._samples[term]] for term in terms}
        return {term: Figure.of(yardstick.least_disturbed(samples)) for term, samples in steadied.items()}

    def paced(self, intervals: Sequence[Interval]) -> list[_Paced]:
        """A replay's intervals, less the player's overhead, each with the pace around it."""
        found = list(yardstick.paced(overhead.net(intervals, self._empty)))
        self.paces += (around for interval, around in found if around and interval.label != CLOCK)
        return found

    def _replay(self, probes: Sequence[Probe]) -> dict[Term, list[_Sample]]:
        """The time of one operation in each pass. The backend's own counters say how many ran."""
        started = time.process_time()
        tape = round_tape(probes, self._random.getrandbits(32), backend=self._backend)
        intervals = self._backend.replay(tape).intervals
        clock = typical([interval.time for interval in intervals if interval.label == CLOCK])
        self._empty = self._empty._replace(time=round(clock))
        found: dict[str, list[_Paced]] = defaultdict(list)
        for interval, around in self.paced(intervals):
            found[interval.label].append((interval, around))
        self._inputs = found[INPUTS][0][0].time
        self.spent += sum(interval.time for interval in intervals) + (time.process_time() - started) * _SECOND
        return {
            term: [(i.time / i.counts[term], around) for i, around in found[str(term)]]
            for term, _, _ in probes
        }

    def _least(self, term: Term) -> int:
        """A prover's cost rests on a few large terms, and three samples may all meet a busy core."""
        is_wanted = term.op.verb in (Verb.BATCH, Verb.NTT) and self.cost[term] <= self.budget * _PROVER_SHARE
        return _PROVER_SAMPLES if is_wanted else _LEAST_SAMPLES

    def _times(self, term: Term) -> int:
        return math.ceil(_SAMPLE / self.cost[term])

    def _once(self, term: Term) -> float:
        """What running a term once takes from the budget, with the tables that it needs."""
        built, count = grid.precomputed(term) or (term, 0)
        return self.cost[term] + count * self.cost[built]

    def _price(self, term: Term) -> float:
        """What one sample takes from the budget. A round builds a table or two in any case."""
        first = self._once(term) if size_of(term) > 2 else self.cost[term]
        return first + (self._times(term) - 1) * self.cost[term] + self.paces[0]


def _is_common(term: Term) -> bool:
    """Schemes mostly use small sizes, with full or 128-bit exponents, so those get more of the time."""
    return size_of(term) <= 16 and (term.op.verb is not Verb.BITEXP or term.sizes[0] == 128)
