from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Certainty, Field, Hit, Text, Value, ingredients
from ftfix.knowledge.shared.data_loading import describe_nulls, drop_nulls
from ftfix.knowledge.shared.row_conditions import IF_ROW_IS_READ


def on_code(case: Case) -> Iterator[Hit]:
    texts: list[Value] = []
    for encoding in case.facts.encodings:
        # A formatted string turns None into "None", and a condition may skip it.
        if encoding.call.site.certain:
            texts += [encoding.text, encoding.call.value("text_pair", 1), encoding.call.value("text_target")]
    for trainer in case.facts.trainers:
        if trainer.kind == "SFTTrainer" and trainer.dataset and not trainer.inputs:
            column = trainer.sft_option("dataset_text_field", "text").as_(str)
            texts += [
                value for name, value in trainer.dataset.columns.items() if name == column and case.facts.texts(trainer)
            ]
    fields = [part for text in texts if not isinstance(text, Text) for part in ingredients(text)]
    for field in dict.fromkeys(part for part in fields if isinstance(part, Field)):
        assumes = f"rows without `{field.name}` can be dropped"
        if field.null_rows:
            yield Hit(
                field.source.site,
                [describe_nulls(field)],
                partial(drop_nulls, field),
                assumes,
                only_if=IF_ROW_IS_READ,
            )
        elif field.rows is None and field.exact:
            evidence = [f"`{field.name}` is tokenized as it was loaded, with nothing to drop its nulls."]
            yield Hit(field.source.site, evidence, partial(drop_nulls, field), assumes, certainty=Certainty.SUSPECTED)
