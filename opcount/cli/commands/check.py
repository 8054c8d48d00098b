"""`opcount check`: types, then the scheme's tests on exponents."""

from typing import TYPE_CHECKING

import click

from opcount.cli.options import examples, format_option, set_option, strict_option, warn
from opcount.diagnostics import Diagnostic, OpcountError
from opcount.report import Report, Row, Table, show

if TYPE_CHECKING:
    from opcount.csdl.program import Program
    from opcount.execute.model import Outcome


@click.command("check", epilog=examples("opcount check bls", "opcount check my.csdl --set n=3 --seed 7"))
@click.argument("schemes", metavar="SCHEME...", nargs=-1, required=True)
@set_option
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of all randomness and hashes.")
@strict_option
@format_option()
@click.pass_context
def command(
    context: click.Context,
    schemes: tuple[str, ...],
    settings: dict[str, str],
    seed: int,
    strict: bool,
    output_format: str,
) -> None:
    """Check a scheme's types and run its tests.

    The tests run on exponents, with no curve and no compiler. Passing shows that the scheme is correct, not
    that it is secure. SCHEME is a path, a bundled name, or - for standard input.
    """
    from opcount.csdl.program import load

    programs, failed = [], False
    for scheme in dict.fromkeys(schemes):
        try:
            programs.append(load(scheme, strict))
        except OpcountError as error:
            failed = True
            warn(error.diagnostics)
    given = _given(settings, programs, failed) if settings else {}
    results = []
    for program in programs:
        try:
            results += [(program.name, outcome) for outcome in _outcomes(program, given, seed)]
        except OpcountError as error:
            failed = True
            warn(error.diagnostics)
    if results or output_format != "table":
        show(_report(results), output_format)
    if failed or not all(outcome.passed for _, outcome in results):
        context.exit(1)


def _given(settings: dict[str, str], programs: "list[Program]", some_unread: bool) -> dict[str, int]:
    """Prices mean nothing to a run. A name that no program has may be that of one which could not be read."""
    from opcount.database import is_price
    from opcount.execute.model.settings import param_values

    sizes = {name: text for name, text in settings.items() if not is_price(name)}
    params = sorted({variable.name for program in programs for variable in program.parameters})
    return param_values(sizes, sizes if some_unread else params)


def _outcomes(program: "Program", given: dict[str, int], seed: int) -> "list[Outcome]":
    from opcount.execute.model import obstacles, run_tests

    warn(program.problems.warnings())
    if not program.tests:
        warn(obstacle._replace(severity="warning") for obstacle in obstacles(program)[:1])
        message = f"{program.source.name} type-checks, but has no tests, so nothing was run"
        warn([Diagnostic(message, hint='add one: test "name" { ... assert ...; }', severity="warning")])
        return []
    outcomes = []
    for outcome in run_tests(program, given, seed):
        warn(outcome.failure)
        outcomes.append(outcome)
    return outcomes


def _report(results: "list[tuple[str, Outcome]]") -> Report:
    tests = [{"scheme": name, "name": o.test.name, "passed": o.passed} for name, o in results]
    rows = [Row([name, "passed" if o.passed else "FAILED", o.test.name]) for name, o in results]
    return Report({"tests": tests}, [Table("", ["scheme", "result", "test"], rows)])
