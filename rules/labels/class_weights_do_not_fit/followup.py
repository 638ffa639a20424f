from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import ErrorCase, Hit, wrap_code


def on_error(case: ErrorCase) -> Iterator[Hit]:
    if "Double" not in str(case.match.error):
        return
    for call in case.facts.calls_to("torch.nn.CrossEntropyLoss", "torch.nn.functional.cross_entropy"):
        if weight := call.entry("weight"):
            yield Hit(
                weight.place,
                ["The weights are float64, as NumPy's are."] if case.match.in_context else [],
                partial(wrap_code, weight, "{}.float()"),
                assumes="the model computes in float32",
            )
