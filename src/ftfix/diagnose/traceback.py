"""Ranking the causes of a failure, by its frames, its chained exceptions, the script's facts and what a run saw."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from ftfix.diagnose.findings import isolated, to_finding
from ftfix.failure.model import Chain, Failure
from ftfix.failure.wrappers import is_delayed, is_ordinary, is_wrapper
from ftfix.findings import Finding, Location
from ftfix.guest.protocol.observations import NOTHING_OBSERVED, Observations
from ftfix.knowledge.case import Certainty, Hit, Reading
from ftfix.knowledge.catalog import Rule, rules_for
from ftfix.knowledge.hooks import find_hook
from ftfix.knowledge.patterns import search
from ftfix.knowledge.symptoms import Match, Symptom, match_logged, match_raised
from ftfix.versions.resolve import Versions

if TYPE_CHECKING:  # explaining a bare traceback must not import libcst
    from ftfix.diagnose.script import Script

HINT_WEIGHT = 4  # more than most rivals differ in how common they are


@dataclass(eq=False)
class _Candidate:
    rule: Rule
    match: Match
    read: Hit  # what the traceback, and the run if there was one, say
    hits: list[Hit] = field(default_factory=list)  # what the script says, the surest first
    indirect: bool = False  # it explains a wrapper or a line of the log, and may not be why the exception was raised
    hint: str = ""  # the words in the paste that speak for it

    @property
    def found(self) -> Hit | None:
        return next(iter(self.hits), None)

    @property
    def rank(self) -> tuple[bool, bool, int, int]:
        found = self.found
        certainty = found.certainty if found else 0
        score = self.rule.weight + self.match.score + HINT_WEIGHT * bool(self.hint)
        return self.read.certain, certainty == Certainty.CERTAIN, certainty, score

    @property
    def proof(self) -> tuple[bool, bool]:
        return self.rank[:2]

    @property
    def rules_out_others(self) -> bool:
        """The text shows this cause and no other. A negative weight marks a symptom that is only part of a message."""
        symptom = self.match.symptom
        is_whole = symptom.sure and symptom.weight >= 0 and self.match.settled
        return is_whole and self.read.sure and not (self.indirect or self.rule.general) and self._is_backed

    @property
    def _is_backed(self) -> bool:
        """That no other rule matches proves nothing, since many causes have no rule. Something must speak for it."""
        return self._is_in_text or any(hit.certain or hit.evidence for hit in self.hits)

    @property
    def is_stated(self) -> bool:
        """Whether the error itself tells that the cause is this one, or a rival that has a rule."""
        return self.match.symptom.sure and self.match.settled and self._is_in_text

    @property
    def _is_in_text(self) -> bool:
        if self.rule.severity == "note" or self.match.symptom.needs_script:  # which counts only with a hit
            return True
        return self.rule.likely_from == "message" or (self.rule.likely_from == "frames" and self.match.in_context)

    @property
    def harmless(self) -> bool:
        """It is no reason for a run to end."""
        printed = self.match.symptom.in_log or not self.match.error.kind
        return self.rule.severity == "note" or (self.rule.severity == "warning" and printed)


def diagnose(
    failure: Failure,
    versions: Versions,
    script: Script | None = None,
    observed: Observations = NOTHING_OBSERVED,
    *,
    general: bool = False,
) -> list[Finding]:
    """The best cause first. Where a log holds several failures, the earliest comes first.

    With `general`, only the rules that read a whole class of errors are asked. Otherwise only the others are.
    """
    messages = [str(error) for chain in failure.chains for error in chain.errors]
    rules = rules_for("\n".join([*messages, failure.log, failure.launcher_log]))
    rules = [rule for rule in rules if rule.general == general]
    script = script and script.seen(observed)
    evidence = _Evidence(failure, rules, versions, script, observed)
    findings: dict[tuple[str, str], Finding] = {}
    for rivals in _of_failures(evidence) if failure.real else _of_text(evidence):
        for candidate in rivals:
            finding = _describe(candidate, rivals, script)
            findings.setdefault(finding._key, finding)
    return list(findings.values())


def _of_failures(evidence: _Evidence) -> list[list[_Candidate]]:
    """The rival causes of each chain. The log speaks once: of a GPU's late report, or else of the first chain."""
    chains = evidence.failure.chains
    delayed = next((chain for chain in chains if any(map(is_delayed, chain.errors))), None)
    raised = [evidence.raised(chain) for chain in chains]
    groups = [[each for each in rivals if not each.harmless] for rivals in raised]
    logged = [each for each in evidence.logged(delayed or chains[0]) if not each.harmless]
    if delayed:
        groups[chains.index(delayed)] += logged
    elif not any(groups) and not is_ordinary(chains[0].errors[0]):
        groups = [[replace(each, indirect=True) for each in logged]]
    # An exception that is known to be harmless is the answer only if there is no other.
    return [_best(rivals) for rivals in (groups if any(groups) or not all(raised) else raised)]


def _of_text(evidence: _Evidence) -> list[list[_Candidate]]:
    """Without a real exception: a message in the text, or else what the launcher says, or else the warnings."""
    failure = evidence.failure
    in_text = evidence.raised(Chain.bare(failure.log))
    if errors := [each for each in in_text if not (each.harmless or each.match.symptom.vague)]:
        return [_best(errors)]
    whole = replace(evidence, failure=replace(failure, log=f"{failure.log} {failure.launcher_log}"))
    reports = [chain for chain in failure.chains if chain.errors[0].kind]
    reported = [each for chain in [*reports, Chain.bare(whole.failure.log)] for each in whole.raised(chain)]
    if errors := [each for each in reported if not each.harmless]:
        return [_best([each for each in errors if not each.match.symptom.vague] or errors)]
    # Warnings are no rivals of one another: each was printed.
    warnings = sorted(_best(reported, dismiss=False), key=lambda each: each.rule.severity == "note")
    by_message: dict[str, list[_Candidate]] = {}
    for each in warnings:
        if each.match.error.kind or not failure.crashed:
            by_message.setdefault(each.match.symptom.message, []).append(each)
    return [_best(rivals) for rivals in by_message.values()]


def _best(candidates: list[_Candidate], *, dismiss: bool = True) -> list[_Candidate]:
    """Each rule once, in order. Proof of one cause, from a run or from the script, dismisses those that have none."""
    ranked: dict[str, _Candidate] = {}
    for each in sorted(candidates, key=lambda each: each.rank, reverse=True):
        ranked.setdefault(each.rule.id, each)
    proof = max((each.proof for each in candidates), default=())
    return [each for each in ranked.values() if each.proof == proof or not dismiss]


@dataclass(frozen=True)
class _Evidence:
    failure: Failure
    rules: list[Rule]
    versions: Versions
    script: Script | None
    observed: Observations

    def raised(self, chain: Chain) -> list[_Candidate]:
        """The candidates of the one exception in the chain that says most. A chain is one fault, told several times."""
        chosen: list[_Candidate] = []
        direct = True  # each exception between this one and the chosen was raised `from` the one before it
        for error in reversed(chain.errors):
            direct = direct and not error.handled
            inner = self._candidates(partial(match_raised, chain=chain, error=error, failure=self.failure))
            inner = [each for each in inner if not _glued_on(each)]
            for each in inner:
                each.indirect = is_wrapper(error) and error is not chain.errors[0] and not each.match.symptom.chained
            if inner and (not chosen or _says_more(inner, chosen, direct)):
                chosen, direct = inner, True
        return chosen

    def logged(self, chain: Chain) -> list[_Candidate]:
        return self._candidates(partial(match_logged, chain=chain, failure=self.failure))

    def _candidates(self, match: Callable[[Symptom], Match | None]) -> list[_Candidate]:
        candidates = []
        for rule in self.rules:
            with isolated(rule):
                matches = [found for symptom in rule.symptoms if (found := match(symptom))]
                best = max(matches, key=lambda found: (not found.symptom.needs_script, found.score), default=None)
                if best and (read := _read(rule, Reading(best, self.versions, self.observed))):
                    candidates.append(_Candidate(rule, best, read, hint=self._hint(rule, best.chain)))
        for candidate in candidates:
            candidate.hits = _in_script(candidate, self.script) if self.script else []
        return [each for each in candidates if each.found or not each.match.symptom.needs_script]

    def _hint(self, rule: Rule, chain: Chain) -> str:
        if not rule.hints:
            return ""
        found = search(rule.hints, " ".join([self.failure.log, *map(str, chain.errors), *map(str, chain.frames)]))
        return found[0] if found else ""


def _glued_on(candidate: _Candidate) -> bool:
    """Whether a warning was found in a message only because it was printed right below the exception."""
    symptom, error = candidate.match.symptom, candidate.match.error
    if not (candidate.harmless and error.kind):
        return False
    return search(symptom.message, f"{error.kind}: {error.headline}") is None


def _says_more(inner: list[_Candidate], outer: list[_Candidate], direct: bool) -> bool:
    """Whether an earlier exception's causes should replace those of a later one."""
    first, last = _best(inner)[0], _best(outer)[0]
    if first.proof != last.proof:
        return first.proof > last.proof
    if first.harmless != last.harmless:
        return last.harmless
    if last.indirect:
        return True
    if first.indirect or last.match.symptom.chained:  # a symptom that names the root has already weighed it
        return False
    if first.match.symptom.sure != last.match.symptom.sure:
        return first.match.symptom.sure
    return direct and first.rank > last.rank


def _read(rule: Rule, reading: Reading) -> Hit | None:
    """A rule's `on_message` may word the cause for this error, prove it, or rule it out (None)."""
    on_message = find_hook(rule, "on_message")
    if on_message is None:
        return Hit(certainty=Certainty.SUSPECTED)
    hit: Hit | None = on_message(reading)
    return hit


def _in_script(candidate: _Candidate, script: Script) -> list[Hit]:
    subject = candidate.match.subject
    hits = script.hits(candidate.rule, candidate.match, stated=candidate.is_stated)
    hits = [hit for hit in hits if not subject or hit.subject == subject]
    return sorted(hits, key=lambda hit: (not hit.certain, hit.fix is None))


def _describe(candidate: _Candidate, rivals: list[_Candidate], script: Script | None) -> Finding:
    rule, read, found = candidate.rule, candidate.read, candidate.found
    alone = [rival for rival in rivals if not rival.match.symptom.alongside] == [candidate]
    alone = alone and candidate.rules_out_others
    probable = found is not None and found.certainty >= Certainty.PROBABLE
    likely = alone or probable or any(candidate.proof)
    evidence = [*read.evidence] if found and (likely or found.evidence) else [*read.evidence, *candidate.match.evidence]
    if not likely and candidate.hint and len(rivals) > 1:
        evidence.append(f'The text has "{candidate.hint}", which speaks for this cause.')
    if not likely and rule.tell:
        evidence.append(f"To tell: {rule.tell}")
    hit = replace(found, wording=read.wording | found.wording) if found else replace(read, evidence=())
    hit = replace(hit, subject=hit.subject or candidate.match.subject)
    fix = script.fix_for(rule, found) if script and found else None
    finding = to_finding(rule, hit, "likely" if likely else "possible", fix, evidence)
    if script and len(candidate.hits) > 1:
        others = [other for other in script.remedies(rule, candidate.hits) if not fix or other.diff != fix.diff]
        finding = replace(finding, _other_fixes=tuple(others))
    return finding if finding.location else replace(finding, location=user_location(candidate.match.chain))


def user_location(chain: Chain) -> Location | None:
    """The last line of the user's own code that the traceback shows."""
    frames = [frame for error in chain.errors for frame in reversed(error.frames) if frame.package is None]
    return next((Location(frame.path, None, frame.line, 1, frame.code) for frame in frames if frame.line), None)
