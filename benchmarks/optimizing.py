"""Whether real arithmetic saves what `opcount optimize` promised. It fails if one is off by over 5%.

    python benchmarks/optimizing.py [--pdb PDB]

Each scheme is validated before and after, in turns. What is compared is the share of the time that is saved.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MOST_OFF = 0.05
SOURCES = {
    "nested": """param l = 3, N = 100;
target F(group1 M[N][l], group2 X[l], scalar<128> d[N]) {
    return product(j, N, product(i, l, e(M[j][i]^d[j], X[i])));
}
test "runs" {
    assert F(array(j, N, array(i, l, random(group1))), array(i, l, random(group2)),
             array(j, N, random(scalar, 128))) != 1;
}""",
    "loop": """param n = 32;
group1 F(group1 g[n], group1 h, scalar m[n], scalar z) {
    group1 c = 1;
    for (integer i = 0; i < n; i++) c *= g[i]^(1 / (z - m[i])) * h^m[i];
    return c;
}
test "runs" {
    assert F(array(i, n, random(group1)), random(group1), array(i, n, random(scalar)), random(scalar)) != 1;
}""",
}
CASES = [("nested", "F"), ("loop", "F"), ("ahnop", "Verify"), ("jr", "VerifyBatch"), ("bbs_cfrg", "Verify")]
RUNS = 3
"""A brief run may never meet a free core, so each time is the best of so many."""


def answer(*arguments: str) -> Any:
    command = [sys.executable, "-m", "opcount", *arguments, "--format=json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout)


def best_times(*arguments: str) -> list[float]:
    """Of each function that `validate` times with these arguments. It fails if a count differs."""
    runs = [answer("validate", *arguments, "--curve=bls12-381")["rows"] for _ in range(RUNS)]
    return [min(row["measured"] for row in rows) for rows in zip(*runs, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdb", default="x86/bls12-381", help="a database of this machine, for BLS12-381")
    pdb, worst = f"--pdb={parser.parse_args().pdb}", 0.0
    print(f"{'scheme':9} {'function':12} {'promised':>8} {'measured':>8} {'off by':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for name, function in CASES:
            old, new, chosen = name, f"{folder}/fast.csdl", f"--function={function}"
            if name in SOURCES:
                Path(old := f"{folder}/{name}.csdl").write_text(SOURCES[name])
            [row] = answer("optimize", old, chosen, pdb, f"--output={new}")["rows"]
            before, after = best_times(old, new, chosen, pdb)
            promised, measured = 1 - row["after"] / row["before"], 1 - after / before
            worst = max(worst, abs(promised / measured - 1))
            print(
                f"{name:9} {function:12} {promised:8.1%} {measured:8.1%} {promised / measured - 1:+7.1%}",
                flush=True,
            )
    return int(worst > MOST_OFF)


if __name__ == "__main__":
    sys.exit(main())
