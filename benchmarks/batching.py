"""Measure `opcount batch`: how long it takes, and whether real arithmetic shows the saving that it promises.

Run it on an idle machine:

    python benchmarks/batching.py time
    opcount bench --curve bls12-381 --quick -o fresh.pdb && python benchmarks/batching.py saving fresh.pdb
"""

import resource
import sys
import tempfile
from pathlib import Path

from optimizing import answer, best_times

from opcount.language.loader import bundled_schemes
from opcount.language.program import load
from opcount.language.types import BOOL

INSTANCES = 16
SAVINGS = (
    ("ahnop", ""),
    ("kpw", ""),
    ("spseq", ""),
    ("bls", f"--many {INSTANCES} --same pk"),
    ("spseq", f"--many {INSTANCES} --same Xhat"),
)


def seconds(*words: str) -> float:
    """The processor time of a command, with that of its database."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    answer(*words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def times(schemes: list[str]) -> None:
    print(f"{'':36}{'one (s)':>9}{'N = 100':>9}{'N = 2^20':>10}{'ratio':>7}")
    for scheme in schemes or bundled_schemes():
        for function in load(scheme).main_functions():
            if function.returns is BOOL and function.name.startswith("Verify") and not function.is_protocol:
                words = "batch", scheme, "--function", function.name
                one, few, many = (seconds(*words, *more) for more in ((), ["--many=100"], ["--many=2^20"]))
                print(f"{scheme:16}{function.name:20}{one:9.2f}{few:9.2f}{many:10.2f}{many / few:7.2f}")


def savings(pdb: str) -> None:
    """Each saving is a share of the cost before, so that a change in the machine's speed cancels."""
    print(f"{'':32}{'promised':>10}{'measured':>10}{'error':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for scheme, options in SAVINGS:
            new = str(Path(folder, "new.csdl"))
            [row] = answer("batch", scheme, "--function=Verify", f"--pdb={pdb}", "-o", new, *options.split())[
                "rows"
            ]
            names = [f"--function={name}" for name in dict.fromkeys(("Verify", row["function"]))]
            schemes = [new] if options else [scheme, new]
            before, after = best_times(*schemes, *names, f"--pdb={pdb}")
            promised = 1 - row["after"] / row["before"]
            measured = 1 - after / (before * (INSTANCES if options else 1))
            print(f"{scheme:8}{options:24}{promised:10.1%}{measured:10.1%}{promised / measured - 1:+8.1%}")


if __name__ == "__main__":
    times(sys.argv[2:]) if sys.argv[1] == "time" else savings(sys.argv[2])
