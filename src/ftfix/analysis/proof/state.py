"""Whether the interpreter has followed all that happens to the tokenizers, models, data and trainers.

The rules know the libraries' behaviour for the calls, options and assignments that are listed here, and no others.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from ftfix.analysis.data import Dataset, Field, Splits
from ftfix.analysis.definitions import Class, Instance
from ftfix.analysis.facts import Facts, Store
from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.proof.program import PLAIN_SPECIAL_METHODS
from ftfix.analysis.sites import Site
from ftfix.analysis.training import Arguments, Model, Scores, Tokenizer, Tokens, Trainer
from ftfix.analysis.values import UNKNOWN, Call, Const, Entry, Map, Member, Ref, Seq, Thing, Value

_LOADING = "pretrained_model_name_or_path|token|use_auth_token|cache_dir|local_files_only|trust_remote_code"
_MODEL_OPTIONS = (
    rf"{_LOADING}|(torch_)?dtype|device_map|low_cpu_mem_usage|attn_implementation|quantization_config|load_in_[48]bit"
    r"|num_labels|id2label|label2id|problem_type|pad_token_id|use_cache"
)
_TOKENIZER_OPTIONS = rf"{_LOADING}|use_fast|padding_side|pad_token|add_eos_token|do_lower_case"
_ENCODING_OPTIONS = (
    r"text(_pair|_target)?|padding|truncation|max_length|return_(tensors|attention_mask|offsets_mapping)"
    r"|add_special_tokens|is_split_into_words"
)
_SETTINGS = (
    r"(overwrite_)?output_dir|num_train_epochs|max_steps|per_device_(train|eval)_batch_size|learning_rate|optim"
    r"|gradient_(accumulation_steps|checkpointing(_kwargs)?)|weight_decay|adam_\w+|max_grad_norm|lr_scheduler_type"
    r"|warmup_\w+|log\w+|save_\w+|eval(uation)?_(strategy|steps)|load_best_model_at_end|metric_for_best_model"
    r"|greater_is_better|[bf][fp]16|tf32|seed|report_to|run_name|disable_tqdm|use_cpu|no_cuda|push_to_hub|hub_\w+"
    r"|dataloader_(num_workers|pin_memory)|remove_unused_columns|group_by_length|do_(train|eval)"
    r"|ddp_find_unused_parameters|predict_with_generate|generation_(max_length|num_beams)|beta|packing"
    r"|dataset_(text_field|num_proc)|max_(seq_|prompt_|completion_)?length|num_generations"
    r"|(assistant|completion)_only_loss"
)
_TRAINER_OPTIONS = (
    r"(ref_)?model|args|data_collator|(train|eval)_dataset|processing_class|tokenizer|compute_metrics|callbacks"
    r"|peft_config|formatting_func|reward_funcs|dataset_text_field|max_seq_length|packing"
)
_ADAPTER_OPTIONS = (
    r"r|lora_(alpha|dropout)|target_modules|bias|task_type|modules_to_save|inference_mode|fan_in_fan_out"
    r"|num_virtual_tokens"
)
_COLLATOR_OPTIONS = r"tokenizer|model|mlm(_probability)?|return_tensors|label_pad_token_id|pad_to_multiple_of"
_DATA_OPTIONS = (
    r"path|name|data_files|split|cache_dir|num_proc|sep|delimiter|streaming|sample_by|token|trust_remote_code"
)

_RUN_OPTIONS = (
    r"input_ids|inputs|attention_mask|token_type_ids|labels|decoder_input_ids|do_sample|temperature|top_[kp]|num_beams"
    r"|max_(length|(new_|output_)?tokens)|(repetition|repeat)_penalty|(pad|eos)_token_id|use_cache"
)
_OTHER_OPTIONS = (
    r"save_directory|safe_serialization|max_shard_size|tokenize|add_generation_prompt|return_(tensors|dict)"
    r"|skip_special_tokens|special_tokens|new_num_tokens|device|dim|axis|output_dir|desc"
)

_ONLY_READ = (
    r"builtins\.(print|len|str|repr|isinstance|hasattr|int|float|list|tuple|dict|set|zip|enumerate|range|min|max|sum"
    r"|sorted|any|all)|datasets\.(Dataset\.from_(dict|list|pandas)|DatasetDict|concatenate_datasets|ClassLabel)"
    r"|pandas\.(DataFrame|concat)|sklearn\.(metrics|model_selection)\.\w+|(tqdm|math|os\.path|logging)\..*|json\.dumps?"
    r"|numpy\.(array|argmax|mean|where|unique|random\.seed)|torch\.(tensor|save|argmax|max|softmax|sigmoid|device)"
    r"|torch\.((cuda\.)?manual_seed\w*|optim\..*|utils\.data\.\w+|nn\.(parallel\.)?\w*(DataParallel|Loss))"
    r"|torch\.nn\.functional\.(\w*cross_entropy\w*|(log_)?softmax)"
)

# The functions that may be given these objects, and their methods, each with the keywords that it may have.
_FUNCTIONS = {
    r"transformers\.\w*Tokenizer(Fast)?\.from_pretrained": _TOKENIZER_OPTIONS,
    r"transformers\.(AutoModel\w*|\w+Model|\w+For[A-Z]\w+)\.from_pretrained": _MODEL_OPTIONS,
    r"transformers\.\w*TrainingArguments|trl\.\w+Config": _SETTINGS,
    r"(transformers|trl)\.\w*Trainer": _TRAINER_OPTIONS,
    r"(transformers|trl)\.\w*DataCollator\w*": _COLLATOR_OPTIONS,
    r"peft\.\w+Config": _ADAPTER_OPTIONS,
    r"peft\.(get_peft_model|prepare_model_for_kbit_training)": r"model|peft_config",
    r"peft\.PeftModel\.from_pretrained": r"is_trainable",
    r"datasets\.load_dataset": _DATA_OPTIONS,
    _ONLY_READ: r"(?!out$).*",
}
# These work in place, or call what they get, and a value that is not followed may be a part of one that is.
_MAY_CHANGE_ANY_VALUE = re.compile(r"(numpy|torch|bisect|heapq|itertools|functools)\..*|builtins\.(map|filter|iter)")
# How many arguments may be given by position. The later ones are options, which are listed only by their names.
_POSITIONS = {
    r"datasets\.load_dataset|peft\.(get_peft_model|prepare_model_for_kbit_training|PeftModel\.from_pretrained)": 2,
    r"transformers\.DataCollatorFor(LanguageModeling|Seq2Seq)|encode": 2,
    r"transformers\.\w*Trainer|trl\.SFTTrainer": 6,
    r"trl\.(DPO|GRPO)Trainer|numpy\.(argmax|mean)": 2,
    r"__call__": 3,
    r"(log|save)_metrics|rename_column|cast_column|add_column": 2,
    r"(transformers|trl|peft|datasets)\..*|\w+": 1,
}
_METHODS: dict[type, str] = {
    Tokenizer: r"__call__|encode|(batch_)?(decode|encode_plus)|tokenize|convert_\w+|apply_chat_template|get_vocab"
    r"|add_(special_)?tokens|save_pretrained",
    Model: r"__call__|generate|to|cuda|cpu|train|eval|(named_|num_)?parameters|named_modules|state_dict"
    r"|print_trainable_parameters|save_pretrained|resize_token_embeddings|gradient_checkpointing_enable"
    r"|get_memory_footprint",
    Trainer: r"train|evaluate|predict|save_\w+|log_metrics",
    Arguments: r"main_process_first|to_dict|to_json_string|get_process_log_level",
    Scores: r"argmax|tolist",
}
_ATTRIBUTES: dict[type, str] = {
    Tokenizer: r"pad_token(_id)?|(padding|truncation)_side|chat_template",
    Arguments: r"output_dir|run_name|logging_dir",
    Model: r"(generation_)?config\.(use_cache|pad_token_id|pretraining_tp)|is_parallelizable|model_parallel",
}
# The interpreter keeps a dataset's columns through these, which other keywords may convert or replace.
_DATA_METHODS = {
    "map": r"function|batched|(writer_)?batch_size|remove_columns|num_proc|desc|load_from_cache_file|keep_in_memory"
    r"|fn_kwargs|with_(indices|rank)",
    **dict.fromkeys(("set_format", "with_format"), r"type|columns|device"),
}
_OTHER_DATA_OPTIONS = r"seed|(test|train)_size|shuffle|stratify_by_column|num_proc|desc|batched"
# What cannot be followed may be any object, so a method with such a name may change one of these.
_CHANGES_ITS_OBJECT = re.compile(
    r"_?(add|set|reset|resize|register|enable|disable|load|update|pop|remove|clear|insert|append|extend|apply|tie|fill"
    r"|put|sort|reverse|convert_to)(_.*|default|item)?|\w*[a-z]_|__\w+__"
)
_HARMLESS_CHANGES = re.compile(
    r".*\.(set_(seed|verbosity\w*|device|option)|load(_dataset|_from_disk)?)|.*__call__|builtins\.set"
)
_PLAIN_BASES = {*LIBRARIES, "abc", "typing"}
_KEEP_ROWS = {"map", "shuffle", "select", "train_test_split", "rename_column", "class_encode_column", "cast_column"}
_CHANGES_IN_PLACE = {"set_format", "set_transform", "reset_format"}


def unfollowed(facts: Facts, until: int) -> Iterator[Site]:
    """Yield what is not listed here, and may have happened by this time or may have misled the interpreter."""
    yield from facts.unfollowed
    yield from _late_changes(facts, until)
    for store in facts.stores:
        matters = _is_before(facts, store.site, until) or _is_followed_object(store.owner)
        if matters and not _is_plain_store(facts, store):
            yield store.site
    for instance in facts.all(Instance):
        if instance.of and instance.call.site.time <= until and not _is_plain_class(instance.of):
            yield instance.call.site
    for call in facts.calls:
        if _is_before(facts, call.site, until):
            if not _is_plain_call(facts, call):
                yield call.site
        elif call.name in _CHANGES_IN_PLACE:
            yield call.site


def _is_plain_class(made: Class) -> bool:
    bases = list(made.lineage())
    names = [name for base in bases if isinstance(base, Class) for name in base.scope.names if name.startswith("__")]
    others = [base for base in bases if not isinstance(base, Class)]
    is_known = all(isinstance(base, Ref) and base.path.partition(".")[0] in _PLAIN_BASES for base in others)
    return is_known and all(map(PLAIN_SPECIAL_METHODS.fullmatch, names))


def _is_before(facts: Facts, site: Site, until: int) -> bool:
    return site.time <= until or _runs_at_any_time(facts, site)


def _runs_at_any_time(facts: Facts, site: Site) -> bool:
    """Say whether this is in a function that was passed on, and whose call was not seen."""
    return site.time > facts.ended and not site.guard.uncalled


def _is_followed_object(value: Value) -> bool:
    if isinstance(value, Member):
        return _is_followed_object(value.owner) and not re.search(r"_(token|id|size|length|path)$", value.path)
    if isinstance(value, Instance):
        return value.base is not None and _is_followed_object(value.base)
    if isinstance(value, Thing):
        return value.call.name.startswith(("transformers.", "trl.", "peft."))
    return isinstance(value, Dataset | Splits | Tokens | Scores | Field)


def _is_plain_store(facts: Facts, store: Store) -> bool:
    owner, name = store.owner, store.name
    if isinstance(owner, Ref):
        return owner.path.startswith(("os.environ", "torch")) or "Attention" in owner.path
    if isinstance(owner, Instance):
        is_settings = not (owner.of and owner.of.library_base)
        return not _is_followed_object(owner) and not (is_settings and _runs_at_any_time(facts, store.site))
    if name is None:
        is_known = isinstance(owner, Map | Seq | Dataset | Splits | Tokens)
        return is_known and not (_runs_at_any_time(facts, store.site) and _is_older(owner, store))
    if isinstance(owner, Member) and owner.resolved() is UNKNOWN:
        name = f"{owner.path}.{name}"
        owner = owner.owner
    pattern = _ATTRIBUTES.get(type(owner.resolved() if isinstance(owner, Member) else owner))
    return bool(pattern and re.fullmatch(pattern, name)) and not _runs_at_any_time(facts, store.site)


def _is_older(owner: Value, store: Store) -> bool:
    """Say whether the function got this container from outside."""
    return not any(value is owner for value in store.site.step.scope.names.values())


def _is_plain_call(facts: Facts, call: Call) -> bool:
    changes = bool(_CHANGES_ITS_OBJECT.fullmatch(call.last)) and not _HARMLESS_CHANGES.fullmatch(call.name)
    receiver = call.receiver
    if call.last.endswith("_hook"):  # it may change what a module gets or gives
        return False
    if receiver is None:
        return _is_plain_function(call, changes=changes)
    if isinstance(receiver, Instance) and receiver.base:
        receiver = receiver.base
    if isinstance(receiver, Dataset | Splits):
        return is_plain_data_call(call) and not (changes and _runs_at_any_time(facts, call.site))
    if isinstance(receiver, Map | Seq | Const):
        return not (changes and _runs_at_any_time(facts, call.site) and isinstance(receiver, Map))
    if type(receiver) is Thing and not _is_followed_object(receiver):
        return _is_plain_use_of(receiver, call, changes=changes)
    if pattern := _METHODS.get(type(receiver)):
        options = _ENCODING_OPTIONS if isinstance(receiver, Tokenizer) else _RUN_OPTIONS
        is_run = bool(re.fullmatch(r"__call__|generate|(batch_)?encode(_plus)?", call.name))
        is_listed = bool(re.fullmatch(pattern, call.name)) and _has_only(call, options if is_run else _OTHER_OPTIONS)
        is_listed &= not (isinstance(receiver, Trainer) and call.name == "train" and call.args)  # it may resume
        return is_listed and not (changes and _runs_at_any_time(facts, call.site))
    return not changes and not (call.name == "__call__" and any(map(_holds_followed_object, call.values)))


def _is_plain_use_of(other: Thing, call: Call, *, changes: bool) -> bool:
    """A layer may work in place, and a wrapper may be given further parts."""
    if other.call.name.startswith("torch.nn."):
        return not changes and (call.name != "__call__" or other.call.last.endswith(("Loss", "DataParallel")))
    only_reads = other.call.name.startswith(("logging.", "evaluate."))
    return only_reads or not any(map(_holds_followed_object, call.values))


def keeps_its_rows(facts: Facts, use: Call) -> bool:
    """Say whether the dataset of this call has rows: only listed calls were made since it was loaded."""
    earlier = [each for each in facts.calls if each is not use and each.site.time <= use.site.time]
    steps = [each for each in earlier if isinstance(each.receiver, Dataset | Splits)]
    made = [each.result for each in earlier if each.name.startswith(("datasets.Dataset.from_", "pandas.DataFrame"))]
    is_listed = all(each.name in _KEEP_ROWS and not each.value("batched").truth for each in steps)
    has_splits = all(each.values for each in earlier if each.name == "datasets.DatasetDict")
    is_listed &= all(_selects_a_row(each) for each in steps if each.name == "select")
    return is_listed and has_splits and not any(map(_may_be_empty, (use.receiver, *made)))


def _selects_a_row(call: Call) -> bool:
    rows = call.entry("indices", 0)
    code = rows.site.span.code if rows and rows.site else ""
    return re.fullmatch(r"range\([1-9][\d_]*\)|\[\d[\d, ]*\]", code) is not None


def _may_be_empty(data: Value | None) -> bool:
    if isinstance(data, Splits):
        return any(map(_may_be_empty, (*data.named.values(), data.others)))
    if not isinstance(data, Dataset):
        return False
    is_written_out = data.call.last in ("from_dict", "from_list", "DataFrame")
    has_rows = any(isinstance(each, Field) and each.rows for each in data.columns.values())
    return data.may_be_empty or (is_written_out and not has_rows)


def is_plain_data_call(call: Call) -> bool:
    return _has_only(call, _DATA_METHODS.get(call.name, _OTHER_DATA_OPTIONS))


def _is_plain_function(call: Call, *, changes: bool) -> bool:
    if call.name == "builtins.setattr":
        return call.value("name", 1).as_(str) in ("model_parallel", "is_parallelizable")
    options = next((options for name, options in _FUNCTIONS.items() if re.fullmatch(name, call.name)), None)
    if changes and (call.name.partition(".")[0] in LIBRARIES or any(map(_holds_followed_object, call.values))):
        return False
    if options is None:
        if _MAY_CHANGE_ANY_VALUE.fullmatch(call.name):
            return all(type(value.resolved()) in (Const, Ref) for value in call.values)
        return not any(map(_holds_followed_object, call.values)) and not any(map(_is_shared, _entries(call)))
    return _has_only(call, options) and not any(map(_is_bound_change, call.values))


def _has_only(call: Call, options: str) -> bool:
    is_closed = call.complete or re.fullmatch(options, "any keyword") is not None
    positions = next((count for name, count in _POSITIONS.items() if re.fullmatch(name, call.name)), math.inf)
    return is_closed and len(call.args) <= positions and all(re.fullmatch(options, name) for name in call.kwargs)


def _is_bound_change(value: Value) -> bool:
    return isinstance(value, Member) and bool(_CHANGES_ITS_OBJECT.fullmatch(value.path.rpartition(".")[2]))


def _entries(call: Call) -> list[Entry]:
    return [*call.args, *call.kwargs.values()]


def _is_shared(entry: Entry) -> bool:
    """Say whether this is a list or a dict that is not written in the call, so that other code may see it change."""
    is_in_place = entry.site is not None and entry.site.span.code.startswith(("[", "{"))
    return isinstance(entry.value, Seq | Map) and not is_in_place


def _late_changes(facts: Facts, until: int) -> Iterator[Site]:
    """Yield the changes to a list or a dict that a library already has. The rules see only what it holds in the end."""
    given: dict[Value, int] = {}
    for call in facts.calls:
        if call.site.time <= until and call.name.partition(".")[0] in LIBRARIES:
            for value in call.values:
                if type(value) in (Seq, Map):
                    given.setdefault(value, call.site.time)
    changes: list[tuple[Value | None, Site]] = [(store.owner, store.site) for store in facts.stores]
    changes += [(call.receiver, call.site) for call in facts.calls if _CHANGES_ITS_OBJECT.fullmatch(call.last)]
    return (site for owner, site in changes if owner and site.time > given.get(owner, math.inf))


def _holds_followed_object(value: Value) -> bool:
    inner = value.items if isinstance(value, Seq) else value.values.values() if isinstance(value, Map) else ()
    return any(_is_followed_object(each) or _is_bound_change(each) for each in (value, *inner))


def unusual_runs(trainer: Trainer) -> Iterator[str]:
    """Yield what must be assumed for a trainer to train and evaluate as the library does, on all that it is given."""
    if trainer.arguments is None and not trainer.given("args").is_none:
        yield "the training arguments are ordinary ones"
    if trainer.subclass:
        yield "the trainer's own methods do not handle it"
    if not (_has_steps(trainer) and trainer.called("train")):
        yield "the trainer trains"
    if trainer.dataset is None:
        yield "the trainer's data is an ordinary dataset"
    if not trainer.given("eval_dataset").is_none and not _surely_evaluates(trainer):
        yield "the trainer reads the data that is at fault"


def _has_steps(trainer: Trainer) -> bool:
    limit, epochs = trainer.setting("max_steps", default=-1).as_(int), trainer.setting("num_train_epochs", default=3)
    has_epochs = (epochs.as_(int) or epochs.as_(float) or 0) > 0
    return limit is not None and (limit > 0 or (limit < 0 and has_epochs))


def _surely_evaluates(trainer: Trainer) -> bool:
    strategy = trainer.setting("eval_strategy", "evaluation_strategy").as_(str)
    if strategy == "epoch" or any(not call.values for call in trainer.called("evaluate")):
        return True
    name = "eval_steps" if trainer.setting("eval_steps").truth else "logging_steps"
    interval = trainer.setting(name, default=500).as_(int)
    return strategy == "steps" and interval is not None and interval <= trainer.fewest_steps
