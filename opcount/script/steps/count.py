"""`count` as a step. It has a row for each function and term."""

from opcount.report.formulas import count_records, count_report, left_out_notes
from opcount.script.step import Result, Step
from opcount.symbolic import count_scheme

OPTIONS = ("scheme", "function", "set", "all", "strict")


def run(step: Step) -> Result:
    program, everything = step.program(), step.flag("all")
    counted, left_out = count_scheme(program, step.texts("function"), step.settings(), step.trust)
    report = count_report(program, counted, left_out, everything, step.output_format)
    rows = count_records(program, counted, everything)
    return Result(report, program.problems.warnings(), rows=rows, notes=left_out_notes(left_out))
