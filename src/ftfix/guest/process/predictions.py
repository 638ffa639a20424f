"""Telling whether the script failed because of a result that the real model, fully trained, would change.

It did if its own check refused a result of the model, or if a choice that was made by such a result left it with
nothing: no best epoch, no confident row, no prediction of a class to divide by.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from ..callers import is_users
from ..record import record
from ..shortening import loops
from .dependencies import Code, name_of
from .failing import Failing

_WITHIN_A_BATCH = {"forward", "backward", "fetch", "_map_single", "training_step", "compute_loss"}
_CHOOSING = {"argmax", "argmin", "topk", "round", "gt", "ge", "lt", "le", "eq"}
_THE_SAME_FOR_ANY_WEIGHTS = {"isnan", "isinf", "isfinite", "allclose", "isclose", "equal", "array_equal", "isinstance"}
# These are messages of Python, numpy and torch.
_ABOUT_NOTHING = re.compile(r"\bempty\b|with size 0|zero-size")
_ABOUT_LENGTH = re.compile(r"(?i)out of (?:range|bounds)|length|shape|first dimension|not enough values")


def depends_on_predictions(failing: Failing) -> bool:
    statement = _statement_after_the_model(failing)
    if statement is None:
        return False
    results = _ModelResults(failing)
    if isinstance(statement.node, (ast.Assert, ast.Raise)):
        return failing.test is not None and results.judges_a_result(failing.test)
    return results.chooses_by_a_result(map(statement.part, _empty_parts(failing, statement.node)))


def counts_the_steps(failing: Failing) -> bool:
    """Tell whether the script's own check wanted more of what a loop or a trainer counts."""
    statement = _statement_after_the_model(failing) if record.losses else None
    if statement is None or failing.test is None:
        return False
    must_hold = isinstance(statement.node, ast.Assert)
    comparisons = (part for part in ast.walk(failing.test.node) if isinstance(part, ast.Compare))
    sides = (side for each in comparisons for side in _too_small(each, must_hold=must_hold))
    return any(name_of(part) in {*loops.counters, "global_step"} for side in sides for part in ast.walk(side))


def _too_small(comparison: ast.Compare, *, must_hold: bool) -> list[ast.expr]:
    """Give the sides that would pass the check if they were larger."""
    if not _judges_values(comparison):
        return []
    sides, operator = [comparison.left, comparison.comparators[0]], comparison.ops[0]
    if isinstance(operator, (ast.Eq, ast.NotEq)):
        return sides
    return sides[:1] if isinstance(operator, (ast.Gt, ast.GtE)) == must_hold else sides[1:]


def attributes_too_short(failing: Failing) -> set[str]:
    """For an error about a length, name the attributes that the statement's values were read from.

    An empty list gives none, as it is empty in any run.
    """
    statement = _statement_after_the_model(failing) if _ABOUT_LENGTH.search(str(failing.error)) else None
    if statement is None or _empty_parts(failing, statement.node):
        return set()
    sources = failing.dependencies.sources_of([statement])
    return {code.node.attr for code in sources if isinstance(code.node, ast.Attribute)}


def _statement_after_the_model(failing: Failing) -> Code | None:
    """Give the script's statement that failed, if that was after the model ran and outside a batch."""
    is_within_a_batch = any(frame.f_code.co_name in _WITHIN_A_BATCH for frame, _ in failing.frames)
    return failing.statement if record.model_lines and not is_within_a_batch else None


class _ModelResults:
    """Tells which expressions of the script hold what the model computed."""

    def __init__(self, failing: Failing) -> None:
        self.dependencies, frames = failing.dependencies, failing.frames
        calls = [code for code in self.dependencies.everything if isinstance(code.node, ast.Call)]
        # After `trainer.train()`, the trainer holds scores.
        self._holders = {_called_on(call.node) for call in calls if _ran_the_model(call)} - {""}
        # A library passes results to `compute_metrics` and to callbacks.
        self._callbacks = {
            inner.f_code.co_name
            for (outer, _), (inner, _) in zip(frames, frames[1:])  # noqa: B905, RUF007  (for Python 3.9)
            if not is_users(outer.f_code.co_filename) and is_users(inner.f_code.co_filename)
        }

    def judges_a_result(self, test: Code) -> bool:
        parts = list(ast.walk(test.node))
        if any(name_of(part) in _THE_SAME_FOR_ANY_WEIGHTS for part in parts):
            return False
        comparisons = [part for part in parts if isinstance(part, ast.Compare)]
        if not comparisons:
            return self.chooses_by_a_result([test])
        return any(_judges_values(each) and self._is_a_result(test.part(each)) for each in comparisons)

    def chooses_by_a_result(self, values: Iterable[Code]) -> bool:
        sources = self.dependencies.sources_of(values)
        return any(_chooses(code.node) and self._is_a_result(code) for code in sources)

    def _is_a_result(self, value: Code) -> bool:
        return any(map(self._comes_from_the_model, self.dependencies.sources_of([value])))

    def _comes_from_the_model(self, code: Code) -> bool:
        node, function = code.node, code.function
        if isinstance(node, ast.Attribute):
            return node.attr == "state" and name_of(node.value) in self._holders
        if isinstance(node, ast.Name) and function and function.name in self._callbacks:
            return node.id in {each.arg for each in function.args.args} - {"self"}
        return isinstance(node, ast.Call) and _ran_the_model(code)


def _ran_the_model(call: Code) -> bool:
    return any((call.file, line) in record.model_lines for line in call.lines)


def _called_on(call: ast.AST) -> str:
    return name_of(getattr(getattr(call, "func", None), "value", call))


def _judges_values(comparison: ast.Compare) -> bool:
    """Say whether other weights could change its outcome. A loss of 0, a None or a wrong length is a fault with any."""
    if isinstance(comparison.ops[0], (ast.In, ast.NotIn)):
        return not isinstance(comparison.left, ast.Constant)
    with_zero = all(isinstance(each, ast.Constant) and each.value == 0 for each in comparison.comparators)
    return _chooses(comparison) and not with_zero


def _chooses(node: ast.AST) -> bool:
    if not isinstance(node, ast.Compare):
        return isinstance(node, ast.Call) and name_of(node.func) in _CHOOSING
    sides = (node.left, *node.comparators)
    counts = any(isinstance(side, ast.Call) and name_of(side.func) == "len" for side in sides)
    return not counts and not isinstance(node.ops[0], (ast.Is, ast.IsNot, ast.In, ast.NotIn))


def _empty_parts(failing: Failing, statement: ast.AST) -> list[ast.AST]:
    """Give the parts of the statement that were zero, empty, None or not set, if the error may come of that."""
    error, variables = failing.error, failing.variables
    own_parts = (child for child in ast.iter_child_nodes(statement) if not isinstance(child, ast.stmt))
    parts = [part for child in own_parts for part in ast.walk(child)]
    if isinstance(error, ZeroDivisionError):
        return [part.right for part in parts if isinstance(part, ast.BinOp) and isinstance(part.op, ast.Div)]
    names = [part for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)]
    if isinstance(error, NameError):
        return [name for name in names if f"'{name.id}'" in str(error)]
    if _ABOUT_NOTHING.search(str(error)):
        return [part for part in parts if isinstance(getattr(part, "ctx", ast.Load()), ast.Load)]
    if "None" in str(error):
        return [name for name in names if variables.get(name.id, name) is None]
    if isinstance(error, IndexError):
        return [name for name in names if _is_empty_list(variables.get(name.id))]
    return []


def _is_empty_list(value: object) -> bool:
    return type(value) is list and not value
