from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Hit, Safe, certain_if
from ftfix.knowledge.shared.adapters import Config, gets_wrapper, wrappings
from ftfix.knowledge.shared.origins import is_result_of

from ..trainers import remove_argument, trl_trainers


def on_code(case: Case) -> Iterator[Hit]:
    for trainer in trl_trainers(case, "SFTTrainer", "DPOTrainer", "GRPOTrainer", since="0.27"):
        model, entry = trainer.model, trainer.entry("peft_config")
        if not (model and entry and Config.of(entry.value)) or model.called("merge_and_unload", "unload"):
            continue
        for call in wrappings(case.facts, model, trainer.call):
            same_config = call.value("peft_config", 1).resolved() is entry.value.resolved()
            assumes = "" if same_config else "the adapter that the model already has is the one to train"
            evidence = f"Line {call.site.span.location.line} has already put an adapter on the model."
            sure = call.site.certain and gets_wrapper(trainer, call)
            yield Hit(
                entry.place,
                [evidence],
                partial(remove_argument, case, entry),
                assumes,
                certainty=certain_if(sure),
                safe_because=Safe.CRASHES,
                at_once=True,
                only_if="" if is_result_of(trainer.entry("model"), call) else "the trainer gets peft's wrapper",
            )
