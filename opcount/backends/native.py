"""Replay tapes on this machine, with the bundled kernels, in a child process."""

import platform
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property
from pathlib import Path

from opcount import __version__
from opcount.backends.child import replay_in_child
from opcount.backends.compiler import Compiler
from opcount.backends.protocol import Replay
from opcount.curves import Curve
from opcount.execute.opcodes import OPCODES
from opcount.execute.tape import Tape
from opcount.kernels import source

FIXED_TABLE_ELEMENTS = 256
"""The budget of a fixed base: its table holds this many affine elements."""


class NativeBackend:
    """Compiles the kernels on first use: by default, the fastest variant that this processor runs."""

    unit = "ns"

    def __init__(
        self, curve: Curve, variant: source.Variant | None = None, flags: Sequence[str] = ()
    ) -> None:
        self.curve = curve
        self._compiler = Compiler()
        has = self._compiler.native_macros if variant is None else frozenset()
        self._variant = variant or source.Variant(
            limb_bits=64 if platform.architecture()[0] == "64bit" else 32,
            x86=has >= {"__x86_64__", "__BMI2__", "__ADX__"},
        )
        # Vector loads of limbs that were just stored one by one would stall, so nothing is vectorised.
        tuning = ["-mbmi", "-mbmi2", "-mno-red-zone", "-fno-tree-vectorize"] if self._variant.x86 else []
        hashing = ["-msha", "-msse4.1"] if has >= {"__x86_64__", "__SHA__"} else []
        self.flags = (*source.FLAGS, *tuning, *hashing, *flags)

    @property
    def operations(self) -> Set[str]:
        return OPCODES.keys()

    @cached_property
    def program(self) -> Path:
        """The tape player, which is compiled now unless it is in the cache."""
        return self._compiler.program(
            lambda: source.translation_unit(self.curve, self._variant),
            self._identity(),
            self.flags,
            [source.FOLDER / "player" / "hosted.c"],
        )

    def describe(self) -> Mapping[str, str | int]:
        return {
            "library": "opcount",
            "version": __version__,
            "arithmetic": "x86-64 mulx/adx"
            if self._variant.x86
            else f"portable C, {self._variant.limb_bits}-bit limbs",
            "compiler": self._compiler.version,
            "flags": " ".join(self.flags),
            "threads": 1,
            "fixed_table_elements": FIXED_TABLE_ELEMENTS,
        }

    def replay(self, tape: Tape) -> Replay:
        return replay_in_child([self.program], f"the kernels for {self.curve.name}", tape)

    def _identity(self) -> Iterator[bytes]:
        """What the C is made from. Hashing this, and not the C, spares deriving a cached curve again."""
        yield repr((self.curve.family, self.curve.seed, self._variant, source.tape_macros())).encode()
        package = source.FOLDER.parent
        for pattern in ("curves/*.py", "kernels/*.py", "kernels/*/*.[ch]"):
            yield from (file.read_bytes() for file in sorted(package.glob(pattern)))
