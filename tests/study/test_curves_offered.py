"""Which of the bundled curves a scheme is offered."""

from itertools import pairwise

import pytest

import opcount
from opcount.price.database.catalogue import catalogue
from opcount.price.database.find import is_pairing_free, small_family

PLAIN = "group g = generator(group); group Sign(group h, scalar x) { return h^x; }"
PAIRED = "target Sign(group1 a, group2 b) { return e(a, b); }"


@pytest.mark.slow
def test_the_names_of_pairing_free_curves_are_those_whose_databases_have_no_pairing():
    usual = {name: metadata for name, metadata in catalogue().items() if not small_family(name)}
    sized = {name: metadata.element_bytes for name, metadata in usual.items() if metadata.element_bytes}
    assert {name for name in sized if "GROUP2" not in sized[name]} == set(filter(is_pairing_free, usual))
    levels = sorted(m.security for name, m in usual.items() if name.startswith("x86/") and m.embedding_degree)
    assert max(b - a for a, b in pairwise(level for level in levels if 126 <= level <= 201)) <= 20


def test_a_glob_takes_the_curves_on_which_the_scheme_runs():
    plain, paired = ({row["pdb"] for row in opcount.estimate(text, "x86/*25*")} for text in (PLAIN, PAIRED))
    assert paired == {"x86/bn254"}
    assert plain - paired == {"x86/secp256k1", "x86/p256", "x86/ed25519", "x86/ristretto255"}


def test_a_scheme_with_no_pairing_is_told_of_them_only_on_a_pairing_curve():
    rows = opcount.estimate(PLAIN, ["x86/bn254", "x86/p256"]) + opcount.estimate(PAIRED, "x86/bn254")
    assert ["needs-no-pairing" in row["note_kinds"] for row in rows] == [True, False, False]


def test_compare_offers_each_scheme_its_own_curves():
    plain, paired = opcount.compare([PLAIN, PAIRED], security=120, pdb=["x86/*256*", "x86/bls12-381"])[:2]
    assert is_pairing_free(plain["pdb"]) and paired["pdb"] == "x86/bls12-381"
