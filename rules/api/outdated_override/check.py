import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from ftfix.knowledge.api import CannotEdit, Case, Class, Edit, Function, Hit, Safe, Trainer, append_items
from ftfix.versions.lookup import Libraries, Name

# What Trainer has come to pass to each method, and how many arguments go before it by position, `self` included.
ADDED = {
    "compute_loss": ("num_items_in_batch", None),
    "training_step": ("num_items_in_batch", 3),
    "log": ("start_time", 2),
    "_get_train_sampler": ("train_dataset", 1),
}
PLAIN = ("Trainer", "Seq2SeqTrainer", "SFTTrainer", "DPOTrainer")


def on_code(case: Case) -> Iterator[Hit]:
    libraries = Libraries(case.versions)
    for made in case.facts.all(Class):
        if not (made.library_base and re.fullmatch(r"(transformers|trl)\.\w*Trainer", made.library_base.name)):
            continue
        for method, (parameter, position) in ADDED.items():
            function = made.scope.names.get(method)
            if not isinstance(function, Function) or function.site.guarded or function.decorators:
                continue
            if method.endswith("_sampler") and made.find("get_train_dataloader"):
                continue  # then it is the class itself that calls it
            failed = case.match is not None and case.match.subject == method
            if method == "training_step" and not failed and _has_own_loop(made):
                continue
            if not failed and _only_subclasses_are_used(case, made, method):
                continue
            if method == "compute_loss" and not failed and _has_own_step(case, made):
                continue
            passed = failed or libraries.works(Name("keyword", "transformers", f"Trainer.{method}", parameter))
            if passed and not _accepts(function.node.params, parameter, position):
                evidence = f"Trainer passes `{parameter}` to `{method}`, and {made.name}'s does not take it."
                place = function.site.part(getattr(function.node, "name", function.node))
                trainers = _trainers_of(case, made)
                yield Hit(
                    place,
                    [evidence],
                    partial(_add, case, made, function, parameter),
                    subject=method,
                    safe_because=Safe.CRASHES,
                    errors=("TypeError",),
                    raised_at=next((each.started for each in trainers), None),
                    only_if=_if_trainer_calls_it(case, method, trainers),
                )


def _trainers_of(case: Case, made: Class) -> list[Trainer]:
    return [each for each in case.facts.trainers if each.subclass and made in each.subclass.lineage()]


def _if_trainer_calls_it(case: Case, method: str, trainers: list[Trainer]) -> str:
    """Every step calls the two methods of a step. The others are called only with some data and settings."""
    is_idle = not all(each.called("train") for each in trainers)
    is_called = method in ("compute_loss", "training_step") and all(each.kind in PLAIN for each in trainers)
    # A run that is resumed after its last step takes none.
    resumes = any(value.truth for each in trainers for call in each.called("train") for value in call.values)
    may_be_over = resumes or len(case.facts.trainers) > 1
    is_sure = is_called and not (is_idle or may_be_over)
    return "" if is_sure else "Trainer's own code calls this method"


def _has_own_loop(made: Class) -> bool:
    loops = (made.scope.names.get(name) for name in ("train", "_inner_training_loop"))
    # A span would cost the positions of the whole file.
    codes = (loop.site.unit.tree.code_for_node(loop.node) for loop in loops if isinstance(loop, Function))
    return any("self.training_step(" in code for code in codes)


def _only_subclasses_are_used(case: Case, made: Class, method: str) -> bool:
    """Whether every trainer of this class is of a subclass that has its own method."""
    used = [each.subclass for each in _trainers_of(case, made) if each.subclass]
    return bool(used) and all(subclass.find(method) is not made.find(method) for subclass in used)


def _has_own_step(case: Case, made: Class) -> bool:
    """Whether only the class itself calls `compute_loss`. Trainer does in its `training_step`, and to evaluate."""
    step = made.find("training_step")
    if not isinstance(step, Function) or ".training_step(" in step.site.unit.tree.code_for_node(step.node):
        return False
    return bool(made.find("prediction_step")) or not case.facts.mentions("eval_dataset", ".evaluate(", ".predict(")


def _accepts(parameters: cst.Parameters, name: str, position: int | None) -> bool:
    if position is not None:
        count = len(parameters.posonly_params) + len(parameters.params)
        return isinstance(parameters.star_arg, cst.Param) or count > position
    named = (each.name.value for each in (*parameters.params, *parameters.kwonly_params))
    return parameters.star_kwarg is not None or name in named


def _add(case: Case, made: Class, function: Function, parameter: str) -> list[Edit]:
    node, site = function.node, function.site
    if not isinstance(node, cst.FunctionDef) or not isinstance(node.body, cst.IndentedBlock) or not node.params.params:
        raise CannotEdit
    last = node.params.params[-1]
    end = site.part(last.default or (last.annotation.annotation if last.annotation else last.name)).span.end
    start = site.part(last.name).span
    edits = append_items(start.between(start.start, end), [f"{parameter}=None"])
    if node.name.value == "compute_loss" and _may_accumulate(case, made):
        first = site.part(node.body.body[1 if node.get_docstring() else 0]).span
        line = "self.model_accepts_loss_kwargs = False  # so that Trainer averages this loss over accumulated batches"
        edits.append(first.inserted(first.line_start, f"{first.indent}{line}\n"))
    return edits


def _may_accumulate(case: Case, made: Class) -> bool:
    trainers = [trainer for trainer in case.facts.trainers if trainer.subclass is made]
    steps = {trainer.setting("gradient_accumulation_steps", default=1).as_(int) for trainer in trainers}
    return steps != {1} and not case.facts.mentions("model_accepts_loss_kwargs")
