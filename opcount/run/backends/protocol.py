"""What every backend offers, and the reply that a tape player writes (docs/tapes.md)."""

import struct
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple, Protocol, runtime_checkable

from opcount.base.diagnostics import OpcountError, listing
from opcount.base.ops import Domain, Op, Term
from opcount.run.opcodes import BY_NAME, OPCODES, Kind, Store
from opcount.run.tape import Tape

Value = int | bool | bytes

_VALUE, _COUNT, _INTERVAL, _FAILURE, _DONE = range(1, 6)


class Footprint(NamedTuple):
    """What a timed part needs beside time. Sizes are in bytes."""

    instructions: int
    stack: int
    scratch: int
    """Working memory that is not on the stack. Operands, results and tables are in neither."""
    functions: frozenset[tuple[int, int]]
    """The address and the size of each function that ran."""

    @property
    def figures(self) -> tuple[int, int, int, int]:
        """The same, with the functions as their total size."""
        return self.instructions, self.stack, self.scratch, sum(size for _, size in self.functions)

    def then(self, other: "Footprint") -> "Footprint":
        return Footprint(
            self.instructions + other.instructions,
            max(self.stack, other.stack),
            max(self.scratch, other.scratch),
            self.functions | other.functions,
        )


class Traffic(NamedTuple):
    """What a timed part asks of a coprocessor's memory."""

    reads: int
    writes: int
    waits: int
    """The cycles, among the part's own, in which words move and nothing is computed."""


class Interval(NamedTuple):
    """One run of a timed part."""

    label: str
    time: int
    """In the backend's unit."""
    counts: Counter[Term]
    footprint: Footprint | None = None
    """Only an emulator knows it."""
    traffic: Traffic | None = None
    """Only a coprocessor has it."""
    slowdown: float = 0.0
    """How much slower than at its best the machine ran, if the benchmark has scaled the time by that."""


class Replay(NamedTuple):
    values: list[list[Value]]
    """For each `read`, one value a slot: an int for a scalar or a byte, a bool, or an element's encoding."""
    intervals: list[Interval]


class Backend(Protocol):
    @property
    def operations(self) -> Set[Op]:
        """Those of `opcodes.OPCODES` that it can replay."""

    @property
    def unit(self) -> str:
        """The unit of its times: `ns` or `cycles`."""

    def describe(self) -> Mapping[str, str | int]:
        """What a database must say about where its prices came from."""

    def replay(self, tape: Tape) -> Replay: ...


@runtime_checkable
class Coprocessor(Backend, Protocol):
    """A backend that leaves some operations to a host, whose time it does not know."""

    @property
    def timed_operations(self) -> Set[Op]:
        """Its own. A timed part that needs more of the host than bookkeeping raises `CannotTime`."""


class CannotTime(OpcountError):
    def __init__(self, label: str, coprocessor: str, lacking: Sequence[str]) -> None:
        self.label = label
        self.reason = f"it needs {listing(lacking)}, which {coprocessor} lacks"
        super().__init__(f"'{label}' cannot be timed: {self.reason}")


def left_out(backend: Backend) -> str | None:
    """What its model of time leaves out; None if it reads a real clock."""
    return str(backend.describe().get("left_out", "")) or None


def require_operations(backend: Backend, name: str, tape: Tape) -> None:
    if missing := sorted(tape.operations - set(backend.operations)):
        raise OpcountError(f"{name} cannot run {listing(map(str, missing))}")


def parse_reply(tape: Tape, reply: bytes) -> Replay:
    """A player's records as a replay. A failure, or a reply that stops short, is an error."""
    names = tape.names
    replay = Replay([[] for _ in tape.read_kinds], [])
    counts: Counter[Term] = Counter()
    position = 0
    while position + 12 <= len(reply):
        tag, index, length = struct.unpack_from("<3I", reply, position)
        data = reply[position + 12 : position + 12 + length]
        position += 12 + length
        if len(data) < length:
            break
        if tag == _VALUE:
            replay.values[index] += _values(tape.read_kinds[index], data)
        elif tag == _COUNT:
            count, *sizes = struct.unpack("<Q3I", data)
            op = OPCODES[BY_NAME[names[index]]].term
            assert op
            counts[Term(op, tuple(sizes[: len(op.row.sizes)]))] += count
        elif tag == _INTERVAL:
            replay.intervals.append(Interval(tape.labels[index], int.from_bytes(data, "little"), counts))
            counts = Counter()
        elif tag == _FAILURE:
            raise OpcountError(data.decode(errors="replace"))
        elif tag == _DONE:
            return replay
    raise OpcountError("the tape player stopped before the end of the tape")


def _values(kind: Kind, data: bytes) -> list[Value]:
    match kind:
        case Domain.INTEGER:
            return [int.from_bytes(data, "big")]
        case Domain.BYTES:
            return list(data)
        case Store.BOOL:
            return [bool(byte) for byte in data]
    return [data]
