"""The kernels of the curves with no pairing against libsecp256k1, dalek and RustCrypto, as a Markdown table.

The method is that of kernels.py. Powers take variable time on every side. The libraries need cargo.
"""

import argparse
import platform
import sys

from kernels import OURS, Row, duration, in_turns, print_table, ratio, tape_of

from opcount.base.diagnostics import OpcountError
from opcount.run.backends.select import select_backend
from opcount.run.curves import find_curve

BACKENDS = ("serial", "simd", "auto") if platform.machine() == "x86_64" else ("serial",)
DALEK = {f"dalek, `{backend}`": ("dalek", {"backend": backend}) for backend in BACKENDS}
PEERS: dict[str, dict[str, tuple[str, dict[str, str]]]] = {
    "secp256k1": {"libsecp256k1": ("libsecp256k1", {})},
    "p256": {"RustCrypto": ("rustcrypto", {})},
    "ed25519": DALEK,
    "ristretto255": DALEK,
}
ROWS = [
    Row("power", "GROUP1_batch", 32),
    Row("two-base power", "GROUP1_batch", 16, 2),
    Row("2^6 powers", "GROUP1_batch", 1, 2**6),
    Row("2^10 powers", "GROUP1_batch", 1, 2**10),
    Row("decompression", "GROUP1_decompress", 48),
]


def lines_of(name: str, turns: int) -> list[list[str]]:
    """Our times, and then for each library the ratios of ours to its own."""
    curve = find_curve(name)
    backends = {peer: select_backend(curve, None, *choice) for peer, choice in PEERS[name].items()}
    backends[OURS] = select_backend(curve)
    contests = [(row, {side: (each, tape_of(row)) for side, each in backends.items()}) for row in ROWS]
    found = in_turns(contests, turns)
    return [
        [f"`{name}`", *(duration(min(times[OURS])) for times in found)],
        *([f"ratio to {peer}", *(f"{ratio(times, peer):.2f}" for times in found)] for peer in PEERS[name]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--curve", action="append", choices=PEERS, help="by default, all")
    parser.add_argument("--turns", type=int, default=45)
    arguments = parser.parse_args()
    if arguments.turns < 1:
        parser.error("--turns is at least 1")
    lines = [line for name in arguments.curve or PEERS for line in lines_of(name, arguments.turns)]
    print_table(["Curve", *(row.label for row in ROWS)], lines)


if __name__ == "__main__":
    try:
        main()
    except OpcountError as error:
        sys.exit(str(error))
