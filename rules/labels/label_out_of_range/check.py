from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import CannotEdit, Case, Edit, Hit, Model, set_constant
from ftfix.knowledge.shared.feeds import Feed, feeds
from ftfix.knowledge.shared.row_conditions import IF_ROW_IS_READ

from ..changes import change_labels, map_labels, set_outputs

MIN_SHARE_OF_CLASSES = 0.7  # with fewer of a range in use, the labels are codes; with more, a class is merely absent


def on_code(case: Case) -> Iterator[Hit]:
    for feed in feeds(case):
        model, loss = feed.model, case.observed.loss
        if not (model and (case.match or _takes_class_numbers(case, feed, model))):
            continue
        labels = {row for field in feed.labels for row in field.present + field.leaves if type(row) is int} - {-100}
        count = loss.scores[1] if loss and len(loss.scores) > 1 else _outputs(model)
        if not (labels and count and count > 1) or model.head not in ("sequence", "token", "none"):
            continue
        low, high = min(labels), max(labels)
        if low >= 0 and high < count:
            continue
        evidence = [
            f"`{feed.labels[0].name}` runs from {low} to {high}, and the head has outputs for 0 to {count - 1}."
        ]
        if _marks_unlabelled(labels, count, model):
            yield Hit(
                model.call.site,
                evidence,
                partial(_drop_unlabelled, feed),
                "-1 marks rows without a label",
                only_if=IF_ROW_IS_READ,
            )
            continue
        whole_range = len(labels) > MIN_SHARE_OF_CLASSES * (high - low + 1) or high - low < count
        classes = (high - min(low, 1) + 1 if high - low >= count else count) if whole_range else len(labels)
        first = min(low, 1) if classes > count else low
        numbers = (
            {label: label - first for label in labels}
            if whole_range
            else {label: n for n, label in enumerate(sorted(labels))}
        )
        assumes = f"there are {classes} classes" if classes > count else f"the classes are numbered from {low}"
        assumes = assumes if whole_range else f"the {classes} values stand for {classes} classes"
        yield Hit(
            model.call.site,
            evidence,
            partial(_fit, case, feed, model, numbers, count, classes),
            assumes,
            only_if=IF_ROW_IS_READ,
        )


def _takes_class_numbers(case: Case, feed: Feed, model: Model) -> bool:
    """A loss of the user's own counts too, if it is a plain cross-entropy."""
    trainer = feed.trainer
    if not (trainer and model.head == "sequence" and model.stock and trainer.collation(case.versions) != "unknown"):
        return False
    return trainer.stock or (trainer.stock_batches and case.facts.mentions("cross_entropy(", "CrossEntropyLoss("))


def _outputs(model: Model) -> int | None:
    if model.loaded:
        return model.loaded.outputs
    if "num_labels" in model.call.kwargs:
        return model.call.value("num_labels").as_(int)
    if {"id2label", "problem_type"} & set(model.call.kwargs) or not model.checkpoint:
        return None
    return model.checkpoint.config_labels or 2


def _marks_unlabelled(labels: set[int], count: int, model: Model) -> bool:
    """-1 is a class in a scale from -1 to 1, and beside the classes that the head was made for it is none."""
    chosen = bool({"num_labels", "id2label", "config"} & set(model.call.kwargs))
    return min(labels) == -1 and 0 in labels and (max(labels) >= max(count - 1, 2) or (chosen and count == 2))


def _drop_unlabelled(feed: Feed) -> list[Edit]:
    if any(field.kind is not int or set(field.present) == {-1} for field in feed.labels):
        raise CannotEdit  # nothing would be left of that split
    on_frame = "loc[lambda frame: frame[{column}] != -1].reset_index(drop=True)"
    return change_labels(feed, "filter(lambda row: row[{column}] != -1)", on_frame)


def _fit(case: Case, feed: Feed, model: Model, numbers: dict[int, int], count: int, classes: int) -> list[Edit]:
    return (_widen(case, model, count, classes) if classes > count else []) + _renumber(feed, numbers)


def _widen(case: Case, model: Model, count: int, classes: int) -> list[Edit]:
    if model.head != "none":
        return set_outputs(model.call, classes)
    sizes = [call.entry("out_features", 1) for call in case.facts.calls_to("torch.nn.Linear")]
    heads = [size for size in sizes if size and size.value.as_(int) == count]
    if not heads:
        raise CannotEdit
    return set_constant(heads[-1], classes)


def _renumber(feed: Feed, numbers: dict[int, int]) -> list[Edit]:
    shifts = {label - number for label, number in numbers.items()}
    if shifts == {0}:
        return []
    if any(field.kind is list for field in feed.labels):
        raise CannotEdit
    if len(shifts) > 1:
        return map_labels(feed, repr(numbers))
    shift = shifts.pop()
    change = f"{'-' if shift > 0 else '+'} {abs(shift)}"
    on_dataset = "map(lambda row: {{column}: row[{column}] " + change + "})"
    return change_labels(
        feed, on_dataset, "assign({name}=lambda frame: frame[{column}] " + change + ")", "{} " + change
    )
