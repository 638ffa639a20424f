"""A cause is not `likely` where another gives the same words, or where the author asks about something else."""

import pytest
from support import write

from ftfix import commands, explain
from ftfix.options import Options

SITE = "/env/lib/python3.11/site-packages"
MISMATCH = (
    "RuntimeError: Error(s) in loading state_dict for Model:\n\tsize mismatch for {}: copying a param with shape "
    "torch.Size([50, 16]) from checkpoint, the shape in current model is torch.Size([{{}}])."
)
DDP = (
    "ValueError: DistributedDataParallel device_ids and output_device arguments only work with single-device/"
    "multiple-device GPU modules or CPU modules, but got device_ids [0], output_device 0, and module parameters {{{}}}."
)
NEW_HEAD = (
    "Some weights of BertForSequenceClassification were not initialized from the model checkpoint at {} and are newly "
    "initialized: ['classifier.bias', 'classifier.weight']"
)
NO_PAD = "ValueError: Asking to pad but the tokenizer does not have a padding token."
CACHE_NOTICE = "`use_cache=True` is incompatible with gradient checkpointing. Setting `use_cache=False`."


def causes(text, **options):
    return [(each.rule, each.confidence) for each in explain(text, **options)]


@pytest.mark.parametrize(
    ("form", "own", "rule", "other", "rival"),
    [
        (MISMATCH.format("classifier.weight"), "3, 16", "head-size-mismatch", "50, 32", "saved-weight-has-other-shape"),
        (
            MISMATCH.format("base_model.model.lm_head.weight"),
            "48, 16",
            "adapter-vocabulary-mismatch",
            "50, 32",
            "saved-weight-has-other-shape",
        ),
        (
            "UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported operand {}",
            "149",
            "pickled-objects-refused",
            "118",
            "weights-file-corrupt",
        ),
        (
            DDP,
            "device(type='cuda', index=0), device(type='cuda', index=1)",
            "device-map-under-launcher",
            "device(type='cpu')",
            "tensors-on-cpu-and-gpu",
        ),
        (
            "ImportError: FlashAttention2 has been toggled on, but it cannot be used due to the following error: {}",
            "the package for FlashAttention2 doesn't seem to be installed.",
            "flash-attention-missing",
            "FlashAttention2 is not available on CPU.",
            "gpu-not-visible",
        ),
        (
            "ValueError: Unable to create tensor. Perhaps your features (`{}` in this case) have excessive nesting",
            "text",
            "unused-columns-kept",
            "decoder_input_ids",
            "ragged-inputs",
        ),
        (
            "OSError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '{}'.",
            "/runs/best/model",
            "local-path-missing",
            "https://huggingface.co/google-bert/bert-base-uncased",
            "unknown-model-name",
        ),
        (
            "ValueError: The following `model_kwargs` are not used by the model: ['{}']",
            "max_tokens",
            "generate-argument-unknown",
            "encoder_outputs",
            "model-code-for-other-version",
        ),
        (
            "ImportError: cannot import name 'patch' from {}",
            "'unsloth_zoo.utils'",
            "unsloth-version-clash",
            "'unsloth' (unknown location)",
            "package-shadowed",
        ),
        (
            "Some weights of the model checkpoint at out were not used when initializing BertModel: ['{}']",
            "cls.predictions.bias",
            "new-head-notice",
            "encoder.layer.0.attention.self.query.lora_A.default.weight",
            "backbone-not-loaded",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_a_detail_of_the_message_chooses_between_rivals(form, own, rule, other, rival):
    assert causes(form.format(own))[0] == (rule, "likely")
    found = causes(form.format(other))
    assert found[0][0] == rival
    assert (rule, "likely") not in found


def test_a_new_head_is_not_surely_expected_from_a_training_run():
    assert causes(NEW_HEAD.format("bert-base-uncased")) == [("new-head-notice", "likely")]
    assert causes(NEW_HEAD.format("out/checkpoint-500")) == [("new-head-notice", "possible")]


@pytest.mark.parametrize(
    ("error", "package", "rule"),
    [
        (
            "TypeError: ViTModel.forward() got an unexpected keyword argument 'input_ids'",
            "peft",
            "peft-wrong-task-type",
        ),
        ("AttributeError: module 'torch' has no attribute 'xpu'", "transformers", "torch-transformers-clash"),
    ],
)
def test_a_package_is_blamed_only_if_it_is_in_the_frames(error, package, rule):
    traceback = f'Traceback (most recent call last):\n  File "{SITE}/{{}}/a.py", line 5, in run\n    go()\n{error}'
    assert causes(traceback.format(package))[0] == (rule, "likely")
    assert rule not in dict(causes(traceback.format("timm")))


def test_an_error_that_the_text_calls_solved_comes_after_the_problem_that_is_left():
    found = causes(f'I fixed "{NO_PAD}" with a pad token. Now the model never stops generating.')
    assert found[0][0].startswith("eos-")
    assert found[-1] == ("tokenizer-without-pad-token", "possible")


@pytest.mark.parametrize(
    "text",
    [
        f"I fixed my imports, and now I get {NO_PAD}",
        f'I got "{NO_PAD}" I solved the download, but now it is still there.',
    ],
)
def test_an_error_that_is_not_the_solved_one_stays_likely(text):
    assert causes(text) == [("tokenizer-without-pad-token", "likely")]


def test_a_harmless_notice_is_no_sure_answer_to_a_complaint():
    assert causes(f"What does this mean?\n{CACHE_NOTICE}") == [("cache-with-checkpointing-notice", "likely")]
    assert causes(f"My script exits after this:\n{CACHE_NOTICE}") == [("cache-with-checkpointing-notice", "possible")]


def test_a_models_forward_is_no_override_of_trainer():
    script = write("train.py", "import torch\nclass Net(torch.nn.Module):\n    def forward(self, x, labels): ...\n")
    traceback = (
        "Traceback (most recent call last):\n"
        f'  File "{SITE}/transformers/trainer.py", line 5, in compute_loss\n    outputs = model(**inputs)\n'
        f'  File "{SITE}/torch/nn/modules/module.py", line 5, in _call_impl\n    return forward_call(*args, **kwargs)\n'
        "TypeError: Net.forward() missing 1 required positional argument: 'labels'"
    )
    assert list(dict(causes(traceback, script=script))) == ["no-labels"]


def test_a_rule_that_has_looked_a_name_up_is_not_related():
    results = commands.explain("AttributeError: 'BertTokenizer' object has no attribute 'to'", None, Options())
    assert "removed-attribute" not in [each.rule for each in results.unexplained.related]


def test_a_launchers_report_alone_says_where_the_error_is():
    results = commands.explain("torch.distributed.elastic.multiprocessing.errors.ChildFailedError:", None, Options())
    assert (results.findings, results.unexplained._reading.rule) == ([], "launcher-hides-error")


BCE = "import torch\nscores = torch.sigmoid(head(rows))\nloss = torch.nn.BCELoss()(scores, labels)\n"
OWN_LEN = "from transformers import Trainer, TrainingArguments\nTrainer(args=TrainingArguments('o', max_steps=9))\n"
LOADS = "from transformers import AutoModelForCausalLM\nmodel = AutoModelForCausalLM.from_pretrained('gpt2'{})\n"


@pytest.mark.parametrize(
    ("code", "error", "rule", "confidence"),
    [
        # After a sigmoid, a NaN is what lies outside 0 to 1.
        (BCE, "RuntimeError: all elements of input should be between 0 and 1", "logits-given-to-bce-loss", "possible"),
        (OWN_LEN, "TypeError: object of type 'IterableDataset' has no len()", "stream-without-max-steps", "possible"),
        (OWN_LEN, "ValueError: train_dataset does not implement __len__", "stream-without-max-steps", "likely"),
        (
            LOADS.format(", return_dict=False"),
            "AttributeError: 'tuple' object has no attribute 'loss'",
            "output-is-a-tuple",
            "likely",
        ),
    ],
)
def test_a_place_for_a_patch_does_not_make_its_cause_likely(code, error, rule, confidence):
    found = explain(error, script=write("train.py", code))[0]
    assert (found.rule, found.confidence, found.fix is not None) == (rule, confidence, True)
