from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import ErrorCase, Hit, Model, set_argument
from ftfix.knowledge.shared.reloading import path_of, saves


def on_error(case: ErrorCase) -> Iterator[Hit]:
    for load in case.failing_calls(".from_pretrained"):
        model = load.result
        if not (isinstance(model, Model) and model.source and {"num_labels", "id2label", "config"} & set(load.kwargs)):
            continue
        # What the script has just trained must not get a new head.
        if "Classification" in model.class_name and path_of(model.source) not in [
            path_of(f) for _, f in saves(case, load.site)
        ]:
            fix = partial(set_argument, load, "ignore_mismatched_sizes", True)
            evidence = ["This load sets the number of labels."] if {"num_labels", "id2label"} & set(load.kwargs) else []
            yield Hit(load.site, evidence, fix, "you want a new head, and not the one that was trained")
