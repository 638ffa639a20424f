"""A patch after which another error comes: is it kept, and what does the report advise?"""

import json
import os
import re
from dataclasses import replace

import pytest
from recorded_runs import CRASH, FAULT, FIXED, PASSED, RecordedRunner, crashing, recorded
from support import environment_of, write
from typer.testing import CliRunner

import ftfix
from ftfix.cli.app import app
from ftfix.diagnose.inputs import open_script
from ftfix.dryrun.attempt import Attempt
from ftfix.dryrun.comparing import got_further, raised_by_patch
from ftfix.dryrun.proposers import FailureFixes
from ftfix.dryrun.repair import repair
from ftfix.dryrun.rounds import rounds
from ftfix.dryrun.running import Ran, run_script
from ftfix.findings import Edit, Fix
from ftfix.guest.protocol.codes import Blocked, Obstacle, Substituted, Substitution
from ftfix.options import Options
from ftfix.repair.policy import Policy
from ftfix.source.workspace import Workspace

LINES = "first()\nsecond()\nthird()\n"
OLD = """\
from transformers import AdamW, TrainingArguments
from transformers.modeling_bert import BertModel
TrainingArguments("out", evaluation_strategy="no")
AdamW(BertModel.from_pretrained("bert").parameters())
"""


def script_of(code):
    return open_script(write("train.py", code), Workspace(), environment_of("current"), arguments=())


def stopped(line, error="KeyError: 'a'", inside=(), **more):
    frames = [(os.path.abspath("train.py"), line, "<module>"), *(("/site-packages/trl/a.py", *each) for each in inside)]
    text = "".join(f'  File "{path}", line {number}, in {name}\n    code\n' for path, number, name in frames)
    return Attempt(traceback=f"Traceback (most recent call last):\n{text}{error}\n", **more)


def patched(script, start, text, end=None):
    return script.patched(Fix("unsafe", "", "", (Edit(script.path, None, start, end or start, text),)))


@pytest.mark.parametrize(
    ("inside_before", "line", "inside_after", "further"),
    [
        ((), 4, (), True),
        ((), 3, (), False),  # the same line, one lower in the file
        ((), 2, (), False),
        ((), 3, [(5, "train")], True),
        ([(5, "train")], 3, [(9, "train")], True),
        ([(5, "train")], 3, [(9, "other")], False),
    ],
)
def test_further_is_judged_on_the_lines_before_the_patch(inside_before, line, inside_after, further):
    script = script_of(LINES)
    before = Ran(script, stopped(2, inside=inside_before))
    assert got_further(before, Ran(patched(script, 0, "import os\n"), stopped(line, inside=inside_after))) == further


def test_an_error_from_an_added_line_or_class_is_the_patchs():
    script = script_of(LINES)
    before, added, changed = Ran(script, stopped(2)), patched(script, 8, "new()\n"), patched(script, 6, "Collator")
    assert raised_by_patch(before, Ran(added, stopped(2)))
    assert not raised_by_patch(before, Ran(added, stopped(4)))
    assert raised_by_patch(before, Ran(changed, stopped(3, involved=("Collator", "__call__"))))
    assert not raised_by_patch(before, Ran(changed, stopped(3, involved=("Trainer", "__call__"))))


def test_an_error_about_a_name_that_the_patch_put_in_the_line_is_the_patchs():
    script = script_of(LINES)
    before, changed = Ran(script, stopped(2)), patched(script, 14, ".inner")
    assert raised_by_patch(before, Ran(changed, stopped(2, "AttributeError: no attribute 'inner'", progress=5)))
    assert not raised_by_patch(before, Ran(changed, stopped(2, "AttributeError: no attribute 'second'", progress=5)))


def test_an_added_line_is_not_blamed_for_the_old_code_that_it_calls():
    script = script_of("def old():\n    first()\nsecond()\n")
    added, path = patched(script, 23, "old()\n"), os.path.abspath("train.py")
    frames = f'  File "{path}", line 3, in <module>\n    old()\n  File "{path}", line 2, in old\n    first()\n'
    after = Attempt(traceback=f"Traceback (most recent call last):\n{frames}KeyError: 'b'\n", progress=2)
    assert not raised_by_patch(Ran(script, stopped(3, progress=1)), Ran(added, after))
    assert raised_by_patch(Ran(script, stopped(3, progress=2)), Ran(added, after))


def test_a_module_that_only_the_run_leads_to_is_patched():
    module = write("models/tagger.py", "import numpy as np\n\n\ndef worst():\n    return np.Inf\n")
    script = script_of('import importlib, sys\nimportlib.import_module(f"models.{sys.stdin.read()}").worst()\n')
    frame = f'  File "{os.path.abspath(module)}", line 5, in worst\n    return np.Inf\n'
    error = "AttributeError: `np.Inf` was removed in the NumPy 2.0 release. Use `np.inf` instead."
    attempt = Attempt(traceback=f"Traceback (most recent call last):\n{frame}{error}\n")
    (cause,) = run_script(script, RecordedRunner(lambda code: attempt)).causes
    assert "+    return np.inf" in cause.fix.diff


def test_the_guards_judge_every_patch_and_a_migration_too():
    def kept(code, answer):
        script, runner = script_of(code), RecordedRunner(answer)
        policy = replace(Policy.of(script, Options()), unsafe=True)
        *_, last = rounds(script, runner, policy, [FailureFixes(policy)], [lambda *_: ["less is trained"]])
        return len(last.earlier)

    old = "from transformers import AdamW\nAdamW([])\n"
    failure = stopped(1, "ImportError: cannot import name 'AdamW' from 'transformers'")
    assert kept(old, lambda code: failure if code == old else PASSED) == 0
    assert kept(CRASH, crashing) == 0


def test_certain_migrations_go_in_together_and_stay_before_an_unknown_error():
    first = "ImportError: cannot import name 'AdamW' from 'transformers'"
    runner = RecordedRunner(lambda code: stopped(1, first) if code == OLD else stopped(code.count("\n")))
    results, _ = repair(script_of(OLD), runner, Options(environment_of("current"), apply=True))
    assert [(each._subject, each.trial and each.trial.verdict) for each in results.applied] == [
        ("AdamW", "cured"),
        ("modeling_bert", None),
        ("evaluation_strategy", None),
    ]
    assert (len(runner.codes), results.unexplained.error) == (2, "KeyError: 'a'")


def test_certain_migrations_wait_for_the_guessed_one_that_stops_the_run():
    old = "from transformers import MT5Tokenizer\nfrom transformers import AdamW\nAdamW(MT5Tokenizer)\n"

    def answer(code):
        lines = enumerate(code.splitlines(), 1)
        for number, name in ((n, line.split()[-1]) for n, line in lines if line.startswith("from transformers")):
            if name in ("MT5Tokenizer", "AdamW"):
                return stopped(number, f"ImportError: cannot import name '{name}' from 'transformers'")
        return PASSED

    runner = RecordedRunner(answer)
    results, _ = repair(script_of(old), runner, Options(environment_of("current"), apply=True, unsafe=True))
    assert results.run.outcome == "passed"
    assert not any("MT5Tokenizer" in code and "torch.optim" in code for code in runner.codes)


GUESSED = """\
from transformers import MT5Tokenizer, TrainingArguments
TrainingArguments(MT5Tokenizer, logging_dir="logs", evaluation_strategy="no")
"""
NO_MT5 = "ImportError: cannot import name 'MT5Tokenizer' from 'transformers'"


def test_the_migrations_that_a_script_needs_share_a_run():
    runner = RecordedRunner(lambda code: stopped(1, NO_MT5) if "MT5" in code else PASSED)
    repair(script_of(GUESSED), runner, Options(environment_of("current")))
    assert runner.codes[1].endswith('TrainingArguments(T5Tokenizer, eval_strategy="no")\n')


def test_migrations_that_fail_together_go_in_one_at_a_time():
    def answer(code):
        return stopped(1, NO_MT5) if "MT5" in code or "logging_dir" not in code else PASSED

    options = Options(environment_of("current"), apply=True, unsafe=True)
    results, _ = repair(script_of(GUESSED), RecordedRunner(answer), options)
    assert (results.run.outcome, results.applied[0]._subject) == ("passed", "MT5Tokenizer")


def test_fixes_that_changed_nothing_together_are_not_run_again_alone():
    old = "from transformers import TrainingArguments\nTrainingArguments(no_cuda=True, evaluation_strategy='no')\n"
    runner = RecordedRunner(lambda code: stopped(1))
    repair(script_of(old), runner, Options(environment_of("current")))
    assert len(set(runner.codes)) == 2


def test_the_names_of_one_lost_module_move_together():
    old = "from transformers.modeling_bert import BertPooler, BertSelfAttention\nprint(BertPooler, BertSelfAttention)\n"
    failure = stopped(1, "ModuleNotFoundError: No module named 'transformers.modeling_bert'")
    runner = RecordedRunner(lambda code: failure if "transformers.modeling_bert" in code else PASSED)
    results, _ = repair(script_of(old), runner, Options(environment_of("current"), apply=True, unsafe=True))
    assert results.run.outcome == "passed"


def test_a_migration_that_lint_cannot_prove_goes_before_a_guess():
    old = 'from transformers import AutoTokenizer\nAutoTokenizer.from_pretrained("t")("a", pad_to_max_length=True)\n'
    state = Ran(script_of(old), stopped(2))
    (cause,) = Ran(script_of(CRASH), recorded(FAULT)).causes
    write("train.py", old)
    guess = Fix("unsafe", "guess", "", (Edit(state.script.path, None, 0, 0, "# guess\n"),))
    vars(state)["causes"] = [replace(cause, fix=guess, _other_fixes=())]
    first, second = FailureFixes(Policy(unsafe=True))(state, [])
    assert (first.findings[0]._subject, first.findings[0].severity) == ("pad_to_max_length", "warning")
    assert second.fixes[0] is guess


def test_a_trainer_that_a_star_brought_is_migrated():
    old = "from transformers.trainer import *\nclass Own(Trainer):\n    pass\nOwn(model, tokenizer=tokenizer).train()\n"
    assert any(each.fix and "processing_class=tokenizer" in each.fix.diff for each in script_of(old).lint())


def test_the_patch_that_gets_furthest_is_offered_first():
    state = Ran(script_of(CRASH), recorded(FAULT))
    guesses = [Fix("unsafe", name, "", (Edit(state.script.path, None, 0, 0, f"# {name}\n"),)) for name in "abc"]
    vars(state)["causes"] = [replace(state.causes[0], fix=guesses[0], _other_fixes=tuple(guesses[1:]))]
    runner = RecordedRunner(lambda code: recorded(FAULT, progress={"a": 4, "b": 6, "c": 5}[code[2]]))
    offered = FailureFixes(Policy(unsafe=True), runner=runner)(state, [])
    assert [patch.fixes[0].diff for patch in offered][:3] == ["b", "c", "a"]


def test_the_old_names_of_one_error_are_not_raced():
    state = Ran(script_of(OLD), stopped(1))
    vars(state)["causes"] = [each for each in state.script.lint() if each.rule == "removed-import"]
    runner = RecordedRunner(lambda code: stopped(1))
    offered = list(FailureFixes(Policy(unsafe=True), runner=runner)(state, []))
    assert (len(state.causes), runner.codes) == (2, [])
    assert [patch.findings[0] for patch in offered[:2]] == state.causes


LOST = """\
from transformers import SquadDataset
from transformers import SquadDataTrainingArguments
def main():
    print(SquadDataTrainingArguments)
def unused():
    SquadDataset()
"""


def stops_at_a_lost_import(code):
    """Act as Python does, for a script that calls `main` and never `unused`, if it calls anything."""
    reached = code.partition("def unused" if code.endswith("\nmain()\n") else "def main")[0]
    for number, line in enumerate(reached.splitlines(), 1):
        if name := re.search(r"from transformers import (\w+)", line):
            attempt = stopped(number, f"ImportError: cannot import name '{name[1]}' from 'transformers'")
            return replace(attempt, traceback=attempt.traceback.replace("    code", f"    {line.strip()}"))
    return PASSED


@pytest.mark.parametrize("is_needed", [False, True])
def test_a_lost_import_is_moved_only_if_the_script_then_does_without(is_needed):
    script = script_of(LOST + "main()\n" * is_needed)
    results, after = repair(script, RecordedRunner(stops_at_a_lost_import), Options(apply=True, unsafe=True))
    assert len(results.applied) == (0 if is_needed else 2)
    assert bool(list(after.workspace.changes(since=script.workspace))) != is_needed
    if is_needed:
        assert "return_offsets_mapping" in results.findings[0].advice
        assert 'pip install "transformers<5.20"' in results.findings[0].advice


def report(monkeypatch, code, answer, *flags):
    monkeypatch.setattr("ftfix.dryrun.running.Runner", lambda *_, **__: RecordedRunner(answer))
    done = CliRunner().invoke(app, ["dry-run", str(write("train.py", code)), *flags], catch_exceptions=False)
    return done.exit_code, " ".join(done.stdout.split())


def test_the_last_lines_lead_from_a_failure_to_the_real_run(monkeypatch):
    _, text = report(monkeypatch, CRASH, crashing)
    assert "With fixes The script passes" in text
    assert "--apply" in text.partition("Next")[2]
    code, text = report(monkeypatch, CRASH, crashing, "--apply", "--unsafe")
    assert (code, "`ftfix undo`" in text, text.endswith("Start the real run.")) == (0, True, True)


def test_each_line_says_which_run_it_is_about(monkeypatch):
    code, text = report(monkeypatch, CRASH, crashing)
    assert code == 1
    assert "Dry run: failed as the script is now; passed with the fixes above Without the fixes: RuntimeError" in text
    data = json.loads(report(monkeypatch, CRASH, crashing, "--format", "json")[1])
    assert (data["outcome"], data["last_run"]["outcome"]) == ("failed", "passed")
    assert all("without the fixes" in each["detail"] and "it passes" in each["detail"] for each in data["checks"])
    assert "with the fixes: passed" in repr(ftfix.dry_run("train.py"))
    _, text = report(monkeypatch, CRASH, crashing, "--apply", "--unsafe")
    assert "Dry run: passed after the fixes were written" in text


def test_a_single_run_is_not_told_from_another(monkeypatch):
    for flags in ((), ("--format", "json")):
        assert "the fixes" not in report(monkeypatch, LINES, lambda code: stopped(2), *flags)[1]


def test_an_unknown_error_shows_the_last_output_and_a_flag_shows_all(monkeypatch):
    output = "".join(f"line {number}\n" for number in range(30)) + f"10%\r100% hf_{'a1B' * 12}\n"
    _, short = report(monkeypatch, LINES, lambda code: stopped(2, output=output))
    _, whole = report(monkeypatch, LINES, lambda code: stopped(2, output=output), "--log")
    assert ("line 29" in short, "line 3 " in short, "10% " in short, "line 3 " in whole) == (True, False, False, True)
    assert "a1B" not in short + whole
    assert "--log" not in whole


def test_the_substitutions_of_every_run_take_one_line_unless_all_are_asked_for(monkeypatch):
    usual = (Substituted.FEW_STEPS, Substituted.EXTREME_ROWS, Substituted.CPU_FOR_GPU)
    passed = replace(PASSED, substitutions=tuple(map(Substitution, usual)))
    assert "Ran with a few steps on the CPU Next" in report(monkeypatch, LINES, lambda code: passed)[1]
    assert "the CPU for the GPU" in report(monkeypatch, LINES, lambda code: passed, "--log")[1]


def test_ci_can_accept_an_inconclusive_run_and_never_a_failed_one(monkeypatch):
    blocked, works = replace(PASSED, obstacle=Obstacle(Blocked.MEMORY_LIMIT)), CRASH.replace("seen.append(loss)", FIXED)
    assert report(monkeypatch, works, lambda code: blocked)[0] == 1
    assert report(monkeypatch, works, lambda code: blocked, "--allow-inconclusive")[0] == 0
    assert report(monkeypatch, LINES, lambda code: stopped(2), "--allow-inconclusive")[0] == 1
