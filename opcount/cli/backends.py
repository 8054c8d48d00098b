"""The options that choose a backend, for `bench` and `validate`."""

import click

from opcount.backends.select import NATIVE, TARGETS

target_option = click.option(
    "--target",
    type=click.Choice(TARGETS, case_sensitive=False),
    default=NATIVE,
    help="Where the kernels run: on this machine, or on an emulated core whose cycles are modelled.",
)
