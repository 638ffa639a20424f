from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import CannotEdit, Case, Dataset, Edit, Entry, Hit, Map, Safe, Seq, code_of, set_code, spell

from ..trainers import trl_trainers


def on_code(case: Case) -> Iterator[Hit]:
    for trainer in trl_trainers(case, "SFTTrainer", "DPOTrainer", "GRPOTrainer", since="1.10"):
        entry, data = trainer.entry("train_dataset"), trainer.given("train_dataset")
        only_if = "the trainer is made with this data" if trainer.assigned("train_dataset") else ""
        if entry and isinstance(data, Dataset) and data.frame:
            yield Hit(
                entry.place,
                ["It is a pandas DataFrame."],
                partial(convert, case, entry, "from_pandas"),
                safe_because=Safe.CRASHES,
                at_once=True,
                only_if=only_if,
            )
        elif entry and isinstance(data, Seq):
            # With a collator of the script's own, rows may hold images, which Arrow would store in another form.
            plain = data.items and not trainer.entry("data_collator")
            rows = plain and all(isinstance(row, Map) for row in data.items)
            yield Hit(
                entry.place,
                ["It is a list."],
                partial(convert, case, entry, "from_list") if rows else None,
                safe_because=Safe.CRASHES,
                at_once=True,
                only_if=only_if,
            )


def convert(case: Case, entry: Entry, method: str) -> list[Edit]:
    if entry.site is None:
        raise CannotEdit
    name, imports = spell(case.facts, entry.site, "datasets.Dataset")
    return imports + set_code(entry, f"{name}.{method}({code_of(entry)})")
