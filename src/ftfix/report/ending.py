"""The end of a dry run's report: what was replaced, what was fixed, what blocks, and the one next step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ftfix.findings import Finding
from ftfix.guest.protocol.codes import Substituted
from ftfix.launch.model import is_in_command
from ftfix.options import Options
from ftfix.report.answers import next_step
from ftfix.report.text import LABEL_WIDTH, Printer, plural
from ftfix.results import Ending, Results, Run
from ftfix.scrub import redact

MAX_SUBSTITUTIONS = 4
MAX_FRAMES = 8
OUTPUT_LINES = 8
MAX_OUTPUT_LINE = 200

# What changes the meaning of a verdict is always listed.
_ALWAYS_LISTED = {
    code.value
    for code in (
        *(Substituted.SEND_REFUSED, Substituted.NO_LANDLOCK, Substituted.NO_SECCOMP, Substituted.POINT_MISSING),
        *(Substituted.OTHER_CONFIG, Substituted.OTHER_RELEASE, Substituted.TINY_MODEL, Substituted.RANDOM_MODEL),
        *(Substituted.DATASET_SAMPLED, Substituted.DATASET_SAMPLED_OF_UNKNOWN, Substituted.LOCAL_DATASET),
        *(Substituted.STEP_LIMIT, Substituted.STOPPED_AT_INPUT, Substituted.STOPPED_AT_OWN_UPLOAD),
    )
}
# Nearly every run makes these, so the short list has one line for them.
_USUAL = {
    code.value
    for code in (Substituted.FEW_STEPS, Substituted.EXTREME_ROWS, Substituted.CPU_FOR_GPU, Substituted.MIXED_PRECISION)
}


def last_output(output: str) -> list[str]:
    """Give the last lines as a terminal would show them, with each progress bar in its last state."""
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in output[-20_000:].split("\n")]
    return [redact(line)[:MAX_OUTPUT_LINE] for line in lines if line.strip()][-OUTPUT_LINES:]


def show_frames(printer: Printer, ending: Ending) -> None:
    """Show the calls that led to the failing line, which is shown already."""
    if callers := ending.frames[:-1][-MAX_FRAMES:]:
        printer.line(("Called from", "bold"))
        for where in reversed(callers):
            printer.location(where)
        printer.line()


def show_output(printer: Printer, ending: Ending, *, whole: bool) -> None:
    lines = (ending.output + ending.traceback).splitlines() if whole else last_output(ending.output)
    if lines:
        which = ", with the fixes" if ending.unwritten_fixes else ""
        printer.line((("The script's output" if whole else "The script's last output") + which, "bold"))
        printer.line(("\n".join(f"  {line}" for line in lines), "dim"))
        printer.line()


def show_ending(printer: Printer, results: Results, options: Options, *, whole: bool) -> None:
    assert results.run is not None
    assert results.ending is not None
    substitutions = results.run.substitutions if whole else _main_substitutions(results.run)
    blocker = _blocker(results, results.ending)
    lines = {
        "Ran with": "\n".join(substitutions),
        "Fixed": _fixed(results),
        "With fixes": _with_fixes(results.ending),
        "Blocked by": blocker + " This is in the run with the fixes." * bool(blocker and results.with_unwritten_fixes),
        "Next": _next_step(results, results.ending, options, whole),
    }
    printer.line()
    for label, text in lines.items():
        if label == "Next" and results.command:
            printer.line("Command".ljust(LABEL_WIDTH), redact(results.command))  # in one line, to be copied
        if text:
            printer.prose(text, style="dim" if label == "Ran with" else "", label=label.ljust(LABEL_WIDTH))


def _main_substitutions(run: Run) -> list[str]:
    """Choose a short list. Its last line counts those that are left out."""
    pairs = list(zip(run.substitution_codes, run.substitutions, strict=True))
    needed = [text for code, text in pairs if code in _ALWAYS_LISTED]
    if Substituted.FEW_STEPS.value in run.substitution_codes:
        needed.append("a few steps on the CPU")
        pairs = [(code, text) for code, text in pairs if code not in _USUAL]
    others = [text for code, text in pairs if code not in _ALWAYS_LISTED]
    room = max(0, MAX_SUBSTITUTIONS - len(needed))
    if len(others) <= room + 1:
        return needed + others
    return [*needed, *others[:room], f"{len(others) - room} smaller changes, which --log lists"]


def _fixed(results: Results) -> str:
    if not results.applied:
        return ""
    return f"{_rules(results.applied)}. `ftfix undo` takes the patch back."


def _with_fixes(ending: Ending) -> str:
    if not ending.unwritten_fixes:
        return ""
    if ending.outcome == "passed":
        return f"The script passes: {ending.summary}. That run used a copy, so your files still need the fixes."
    return f"The script gets further, and then stops: {ending.summary}"


def _blocker(results: Results, ending: Ending) -> str:
    if ending.outcome != "failed":
        return ""
    if results.unexplained:
        where = results.unexplained.location
        return f"An error with no known cause, at {where}." if where else "An error with no known cause."
    if len(ending.causes) > 1:
        return f"One of {len(ending.causes)} possible causes: {_rules(ending.causes)}."
    return "".join(f"{each.rule}, at {each.location}." if each.location else f"{each.rule}." for each in ending.causes)


def _next_step(results: Results, ending: Ending, options: Options, whole_log: bool) -> str:
    """Choose one step. It is never the command that was just run."""
    if results.asked and (step := next_step(results.asked)):
        return step
    if results.verification and not all(each.accepted for each in results.verification.changes):
        return "Take back the changes to the task that are listed below, unless you want them."
    faults = [each for each in results.findings if each.severity != "note"]
    fixable = [each for each in faults if each.fix and not (each._patch_failed or is_in_command(each))]
    untried = [each for each in fixable if not options.patches or not (options.unsafe or _is_safe(each))]
    proven = [each for each in untried if each.trial and each.trial.verdict == "cured"]
    if offered := (untried if ending.outcome == "passed" else proven):
        return _offer(offered, "Add `--unsafe`" if options.patches else "Add `--apply{}`")
    if results.command and ending.outcome == "passed":
        return "Use the corrected command above."
    unreached = [each for each in fixable if each.severity == "error" and not each.trial]
    if unreached and not ending.causes:
        return "The run did not reach all the errors. " + _offer(unreached, "Run `ftfix lint --apply{}` on the script")
    if ending.outcome == "inconclusive":
        return "Remove what stopped the run, as named above. This is no verdict on your script."
    if results.unexplained:
        more = "" if whole_log else " `--log` shows all of the script's output."
        return f"Read the error and the values above.{more}"
    if len(ending.causes) > 1:
        return "Check the possible causes above, the first one first. `ftfix rules ID` shows each in full."
    if blocking := ending.causes or faults:
        return f"Change the script as {blocking[0].rule} describes above."
    if ending.outcome == "failed":
        return "Check the labels, the loss and the weights that the optimizer is given."
    return "Start the real run."


def _offer(findings: Sequence[Finding], action: str) -> str:
    """Offer to write the fixes. `action` has a place for the flag that unsafe ones need."""
    fixes = plural(len(findings), "fix", "fixes")
    if all(map(_is_safe, findings)):
        return f"{action.format('')} to write {fixes}."
    return f"{action.format(' --unsafe')} to write {fixes}. First read above what an unsafe fix assumes."


def _is_safe(finding: Finding) -> bool:
    return finding.fix is not None and finding.fix.safety == "safe"


def _rules(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.rule for finding in findings)
    return ", ".join(rule if count == 1 else f"{rule} ({count} times)" for rule, count in counts.items())
