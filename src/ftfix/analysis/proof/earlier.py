"""Which statements may have run by the time that a script gets to some place. Only those can prevent a crash there."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.proof.program import Function, Program, binds, name_of

Path = Sequence[ast.AST]  # the calls that are under way, outermost first, and then the place itself

_REPEATS = ast.For | ast.AsyncFor | ast.While | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_ONLY_DESCRIBE = {"staticmethod", "classmethod", "property", "no_grad", "inference_mode", "dataclass"}


@dataclass
class Earlier:
    """A function may run once any code that has run names it, or its class."""

    program: Program
    _leads: dict[ast.AST, list[ast.AST]] = field(default_factory=dict)

    def than(self, path: Path) -> set[ast.AST]:
        """Return the statements, with those of the handlers around the place. With no path, all that may run."""
        program = self.program
        later = set(self._later(path))
        waiting: list[ast.AST] = [*program.script]
        waiting += [statement for node in path for statement in _body(program.scope(node))]
        found: set[ast.AST] = set()
        while waiting:
            statement = waiting.pop()
            if statement not in found and statement not in later:
                found.add(statement)
                waiting += self._led_to_by(statement)
        return found

    def _later(self, path: Path) -> Iterator[ast.AST]:
        """Yield the statements that follow the path, up to the first part of it that may run twice."""
        program = self.program
        for node in path:
            scope = program.scope(node)
            around = [node, *(each for each in program.ancestors(node) if program.scope(each) is scope)]
            loops = [each for each in around if isinstance(each, _REPEATS)]
            if len(program.reads(scope)) > 1:
                return
            for part in around[around.index(loops[-1]) if loops else 0 :]:
                yield from _following(program.parent(part), part)
            if scope in program.script:
                yield from program.script[program.script.index(scope) + 1 :]  # a notebook's later cells
            if loops:
                return

    def _led_to_by(self, statement: ast.AST) -> list[ast.AST]:
        if statement not in self._leads:
            self._leads[statement] = list(self._find_leads(statement))
        return self._leads[statement]

    def _find_leads(self, statement: ast.AST) -> Iterator[ast.AST]:
        program = self.program
        if not isinstance(statement, Function) or _may_run_unnamed(program, statement):
            yield from _inner_statements(statement)
        for node in program.parts(statement):
            if isinstance(node, ast.alias):
                yield from program.modules_of(node)
                if node.asname:
                    yield from self._code_named(node.name)
            elif isinstance(node, ast.Name | ast.Attribute) and not binds(node) and not self._is_foreign(node):
                yield from self._code_named(name_of(node))

    def _is_foreign(self, node: ast.AST) -> bool:
        """Say whether this is an attribute of a library, such as `transformers.Trainer`."""
        is_attribute = isinstance(node, ast.Attribute) and bool(self.program.definitions(node))
        return is_attribute and any(path.partition(".")[0] in LIBRARIES for path in self.program.paths(node))

    def _code_named(self, name: str) -> Iterator[ast.AST]:
        for definition in self.program.named(name):
            if isinstance(definition, Function):
                yield from definition.body
            elif isinstance(definition, ast.ClassDef):
                yield from (each for each in ast.walk(definition) if isinstance(each, ast.stmt))


def _may_run_unnamed(program: Program, function: Function) -> bool:
    """A decorator may call what it gets, and an enum makes its members as it is defined."""
    callees = (each.func if isinstance(each, ast.Call) else each for each in function.decorator_list)
    is_enum = any(name_of(base).endswith(("Enum", "Flag")) for base in getattr(program.parent(function), "bases", ()))
    return not _ONLY_DESCRIBE.issuperset(map(name_of, callees)) or is_enum


def _body(scope: ast.AST) -> list[ast.stmt]:
    return scope.body if isinstance(scope, Function | ast.Module) else []


def _inner_statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        elif isinstance(child, ast.ExceptHandler | ast.match_case):
            yield from child.body


def _following(outer: ast.AST, statement: ast.AST) -> list[ast.AST]:
    for _, block in ast.iter_fields(outer):
        if isinstance(statement, ast.stmt) and isinstance(block, list) and statement in block:
            return block[block.index(statement) + 1 :]
    return []
