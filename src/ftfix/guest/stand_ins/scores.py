"""A random model often scores 0, and so never beats a best score that starts at 0. The real model would."""

from __future__ import annotations

import ast
import builtins
import copy
import numbers
from typing import Any

from ..protocol.codes import Substituted
from ..record import record


def with_a_first_best(tree: ast.Module) -> ast.Module:
    """The same code on the same lines, where `if score > best: best = score` also holds while both are 0."""
    vars(builtins)["_ftfix_both_zero"] = _both_zero
    for branch in [node for node in ast.walk(tree) if isinstance(node, ast.If)]:
        kept = {(ast.unparse(best), ast.unparse(score)) for each in branch.body for best, score in _assignments(each)}
        if kept:
            branch.test = _with_ties(branch.test, kept)
    return ast.fix_missing_locations(tree)


def _assignments(statement: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
    if not isinstance(statement, ast.Assign):
        return []
    target, value = statement.targets[0], statement.value
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return list(zip(target.elts, value.elts))  # noqa: B905  (Python 3.9)
    return [(target, value)]


def _with_ties(test: ast.expr, kept: set[tuple[str, str]]) -> ast.expr:
    if isinstance(test, ast.BoolOp):
        test.values = [_with_ties(each, kept) for each in test.values]
    if not (isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(test.ops[0], (ast.Gt, ast.Lt))):
        return test
    score, best = test.left, test.comparators[0]
    if isinstance(test.ops[0], ast.Lt):
        score, best = best, score
    if isinstance(score, ast.Constant):  # a limit, as in `if start < 0: start = 0`
        return test
    if isinstance(best, ast.BinOp) and isinstance(best.op, ast.Add):  # with the least gain that counts
        best = best.left
    has_effects = any(isinstance(node, (ast.Call, ast.NamedExpr)) for node in ast.walk(test))
    if has_effects or (ast.unparse(best), ast.unparse(score)) not in kept:
        return test
    arguments: list[ast.expr] = [copy.deepcopy(score), copy.deepcopy(best), ast.Constant(test.lineno)]
    tie = ast.copy_location(ast.Call(ast.Name("_ftfix_both_zero", ast.Load()), arguments, []), test)
    return ast.copy_location(ast.BoolOp(ast.Or(), [test, tie]), test)


def _both_zero(score: Any, best: Any, line: int) -> bool:
    is_tie = all(isinstance(each, numbers.Real) and each == 0 for each in map(_number, (score, best)))
    if not (is_tie and record.losses and record.real_sizes):
        return False
    record.substituted(Substituted.ZERO_AS_BEST, line=line)
    return True


def _number(value: Any) -> Any:
    return value.item() if getattr(value, "ndim", None) == 0 else value
