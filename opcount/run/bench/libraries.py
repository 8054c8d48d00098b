"""Measure an outside library, whose cost jumps, and may even fall, where it changes algorithm.

Both sides of each such step are timed, for each group, and no table is smoothed across one. A library may
also run a loop of its own for prepared pairs, so each number of them is timed with 0, 1 and 2 other pairs.
One that prefers a single MSM to tables is timed with the tables that it uses, and one fixed base in an MSM.
"""

from collections.abc import Iterable, Iterator, Sequence, Set

from opcount.base import ops
from opcount.base.ops import PAIRINGS, PREPARED_PAIRINGS, Domain, Op, Term, Verb
from opcount.price.database import Metadata
from opcount.price.writing.prices import Figures, price_lines, table_lines
from opcount.run.backends.habits import Habits
from opcount.run.bench import grid
from opcount.run.bench.facts import VARIABLE_TIME, processor_facts
from opcount.run.curves import Curve
from opcount.run.opcodes import on_tape

_OTHER_PAIRS = 2
_ONE_OF_EACH = (1, 1, 0)
"""The sizes of a product of one fixed base and one other."""


def series(
    habits: Habits, curve: Curve, operations: Set[Op], terms: Iterable[Term] | None
) -> list[grid.Series]:
    """As `grid.series`. With no tables, fixed bases get no price, so that rows say how they are counted."""
    unused = () if habits.has_tables else (Verb.FIXED, Verb.TABLE)
    sides = {
        Op(owner, verb): [n for step in steps for n in (step - 1, step)]
        for owner, steps in habits.steps.items()
        for verb in (Verb.BATCH, Verb.BITEXP)
    }
    wanted = None if terms is None else [part for term in terms for part in _parts(habits, term)]
    found = grid.series(curve, operations, wanted, sides)
    return [_adapted(habits, each) for each in found if each.op.verb not in unused]


def _adapted(habits: Habits, each: grid.Series) -> grid.Series:
    if each.op == PREPARED_PAIRINGS:
        return each._replace(
            steps={k: [Term(each.op, (k + v, k)) for v in range(_OTHER_PAIRS + 1)] for k in each.steps}
        )
    if each.op.verb is Verb.SECRET and not habits.has_tables:
        return each._replace(steps={v: [Term(each.op, (0, v, 0))] for v in each.steps})
    if each.op.verb is Verb.FIXED and (most := habits.most_tables):
        steps = {f: [Term(each.op, (f, 0, 0))] for f in range(1, most + 1)}
        steps[1].append(Term(each.op, _ONE_OF_EACH))
        return each._replace(steps=steps, always=most)
    return each


def library_price_lines(habits: Habits, op: Op, own: Figures) -> Iterator[str]:
    steps = habits.steps.get(on_tape(op.domain), ())
    if op == PAIRINGS:
        yield from table_lines("Pairings", "[n, time] for a product of n pairings", own, steps)
        yield "pairing_batch(n) = Between(Pairings, n);"
    elif op == PREPARED_PAIRINGS:
        yield from table_lines(
            "Prepared", "[k, and the times of k prepared pairs with 0, 1 and 2 others]", own
        )
        yield "pairing_prepared(n, k) = {"
        yield f"  my(v = min(n - k, {_OTHER_PAIRS}));"
        yield "  if(k, Between(Prepared, k, 2 + v) - pairing_batch(k + v), 0) + pairing_batch(n);"
        yield "}"
    elif op.verb is Verb.FIXED and habits.most_tables:
        yield from _fixed_or_joined(op, own, habits.most_tables, steps)
    else:
        yield from price_lines(op, own, steps)


def _fixed_or_joined(op: Op, own: Figures, most: int, steps: Sequence[int]) -> Iterator[str]:
    group, mixed = op.domain, Term(op, _ONE_OF_EACH)
    alone = {term: figure for term, figure in own.items() if term != mixed}
    saving = f"{group}_batch(2, 0) - {own[mixed].time:.0f}"
    yield from table_lines(f"{group}_tabled", "[f, time] for a product of powers of f fixed bases", alone)
    yield "\\\\ Any other product is one MSM, less what a fixed base saves in an MSM of two."
    yield f"{op}(f, v, m) = {{"
    yield f"  if(f && !v && f <= {most}, Between({group}_tabled, f) + m * {group}_mul,"
    yield f"    {group}_batch(f + v, m) - if(f{f' && f + v < {steps[0]}' if steps else ''}, {saving}, 0));"
    yield "}"


def described(habits: Habits, metadata: Metadata) -> Metadata:
    notes = tuple(
        (str(op), f"{metadata.library} has no {op}, which is composed of {parts}")
        for op, parts in habits.composed.items()
        if str(op) in metadata.spread
    )
    general = (caveat for caveat in metadata.caveats if caveat != VARIABLE_TIME)
    steps = tuple(
        (str(op), n)
        for op in ops.TABLE
        if str(op) in metadata.spread and op.verb in (Verb.BATCH, Verb.BITEXP, Verb.FIXED, Verb.PREPARED)
        for n in _steps(habits, op)
    )
    measured = dict(metadata.measured)
    for op in ops.TABLE:
        if habits.most_tables and op.verb is Verb.FIXED and (str(op), "v") in measured:
            measured[str(op), "f"] = measured[str(op), "v"]
    return metadata._replace(
        notes=notes,
        large_notes=tuple(_ifma_notes(habits, metadata)),
        steps=steps,
        measured=measured,
        caveats=(*habits.caveats, *general),
    )


def _ifma_notes(habits: Habits, metadata: Metadata) -> Iterator[tuple[str, int, str]]:
    size = habits.ifma_from
    if size is None or metadata.options not in (None, "backend=auto"):
        return
    here = "has" if "avx512ifma" in processor_facts().get("flags", "").split() else "lacks"
    note = f"{metadata.library} uses AVX-512 IFMA if {habits.ifma_needs}; the one that was measured {here} it"
    note = f"from {size} powers {note}" if size else note
    verbs = (Verb.BATCH, Verb.BITEXP) if size else (Verb.BATCH, Verb.BITEXP, Verb.FIXED, Verb.SECRET)
    names = (str(Op(group, verb)) for group in (Domain.GROUP1, Domain.GROUP) for verb in verbs)
    yield from ((name, size, note) for name in names if name in metadata.spread)


def _steps(habits: Habits, op: Op) -> list[int]:
    past_tables = [habits.most_tables + 1] if op.verb is Verb.FIXED and habits.most_tables else []
    return [*past_tables, *habits.steps.get(on_tape(op.domain), ())]


def _parts(habits: Habits, term: Term) -> Iterator[Term]:
    yield term
    if term.op == PREPARED_PAIRINGS:
        n, k = term.sizes
        yield Term(PAIRINGS, (min(n, k + _OTHER_PAIRS),))
    elif term.op.verb is Verb.FIXED and (habits.most_tables or not habits.has_tables):
        f, v, m = term.sizes
        yield Term(term.op.with_verb(Verb.BATCH), (f + v, m))
