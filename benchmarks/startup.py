"""Time the estimator against Python's import of its libraries, and against itself on larger inputs.

Run it on an idle machine, from an installed package: python benchmarks/startup.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

IMPORTS = [sys.executable, "-c", "import click, lark, cypari2, rich.table"]
OPCOUNT = [sys.executable, "-m", "opcount"]
ESTIMATE = [*OPCOUNT, "estimate", "ahnop", "--pdb", "kiyo17/bls24"]
DECLARATIONS = "group1 a, b; group2 p; target s; integer x, y;\n"
LINES = (
    "a = b^x * a;",
    "s = e(a, p) * s;",
    "if (x == y) p = p^x;",
    "for (integer i = 0; i < 3; i++) a = a * b;",
)


def run(command: list[str], cold: bool = False) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | ({"XDG_CACHE_HOME": empty} if cold else {})
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return seconds, usage.ru_maxrss / 1024


def compare(
    name: str, limit: float | None, ours: list[str], base: list[str], rounds: int = 15, cold: bool = False
) -> None:
    pairs = [(run(ours, cold), run(base)) for _ in range(rounds)]
    (seconds, megabytes), (base_seconds, _) = (min(side) for side in zip(*pairs, strict=True))
    print(f"{name:48}{seconds / base_seconds:7.2f}{limit or '':>8}{seconds:9.2f}{megabytes:7.0f}", flush=True)


def counting(folder: str, name: str, text: str) -> list[str]:
    path = Path(folder, f"{name}.csdl")
    path.write_text(DECLARATIONS + text)
    return [*OPCOUNT, "count", str(path), "--function", "f"]


def long_function(lines: int) -> str:
    return "f() {\n" + "\n".join(LINES[k % len(LINES)] for k in range(lines)) + "\n}"


def chain(calls: int) -> str:
    functions = (f"g{k + 1}() {{ {f'g{k}(); ' * calls}}}\n" for k in range(60))
    return "g0() { a = b^x; }\n" + "".join(functions) + "f() { g60(); }"


def main() -> None:
    print(f"{'':48}{'ratio':>7}{'target':>8}{'seconds':>9}{'MB':>7}")
    compare("estimate / the imports", 1.8, ESTIMATE, IMPORTS)
    compare("the first estimate, with no cache / the imports", None, ESTIMATE, IMPORTS, cold=True)
    compare("run paper / the imports", 3.5, [*OPCOUNT, "run", "paper"], IMPORTS)
    compare("n = 2^30 / n = 10", 1.1, [*ESTIMATE, "--set", "n=2^30"], [*ESTIMATE, "--set", "n=10"])
    with tempfile.TemporaryDirectory() as folder:
        long, short = (counting(folder, f"lines{lines}", long_function(lines)) for lines in (50_000, 5_000))
        compare("50,000 lines / 5,000", 12, long, short, rounds=2)
        twice, once = (counting(folder, f"calls{calls}", chain(calls)) for calls in (2, 1))
        compare("60 functions that call twice / once", 2, twice, once)


if __name__ == "__main__":
    main()
