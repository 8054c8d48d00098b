"""What a benchmark must know of an outside library, beyond the operations that it has."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, runtime_checkable

from opcount.base.ops import Domain, Op


class Habits(NamedTuple):
    steps: Mapping[Domain, tuple[int, ...]]
    """For a group, or `pairing`: each size n at which a batch takes another algorithm than at n - 1."""
    composed: Mapping[Op, str]
    """For each operation that the library lacks, what its player makes it of."""
    has_tables: bool
    """If not, its player treats a fixed base as an ordinary one."""
    caveats: tuple[str, ...]
    leaves_wake: bool = False
    """Whether a long multi-exponentiation slows what follows it, and products most."""
    ifma_from: int | None = None
    """The size from which an MSM in the first group uses AVX-512 IFMA, or 0 if every power may."""
    ifma_needs: str = "the processor has it"
    most_tables: int | None = None
    """If there is a limit, tables serve only a product of at most so many fixed bases and no others.

    Any other is one MSM, in which one fixed base may have a wider window, below the first step.
    """


@runtime_checkable
class HasHabits(Protocol):
    @property
    def habits(self) -> Habits: ...
