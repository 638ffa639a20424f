from collections.abc import Iterator
from functools import partial

import libcst as cst

from ftfix.knowledge.api import (
    Edit,
    ErrorCase,
    Hit,
    Node,
    chain,
    failing_lines,
    failing_trainers,
    insert_after,
    insert_before,
    upstream,
)
from ftfix.knowledge.shared.metric_functions import hook_code

ASSUMES = "the logits are the first of the model's outputs"


def on_error(case: ErrorCase) -> Iterator[Hit]:
    if case.facts.mentions("QuestionAnswering"):  # which needs both its start and its end logits
        return
    frames = " ".join(map(str, case.match.chain.frames))
    for line in failing_lines(case):
        if fields := _fields(line):
            evidence = [f"`{fields[0].code}` is used as one array."] if "'tuple'" in case.match.error.message else []
            yield Hit(fields[0].span, evidence, partial(_take_first, fields), ASSUMES)
            return
    for trainer in failing_trainers(case):
        if "self.preprocess_logits_for_metrics(" in frames:
            if (function := hook_code(trainer, "preprocess_logits_for_metrics")) and function.parameters:
                yield Hit(function.span, fix=partial(_take_first_logits, function), assumes=ASSUMES)
        elif "self.compute_metrics(" in frames and (function := hook_code(trainer)) and function.parameters:
            yield from _unpacked(function)


def _fields(line: Node) -> list[Node]:
    """Each `outcome.predictions` in the function, if one of them reaches this line."""
    reaching = {each.code for code in upstream(line) for each in code.find(cst.Attribute) if each.name == "predictions"}
    fields = (each for each in line.scope.find(cst.Attribute) if each.code in reaching)
    return [each for each in fields if not each.parent.is_a(cst.Subscript) and not each.code.startswith("self.")]


def _unpacked(function: Node) -> Iterator[Hit]:
    for outcome in function.variables(function.parameters[0])[:1]:
        parent = outcome.parent
        if parent.code == f"{outcome.code}[0]":
            yield Hit(parent.span, fix=partial(_take_first, [parent]), assumes=ASSUMES)
        elif isinstance(parent.syntax, cst.Assign) and isinstance(target := parent.syntax.targets[0].target, cst.Tuple):
            name = parent.part(target.elements[0].value).code
            yield Hit(parent.span, fix=partial(insert_after, parent.step, f"{name} = {name}[0]"), assumes=ASSUMES)


def _take_first(tuples: list[Node]) -> list[Edit]:
    return [edit for each in tuples for edit in chain(each, "[0]")]


def _take_first_logits(function: Node) -> list[Edit]:
    name = function.parameters[0]
    if not function.body:
        return _take_first(function.variables(name))
    return insert_before(function.body[0].step, f"if isinstance({name}, tuple):", f"\t{name} = {name}[0]")
