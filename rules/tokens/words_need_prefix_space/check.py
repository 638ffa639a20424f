import re
from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Hit, Safe, Tokenizer, set_argument


def on_code(case: Case) -> Iterator[Hit]:
    if case.versions.at_least("transformers", "5.0"):
        return
    for tokenizer in case.facts.all(Tokenizer):
        split = [each.call for each in tokenizer.encodings if each.call.value("is_split_into_words").truth]
        if split and _lacks_prefix_space(tokenizer):
            evidence = [f"The tokenizer of {tokenizer.name} is given text that is already split into words."]
            yield Hit(
                tokenizer.call.site,
                evidence,
                partial(set_argument, tokenizer.call, "add_prefix_space", True),
                safe_because=Safe.CRASHES,
                raised_at=split[0].site,
            )


def _lacks_prefix_space(tokenizer: Tokenizer) -> bool:
    """Only the original checkpoints: a fine-tuned one may have been saved with the option."""
    original = re.fullmatch(
        r"(FacebookAI/|openai-community/|distilbert/)?(distil)?(roberta-\w+|gpt2)", tokenizer.name or ""
    )
    fast = tokenizer.class_name.endswith("Fast") or (
        tokenizer.class_name == "AutoTokenizer" and tokenizer.call.value("use_fast", default=True).truth
    )
    untouched = not (tokenizer.escaped or tokenizer.assigned("add_prefix_space"))
    return bool(original and fast and untouched) and tokenizer.call.value("add_prefix_space").truth is False
