"""The backend: the same kernels and tape player as on this machine, compiled for a core and emulated."""

from collections.abc import Mapping, Set
from functools import cached_property

from opcount import __version__
from opcount.backends.arm.core import load_core
from opcount.backends.arm.image import Image, load_image
from opcount.backends.arm.machine import Machine
from opcount.backends.arm.meter import Meter
from opcount.backends.arm.toolchain import CrossCompiler
from opcount.backends.native import FIXED_TABLE_ELEMENTS
from opcount.backends.protocol import Replay, parse_reply
from opcount.curves import Curve
from opcount.execute.opcodes import OPCODES
from opcount.execute.tape import Tape
from opcount.kernels import arm, source
from opcount.kernels.header import field_limbs

MOST_INSTRUCTIONS = 10**11
"""A replay that runs for longer, which is some minutes, is taken never to end."""

_ARITHMETIC = {"arm": "ARMv5 umlal", "thumb": "Thumb-2 umaal", "aarch64": "AArch64 mul/umulh"}


class ArmBackend:
    unit = "cycles"

    def __init__(self, curve: Curve, target: str) -> None:
        self.curve = curve
        self.core = load_core(target)
        self._compiler = CrossCompiler(self.core)
        self._variant = source.Variant(64 if self.core.is_64_bit else 32, arm=self.core.instruction_set)

    @property
    def operations(self) -> Set[str]:
        return OPCODES.keys()

    @cached_property
    def image(self) -> Image:
        """The tape player, which is compiled now unless it is in the cache."""
        return load_image(self._compiler.guest(source.translation_unit(self.curve, self._variant)))

    @cached_property
    def _meter(self) -> Meter:
        return Meter(self.core, self.image)

    def describe(self) -> Mapping[str, str | int]:
        generated = arm.generates(self._variant.arm, field_limbs(self.curve, self._variant.limb_bits)["fp"])
        portable = f"portable C, {self._variant.limb_bits}-bit limbs"
        return {
            "library": "opcount",
            "version": __version__,
            "arithmetic": _ARITHMETIC[self._variant.arm] if generated else portable,
            "compiler": self._compiler.version,
            "flags": " ".join(self._compiler.flags),
            "platform": f"{self.core.title}, emulated",
            "threads": 1,
            "fixed_table_elements": FIXED_TABLE_ELEMENTS,
            "left_out": self.core.left_out,
            "code_bytes": self.image.flash_bytes,
        }

    def machine(self, tape: Tape) -> Machine:
        return Machine(self.core, self.image, self._meter, bytes(tape))

    def replay(self, tape: Tape) -> Replay:
        machine = self.machine(tape)
        machine.run(MOST_INSTRUCTIONS)
        replay = parse_reply(tape, bytes(machine.reply))
        parts = zip(replay.intervals, machine.footprints, strict=True)
        return replay._replace(intervals=[each._replace(footprint=used) for each, used in parts])
