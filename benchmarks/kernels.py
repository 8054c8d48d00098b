"""The kernels against the best libraries, and against the Opcount paper's Table 1, as Markdown tables.

Every side replays the same tape on one thread, in turns. A turn has its own seed, and gives the best of a few
passes over fresh inputs. A time is the best of the turns, and a ratio their median. The libraries need
cargo, cmake and go.
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from opcount.base import ops
from opcount.base.diagnostics import OpcountError
from opcount.base.ops import NUMBERED_GROUPS, Term
from opcount.price.database import Database, find
from opcount.run.backends.compiler import Compiler
from opcount.run.backends.libraries.backend import LibraryBackend
from opcount.run.backends.native import NativeBackend
from opcount.run.backends.protocol import Backend
from opcount.run.curves import find_curve
from opcount.run.kernels.parts import Variant
from opcount.run.opcodes import GROUPS
from opcount.run.tape import Slots, Tape

PEERS = {"bls12-381": ("blst",), "bn254": ("mcl", "gnark"), "bls12-377": ("gnark",), "bw6-761": ("gnark",)}
TWO_CHAIN = ("bls12-377", "bw6-761")
"""These have a shorter table of their own."""
TABLE_1 = ("bls24-1089", "kss32-861", "kss36-798", "bls42-687", "bls48-581")
OURS = "opcount"
CHAINED_PRODUCTS = 4096
MOST_INPUTS = 256
"""Of a small operation, so that its inputs stay in the cache."""


class Row(NamedTuple):
    label: str
    operation: str
    rounds: int
    """In a pass."""
    size: int = 1

    @property
    def is_multi_exponentiation(self) -> bool:
        return self.size > 1 and self.operation != "pairing_batch"


NAMES = dict(zip(GROUPS, ("G1", "G2", "GT"), strict=True))
PAIRING = Row("pairing", "pairing_batch", 4)
POWERS = [Row(f"power in {NAMES[group]}", f"{group}_batch", 16) for group in GROUPS]
ROWS = [
    Row("field product", "probe_field", 8),
    Row("Fp12 product", "TARGET_mul", 512),
    *POWERS,
    *(
        Row(f"2^{bits} powers in {NAMES[group]}", f"{group}_batch", max(64 >> bits, 1), 1 << bits)
        for group, step in (("GROUP1", 1), ("GROUP2", 4))
        for bits in range(4, 17, step)
    ),
    Row("Miller loop", "probe_miller", 8),
    Row("final exponentiation", "probe_final", 8),
    PAIRING,
    Row("product of 8 pairings", "pairing_batch", 1, 8),
    *(Row(f"hash to {NAMES[group]}", f"{group}_hash", 32) for group in NUMBERED_GROUPS),
    *(Row(f"subgroup check in {NAMES[group]}", f"{group}_member", 32) for group in GROUPS),
    *(Row(f"decompression in {NAMES[group]}", f"{group}_decompress", 48) for group in NUMBERED_GROUPS),
]

TWO_CHAIN_ROWS = [
    row
    for row in ROWS
    if row.operation.endswith(("batch", "miller", "final", "member")) and not row.is_multi_exponentiation
]


def tape_of(row: Row, affine_hash: bool = False) -> Tape:
    tape, (owner, verb) = Tape(), row.operation.split("_")
    passes = 5 if row.size <= 256 else 2 if row.size <= 4096 else 1
    pool = min(passes * row.rounds, MOST_INPUTS) * row.size

    def elements(group: str) -> Slots:
        return tape.apply(f"{group}_sample", length=pool).cycle(row.size)

    parameter = {}
    if owner == "pairing" or verb == "miller":
        operands = [elements("GROUP1"), elements("GROUP2")]
    elif verb == "final":
        operands = [tape.each(pool, "probe_miller", elements("GROUP1"), elements("GROUP2")).cycle()]
    elif verb == "field":
        operands, parameter = [elements("GROUP1")], {"length": CHAINED_PRODUCTS}
    elif verb == "batch":
        operands = [elements(owner), tape.each(pool, "INTEGER_random").cycle(row.size), Slots(owner)]
    elif verb == "hash":
        operands = [tape.each(pool, "HASH_begin").cycle()]
        with tape.repeat(pool):
            tape.apply("BYTES_hash", operands[0], tape.apply("BYTES_random", length=32))
    elif verb == "decompress":
        operands = [tape.each(pool, f"{owner}_compress", elements(owner)).cycle()]
    else:
        operands = [elements(owner) for _ in range(2 if verb == "mul" else 1)]
    with tape.repeat(passes), tape.timed(row.label), tape.repeat(row.rounds):
        result = tape.apply(row.operation, *operands, **parameter)
        if affine_hash:
            tape.apply(f"{owner}_normalize", result)
    return tape


Sides = Mapping[str, tuple[Backend, Tape]]
Times = dict[str, list[float]]
"""Each side's nanoseconds for one operation, in each turn."""


def in_turns(
    contests: Sequence[tuple[Row, Sides]], turns: int, between: Callable[[], None] = lambda: None
) -> list[Times]:
    """Each turn goes through every contest, so that none meets only one stretch of a busy machine."""
    found: list[Times] = [{name: [] for name in sides} for _, sides in contests]
    for turn in range(turns):
        print(f"turn {turn + 1} of {turns}", file=sys.stderr)
        for (row, sides), times in zip(contests, found, strict=True):
            if row.size > 4096 and turn % 3:
                continue
            operations = row.rounds * (CHAINED_PRODUCTS if row.operation == "probe_field" else 1)
            for name, (backend, tape) in list(sides.items())[:: -1 if turn % 2 else 1]:
                tape.reseed(turn)
                times[name].append(min(each.time for each in backend.replay(tape).intervals) / operations)
            between()
    return found


def ratio(times: Times, peer: str) -> float:
    return median(ours / theirs for ours, theirs in zip(times[OURS], times[peer], strict=True))


class Result(NamedTuple):
    ratio: float
    ours: float
    peer: str


def against_peers(name: str, rows: Iterable[Row], turns: int) -> dict[Row, Result]:
    curve = find_curve(name)
    backends: dict[str, Backend] = {peer: LibraryBackend(curve, peer) for peer in PEERS[name]}
    backends[OURS] = NativeBackend(curve)
    contests: dict[Row, Sides] = {}
    for row in rows:
        if (name, row.operation) == ("bn254", "GROUP1_member"):
            continue  # Every point is in the group, so the time would be the players' own.
        tape = tape_of(row)
        contests[row] = {side: (backend, tape) for side, backend in backends.items()}
        if name == "bn254" and row.operation.endswith("hash"):
            # mcl's hash is not RFC 9380's, and gnark-crypto's ends with an inversion.
            affine = tape_of(row, affine_hash=True)
            contests[row] = {"gnark": (backends["gnark"], tape), OURS: (backends[OURS], affine)}
    return {
        row: max(Result(ratio(times, peer), min(times[OURS]), peer) for peer in times if peer != OURS)
        for row, times in zip(contests, in_turns(list(contests.items()), turns), strict=True)
    }


def print_table(head: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    print("".join("| " + " | ".join(line) + " |\n" for line in lines))


def duration(nanoseconds: float) -> str:
    unit, size = next(pair for pair in (("ms", 1e6), ("µs", 1e3), ("ns", 1)) if nanoseconds >= pair[1])
    return (
        f"{nanoseconds / size:.3g} {unit}" if nanoseconds < 999 * size else f"{nanoseconds / size:.0f} {unit}"
    )


def summary(results: Mapping[Row, Result]) -> list[str]:
    many = [result.ratio for row, result in results.items() if row.is_multi_exponentiation]
    others = [result.ratio for row, result in results.items() if not row.is_multi_exponentiation]
    worst = max(results, key=lambda row: results[row].ratio)
    return [
        f"{geometric_mean(many + others):.2f}",
        f"{geometric_mean(others):.2f}" if others else "",
        f"{results[worst].ratio:.2f}, {worst.label}",
    ]


def print_peers(curves: Sequence[str], rows: Sequence[Row], turns: int) -> None:
    columns = {name: results for name in curves if (results := against_peers(name, rows, turns))}
    if not columns:
        return
    head, lines = ["Operation"], [[row.label] for row in rows]
    totals = [["**geometric mean**"], ["the same without multi-exponentiations"], ["**worst row**"]]
    for name, results in columns.items():
        head += [name.upper(), f"Ratio to {' or '.join(PEERS[name])}"]
        for line, result in zip(lines, map(results.get, rows), strict=True):
            peer = f", {result.peer}" if result and len(PEERS[name]) > 1 else ""
            line += [duration(result.ours), f"{result.ratio:.2f}{peer}"] if result else ["", ""]
        for line, figure in zip(totals, summary(results), strict=True):
            line += ["", figure]
    print_table(head, lines + totals)
    if "bls12-381" in columns:
        print("The kernels run in variable time, and gain by it. blst runs in constant time on secrets.\n")


def cycles_in_a_nanosecond() -> float:
    text = Path(__file__).with_name("clock.c").read_text(encoding="utf-8")
    return float(subprocess.check_output([Compiler().program(lambda: text, [text.encode()], ["-O2"], [])]))


def print_table_1(curves: Sequence[str], rows: Sequence[Row], turns: int) -> None:
    """Where the usual build has vector products, the one without them is timed too."""
    papers = {}
    for location in find(["kiyo17/*"]):
        with Database(location) as database:
            terms = {
                row: Term(ops.names()[row.operation], (1,) if row.label == PAIRING.label else (1, 0))
                for row in rows
            }
            prices = database.stated(terms.values())
            papers[database.metadata.curve.lower()] = {row: float(prices[terms[row]]) for row in rows}
    contests: dict[tuple[str, Row], tuple[Row, Sides]] = {}
    for name in curves:
        builds = {"": NativeBackend(find_curve(name))}
        if "IFMA" in str(builds[""].describe()["arithmetic"]):
            builds[" without IFMA"] = NativeBackend(find_curve(name), Variant(x86=True))
        for row in rows:
            contests[name, row] = row, {key: (build, tape_of(row)) for key, build in builds.items()}
    clocks: list[float] = []
    found = in_turns(list(contests.values()), turns, lambda: clocks.append(cycles_in_a_nanosecond()))
    clock, times = max(clocks), defaultdict[tuple[str, str], dict[Row, float]](dict)
    for (name, row), by_build in zip(contests, found, strict=True):
        for build, each in by_build.items():
            times[name, build][row] = min(each)
    lines = [
        [
            name.upper() + build,
            *(f"{t * clock / 1e6:.2f} ({t * clock / papers[name][row]:.2f})" for row, t in each.items()),
        ]
        for (name, build), each in times.items()
    ]
    print_table(["Curve", *(row.label for row in rows)], lines)
    print(
        f"Millions of cycles at {clock:.2f} GHz, the fastest that dependent additions ran, and in brackets"
        " the share of Table 1's cycles, which are from another machine."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="a row's name, or a pattern such as '*G2'")
    parser.add_argument("--curve", action="append", choices=[*PEERS, *TABLE_1], help="by default, all")
    parser.add_argument("--turns", type=int, default=9, help="a third as many above 2^12 powers")
    arguments = parser.parse_args()
    patterns, curves = arguments.rows or ["*"], arguments.curve or [*PEERS, *TABLE_1]
    for pattern in patterns:
        if not any(fnmatch(row.label, pattern) for row in ROWS):
            parser.error(
                f"no row is called '{pattern}'; the rows are: {', '.join(row.label for row in ROWS)}"
            )
    if arguments.turns < 1:
        parser.error("--turns is at least 1")
    rows = [row for row in ROWS if any(fnmatch(row.label, pattern) for pattern in patterns)]
    print_peers([name for name in PEERS if name in curves and name not in TWO_CHAIN], rows, arguments.turns)
    chain_rows = [row for row in rows if row in TWO_CHAIN_ROWS]
    print_peers([name for name in TWO_CHAIN if name in curves], chain_rows, arguments.turns)
    tabled = [row._replace(rounds=1) for row in (PAIRING, *POWERS) if row in rows]
    if tabled and (large := [name for name in TABLE_1 if name in curves]):
        print_table_1(large, tabled, arguments.turns)


if __name__ == "__main__":
    try:
        main()
    except OpcountError as error:
        sys.exit(str(error))
