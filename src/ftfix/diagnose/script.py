"""Running the rules' checks on a script, and fixing what they find."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ftfix.analysis.facts import Facts
from ftfix.analysis.interpreter import analyse
from ftfix.analysis.proof import Prover
from ftfix.analysis.recipes import recipe_parser
from ftfix.diagnose.findings import isolated, to_finding
from ftfix.diagnose.guards import weakened_if_guarded
from ftfix.diagnose.safety import held_to_proof, vet
from ftfix.errors import CannotEdit
from ftfix.findings import Finding, Fix
from ftfix.guest.protocol.observations import NOTHING_OBSERVED, Observations
from ftfix.knowledge.case import Case, Certainty, ErrorCase, Hit
from ftfix.knowledge.catalog import Rule, rules_with
from ftfix.knowledge.hooks import Hook, find_hook
from ftfix.knowledge.symptoms import Match
from ftfix.launch.model import Launch
from ftfix.launch.read import read_again
from ftfix.patch.check import edits_overlap, is_sound
from ftfix.patch.diffs import unified_diff
from ftfix.source.frameworks import is_config
from ftfix.source.workspace import Workspace
from ftfix.versions.resolve import NEWEST, Versions


@dataclass(frozen=True)
class Script:
    """An entry point, with the project's files as they stand after the patches so far."""

    path: Path
    workspace: Workspace
    versions: Versions
    pasted: bool = False
    arguments: tuple[str, ...] | None = None  # its command line, where that is known
    observed: Observations = NOTHING_OBSERVED  # of a run of this very code
    launch: Launch | None = None  # the command or the shell file that starts it
    config: Path | None = None  # a file that the user says it reads
    reached: tuple[Path, ...] = ()  # the project's other files that a run has failed in

    @cached_property
    def facts(self) -> Facts:
        if is_config(self.path) and (recipe := recipe_parser(self.path, self.workspace, self.versions)):
            return Facts(parsers=[recipe], packages={"transformers", "trl"})
        launch = self.launch and read_again(self.launch, self.workspace)
        arguments = launch.arguments if launch else self.arguments
        return analyse(
            self.workspace,
            self.path,
            fragment=self.pasted,
            arguments=arguments,
            seen=self.observed.calls,
            launch=launch,
            config=self.config,
            reached=self.reached,
        )

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.facts)

    def seen(self, observed: Observations) -> Script:
        return self if observed is self.observed or observed is NOTHING_OBSERVED else replace(self, observed=observed)

    @property
    def versions_used(self) -> dict[str, tuple[str, str]]:
        return {name: self.versions.lookup(name) for name in NEWEST if name in self.facts.packages}

    def hits(self, rule: Rule, match: Match | None = None, *, stated: bool = True) -> list[Hit]:
        """`stated` says that the matching error would show the rule's cause even without the script."""
        return vet(rule, self._claimed(rule, match, stated=stated), raised=match is not None)

    def _claimed(self, rule: Rule, match: Match | None, *, stated: bool) -> list[Hit]:
        """Run the hooks that the evidence allows: `on_code`, and then `on_error` or `on_run`."""
        case = Case(self.facts, self.versions, match, self.observed)
        in_code = _run(rule, "on_code", case)
        in_run = _run(rule, "on_run", case) if self.observed.training else []
        if match:
            in_error = _run(rule, "on_error", ErrorCase(self.facts, self.versions, match, self.observed))
            # `on_error` takes its cause for granted. A hit without evidence is only the place for that cause's patch.
            in_error = [h if stated or h.evidence else replace(h, certainty=Certainty.SUSPECTED) for h in in_error]
            return in_code + (in_error or in_run)
        in_code = [hit for hit in in_code if not (hit.place and self._is_librarys(hit.place.span.path))]
        in_code = [weakened_if_guarded(rule, hit, self.facts) for hit in in_code]
        in_code = [held_to_proof(rule, hit, self._prover) for hit in in_code]
        # The code and the run show the same fault, so one of them is enough.
        if not in_run or any(hit.certain and self.fix_for(rule, hit) for hit in in_code):
            return in_code
        return [replace(hit, raises=False) for hit in in_run]

    def fix_for(self, rule: Rule, hit: Hit) -> Fix | None:
        """The hit's patch, if it can be written and passes the last check."""
        with isolated(rule):
            try:
                edits = hit.fix() if hit.fix else []
            except CannotEdit:
                return None
            if edits_overlap(edits) or any(self._is_librarys(edit.path) for edit in edits):
                return None
            changes = self.workspace.edited(edits).changes(since=self.workspace)
            if changes and all(is_sound(before, after) for before, after in changes):
                return Fix("unsafe" if hit.assumes else "safe", unified_diff(changes), hit.assumes, tuple(edits))
        return None

    def _is_librarys(self, path: Path) -> bool:
        """Tell whether this is the installed script that a command such as `trl sft` starts."""
        return self.launch is not None and self.launch.is_installed and path == self.path

    def remedies(self, rule: Rule, hits: list[Hit]) -> list[Fix]:
        """Patches for a dry run to choose from: that of each hit, and all of them at once."""
        fixes = [fix for hit in hits if (fix := self.fix_for(rule, hit))]
        edits = list(dict.fromkeys(edit for fix in fixes for edit in fix._edits))
        if len(fixes) > 1:
            assumes = ", and that ".join(dict.fromkeys(fix.assumes for fix in fixes if fix.assumes))
            fixes += filter(None, [self.fix_for(rule, Hit(fix=lambda: edits, assumes=assumes))])
        return list({fix.diff: fix for fix in fixes}.values())

    def lint(self) -> list[Finding]:
        findings: dict[object, Finding] = {}
        for rule in rules_with("check", "followup") if self.observed.training else rules_with("check"):
            for hit in self.hits(rule):
                if hit.certainty >= Certainty.PROBABLE:
                    finding = to_finding(rule, hit, "likely" if hit.certain else "possible", self.fix_for(rule, hit))
                    shown = finding if hit.certain else replace(finding, severity="note")
                    findings.setdefault((rule.id, finding.location, hit.subject), shown)
        return sorted(findings.values(), key=position)

    def patched(self, fix: Fix) -> Script:
        return replace(self, workspace=self.workspace.edited(fix._edits), observed=NOTHING_OBSERVED)


def position(finding: Finding) -> tuple[str, int, int, int]:
    where = finding.location
    return (where.path, where.cell or 0, where.line, where.column) if where else ("", 0, 0, 0)


def _run(rule: Rule, hook: Hook, case: Case) -> list[Hit]:
    found: list[Hit] = []
    with isolated(rule):
        if function := find_hook(rule, hook):
            found += function(case)
    return found
