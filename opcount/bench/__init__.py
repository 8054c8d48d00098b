"""Measure what a backend's operations cost, and write that as a database.

`grid` says which terms are timed, `probes` writes their tapes, `rounds` replays them, and `prices` and
`facts` turn the figures into text.
"""

from opcount.bench.measurement import FULL_SECONDS, QUICK_SECONDS, Measurement, measure
from opcount.bench.summary import spread, typical
from opcount.bench.yardstick import Yardstick

__all__ = ["FULL_SECONDS", "QUICK_SECONDS", "Measurement", "Yardstick", "measure", "spread", "typical"]
