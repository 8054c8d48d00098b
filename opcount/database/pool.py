"""Keep databases open from one command to the next, so that a script loads each only once."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from opcount.database.find import Location
from opcount.database.load import Database

_MOST_KEPT = 64  # Each is a process.
_pool: ContextVar[tuple[ExitStack, dict[Location, Database]] | None] = ContextVar("pool", default=None)


@contextmanager
def keeping_open() -> Iterator[None]:
    """Inside this block, `opened` hands out the same database again."""
    with ExitStack() as stack:
        token = _pool.set((stack, {}))
        stack.callback(_pool.reset, token)
        yield


def opened(stack: ExitStack, location: Location, trust: bool) -> Database:
    """A database with no inlines. The stack closes it, unless it is being kept open."""
    keeper, kept = _pool.get() or (stack, {})
    if location not in kept:
        if len(kept) >= _MOST_KEPT:
            keeper, kept = stack, {}
        kept[location] = keeper.enter_context(Database(location, None, trust))
    return kept[location]
