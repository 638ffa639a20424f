"""Abstract tokenizers, models, arguments, collators and trainers."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field, replace
from typing import Literal

from ftfix.analysis.data import Dataset, Field, RowIndex
from ftfix.analysis.definitions import Class, Instance, rows_of
from ftfix.analysis.sites import Site
from ftfix.analysis.values import NONE, UNKNOWN, Call, Const, Entry, Map, Member, Ref, Seq, Thing, Value
from ftfix.guest.protocol.observations import Loaded
from ftfix.versions.checkpoints import SPECIAL_TOKENS, Checkpoint
from ftfix.versions.resolve import Versions

Head = Literal["none", "causal", "masked", "seq2seq", "sequence", "token", "other"]
Collation = Literal["stack", "pad", "language-model", "pad-labels", "unknown"]

_HEADS: list[tuple[str, Head]] = [
    (r"AutoModelWithLMHead|DoubleHeads", "other"),
    (r"ForCausalLM$|LMHeadModel$", "causal"),
    (r"ForMaskedLM$", "masked"),
    (r"ForSeq2SeqLM$|^(T5|MT5|Bart|MBart|Pegasus)ForConditionalGeneration$", "seq2seq"),
    (r"ForSequenceClassification$", "sequence"),
    (r"ForTokenClassification$", "token"),
    (
        r"^(Auto|Bert|DistilBert|Roberta|XLMRoberta|Albert|Electra|Deberta(V2)?|GPT2|Llama|Mistral|T5|Bart)Model$",
        "none",
    ),
]
_COLLATIONS: dict[str, Collation] = {
    "transformers.default_data_collator": "stack",
    "transformers.DefaultDataCollator": "stack",
    "transformers.DataCollatorWithPadding": "pad",
    "transformers.DataCollatorForLanguageModeling": "language-model",
    "trl.DataCollatorForCompletionOnlyLM": "language-model",
    "transformers.DataCollatorForSeq2Seq": "pad-labels",
    "transformers.DataCollatorForTokenClassification": "pad-labels",
}

# The members of transformers' enums of settings whose value is not their name in lower case.
_ENUM_VALUES = {
    "REDUCE_ON_PLATEAU": "reduce_lr_on_plateau",
    "ADAMW_BNB": "adamw_bnb_8bit",
    "LION": "lion_32bit",
    "PAGED_ADAMW": "paged_adamw_32bit",
    "PAGED_ADEMAMIX": "paged_ademamix_32bit",
    "PAGED_LION": "paged_lion_32bit",
    "RMSPROP_8BIT": "rmsprop_bnb_8bit",
    "RMSPROP_32BIT": "rmsprop_bnb_32bit",
}


def enum_value(member: str) -> str:
    return _ENUM_VALUES.get(member, member.lower())


@dataclass(eq=False)
class Pretrained(Thing):
    checkpoint: Checkpoint | None = None
    loaded: Loaded | None = None  # what a run saw of it

    @property
    def source(self) -> Entry | None:
        return self.call.entry("pretrained_model_name_or_path", 0)

    @property
    def name(self) -> str | None:
        written = self.source.value.as_(str) if self.source else None
        return written or (self.loaded.name if self.loaded else None)

    @property
    def class_name(self) -> str:
        return self.call.name.split(".")[-2]

    def same_source(self, other: Pretrained) -> bool:
        if self.name or other.name:
            return self.name == other.name
        if not (self.source and other.source):
            return False
        one, another = self.source.value, other.source.value
        if isinstance(one, Member) and isinstance(another, Member):  # such as `args.model_name`
            return (one.owner, one.path) == (another.owner, another.path)
        return one is another is not UNKNOWN


@dataclass(eq=False)
class Addition:
    """Tokens given to a tokenizer. `token` is None where they are not written out."""

    token: str | None
    role: str  # "pad_token" and the like, or empty
    site: Site


@dataclass(eq=False)
class Tokenizer(Pretrained):
    additions: list[Addition] = field(default_factory=list)
    encodings: list[Encoding] = field(default_factory=list)

    def member(self, path: str) -> Value:
        role = path.removesuffix("_id")
        if entry := self.assigned(role, f"{role}_id"):
            return entry.value if entry.name == path and entry.site and entry.site.certain else UNKNOWN
        if role not in SPECIAL_TOKENS or self.escaped or not self.call.complete or not self.checkpoint:
            return UNKNOWN
        if role not in self.checkpoint.special:
            return UNKNOWN
        token = self.checkpoint.special[role]
        return NONE if token is None else Const(token) if path == role else UNKNOWN


@dataclass(eq=False)
class Encoding:
    """One call of a tokenizer."""

    tokenizer: Tokenizer
    call: Call
    mapping: Literal["row", "batch"] | None  # how `Dataset.map` called the code around it
    reshaped: bool = False  # the script has had its hands on the rows, so their lengths are not known
    masks: list[Site] = field(default_factory=list)  # each `where` of an `ids[where] = -100`

    @property
    def text(self) -> Value:
        entry = self.call.entry("text", 0) or self.call.entry("text_target")
        return entry.value if entry else UNKNOWN

    @property
    def pads(self) -> bool:
        value = self.call.value("padding")
        return bool(value.truth) and value.as_(str) != "do_not_pad"

    @property
    def padding(self) -> Literal["none", "longest", "max_length", "unknown"]:
        value = self.call.value("padding").resolved()
        if not isinstance(value, Const) or self.reshaped or "pad_to_max_length" in self.call.kwargs:
            return "unknown"
        if value.value == "max_length":
            return "max_length"
        return "longest" if self.pads else "none"

    @property
    def truncates(self) -> bool | None:
        if self.reshaped:
            return None
        if self.call.value("truncation").is_none:
            # A max_length truncates by itself, but only while padding is off.
            has_limit = not self.call.value("max_length").is_none
            return None if self.padding == "unknown" else has_limit and self.padding == "none"
        value = self.call.value("truncation")
        return value.truth and value.as_(str) != "do_not_truncate"


@dataclass(eq=False)
class Tokens(Value):
    """One output of a tokenizer, in the shape that the tokenizer gave it."""

    encoding: Encoding
    key: str
    masked_at: Site | None = None  # where -100 was written into it
    converted: bool = False  # to a tensor, after the tokenizer gave it

    def set_item(self, key: Value, entry: Entry) -> None:
        if entry.value.as_(int) == -100:
            self.masked_at = entry.site
            self.encoding.masks += [entry.key] if isinstance(entry.key, Site) else []
        else:
            self.rewrite()

    def rewrite(self) -> None:
        self.masked_at = None
        self.escape()

    def item(self, key: Value) -> Value:
        takes_a_row = self.encoding.mapping is None and isinstance(key, RowIndex)
        return self if takes_a_row else self.element()

    def element(self) -> Value:
        if self.encoding.mapping == "batch":  # a row, which is a list that can be changed in place
            self.escape()
        return UNKNOWN

    def escape(self) -> None:
        self.encoding.reshaped = True


@dataclass(eq=False)
class Encoded(Map):
    def attribute(self, name: str, site: Site) -> Value:
        return self.entries[name].value if name in self.entries else UNKNOWN


@dataclass(eq=False)
class Model(Pretrained):
    adapters: list[Call] = field(default_factory=list)  # the calls that wrapped it with peft

    @property
    def adapted(self) -> bool:
        return bool(self.adapters)

    @property
    def head(self) -> Head:
        return next((head for pattern, head in _HEADS if re.search(pattern, self.class_name)), "other")

    @property
    def stock(self) -> bool:
        """Whether it is the checkpoint's own architecture, at the sizes in the checkpoint's config."""
        changes = {"config", "vocab_size", "max_position_embeddings", "n_positions", "type_vocab_size"}
        surgery = any(not re.match(r"(generation_)?config\.", entry.name) for entry in self.assignments)
        surgery |= any(
            re.match(r"register_(forward|module)|add_module|set_submodule", call.last) for call in self.calls
        )
        return self.call.complete and not (self.escaped or surgery or changes & set(self.call.kwargs))

    def member(self, path: str) -> Value:
        if path == "config.pad_token_id" and not self.assigned(path) and self.stock and self.checkpoint:
            return UNKNOWN if self.checkpoint.config_has_pad else self.call.value("pad_token_id")
        return super().member(path)


@dataclass(eq=False)
class Arguments(Thing):
    """`TrainingArguments`, or a class derived from it."""

    rewritten: bool = False  # any setting may have another value than the one that is written

    def entry(self, *names: str) -> Entry | None:
        given = (self.call.kwargs[name] for name in names if name in self.call.kwargs)
        entry = self.assigned(*names) or next(given, None)
        return replace(entry, value=UNKNOWN) if entry and self.rewritten else entry

    def rewrite(self) -> None:
        self.escaped = self.rewritten = True

    def setting(self, *names: str, default: object = None) -> Value:
        """The value under any of these names, with an enum's member as its string."""
        entry = self.entry(*names)
        if entry is None:
            return Const(default) if self.call.complete and not self.escaped else UNKNOWN
        if isinstance(entry.value, Ref) and re.fullmatch(r"transformers\.\w+\.[A-Z_\d]+", entry.value.name):
            return Const(enum_value(entry.value.name.rpartition(".")[2]))
        return entry.value.resolved()

    def member(self, path: str) -> Value:
        return self.setting(path) if self.entry(path) else UNKNOWN


@dataclass(eq=False)
class Scores(Value):
    """What `compute_metrics` receives, while it still has the shape that the model gave it."""

    role: Literal["logits", "predictions", "labels"]


@dataclass(eq=False)
class EvalPrediction(Seq):
    def attribute(self, name: str, site: Site) -> Value:
        return dict(zip(("predictions", "label_ids"), self.items, strict=False)).get(name, UNKNOWN)


@dataclass(eq=False)
class Trainer(Thing):
    subclass: Class | None = None
    metric_calls: list[Call] = field(default_factory=list)  # made by its compute_metrics
    batch: Map | None = None  # what a collate function of the project's own gives it

    _POSITIONS = ("model", "args", "data_collator", "train_dataset", "eval_dataset", "processing_class")

    @property
    def kind(self) -> str:
        return self.call.last

    @property
    def plain(self) -> bool:
        """Whether it takes ready features: trl's trainers prepare their own."""
        return self.kind in ("Trainer", "Seq2SeqTrainer")

    @property
    def stock(self) -> bool:
        """Whether it loads batches and computes the loss as the library does."""
        return (
            self.stock_batches and not self._overrides("loss|_step|evaluat") and self.given("compute_loss_func").is_none
        )

    @property
    def stock_batches(self) -> bool:
        return not self._overrides("loader|prepare|columns")

    def _overrides(self, pattern: str) -> bool:
        own = [base for base in self.subclass.lineage() if isinstance(base, Class)] if self.subclass else []
        methods = [name for base in own for name in base.scope.names] + [entry.name for entry in self.assignments]
        return any(re.search(pattern, name) for name in methods)

    def entry(self, name: str) -> Entry | None:
        ordered = name in self._POSITIONS and (self.plain or self.kind == "SFTTrainer" or name == "model")
        found = self.assigned(name) or self.call.entry(name, self._POSITIONS.index(name) if ordered else None)
        return found or (self.entry("tokenizer") if name == "processing_class" else None)

    def given(self, name: str) -> Value:
        entry = self.entry(name)
        return entry.value.resolved() if entry else self.call.value(name)

    def member(self, path: str) -> Value:
        return self.given(path) if self.entry(path) else UNKNOWN

    @property
    def model(self) -> Model | None:
        model = self.given("model")
        return model if isinstance(model, Model) else None

    @property
    def arguments(self) -> Arguments | None:
        arguments = self.given("args")
        return arguments if isinstance(arguments, Arguments) else None

    def setting(self, *names: str, default: object = None) -> Value:
        """A training argument, or its default if the trainer has none."""
        if self.arguments:
            return self.arguments.setting(*names, default=default)
        return Const(default) if self.given("args").is_none else UNKNOWN

    @property
    def dataset(self) -> Dataset | None:
        return rows_of(self.given("train_dataset"))

    @property
    def inputs(self) -> Encoding | None:
        """The tokenizer call that made the training data's `input_ids`."""
        ids = self.dataset.columns.get("input_ids") if self.dataset else None
        return ids.encoding if isinstance(ids, Tokens) else None

    @property
    def collator(self) -> Thing | None:
        collator = self.given("data_collator")
        return collator if isinstance(collator, Thing) and not isinstance(collator, Instance) else None

    @property
    def padder(self) -> Tokenizer | None:
        """The tokenizer that the collator pads with."""
        found = self.collator.call.value("tokenizer", 0) if self.collator else self.given("processing_class")
        return found if isinstance(found, Tokenizer) else None

    @property
    def tokenizer(self) -> Tokenizer | None:
        """The tokenizer whose ids reach the model."""
        if self.inputs:
            return self.inputs.tokenizer
        given = self.given("processing_class")
        return given if isinstance(given, Tokenizer) else self.padder

    @property
    def started(self) -> Site:
        """Where it first runs the model, or else where it was built."""
        return next(iter(self.called("train", "evaluate", "predict")), self.call).site

    @property
    def batch_size(self) -> int | None:
        return self.setting("per_device_train_batch_size", default=8).as_(int)

    @property
    def fewest_steps(self) -> float:
        """How many steps a training is known to take at least."""
        if (limit := self.setting("max_steps", default=-1).as_(int) or 0) >= 0:
            return limit
        dataset = self.dataset
        if dataset and dataset.call.name == "datasets.load_dataset" and "data_files" not in dataset.call.kwargs:
            return math.inf  # a dataset of the Hub is taken to be large
        columns = [each for each in dataset.columns.values() if isinstance(each, Field)] if dataset else []
        accumulated = self.setting("gradient_accumulation_steps", default=1).as_(int) or math.inf
        return max((len(each.present) for each in columns), default=0) / (self.batch_size or math.inf) / accumulated

    def sft_option(self, name: str, default: object = None) -> Value:
        """An option that old SFTTrainers take themselves and new ones take from their config."""
        return self.given(name) if self.entry(name) else self.setting(name, default=default)

    def collation(self, versions: Versions) -> Collation:
        """How rows become a batch."""
        collator = self.given("data_collator")
        if self.collator and self.collator.assigned("torch_call", "numpy_call"):
            return "unknown"
        if not collator.is_none:
            name = collator.name if isinstance(collator, Ref) else self.collator.call.name if self.collator else ""
            return _COLLATIONS.get(name, "unknown")
        if self.plain:
            given = self.given("processing_class")
            return "pad" if isinstance(given, Tokenizer) else "stack" if given.is_none else "unknown"
        borrows_collator = self.kind == "SFTTrainer" and not versions.at_least("trl", "0.17")
        return "language-model" if borrows_collator and self.sft_option("packing").truth is False else "unknown"


def names_eos(value: Value, tokenizer: Tokenizer) -> bool:
    if isinstance(value, Member) and value.owner is tokenizer and value.path in ("eos_token", "eos_token_id"):
        return True
    eos = tokenizer.member("eos_token").as_(str)
    return eos is not None and value.as_(str) == eos
