"""Assemble the kernels and the tape player for one curve, as one freestanding translation unit.

Many of the C files are templates. They are written for names such as `ext`, `base` and `group`, and each
instance has those words replaced, in either case, wherever they are a whole part of an identifier.
"""

import re
from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import NamedTuple

from opcount import ops
from opcount.curves.catalog import Curve
from opcount.curves.families import FAMILIES
from opcount.execute import tape
from opcount.execute.opcodes import CONTROL, KINDS, OPCODES
from opcount.kernels import arm, x86
from opcount.kernels.header import Macros, braces, curve_macros, field_limbs

FOLDER = Path(__file__).parent

FLAGS = ("-std=gnu11", "-O2", "-fno-strict-aliasing")
"""The kernels view an element of the tower as an array of its coordinates, hence the last."""

_ARITIES = {2: "quadratic", 3: "cubic", 7: "septic"}


class Variant(NamedTuple):
    limb_bits: int = 64
    x86: bool = False
    """Whether the fields use generated mulx and adx code, which has 64-bit limbs."""
    arm: str = ""
    """`arm`, `thumb` or `aarch64`, for generated code in that instruction set, on limbs of its width."""


def translation_unit(curve: Curve, variant: Variant) -> str:
    """C that defines `play` and needs only `common/host.h`, memcpy and memset."""
    return field_arithmetic(curve, variant) + _defined(tape_macros()) + "".join(_groups_and_player(curve))


def field_arithmetic(curve: Curve, variant: Variant) -> str:
    """The first part of the unit: the curve's constants, and its fields fr, fp, fp2 and so on."""
    return _defined(curve_macros(curve, variant.limb_bits)) + "".join(_fields(curve, variant))


def _defined(macros: Macros) -> str:
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())


def tape_macros() -> Macros:
    def counting(name: str) -> str:
        term = OPCODES[name].term if name in OPCODES else ""
        return "UNCOUNTED" if not term else "SIZED" if ops.operation(term).sizes else "UNSIZED"

    return {
        "TAPE_MAGIC": int.from_bytes(tape.MAGIC, "little"),
        "TAPE_VERSION": tape.VERSION,
        "KIND_COUNT": len(KINDS),
        **{f"KIND_{kind}": number for number, kind in enumerate(KINDS)},
        "OPERATIONS": braces(
            braces([f'"{name}"', f"op_{name}", counting(name)]) for name in (*CONTROL, *OPCODES)
        ),
    }


def _instance(*files: str, **names: str) -> str:
    words = names | {word.upper(): name.upper() for word, name in names.items()}
    text = "".join(f'#line 1 "{file}"\n{(FOLDER / file).read_text(encoding="utf-8")}' for file in files)
    return re.sub(r'"[^"\n]*"|[A-Za-z0-9]+', lambda found: words.get(found[0], found[0]), text)


def _fields(curve: Curve, variant: Variant) -> Iterator[str]:
    yield _instance(
        "common/host.h", "common/runtime.c", "common/sha256.c", "prime/limbs.c", "prime/divsteps.c"
    )
    for field, modulus in (("fp", curve.p), ("fr", curve.r)):
        yield _instance("prime/field_types.c", field=field)
        signed_wide = bool(curve_macros(curve, variant.limb_bits)[f"{field.upper()}_SIGNED_WIDE"])
        if variant.x86:
            yield '#line 1 "x86.py"\n'
            yield x86.primitives(field, modulus, field_limbs(curve, 64)[field], signed_wide)
        elif variant.arm:
            portable = _instance("prime/montgomery.c", field=field)
            limbs = field_limbs(curve, variant.limb_bits)[field]
            yield arm.primitives(portable, field, modulus, limbs, signed_wide, variant.arm)
        else:
            yield _instance("prime/montgomery.c", field=field)
        yield _instance("prime/field.c", "prime/inverse.c", "prime/power.c", field=field)
    yield _instance("prime/ground.c")
    yield from (_instance("prime/multiples.c", field=form) for form in ("fp", "fp_wide"))

    base, degree = "fp", 1
    for arity in (*FAMILIES[curve.family].steps, curve.twist_degree // 2, 2):
        degree *= arity
        ext = f"fp{degree}"
        for form in ("", "_wide"):
            yield _instance("prime/linear.c", ext=ext + form, base=base + form, step=ext)
        yield _instance("prime/extension.c", f"prime/{_ARITIES[arity]}.c", ext=ext, base=base)
        if base == "fp" and arity % 2:
            yield _instance("prime/power.c", "prime/odd.c", field=ext, ext=ext)
        base = ext


def _groups_and_player(curve: Curve) -> Iterator[str]:
    fields = {
        "fq": f"fp{prod(FAMILIES[curve.family].steps)}",
        "fh": f"fp{curve.k // 2}",
        "fk": f"fp{curve.k}",
    }
    generic = ("prime/chain.c", "prime/straus.c", "prime/buckets.c", "prime/powers.c")
    points = ("prime/point.c", "prime/affine.c", *generic, "prime/point_encoding.c", "prime/point_hash.c")
    yield _instance("prime/scalar.c")
    yield _instance(*points, group="group1", coord="fp")
    yield _instance(*points, group="group2", coord=fields["fq"])
    yield _instance("prime/target.c", *generic, "prime/target_encoding.c", group="target", **fields)
    yield _instance("prime/lines.c", "prime/pairing.c", **fields)
    yield _instance("player/slots.c", "player/bytes.c", "player/scalars.c")
    yield from (_instance("player/groups.c", group=group) for group in ("group1", "group2", "target"))
    yield _instance("player/pairings.c", "player/player.c")
