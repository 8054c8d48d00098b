"""Set scalar prices, and the times of two scalar schemes, beside plain C loops over the same kernels.

`python benchmarks/scalars.py [--curve C] [--target CORE]`. The loops of scalars.c are compiled into the tape
player, and timed in the same rounds as the prices and as the calls that `validate` would time.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from opcount.base.diagnostics import Source
from opcount.base.ops import Domain, Op, Term, Verb
from opcount.counting.counter import Counter
from opcount.counting.formula import concrete
from opcount.counting.lowering.lowerer import Sizes
from opcount.language.program import check
from opcount.run.backends.protocol import left_out
from opcount.run.backends.select import select_backend
from opcount.run.bench import Yardstick, measure, typical, typical_time
from opcount.run.curves import find_curve
from opcount.run.kernels.source import Kernels
from opcount.run.tape import Tape
from opcount.run.validation.checks import check_scheme
from opcount.run.validation.timing import TimedTest

HERE = Path(__file__).parent
LENGTH = 1024
"""As in scalars.c and scalars.csdl."""
LOOPS = ("INTEGER_add", "INTEGER_mul", "Fold", "Permute")


class WithLoops(Kernels):
    def text(self) -> str:
        replaced = "static void op_probe_field("
        player = super().text().replace(replaced, f"{replaced}instruction *);\nvoid unused_probe(")
        return player + (HERE / "scalars.c").read_text()

    def identity(self) -> Iterator[bytes]:
        yield from super().identity()
        yield (HERE / "scalars.c").read_bytes()


def loops_tape(times: int) -> Tape:
    tape = Tape()
    yardstick, unused = Yardstick(tape), tape.apply("GROUP1_generator")
    tape.apply("probe_field", unused, length=0)
    yardstick.lay()
    for number, name in enumerate(LOOPS, 1):
        with tape.timed(name), tape.repeat(times):
            tape.apply("probe_field", unused, length=number)
        yardstick.lay()
    return tape


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--curve", default="bn254", help="a prime curve")
    parser.add_argument("--target", help="an emulated core")
    arguments = parser.parse_args()
    curve = find_curve(arguments.curve)
    with patch(f"opcount.run.backends.{'arm.backend' if arguments.target else 'native'}.Kernels", WithLoops):
        backend = select_backend(curve, arguments.target, None, {})

    program, sizes = check(Source("scalars.csdl", (HERE / "scalars.csdl").read_text())), Sizes({})
    checked = check_scheme(Counter(program, sizes, curve.r.bit_length()), sizes, backend, curve, 0)
    [(run, calls)] = checked.first_calls
    test = TimedTest(run, [each.call for each in calls], backend)
    formulas = {each.counted.function.name: each.formula for each in calls}
    terms = {concrete(term) for formula in formulas.values() for term in formula.terms()}
    times = 1 if left_out(backend) else 16
    found = measure(backend, curve, 5, terms, [test.tape, loops_tape(times)])

    loops = {name: typical_time(found.beside[1], name) / times for name in LOOPS}
    singles = [Term(Op(Domain.INTEGER, verb)) for verb in (Verb.ADD, Verb.MUL)]
    with found.database() as database:
        prices = database.stated(singles)
    rows = [("price of", str(term), float(prices[term] or 0), loops[str(term)] / LENGTH) for term in singles]
    for name, samples in zip(formulas, test.samples(found.beside[0]), strict=True):
        rows.append(("time of", name, typical(samples), loops[name]))
    print(f"{backend.unit:24}{'Opcount':>12}{'C loop':>12}{'ratio':>8}")
    for what, name, ours, plain in rows:
        print(f"{f'{what} {name}':24}{ours:12.1f}{plain:12.1f}{ours / plain:8.2f}")


if __name__ == "__main__":
    main()
