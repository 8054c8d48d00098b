"""The libraries: where each comes from, and how its player uses it. The lock files hold the versions."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from opcount.base.ops import NUMBERED_GROUPS, TRANSFORM, Domain, Op, Verb
from opcount.run.backends.habits import Habits
from opcount.run.curves.curve import Option
from opcount.run.opcodes import GROUPS

_BUTTERFLIES = {TRANSFORM: "its scalar products and sums"}
_POINT_HASHES = (Op(Domain.GROUP1, Verb.HASH), Op(Domain.GROUP2, Verb.HASH))
_BY_TRIAL = dict.fromkeys(_POINT_HASHES, "its square roots, by try and increment")
_SCALAR_POWER = {Op(Domain.INTEGER, Verb.POW): "its scalar products"}
_TARGET_POWERS = (Op(Domain.TARGET, Verb.BATCH), Op(Domain.TARGET, Verb.BITEXP))


class Library(NamedTuple):
    tool: str
    package: str | Mapping[str, str]
    """The one whose version a database states, or that of each curve."""
    features: str
    curves: Mapping[str, Habits]
    table_elements: int = 0
    options: Mapping[str, Option] = MappingProxyType({})
    has_constant_time: bool = False
    """Whether it has a routine for powers of points by secrets."""
    parallel_features: str | None = None
    """Those on more than one thread, if its player can use the library's parallel routines."""

    def package_of(self, curve: str) -> str:
        return self.package if isinstance(self.package, str) else self.package[curve]


def _with(habits: Habits, composed: Mapping[Op, str], *caveats: str) -> Habits:
    return habits._replace(composed={**habits.composed, **composed}, caveats=(*habits.caveats, *caveats))


_BLST = Habits(
    steps=dict.fromkeys(NUMBERED_GROUPS, (32, 64, 128, 256, 1024)),
    composed={
        **_BUTTERFLIES,
        **_SCALAR_POWER,
        **dict.fromkeys(
            (*_TARGET_POWERS, Op(Domain.TARGET, Verb.RANDOM)), "its products and squares, by Straus's method"
        ),
    },
    has_tables=False,
    caveats=("A single power takes constant time; a multi-exponentiation need not.",),
)
_GNARK = Habits(
    steps=dict.fromkeys(NUMBERED_GROUPS, (10, 4097)),
    composed={
        Op(Domain.GROUP2, Verb.NORMALIZE): "its field operations",
        **dict.fromkeys(_TARGET_POWERS, "its single powers"),
    },
    has_tables=False,
    caveats=(
        "The garbage collector runs as usual, but rare collections fall outside the typical time.",
        "The domain of a transform is made once, and is in no price.",
    ),
)
_ARKWORKS = Habits(
    steps={
        **dict.fromkeys(NUMBERED_GROUPS, (4, 32, 33, 129, 257, 2049)),
        Domain.TARGET: (16, 32, 33, 129, 257),
        Domain.PAIRING: (5, 9, 13),
    },
    composed={},
    has_tables=True,
    caveats=(),
)
_MCL = Habits(
    # Its window widens at powers of two, and its cost may then fall by a quarter.
    steps=dict.fromkeys(GROUPS, (17, 33, *(2**k for k in range(7, 14)))),
    composed=_BUTTERFLIES,
    has_tables=False,
    caveats=(),
    # On Ice Lake, products then take half as long again, and AVX-512 lowers the clock for a millisecond.
    leaves_wake=True,
)
_DALEK = Habits(
    steps={Domain.GROUP1: (190, 500, 800)},
    composed=_SCALAR_POWER,
    has_tables=True,
    caveats=(
        "Public powers take variable time; all else takes constant time, tables of fixed bases too.",
        "Points have no affine form, so GROUP_normalize only copies, and GROUP_encode inverts.",
    ),
    most_tables=3,
    ifma_from=0,
    ifma_needs="it is compiled for a processor that has it",
)
_LIBSECP256K1 = Habits(
    steps={Domain.GROUP1: (88, 137, 236, 1261, 4421, 7881, 16051)},
    composed={
        **_BUTTERFLIES,
        **_SCALAR_POWER,
        Op(Domain.GROUP, Verb.HASH): "SHA-256 and its ElligatorSwift map, which is not RFC 9380's",
    },
    has_tables=True,
    caveats=(
        "These are the library's internal routines, most of which its public interface does not offer.",
        "A power of a fixed base alone takes constant time; other public powers take variable time.",
        "Every fixed base is priced as the generator is. The first in a multi-exponentiation has a second "
        "table, of 1 MiB, which the library compiles in for the generator, and which is in no price.",
    ),
    most_tables=1,
)
_RUSTCRYPTO = Habits(
    steps={},
    composed={
        **_SCALAR_POWER,
        **dict.fromkeys(
            (Op(Domain.GROUP, Verb.FIXED), Op(Domain.GROUP, Verb.TABLE)),
            "its lookup tables, laid out as it does for the generator",
        ),
    },
    has_tables=True,
    caveats=("Public powers and the inverse of a scalar take variable time; all else takes constant time.",),
    most_tables=8,
)

LIBRARIES = {
    "blst": Library("cargo", "blst", "no-threads", {"bls12-381": _BLST}, has_constant_time=True),
    "gnark": Library(
        "go",
        "github.com/consensys/gnark-crypto",
        "GOMAXPROCS=1",
        {
            "bls12-381": _GNARK,
            "bn254": _GNARK,
            "bls12-377": _GNARK,
            "bw6-761": _with(
                _GNARK._replace(steps=dict.fromkeys(NUMBERED_GROUPS, (10, 342, 2817))),
                {},
                "The library's subgroup check in GROUP2 lets points of order 3 pass.",
            ),
        },
        parallel_features="GOMAXPROCS and NbTasks as the threads",
    ),
    "arkworks": Library(
        "cargo",
        "ark-ec",
        "asm on, parallel off",
        {
            "bls12-381": _ARKWORKS,
            "bn254": _with(_ARKWORKS, _BY_TRIAL),
            "bls12-377": _ARKWORKS,
            "bw6-761": _with(
                _ARKWORKS,
                _BY_TRIAL,
                "Each Miller loop has at most four pairs: more give a wrong product.",
            ),
        },
        table_elements=1024,
        parallel_features="asm on, parallel on",
    ),
    "mcl": Library(
        "cargo",
        "mcl_rust",
        "the crate's default build",
        {
            "bls12-381": _MCL._replace(ifma_from=128),
            "bn254": _with(_MCL, {}, "The hash to a point is mcl's own, not RFC 9380's."),
        },
        has_constant_time=True,
    ),
    "dalek": Library(
        "cargo",
        "curve25519-dalek",
        "precomputed-tables",
        {"ed25519": _DALEK, "ristretto255": _DALEK},
        table_elements=256 + 64,
        has_constant_time=True,
        # The crate's own choice is AVX-512 IFMA where it can, then AVX2, which it calls simd.
        options={"backend": Option("auto", ("auto", "simd", "serial"))},
    ),
    "libsecp256k1": Library(
        "cargo",
        "secp256k1-sys",
        "libsecp256k1 0.8.0, with the crate's sizes of table",
        {"secp256k1": _LIBSECP256K1},
        table_elements=43 * 32,
        has_constant_time=True,
    ),
    "rustcrypto": Library(
        "cargo",
        {"p256": "p256", "secp256k1": "k256"},
        "precomputed-tables",
        {"p256": _RUSTCRYPTO, "secp256k1": _with(_RUSTCRYPTO, _BUTTERFLIES)},
        table_elements=33 * 8,
        has_constant_time=True,
    ),
}
