from collections.abc import Iterator
from functools import partial

import libcst as cst

from ftfix.knowledge.api import Edit, ErrorCase, Hit, Node, chain, failing_lines

from ..outputs import whole_outputs

_OF_THE_OUTPUT = (
    "loss",
    "logits",
    "hidden_states",
    "attentions",
    "get",
    "keys",
    "items",
    "values",
    "last_hidden_state",
)


def on_error(case: ErrorCase) -> Iterator[Hit]:
    kind = case.match.groups.get("kind", "")
    for line in failing_lines(case) if kind else ():
        misused = [each for each in whole_outputs(case, line) if _as_tensor(each)]
        if not misused:
            continue
        run = misused[0].definition()
        uses = [each for each in whole_outputs(case, line.scope) if each.definition() == run]
        evidence = [f"`{misused[0].code}` is the whole output."]
        if kind.startswith("BaseModel"):
            if run.scope.name == "forward" and not any("[" in each.code for each in run.scope.results()):
                fix = partial(_take, ".last_hidden_state[:, 0]", misused, uses)
                yield Hit(misused[0].span, evidence, fix, "the first token's state stands for the text")
        else:
            field = ".loss" if line.calls("backward") and misused[0].parent.name == "backward" else ".logits"
            yield Hit(
                misused[0].span, evidence, partial(_take, field, misused, uses), f"its {field[1:]} is what you want"
            )
        return


def _as_tensor(output: Node) -> bool:
    parent = output.parent
    if parent.is_a(cst.Attribute):
        return parent.name not in _OF_THE_OUTPUT and parent.name != "pooler_output"
    return parent.is_a(cst.Arg, cst.BinaryOperation) and not parent.parent.name[:1].isupper()


def _take(field: str, misused: list[Node], uses: list[Node]) -> list[Edit]:
    """At the call, if nothing needs the whole output. A `compute_loss` returns it."""
    run = misused[0].definition()
    reads = [each for each in uses if each != run]
    if all(map(_as_tensor, reads)):
        return chain(run, field)
    return [edit for each in reads if _as_tensor(each) for edit in chain(each, field)]
