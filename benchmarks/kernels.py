"""The kernels against blst on BLS12-381, on one thread: `python benchmarks/kernels.py [NAME...]`.

cargo fetches the blst crate, whose C and assembly are built with the kernels' compiler. The two sides take
turns, each timing five short passes a turn. A ratio is the median over the turns of the best passes' ratio.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from opcount.backends.compiler import Compiler
from opcount.backends.native import NativeBackend
from opcount.curves import find_curve
from opcount.execute.tape import Slots, Tape

BLST = "0.3.17"
POOL = 64
TURNS = 9

# An operation, its size, and the rounds in a pass.
ROWS = [
    ("pairing_batch", 1, 4),
    ("pairing_batch", 8, 1),
    ("GROUP1_batch", 1, 32),
    ("GROUP2_batch", 1, 16),
    ("TARGET_batch", 1, 8),
    ("GROUP1_batch", 16, 4),
    ("GROUP1_batch", 256, 1),
    ("GROUP1_batch", 4096, 1),
    ("GROUP2_batch", 4096, 1),
    ("TARGET_mul", 1, 1024),
    *((f"{group}_{verb}", 1, 32) for verb in ("hash", "decompress") for group in ("GROUP1", "GROUP2")),
    *((f"{group}_member", 1, 32) for group in ("GROUP1", "GROUP2", "TARGET")),
]


def build_peer(folder: Path) -> Path:
    manifest = folder / "Cargo.toml"
    manifest.write_text(
        f'[package]\nname = "peer"\nversion = "0.0.0"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
        f'[dependencies]\nblst = "={BLST}"\n'
    )
    command = ["cargo", "metadata", "--quiet", "--format-version=1", f"--manifest-path={manifest}"]
    packages = json.loads(subprocess.check_output(command))["packages"]
    blst = Path(next(p["manifest_path"] for p in packages if p["name"] == "blst")).with_name("blst")
    compiler = Compiler()
    flags = ["-O2", "-fno-builtin", f"-I{blst / 'bindings'}"]
    if "__x86_64__" in compiler.native_macros:
        flags += ["-mno-avx", *(["-D__ADX__"] if "__ADX__" in compiler.native_macros else [])]
    sources = [
        Path(__file__).parent / "blst" / "peer.c",
        blst / "src" / "server.c",
        blst / "build" / "assembly.S",
    ]
    compiler.run(*flags, *sources, "-o", folder / "peer")
    return folder / "peer"


def our_tape(name: str, size: int, rounds: int) -> Tape:
    tape, (group, verb), pool = Tape(), name.split("_"), max(size, POOL)

    def elements(kind: str) -> Slots:
        return tape.apply(f"{kind}_sample", length=pool).cycle(size)

    if group == "pairing":
        operands = [elements("GROUP1"), elements("GROUP2")]
    elif verb == "batch":
        operands = [elements(group), tape.each(pool, "INTEGER_random").cycle(size), Slots(group)]
    elif verb == "hash":
        operands = [tape.each(pool, "HASH_begin").cycle()]
        with tape.repeat(pool):
            tape.apply("BYTES_hash", operands[0], tape.apply("BYTES_random", length=32))
    elif verb == "decompress":
        operands = [tape.each(pool, f"{group}_compress", elements(group)).cycle()]
    else:
        operands = [elements(group) for _ in range(2 if verb == "mul" else 1)]
    with tape.repeat(5), tape.timed(name), tape.repeat(rounds):
        tape.apply(name, *operands)
    return tape


def main(names: list[str]) -> None:
    backend = NativeBackend(find_curve("bls12-381"))
    with tempfile.TemporaryDirectory() as folder:
        peer = build_peer(Path(folder))
        print(f"{'operation':24} {'opcount':>12} {'blst ' + BLST:>12}  ratio")
        for name, size, rounds in (row for row in ROWS if not names or row[0] in names):
            tape, ours, theirs = our_tape(name, size, rounds), [], []
            for _ in range(TURNS):
                ours.append(min(interval.time for interval in backend.replay(tape).intervals) / rounds)
                theirs.append(float(subprocess.check_output([peer, name, str(size), str(rounds)])))
            ratio = median(a / b for a, b in zip(ours, theirs, strict=True))
            label = f"{name} of {size}" if name.endswith("batch") else name
            print(f"{label:24} {median(ours) / 1e3:9.1f} µs {median(theirs) / 1e3:9.1f} µs  {ratio:5.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
