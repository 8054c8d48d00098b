"""The default database says what it is, and has the libraries' figures beside it."""

import pytest

import opcount
from opcount.run.backends.libraries import catalogue

LIBRARIES = [f"{name}/bls12-381" for name, each in catalogue.LIBRARIES.items() if "bls12-381" in each.curves]


def test_the_range_is_of_the_libraries_own_estimates(cli):
    [row] = cli("estimate bls --function VerifyBatch --set n=9 --unit us --format json").ok().json["rows"]
    own = opcount.estimate("bls", LIBRARIES, function="VerifyBatch", set={"n": 9}, unit="us")
    assert row["libraries"] == {each["pdb"]: each["value"] for each in own}
    assert opcount.estimate("bls", function="VerifyBatch", set={"n": 9}, unit="us") == [row]


@pytest.mark.parametrize(
    "line", ["estimate bls --function Sign", "explain bls --function Sign", "table bls ecdsa --cost Sign"]
)
def test_only_a_command_that_names_no_database_has_a_range(cli, line):
    unnamed, named = cli(line).ok().words, cli(f"{line} --pdb x86/bls12-381").ok().words
    assert "arkworks" in unnamed and "arkworks" not in named
    assert "faster than any library" in unnamed and "faster than any library" in named


@pytest.mark.parametrize("line", ["sweep bls --vary n=1,2", "compare bls --security 90 --pdb x86/bls12-381"])
def test_every_table_under_the_default_says_what_it_is(cli, line):
    assert "faster than any library" in cli(line).ok().words


@pytest.mark.parametrize(("n", "is_noted"), [(127, False), (128, True)])
def test_mcl_notes_ifma_where_it_uses_it(n, is_noted):
    text = "param n = 1; f(group1 a[n], scalar x[n]) { return product(i, n, a[i]^x[i]); }"
    rows = opcount.estimate(text, ["mcl/bls12-381", "mcl/bn254"], set={"n": n})
    assert ["IFMA" in " ".join(row["notes"]) for row in rows] == [is_noted, False]


@pytest.mark.parametrize("curve", ["ed25519", "ristretto255"])
def test_dalek_notes_ifma_on_every_power(curve):
    rows = opcount.estimate("schnorr", [f"dalek/{curve}", f"x86/{curve}"], function="Verify")
    assert ["IFMA" in " ".join(row["notes"]) for row in rows] == [True, False]
