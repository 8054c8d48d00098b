"""Pairing-friendly curves: from a family and a seed to every constant that a kernel needs."""

from opcount.curves.catalog import Curve, find_curve, named_curves

__all__ = ["Curve", "find_curve", "named_curves"]
