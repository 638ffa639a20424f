"""Reaching a cause without an exact symptom: damaged messages, problems in words, and whole classes of error."""

import json

import pytest
from support import ROOT, write

from ftfix import commands, explain
from ftfix.guest.protocol.invariants import Invariant
from ftfix.guest.protocol.observations import Observations
from ftfix.knowledge.catalog import all_rules
from ftfix.knowledge.signs import ranked_by_signs
from ftfix.options import Options
from ftfix.report.results import to_json
from ftfix.versions.lookup import Libraries, Name
from ftfix.versions.resolve import Versions

SITE = "/env/lib/python3.11/site-packages"


def raised_in(path, code, error):
    return f'Traceback (most recent call last):\n  File "{path}", line 5, in run\n    {code}\n{error}'


def said(finding):
    return " ".join([finding.title, finding.cause, finding.advice, *finding.evidence])


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("ValueError: Can only automatically infer lenghts for datasets", "lengths-cannot-be-inferred"),
        ("ValueError: Can only automatically infer lengths", "lengths-cannot-be-inferred"),
        ("Couldn't infer the same file format for all splits", "splits-of-different-formats"),
        ("keyerror : mistral", "model-type-unknown"),
        ("It never stops generating", "eos-never-appended"),
        ("the merged model is worse", "merged-into-quantized-weights"),
        ("BERT always outputs the same label", "classifier-collapses"),
        ("why doesn't my loss go down after 3 epochs?", "learning-rate-does-not-fit"),
        ("Why does my loss not decrease when I train for 10 epochs?", "learning-rate-does-not-fit"),
        (
            "The loss is stuck.\nUserWarning: the use_reentrant parameter should be passed explicitly",
            "learning-rate-does-not-fit",
        ),
        ("The model converted to GGUF is worse, and has other habits", "prompt-differs-from-training"),
        ("the classifier has an accuracy that is the same in the next epoch", "classifier-collapses"),
        ("The model keeps generating after the answer.", "eos-never-appended"),
        ("My fine-tuned NLLB translates into the wrong language", "output-language-not-set"),
        ("RuntimeError: Output 0 of Unbind is a view and is being modified inplace.", "view-edited-in-place"),
        ("微调之后模型的回答和原模型一样", "adapter-not-applied"),
        ("I train with new tokens.\nIndexError    Traceback (most recent call last)", "embeddings-not-resized"),
        ("多卡训练时卡住了", "collective-timeout"),
        ("开始训练就出现KeyError: 'mistral'", "model-type-unknown"),
        ("Training a 13B model on 2 GPUs gives OOM", "gpu-memory-activations"),
        ("My training process never finishes on several GPUs", "collective-timeout"),
        ("the training loss does not appear to converge", "learning-rate-does-not-fit"),
        ("This cell is broken:\nfrom transformers import AutoModel, AdamW", "removed-import"),
        ("run_clm.py: error: argument --block_size: expected one argument", "flag-value-refused"),
        (
            f'File "{SITE}/deepspeed/runtime/zero/stage3.py", line 5, in defragment\n'
            "    assert len(set(t.dtype for t in tensors)) == 1",
            "zero3-mixed-dtypes",
        ),
        ("I use SFTTrainer with my own file.\n\nKeyError: 'text'", "sft-no-text-column"),
        (
            "    scores = reward_func(\nTypeError: f() missing 1 required positional argument: 'gold'",
            "reward-function-signature",
        ),
    ],
)
def test_damaged_messages_and_words_reach_their_rule_as_possible(text, rule):
    best = explain(text)[0]
    assert (best.rule, best.confidence) == (rule, "possible")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("AttributeError: 'list' object has no attribute 'train_test_split'", "Dataset.from_list"),
        ("AttributeError: 'NoneType' object has no attribute 'save_pretrained'", "returns nothing"),
        ("TypeError: SFTConfig.__init__() got an unexpected keyword argument 'use_reentrant'", "checkpointing_kwargs"),
        ("TypeError: SFTConfig.__init__() got an unexpected keyword argument 'lora_alpha'", "belongs to LoraConfig"),
        ("TypeError: Trainer._save_checkpoint() got an unexpected keyword argument 'metrics'", "4.47"),
        ("ImportError: cannot import name 'SentenceTransformerTrainer' from 'sentence_transformers'", ">=3.0"),
        (f"ImportError: {SITE}/vllm/_C.abi3.so: libcudart.so.12: cannot open shared object file", "vllm was built"),
        ("ImportError: libcudart.so.11.0: cannot open shared object file: No such file", "CUDA 11.0"),
        (
            "size mismatch for enc.wpe.weight: copying a param with shape torch.Size([512, 64]) from checkpoint, "
            "the shape in current model is torch.Size([128, 64]).",
            "positions",
        ),
        (
            raised_in(f"{SITE}/trl/a.py", "raise ValueError(", "ValueError: That is odd. Please set `x` to 2."),
            'It says: "Please set `x` to 2."',
        ),
        (
            raised_in(f"{SITE}/timm/a.py", "from einops import x", "ImportError: cannot import name 'x' from 'einops'"),
            "Your timm was written for another version of einops",
        ),
        ("AttributeError: module 'torch' has no attribute 'compile'", "another version of torch"),
        ("TypeError: batch_encode_plus() got an unexpected keyword argument 'truncation'", "too old or too new"),
        ("AttributeError: 'BaichuanModel' object has no attribute 'alibi_mask'", "comes with the checkpoint"),
        ("TypeError: 'BitsAndBytesConfig' object is not iterable", "A `BitsAndBytesConfig` is used"),
        (
            raised_in(f"{SITE}/peft/a.py", "x.peft_type", "AttributeError: 'dict' object has no attribute 'peft_type'"),
            "peft got a `dict`",
        ),
        (
            raised_in(f"{SITE}/trl/a.py", "f(x)", "UnboundLocalError: cannot access local variable 'x'"),
            "This release of trl does not handle",
        ),
        ("AttributeError: 'OwnTrainer' object has no attribute 'sharded_ddp'", "another version of the library"),
        (
            raised_in(
                f"{SITE}/peft/a.py", "x = state.fast", "AttributeError: 'Int8State' object has no attribute 'fast'"
            ),
            "Your peft was written for another version of the package that defines `Int8State`",
        ),
        (
            raised_in(f"{SITE}/trl/a.py", "import tyro", "ModuleNotFoundError: No module named 'tyro'"),
            "trl needs `tyro`",
        ),
        (
            f'{SITE}/trl/a.py", line 5, in <module>\n    class A(B):\nTypeError: Too few parameters for Generic',
            "trl cannot be imported",
        ),
        (
            raised_in("/c/transformers_modules/m/modeling_m.py", "n = past[0].shape", "TypeError: 'Cache' is odd"),
            "own code was probably written for another version",
        ),
        (
            raised_in("/w/unsloth_compiled_cache/UnslothGRPOTrainer.py", "x = batch['refs']", "KeyError: 'refs'"),
            "Your Unsloth probably does not fit",
        ),
        (
            "TypeError: SentenceTransformerTrainer.compute_loss() got an unexpected keyword argument "
            "'num_items_in_batch'",
            "pip install -U sentence-transformers",
        ),
        (
            raised_in(
                f"{SITE}/mine/a.py",
                "from transformers import AdamW",
                "ImportError: cannot import name 'AdamW' from 'transformers'",
            ),
            "from torch.optim import AdamW",
        ),
    ],
)
def test_a_whole_class_of_errors_is_read(text, words):
    assert words in said(explain(text)[0])


@pytest.mark.parametrize(
    "text",
    [
        "ValueError: The truth value of a Series is ambiguous. Use a.empty, a.bool(), a.item(), a.any() or a.all().",
        "AttributeError: 'list' object has no attribute 'map'",
        "TypeError: train() missing 1 required positional argument: 'data'",
        "ImportError: libGL.so.1: cannot open shared object file: No such file or directory",
        raised_in("train.py", "raise ValueError(", "ValueError: Please pass a training dataset with --data to go on."),
        "AttributeError: 'TrainConfig' object has no attribute 'learning_rate'",
        "AttributeError: 'Trainer' object has no attribute 'val_loader'",
        "AttributeError: 'BertModel' object has no attribute 'predict_proba'",
        "AttributeError: 'SelfAttention' object has no attribute 'scale'",
        "TypeError: Object of type Tensor is not JSON serializable",
        "My training script fails.\n\nKeyError: 'title'",
        raised_in(
            f"{SITE}/transformers/a.py", "x.run_it()", "AttributeError: 'Helper' object has no attribute 'run_it'"
        ),
        raised_in("/home/me/unsloth/train.py", "x = row['title']", "KeyError: 'title'"),
        "TypeError: 'AppConfig' object is not subscriptable",
        "TypeError: load_rows() got an unexpected keyword argument 'limit'",
        "AttributeError: module 'torch' has no attribute 'tensr'. Did you mean: 'tensor'?",
        "AttributeError: 'SpamModel' object has no attribute 'encoder_layer'",
        "server.py: error: argument --port: expected one argument",
        "This cell is broken:\nfrom transformers import AutoModel",
        "网页加载很慢",
        "How do I push my tokenizer and model to the Hub after training, and is a token with write access needed?",
        "My web server never stops and the output is cut off",
        "the loss decreases and the model stops generating where it should",
    ],
)
def test_an_ordinary_bug_gets_no_cause(text):
    assert explain(text) == []


def test_shapes_are_read_without_claiming_a_cause():
    text = "RuntimeError: The size of tensor a (30522) must match the size of tensor b (7) at non-singleton dimension 2"
    report = json.loads(to_json(commands.explain(text, None, Options())))
    assert report["findings"] == []
    assert "30522 is usually the vocabulary size of BERT" in report["unexplained"]["reading"]


def test_a_general_reading_does_not_hide_live_values():
    text = raised_in(f"{SITE}/trl/a.py", "raise ValueError(", "ValueError: Please set `x` to 2.")
    results = commands.explain(text, None, Options(), observed=Observations(values=("`x` is 1.",)))
    report = json.loads(to_json(results))["unexplained"]
    assert report["values"] == ["`x` is 1."]
    assert "Please set" in report["reading"]


def test_words_name_the_check_that_decides_and_the_script_settles_them():
    assert "`whole-targets`" in said(explain("it never stops generating")[0])
    script = write("train.py", (ROOT / "rules/padding/eos_masked_by_padding/broken.py").read_text())
    best = explain("it never stops generating", script=script)[0]
    assert (best.rule, best.confidence) == ("eos-masked-by-padding", "likely")


def test_each_sign_finds_its_rule_and_each_deciding_check_exists():
    for rule in all_rules().values():
        assert rule.decided_by in ("", *(each.value for each in Invariant))
        for sign in rule.signs:
            assert rule.id in [name for name, *_ in ranked_by_signs(f"In training: {sign}")], sign


@pytest.mark.parametrize(
    "text",
    [
        "RuntimeError: stack expects each tensor to be equal size, but got [4] at entry 0 and [9] at entry 1",
        "TypeError: Accelerator.__init__() got an unexpected keyword argument 'use_seedable_sampler'",
    ],
)
def test_a_cause_is_not_likely_while_a_rival_fits_the_text(text):
    assert explain(text)[0].confidence == "possible"


def test_a_lone_match_is_likely_only_if_something_backs_it():
    def confidences(text):
        return [each.confidence for each in explain(text)]

    assert confidences("ValueError: Attempting to unscale FP16 gradients.") == ["likely"]
    assert confidences("RuntimeError: Trying to backward through the graph a second time") == ["possible"]
    ragged = "RuntimeError: each element in list of batch should be of equal size"
    assert confidences(raised_in(f"{SITE}/torch/utils/data/_utils/collate.py", "raise E(", ragged)) == ["likely"]
    assert confidences("ValueError: Target 70000 is out of bounds.") == ["possible"]


def test_the_words_around_an_error_order_its_rivals():
    error = "RuntimeError: CUDA error: device-side assert triggered"
    assert explain(error)[0].rule == "label-out-of-range"
    best = explain(f"I added two new tokens.\n{error}")[0]
    assert (best.rule, best.confidence) == ("embeddings-not-resized", "possible")
    assert "added two new tokens" in said(best)


def test_evidence_does_not_call_a_peft_model_plain():
    findings = explain("AttributeError: 'PeftModelForCausalLM' object has no attribute 'print_trainable_parameters'")
    assert "not-a-peft-model" not in [each.rule for each in findings]


def test_lint_does_not_trust_a_library_that_forwards_old_names():
    name = Name("keyword", "sentence_transformers", "SentenceTransformerTrainer", "tokenizer")
    assert Libraries(Versions()).works(name) is None


def test_a_sign_counts_for_less_if_its_words_are_far_apart():
    def score(text):
        return next(score for rule, score, _ in ranked_by_signs(text) if rule == "model-overfits")

    assert score("validation loss increases") > score("validation goes well today, loss included; my bill increases")


@pytest.mark.parametrize(
    ("text", "rival"),
    [
        ("expected input[8, 128, 3000] to have 80 channels, but got 128 channels instead", ("128", "70")),
        ("JSON parse error: Column(/text) changed from string to number in row 3", ("/text", "")),
    ],
)
def test_a_message_is_not_likely_in_the_form_that_a_rival_cause_gives(text, rival):
    assert explain(f"RuntimeError: {text}")[0].confidence == "likely"
    assert explain(f"RuntimeError: {text.replace(*rival)}")[0].confidence == "possible"


def test_a_part_of_a_sign_must_include_what_is_wrong():
    assert "collective-timeout" in [rule for rule, *_ in ranked_by_signs("training is stuck with multiple gpus")]
    assert "collective-timeout" not in [rule for rule, *_ in ranked_by_signs("training with multiple gpus")]


def test_the_clearly_nearest_rule_needs_only_most_of_a_sign():
    text = (
        "I passed new special tokens for LoRA training. Afterwards, at inference, where the model should predict a "
        "special token it only predicts some other string or prints nonsense"
    )
    best = explain(text)[0]
    assert best.rule == "new-tokens-not-trained"
    assert "nearer in wording" in said(best)


def frames_in(*places):
    return "".join(f'  File "{SITE}/{path}", line 5, in {function}\n    {code}\n' for path, function, code in places)


def refused_adapter_key(key):
    frames = frames_in(("peft/config.py", "from_pretrained", "config = config_cls(**kwargs)"))
    return f"{frames}TypeError: LoraConfig.__init__() got an unexpected keyword argument '{key}'"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (refused_adapter_key("merge_weights"), "saved by an older peft"),
        ("AttributeError: 'CrossEncoder' object has no attribute 'tokenize'", "written for a SentenceTransformer"),
        ("TypeError: Accelerator.__init__() got an unexpected keyword argument 'log_with'", "too old for `log_with`"),
        ("TypeError: on_step_end() missing 1 required positional argument: 'control'", "callback's `on_step_end`"),
        ("TypeError: decode_step() got an unexpected keyword argument 'cache_position'", "versions of transformers"),
        ("ValueError: Keyword arguments {'pad_to': 8} not recognized.", "takes no `pad_to`"),
        (
            frames_in(
                ("trl/models/modeling_base.py", "from_pretrained", "model = parent.from_pretrained(name, **kwargs)"),
                ("transformers/modeling_utils.py", "from_pretrained", "model = cls(config, **model_kwargs)"),
            )
            + "TypeError: __init__() got an unexpected keyword argument 'peft_config'",
            "trl is probably too old",
        ),
        (
            raised_in("train.py", "from timm.layers import Gone", "ImportError: cannot import name 'Gone'"),
            "another version of timm",
        ),
        (frames_in(("torch/amp/grad_scaler.py", "f", 'raise ValueError("Attempting to unsc')), "float16"),
        ("TrainingArguments no longer has the parameter evaluation_strategy", "`eval_strategy`"),
        ("OSError: Can't load tokenizer for 'google/gemma-2b'.", "is gated"),
    ],
)
def test_a_mismatch_that_no_message_settles_gets_a_possible_cause(text, words):
    first = commands.explain(text, None, Options()).findings[0]
    assert words in said(first)
    assert first.confidence == "possible"


def test_an_adapters_key_is_from_a_newer_peft_if_that_writes_it():
    assert explain(refused_adapter_key("use_rslora"))[0].rule == "adapter-from-newer-peft"


@pytest.mark.parametrize(
    "text",
    [
        "What does the parameter evaluation_strategy of TrainingArguments do?",
        "TrainingArguments does not accept my learning_rate argument",
        "TypeError: make_plot() missing 1 required positional argument: 'batch_size'",
        raised_in("a.py", "step(x)", "TypeError: step() missing 1 required positional argument: 'layer_idx'"),
        "The loss is fine, and later on we deploy the service, where two users share the same account",
        "My model uses block attention on several GPUs when training",
    ],
)
def test_a_text_that_only_shares_words_with_a_cause_gets_none(text):
    assert not commands.explain(text, None, Options()).findings


def test_a_missing_package_of_the_users_has_no_related_rules():
    text = "from transformers_local import BertModel\nModuleNotFoundError: No module named 'transformers_local'"
    assert commands.explain(text, None, Options()).unexplained.related == ()
