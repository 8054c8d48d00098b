"""The values that `--set` gives the params of a run."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from opcount import limits
from opcount.csdl import syntax as s
from opcount.csdl.parser import parse
from opcount.diagnostics import OpcountError, Source, unknown_name
from opcount.execute.model import builtins
from opcount.execute.model.expressions import Expressions
from opcount.execute.model.machine import Machine


def param_values(settings: Mapping[str, str], params: Collection[str]) -> dict[str, int]:
    for name in settings:
        if name not in params:
            raise unknown_name("param", name, params)
    return {name: _whole_number(name, text) for name, text in settings.items()}


def _whole_number(name: str, text: str) -> int:
    value = None
    with limits.deep_recursion(), suppress(OpcountError):
        match parse(Source("--set", f"param value = {text};")).items:
            case [s.Variable(initial=s.Expression() as formula)] if all(
                isinstance(node, s.Number | s.Prefix | s.Chain | s.Power) for node in s.walk(formula)
            ):
                value = builtins.rational(Expressions(Machine()), formula)()
    if value is None or value < 0 or value.denominator != 1:
        raise OpcountError(
            f"--set {name}={text} is no size", hint="write a whole number, such as 100 or 2^10"
        )
    return value.numerator
