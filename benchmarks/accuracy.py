"""Validate every bundled scheme on each backend, and print the table of errors in docs/validating.md.

python benchmarks/accuracy.py [WHERE/CURVE...] [--seconds S]

WHERE is x86, a target or a library. On a real clock the prices are measured beside the calls; modelled cycles
are set beside the bundled database of that name.
"""

import argparse
import statistics
import sys

from opcount.base.diagnostics import OpcountError
from opcount.language.loader import bundled_schemes
from opcount.language.program import load
from opcount.run.backends.libraries.catalogue import LIBRARIES
from opcount.run.backends.protocol import left_out
from opcount.run.backends.select import ARM_CORES, select_backend
from opcount.run.curves import find_curve
from opcount.study import validating as rows
from opcount.study.request import Request
from opcount.study.workspace import Workspace

ROWS = [
    *(f"x86/{curve}" for curve in ("bls12-381", "bn254", "secp256k1", "p256", "ed25519", "ristretto255")),
    *("blst/bls12-381", "gnark/bn254", "arkworks/bn254", "mcl/bls12-381"),
    *("libsecp256k1/secp256k1", "rustcrypto/p256", "dalek/ristretto255"),
    *("x86/char3-97", "x86/genus3"),
    *(f"{core}/bn254" for core in ARM_CORES),
    *("arm9/char3-97", "xscale/genus3", "fpga/char3-97"),
]

BRIEFEST = 100_000
"""In nanoseconds or cycles."""

SMALL = {"bls": "12", "fame": "5", "groth16": "32", "kzg": "40"}
"""The n at which the largest schemes run where the default would take minutes."""


def validated(name: str) -> list[rows.Validation]:
    where, curve_name = name.split("/")
    curve = find_curve(curve_name)
    library = where if where in LIBRARIES else None
    backend = select_backend(curve, None if library or where == "x86" else where, library)
    locations = [name] if left_out(backend) else []
    found = []
    for scheme in bundled_schemes():
        program = load(scheme)
        if program.field and not curve.parameters:  # the bundled ones are written for characteristic three
            continue
        is_slow = locations or curve.kernels != "pairing"
        settings = {"n": SMALL[scheme]} if is_slow and scheme in SMALL else {}
        try:
            with Workspace() as workspace:
                found.append(
                    rows.validate(workspace, Request([scheme], locations, settings=settings), curve, backend)
                )
        except OpcountError as refusal:
            print(f"{name} refuses {scheme}: {refusal.diagnostics[0].message}", file=sys.stderr)
        else:
            print(*found[-1].errors, sep="\n", end="\n" * bool(found[-1].errors), file=sys.stderr)
    return found


def line(name: str, found: list[rows.Validation]) -> str:
    tests = [passed for each in found for *_, passed in each.tests]
    compared = [row for each in found for row in each.rows]
    errors = {row: row.error for row in compared if row.error is not None and row.measured > BRIEFEST}
    errors = errors or {row: row.error for row in compared if row.error is not None}
    ranked = sorted(errors, key=lambda row: -abs(errors[row]))
    print(name, *(f"{row.scheme} {row.function} {errors[row]:+.1%}" for row in ranked[:6]), file=sys.stderr)
    cells = [
        f"`{name}`",
        len(found),
        f"{sum(tests)} of {len(tests)}",
        f"{sum(row.counts_match for row in compared)} of {len(compared)}",
        len(errors),
        f"{statistics.median(map(abs, errors.values())):.1%}",
        f"{errors[ranked[0]]:+.1%}, `{ranked[0].function}` of `{ranked[0].scheme}`".replace("-", "\u2212"),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="WHERE/CURVE", default=ROWS)
    parser.add_argument("--seconds", type=float, default=rows.SECONDS, help="for each scheme's prices")
    arguments = parser.parse_args()
    rows.SECONDS = arguments.seconds
    print("| Where | Schemes | Tests passed | Counts matched | Functions timed | Median error | Worst |")
    print("|---|---|---|---|---|---|---|")
    for name in arguments.names:
        print(line(name, validated(name)), flush=True)


if __name__ == "__main__":
    main()
