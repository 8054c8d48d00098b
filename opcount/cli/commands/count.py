"""`opcount count`: each function's operations, as a formula."""

import click

from opcount.cli import options
from opcount.diagnostics import OpcountError
from opcount.report import show


@click.command(
    "count",
    epilog=options.examples("opcount count linear", "opcount count ahnop --function Verify --set n=100"),
)
@click.argument("scheme")
@options.function_option
@options.set_option
@click.option("--all", "everything", is_flag=True, help="List the normalizing of points as well.")
@options.strict_option
@options.trust_option
@options.format_option("gp")
def command(
    scheme: str,
    functions: tuple[str, ...],
    settings: dict[str, str],
    everything: bool,
    strict: bool,
    trust: bool,
    output_format: str,
) -> None:
    """Count a scheme's operations, symbolically in each param that is not set.

    SCHEME is a path, a bundled name, or - for standard input.
    """
    from opcount.counting import Counter, count_rows
    from opcount.csdl.program import load
    from opcount.estimating import selection
    from opcount.report.formulas import count_report, left_out_notes
    from opcount.settings import Settings

    program = load(scheme, strict)
    given = Settings(settings, [program])
    [selected] = selection([program], functions)
    if given.prices:
        raise OpcountError(
            f"count takes no price, such as {next(iter(given.prices))}", hint="use opcount estimate"
        )
    params = {variable.name for variable in program.globals if variable.role == "param"}
    counter = Counter(program, given.sizes_alone(program, params, trust))
    rows, left_out = count_rows(counter, selected, named=bool(functions), concrete=False)
    options.warn(program.problems.warnings())
    if output_format == "json":
        options.warn(f"note: {note}" for note in left_out_notes(left_out))
    show(count_report(program, rows, left_out, everything), output_format)
