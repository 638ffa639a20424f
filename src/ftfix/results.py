"""The outcome of one command."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from ftfix.findings import FilePatch, Finding, Location

if TYPE_CHECKING:  # `explain` must start quickly
    from ftfix.gpu.estimate import Estimate
    from ftfix.guest.protocol.training_plan import TrainingPlan

Outcome = Literal["passed", "failed", "inconclusive"]
SkipReason = Literal["other-yaml", "not-python", "excluded", "no-command", "llama-factory", "axolotl"]


class Related(NamedTuple):
    """A rule that is near a failure in its wording. It is no finding."""

    rule: str
    title: str
    tell: str  # how to tell whether it is the cause


@dataclass(frozen=True)
class Unexplained:
    """The root exception of a failure that no rule knows, and the user's own last frame."""

    error: str
    location: Location | None
    values: tuple[str, ...] = ()  # sentences on the failing line, where a run or live frames had them
    related: tuple[Related, ...] = ()
    _reading: Finding | None = None  # what a rule for the whole class of errors makes of the message

    @property
    def _headline(self) -> str:
        if self._reading is None:
            return "No known cause."
        return f"No known cause. {self._reading.title}" if self._reading.severity == "note" else self._reading.title


@dataclass(frozen=True)
class Run:
    """How a dry run ended."""

    outcome: Outcome
    summary: str
    substitutions: tuple[str, ...]
    substitution_codes: tuple[str, ...] = ()  # one for each of `substitutions`
    obstacle: str | None = None  # the code of what made it inconclusive


class Check(NamedTuple):
    """What a dry run showed of one invariant."""

    name: str
    state: str  # held, violated or not-checked
    detail: str


@dataclass(frozen=True)
class Ending:
    """Where the last dry run stopped, with every patch that was kept."""

    outcome: Outcome
    summary: str
    unwritten_fixes: bool  # it ran with patches that were only tested, so the files as they are end otherwise
    causes: tuple[Finding, ...]  # of its error
    frames: tuple[Location, ...]  # the user's own, the outermost first
    output: str
    traceback: str


class TaskChange(NamedTuple):
    """One way in which a patched script does less or something else."""

    code: str
    sentence: str
    accepted: bool = False  # the fault requires it, or it leaves the task as it was
    about: frozenset[str] = frozenset()  # the names in the old code of what has changed


@dataclass(frozen=True)
class Verification:
    """What `verify` adds to a dry run."""

    outcome_before: Outcome
    summary_before: str
    changes: tuple[TaskChange, ...]
    new_findings: tuple[Finding, ...]  # the errors and warnings that the earlier version did not have

    @property
    def is_clean(self) -> bool:
        """Whether the task is the same, and there is no new error or warning."""
        return not self.new_findings and all(each.accepted for each in self.changes)


@dataclass(frozen=True)
class Proposal:
    """One answer of the command that was asked, and what became of its patch."""

    verdict: Literal["runs", "fails", "inconclusive", "malformed", "declined", "no-answer"]
    reason: str
    diff: str = ""
    changes: tuple[TaskChange, ...] = ()
    kept: bool = False  # it helped and kept the task, so later patches build on it
    answer: str = ""

    @property
    def works(self) -> bool:
        return self.verdict == "runs" and self.kept


@dataclass(frozen=True)
class Asked:
    """What `--ask` adds to a command's results."""

    answer: str | None = None  # the last one, unverified
    proposals: tuple[Proposal, ...] = ()
    prompt: str | None = None  # only where it was to be printed instead of sent
    applied: bool = False  # the patch that works is among those that were written, or put in the diff


class Skipped(NamedTuple):
    """A file that was named, and that `lint` does not check."""

    path: str
    reason: SkipReason


class Lengths(NamedTuple):
    """Of a dataset's rows, in tokens."""

    median: int
    longest: int
    max_length: int | None
    truncated: float | None  # the share of the rows
    histogram: list[tuple[int, int, int]]  # from, up to and including, rows


class Checked(NamedTuple):
    """What `data` looked at."""

    splits: dict[str, int]  # the rows of each
    limited: bool
    columns: list[str]
    label: str | None
    lengths: Lengths | None


@dataclass
class Results:
    findings: list[Finding]
    applied: list[Finding] = field(default_factory=list)
    versions: dict[str, tuple[str, str]] = field(default_factory=dict)  # package -> version, origin
    unexplained: Unexplained | None = None
    problems: list[str] = field(default_factory=list)  # files and cells that could not be read
    diff: str | None = None
    run: Run | None = None
    command: str | None = None  # the typed command with its flags corrected, if it needed that
    ending: Ending | None = None
    data: Checked | None = None
    patch: FilePatch | None = None  # `diff` again, in the form that tools apply
    skipped: list[Skipped] = field(default_factory=list)
    files_checked: int = 0
    checks: tuple[Check, ...] = ()  # of a dry run: all seven
    related: tuple[Related, ...] = ()  # beside causes that are only possible
    gpu: Estimate | None = None  # under --gpu
    plan: TrainingPlan | None = None  # of a dry run that passed
    verification: Verification | None = None
    asked: Asked | None = None

    @property
    def with_unwritten_fixes(self) -> Ending | None:
        """The last run, if it had fixes that the files lack. `run` and `checks` are then about another, the first."""
        return self.ending if self.ending and self.ending.unwritten_fixes else None

    @property
    def verified(self) -> bool:
        """Whether the script passed, with the same task and no new error or warning."""
        if not (self.run and self.run.outcome == "passed" and self.verification):
            return False
        return self.verification.is_clean

    @property
    def wrong(self) -> bool:
        """Whether errors or warnings are left in the files."""
        if self.diff is not None and self.asked and self.asked.applied:
            return True
        left = self.findings + (self.applied if self.diff is not None else [])
        return any(finding.severity != "note" for finding in left)

    def add(self, other: Results) -> None:
        self.findings += other.findings
        self.applied += other.applied
        self.skipped += other.skipped
        self.files_checked += other.files_checked
        self.versions |= other.versions
        self.problems += [problem for problem in other.problems if problem not in self.problems]
