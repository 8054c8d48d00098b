"""Time packages in the rounds of `bench` that price them, and set each time beside its estimate."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from drivers import HERE, Driver
from rows import PACKAGES, Row

from opcount.base.diagnostics import OpcountError
from opcount.base.ops import Term
from opcount.counting import plans
from opcount.counting.counter import Counter
from opcount.counting.formula import concrete
from opcount.price.planner import parts
from opcount.price.writing.figures import size_of
from opcount.run import bench
from opcount.run.backends.libraries.backend import LibraryBackend
from opcount.run.backends.protocol import Interval, Replay
from opcount.run.curves import Curve, find_curve
from opcount.run.tape import Tape
from opcount.run.validation.checks import sizes_on
from opcount.study.estimating import estimate
from opcount.study.request import Request
from opcount.study.workspace import Workspace

OPERATIONS = "operations"
"""The flow in which a driver times a library that has no player."""

_VISIT_MS = 30
_YARDSTICKS = 200
_YARDSTICKS_IN_VIEW = 4
"""`bench` steadies a time by at most so many on each side."""
_LARGEST_PLANNED = 1024
"""Other plans for a longer product would take seconds to probe, so only its own terms are timed."""

Settings = Mapping[str, int]


class Result(NamedTuple):
    package: str
    row: Row
    params: Settings
    time: float
    """In ns, as are the estimates."""
    bundled: float
    stated: float | None

    @property
    def bundled_error(self) -> float:
        return self.bundled / self.time - 1

    @property
    def error(self) -> float:
        """With the package's other work, if a text states it."""
        return (self.stated or self.bundled) / self.time - 1


class _Visit(Tape):
    """Takes a tape's turn in each round, for one flow of a driver."""

    def __init__(self, driver: Driver, flow: str) -> None:
        super().__init__()
        self.driver, self.flow = driver, flow


class _Host(LibraryBackend):
    """A library's backend that also runs visits, each between two sets of the player's yardsticks."""

    def replay(self, tape: Tape) -> Replay:
        if not isinstance(tape, _Visit):
            return super().replay(tape)
        before, reply, after = self._yardsticks(), tape.driver.run(tape.flow, _VISIT_MS), self._yardsticks()
        # A repeated call's first time is that of cold caches.
        calls = [
            before[0]._replace(label=call, time=round(bench.typical(times[1:] or times)))
            for call, times in reply.ns.items()
        ]
        return Replay([], [*before, *calls, *after])

    def _yardsticks(self) -> list[Interval]:
        """The typical one of many stands for all, since a process that has just started is uneven."""
        tape = Tape()
        yardstick = bench.Yardstick(tape, self)
        with tape.repeat(_YARDSTICKS):
            yardstick.lay()
        laid = super().replay(tape).intervals
        pace = round(bench.typical([each.time for each in laid]))
        return [laid[0]._replace(time=pace)] * _YARDSTICKS_IN_VIEW


def flows(name: str) -> list[str]:
    package = PACKAGES[name]
    return [*dict.fromkeys(row.flow for row in package.rows), *[OPERATIONS] * bool(package.database)]


def tried(name: str, driver: Driver) -> dict[str, Settings]:
    """Set up each flow and run it once. Gives the params that it counted in its circuit."""
    replies = {flow: driver.run(flow) for flow in flows(name)}
    for row in PACKAGES[name].rows:
        if row.call not in replies[row.flow].ns:
            raise OpcountError(f"the driver of {name} does not time {row.call} in {row.flow}")
    return {flow: reply.params for flow, reply in replies.items()}


def requests(name: str, row: Row, params: Settings) -> list[Request]:
    """For the bundled function, and then for the one that states the package's other work, if any."""
    settings = {param: str(value) for param, value in params.items()}
    texts = [(row.scheme, row.function), (str(HERE / f"schemes/{name}.csdl"), row.stated)]
    return [Request([scheme], [], [function], settings) for scheme, function in texts if function]


def compare(drivers: Mapping[str, Driver], seconds: float) -> tuple[list[Result], list[str]]:
    """For packages that share a library and a curve. Also gives the warnings of `bench`."""
    [(library, curve_name)] = {(PACKAGES[name].library, PACKAGES[name].curve) for name in drivers}
    curve = find_curve(curve_name)
    params = {name: tried(name, driver) for name, driver in drivers.items()}
    rows = [(name, row, params[name][row.flow]) for name in drivers for row in PACKAGES[name].rows]
    visits = {(name, flow): _Visit(drivers[name], flow) for name in drivers for flow in flows(name)}

    with Workspace() as workspace, tempfile.TemporaryDirectory() as folder:
        probed = [request for each in rows if not PACKAGES[each[0]].database for request in requests(*each)]
        terms = {term: None for request in probed for term in needed_terms(workspace, request, curve)}
        terms = terms or dict.fromkeys(needed_terms(workspace, requests(*rows[0])[0], curve))
        host = _Host(curve, library, PACKAGES[next(iter(drivers))].options)
        measurement = bench.measure(host, curve, seconds, terms, list(visits.values()))
        times = dict(zip(visits, map(_by_call, measurement.beside), strict=True))

        for name in drivers:
            own = PACKAGES[name].database
            text = _own_database(own, times[name, OPERATIONS]) if own else measurement.text
            Path(folder, f"{name}.pdb").write_text(text, encoding="utf-8")
        results = []
        for name, row, settings in rows:
            pdbs = [str(Path(folder, f"{name}.pdb"))]
            bundled, *stated = (
                _estimate(workspace, request._replace(pdbs=pdbs)) for request in requests(name, row, settings)
            )
            time = times[name, row.flow][row.call]
            results.append(Result(name, row, settings, time, bundled, stated[0] if stated else None))
    return results, measurement.warnings


def needed_terms(workspace: Workspace, request: Request, curve: Curve) -> Iterator[Term]:
    """What must be probed to price a function by its cheapest plan."""
    with workspace.subjects(request) as [subject]:
        sizes = sizes_on(curve, subject.program, subject.given, trust=False)
        counted = Counter(subject.program, sizes, curve.r.bit_length()).count(subject.functions[0])
    yield from map(concrete, counted.formula.terms())
    for product in (term for term in counted.planned.terms() if term.op.bases):
        guarded = plans.secret_plans(product) if plans.secret_classes(product) else []
        for plan in (*plans.plans(product), *guarded):
            yield from (part for part in parts(product, plan) if size_of(part) <= _LARGEST_PLANNED)


def _by_call(intervals: Sequence[Interval]) -> dict[str, float]:
    calls = dict.fromkeys(interval.label for interval in intervals)
    return {call: bench.typical_time(intervals, call) for call in calls}


def _own_database(file: str, operations: Mapping[str, float]) -> str:
    figures = "".join(f"{name} = {time:.0f};\n" for name, time in operations.items())
    return figures + (HERE / "databases" / file).read_text(encoding="utf-8")


def _estimate(workspace: Workspace, request: Request) -> float:
    found = estimate(workspace, request._replace(unit="ns"))
    if found.errors:
        raise OpcountError.of(found.errors)
    return float(found.rows[0].value)
