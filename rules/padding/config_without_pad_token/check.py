from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import UNKNOWN, Case, Field, Hit, Safe, Seq, Use, Value, certain_if, insert_between
from ftfix.knowledge.shared.head_choice import DECODERS, model_type
from ftfix.knowledge.shared.row_conditions import TAKES_A_PART, if_several_rows


def on_code(case: Case) -> Iterator[Hit]:
    for use in case.facts.uses():
        model, known = use.model, use.model.checkpoint
        if model.head != "sequence" or model.assigned("config.pad_token_id") or "pad_token_id" in model.call.kwargs:
            continue
        if (known and known.config_has_pad) or _trainer_sets_it(case, use):
            continue
        pad = use.tokenizer.assigned("pad_token", "pad_token_id")
        ready = max(model.call.site, pad.site if pad and pad.site else model.call.site, key=lambda site: site.time)
        line = "{1}.config.pad_token_id = {0}.pad_token_id"
        has_pad = pad is not None or not use.tokenizer.member("pad_token").is_none
        yield Hit(
            model.call.site,
            [f"{model.name or 'The model'} has no pad_token_id, and the script sets none on the model."],
            partial(insert_between, ready, use.site, [use.tokenizer, model], line) if has_pad else None,
            certainty=certain_if(model_type(model) in DECODERS - {"opt", "bloom"} and model.stock and _batches(use)),
            safe_because=Safe.CRASHES,
            on_first_use=True,
            raised_at=use.site,
            only_if=if_several_rows(case, UNKNOWN if _takes_a_part(case) else _texts(use)),
        )


def _trainer_sets_it(case: Case, use: Use) -> bool:
    if use.trainer is None:
        return False
    aligns = case.versions.at_least("transformers", "4.56") and not use.trainer.given("processing_class").is_none
    return not use.trainer.plain or (aligns and case.match is None)


def _takes_a_part(case: Case) -> bool:
    """A part of a dataset may be a single row, however many the whole has."""
    splits = (call.value("split").as_(str) or "" for call in case.facts.calls_to("datasets.load_dataset"))
    return any("[" in split for split in splits) or bool(case.facts.calls_to(*TAKES_A_PART))


def _texts(use: Use) -> Value:
    """A batched `map` may join rows, unless the dataset keeps one of its first columns."""
    if use.encoding is None:
        return UNKNOWN
    columns = use.trainer.dataset.columns.values() if use.trainer and use.trainer.dataset else ()
    keeps_rows = use.encoding.mapping is None or any(isinstance(each, Field) for each in columns)
    return use.encoding.text if keeps_rows and not use.encoding.reshaped else UNKNOWN


def _batches(use: Use) -> bool:
    if use.trainer:
        return (use.trainer.batch_size or 0) > 1
    return use.encoding is not None and isinstance(use.encoding.text, Seq) and len(use.encoding.text.items) > 1
