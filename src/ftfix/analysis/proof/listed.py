"""The calls, options and assignments whose behaviour the rules know.

Before you add one, read its source: it must not be able to cure any rule's fault.
"""

from __future__ import annotations

import re

from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.training import Arguments, Model, Scores, Tokenizer, Trainer

_LOADING = "pretrained_model_name_or_path|token|use_auth_token|cache_dir|local_files_only|trust_remote_code"
_MODEL_OPTIONS = (
    rf"{_LOADING}|(torch_)?dtype|device_map|low_cpu_mem_usage|attn_implementation|quantization_config|load_in_[48]bit"
    r"|num_labels|id2label|label2id|problem_type|pad_token_id|use_cache"
)
_TOKENIZER_OPTIONS = rf"{_LOADING}|use_fast|padding_side|pad_token|add_eos_token|do_lower_case"
ENCODING_OPTIONS = (
    r"text(_pair|_target)?|padding|truncation|max_length|return_(tensors|attention_mask|offsets_mapping)"
    r"|add_special_tokens"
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

RUN_OPTIONS = (
    r"input_ids|inputs|attention_mask|token_type_ids|labels|decoder_input_ids|do_sample|temperature|top_[kp]|num_beams"
    r"|max_(length|(new_|output_)?tokens)|(repetition|repeat)_penalty|(pad|eos)_token_id|use_cache"
)
OTHER_OPTIONS = (
    r"save_directory|safe_serialization|max_shard_size|tokenize|add_generation_prompt|return_(tensors|dict)"
    r"|skip_special_tokens|special_tokens|new_num_tokens|device|dim|axis|output_dir|desc"
)

_ONLY_READ = (
    r"builtins\.(print|len|str|repr|isinstance|hasattr|int|float|list|tuple|dict|set|zip|enumerate|range|min|max|sum"
    r"|sorted|any|all)|datasets\.(Dataset\.from_(dict|list|pandas)|DatasetDict|ClassLabel)"
    r"|pandas\.(DataFrame|concat)|sklearn\.(metrics|model_selection)\.\w+|(tqdm|math|os\.path|logging)\..*|json\.dumps?"
    r"|numpy\.(array|argmax|mean|where|unique|random\.seed)|torch\.(tensor|save|argmax|max|softmax|sigmoid|device)"
    r"|torch\.((cuda\.)?manual_seed\w*|optim\..*|utils\.data\.\w+|nn\.(parallel\.)?\w*(DataParallel|Loss))"
    r"|torch\.nn\.functional\.(\w*cross_entropy\w*|(log_)?softmax)"
)

# The functions that may be given these objects, and their methods, each with the keywords that it may have.
FUNCTIONS = {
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
MAY_CHANGE_ANY_VALUE = re.compile(r"(numpy|torch|bisect|heapq|itertools|functools)\..*|builtins\.(map|filter|iter)")
# How many arguments may be given by position. The later ones are options, which are listed only by their names.
POSITIONS = {
    r"datasets\.load_dataset|peft\.(get_peft_model|prepare_model_for_kbit_training|PeftModel\.from_pretrained)": 2,
    r"transformers\.DataCollatorFor(LanguageModeling|Seq2Seq)|encode": 2,
    r"transformers\.\w*Trainer|trl\.SFTTrainer": 6,
    r"trl\.(DPO|GRPO)Trainer|numpy\.(argmax|mean)": 2,
    r"__call__": 3,
    r"(log|save)_metrics|rename_column|cast_column|add_column": 2,
    r"(transformers|trl|peft|datasets)\..*|\w+": 1,
}
METHODS: dict[type, str] = {
    Tokenizer: r"__call__|encode|(batch_)?(decode|encode_plus)|tokenize|convert_\w+|apply_chat_template|get_vocab"
    r"|add_(special_)?tokens|save_pretrained",
    Model: r"__call__|generate|to|cuda|cpu|train|eval|(named_|num_)?parameters|named_modules|state_dict"
    r"|print_trainable_parameters|save_pretrained|resize_token_embeddings|gradient_checkpointing_enable"
    r"|get_memory_footprint",
    Trainer: r"train|evaluate|predict|save_\w+|log_metrics",
    Arguments: r"main_process_first|to_dict|to_json_string|get_process_log_level",
    Scores: r"argmax|tolist",
}
ATTRIBUTES: dict[type, str] = {
    Tokenizer: r"pad_token(_id)?|(padding|truncation)_side|chat_template",
    Arguments: r"output_dir|run_name|logging_dir",
    Model: r"(generation_)?config\.(use_cache|pad_token_id|pretraining_tp)|is_parallelizable|model_parallel",
}
# The interpreter keeps a dataset's columns through these, which other keywords may convert or replace.
DATA_METHODS = {
    "map": r"function|batched|(writer_)?batch_size|remove_columns|num_proc|desc|load_from_cache_file|keep_in_memory"
    r"|fn_kwargs|with_(indices|rank)",
    **dict.fromkeys(("set_format", "with_format"), r"type|columns|device"),
}
OTHER_DATA_OPTIONS = r"seed|(test|train)_size|shuffle|stratify_by_column|num_proc|desc|batched"
# What cannot be followed may be any object, so a method with such a name may change one of these.
CHANGES_ITS_OBJECT = re.compile(
    r"_?(add|set|reset|resize|register|enable|disable|load|update|pop|remove|clear|insert|append|extend|apply|tie|fill"
    r"|put|sort|reverse|convert_to)(_.*|default|item)?|\w*[a-z]_|__\w+__"
)
HARMLESS_CHANGES = re.compile(
    r".*\.(set_(seed|verbosity\w*|device|option)|load(_dataset|_from_disk)?)|.*__call__|builtins\.set"
)
PLAIN_BASES = {*LIBRARIES, "abc", "typing"}
CHANGES_IN_PLACE = {"set_format", "set_transform", "reset_format"}
