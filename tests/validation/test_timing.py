"""Which passes of a timed test count."""

import pytest
from backend_runs import checked, native, scheme

from opcount.backends.protocol import Footprint
from opcount.validation.timing import TimedTest


@pytest.mark.parametrize(
    ("time", "footprint", "kept"),
    [
        (20 * 10**6, None, [2, 3]),
        (100 * 10**6, None, [2]),
        (10**9, None, [1]),
        (100 * 10**6, Footprint(1, 0, 0, frozenset()), [1]),
    ],
    ids=["brief", "long", "too long to repeat", "emulated"],
)
def test_the_first_pass_only_warms_up_a_real_process(time, footprint, kept):
    [(run, [first])] = checked(scheme("return g^x != g;")).first_calls
    [interval] = run.intervals
    run = run._replace(intervals=[interval._replace(time=time, footprint=footprint)])
    test = TimedTest(run, [first.call], native())
    replayed = [i for i in native().replay(test.tape).intervals if i.label == "0"]
    numbered = [i._replace(time=number) for number, i in enumerate(replayed, 1)]
    assert test.samples(numbered) == [kept]
