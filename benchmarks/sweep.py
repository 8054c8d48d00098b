"""Time `opcount sweep` over 1,000 points against one `opcount estimate` with the same options.

Run it on an idle machine: python benchmarks/sweep.py
"""

import resource
import subprocess
import sys

ROUNDS = 5
CASES = (
    "ahnop --function Sign --pdb bd17/kss16-128",
    "ahnop --pdb bd17/kss16-128",
    "ahnop --pdb bd17/kss16-128 --format json",
    "bls --pdb x86/bls12-381",
    "kzg --function Commit --pdb x86/bls12-381 --format csv",
    "ahnop jr kpw --function VerifyBatch --pdb kiyo17/bls24",
)


def used() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(*arguments: str) -> float:
    """The processor time of a command, with that of its databases."""
    start = used()
    subprocess.run([sys.executable, "-m", "opcount", *arguments], check=True, capture_output=True)
    return used() - start


def main() -> None:
    print(f"{'':58}{'estimate (s)':>12}{'sweep (s)':>11}{'ratio':>7}")
    for case in CASES:
        commands = (["estimate", *case.split()], ["sweep", *case.split(), "--vary", "n=1..1000"])
        rounds = [[seconds(*command) for command in commands] for _ in range(ROUNDS)]
        one, all_ = map(min, zip(*rounds, strict=True))
        print(f"{case:58}{one:12.2f}{all_:11.2f}{all_ / one:7.2f}")


if __name__ == "__main__":
    main()
