"""Curves: from a name, or a family and a seed, to every constant that a kernel needs."""

from opcount.curves.catalog import find_curve, named_curves
from opcount.curves.curve import Curve

__all__ = ["Curve", "find_curve", "named_curves"]
