from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Hit
from ftfix.knowledge.shared.adapters import adapters, set_targets

from ..layers import EVERY_NAME, LAYERS, counterparts


def on_code(case: Case) -> Iterator[Hit]:
    for adapter in adapters(case.facts):
        layers, config = LAYERS.get(adapter.model_type or ""), adapter.config
        entry, targets = config.entry("target_modules"), config.targets
        if not (layers and entry and targets) or config.entry("target_parameters"):
            continue
        # A name that is not in the table may be an embedding or a head that the model has.
        if set(targets) <= EVERY_NAME - set(layers.names):
            usual = list(layers.usual)
            evidence = f"{adapter.model_type} has no {' or '.join(targets)}. Its attention has {' and '.join(usual)}."
            assumes = "the layers that do the same work are the ones to adapt"
            yield Hit(
                entry.place,
                [evidence],
                partial(set_targets, entry, counterparts(targets, layers.in_blocks)),
                assumes,
                on_first_use=True,
                raised_at=adapter.call.site,
            )
