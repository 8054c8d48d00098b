"""Measure what a backend's operations cost, and write that as a database.

`grid` says which terms are timed, `probes` writes their tapes, `rounds` replays them, and `prices` and
`facts` turn the figures into text.
"""

from opcount.price.writing.figures import spread, typical
from opcount.run.bench.measurement import FULL_SECONDS, QUICK_SECONDS, Measurement, measure
from opcount.run.bench.yardstick import Yardstick, least_disturbed, typical_time

__all__ = [
    "FULL_SECONDS",
    "QUICK_SECONDS",
    "Measurement",
    "Yardstick",
    "least_disturbed",
    "measure",
    "spread",
    "typical",
    "typical_time",
]
