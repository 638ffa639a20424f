from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import ErrorCase, Hit, wrap_code
from ftfix.knowledge.shared.feeds import feeds

from ..changes import cast_labels
from ..losses import targets


def on_error(case: ErrorCase) -> Iterator[Hit]:
    for feed in feeds(case):
        for labels in feed.labels[:1]:
            fix = partial(cast_labels, case, feed, "float32", nested=labels.kind is list)
            values = [value for row in labels.present for value in (row if isinstance(row, list) else [row])]
            is_whole = labels.kind is int or any(isinstance(value, int) for value in values)
            evidence = [f"`{labels.name}` holds integers."] if is_whole else []
            yield Hit(labels.source.site, evidence, fix, "this is the loss that you want")
    for entry in targets(case):
        yield Hit(entry.written, [], partial(wrap_code, entry, "{}.float()"), "this is the loss that you want")
