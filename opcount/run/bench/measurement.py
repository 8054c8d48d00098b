"""One run of the benchmark, from a backend to the text of a database and what must be said about it."""

import statistics
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from opcount.base.ops import Op, Term
from opcount.price.database import Database, Location, Metadata
from opcount.price.writing.prices import Figures, prices_text
from opcount.run.backends.habits import HasHabits
from opcount.run.backends.protocol import Backend, Coprocessor, Interval, left_out
from opcount.run.bench import facts, grid, libraries, streams
from opcount.run.bench.exact import ExactTimer
from opcount.run.bench.rounds import Progress, Timings, time_series
from opcount.run.bench.speedups import measure_speedups
from opcount.run.curves import Curve
from opcount.run.opcodes import FETCHED_FREE
from opcount.run.tape import Tape

_Entry = TypeVar("_Entry")

QUICK_SECONDS = 15.0
FULL_SECONDS = 60.0

_LARGE_SPREAD = 0.05
_LARGE_SLOWDOWN = 0.10
_LARGE_ERROR = 0.10
_ADVICE = "for better figures, measure on an idle machine"


class Measurement(NamedTuple):
    text: str
    """The database, as one file."""
    warnings: list[str]
    beside: list[list[Interval]]
    """For each tape that ran beside the probes, its intervals in all rounds, less the player's overhead."""
    slowdown: float = 0.0
    """How much slower than at its best the machine usually was."""

    @contextmanager
    def location(self, name: str = "measured") -> Iterator[Location]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "measured.pdb")
            path.write_text(self.text, encoding="utf-8")
            yield Location(name, (path,))

    @contextmanager
    def database(self, name: str = "measured") -> Iterator[Database]:
        with self.location(name) as location, Database(location, trust=True) as database:
            yield database


def measure(
    backend: Backend,
    curve: Curve,
    seconds: float = FULL_SECONDS,
    terms: Iterable[Term] | None = None,
    beside: Sequence[Tape] = (),
    progress: Progress | None = None,
    serial: Backend | None = None,
) -> Measurement:
    """Price every operation that the backend has, or only what `terms` need, in about so many seconds.

    Each tape of `beside` is replayed once a round, so that it meets the same noise as the prices do. If it
    has a `Yardstick` between its timed parts, its times are steadied as theirs are.

    For a backend on several threads, `serial` is the same on one, against which speed-ups are then measured.
    """
    if isinstance(backend, Coprocessor):
        timings = streams.time_streams(backend, beside)
        metadata = streams.described(facts.metadata(backend, curve, timings.fitted), backend)
        return Measurement(_text(metadata, prices_text(timings.fitted)), [], timings.beside)
    habits = backend.habits if isinstance(backend, HasHabits) else None
    plan = partial(libraries.series, habits) if habits else grid.series
    series = plan(curve, backend.operations, terms)
    progress = progress or (lambda *_: None)
    exact = ExactTimer(backend, seconds) if left_out(backend) else None
    if exact:
        timings = exact.time_series(series, terms is None, beside, progress)
    else:
        timings = time_series(backend, series, seconds, terms is None, beside, progress)
    timings = timings._replace(
        fitted=_published(timings.fitted, curve), trials=_published(timings.trials, curve)
    )
    metadata = facts.metadata(backend, curve, timings.fitted)
    prices = prices_text(timings.fitted, partial(libraries.library_price_lines, habits) if habits else None)
    if habits:
        metadata = libraries.described(habits, metadata)
    misfits: list[str] = []
    if serial:
        progress(1, "comparing with one thread")
        gains, misfits = measure_speedups(serial, backend, curve, seconds / 3)
        metadata = metadata._replace(speedups=gains)
    remarks = [f"Times are scaled to the machine's best speed; it was usually {timings.slowdown:.0%} slower."]
    if exact:
        metadata, remarks = facts.modelled(metadata, backend, _published(exact.footprints, curve)), []
    remarks += ["Only the terms and sizes of particular schemes were measured."] * (terms is not None)
    if timings.trials:
        errors = _errors(Measurement(_text(metadata, prices), [], []), timings.trials)
        worst = max(errors, key=errors.__getitem__)
        remarks.append(
            f"On {len(errors)} other sizes and mixes the error was {statistics.median(errors.values()):.1%} "
            f"in the median and {errors[worst]:.1%} at worst, for {worst}."
        )
        if errors[worst] > _LARGE_ERROR and not exact:
            misfits.append(f"the price of {worst} is {errors[worst]:.0%} away from its measured time")
    metadata = metadata._replace(caveats=(*metadata.caveats, *remarks))
    warnings = noise_warnings(timings, *misfits)
    return Measurement(_text(metadata, prices), warnings, timings.beside, timings.slowdown)


def published_term(term: Term, curve: Curve) -> Term:
    return Term(Op(facts.published(term.op.domain, curve), term.op.verb), term.sizes)


def noise_warnings(timings: Timings, *others: str) -> list[str]:
    found = [*_noise(timings), *others]
    return [f"warning: {'; '.join(found)}; {_ADVICE}"] if found else []


def _published(by_term: Mapping[Term, _Entry], curve: Curve) -> dict[Term, _Entry]:
    return {published_term(term, curve): entry for term, entry in by_term.items()}


def _text(metadata: Metadata, prices: str) -> str:
    heading = f"\\\\ {metadata.curve}: prices in {metadata.unit}, written by `opcount bench`.\n"
    return f"{heading}\n{metadata.as_gp()}\n{prices}"


def _errors(measurement: Measurement, trials: Figures) -> dict[Term, float]:
    with measurement.database() as database:
        prices = database.stated(trials).items()
    return {term: abs(float(price) / trials[term].time - 1) for term, price in prices if price is not None}


def _noise(timings: Timings) -> Iterator[str]:
    # What is left of a time after its dry run is small, and so scatters widely on any machine.
    spreads = [figure.spread for term, figure in timings.fitted.items() if term.op not in FETCHED_FREE]
    if timings.slowdown > _LARGE_SLOWDOWN:
        yield f"the machine was busy, and usually {timings.slowdown:.0%} slower than at its best"
    if (noisy := sum(spread > _LARGE_SPREAD for spread in spreads)) > len(spreads) / 4:
        yield f"{noisy} of {len(spreads)} figures have a spread above {_LARGE_SPREAD:.0%}"
