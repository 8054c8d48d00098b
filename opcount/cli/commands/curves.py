"""`opcount curves`: the curves that the kernels can measure."""

import click

from opcount.cli.options import examples, format_option
from opcount.report import Cell, Report, Row, Table, show

_FIELDS = ("name", "family", "p_bits", "r_bits", "security", "source")
_NO_ESTIMATE = "Opcount has no security estimate for this seed"


@click.command("curves", epilog=examples("opcount curves", "opcount curves bls12:0x8508c00000000001"))
@click.argument("names", metavar="[CURVE]...", nargs=-1)
@format_option()
def command(names: tuple[str, ...], output_format: str) -> None:
    """List the named curves, or check a seed of your own.

    CURVE is a name, or FAMILY:SEED with the seed in decimal, in hexadecimal or as a sum of powers of two.
    """
    from opcount.curves import find_curve, named_curves

    rows, lines = [], []
    for curve in [find_curve(name) for name in names] or named_curves():
        cells: list[Cell] = [
            curve.name,
            curve.family,
            curve.p.bit_length(),
            curve.r.bit_length(),
            curve.security,
        ]
        rows.append(dict(zip(_FIELDS, [*cells, curve.source], strict=True)))
        lines.append(Row(cells, [f"security from {curve.source}" if curve.source else _NO_ESTIMATE]))
    table = Table("", ["name", "family", "bits of p", "bits of r", "bits of security"], lines)
    show(Report({"rows": rows}, [table]), output_format)
