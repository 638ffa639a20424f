"""Shortening the script's own loops around the model, so that it goes on to evaluate and save."""

from __future__ import annotations

import ast
import builtins
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..callers import calling_frames, is_inside_method_of
from ..protocol.codes import Substituted
from ..record import record
from . import lockstep
from .cuts import MAX_ACCUMULATION, MAX_EFFORT, Work, cuts, length

MAX_BACKWARD_PASSES = 40
MAX_UNTRAINED_ROUNDS = 20
FEW = 3  # rounds or optimizer steps, after which a costly loop ends
MAX_EFFORT_OF_SHORT = 5 * MAX_EFFORT
SHORT, SHORT_WHEN_WHOLE = 10, 100  # loops of this many rounds, such as epochs and folds, run to their end
_WORK_ON_ONE_BATCH = {"_map_single", "fetch", "training_step", "evaluation_loop", "compute_loss"}

# The variables that loops set or add to.
changed: set[str] = set()
counters: set[str] = set()  # those of them that a training loop adds 1 to
# What the script does only in some rounds of a loop, which a dry run may never come to.
assigned_at_times: set[str] = set()
called_at_times: set[str] = set()


@dataclass(frozen=True, eq=False)
class Running:
    """A loop of the script's that is under way."""

    items: Any  # None in a `while`
    may_leave: bool  # by `break` or `return`
    steps_on_last_round: bool  # it tests `count % n == 0 or ...`, as accumulation does for a last, smaller group
    rounds: lockstep.Rounds


running: list[Running] = []  # the innermost last


def shortened(tree: ast.Module) -> ast.Module:
    """The same code on the same lines, with each loop that calls something passed through `_rounds`."""
    vars(builtins)["_ftfix_rounds"] = _listed_rounds
    return ast.fix_missing_locations(_Loops().visit(tree))  # type: ignore[no-any-return]


class _Loops(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        compiled = any(word in ast.unparse(each) for each in node.decorator_list for word in ("jit", "compile"))
        return node if compiled else self.generic_visit(node)

    def visit_For(self, node: ast.For) -> ast.AST:
        if self._may_be_cut(node):
            node.iter = ast.copy_location(_call_rounds(node, node.iter), node.iter)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        if not self._may_be_cut(node) or node.orelse:
            return node
        leave = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
        body = [ast.copy_location(leave, node.test), *node.body]
        return ast.copy_location(ast.For(ast.Name("_ftfix_round", ast.Store()), _call_rounds(node), body, []), node)

    def _may_be_cut(self, loop: ast.stmt) -> bool:
        """A generator's loop is left alone: whatever takes from it would run dry."""
        inside = list(ast.walk(loop))
        changed.update(filter(None, map(_changed_name, inside)))
        for part in (part for branch in inside if isinstance(branch, ast.If) for part in ast.walk(branch)):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                assigned_at_times.add(part.id)
            elif isinstance(part, ast.Call):
                called_at_times.add(getattr(part.func, "attr", None) or getattr(part.func, "id", ""))
        self.generic_visit(loop)
        kinds = set(map(type, inside))
        return ast.Call in kinds and not kinds & {ast.Yield, ast.YieldFrom}


def _changed_name(node: ast.AST) -> str:
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("append", "extend", "add", "update"):
        node = node.func.value  # type: ignore[attr-defined]
    elif not isinstance(getattr(node, "ctx", None), ast.Store):
        return ""
    while isinstance(node, ast.Subscript):
        node = node.value
    return getattr(node, "id", "") or getattr(node, "attr", "")


def _call_rounds(loop: ast.stmt, *items: ast.expr) -> ast.Call:
    inside = list(ast.walk(loop))
    may_leave = any(isinstance(node, (ast.Break, ast.Return)) for node in inside)
    choices = (node for node in inside if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or))
    on_last_round = any(isinstance(part, ast.Mod) for choice in choices for part in ast.walk(choice))
    additions = (node for node in inside if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add))
    counted = " ".join(_changed_name(node.target) for node in additions if getattr(node.value, "value", 0) == 1)
    facts = [ast.Constant(fact) for fact in (loop.lineno, may_leave, on_last_round, counted)]
    return ast.Call(ast.Name("_ftfix_rounds", ast.Load()), [*facts, *items], [])


def _listed_rounds(line: int, may_leave: bool, on_last_round: bool, counted: str, *source: Any) -> Iterator[Any]:
    items, start = source[0] if source else None, cuts.work
    rounds = lockstep.Rounds(length(items) if isinstance(items, (range, list)) else 0, may_leave)
    running.append(loop := Running(items, may_leave, on_last_round, rounds))
    try:
        yield from _rounds(line, rounds, *source)
    finally:
        running.remove(loop)
        if cuts.since(start).backward_passes:  # a thorough attempt runs any other loop to its end
            counters.update(counted.split())


def _rounds(line: int, rounds: lockstep.Rounds, *source: Any) -> Iterator[Any]:
    __raises_as_the_library__ = True  # noqa: F841  (the script may loop over what is not iterable)
    items = source[0] if source else itertools.repeat(None)
    start, done, busy, calls = cuts.work, 0, 0, cuts.model_calls
    may_end, effort = True, lockstep.effort()
    for item in items:
        if cuts.model_calls != calls:
            busy, calls = busy + 1, cuts.model_calls
            if may_end and _has_run_enough(items, busy, cuts.since(start), lockstep.effort() - effort):
                if not _is_part_of_a_result():
                    break
                may_end = False
        done += 1
        yield item
    else:
        return
    # The last round is often special: a smaller batch, or the one that saves.
    counted = getattr(items, "iterable", items)  # inside a progress bar
    last = list(counted[done:][-1 - rounds.extra :]) if isinstance(counted, (range, list)) else []
    record.substituted(Substituted.SHORT_LOOP, line=line)
    if rounds.has_collectives:
        lockstep.cut_loops.append((line, done))
    cuts.results_cut |= not cuts.since(start).backward_passes
    cuts.made.add((done + len(last), length(counted)))
    if isinstance(counted, range) and counted.step > 1 and last:  # a loop over slices of the rows
        cuts.made.add((done * counted.step + counted.stop - last[0], counted.stop))
    yield from last


def _has_run_enough(items: Any, rounds: int, work: Work, effort: int) -> bool:
    """Judge a loop by its rounds that called the model, and by its work and effort so far."""
    _, backward, steps = work
    if cuts.is_trained:
        return backward > 0 or rounds > FEW
    if backward and not steps:
        return rounds >= MAX_ACCUMULATION
    if not backward:
        is_long = effort > MAX_EFFORT and length(items) > MAX_UNTRAINED_ROUNDS + 1
        return rounds >= (FEW if is_long else MAX_UNTRAINED_ROUNDS) and not cuts.runs_whole()
    if cuts.trains_on():
        return False
    if cuts.is_late():
        return True
    if 0 < length(items) <= (SHORT_WHEN_WHOLE if cuts.runs_whole() else SHORT):
        # Epochs are alike, and the entries of a list may each run other code.
        return effort > MAX_EFFORT_OF_SHORT and isinstance(items, range) and not cuts.whole_until
    return len(record.losses) >= MAX_BACKWARD_PASSES or effort * min(steps, FEW) > MAX_EFFORT * FEW


def _is_part_of_a_result() -> bool:
    """A loop over a model's layers, or over the rows of one batch, must run to its end."""
    import torch  # late, as this module is loaded before the guest has set the libraries' variables

    names = {frame.f_code.co_name for frame in calling_frames()}
    return bool(names & _WORK_ON_ONE_BATCH) or is_inside_method_of(torch.nn.Module)
