"""`opcount bench`: measure this machine, and write a database."""

import os
import tempfile
from pathlib import Path

import click

from opcount.cli import backends, options
from opcount.cli.progress import progress_line
from opcount.diagnostics import OpcountError, printable
from opcount.files import write_atomically
from opcount.report import show


@click.command(
    "bench",
    epilog=options.examples(
        "opcount bench --curve bls12-381 --quick -o my.pdb", "opcount estimate bls --pdb my.pdb"
    ),
)
@click.option(
    "--curve", "name", required=True, metavar="CURVE", help="A name from `opcount curves`, or FAMILY:SEED."
)
@backends.target_option
@click.option("-o", "--output", required=True, metavar="FILE", help="The database to write.")
@click.option(
    "--quick", is_flag=True, help="Take about 15 seconds, not a minute: fewer samples and smaller sizes."
)
@options.format_option()
def command(name: str, target: str, output: str, quick: bool, output_format: str) -> None:
    """Measure a curve on this machine, and write a database.

    The kernels are compiled on first use, which needs gcc or clang. FILE is replaced only when the run is
    complete. The result is printed as by `opcount pdb show`.
    """
    from opcount.backends.select import select_backend
    from opcount.bench import FULL_SECONDS, QUICK_SECONDS, measure
    from opcount.curves import find_curve
    from opcount.execute.tape import Tape
    from opcount.report.databases import database_report

    curve = find_curve(name)
    path = _writable(output)
    backend = select_backend(curve, target)
    with progress_line(curve.name) as progress:
        progress(0, "compiling the kernels, unless they are cached")
        backend.replay(Tape())
        measurement = measure(backend, curve, QUICK_SECONDS if quick else FULL_SECONDS, progress=progress)
    write_atomically(path, measurement.text)
    with measurement.database(output) as database:
        show(database_report(database), output_format)
    options.warn([*measurement.warnings, printable(f"wrote {output}")])


def _writable(output: str) -> Path:
    """Refuse now what would fail, or do harm, after a minute of measuring."""
    if output in ("", "-"):
        raise OpcountError("-o takes the name of a file, such as my.pdb")
    if os.path.isdir(output) or output.endswith(os.sep):
        raise OpcountError(
            f"cannot write {output}: it names a folder", hint="name a file in it, such as my.pdb"
        )
    if os.path.exists(output) and not os.path.isfile(output):
        raise OpcountError(f"cannot write {output}: it is not an ordinary file")
    if os.path.exists(output) and not os.access(output, os.W_OK):
        raise OpcountError(f"cannot write {output}: it is read-only")
    target = Path(os.path.realpath(output))
    try:
        # The name is as long as that of the partial file which will take the target's place.
        tempfile.NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.partial.").close()
        if target.is_symlink():
            target.stat()
    except OSError as error:
        raise OpcountError(f"cannot write {output}: {error.strerror}") from None
    return Path(output)
