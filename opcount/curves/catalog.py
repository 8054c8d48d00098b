"""The named curves, and curves given as FAMILY:SEED."""

import re
from functools import cache
from typing import NamedTuple

from opcount.curves.families import FAMILIES
from opcount.diagnostics import OpcountError, nearest, unknown_name
from opcount.gp.engine import pari

MIN_SEED_BITS = 12
MAX_P_BITS = 1534

_IRTF = "Sakemi, Kanno and Wahby, IRTF draft on pairing-friendly curves"
_BD17 = "Barbulescu and Duquesne, ePrint 2017/334"
_KIYO17 = "Kiyomura et al., ACNS 2017"

# Security is the lesser of half of r's bits and the source's estimate for the target field.
_NAMED = {
    "bn254": ("bn", "4965661367192848881", 100, _IRTF),
    "bn462": ("bn", "2^114 + 2^101 - 2^14 - 1", 134, _IRTF),
    "bls12-381": ("bls12", "-2^63 - 2^62 - 2^60 - 2^57 - 2^48 - 2^16", 126, _IRTF),
    "bls12-461": ("bls12", "-2^77 + 2^50 + 2^33", 131, _BD17),
    "kss16-339": ("kss16", "2^35 - 2^32 - 2^18 + 2^8 + 1", 131, _BD17),
    "kss18-348": ("kss18", "2^44 + 2^22 - 2^9 + 2", 128, _BD17),
    "kss18-676": ("kss18", "-2^85 - 2^31 - 2^26 + 2^6", 204, _BD17),
    "bls24-559": ("bls24", "-2^56 - 2^43 + 2^9 - 2^6", 203, _BD17),
    "bls24-1089": ("bls24", "2^109 - 2^75 + 2^65 - 1", 256, _KIYO17),
    "kss32-861": ("kss32", "2^49 - 2^30 + 2^18 + 2^14 - 2^12 - 2^2 - 1", 256, _KIYO17),
    "kss36-798": ("kss36", "-2^58 + 2^45 + 2^40 + 2^34 + 2^5", 256, _KIYO17),
    "bls42-687": ("bls42", "2^43 - 2^8 + 2^2 - 1", 256, _KIYO17),
    "bls48-581": ("bls48", "-2^32 - 2^30 - 2^10 + 2^7 - 1", 256, _KIYO17),
}

_SUMMAND = r"(?:2\^[0-9]{1,4}|0x[0-9a-f]{1,400}|[0-9]{1,400})"


class Curve(NamedTuple):
    name: str
    family: str
    seed: int
    p: int
    r: int
    trace: int
    security: int | None = None
    """In bits. A custom curve has no published estimate."""
    source: str | None = None
    """Who gives that estimate."""

    @property
    def k(self) -> int:
        return FAMILIES[self.family].k

    @property
    def twist_degree(self) -> int:
        return FAMILIES[self.family].twist_degree

    @property
    def two_adicity(self) -> int:
        """The longest NTT has 2 to this power of scalars."""
        return ((self.r - 1) & (1 - self.r)).bit_length() - 1

    @property
    def element_bytes(self) -> dict[str, int]:
        """The size of a scalar, and of each group's compressed form."""
        size = (self.p.bit_length() + 7) // 8
        flags = 1 if -self.p.bit_length() % 8 < 2 else 0
        return {
            "INTEGER": (self.r.bit_length() + 7) // 8,
            "GROUP1": size + flags,
            "GROUP2": size * self.k // self.twist_degree + flags,
            "TARGET": size * self.k // 2,
        }


def named_curves() -> list[Curve]:
    return [find_curve(name) for name in _NAMED]


@cache
def find_curve(name: str) -> Curve:
    """A named curve, or FAMILY:SEED, which is the named curve if it has that seed."""
    family, colon, text = (part.strip() for part in name.lower().partition(":"))
    if not colon:
        if family not in _NAMED:
            members = [known for known, row in _NAMED.items() if row[0] == family]
            hint = f"did you mean {' or '.join(members)}?" if members else nearest(name, _NAMED)
            raise OpcountError(
                f"unknown curve '{name}'",
                hint=f"{hint}\n`opcount curves` lists the names; any other curve is FAMILY:SEED".strip(),
            )
        own_family, seed_text, security, source = _NAMED[family]
        return _curve(family, own_family, _parse_seed(seed_text))._replace(security=security, source=source)
    if family not in FAMILIES:
        raise unknown_name("curve family", family, FAMILIES)
    seed = _parse_seed(text)
    for known, row in _NAMED.items():
        if (row[0], _parse_seed(row[1])) == (family, seed):
            return find_curve(known)
    return _curve(f"{family}:{seed:#x}", family, seed)


def _parse_seed(text: str) -> int:
    plain = text.replace("\u2212", "-").replace("**", "^").strip()
    if not re.fullmatch(rf"[+-]?\s*{_SUMMAND}(?:\s*[+-]\s*{_SUMMAND})*", plain):
        raise OpcountError(
            f"cannot read the seed '{text}'",
            hint="write it in decimal, in hexadecimal as -0xd201000000010000, or as -2^77+2^50+2^33",
        )
    seed = 0
    for sign, digits in re.findall(rf"([+-]?)\s*({_SUMMAND})", plain):
        value = 1 << int(digits[2:]) if "^" in digits else int(digits, 16 if "x" in digits else 10)
        seed += -value if sign == "-" else value
    return seed


def _curve(name: str, family_name: str, seed: int) -> Curve:
    family = FAMILIES[family_name]

    def refusal(reason: str, hint: str = "") -> OpcountError:
        return OpcountError(f"this seed gives no usable {family_name} curve: {reason}", hint=hint)

    if seed.bit_length() < MIN_SEED_BITS:
        raise refusal(f"it has {seed.bit_length()} bits, and the kernels need at least {MIN_SEED_BITS}")
    formulas = {"p": family.p, "r": family.r, "the trace": family.trace}
    values = {what: pari()(formula).subst("u", seed) for what, formula in formulas.items()}
    if (bits := int(values["p"].floor()).bit_length()) > MAX_P_BITS:
        raise refusal(f"p has {bits} bits, and the kernels take at most {MAX_P_BITS}")
    for what, value in values.items():
        if value.denominator() != 1:
            raise refusal(f"{what} is not an integer", f"{what} is {pari()(formulas[what])}, for the seed u")
    for what in ("p", "r"):
        if not values[what].ispseudoprime():
            raise refusal(f"{what} is not prime", "check the seed's sign and its family")
    p, r, trace = map(int, values.values())
    for step in family.steps:
        if p % step != 1:
            raise refusal(f"p is not 1 modulo {step}, which the kernels' tower of fields needs")
    return Curve(name, family_name, seed, p, r, trace)
