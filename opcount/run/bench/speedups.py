"""Measure how much faster a library's batch operations and transforms are on several threads than on one."""

import time
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from opcount.base.ops import PAIRINGS, TRANSFORM, Domain, Op, Term, Verb
from opcount.price.writing.figures import size_of, typical
from opcount.run.backends.protocol import Backend
from opcount.run.bench.probes import Probe, round_tape
from opcount.run.bench.yardstick import least_disturbed
from opcount.run.curves import Curve
from opcount.run.tape import Tape

_MSM = Op(Domain.GROUP1, Verb.BATCH)
_SIZES = {
    _MSM: (16, 256, 4096, 32768),
    Op(Domain.GROUP2, Verb.BATCH): (16, 256, 4096, 16384),
    PAIRINGS: (4, 32),
    TRANSFORM: (256, 4096, 65536, 2**18),
}
_LEAST_ROUNDS = 2
_PASSES = 2
_CROWDING_PROBE = Probe(Term(_MSM, (1024, 0)), 1, 8)
_CROWDED = 0.25


class Speedups(NamedTuple):
    gains: dict[tuple[str, int], Fraction]
    """By a term's name and its size."""
    doubts: list[str]
    """Signs that the threads did not have a core each."""


def measure_speedups(serial: Backend, parallel: Backend, curve: Curve, seconds: float) -> Speedups:
    """The two backends replay the same tapes in turns. Rounds in which the cores were free are preferred."""
    terms = [
        Term(op, (n, 0)[: len(op.row.sizes)])
        for op, sizes in _SIZES.items()
        for n in sizes
        if op in serial.operations and (op != TRANSFORM or n <= 2**curve.two_adicity)
    ]
    probes, threads = [Probe(term, 1, _PASSES) for term in terms], int(parallel.describe()["threads"])
    serial.replay(Tape())  # Building the player must be no part of the first check.
    ratios: dict[Term, list[float]] = defaultdict(list)
    started, rounds, checks = time.monotonic(), 0, [_crowding(serial, threads)]
    while rounds < _LEAST_ROUNDS or (time.monotonic() - started) * (rounds + 1) / rounds < seconds:
        tape = round_tape(probes, rounds, backend=serial)
        replays = [backend.replay(tape).intervals for backend in (serial, parallel)]
        for term in terms:
            one, many = (min(each.time for each in found if each.label == str(term)) for found in replays)
            ratios[term].append(many / one)
        checks.append(_crowding(serial, threads))
        rounds += 1
    crowding = list(map(max, pairwise(checks)))

    def usual(by_round: list[float]) -> float:
        return typical(least_disturbed(zip(by_round, crowding, strict=True)))

    gains = {(str(term.op), size_of(term)): Fraction(f"{1 / usual(ratios[term]):.2f}") for term in terms}
    doubt = (
        f"{threads} programs at once ran {usual(crowding):.0%} slower than one, so the cores were not free"
    )
    return Speedups(gains, [doubt] * (usual(crowding) > _CROWDED) + speedup_doubts(gains))


def speedup_doubts(speedups: Mapping[tuple[str, int], Fraction]) -> list[str]:
    """A long MSM splits so well that it gains nothing only if other programs have taken the cores."""
    longest = speedups.get((str(_MSM), _SIZES[_MSM][-1]))
    return (
        [f"the longest MSM took {1 / float(longest):.1f} times its time on one thread"]
        if longest and longest <= 1
        else []
    )


def _crowding(serial: Backend, threads: int) -> float:
    """How much longer so many copies of one program take, side by side, than one takes alone."""
    tape = round_tape([_CROWDING_PROBE], 0, backend=serial)

    def elapsed(copies: int) -> float:
        started = time.monotonic()
        with ThreadPoolExecutor(copies) as pool:
            list(pool.map(serial.replay, [tape] * copies))
        return time.monotonic() - started

    return elapsed(threads) / elapsed(1) - 1
