"""The computer beside the operator: the native kernels, which do all but the field arithmetic.

Nothing on a tape turns a field element or a verdict into anything else. So the host's part of a tape can run
first, on its own, and its random values are those of a native replay.
"""

from collections.abc import Iterable, Iterator

from opcount.backends.fpga.reader import Instruction
from opcount.backends.protocol import Backend, Value
from opcount.execute.opcodes import CONTROL
from opcount.execute.tape import Slots, Tape

_HANDED_OVER = ("FIELD", "BOOL")


def is_hosts(instruction: Instruction) -> bool:
    name, _, lists, _ = instruction
    if name in ("start", "stop"):
        return False
    if name in CONTROL:
        return not lists or lists[0].kind not in _HANDED_OVER
    return name == "FIELD_random" or any(slots.kind not in _HANDED_OVER for slots in lists)


def handed_over(instruction: Instruction) -> list[Slots]:
    """The slots whose values the host gives after one of its instructions."""
    return [slots for slots in instruction.lists if slots.kind in _HANDED_OVER or instruction.name == "read"]


def run_host(backend: Backend, tape: Tape, instructions: Iterable[Instruction]) -> Iterator[list[Value]]:
    """The values of all that is handed over, in order."""
    excerpt = _Excerpt(tape, filter(is_hosts, instructions))
    return iter(backend.replay(excerpt).values if excerpt.read_kinds else ())


class _Excerpt(Tape):
    """Some instructions of another tape, on the same slots."""

    def __init__(self, whole: Tape, instructions: Iterable[Instruction]) -> None:
        super().__init__()
        self._used = dict(whole._used)
        for instruction in instructions:
            if instruction.name != "read":
                self._emit(*instruction)
            for slots in handed_over(instruction):
                self.read(slots)
