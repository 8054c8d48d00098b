"""Scaling a database from one simulated machine to another."""

from pathlib import Path

import pytest
import simulated_backend
from naming import term_named
from simulated_backend import SimulatedBackend, law

from opcount.price.database import Database, find
from opcount.run.bench import calibration, measure
from opcount.run.curves import find_curve


class Kernels(SimulatedBackend):
    def describe(self):
        return super().describe() | {"library": "opcount"}


def elsewhere(term):
    """Pairings are slower by half there, and the second group twice as fast."""
    return law(term) * {"pairing": 1.5, "GROUP2": 0.5}.get(term.op.domain, 1.1)


@pytest.mark.slow
def test_each_operation_gets_its_own_factor_at_every_size(cli, monkeypatch):
    Path("old.pdb").write_text(measure(Kernels(), find_curve("bls12-381"), 30).text)
    monkeypatch.setattr(simulated_backend, "law", elsewhere)
    monkeypatch.setattr(calibration, "select_backend", lambda *_: here)
    here = Kernels()
    cli("pdb calibrate old.pdb -o new.pdb").ok()
    terms = [
        term_named("GROUP1_batch", (3000, 2)),
        term_named("GROUP2_batch", (100, 0)),
        term_named("GROUP2_bitexp", (80, 3, 1)),
        term_named("GROUP1_fixed", (3, 5, 2)),
        term_named("pairing_prepared", (70, 2)),
        term_named("GROUP1_hash"),
    ]
    with Database(*find(["new.pdb"])) as database:
        found = {term: float(price) for term, price in database.stated(terms).items()}
    assert found == pytest.approx({term: elsewhere(term) for term in terms}, rel=0.03)
    assert here.elapsed < 8e9 and term_named("GROUP1_batch", (16384, 0)) not in here.timed
    assert "scaled from old.pdb" in cli("estimate bls --pdb new.pdb").ok().words


@pytest.mark.parametrize("name", ["kiyo17/bls24", "bd17/bn-128", "cortex-m4/bn254"])
def test_only_what_can_be_run_again_here_is_scaled(cli, name):
    ran = cli(f"pdb calibrate {name} -o old.pdb", old_pdb="kept")
    assert ran.status == 1 and "was not measured by `opcount bench`" in ran.err
    assert Path("old.pdb").read_text() == "kept"


def test_the_input_is_not_replaced(cli):
    ran = cli("pdb calibrate old.pdb -o ./old.pdb", old_pdb="GROUP1_mul = 1;")
    assert ran.status == 1 and "one of the inputs" in ran.err
