"""The supersingular curves y^2 = x^3 - x + 1 over F_(3^m) = F_3[x] / (x^m + x^middle + 2)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from opcount.curves.curve import Curve, Option

# For each m: the trinomial's middle exponent, and the cofactor.
_SIZES = {
    97: (12, 7),
    167: (96, 7),
    193: (12, 7 * 12739 * 251287),
    239: (24, 7 * 48757 * 270813940325189568943),
    313: (126, 7 * 37561 * 477013),
}


@dataclass(frozen=True, kw_only=True)
class Char3Curve(Curve):
    m: int
    middle: int
    cofactor: int

    kernels = "char3"
    pairing = "symmetric"
    broken = "logarithms in its target field take quasi-polynomial time"
    options: ClassVar[Mapping[str, Option]] = {
        "pairing": Option("eta-t", ("duursma-lee", "eta-t")),
        "mul": Option("improved-comb", ("comb", "improved-comb")),
        "unroll": Option("1", ("0", "1")),
    }

    @property
    def field_bits(self) -> int:
        return int(3**self.m).bit_length()

    @property
    def k(self) -> int:
        return 6

    @property
    def coordinates(self) -> dict[str, int]:
        return {"GROUP1": 2, "TARGET": 6}

    @property
    def element_bytes(self) -> dict[str, int]:
        size = (2 * self.m + 7) // 8
        return {"INTEGER": (self.r.bit_length() + 7) // 8, "FIELD": size, "GROUP1": size, "TARGET": 3 * size}

    def exponent_parts(self, group: str) -> int:
        return 1

    @property
    def parameters(self) -> dict[str, int]:
        return {"m": self.m}


CHAR3_CURVES = tuple(
    Char3Curve(
        name=f"char3-{m}",
        family="char3",
        r=(3**m + 3 ** ((m + 1) // 2) + 1) // cofactor,
        m=m,
        middle=middle,
        cofactor=cofactor,
    )
    for m, (middle, cofactor) in _SIZES.items()
)
