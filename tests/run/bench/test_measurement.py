"""The whole benchmark, on a simulated machine whose true prices are known."""

import shutil
import statistics

import pytest
from naming import term_named, worded_prices
from processes import gp
from simulated_backend import SimulatedBackend, law

from opcount.base import ops
from opcount.base.ops import Term
from opcount.price.database.check import check
from opcount.price.database.survey import priced_operations
from opcount.run.bench import Yardstick, measure, typical_time
from opcount.run.curves import find_curve
from opcount.run.opcodes import OPCODES
from opcount.run.tape import Tape

BLS = find_curve("bls12-381")
OFF_THE_GRID = [
    term_named("GROUP1_batch", (5, 3)),
    term_named("GROUP1_batch", (0, 9)),
    term_named("GROUP2_batch", (100, 0)),
    term_named("GROUP1_batch", (9000, 0)),
    term_named("TARGET_bitexp", (80, 3, 1)),
    term_named("GROUP1_bitexp", (220, 20, 0)),
    term_named("GROUP1_bitexp", (2, 7, 0)),
    term_named("GROUP2_fixed", (3, 5, 2)),
    term_named("pairing_batch", (13,)),
    term_named("pairing_prepared", (7, 2)),
    term_named("GROUP2_normalize", (33,)),
    term_named("BYTES_hash", (5000,)),
    term_named("INTEGER_ntt", (512,)),
    term_named("GROUP1_hash"),
    term_named("INTEGER_mul"),
]


def prices(measurement, terms):
    with measurement.database() as database:
        return worded_prices(database, terms)


def values(measurement, terms):
    return {term: float(price.value) for term, price in prices(measurement, terms).items()}


def truth(terms, tolerance):
    return pytest.approx({term: law(term) for term in terms}, rel=tolerance)


def own_tape():
    tape = Tape()
    yardstick = Yardstick(tape)
    yardstick.lay()
    with tape.timed("mine"):
        tape.apply("GROUP2_random")
    yardstick.lay()
    return tape


@pytest.fixture(scope="module")
def steady():
    return measure(SimulatedBackend(), BLS, 8)


def test_sizes_and_mixes_that_were_not_timed_get_their_true_price(steady):
    assert values(steady, OFF_THE_GRID) == truth(OFF_THE_GRID, 0.01)
    assert not any(price.notes for price in prices(steady, OFF_THE_GRID).values())
    assert steady.warnings == []


def test_every_operation_that_a_tape_can_count_is_priced(steady):
    with steady.database() as database:
        assert set(priced_operations(database)) == {opcode.term for opcode in OPCODES.values()} - {None}


def test_the_database_passes_its_check_without_a_warning(steady):
    with steady.location() as location:
        assert check(location) == []


def test_huge_sizes_follow_their_method_and_are_noted(steady):
    huge = [
        term_named("GROUP1_batch", (2**30, 0)),
        term_named("TARGET_fixed", (2**30, 0, 0)),
        term_named("GROUP2_bitexp", (192, 2**30, 0)),
        term_named("INTEGER_ntt", (2**30,)),
        term_named("pairing_batch", (2**30,)),
    ]
    assert values(steady, huge) == truth(huge, 0.2)
    assert all("extrapolated" in price.notes[0] for price in prices(steady, huge).values())


def test_nothing_costs_nothing(steady):
    empty = [Term(op, (0,) * len(row.sizes)) for op, row in ops.TABLE.items() if row.sizes]
    assert set(values(steady, empty).values()) == {0}


def test_a_short_exponent_is_never_dearer_than_a_full_one(steady):
    for n in (1, 50, 2**20):
        terms = [term_named("GROUP1_bitexp", (bits, n, 0)) for bits in (1, 8, 100, 254, 255, 4000)]
        found = list(values(steady, [*terms, term_named("GROUP1_batch", (n, 0))]).values())
        assert found == sorted(found)
        assert found[-3] == pytest.approx(found[-1])


def test_the_metadata_describes_the_curve(steady):
    with steady.database() as database:
        facts = database.metadata
    assert (facts.curve, facts.kind, facts.security, facts.order_bits) == ("BLS12-381", "measured", 126, 255)
    assert facts.element_bytes["GROUP2"] == (96, 192)
    assert facts.fixed_base_bytes == 256 * 96
    assert "variable-time" in facts.caveats[0]


@pytest.mark.skipif(not shutil.which("gp"), reason="PARI's gp is not installed")
def test_stock_gp_gives_the_same_prices(steady):
    questions = "".join(f'printf("%.6f\\n", {term});\n' for term in OFF_THE_GRID)
    done = gp(steady.text + questions)
    assert done.err == ""
    assert list(map(float, done.out.split())) == pytest.approx(list(values(steady, OFF_THE_GRID).values()))


def test_a_machine_with_two_speeds_does_little_harm_and_is_reported():
    terms = [term_named("GROUP1_batch", (2**k, 0)) for k in range(13)]
    found = measure(SimulatedBackend(slow=1.33, often=0.6), BLS, 1, terms)
    ratios = [value / law(term) for term, value in values(found, terms).items()]
    assert statistics.median(ratios) == pytest.approx(1, rel=0.01)
    assert max(ratios) < 1.2
    assert "the machine was busy" in found.warnings[0]


def test_a_neighbour_that_slows_some_operations_more_than_the_yardstick_changes_no_price_or_time():
    terms = [term_named("GROUP2_batch", (1, 0)), term_named("pairing_batch", (2,))]
    found = measure(SimulatedBackend(slow=1.4, often=0.7, uneven=1.1), BLS, 1, terms, [own_tape()])
    assert values(found, terms) == truth(terms, 0.01)
    assert typical_time(found.beside[0], "mine") == pytest.approx(law(term_named("GROUP2_random")), rel=0.01)


def test_scattered_figures_are_reported():
    found = measure(SimulatedBackend(jitter=0.3), BLS, 0.5, OFF_THE_GRID[:1])
    assert any("figures have a spread" in warning for warning in found.warnings)


def test_a_slow_curve_stops_at_smaller_sizes_and_keeps_near_its_time():
    backend = SimulatedBackend(scale=10)
    found = measure(backend, BLS, 6)
    assert backend.elapsed < 8e9
    assert "extrapolated" in prices(found, [term_named("TARGET_batch", (4096, 0))]).popitem()[1].notes[0]


def test_given_terms_are_priced_from_the_grid_and_nothing_else_is_timed():
    backend = SimulatedBackend()
    terms = [term_named("GROUP1_fixed", (3, 100, 1)), term_named("pairing_prepared", (7, 5))]
    found = measure(
        backend,
        BLS,
        0.5,
        [*terms, term_named("call_f"), term_named("GROUP1_assign"), term_named("GROUP_hash")],
    )
    assert values(found, terms) == truth(terms, 0.01)
    assert term_named("GROUP1_hash") in backend.timed
    assert not any(str(term.op).startswith("TARGET") or {5, 7, 100} & {*term.sizes} for term in backend.timed)


@pytest.mark.parametrize("term", OFF_THE_GRID, ids=str)
def test_any_one_term_can_be_priced_alone(term):
    assert values(measure(SimulatedBackend(), BLS, 0.01, [term]), [term]) == truth([term], 0.015)


def test_what_a_backend_lacks_is_left_to_stand_ins():
    term = term_named("GROUP1_fixed", (2, 0, 0))
    found = measure(SimulatedBackend(lacks=["_table"]), BLS, 0.01, [term, term_named("GROUP1_batch", (2, 0))])
    assert "counts as ordinary powers" in prices(found, [term])[term].notes[0]


def test_a_curve_without_roots_of_unity_has_no_transform():
    backend = SimulatedBackend()
    measure(backend, find_curve("bn462"), 0.01, [term_named("INTEGER_ntt", (1024,))])
    assert "INTEGER_ntt" not in {str(term.op) for term in backend.timed}


def test_a_tape_beside_the_probes_comes_back_without_the_clock_or_its_yardsticks():
    (intervals,) = measure(SimulatedBackend(), BLS, 0.01, (), [own_tape()]).beside
    assert len(intervals) >= 5
    assert {interval[:2] for interval in intervals} == {("mine", law(term_named("GROUP2_random")))}
