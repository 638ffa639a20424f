from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Hit, Safe, Tokenizer, set_value


def on_code(case: Case) -> Iterator[Hit]:
    if case.versions.at_least("transformers", "5.0"):  # which ignores use_fast
        return
    for tokenizer in case.facts.all(Tokenizer):
        calls = [encoding.call for encoding in tokenizer.encodings if encoding.call.site.certain]
        asking = [call for call in calls if call.value("return_offsets_mapping").truth]
        if not asking:
            continue
        use_fast = tokenizer.call.entry("use_fast")
        if tokenizer.class_name == "AutoTokenizer":
            if use_fast and use_fast.value.truth is False:
                evidence = ["Offsets are asked of a tokenizer that is loaded with use_fast=False."]
                yield Hit(
                    use_fast.place,
                    evidence,
                    partial(set_value, use_fast, True),
                    safe_because=Safe.CRASHES,
                    at_once=True,
                    raised_at=asking[0].site,
                    only_if="" if _has_slow_class(tokenizer) else "the checkpoint has a slow tokenizer",
                )
        elif not tokenizer.class_name.endswith("Fast"):
            yield Hit(
                tokenizer.call.site,
                [f"Offsets are asked of {tokenizer.class_name}, which is a slow tokenizer."],
                at_once=True,
                raised_at=asking[0].site,
            )


def _has_slow_class(tokenizer: Tokenizer) -> bool:
    """Where there is none, AutoTokenizer gives the fast one whatever `use_fast` says."""
    known = tokenizer.checkpoint
    return (
        known is not None
        and known.folder is None
        and known.model_type in ("bert", "distilbert", "roberta", "gpt2", "t5")
    )
