from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import ErrorCase, Hit, remove


def on_error(case: ErrorCase) -> Iterator[Hit]:
    for call in case.failing_calls(".map", ".filter"):
        if call.value("batched").truth:
            batched, evidence = call.kwargs["batched"], ["The failing function gets a list in each column."]
            yield Hit(batched.place, evidence, partial(remove, batched), "the function takes one row")
