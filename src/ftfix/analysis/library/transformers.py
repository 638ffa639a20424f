"""transformers, trl and peft: tokenizers, models, arguments, trainers and metrics."""

from __future__ import annotations

import re
from dataclasses import replace

from ftfix.analysis.data import Element, Field
from ftfix.analysis.definitions import MOVES_MODULE, SETS_MODE, Parsed
from ftfix.analysis.machine import Machine
from ftfix.analysis.training import (
    Addition,
    Arguments,
    Encoded,
    Encoding,
    EvalPrediction,
    Model,
    Pretrained,
    Scores,
    Tokenizer,
    Tokens,
    Trainer,
)
from ftfix.analysis.values import UNKNOWN, Call, Entry, Map, Member, Seq, Value
from ftfix.versions.checkpoints import SPECIAL_TOKENS, find_checkpoint

_TOKENIZER = re.compile(r"transformers\.\w*Tokenizer(?:Fast)?\.from_pretrained")
_MODEL = re.compile(r"transformers\.(?!TF|Flax)(?:AutoModel\w*|\w+Model|\w+For[A-Z]\w+)\.from_pretrained")
_ARGUMENTS = re.compile(r"transformers\.(?:Seq2Seq)?TrainingArguments|trl\.(?:[A-Z]{3,4}|Reward|OnlineDPO)Config")
_TRAINER = re.compile(r"transformers\.(?:Seq2Seq)?Trainer|trl\.\w+Trainer")
_PEFT_WRAPPERS = re.compile(r"peft\.(?:get_peft_model|prepare_model_for_\w+|PeftModel\w*(?:\.from_pretrained)?)")
_SAME_MODEL = MOVES_MODULE | SETS_MODE
_GIVES_LAYER = {"get_input_embeddings", "get_output_embeddings", "get_submodule"}
_SETS_ATTRIBUTES = re.compile(r"(?:^config|__dict__)\.update|__setattr__$")
_ENCODES = {"__call__", "encode_plus", "batch_encode_plus"}


def function(machine: Machine, call: Call) -> Value | None:
    if not call.name.startswith(("transformers.", "trl.", "peft.", "torch.", "numpy.")):
        return None
    first = call.value("model", 0).resolved()
    if _TOKENIZER.fullmatch(call.name):
        tokenizer = Tokenizer(call)
        _look_up(machine, tokenizer)
        _add_special_tokens(tokenizer, Map(call.kwargs), call)
        return tokenizer
    if _MODEL.fullmatch(call.name):
        model = Model(call)
        _look_up(machine, model)
        return model
    if _ARGUMENTS.fullmatch(call.name):
        return Arguments(call)
    if _TRAINER.fullmatch(call.name):
        return _trainer(machine, call)
    if _PEFT_WRAPPERS.fullmatch(call.name) or call.name == "torch.compile":
        if isinstance(first, Model) and call.name.startswith("peft.") and "prepare" not in call.name:
            first.adapters.append(call)
        return first
    if call.name in ("trl.setup_chat_format", "trl.clone_chat_template"):
        for value in call.values:
            value.escape()
        return UNKNOWN
    if call.name in ("numpy.argmax", "torch.argmax"):
        return _argmax(first, call, 1)
    return None


def _look_up(machine: Machine, made: Pretrained) -> None:
    if made.name and not {"subfolder", "revision"} & set(made.call.kwargs):
        made.checkpoint = find_checkpoint(made.name, machine.folder_with(made.name))


def _trainer(machine: Machine, call: Call) -> Trainer:
    trainer = Trainer(call)
    machine.read_rows(trainer.given("train_dataset"), trainer.call.site)
    first_call = len(machine.facts.calls)
    if entry := trainer.entry("compute_metrics"):
        logits = Scores("logits") if trainer.given("preprocess_logits_for_metrics").is_none else UNKNOWN
        outcome = EvalPrediction([logits, Scores("labels")])
        machine.call(entry.value, Call("", call.site, [Entry("", outcome)]))
        trainer.metric_calls = machine.facts.calls[first_call:]
    return trainer


def _argmax(scores: Value, call: Call, position: int) -> Value:
    axis = call.value("dim" if "dim" in call.kwargs else "axis", position).as_(int)
    return (
        Scores("predictions") if isinstance(scores, Scores) and scores.role == "logits" and axis in (-1, 2) else UNKNOWN
    )


def method(machine: Machine, call: Call) -> Value | None:
    receiver = call.receiver
    if receiver and _rewrites(receiver, call):
        receiver.rewrite()
        return UNKNOWN
    if isinstance(receiver, Model) and call.name == "config.get_text_config":
        return Member(receiver, "config")
    if isinstance(receiver, Model) and call.name in _GIVES_LAYER:
        return Member(receiver, f"{call.name}()")  # so that a change to the layer is one to the model
    if isinstance(receiver, Tokenizer):
        return _tokenizer_method(machine, receiver, call)
    if isinstance(receiver, Trainer) and call.name == "train":
        batch = machine.collated(receiver.given("data_collator"), call.site)
        receiver.batch = batch if isinstance(batch, Map) else None
    if isinstance(receiver, Model) and call.name in ("merge_and_unload", "unload"):
        receiver.adapters = []
        return receiver
    if isinstance(receiver, Model) and call.name in _SAME_MODEL:
        return receiver
    if isinstance(receiver, Encoded | Tokens) and call.name in ("to", "cuda"):
        return receiver
    if isinstance(receiver, Scores) and call.name == "argmax":
        return _argmax(receiver, call, 0)
    return None


def _rewrites(receiver: Value, call: Call) -> bool:
    """Say whether the method changes its object in ways that are not followed."""
    if isinstance(receiver, Tokens):
        return call.name.endswith("_") and not call.name.endswith("__")
    if isinstance(receiver, Arguments) and call.name.startswith("set_"):
        return True
    return isinstance(receiver, Pretrained | Arguments | Parsed) and bool(_SETS_ATTRIBUTES.search(call.name))


def _tokenizer_method(machine: Machine, tokenizer: Tokenizer, call: Call) -> Value:
    if call.name == "add_tokens":
        _add(tokenizer, call.value("new_tokens", 0), "", call)
    elif call.name == "add_special_tokens":
        tokens = call.value("special_tokens_dict", 0).resolved()
        if isinstance(tokens, Map) and tokens.complete:
            _add_special_tokens(tokenizer, tokens, call)
        else:
            tokenizer.escape()
    elif call.name in (*_ENCODES, "encode"):
        encoding = Encoding(tokenizer, call, machine.mapping)
        tokenizer.encodings.append(encoding)
        return Tokens(encoding, "input_ids") if call.name == "encode" else _encoded(encoding)
    return UNKNOWN


def _encoded(encoding: Encoding) -> Encoded:
    call, text = encoding.call, encoding.text
    column = text.field if isinstance(text, Element) else text
    if isinstance(column, Field) and column.kind is None and column.rows is None:
        column.kind = list if call.value("is_split_into_words").truth else str
    keys = ["input_ids", "attention_mask"]
    keys += ["labels"] if "text_target" in call.kwargs and call.entry("text", 0) else []
    keys += ["offset_mapping"] if call.value("return_offsets_mapping").truth else []
    return Encoded({key: Entry(key, Tokens(encoding, key)) for key in keys}, call.complete)


def _add_special_tokens(tokenizer: Tokenizer, tokens: Map, call: Call) -> None:
    for role, entry in tokens.entries.items():
        if role in SPECIAL_TOKENS:
            tokenizer.set_attribute(replace(entry, form=None, written=call.site))
            _add(tokenizer, entry.value, role, call)
        elif role in ("additional_special_tokens", "extra_special_tokens"):
            _add(tokenizer, entry.value, "", call)


def _add(tokenizer: Tokenizer, tokens: Value, role: str, call: Call) -> None:
    for token in tokens.items if isinstance(tokens, Seq) and tokens.complete else [tokens]:
        if not (token.is_none or (isinstance(token, Member) and token.owner is tokenizer)):
            tokenizer.additions.append(Addition(token.as_(str), role, call.site))
