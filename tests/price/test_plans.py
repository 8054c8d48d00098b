"""Telling Opcount more never costs more, and what it is told must be believable."""

import pytest
from counts import terms
from hypothesis import given, settings
from hypothesis import strategies as st

import opcount

MEASURED = ["x86/bls12-381", "x86/bn254", "x86/bls24-559", "arm9/bn254"]
FORMULAS = "PDB_format = 1; Order = 256; GROUP1_batch(n, m) = 10 * n + m;\n"
GROUPS = ["group1", "group2", "target"]


def row(text, pdb="x86/bls12-381", **options):
    return opcount.estimate(text + "\n", pdb, function="f", **options)[0]


def product_of(group, classes):
    """Each class is so many powers, of a width or None for full, whose bases are fixed or not."""
    arguments = (
        f"{'fixed ' * fixed}{group} g{at}[{n}], scalar{f'<{width}>' * bool(width)} x{at}[{n}]"
        for at, (n, width, fixed) in enumerate(classes)
    )
    factors = (f"product(i, {n}, g{at}[i]^x{at}[i])" for at, (n, _, _) in enumerate(classes))
    return f"param n = 1; {group} f({', '.join(arguments)}) {{ return {' * '.join(factors)}; }}"


numbers = st.sampled_from([1, 1, 2, 3, 7, 20, 64, 300, 5000, 2**20])
widths = st.sampled_from([None, None, 1, 8, 32, 64, 100, 128, 200, 253])
powers = st.lists(st.tuples(numbers, widths, st.booleans()), min_size=1, max_size=4)


@settings(max_examples=60)
@given(st.sampled_from(MEASURED), st.sampled_from(GROUPS), powers, st.integers(1, 253))
@pytest.mark.slow
def test_a_fixed_base_or_a_narrower_scalar_never_costs_more(pdb, group, classes, narrow):
    (n, width, fixed), *rest = classes
    before = row(product_of(group, classes), pdb)["value"]
    for told in (n, width, True), (n, min(narrow, width or narrow), fixed):
        assert row(product_of(group, [told, *rest]), pdb)["value"] <= 1.01 * before


@pytest.mark.parametrize("pdb", MEASURED)
@pytest.mark.parametrize("n", [1, 2, 50])
def test_a_fixed_argument_of_a_pairing_never_costs_more(pdb, n):
    text = "param n = 1; target f(group1 a[n], @group2 b[n]) { return product(i, n, e(a[i], b[i])); }"
    plain, fixed = (row(text.replace("@", word), pdb, set={"n": n})["value"] for word in ("", "fixed "))
    assert fixed <= 1.01 * plain


def test_only_tables_that_the_plan_uses_are_listed():
    assert row(product_of("group1", [(1, None, True)]))["one_time"] > 0
    assert row(product_of("group1", [(2**20, None, True)]))["one_time"] is None
    assert row(product_of("group1", [(1, 1, True)]))["one_time"] is None


def test_a_short_power_of_a_fixed_base_uses_its_table():
    short, full = (row(product_of("group1", [(1, width, True)])) for width in (128, None))
    assert (short["value"], short["one_time"]) == (full["value"], full["one_time"])
    assert set(short["note_kinds"]) ^ set(full["note_kinds"]) == {"short-by-table"}


def test_a_database_of_formulas_prices_a_product_as_written(cli):
    pdb = FORMULAS + "GROUP1_bitexp(b, n, m) = 1000 * n + m;"
    found = cli(
        "estimate s.csdl --pdb p.pdb --format json", s_csdl=product_of("group1", [(1, 64, False)]), p_pdb=pdb
    )
    assert found.ok().json["rows"][0]["value"] == 1000


def test_a_full_power_stands_in_for_a_short_one(cli):
    pdb = FORMULAS
    found = cli(
        "estimate s.csdl --pdb p.pdb --format json", s_csdl=product_of("group1", [(2, 128, False)]), p_pdb=pdb
    )
    (priced,) = found.ok().json["rows"]
    assert priced["value"] == 20 and "full powers" in priced["notes"][0]


@pytest.mark.parametrize(
    "text",
    [
        "group1 f(@group1 g, scalar x) { for (integer i = 0; i < n; i++) g = (g * g)^x; return g; }",
        "group1 P(@group1 g, scalar x) { return g^x; } group1 f(scalar x) { return P(hash(group1, x), x); }",
        "group1 f(scalar x) { @group1 g = random(group1); return g^x; }",
        "target f(group1 a, scalar x) { @group2 h = hash(group2, x); return e(a, h); }",
    ],
)
@pytest.mark.filterwarnings("ignore::opcount.OpcountWarning")
def test_what_was_just_computed_is_not_fixed(text):
    fixed, plain = (row("param n = 9;" + text.replace("@", word)) for word in ("fixed ", ""))
    assert (fixed["value"], fixed["one_time"]) == (plain["value"], None)


def test_a_base_that_is_not_believed_is_named(cli):
    text = "param n = 9; group1 f(fixed group1 g, scalar x) { Repeat(n, g = g^x); return g; }"
    assert "g is fixed, but here it has just been computed" in cli("estimate s.csdl", s_csdl=text).ok().err


@pytest.mark.parametrize("factor", ["a[@]^x[@]", "e(a[@], b[@])"])
def test_a_product_fuses_through_a_known_choice(factor):
    head = "param n = 9; group1 a[n]; group2 b[n]; scalar x[n]; f() { return @; }"
    skipping = f"product(j, n, j == 0 ? 1 : {factor.replace('@', 'j')})"
    shifted = f"product(j, n - 1, {factor.replace('@', 'j + 1')})"
    assert terms(head.replace("@", skipping), n=9) == terms(head.replace("@", shifted), n=9)
