"""What a person sees. Everything goes through `rich.Text`, so no text is ever read as markup."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ftfix.findings import Finding, Location, Trial
from ftfix.knowledge.catalog import Rule
from ftfix.results import Lengths, Related, Results, Unexplained
from ftfix.scrub import printable

if TYPE_CHECKING:
    from rich.console import Console

MAX_WIDTH = 100
BAR_WIDTH = 40
LABEL_WIDTH = 12  # of the first column in a dry run's report
RELATED_NOTE = "They are near in wording, and may not be the cause."

_FIX_KINDS = {
    "none": "None.",
    "safe": "Safe, where the fault is certain: --apply writes it.",
    "sometimes safe": "Safe in some cases. In the others, it needs --apply --unsafe, and says what it assumes.",
    "unsafe": "Unsafe: it needs --apply --unsafe, and says what it assumes.",
}
_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold blue", "confirmed": "bold green"}
_OUTCOME_STYLES = {"passed": "bold green", "failed": "bold red", "inconclusive": "bold yellow"}
_DIFF_STYLES = {"+": "green", "-": "red", " ": "dim"}
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"


def rivalry(causes: Sequence[Finding]) -> str:
    if len(causes) > 1 and causes[0].confidence == "possible":
        return f"This error has {len(causes)} possible causes. The most common comes first."
    return ""


def tally(findings: Sequence[Finding]) -> str:
    """Such as "2 errors, 1 note"."""
    counts = Counter(finding.severity for finding in findings)
    return (
        ", ".join(plural(counts[kind], kind) for kind in ("error", "warning", "note") if counts[kind]) or "No problems"
    )


class Printer:
    """rich is imported only here, so that output for programs does not wait for it."""

    def __init__(self, console: Console | None = None, *, stderr: bool = False) -> None:
        from rich.console import Console

        self.console = console or Console(stderr=stderr, force_jupyter=None if stderr else False)
        self.width = min(self.console.width, MAX_WIDTH)

    def line(self, *parts: str | tuple[str, str]) -> None:
        """One line that is never wrapped, so that code can be copied from it."""
        from rich.text import Text

        styled = [(part, "") if isinstance(part, str) else part for part in parts]
        self.console.print(Text.assemble(*((printable(text), style) for text, style in styled)), soft_wrap=True)

    def prose(self, text: str, indent: str = "", style: str = "", label: str = "") -> None:
        """Wrapped paragraphs, among which indented lines are code."""
        for line in printable(text).split("\n"):
            if line.startswith("    "):
                self.line((indent + line, "cyan"))
                continue
            wrapped = textwrap.wrap(
                line,
                self.width,
                initial_indent=indent + label,
                subsequent_indent=indent + " " * len(label),
                break_long_words=False,
                break_on_hyphens=False,
            )
            self.line(("\n".join(wrapped), style))
            label = " " * len(label)

    def causes(self, findings: Sequence[Finding]) -> None:
        """The best cause in full; rivals that the evidence leaves open get a few lines each."""
        if open_question := rivalry(findings):
            self.prose(open_question + "\n")
        for finding in findings:
            if finding is findings[0] or finding.confidence != "possible":
                self.finding(finding, in_full=True)
            else:
                self._rival(finding, findings[0].evidence)

    def finding(self, finding: Finding, *, in_full: bool = False) -> None:
        self._heading(finding.severity, finding.rule, finding.confidence)
        self.prose(finding.title, style="bold")
        if in_full:
            self.prose(finding.cause)
        if finding.location or finding.evidence:
            self.line()
        self.location(finding.location)
        for line in finding.evidence:
            if not (in_full and line == finding.cause):
                self.prose(line, "  ")
        self.line()
        if finding.fix:
            self.diff(finding.fix.diff, finding.location)
            if finding.fix.assumes:
                self.prose(f"This fix is unsafe: it assumes that {finding.fix.assumes}.", "  ", "yellow")
            if in_full and finding._does_not_help:
                self.line()
                self.prose(finding._does_not_help)
        else:
            self.prose(finding.advice if in_full else finding._what_helps)
        self.line()
        if finding.trial:
            self._trial(finding.trial)

    def unexplained(self, unknown: Unexplained) -> None:
        self.line((unknown._headline, "bold"), "" if unknown.error else " No exception was found in this text.")
        if unknown.error:
            self.line()
            self.prose(unknown.error, "  ")
            self.location(unknown.location)
        if unknown._reading:
            self.line()
            self.prose(f"{unknown._reading.cause}\n\n{unknown._reading.advice}")
        self.values(unknown.values)
        self.related(unknown.related)

    def values(self, values: Sequence[str]) -> None:
        if values:
            self.line()
            self.line(("Values at the failing line", "bold"))
        for sentence in values:
            self.prose(sentence, "  ", label="- ")

    def related(self, rules: Sequence[Related]) -> None:
        if rules:
            self.line()
            self.line(("Related rules", "bold"), (f"  {RELATED_NOTE}", "dim"))
        for each in rules:
            self.line("  ", (each.rule, "bold"))
            self.prose(each.title, "    ")
            self.prose(f"To tell: {each.tell}", "    ", "dim")

    def run(self, results: Results) -> None:
        run, patched = results.run, results.with_unwritten_fixes
        assert run is not None
        faults = [finding for finding in results.findings if finding.severity != "note"]
        headline: list[str | tuple[str, str]] = [("Dry run: ", "bold"), (run.outcome, _OUTCOME_STYLES[run.outcome])]
        if patched:
            again = "again, later, " if patched.outcome == run.outcome == "failed" else ""
            outcome = (patched.outcome, _OUTCOME_STYLES[patched.outcome])
            headline += [" as the script is now; ", outcome, f" {again}with the fixes above"]
        elif results.applied:
            headline.append(" after the fixes were written")
        if faults and run.outcome == "passed":
            headline.append(f", with {tally(faults)}")
        self.line(*headline)
        self.prose(run.summary, "  ", label="Without the fixes: " if patched else "")

    def lengths(self, lengths: Lengths) -> None:
        self.line(("Tokens in a row: ", "bold"), f"median {lengths.median:,}, longest {lengths.longest:,}")
        tallest = max(rows for _, _, rows in lengths.histogram)
        for low, high, rows in lengths.histogram:
            style = "yellow" if lengths.max_length and low > lengths.max_length else "cyan"
            self.line(f"{low:>9,} to {high:<9,}{rows:>10,} ", ("#" * -(-BAR_WIDTH * rows // tallest), style))
        if lengths.truncated is None:
            self.prose("The tokenizer states no limit. For the share that is truncated, add --max-length.")
        else:
            self.prose(f"{lengths.truncated:.1%} of the rows are truncated at {lengths.max_length:,} tokens.")
        self.line()

    def versions(self, versions: dict[str, tuple[str, str]]) -> None:
        origins: dict[str, list[str]] = {}
        for package, (version, origin) in versions.items():
            origins.setdefault(origin, []).append(f"{package} {version}")
        if origins:
            listed = "; ".join(f"{', '.join(packages)} ({origin})" for origin, packages in origins.items())
            self.prose(f"Checked against {listed}.", style="dim")

    def rule_list(self, rules: Sequence[Rule]) -> None:
        column = max(len(rule.id) for rule in rules) + 2
        for rule in rules:
            fix = "" if rule.fix == "none" else f"{rule.fix} fix"
            self.line((rule.id.ljust(column), "bold"), (rule.kind.ljust(12) + fix.ljust(20), "dim"), rule.title)

    def rule(self, rule: Rule) -> None:
        self._heading(rule.severity, rule.id, rule.kind)
        self.prose(rule.title, style="bold")
        sections = {
            "Cause": rule.cause,
            "Signs": "; ".join(rule.signs),
            "How to tell": rule.tell,
            "Fix": rule.advice,
            "Automatic fix": _FIX_KINDS[rule.fix],
            "What does not help": rule.does_not_help,
            "References": "\n".join(rule.references),
        }
        for heading, text in sections.items():
            if text:
                self.line()
                self.line((heading, "bold"))
                self.prose(text, "  ")

    def _heading(self, severity: str, name: str, standing: str) -> None:
        gap = " " * max(2, min(self.width, 80) - len(f"{severity}  {name}{standing}"))
        self.line((severity, _STYLES[severity]), "  ", (name, "bold"), gap, (standing, _STYLES.get(standing, "dim")))

    def _rival(self, finding: Finding, said: Sequence[str]) -> None:
        self.line(("or  ", "dim"), (finding.rule, "bold"), f"  ({finding.trial.verdict})" if finding.trial else "")
        for line in (finding.title, *(line for line in finding.evidence if line not in said)):
            self.prose(line, "    ")

    def location(self, where: Location | None) -> None:
        if where:
            code = textwrap.shorten(printable(where.code), 200)
            self.line("  ", (str(where), "cyan"), code and f"   {code}")

    def diff(self, diff: str, where: Location | None = None) -> None:
        shown = str(where).rpartition(":")[0] if where else ""
        for name, number, mark, code in changed_rows(diff):
            if name != shown:
                shown = name
                self.line("  ", (name, "cyan"))
            self.line((f"  {number:>4} {mark} {code}", _DIFF_STYLES[mark]))

    def _trial(self, trial: Trial) -> None:
        self.line("  On a tiny model: ", (trial.verdict, "bold green" if trial.verdict == "cured" else "bold"))
        for label, text in (("before  ", trial.before), ("after   ", trial.after), ("", trial.reason)):
            if text:
                self.prose(text, "    ", label=label)
        if trial.substitutions:
            self.prose("; ".join(trial.substitutions), "    ", "dim", label="with    ")
        self.line()


def changed_rows(diff: str) -> Iterator[tuple[str, int, str, str]]:
    """The rows worth showing. An insertion comes with the line above it; a replacement speaks for itself."""
    rows = list(_diff_rows(diff))
    for index, (name, _, mark, code) in enumerate(rows):
        nearby = [row for row in rows[index : index + 2] if row[0] == name]
        if mark != " " or (nearby[-1][2] == "+" and code.strip()):
            yield rows[index]


def _diff_rows(diff: str) -> Iterator[tuple[str, int, str, str]]:
    """File, line number, mark and code for each line of a unified diff."""
    name, old, new = "", 0, 0
    lines = diff.split("\n")
    for index, line in enumerate(lines):
        if hunk := _HUNK.match(line):
            old, new = int(hunk[1]), int(hunk[2])
        elif any(_HUNK.match(ahead) for ahead in lines[index + 1 : index + 3]) and line[:4] in ("--- ", "+++ "):
            name = line[4:]
        elif line[:1] in _DIFF_STYLES:
            yield name, old if line[0] == "-" else new, line[0], line[1:]
            old, new = old + (line[0] != "+"), new + (line[0] != "-")
