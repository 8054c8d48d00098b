"""Measure the bundled databases again: `python benchmarks/shipped.py [GLOB...] [--quick]`.

With no GLOB, such as 'x86/*', it makes all but the published ones. Run it on an idle machine, on one core.
Only `speedups`, the scaling of libraries on two threads, needs two cores.
"""

import argparse
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from genus3_counts import counted_genus3
from turns import in_turns

from opcount.base import ops
from opcount.base.diagnostics import OpcountError
from opcount.base.files import write_atomically
from opcount.base.ops import Term
from opcount.run.backends.libraries.catalogue import LIBRARIES
from opcount.run.backends.select import ARM_CORES, select_backend
from opcount.run.bench import FULL_SECONDS, QUICK_SECONDS, Measurement, measure
from opcount.run.bench.facts import processor
from opcount.run.bench.rounds import Progress
from opcount.run.bench.speedups import measure_speedups
from opcount.run.curves import find_curve, named_curves
from opcount.run.tape import Tape

FOLDER = Path(__file__).parents[1] / "pdb"
SPEEDUPS = "speedups"
SPEEDUP_SECONDS = 35.0


class Shipped(NamedTuple):
    name: str
    curve: str
    target: str | None = None
    library: str | None = None
    options: Mapping[str, str] = MappingProxyType({})
    seconds: float = FULL_SECONDS
    terms: Sequence[Term] | None = None
    """If it prices only some."""


def native_seconds(curve: str) -> float:
    """The two curves that proof systems mostly use get the time to reach large sizes."""
    return FULL_SECONDS if curve in ("bls12-381", "bn254") else 25.0


def prime() -> list[Shipped]:
    return [
        *(
            Shipped(f"x86/{c.name}", c.name, seconds=native_seconds(c.name))
            for c in named_curves()
            if c.kernels == "pairing"
        ),
        *(
            Shipped(f"{name}/{curve}", curve, library=name, seconds=native_seconds(curve))
            for name, library in LIBRARIES.items()
            for curve in library.curves
        ),
        *(Shipped(f"{core}/{curve}", curve, core) for core in ARM_CORES for curve in ("bn254", "bls12-381")),
    ]


def elliptic() -> list[Shipped]:
    names = [curve.name for curve in named_curves() if curve.kernels == "curve"]
    return [
        *(Shipped(f"x86/{name}", name, seconds=native_seconds(name)) for name in names),
        *(Shipped(f"cortex-m4/{name}", name, "cortex-m4") for name in names),
    ]


def char3() -> list[Shipped]:
    """Each curve in full, and under char3/ what the phone papers' tables need of other options."""
    pairing = [Term(ops.names()["pairing_batch"], (1,))]
    with_field = [
        *pairing,
        *(Term(ops.names()[f"FIELD_{verb}"]) for verb in ("add", "sub", "cube", "mul", "inv")),
    ]
    plain, duursma_lee = {"mul": "comb", "unroll": "0"}, {"pairing": "duursma-lee"}
    sizes = (97, 167, 193, 239, 313)
    variants = [(97, "dl", duursma_lee, pairing), (97, "improved", {"unroll": "0"}, with_field)]
    variants += [(m, "plain", plain, with_field) for m in sizes]
    variants += [(m, "plain-dl", plain | duursma_lee, pairing) for m in sizes]
    entries = []
    for folder, target, seconds in (("x86", None, 25.0), ("arm9", "arm9", QUICK_SECONDS)):
        entries += [Shipped(f"{folder}/char3-{m}", f"char3-{m}", target, seconds=seconds) for m in sizes]
        entries += [
            Shipped(f"char3/{folder}-{m}-{name}", f"char3-{m}", target, None, options, 3.0, terms)
            for m, name, options, terms in variants
        ]
    return entries


def genus3() -> list[Shipped]:
    """The default method beside the machine's other curves, and the other two under genus3/."""
    entries = []
    for folder, target, seconds in (("x86", None, 25.0), ("xscale", "xscale", FULL_SECONDS)):
        entries.append(Shipped(f"{folder}/genus3", "genus3", target, seconds=seconds))
        entries += [
            Shipped(f"genus3/{folder}-{method}", "genus3", target, None, {"scalar": method}, seconds)
            for method in ("naf", "skew-cmr")
        ]
    return entries


TABLE = [
    *prime(),
    *elliptic(),
    *char3(),
    *genus3(),
    *(Shipped(f"fpga/{c.name}", c.name, "fpga") for c in named_curves() if c.kernels == "char3"),
]


RECORDED = {"cmd_scripts/genus3/counted": counted_genus3}
"""Databases that hold a script's rows and no prices, by their paths from the checkout."""


def prepared(entry: Shipped, quick: bool) -> Callable[[Progress], Measurement]:
    """What measures a database. Its player is built first, so that no build runs among the rounds."""
    curve = find_curve(entry.curve)
    backend = select_backend(curve, entry.target, entry.library, entry.options)
    backend.replay(Tape())
    seconds = min(entry.seconds, QUICK_SECONDS / 3) if quick else entry.seconds
    return partial(measure, backend, curve, seconds, entry.terms, ())


def write(name: str, measurement: Measurement) -> None:
    path = FOLDER / f"{name}.pdb"
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, measurement.text)
    print(name, *measurement.warnings, flush=True)


def write_speedups(quick: bool) -> None:
    """What `--threads` scales a database by, if it has no speed-ups of its own."""
    entries = []
    for library in (name for name, each in LIBRARIES.items() if each.parallel_features):
        for curve in map(find_curve, ("bls12-381", "bn254")):
            backends = [select_backend(curve, library=library, threads=threads) for threads in (2, 1)]
            for backend in backends:
                backend.replay(Tape())
            found, doubts = measure_speedups(*reversed(backends), curve, 0 if quick else SPEEDUP_SECONDS)
            if doubts:
                raise OpcountError(f"the machine is busy: in {library}, {doubts[0]}")
            rows = [[term, size, float(gain)] for (term, size), gain in found.items()]
            facts = {"library": library, "curve": curve.name, "platform": processor(), "threads": 2}
            entries.append(json.dumps(facts | {"speedups": rows}))
    write_atomically(FOLDER / f"{SPEEDUPS}.json", "[\n" + ",\n".join(entries) + "\n]\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("globs", nargs="*", metavar="GLOB", default=["*"])
    parser.add_argument("--quick", action="store_true", help="rough figures, for trying a change")
    arguments = parser.parse_args()
    for glob in arguments.globs:
        if not any(fnmatch(name, glob) for name in (*(entry.name for entry in TABLE), *RECORDED, SPEEDUPS)):
            sys.exit(f"no database that is measured here matches {glob}")
    chosen = [entry for entry in TABLE if any(fnmatch(entry.name, glob) for glob in arguments.globs)]
    native = {entry.name: prepared(entry, arguments.quick) for entry in chosen if not entry.target}
    for name, measurement in in_turns(native):
        write(name, measurement)
    for entry in chosen:
        if entry.target:
            write(entry.name, prepared(entry, arguments.quick)(lambda *_: None))
    for name, record in RECORDED.items():
        if any(fnmatch(name, glob) for glob in arguments.globs):
            write_atomically(FOLDER.parent / f"{name}.pdb", record(arguments.quick))
            print(name, flush=True)
    if any(fnmatch(SPEEDUPS, glob) for glob in arguments.globs):
        try:
            write_speedups(arguments.quick)
        except OpcountError as error:
            sys.exit(f"{SPEEDUPS} were not measured: {error.diagnostics[0].message}")
        print(SPEEDUPS)


if __name__ == "__main__":
    main()
