"""What the invariants' measurements say, in words."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from ftfix.guest.protocol.invariants import Invariant, Measurement, State
from ftfix.report import data_check_words, model_check_words
from ftfix.report.text import Printer
from ftfix.results import Check, Outcome

# Each is formatted with the measurement's details.
SENTENCES: dict[Enum, str] = {**model_check_words.SENTENCES, **data_check_words.SENTENCES}

CLAIMS = {
    Invariant.ROWS: "rows are independent",
    Invariant.SAVING: "saving keeps the outputs",
    Invariant.GRADIENTS: "gradients reach the weights",
    Invariant.ENCODING: "inputs are encoded one way",
    Invariant.TARGETS: "targets are whole",
    Invariant.SAMPLING: "batches are a fair sample",
    Invariant.EVALUATION: "evaluation is sound",
}
GPU_MEMORY = "GPU memory"
NEVER_CHECKED = (GPU_MEMORY, "GPU packages", "float16 overflow")


def sentence(measurement: Measurement) -> str:
    return SENTENCES[measurement.code].format(**measurement.details)


def checks_of(
    measurements: Sequence[Measurement], *, ended: bool, with_fixes: Outcome | None = None
) -> tuple[Check, ...]:
    """Sum up each of the seven. `ended` says that the script ran to its end.

    `with_fixes` is the outcome of a later run, with fixes that are not written. These measurements are not of that run.
    """
    nothing = "The script did nothing that this check measures." if ended else "The script did not run to its end."
    which = "This is about the run without the fixes. " if with_fixes else ""
    if with_fixes == "passed":
        nothing += " With the fixes it passes: apply them, and run the dry run again for this check."
    checks = []
    for invariant in Invariant:
        own = [each for each in measurements if each.invariant is invariant]
        state = state_of(invariant, own)
        told = [each for each in own if each.state is state]
        if state is State.HELD:
            told += [each for each in own if each.state is State.NOT_CHECKED]
        checks.append(Check(invariant.value, state.value, which + (" ".join(map(sentence, told)) or nothing)))
    return tuple(checks)


def state_of(invariant: Invariant, measurements: Sequence[Measurement]) -> State:
    states = {each.state for each in measurements if each.invariant is invariant}
    return next((state for state in (State.VIOLATED, State.HELD) if state in states), State.NOT_CHECKED)


def claims(checks: Sequence[Check], state: State) -> list[str]:
    return [CLAIMS[Invariant(check.name)] for check in checks if check.state == state.value]


def check_lines(checks: Sequence[Check], unchecked: Sequence[str] = NEVER_CHECKED) -> list[str]:
    """Say what held and what was not checked. `unchecked` is what the dry run left out besides the invariants."""
    left = [*(f"whether {claim}" for claim in claims(checks, State.NOT_CHECKED)), *unchecked]
    lists = {"Held": claims(checks, State.HELD), "Not checked": left}
    return [f"{label}: {'; '.join(items)}." for label, items in lists.items() if items]


def show_checks(printer: Printer, checks: Sequence[Check], unchecked: Sequence[str] = NEVER_CHECKED) -> None:
    for line in check_lines(checks, unchecked):
        printer.prose(line, style="dim")
