"""What `bench` records about threads and memory."""

import os

import pytest
from library_runs import case
from simulated_backend import SimulatedBackend

from opcount.base.diagnostics import OpcountError
from opcount.base.ops import Term, names
from opcount.run.backends.select import select_backend
from opcount.run.bench import measure, speedups
from opcount.run.bench.layouts import memory_bytes
from opcount.run.curves import find_curve

BN = find_curve("bn254")


class Parallel(SimulatedBackend):
    def describe(self):
        return super().describe() | {"library": "gnark", "threads": 2}


def test_a_database_of_two_threads_has_its_speedups_and_its_memory():
    terms = [Term(names()["GROUP1_mul"])]
    with measure(Parallel(scale=0.625), BN, 0.1, terms, serial=SimulatedBackend()).database() as database:
        said = database.metadata
    assert (said.threads, said.memory_bytes["GROUP2"]) == (2, (128, 192))
    assert said.machine_bytes > 2**26
    assert float(said.speedups["GROUP1_batch", 4096]) == float(said.speedups["INTEGER_ntt", 65536]) == 1.6
    assert not speedups.speedup_doubts(said.speedups)
    assert "2.0 times" in speedups.speedup_doubts(dict.fromkeys(said.speedups, 0.5))[0]


@pytest.mark.parametrize(("crowding", "warnings"), [(0.05, 0), (0.5, 1)])
def test_threads_that_had_no_core_each_earn_a_warning(monkeypatch, crowding, warnings):
    monkeypatch.setattr(speedups, "_crowding", lambda *_: crowding)
    found = measure(Parallel(scale=0.625), BN, 0.01, [Term(names()["GROUP1_mul"])], serial=SimulatedBackend())
    assert ["2 programs at once ran 50% slower" in each for each in found.warnings] == [True] * warnings


@pytest.mark.parametrize(
    ("library", "curve", "sizes"),
    [
        ("blst", "bls12-381", (96, 144)),
        ("mcl", "bn254", (144, 144)),
        ("dalek", "ristretto255", (160, 160)),
        ("libsecp256k1", "secp256k1", (88, 128)),
    ],
)
def test_a_point_has_the_size_of_its_library_type(library, curve, sizes):
    assert {str(kind): size for kind, size in memory_bytes(library, find_curve(curve)).items()}[
        "GROUP1"
    ] == sizes


@pytest.mark.parametrize("command", ["bench -o x.pdb", "validate bls", "validate bls --library blst"])
def test_a_backend_without_parallel_routines_refuses(cli, command):
    result = cli(f"{command} --curve bls12-381 --threads 2")
    assert result.status == 1 and "no parallel routines" in result.err and "gnark or arkworks" in result.err


def test_more_threads_than_cores_are_refused():
    with pytest.raises(OpcountError, match="need as many cores"):
        select_backend(BN, library="gnark", threads=os.cpu_count() + 1)


@pytest.mark.parametrize("library", [case("gnark"), case("arkworks")])
def test_a_scheme_passes_on_two_threads(cli, library):
    if os.cpu_count() < 2:
        pytest.skip("this machine has one core")
    result = cli(f"validate kzg --curve bn254 --library {library} --threads 2 --pdb {library}/bn254")
    assert result.status == 0, result.err
