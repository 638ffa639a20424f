"""The repair loop's steps, grouped by run: what each run showed, and which verdicts follow from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ftfix.dryrun.running import Ran, ScriptRunner, substitution_texts
from ftfix.dryrun.verifier import DryRunVerifier, name_of
from ftfix.findings import Finding, Trial
from ftfix.knowledge.catalog import all_rules
from ftfix.repair.engine import Decision, Guard, Proposer, Step, repair
from ftfix.repair.policy import Policy

if TYPE_CHECKING:
    from ftfix.diagnose.script import Script


@dataclass(frozen=True)
class Round:
    """One run of the script, and what became of its fault."""

    run: Ran
    earlier: tuple[Finding, ...] = ()  # what had to be fixed to get this far
    tried: Finding | None = None  # the cause that this round has a verdict on

    def concluded(self, cause: Finding, trial: Trial | None) -> Round:
        return replace(self, tried=cause._tried(trial and self._with_context(trial)))

    def verdict_on(self, finding: Finding) -> Trial:
        """Give the verdict on a finding that this round, the last, did not prove."""
        attempt, rule = self.run.attempt, all_rules()[finding.rule]
        if rule.hardware:
            return Trial("inconclusive", reason="This depends on the machine, which a dry run only stands in for.")
        if rule.severity != "error":
            return Trial("inconclusive", reason="This raises no error, so a run can neither show it nor rule it out.")
        if attempt.passed and rule.kind == "documented":
            reason = "The script ran without this error, but its cause may be one that a dry run cannot show."
            return self._with_context(Trial("inconclusive", before=attempt.summary, reason=reason))
        if attempt.passed:
            reason = "A run with other flags, files or rows may still crash here." if finding._doubt else ""
            return self._with_context(Trial("not-reproduced", before=attempt.summary, reason=reason))
        if attempt.obstacle:
            reason = attempt.reason
        elif self.run.is_cause(finding):
            reason = "The script fails this way, but the run cannot tell which cause is behind it."
        else:
            reason = "The script stops at another error, and may not have got as far as this one."
        before = attempt.summary if attempt.traceback else ""
        return self._with_context(Trial("inconclusive", before=before, reason=reason))

    def _with_context(self, trial: Trial) -> Trial:
        made = list(dict.fromkeys(substitution_texts(self.run.attempt) + trial.substitutions))
        if self.earlier:
            made.append(f"fixed first: {', '.join(map(name_of, self.earlier))}")
        return replace(trial, substitutions=tuple(made))


def rounds(
    script: Script,
    runner: ScriptRunner,
    policy: Policy,
    proposers: Sequence[Proposer[Ran]],
    guards: Sequence[Guard[Ran]] = (),
) -> Iterator[Round]:
    """Run the script, patch it, and so on. The last round has the code with every patch that was kept."""
    verifier = DryRunVerifier(runner, policy)
    turn = Round(verifier.examine(script))
    refused: list[Step[Ran]] = []
    for step in repair(turn.run, proposers, verifier, policy, guards):
        if step.judgement.decision is Decision.REFUSED:
            refused.append(step)
            continue
        concluded = [turn.concluded(finding, _trial_of(finding, step)) for finding in step.patch.findings]
        yield from concluded
        if not step.kept:
            return
        earlier = [*turn.earlier, *(each.tried for each in concluded if each.tried)]
        turn, refused = Round(step.after, _proven_together(earlier, step)), []
    yield _with_lone_cause(turn, refused)


def _trial_of(finding: Finding, step: Step[Ran]) -> Trial | None:
    """Give the verdict on one of a patch's fixes. The run may not have reached any but the first."""
    return step.judgement.trial if finding is step.patch.findings[0] else None


def _proven_together(earlier: Sequence[Finding], step: Step[Ran]) -> tuple[Finding, ...]:
    """Give a verdict to the migrations that waited for one, once the script passes with them."""
    if step.before.attempt.passed or not step.after.attempt.passed:
        return tuple(earlier)
    attempt = step.after.attempt
    trial = Trial("cured", attempt.substituted, after=attempt.summary, reason="Tested together with the other fixes.")
    return tuple(each if each.trial else each._tried(trial) for each in earlier)


def _with_lone_cause(turn: Round, refused: Sequence[Step[Ran]]) -> Round:
    """Conclude that the only likely cause was reproduced, and say how its patch ended, if it had one."""
    causes = turn.run.causes
    if len(causes) != 1 or causes[0].confidence != "likely":
        return turn
    trial = Trial("reproduced", before=turn.run.attempt.summary)
    if step := next((step for step in refused if turn.run.is_cause(step.patch.findings[0])), None):
        trial = replace(trial, after=step.after.attempt.summary, reason=" ".join(step.judgement.objections))
    return turn.concluded(causes[0], trial)
