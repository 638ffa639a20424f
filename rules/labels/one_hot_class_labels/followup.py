from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Edit, ErrorCase, Hit, Model, set_argument, wrap_code
from ftfix.knowledge.shared.feeds import Feed, feeds

from ..changes import cast_labels, change_labels
from ..losses import targets


def on_error(case: ErrorCase) -> Iterator[Hit]:
    for feed in feeds(case):
        rows = [row for field in feed.labels for row in field.present if isinstance(row, list)]
        if not (rows and feed.model and feed.model.head == "sequence" and len(set(map(len, rows))) == 1):
            continue
        site, name = feed.labels[0].source.site, feed.labels[0].name
        if all(row.count(1) == 1 and row.count(0) == len(row) - 1 for row in rows):
            fix = partial(change_labels, feed, "map(lambda row: {{column}: row[{column}].index(1)})", "", "{}.argmax()")
            yield Hit(site, [f"`{name}` holds rows with a single 1."], fix, "each text has one class")
        elif all(value in (0, 1) for row in rows for value in row):
            evidence = [f"`{name}` holds rows of integers with any number of 1s."]
            yield Hit(
                site, evidence, partial(_as_multi_label, case, feed, feed.model), "a text can have several classes"
            )
        return
    batch = case.observed.batch.get("labels")
    if batch and len(batch[1]) == 2 and case.observed.loss and batch[1] == case.observed.loss.scores:
        for entry in targets(case):
            evidence = ["The batch's labels have one value for each class."]
            yield Hit(entry.written, evidence, partial(wrap_code, entry, "{}.argmax(-1)"), "each text has one class")


def _as_multi_label(case: Case, feed: Feed, model: Model) -> list[Edit]:
    problem = set_argument(model.call, "problem_type", "multi_label_classification")
    return problem + cast_labels(case, feed, "float32", nested=True)
