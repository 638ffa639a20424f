import re
from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Certainty, Encoding, Field, Hit, Safe, certain_if, remove, set_argument
from ftfix.knowledge.shared.collators import label_padder, use_collator
from ftfix.knowledge.shared.row_conditions import IF_LENGTHS_DIFFER, known_rows

PIECE = re.compile(r"\w+|[^\w\s]+")  # a word or a punctuation mark
MIN_LIMIT = 64  # a lower one may cut every text to the same length


def on_code(case: Case) -> Iterator[Hit]:
    for encoding in case.facts.encodings:
        call = encoding.call
        if call.value("return_tensors").as_(str) != "pt" or call.name == "encode":
            continue
        if encoding.padding == "none" and encoding.mapping != "row":
            # Under `map` the tensors become lists again, so the collator is the one to pad.
            fix = partial(remove, call.kwargs["return_tensors"]) if encoding.mapping else None
            evidence = ["This asks for one tensor of several texts, without padding."]
            assumes = "nothing here needs tensors" if fix else ""
            yield Hit(
                call.site,
                evidence,
                fix or partial(set_argument, call, "padding", True),
                assumes,
                certainty=certain_if(_varies(encoding)),
                safe_because=Safe.CRASHES,
                only_if=IF_LENGTHS_DIFFER,
            )
        elif encoding.padding == "max_length" and encoding.truncates is False:
            evidence = ["This pads short texts to max_length, and leaves longer ones as they are."]
            fix = partial(set_argument, call, "truncation", True)
            yield Hit(
                call.site, evidence, fix, "the text beyond max_length can be dropped", certainty=Certainty.SUSPECTED
            )
    for trainer in case.facts.trainers:
        inputs, batch_size = trainer.inputs, trainer.batch_size
        if not (inputs and trainer.plain and trainer.dataset and trainer.dataset.labels and batch_size != 1):
            continue
        if trainer.collation(case.versions) == "stack" and inputs.padding != "unknown":
            if inputs.padding == "max_length" and inputs.truncates:
                continue
            fix = partial(use_collator, case, trainer, label_padder(trainer) or "DataCollatorWithPadding")
            evidence = ["The rows differ in length, and this trainer has no collator that pads."]
            sure = inputs.padding == "none" and trainer.stock_batches and bool(batch_size) and _varies(inputs)
            yield Hit(
                trainer.call.site,
                evidence,
                fix,
                certainty=certain_if(sure),
                safe_because=Safe.CRASHES,
                only_if=IF_LENGTHS_DIFFER,
            )


def _varies(encoding: Encoding) -> bool:
    """Whether several texts are tokenized whose lengths are all but sure to differ."""
    text = encoding.text
    rows = known_rows(text)
    if encoding.call.value("is_split_into_words").truth is not False and not isinstance(text, Field):
        return False  # the list is one text
    # A low limit may cut every text to the same length.
    limit = encoding.call.value("max_length", default=MIN_LIMIT).as_(int) or 0
    if rows:
        return len({min(len(PIECE.findall(str(row))), limit) for row in rows}) > 1
    return isinstance(text, Field) and limit >= MIN_LIMIT
