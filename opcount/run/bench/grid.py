"""Which terms are timed: every operation of `ops.py`, at sizes that depend on the curve and on no scheme."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple, TypeVar

from opcount.base import ops
from opcount.base.ops import ABSORPTION, PAIRINGS, PREPARED_PAIRINGS, TRANSFORM, Domain, Op, Term, Verb
from opcount.price.writing.figures import size_of
from opcount.run.curves import Curve
from opcount.run.opcodes import GROUPS, OPCODES, PREPARE, on_tape

_Entry = TypeVar("_Entry")

_SHORTEST_USEFUL_TRANSFORM = 64
"""Shorter ones say too little about long ones, for which the stand-in is then the better price."""


class _Sizes(NamedTuple):
    values: tuple[int, ...]
    always: int
    """Sizes up to this one are timed however slow the curve is."""
    share: float
    """How long its dearest step may take, as a fraction of the dearest multi-exponentiation."""


_SMALL = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_LARGE = (128, 256, 512, 1024, 2048, 4096, 16384, 65536)
_PAIRINGS = _Sizes((1, 2, 3, 4, 8, 16, 32, 64, 256, 1024), 4, 1 / 16)

# By operation, or else by verb.
_SIZES: dict[Op | Verb, _Sizes] = {
    PAIRINGS: _PAIRINGS,
    PREPARED_PAIRINGS: _PAIRINGS,
    Verb.BATCH: _Sizes(_SMALL + _LARGE, 8, 1),
    Verb.BITEXP: _Sizes((1, 2, 4, 8, 16, 32, 64, 256, 1024, 4096, 16384, 65536), 4, 1 / 12),
    Verb.FIXED: _Sizes((1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024), 4, 1 / 32),
    Verb.SECRET: _Sizes((1, 2, 4, 8, 32, 128), 8, 1 / 32),
    Verb.NORMALIZE: _Sizes((1, 2, 4, 16, 64, 256, 4096, 65536), 4, 1 / 16),
    TRANSFORM: _Sizes(tuple(2**k for k in range(21)), _SHORTEST_USEFUL_TRANSFORM, 1 / 12),
    ABSORPTION: _Sizes((1, 32, 64, 256, 1024, 65536, 2**20), 1024, 1 / 16),
}
_WIDTHS = (1, 4, 8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024)

_TRIALS: dict[Op | Verb, tuple[tuple[int, ...], ...]] = {
    PAIRINGS: ((5,), (50,)),
    PREPARED_PAIRINGS: ((3, 2), (4, 1), (20, 10)),
    Verb.BATCH: ((1, 1), (5, 2), (20, 10), (100, 0), (3000, 0)),
    Verb.BITEXP: ((80, 3, 1), (48, 1, 0), (128, 100, 0)),
    Verb.FIXED: ((1, 1, 0), (3, 2, 1), (10, 10, 0)),
    Verb.SECRET: ((0, 3, 1),),
}


class Series(NamedTuple):
    """One operation at growing sizes. An operation without sizes has the single step 1."""

    op: Op
    steps: dict[int, list[Term]]
    """For each size, its terms: one, or one for each width of exponent."""
    always: int
    share: float


def series(
    curve: Curve,
    operations: Set[Op],
    terms: Iterable[Term] | None = None,
    more: Mapping[Op, Sequence[int]] | None = None,
) -> list[Series]:
    """What can be timed with these operations; with `terms`, only what their prices are made of.

    `more` adds sizes to the grids of some operations.
    """
    wanted = None if terms is None else _ingredients(terms, curve)
    found = []
    for op in ops.TABLE:
        sizes = _for(op, _SIZES) or _Sizes((1,), 1, 1)
        values = tuple(sorted({*sizes.values, *(more or {}).get(op, ())}))
        widths = exponent_widths(curve, op.domain)
        if op == TRANSFORM:
            longest = 2**curve.two_adicity
            values = tuple(n for n in values if n <= longest and longest >= _SHORTEST_USEFUL_TRANSFORM)
        needs = {term.op for term in _made_of(_term(op, 1, 1))}
        if (
            not values
            or _timed_as(op, curve) != op
            or not needs <= OPCODES.keys() & operations
            or (wanted is not None and op not in wanted)
        ):
            continue
        if wanted is not None:
            values = _around(values, [1, 2, *map(size_of, wanted[op])])
            widths = _around(widths, [term.sizes[0] for term in wanted[op] if term.sizes])
            sizes = sizes._replace(always=values[-1])
        steps = {n: list(dict.fromkeys(_term(op, n, bits) for bits in widths or (0,))) for n in values}
        if op.verb is Verb.SECRET:
            steps = {n: [Term(op, (0, n, 0)), Term(op, (n, 0, 0))] for n in values}
        found.append(Series(op, steps, sizes.always, sizes.share))
    return found


def trials(reached: Mapping[Op, int]) -> list[Term]:
    """Sizes and mixes that no price is fitted to, on which the prices are then tried."""
    terms = (Term(op, sizes) for op in reached for sizes in _for(op, _TRIALS) or ())
    return [term for term in terms if size_of(term) <= max(reached[term.op] // 4, min(reached[term.op], 5))]


def exponent_widths(curve: Curve, group: Domain) -> tuple[int, ...]:
    """Round widths, and the one at which the cost bends."""
    order = curve.r.bit_length()
    bend = curve.exponent_bend(group)
    widths = [bits for bits in _WIDTHS if bits < order - 1]
    return tuple(sorted(widths + [bend] * all(abs(bits - bend) > bend / 16 for bits in (*widths, order))))


def precomputed(term: Term) -> tuple[Term, int] | None:
    """What must be built before a term can be timed, and how many times."""
    if term.op == PREPARED_PAIRINGS:
        return Term(PREPARE), term.sizes[1]
    if term.op.verb is Verb.FIXED or (term.op.verb is Verb.SECRET and term.sizes[0]):
        return Term(Op(term.op.domain, Verb.TABLE)), term.sizes[0]
    return None


def _for(op: Op, table: Mapping[Op | Verb, _Entry]) -> _Entry | None:
    return table.get(op) or table.get(op.verb)


def _term(op: Op, n: int, bits: int) -> Term:
    values = {"b": bits, "m": 0, "v": 0}
    return Term(op, tuple(values.get(size, n) for size in op.row.sizes))


def _made_of(term: Term) -> Iterator[Term]:
    """The terms whose series a price draws on."""
    yield term
    owner, verb = term.op.domain, ops.TABLE[term.op].verb
    if built := precomputed(term):
        yield built[0]
    if term.op == PREPARED_PAIRINGS:
        yield Term(PAIRINGS, term.sizes[:1])
        yield Term(term.op, (term.sizes[1], term.sizes[1]))
    if verb is Verb.SECRET:
        yield from (Term(Op(owner, Verb.MUL)), Term(Op(owner, Verb.TABLE)))
    if owner in GROUPS and verb in (Verb.BATCH, Verb.BITEXP, Verb.FIXED):
        yield Term(Op(owner, Verb.MUL))
        yield Term(Op(owner, Verb.BATCH), (term.sizes[-2], 0))
        if verb == Verb.FIXED and term.sizes[0] > _SIZES[Verb.FIXED].values[-1]:
            yield Term(Op(owner, Verb.BATCH), (term.sizes[0], 0))


def _timed_as(op: Op, curve: Curve) -> Op:
    """The plain group is the first on a tape, and so is the second where the curve has only one."""
    if op.verb is Verb.PREPARE:
        return PREPARE
    is_first = op.domain is Domain.GROUP2 and curve.pairing != "asymmetric"
    return Op(Domain.GROUP1 if is_first else on_tape(op.domain), op.verb)


def _ingredients(terms: Iterable[Term], curve: Curve) -> dict[Op, list[Term]]:
    wanted = defaultdict(list)
    for op, sizes, _ in terms:
        if op in ops.TABLE:
            for part in _made_of(Term(_timed_as(op, curve), sizes)):
                wanted[part.op].append(part)
    return wanted


def _around(grid: Sequence[int], wanted: Iterable[int]) -> tuple[int, ...]:
    """The nearest points of the grid on both sides of each wanted size."""
    chosen = set()
    for size in wanted:
        chosen.add(max((n for n in grid if n <= size), default=grid[0]))
        chosen.add(min((n for n in grid if n >= size), default=grid[-1]))
    return tuple(sorted(chosen))
