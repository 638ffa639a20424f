from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Edit, Entry, Hit, Safe, Trainer, certain_if, drop_callee, remove
from ftfix.knowledge.shared.row_conditions import IF_LENGTHS_DIFFER


def on_code(case: Case) -> Iterator[Hit]:
    for trainer in case.facts.trainers:
        entry = trainer.entry("data_collator")
        if (
            trainer.kind != "SFTTrainer"
            or not entry
            or trainer.collation(case.versions) not in ("language-model", "pad")
        ):
            continue
        prepares = trainer.setting("dataset_kwargs").is_none and trainer.sft_option("packing").truth is False
        unpadded = trainer.dataset is not None and (
            trainer.inputs.padding == "none" if trainer.inputs else "input_ids" not in trainer.dataset.columns
        )
        if trainer.collator and trainer.collator.call.name.startswith("transformers.") and trainer.batch_size != 1:
            sure = case.versions.at_least("trl", "1.7") and prepares and unpadded and trainer.batch_size is not None
            evidence = [f"{trainer.collator.call.last} does not pad the labels that SFTTrainer adds."]
            yield Hit(
                entry.place,
                evidence,
                partial(_remove, case, trainer, entry),
                certainty=certain_if(sure),
                safe_because=Safe.CRASHES,
                only_if=IF_LENGTHS_DIFFER,
            )


def _remove(case: Case, trainer: Trainer, entry: Entry) -> list[Edit]:
    inline = trainer.collator and entry.site and entry.site.node is trainer.collator.call.site.node
    return remove(entry) + (drop_callee(case.facts, trainer.collator.call) if inline and trainer.collator else [])
