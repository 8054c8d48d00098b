"""`sweep` as a step."""

from opcount.analysis.sweeping import sweep
from opcount.report.plots import require_plotting, write_plot
from opcount.report.sweeps import sweep_report
from opcount.script.step import Result, Step

OPTIONS = ("scheme", "vary", "pdb", "function", "set", "plot", "unit", "swap-groups", "strict")


def run(step: Step) -> Result:
    vary, unit, plot = step.required("vary"), step.text("unit"), step.plot()
    if plot:
        require_plotting(plot)
    found = sweep(
        step.programs(), step.locations(), vary, step.texts("function"), step.settings(), unit, step.trust
    )
    if plot:
        write_plot(found, plot, keep_unit=unit is not None)
    return Result(sweep_report(found, keep_unit=unit is not None), found.warnings, found.errors)
