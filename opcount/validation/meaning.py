"""Run one test on a backend, and set its verdicts beside those of the exponent model.

A recording follows guessed outcomes, so it counts only as far as the backend gives the same ones. At the
first that differs, the test is recorded again with the backend's outcome. A tape's randomness is seeded, so
what came before repeats, and each replay settles at least one more comparison.
"""

from collections.abc import Sequence
from typing import NamedTuple

from opcount.backends.protocol import Backend, CannotTime, Interval, require_operations
from opcount.curves import Curve
from opcount.diagnostics import Diagnostic, OpcountError
from opcount.execute.model import Oracle, Outcome
from opcount.execute.recorder import Recording, record
from opcount.execute.tape import Tape
from opcount.lowering.steps import Routine

REPLAYS = 200
"""Of one test. Only a comparison that chance decides, or a faulty backend, takes a second."""


class Run(NamedTuple):
    recording: Recording
    intervals: list[Interval]
    """Those of the direct calls, each labelled with the call's index."""


def run_test(
    routines: Sequence[Routine], model: Outcome, backend: Backend, curve: Curve, seed: int
) -> Run | Diagnostic:
    """The run of a test that passes in the model, or else why it fails on the backend."""
    test, confirmed = model.test, list[bool]()
    failing = f'the test "{test.name}" passes on exponents, but fails on {curve.name}'
    for _ in range(REPLAYS):
        recording = record(routines, curve, Oracle(seed, test.name), seed, confirmed)
        if recording.error and not confirmed:
            raise recording.error
        tape = Tape(seed)
        read = recording.trace.write(tape, [(str(at), c.stretch) for at, c in enumerate(recording.calls)])
        require_operations(backend, "this backend", tape)
        try:
            replay = backend.replay(tape)
        except CannotTime as refusal:
            hint = "its host does such work only in a test's own body, which is not timed"
            span = recording.calls[int(refusal.label)].span
            raise OpcountError(f"this call cannot be timed: {refusal.reason}", span, hint) from None
        outcomes = [bool(value) for value in replay.values[read]]
        pairs = enumerate(zip(outcomes, recording.trace.outcomes, strict=True))
        agreed = next((at for at, (found, guessed) in pairs if found != guessed), len(outcomes))
        for span, holds, rests_on in recording.asserts:
            if rests_on <= agreed and not holds:
                return Diagnostic(failing, span, _CAUSES)
        if agreed < len(outcomes):
            confirmed = outcomes[: agreed + 1]
        elif recording.error:
            [cause] = recording.error.diagnostics
            return cause._replace(message=f"{failing}: {cause.message}")
        elif len(recording.asserts) != len(model.verdicts):
            counts = f"it reaches {len(recording.asserts)} asserts, not {len(model.verdicts)}"
            return Diagnostic(f"{failing}: {counts}", test.span, _CAUSES)
        else:
            return Run(recording, replay.intervals)
    raise OpcountError(
        f'the test "{test.name}" takes no settled path after {REPLAYS} replays',
        test.span,
        "chance decides too many of its comparisons: branch on prob(p), or use a smaller size",
    )


_CAUSES = "unless chance or the group's order decides this test, it has found a fault in Opcount"
