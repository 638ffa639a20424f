"""What `dry-run` and `verify` print."""

from __future__ import annotations

from dataclasses import replace

from ftfix.cli.output import complain, show_diff, show_findings
from ftfix.options import Options
from ftfix.report.answers import show_proposals
from ftfix.report.checks import show_checks
from ftfix.report.ending import show_ending, show_frames, show_output
from ftfix.report.gpu import show_gpu, unchecked
from ftfix.report.summaries import lint_summary, without_substitutions
from ftfix.report.text import Printer
from ftfix.report.training_plan import show_training_plan
from ftfix.results import Results
from ftfix.scrub import redact


def show_dry_run(results: Results, options: Options, *, whole_log: bool = False) -> None:
    run, ending = results.run, results.ending
    assert run is not None
    assert ending is not None
    if results.diff is not None:
        show_diff(results)
        if results.command:
            complain(f"the corrected command: {redact(results.command)}")
        where = results.unexplained and results.unexplained.location
        outcome = f"{run.outcome} at {where}" if where else run.outcome
        complain(f"with this patch, {outcome}: {run.summary}" if results.diff else f"{outcome}: {run.summary}")
        return
    printer = Printer()
    show_findings(printer, replace(results, findings=without_substitutions(results.findings)))
    if results.unexplained:
        if ending.unwritten_fixes:
            printer.prose("With the fixes above, the script stops at another error.\n")
        printer.unexplained(results.unexplained)
        printer.line()
        show_frames(printer, ending)
    if whole_log or results.unexplained or ending.outcome == "inconclusive":
        show_output(printer, ending, whole=whole_log)
    if results.findings or results.applied:
        printer.versions(results.versions)
        printer.prose(lint_summary(results), style="bold")
        printer.line()
    printer.run(results)
    if results.plan:
        show_training_plan(printer, results.plan)
    if results.gpu:
        show_gpu(printer, results.gpu)
    if run.outcome == "passed":
        printer.line()
        show_checks(printer, results.checks, unchecked(results.gpu))
    if results.asked:
        show_proposals(printer, results.asked)
    show_ending(printer, results, options, whole=whole_log)
