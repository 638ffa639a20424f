from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Hit, Safe, Tokens, certain_if
from ftfix.knowledge.shared.collators import label_padder, use_collator
from ftfix.knowledge.shared.row_conditions import IF_LENGTHS_DIFFER


def on_code(case: Case) -> Iterator[Hit]:
    for trainer in case.facts.trainers:
        padder, collation, inputs = label_padder(trainer), trainer.collation(case.versions), trainer.inputs
        labels = trainer.dataset.labels if trainer.dataset else None
        if not (trainer.plain and padder and labels and inputs) or trainer.batch_size == 1:
            continue
        # Tags are as long as the inputs that they belong to.
        made_by = labels[1].encoding if isinstance(labels[1], Tokens) else inputs
        if made_by.padding not in ("none", "longest") or collation in ("pad-labels", "unknown"):
            continue
        if collation == "stack" and inputs.padding == "none":
            continue  # the inputs fail first
        masks = collation == "language-model" and trainer.collator and trainer.collator.call.value("mlm", 1, True).truth
        yield Hit(
            trainer.collator.call.site if trainer.collator else trainer.call.site,
            [f"`{labels[0]}` is as long as each row needs, and nothing pads it."],
            None if masks else partial(use_collator, case, trainer, padder),
            "your own labels are the ones to train on" if collation == "language-model" else "",
            certainty=certain_if(
                made_by.padding == "none" and trainer.stock_batches and trainer.batch_size is not None
            ),
            safe_because=Safe.CRASHES,
            only_if=IF_LENGTHS_DIFFER,
        )
