"""Correct but unusual scripts, written with the rules open in order to fool them."""

import multiprocessing
import runpy

import pytest
from support import CORPUS, lint, write

each_script = pytest.mark.parametrize("path", sorted(CORPUS.glob("working/*/*.py")), ids=lambda path: path.stem)


@each_script
def test_working_script_gets_no_error_and_no_safe_fix(path):
    results = lint(path)
    assert not results.problems
    assert [finding.rule for finding in results.findings if finding.severity == "error"] == []
    assert [finding.rule for finding in results.findings if finding.fix and finding.fix.safety == "safe"] == []


@pytest.mark.slow
@pytest.mark.stack
@each_script
def test_working_script_really_runs(path, monkeypatch):
    monkeypatch.setattr("sys.argv", [str(path)])
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["transformers.trainer", "peft", "trl.trainer.sft_trainer"])
    process = forks.Process(target=runpy.run_path, args=[str(path)], kwargs={"run_name": "__main__"})
    process.start()
    process.join()
    assert process.exitcode == 0


TOKENIZER = """
import functools, sys, torch, transformers
from transformers import AutoTokenizer, TrainingArguments
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
"""
PADS = 'tokenizer(["Prune in winter.", "Water."], padding=True)'
OLD_KEYWORD = 'TrainingArguments("out", no_cuda=True)'


@pytest.mark.parametrize(
    "code",
    [
        "torch.backends.cudnn.benchmark = True\nFAULT",
        "torch.load = functools.partial(torch.load, weights_only=False)\nFAULT",
        "transformers.models.llama.modeling_llama.LlamaAttention.forward = print\nFAULT",
        "if __name__ == '__main__':\n    FAULT",
        "for step in (1, 2):\n    if step == 1:\n        continue\n    FAULT",
    ],
)
@pytest.mark.parametrize("fault", [PADS, OLD_KEYWORD])
def test_the_same_styles_do_not_hide_a_real_fault(code, fault):
    findings = lint(write("train.py", TOKENIZER + code.replace("FAULT", fault) + "\n")).findings
    assert [finding.severity for finding in findings] == ["error"]


ROWS = 'from datasets import Dataset\nrows = Dataset.from_dict({"text": ["Prune.", "Water."]})\n'
LOADED = 'AutoTokenizer.from_pretrained("distilbert/distilgpt2")'
TRAINS = (
    'model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")\n'
    'rows = Dataset.from_dict({"input_ids": [[5, 6]], "labels": [[5, 6]]})\n'
    "transformers.Trainer(model, train_dataset=rows).train()"
)


@pytest.mark.parametrize(
    ("code", "proven", "doubtful"),
    [
        (f"{ROWS}PART.map(lambda row: {PADS})", "rows", 'Dataset.from_dict({"text": []})'),
        (f"{ROWS}PART.map(lambda row: {PADS})", "rows.select(range(1))", "rows.select(range(0))"),
        (f"{ROWS}PART.map(lambda row: {PADS})", "rows.shuffle()", "rows.filter(lambda row: not row['text'])"),
        (f"{ROWS}def f(row):\n    {OLD_KEYWORD}\nPART.map(f)", "rows", "Dataset.from_list([])"),
        (f"import os\nPART\ntokenizer = {LOADED}\n{PADS}", "os.getcwd()", "os.chdir('models')"),
        (f"PART\ntokenizer = {LOADED}\n{PADS}", "open('a.json')", "open('a.json', 'w').write(settings)"),
    ],
)
def test_a_fault_is_an_error_only_where_nothing_may_cure_it(code, proven, doubtful):
    def has_error(part):
        findings = lint(write("train.py", TOKENIZER + code.replace("PART", part) + "\n")).findings
        return any(finding.severity == "error" for finding in findings)

    assert (has_error(proven), has_error(doubtful)) == (True, False)


@pytest.mark.parametrize(
    ("script", "harmless", "fatal"),
    [
        ("blocks_are_bare_tensors", "[ids[:4], ids[4:8]]", 'datasets.Dataset.from_dict({"input_ids": [[5, 6]]})'),
        ("head_targeted_but_saved_whole", 'modules_to_save=["lm_head"]', 'modules_to_save=["ln_f"]'),
        ("label_names_beside_label_numbers", ', "label": [1, 0]', ""),
        ("loaded_adapter_leaves_biases_free", 'CAUSAL_LM", bias="all"', 'CAUSAL_LM", bias="none"'),
        ("log_override_with_logging_off", 'logging_strategy="no"', "logging_steps=1"),
        ("mixin_comes_between_in_the_order", "Recipe(Logged, Current)", "Recipe(Logged)"),
        ("old_method_in_unused_getitem", "def __getitems__", "def several"),
        ("one_row_left_after_split", "rows.train_test_split(test_size=0.5, seed=0)", '{"train": rows}'),
        ("outputs_returned_in_eval_mode", "loss if model.training else (loss, outputs)", "loss.mean()"),
        ("placeholder_folder_made_from_path", 'str(Path.cwd() / "_".join(["your", "model"]))', '"out"'),
        (
            "transform_names_old_column_in_comment",
            '# This used to tokenize batch["text"] on every read.',
            'batch["text"]',
        ),
        ("transform_reads_its_own_column", "batch = dict(batch, ", "other = dict("),
    ],
)
def test_the_fault_that_a_script_only_resembles_is_found(script, harmless, fatal):
    code = (CORPUS / "working" / "6" / f"{script}.py").read_text()
    assert harmless in code
    findings = lint(write("train.py", "import datasets\n" + code.replace(harmless, fatal))).findings
    assert sum(finding._expects_a_crash for finding in findings) == 1


@pytest.mark.parametrize(
    ("parameters", "fixes"),
    [("completions, /, **others", [None]), ("weight, /, completions", [None]), ("weight=1, /, **others", [])],
)
def test_a_reward_function_gets_nothing_by_position(parameters, fixes):
    code = (
        f"from trl import GRPOTrainer\ndef reward({parameters}):\n    return [1.0]\n"
        'GRPOTrainer("distilbert/distilgpt2", reward_funcs=reward).train()\n'
    )
    findings = lint(write("train.py", code)).findings
    assert [finding.fix for finding in findings if finding.rule == "reward-function-signature"] == fixes


@pytest.mark.parametrize(("parameters", "is_found"), [("batch, /", True), ("rows, /, batch=NAMES", False)])
def test_a_transform_gets_the_batch_as_its_first_parameter(parameters, is_found):
    transform = f'NAMES = {{"text": "a"}}\ndef encode({parameters}):\n    return tokenizer(batch["text"])\n'
    trains = TRAINS.replace(
        "transformers.Trainer(model,",
        'rows.set_transform(encode)\ntransformers.Trainer(model, TrainingArguments("out"),',
    )
    findings = lint(write("train.py", f"{TOKENIZER}{ROWS}{transform}{trains}\n")).findings
    assert ("needed-column-dropped" in [finding.rule for finding in findings]) == is_found
