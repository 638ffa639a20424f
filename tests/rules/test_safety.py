"""A safe fix never changes a working script, whatever a rule claims."""

import json
import shutil
from dataclasses import replace
from types import ModuleType

import pytest
from support import CORPUS, environment_of, lint, write
from typer.testing import CliRunner

from ftfix.cli.app import app
from ftfix.diagnose.inputs import open_script
from ftfix.diagnose.safety import vet
from ftfix.knowledge.case import Certainty, Hit, Safe
from ftfix.knowledge.catalog import Rule, all_rules
from ftfix.knowledge.hooks import find_hook
from ftfix.source.workspace import Workspace

ERROR, WARNING = all_rules()["no-labels"], all_rules()["warmup-ignored"]
CRASH = Hit(safe_because=Safe.CRASHES)
SUSPICION = replace(CRASH, certainty=Certainty.SUSPECTED)


@pytest.mark.parametrize("script", sorted(CORPUS.glob("working/*.py")), ids=lambda path: path.name)
def test_a_working_script_gets_no_safe_fix_and_no_error(script):
    path = write("train.py", "")
    shutil.copy(script, path)
    results = lint(path, apply=True)
    assert path.read_bytes() == script.read_bytes()
    assert [finding.rule for finding in results.findings if finding.severity == "error"] == []


@pytest.mark.parametrize(
    ("rule", "hits", "raised", "safe"),
    [
        (ERROR, [CRASH], False, True),
        (ERROR, [Hit()], False, False),
        (ERROR, [replace(CRASH, assumes="it is so")], False, False),
        (ERROR, [replace(CRASH, raises=False)], False, False),
        (WARNING, [CRASH], False, False),
        (WARNING, [Hit(safe_because=Safe.IGNORED)], False, True),
        (ERROR, [SUSPICION], False, False),
        (ERROR, [SUSPICION], True, True),
        (ERROR, [SUSPICION, SUSPICION], True, False),
    ],
)
def test_a_fix_is_safe_only_with_a_reason_that_holds(rule, hits, raised, safe):
    assert (vet(rule, hits, raised=raised)[0].assumes == "") is safe


@pytest.mark.parametrize(
    ("head", "verdict"),
    [("if True:", ("error", "safe")), ("if peft.__version__ < sys.argv[1]:", ("note", "unsafe"))],
)
def test_guarded_code_gets_no_error_and_no_safe_fix(head, verdict):
    code = f"import sys, peft\n{head}\n    config = peft.LoraConfig(task_type='causal_lm')\n"
    [finding] = lint(write("train.py", code)).findings
    assert (finding.severity, finding.fix.safety) == verdict


@pytest.mark.parametrize(
    ("line", "reported"),
    [
        ("# p.grad.data could be logged here", True),
        ("model.weight.requires_grad_(True)", True),
        ("model.weight.grad.mul_(0.9)", False),
        ("del model.weight.grad", False),
        ("getattr(model.weight, 'grad').zero_()", False),
        ("model.weight.register_post_accumulate_grad_hook(print)", False),
        ("model.weight.register_hook(print)", False),
        ("model.register_full_backward_hook(print)", False),
        ("torch.autograd.grad(model(batch).sum(), model.weight)", False),
        ("gradient_of(model(batch).sum(), model.weight)", False),
    ],
)
def test_a_script_that_handles_gradients_is_left_to_it(line, reported):
    code = f"""
        import torch
        from torch.autograd import grad as gradient_of
        model = torch.nn.Linear(1, 1)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
        for batch in torch.rand(3, 4, 1):
            model(batch).sum().backward()
            optimizer.step()
            {line}
    """
    script = open_script(write("train.py", code), Workspace(), environment_of("current"))
    assert [finding.rule for finding in script.lint()] == (["gradients-not-cleared"] if reported else [])


@pytest.mark.parametrize("name", ["on_cod", "on_error", "check"])
def test_an_unknown_or_misplaced_hook_is_an_error(name, monkeypatch):
    module = ModuleType("check")
    setattr(module, name, print)
    monkeypatch.setattr(Rule, "module", lambda rule, file: module)
    with pytest.raises(ValueError, match="may define on_code"):
        find_hook(ERROR, "on_code")


def test_the_rules_command_gives_the_kind_of_fix():
    def shown(*arguments):
        return CliRunner().invoke(app, ["rules", *arguments]).output

    assert "Unsafe: it needs" in shown("gradients-not-cleared")
    assert "unsafe fix" in shown("zero_grad")
    assert json.loads(shown("lora-bias-invalid", "--format", "json"))["rules"][0]["fix"] == "safe"


@pytest.mark.parametrize(("text", "verdict"), [("a <x>", ("error", "safe")), ("a", ("warning", "unsafe"))])
def test_an_added_token_is_an_error_only_where_the_text_holds_it(text, verdict):
    code = f"""
        from transformers import AutoModelForCausalLM, AutoTokenizer
        tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
        tokenizer.add_tokens(["<x>"])
        model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
        model(**tokenizer("{text}", return_tensors="pt"))
    """
    [finding] = lint(write("train.py", code)).findings
    assert (finding.severity, finding.fix.safety) == verdict


@pytest.mark.parametrize(("second", "rules"), [("<x>", []), ("<y>", ["embeddings-not-resized"])])
def test_a_token_that_is_added_again_needs_no_second_resize(second, rules):
    code = f"""
        from transformers import AutoModelForCausalLM, AutoTokenizer
        tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
        model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
        tokenizer.add_tokens(["<x>"])
        model.resize_token_embeddings(len(tokenizer))
        tokenizer.add_tokens(["{second}"])
        model(**tokenizer("<x> <y>", return_tensors="pt"))
    """
    assert [finding.rule for finding in lint(write("train.py", code)).findings] == rules


@pytest.mark.parametrize(
    ("options", "truncates"),
    [("max_length=4", True), ("max_length=4, truncation=None", True), ("max_length=None", False), ("", False)],
)
def test_none_is_the_same_as_no_option_of_a_tokenizer(options, truncates):
    code = f"import transformers\ntransformers.AutoTokenizer.from_pretrained('gpt2')('a', {options})"
    [encoding] = open_script(write("train.py", code), Workspace(), environment_of("current")).facts.encodings
    assert encoding.truncates is truncates


@pytest.mark.parametrize("data", ["pandas.read_csv('dev.csv')", "torch.utils.data.DataLoader([1])"])
def test_wrong_evaluation_data_is_left_to_a_run_to_prove(data):
    code = f"""
        import pandas, torch
        from transformers import AutoModelForCausalLM, Trainer
        trainer = Trainer(AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2"), eval_dataset={data})
        trainer.evaluate()
    """
    [finding] = lint(write("train.py", code)).findings
    assert (finding.severity, finding.fix.safety) == ("warning", "unsafe")
    assert "`ftfix dry-run` can tell" in finding.evidence[-1]
