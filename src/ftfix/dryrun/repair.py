"""`ftfix dry-run`: running a script on a tiny model, and repairing it until it trains."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ftfix.analysis.parsers import config_entries
from ftfix.diagnose.inputs import open_script
from ftfix.diagnose.script import Script
from ftfix.diagnose.unexplained import unexplained
from ftfix.dryrun.commands import report_command
from ftfix.dryrun.endings import as_named, ending_of, outcome_of
from ftfix.dryrun.fitting import add_estimate
from ftfix.dryrun.guard import keeps_the_task
from ftfix.dryrun.postponed import moves_no_import, were_in_vain
from ftfix.dryrun.proposers import FailureFixes, Migrations, SilentFaultFixes
from ftfix.dryrun.rounds import Round, rounds
from ftfix.dryrun.running import Ran, RememberingRunner, ScriptRunner, fault_of, new_runner, run_script
from ftfix.dryrun.running import findings_of as findings_of
from ftfix.errors import InputError
from ftfix.findings import Finding
from ftfix.guest.protocol.codes import Substituted, Substitution
from ftfix.guest.stand_ins.local_datasets import BUILDERS
from ftfix.options import Options, RunOptions
from ftfix.repair.engine import Proposer
from ftfix.repair.policy import Policy
from ftfix.repair.saving import save
from ftfix.report.checks import checks_of
from ftfix.report.dry_run_words import substitution_text
from ftfix.results import Results, Run
from ftfix.source.frameworks import cannot_start, framework_of_config
from ftfix.source.opennmt import is_other_yaml, is_yaml
from ftfix.source.workspace import Workspace
from ftfix.versions.resolve import NEWEST, Environment, release

log = logging.getLogger("ftfix")


def dry_run(path: Path, run: RunOptions, options: Options, workspace: Workspace) -> Results:
    results, patched = dry_run_script(open_to_run(path, run, options.environment, workspace), run, options)
    report_command(results, patched)
    save(patched.workspace, options, results)
    return results


def open_to_run(path: Path, run: RunOptions, environment: Environment, workspace: Workspace) -> Script:
    if is_other_yaml(path):
        if framework := framework_of_config([entry.name for entry in config_entries(path, workspace)]):
            raise InputError(cannot_start(framework))
        instead = f"ftfix dry-run SCRIPT -- ARGS, or for a trl recipe: ftfix dry-run -- trl sft --config {path}"
        raise InputError(f"{path}: a config, not a script; name the script that reads it: {instead}")
    if is_yaml(path):
        raise InputError(f"{path}: a config, not a script; to check it, run: ftfix lint {path}")
    if path.suffix.lower() in (*BUILDERS, ".tsv", ".toml"):
        raise InputError(f"{path}: data or a config, not a script; name the script that reads it")
    return open_script(path, workspace, environment, arguments=run.arguments, launch=run.launch)


def dry_run_script(
    script: Script, run: RunOptions, options: Options, shared: ScriptRunner | None = None
) -> tuple[Results, Script]:
    """Repair the script, with a runner of its own unless one is shared. Nothing is written."""
    # A notebook's `pip install` lines are skipped, so the libraries that run decide, and not those that it pins.
    asked, running = script.versions, options.environment.versions({}, script.path)
    with nullcontext(shared) if shared else new_runner(options.environment, run, script.workspace.root) as started:
        runner = started if isinstance(started, RememberingRunner) else RememberingRunner(started)
        script = replace(script, versions=running)
        results, patched = repair(script, runner, options)
        if run.card and options.patches:
            patched = add_estimate(results, patched, runner, run, options)
        elif run.card:  # the report is about the files as they are, without the patches that were only tried
            add_estimate(results, run_script(script, runner).script, runner, run, options)
    if results.run:
        others = [name for name in NEWEST if release(asked[name]) < release(running[name])]
        details = [{"package": name, "running": str(running[name]), "asked": str(asked[name])} for name in others]
        results.run = _with_substitutions(
            results.run, [Substitution(Substituted.OTHER_RELEASE, each) for each in details]
        )
    return results, patched


def repair(
    script: Script, runner: ScriptRunner, options: Options, *, fresh_proof: bool = True
) -> tuple[Results, Script]:
    """Report what the runs showed, and give the script with the patches that were kept. Nothing is written."""
    # Patches that are only reported change no file, so the loop may go on past an unsafe one.
    policy = replace(Policy.of(script, options), unsafe=options.unsafe or not options.patches, tests_unsafe=True)
    if not isinstance(runner, RememberingRunner):
        runner = RememberingRunner(runner)
    proposers: list[Proposer[Ran]] = [Migrations(policy), FailureFixes(policy, not options.unsafe, runner)]
    proposers.append(SilentFaultFixes(policy, measured_only=not options.patches))
    history = list(rounds(script, runner, policy, proposers, [keeps_the_task]))
    if not history[-1].tried and runner.overturns(history[-1].run):
        history = list(rounds(script, runner, policy, proposers, [keeps_the_task]))
    if were_in_vain(history):
        history = list(rounds(script, runner, policy, proposers, [keeps_the_task, moves_no_import]))
    first, last = history[0], history[-1]
    results = Results([], versions=script.versions_used, problems=list(script.facts.problems))
    if options.patches:
        if last.earlier and last.run.attempt.passed and fresh_proof:
            last = _proven_afresh(last, runner)
        results.applied = list(last.earlier)
        attempts = [last.run.attempt]
    else:
        results.findings = _at_first_sight(last.earlier, first.run)
        attempts = [turn.run.attempt for turn in history]
    results.findings += policy.shown(_what_remains(last))
    if first.run.attempt.passed and not options.patches:  # the trial patches have moved the lines
        trials = {each._key: each.trial for each in last.earlier}
        as_written = policy.shown(_what_remains(Round(first.run)))
        results.findings = [each._tried(trials.get(each._key, each.trial)) for each in as_written]
    results.findings = [replace(each, location=as_named(each.location, script.path)) for each in results.findings]
    obstacle = attempts[0].obstacle
    run = Run(*outcome_of(attempts[0]), substitutions=(), obstacle=obstacle.code.value if obstacle else None)
    results.run = _with_substitutions(run, [made for attempt in attempts for made in attempt.substitutions])
    results.plan = attempts[0].observed.plan
    unwritten = bool(last.earlier) and not (options.patches or first.run.attempt.passed)
    causes = [last.tried] if last.tried else last.run.causes
    results.ending = ending_of(last.run, policy.shown(causes), unwritten_fixes=unwritten)
    with_fixes = results.ending.outcome if unwritten else None
    results.checks = checks_of(attempts[0].observed.measurements, ended=attempts[0].passed, with_fixes=with_fixes)
    ending = last.run.attempt
    if ending.traceback and not (last.run.causes or last.tried or ending.obstacle):
        unknown = unexplained(ending.failure, ending.observed)
        results.unexplained = replace(unknown, location=as_named(unknown.location, script.path))
    elif last.run.causes and not policy.shown(last.run.causes):
        log.warning("the error's cause is %s, which your settings or a comment ignore", last.run.causes[0].rule)
    return results, last.run.script


def _with_substitutions(run: Run, first: list[Substitution]) -> Run:
    codes = {substitution_text(made): made.code.value for made in first}
    codes.update(zip(run.substitutions, run.substitution_codes, strict=True))
    return replace(run, substitutions=tuple(codes), substitution_codes=tuple(codes.values()))


def _proven_afresh(last: Round, runner: ScriptRunner) -> Round:
    """Run once more. Forked attempts share imports, tiny models and downloads, and the pass must not rely on them."""
    log.info("running the patched script once more, in a new process")
    return Round(run_script(last.run.script, runner, fresh=True), last.earlier)


def _what_remains(last: Round) -> list[Finding]:
    met = [last.tried] if last.tried else [cause._tried(last.verdict_on(cause)) for cause in last.run.causes]
    keys = {finding._key for finding in met}
    unmet = [finding for finding in last.run.findings if finding._key not in keys]
    if last.run.attempt.passed and not fault_of(last.run.attempt):
        unmet = [each._tried(last.verdict_on(each)) if each._expects_a_crash else each for each in unmet]
    return met + unmet


def _at_first_sight(causes: Sequence[Finding], first: Ran) -> list[Finding]:
    """Give each the place and the patch that fit the file on disk, where reading that shows the same cause."""
    unmatched, found = list(first.findings), []
    for cause in causes:
        seen = next((finding for finding in unmatched if finding._key == cause._key), None)
        if seen:
            unmatched.remove(seen)
        found.append(replace(cause, location=seen.location, fix=seen.fix) if seen else cause)
    return found
