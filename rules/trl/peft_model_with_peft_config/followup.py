from collections.abc import Iterator
from functools import partial

import libcst as cst

from ftfix.knowledge.api import (
    Certainty,
    Edit,
    Entry,
    ErrorCase,
    Hit,
    Node,
    failing_trainers,
    operand_of,
    set_code,
    spell,
)


def on_error(case: ErrorCase) -> Iterator[Hit]:
    """For an adapter that only some runs add. Each fix does what the trainer itself used to do."""
    for trainer in failing_trainers(case):
        model, config = trainer.entry("model"), trainer.entry("peft_config")
        if not (model and model.site and config and Node.at(model.site).is_a(cst.Name, cst.Attribute)):
            continue
        if trainer.kind == "DPOTrainer":
            fix, assumes = partial(_merge_if_wrapped, case, model), "the new adapter goes on top of the old one"
        else:
            fix = partial(_unless_wrapped, case, model, config)
            assumes = "the adapter that the model already has is the one to train"
        yield Hit(config.place, ["The model has an adapter by then."], fix, assumes, certainty=Certainty.PROBABLE)


def _merge_if_wrapped(case: ErrorCase, model: Entry) -> list[Edit]:
    assert model.site
    wrapper, importing = spell(case.facts, model.site, "peft.PeftModel")
    name = operand_of(model)
    return importing + set_code(model, f"{name}.merge_and_unload() if isinstance({name}, {wrapper}) else {name}")


def _unless_wrapped(case: ErrorCase, model: Entry, config: Entry) -> list[Edit]:
    assert model.site
    wrapper, importing = spell(case.facts, model.site, "peft.PeftModel")
    return importing + set_code(config, f"None if isinstance({operand_of(model)}, {wrapper}) else {operand_of(config)}")
