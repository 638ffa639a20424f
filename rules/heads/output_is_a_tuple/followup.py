from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import ErrorCase, Hit, Model, set_code, set_value

from ..outputs import failing_runs


def on_error(case: ErrorCase) -> Iterator[Hit]:
    assumes = "nothing else unpacks this model's output"
    evidence = ["With `return_dict` off, the model gives a tuple."]
    for call in failing_runs(case)[:1]:
        if (flag := call.argument("return_dict")) and flag.code == "False":
            yield Hit(flag.span, evidence, partial(set_code, flag, "True"), assumes)
            return
    for model in case.facts.all(Model):
        entry = model.assigned("config.return_dict") or model.call.entry("return_dict")
        if entry and entry.value.truth is False:
            yield Hit(entry.place, evidence, partial(set_value, entry, True), assumes)
