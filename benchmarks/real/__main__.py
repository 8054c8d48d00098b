"""Time real packages beside their estimates, and print the table of errors in docs/deployment.md.

python benchmarks/real [PACKAGE...] [--seconds S] [--constraints N] [--write | --check]
"""

import argparse
import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path

import comparing
import drivers
from rows import PACKAGES
from table import headline, markdown

from opcount.base.diagnostics import OpcountError
from opcount.base.files import write_atomically
from opcount.run.backends.libraries.backend import LibraryBackend
from opcount.run.bench import facts
from opcount.run.curves import find_curve
from opcount.run.tape import Tape

ROOT = drivers.HERE.parents[1]
_TABLE = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- end -->)", re.DOTALL)
_HEADLINE = re.compile(r"Against \d+ calls of real packages.*?(?=\s+\(\[table and method)", re.DOTALL)


def measured(programs: dict[str, Path], seconds: float, constraints: int) -> list[comparing.Result]:
    sharing: dict[tuple[str, str], list[str]] = {}
    for name in programs:
        sharing.setdefault((PACKAGES[name].library, PACKAGES[name].curve), []).append(name)
    for name in programs:  # A player that cannot be built stops the run before anything is timed.
        package = PACKAGES[name]
        LibraryBackend(find_curve(package.curve), package.library, package.options).replay(Tape())
    if hasattr(os, "sched_setaffinity"):  # The yardstick must meet the core that the drivers meet.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    results = []
    for names in sharing.values():
        print(f"timing {', '.join(names)}", file=sys.stderr)
        with ExitStack() as stack:
            running = {n: stack.enter_context(drivers.started(n, programs[n], constraints)) for n in names}
            found, warnings = comparing.compare(running, seconds)
        results += found
        sys.stderr.writelines(f"{warning}\n" for warning in warnings)
    return sorted(results, key=lambda result: list(PACKAGES).index(result.package))


def check(programs: dict[str, Path], constraints: int) -> None:
    for name, program in programs.items():
        with drivers.started(name, program, constraints) as driver:
            for flow, params in comparing.tried(name, driver).items():
                print(f"{name} {flow}: verified", *(f"{param}={params[param]}" for param in sorted(params)))


def replace(page: Path, old: re.Pattern[str], new: str) -> None:
    text, places = old.subn(lambda _: new, page.read_text(encoding="utf-8"))
    if places != 1:
        raise OpcountError(f"{page.name} has no one place for the new figures, and is left as it was")
    write_atomically(page, text)


def parsed() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help=", ".join(PACKAGES))
    parser.add_argument("--seconds", type=float, default=15, help="for each library's prices")
    parser.add_argument("--constraints", type=int, default=8000, help="in each circuit but SHA-256")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="also update docs/deployment.md and the README")
    mode.add_argument("--check", action="store_true", help="only build the drivers and run each once")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in PACKAGES]:
        parser.error(f"there is no package {unknown[0]}; choose from {', '.join(PACKAGES)}")
    if arguments.write and arguments.names:
        parser.error("--write takes the whole table, so name no package")
    if arguments.constraints < 32 or not arguments.seconds > 0:
        parser.error("it needs at least 32 constraints, and some time")
    return arguments


def main() -> None:
    arguments = parsed()
    programs = drivers.build(list(dict.fromkeys(arguments.names or PACKAGES)))
    if arguments.check:
        check(programs, arguments.constraints)
        return
    results = measured(programs, arguments.seconds, arguments.constraints)
    table = markdown(results, facts.processor())
    print(table, end="")
    if arguments.write:
        replace(ROOT / "docs" / "deployment.md", _TABLE, table)
        replace(ROOT / "README.md", _HEADLINE, headline(results))


if __name__ == "__main__":
    try:
        main()
    except OpcountError as error:
        sys.exit(f"error: {error.diagnostics[0].message}")
