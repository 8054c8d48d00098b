"""The formula, --set, a sweep and the Python API give the same figures and the same notes."""

import pytest
from counts import costly, counted
from hypothesis import assume, given, settings
from random_programs import TooLong, programs

import opcount
from opcount.counting.algebra.polynomial import Substitution, parameter

pytestmark = pytest.mark.filterwarnings("ignore::opcount.OpcountWarning")


def figures(row):
    return row["value"], row["one_time"], row["notes"]


@settings(max_examples=25)
@given(programs)
@pytest.mark.slow
def test_a_sweep_gives_what_each_setting_gives(program):
    try:
        for n in 1, 2, 3, 5:
            program.unrolled(n=n, m=2)
    except TooLong:
        assume(False)
    asked = {"pdb": "x86/bls12-381", "function": "f"}
    swept = opcount.sweep(program.text(), vary="n=1,2,3,5", **asked)
    single = [opcount.estimate(program.text(), set={"n": n}, **asked)[0] for n in (1, 2, 3, 5)]
    assert list(map(figures, swept)) == list(map(figures, single)), program.text()


@pytest.mark.parametrize(
    "power", ["product(i, 9, (a[i]^x[i])^k)", "a[0]^x[0] * a[1]^k", "a[0]^(x[0]^k) / a[1]^-k"]
)
@pytest.mark.parametrize("k", [1, 2, 3, 2**16 - 1, 2**16, 2**100])
def test_a_formula_in_an_exponent_holds_at_each_value(power, k):
    text = f"param k = 4; group1 f(group1 a[9], scalar x[9]) {{ return {power}; }}"
    formula = counted(text).formula.at(Substitution({parameter("k"): k}))
    assert costly(formula) == costly(counted(text, k=k).formula)


@pytest.mark.parametrize(
    "other",
    [
        "(k > 1 ? a : 1)",
        "(k > 1 ? a^x : 1)",
        "a^(k - 1)",
        *(f"product(i, k - 1, {f})" for f in ("a", "a^x", "a^3")),
    ],
)
@pytest.mark.parametrize("k", [1, 2, 3])
def test_a_fixed_factor_in_brackets_is_counted_alike_at_each_value(other, k):
    text = f"param k = 4; group1 f(fixed group1 g, group1 a, scalar x) {{ return (g * {other} * a^x)^x; }}"
    formula = counted(text).formula.at(Substitution({parameter("k"): k}))
    assert costly(formula) == costly(counted(text, k=k).formula)


def test_a_param_has_a_value_when_those_in_its_default_do():
    text = """param n = 64; param k = log2(n);
        group f(group L[k], scalar x[k]) { return product(j, k, L[j]^x[j]); }"""
    assert [row["term"] for row in opcount.count(text, set={"n": 64})] == [
        "GROUP_batch(6,0)",
        "LIST_VARIABLE_assign",
    ]


def test_python_gets_the_note_of_a_function_with_no_terms():
    text = "param n = 2;\nvoid f(group1 a) { for (integer i = 2; i * i < n; i++) a = a * a; }"
    with pytest.warns(opcount.OpcountWarning, match="n = 2 only"):
        assert opcount.count(text) == []
