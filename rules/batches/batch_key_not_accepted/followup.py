from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import ErrorCase, Hit, rename, set_argument
from ftfix.knowledge.shared.feeds import loop_feeds
from ftfix.knowledge.shared.label_columns import likely_labels

_FROM_THE_TOKENIZER = {"token_type_ids": "return_token_type_ids"}


def on_error(case: ErrorCase) -> Iterator[Hit]:
    key = case.match.groups.get("key", "")
    if "labels" in case.observed.batch and not key:
        return
    for call in case.facts.calls:
        if "label" in call.kwargs and call.name == "__call__" and key in ("", "label"):
            yield Hit(
                call.kwargs["label"].place,
                ["This call passes `label`, and a model computes a loss only from `labels`."],
                partial(rename, call.kwargs["label"], "labels"),
                assumes="this calls a model that takes `labels`",
            )
    if key in _FROM_THE_TOKENIZER:
        for encoding in case.facts.encodings:
            yield Hit(
                encoding.call.site,
                [f"The tokenizer adds `{key}` here."] if _FROM_THE_TOKENIZER[key] not in encoding.call.kwargs else [],
                partial(set_argument, encoding.call, _FROM_THE_TOKENIZER[key], False),
                assumes="no model here needs token_type_ids",
            )
        return
    for feed in loop_feeds(case):
        site, dataset = feed.loaders[0].call.site, next(iter(feed.datasets), None)
        if dataset is None or "labels" in dataset.columns:
            candidates = []
        else:
            candidates = ["label"] if "label" in dataset.columns else likely_labels(dataset, [])
        for name in candidates:
            if key in ("", name):
                evidence = [f"The batch has `{name}`, and the model computes a loss only from `labels`."]
                yield Hit(site, evidence, partial(feed.renamed, name, "labels"), f"`{name}` is the label")
        if key and key not in candidates:
            evidence = [f"The dataset has the column `{key}`."] if dataset and key in dataset.columns else []
            yield Hit(site, evidence, partial(feed.without, [key]), f"the loop has no use for `{key}`")
