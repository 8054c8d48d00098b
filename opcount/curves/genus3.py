"""Kozaki and Matsuo's Jacobian of genus three over F_(p^2), for p = 2^31 - 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from opcount.curves.curve import Curve, Option

P = 2**31 - 1
CHI = 9903520295686216149936425748, 267454730309882866094387
"""The characteristic polynomial of Frobenius at i, as a Gaussian integer. Its norm is the group's order."""


@dataclass(frozen=True, kw_only=True)
class Genus3Curve(Curve):
    kernels = "genus3"
    pairing = None
    options: ClassVar[Mapping[str, Option]] = {
        "scalar": Option("skew-naf", ("naf", "skew-naf", "skew-cmr")),
        "w": Option("4", ("2", "3", "4", "5", "6")),
    }

    @property
    def field_bits(self) -> int:
        return (P * P).bit_length()

    @property
    def k(self) -> None:
        return None

    @property
    def coordinates(self) -> dict[str, int]:
        return {"GROUP1": 6}

    @property
    def element_bytes(self) -> dict[str, int]:
        return {"INTEGER": (self.r.bit_length() + 7) // 8, "FIELD": 8, "GROUP1": 24}

    def exponent_parts(self, group: str) -> int:
        return 2


GENUS3_CURVE = Genus3Curve(
    name="genus3",
    family="genus3",
    r=CHI[0] ** 2 + CHI[1] ** 2,
    security=82,
    source="index calculus with two large primes, at about q^(4/3) for q = p^2",
)
