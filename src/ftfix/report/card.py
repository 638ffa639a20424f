"""A report that a notebook shows as HTML, and anything else as text."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console

from ftfix.findings import Finding
from ftfix.gpu.estimate import Estimate
from ftfix.guest.protocol.training_plan import TrainingPlan
from ftfix.report import html
from ftfix.report.checks import check_lines
from ftfix.report.gpu import card_name, gpu_lines, show_gpu, unchecked
from ftfix.report.plan_html import checks_section, plan_section
from ftfix.report.summaries import without_substitutions
from ftfix.report.text import MAX_WIDTH, Printer
from ftfix.report.training_plan import show_training_plan
from ftfix.results import Check, Related, Results, Unexplained
from ftfix.scrub import redact

MAX_VALUES = 8  # on a card that nobody asked for


@dataclass(frozen=True)
class Card:
    headline: str = ""
    causes: Sequence[Finding] = ()  # of one error, the best first
    findings: Sequence[Finding] = ()  # each a fault of its own
    diff: str = ""
    notes: Sequence[str] = ()
    hint: str = ""  # what to try next
    values: Sequence[str] = ()  # at the failing line
    related: Sequence[Related] = ()
    plan: TrainingPlan | None = None
    gpu: Estimate | None = None
    checks: Sequence[Check] = ()

    def print(self, printer: Printer) -> None:
        if self.headline:
            printer.prose(self.headline, style="bold")
        if self.plan:
            show_training_plan(printer, self.plan)
        if self.gpu:
            show_gpu(printer, self.gpu)
        if self.causes:
            printer.causes(self.causes)
        for finding in self.findings:
            printer.finding(finding)
        printer.diff(self.diff)
        for note in self.notes:
            printer.prose(note)
        printer.values(self.values)
        printer.related(self.related)
        if self.hint:
            printer.prose(self.hint, style="dim")

    def as_text(self) -> str:
        text = io.StringIO()
        self.print(Printer(Console(file=text, width=MAX_WIDTH, force_jupyter=False, color_system=None)))
        return text.getvalue().rstrip()

    def as_html(self) -> str:
        parts = [html.headline(self.headline)] if self.headline else []
        if self.plan:
            parts.append(plan_section(self.plan))
        if self.gpu:
            parts.append(html.heading(f"On {card_name(self.gpu.card)}"))
            parts += [html.div(html.inline(line)) for line in gpu_lines(self.gpu)]
        if self.checks and self.findings:
            parts.append(html.heading("Findings"))
        parts += [html.causes(self.causes), *map(html.finding, self.findings)]
        if self.checks and self.diff:
            parts.append(html.heading("The patch"))
        parts.append(html.diff(self.diff))
        if self.checks:
            parts += [checks_section(self.checks), html.heading("About this dry run")]
        parts += [
            *map(html.prose, self.notes),
            html.values(self.values),
            html.related(self.related),
            html.hint(self.hint),
        ]
        return html.frame("".join(parts), [*self.causes, *self.findings])


def values_card(values: Sequence[str], hint: str = "") -> Card:
    return Card("ftfix has no rule for this error.", values=values[:MAX_VALUES], hint=hint)


def unexplained_card(unknown: Unexplained) -> Card:
    read = [unknown._reading.cause, unknown._reading.advice] if unknown._reading else []
    return Card(
        unknown._headline, notes=[f"    {unknown.error}", *read], values=unknown.values, related=unknown.related
    )


def dry_run_card(results: Results, hint: str = "") -> Card:
    run = results.run
    assert run is not None
    notes = list(results.problems)
    if results.applied:
        notes.append(f"With the fixes for: {', '.join(finding.rule for finding in results.applied)}.")
    if patched := results.with_unwritten_fixes:
        notes.append(
            f"That is the script as it is now. A second run, with the fixes: {patched.outcome}. {patched.summary}"
        )
    if unknown := results.unexplained:
        where = f" at {unknown.location}" if unknown.location else ""
        notes.append(f"No known cause for the error{where}:\n    {unknown.error}")
    if results.command:
        notes.append(f"The corrected command:\n    {redact(results.command)}")
    if run.substitutions:
        notes.append(f"It ran with: {'; '.join(run.substitutions)}.")
    if run.outcome == "passed":
        notes += check_lines(results.checks, unchecked(results.gpu))
    findings = without_substitutions(results.findings)
    return Card(
        f"Dry run: {run.outcome}. {run.summary}",
        findings=findings,
        diff=results.diff or "",
        notes=notes,
        plan=results.plan,
        gpu=results.gpu,
        checks=results.checks if run.outcome == "passed" else (),
        hint=hint,
        values=unknown.values if unknown else (),
        related=unknown.related if unknown else (),
    )
