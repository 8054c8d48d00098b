"""The optimal ate pairing of a curve: its Miller loop and its final exponentiation."""

from typing import NamedTuple

from opcount.curves.chains import INPUT, Chain, Value, signed_digits
from opcount.curves.families import FAMILIES
from opcount.curves.lattices import reduced, relations
from opcount.curves.prime import PrimeCurve
from opcount.gp.engine import pari


class Pairing(NamedTuple):
    loop: int
    tail: tuple[tuple[int, int], ...]
    """Pairs (sign, i): `loop` and all sign * p^i sum to a multiple of r (Vercauteren)."""
    final: Chain
    """The final exponentiation after its first factor, p^(k/2) - 1."""
    power: int
    """The kernels compute the optimal ate pairing to this power."""

    @property
    def digits(self) -> list[int]:
        """The digits of `loop`, each -1, 0 or 1, from the top."""
        digits = min(
            (signed_digits(abs(self.loop), window) for window in (1, 2)), key=lambda d: len(d) + max(d)
        )
        return [digits.get(i, 0) * (1 if self.loop > 0 else -1) for i in range(max(digits), -1, -1)]


def optimal_ate(curve: PrimeCurve) -> Pairing:
    gp = pari()
    p, r, k = curve.p, curve.r, curve.k
    loop = int(gp(FAMILIES[curve.family].loop).subst("u", curve.seed))
    values = [pow(p, i, r) for i in range(int(gp.eulerphi(k)))]
    short = min((v for v in relations([*values, loop], r) if abs(v[-1]) == 1), key=lambda v: sum(map(abs, v)))
    tail = tuple((c * short[-1] // abs(c), i) for i, c in enumerate(short[:-1]) for _ in range(abs(c)))

    chain = Chain()
    easy = (gp("'x") ** (k // 2) + 1) / gp.polcyclo(k)
    hard = {"bn": _hard_bn, "bls": _hard_bls}.get(curve.family.rstrip("0123456789"), _hard_by_lattice)
    chain.finish(hard(chain, chain.polynomial(INPUT, [int(c) for c in easy.Vecrev()]), curve))
    power, remainder = divmod(chain.exponent(p), (p ** (k // 2) + 1) // r)
    assert remainder == 0 and power % r != 0
    return Pairing(loop, tail, chain, (power + r // 2) % r - r // 2)


def _hard_bn(chain: Chain, f: Value, curve: PrimeCurve) -> Value:
    """Fuentes-Castañeda, Knapp and Rodríguez-Henríquez: 2u(6u^2 + 3u + 1) times the hard part."""
    u = curve.seed
    f2u = chain.double(chain.times(f, u))
    f6u = chain.add(chain.double(f2u), f2u)
    f6uu = chain.times(f6u, u)
    a = chain.add(chain.times(chain.double(f6uu), u), f6uu, f6u)  # 12u^3 + 6u^2 + 6u
    b = chain.add(a, -f2u)
    return chain.add(a, f6uu, f, chain.map(b), chain.map(a, 2), chain.map(chain.add(b, -f), 3))


def _hard_bls(chain: Chain, f: Value, curve: PrimeCurve) -> Value:
    """Hayashida, Hayasaka and Teruya: 3 Phi(p) / r = 3h (Phi(p) - Phi(u)) / (p - u) + 3, for cofactor h."""
    gp, u = pari(), curve.seed
    g = f
    if curve.k == 42:
        g = chain.add(chain.times(chain.add(chain.times(f, u), -f), u), f)  # 3h has the factor u^2 - u + 1
    for _ in range(2):
        g = chain.add(chain.times(g, u), -g)
    # Synthetic division of Phi by p - u gives the coefficient of each power of p from the one above.
    coefficients = [int(c) for c in gp.polcyclo(curve.k).Vec()]
    total = quotient = g
    for c in coefficients[1:-1]:
        quotient = chain.combine([(1, chain.times(quotient, u)), (c, g)])
        total = chain.add(chain.map(total), quotient)
    return chain.add(total, chain.double(f), f)


def _hard_by_lattice(chain: Chain, f: Value, curve: PrimeCurve) -> Value:
    """A multiple of the hard part whose digits in base p are small polynomials in u, found by LLL.

    This is the method of Fuentes-Castañeda, Knapp and Rodríguez-Henríquez. The digits are nearly multiples
    of the cofactor h(u), so they are sparse in the basis 1, u, ..., h, h u, h u^2, ...
    """
    gp, family = pari(), FAMILIES[curve.family]
    u, p, r = gp("'u"), gp(family.p), gp(family.r)
    h = (p + 1 - gp(family.trace)) / r
    h /= h.content()
    low, width, digits = int(h.poldegree()), int(p.poldegree()), int(gp.eulerphi(curve.k))
    hard = gp.polcyclo(curve.k).subst("x", p) / r
    columns = []
    for shift in range(int(r.poldegree())):
        rest, column = hard * u**shift, []
        for _ in range(digits):
            rest, digit = gp.divrem(rest, p)
            above, below = gp.divrem(digit, h)
            column += [*below.Vecrev(low), *above.Vecrev(width - low)]
        columns.append(gp.Col(column))
    vectors = reduced(gp.matrixqz(gp.matconcat(columns), -2))
    vector = min(vectors, key=lambda v: sum(c.bit_length() + 4 for c in v if c))

    powers = [f]
    for _ in range(low):
        powers.append(chain.times(powers[-1], curve.seed))
    powers[low] = chain.combine(list(zip(map(int, h.Vecrev()), powers, strict=True)))
    while any(any(vector[j::width]) for j in range(len(powers), width)):
        powers.append(chain.times(powers[-1], curve.seed))
    return chain.combine([(c, chain.map(powers[i % width], i // width)) for i, c in enumerate(vector) if c])
