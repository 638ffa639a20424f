"""Whether every run takes the branches that lead to some code.

Only constants decide that. An option, a file or an object may hold anything.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ftfix.analysis.facts import Facts
from ftfix.analysis.proof.program import Program, binds, end_of, is_command, start_of

Side = tuple[ast.AST, bool]  # a test, what a loop goes through, or any other choice; and the truth that it must have
Fork = tuple[Side, ...]  # any one of these is enough

_PLAIN_TEST = ast.Constant | ast.Tuple | ast.List | ast.Compare | ast.BoolOp | ast.UnaryOp
_LOOPS = ast.For | ast.AsyncFor | ast.While
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class Forks:
    program: Program
    facts: Facts
    _truths: dict[ast.AST, set[bool | None]] = field(default_factory=dict)
    _read: set[object] = field(default_factory=set)

    def untaken(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield what may send a run past the node, once its function runs."""
        for fork in self._forks(node):
            if not any(self._holds(*side) for side in fork):
                yield fork[0][0]

    def worked_out(self, until: int) -> Iterator[ast.AST]:
        """Yield the tests up to this time for which the interpreter left code out, though no constant decides them."""
        for test in self.facts.tests:
            node = self.program.at(test.site.span) if test.truth is not None and test.site.time <= until else None
            user = self.program.parent(node) if node else None
            leaves_nothing_out = isinstance(user, ast.Compare) or (isinstance(user, ast.For) and test.truth)
            if node and not (leaves_nothing_out or self._holds(node, bool(test.truth))):
                yield node

    def _forks(self, node: ast.AST) -> Iterator[Fork]:
        program, scope = self.program, self.program.scope(node)
        yield from ((side,) for side in self._sides(node, scope))
        for jump in program.all(ast.Return, ast.Continue, ast.Break):
            if program.scope(jump) is scope and self._may_skip(jump, node):
                shared = next(each for each in program.ancestors(jump) if program.holds(each, node))
                yield tuple((test, not truth) for test, truth in self._sides(jump, shared)) or ((jump, False),)
        for call in self._calls_of_commands:  # a command ends the script when it returns
            if program.scope(call) is scope and end_of(call) <= start_of(node):
                yield ((call, False),)

    def _may_skip(self, jump: ast.AST, node: ast.AST) -> bool:
        comes_first = start_of(jump) < start_of(node) and not self.program.holds(jump, node)
        if isinstance(jump, ast.Return):
            return comes_first
        loops = (each for each in self.program.ancestors(jump) if isinstance(each, _LOOPS))
        return comes_first and any(self.program.holds(loop, node) for loop in loops)

    @cached_property
    def _calls_of_commands(self) -> list[ast.Call]:
        program = self.program
        commands = (each for each in program.all(ast.FunctionDef) if any(map(is_command, each.decorator_list)))
        mentions = (
            each for function in commands for each in program.named(function.name) if isinstance(each, ast.Name)
        )
        return list(filter(None, map(program.call_of, mentions)))

    def _sides(self, node: ast.AST, limit: ast.AST) -> Iterator[Side]:
        for outer in self.program.ancestors(node):
            if outer is limit:
                return
            yield from _sides_in(outer, node)
            node = outer

    def _holds(self, test: ast.AST, truth: bool) -> bool:
        if not isinstance(test, ast.expr):
            return False
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self._holds(test.operand, not truth)
        if isinstance(test, ast.BoolOp):
            enough = all if isinstance(test.op, ast.And) is truth else any
            return enough(self._holds(each, truth) for each in test.values)
        if self.program.paths(test) == ["typing.TYPE_CHECKING"]:
            return not truth
        return (truth and ast.unparse(test) == "__name__ == '__main__'") or self._was_found(test, truth)

    def _was_found(self, test: ast.expr, truth: bool) -> bool:
        if not self._is_written_out(test):
            return False
        unit = self.program.unit_of(test)
        if unit not in self._read:  # positions are costly, so a file's are found only when they are needed
            self._read.add(unit)
            for each in self.facts.tests:
                if each.site.unit is unit and (node := self.program.at(each.site.span)):
                    self._truths.setdefault(node, set()).add(each.truth)
        return truth in self._truths.get(test, ())

    def _is_written_out(self, node: ast.AST) -> bool:
        """Say whether this is made of constants, and of variables that only ever hold such a constant."""
        if isinstance(node, ast.Name):
            writers = [self.program.parent(each) for each in self.program.mentions(node) if binds(each)]
            may_be_imported = self.program.named("*") or self.program.named("__main__")
            return len(writers) == 1 and not may_be_imported and _writes_constants(writers[0])
        if isinstance(node, ast.Call):
            return node.func in self.program.builtin("range") and all(map(self._is_written_out, node.args))
        parts = (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
        return isinstance(node, _PLAIN_TEST) and all(map(self._is_written_out, parts))


def _sides_in(outer: ast.AST, part: ast.AST) -> Iterator[Side]:
    """Yield what decides whether this part of a statement or an expression runs."""
    if isinstance(outer, _LOOPS) and part in outer.orelse:
        yield outer, True
    elif isinstance(outer, ast.If | ast.While) and part is not outer.test:
        yield outer.test, part in outer.body
    elif isinstance(outer, ast.IfExp) and part is not outer.test:
        yield outer.test, part is outer.body
    elif isinstance(outer, ast.BoolOp) and isinstance(part, ast.expr):
        yield from ((each, isinstance(outer.op, ast.And)) for each in outer.values[: outer.values.index(part)])
    elif isinstance(outer, ast.Compare) and part in outer.comparators[1:]:
        yield outer, True  # a chain stops at the first comparison that is false
    elif isinstance(outer, ast.For | ast.AsyncFor) and part in outer.body:
        yield outer.iter, True
    elif isinstance(outer, _COMPREHENSIONS | ast.Match | ast.ExceptHandler | ast.Assert):
        yield outer, True
    elif isinstance(outer, ast.AnnAssign | ast.arg) and part is outer.annotation:
        yield outer, True  # it may never be evaluated


def _writes_constants(statement: ast.AST) -> bool:
    if isinstance(statement, ast.For) and isinstance(statement.iter, ast.Tuple | ast.List):
        return all(isinstance(each, ast.Constant) for each in statement.iter.elts)
    return isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)
