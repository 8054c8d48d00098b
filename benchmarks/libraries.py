"""How near the estimates of the bundled schemes come to their times on outside libraries.

python benchmarks/libraries.py blst/bls12-381 gnark/bn254 [--seconds S]
"""

import argparse
import statistics

from opcount.backends.select import select_backend
from opcount.csdl.program import load
from opcount.curves import find_curve
from opcount.files import bundled
from opcount.validation import rows

BRIEFEST = 100_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="+", metavar="LIBRARY/CURVE")
parser.add_argument("--seconds", type=float, default=rows.SECONDS, help="for each scheme's prices")
arguments = parser.parse_args()
rows.SECONDS = arguments.seconds

for name in arguments.names:
    library, curve_name = name.split("/")
    curve = find_curve(curve_name)
    programs = [load(file.stem) for file in sorted(bundled("csdl_examples").glob("*.csdl"))]
    # No library has field operations or a symmetric pairing.
    programs = [program for program in programs if not program.field and program.name != "joux"]
    found = rows.validate(programs, curve, select_backend(curve, library=library))
    errors = {
        f"{row.scheme} {row.function}": row.error
        for row in found.rows
        if row.error is not None and row.measured > BRIEFEST
    }
    worst = sorted(errors, key=lambda function: -abs(errors[function]))[:6]
    print(
        f"{name}: {sum(passed for *_, passed in found.tests)} of {len(found.tests)} tests passed,",
        f"{len(found.errors)} errors; over {len(errors)} functions the median error is",
        f"{statistics.median(map(abs, errors.values())):.1%}, and the worst are",
        ", ".join(f"{function} {errors[function]:+.1%}" for function in worst),
        flush=True,
    )
