"""Which expressions of the script a value may come from, by the names in its source."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# These read how a value is laid out, which is the same for any weights.
_LAYOUT = {"shape", "size", "ndim", "dim", "numel", "dtype", "device", "requires_grad", "keys", "config"}
_ADDS_TO = {"append", "extend", "add", "update", "insert", "setdefault"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Code:
    """A node, with where it stands."""

    node: ast.AST
    file: str
    function: ast.FunctionDef | ast.AsyncFunctionDef | None = None
    conditions: tuple[ast.expr, ...] = ()  # of the `if` and `while` statements around it

    def part(self, node: ast.AST) -> Code:
        return Code(node, self.file, self.function, self.conditions)

    @property
    def lines(self) -> range:
        return range(getattr(self.node, "lineno", 0), getattr(self.node, "end_lineno", -1) + 1)


class Dependencies:
    """The order of statements is ignored, so a value's sources include some that it cannot have."""

    def __init__(self, trees: dict[str, ast.Module]) -> None:
        self.everything = [code for file, tree in trees.items() for code in _walk(Code(tree, file))]
        self._sources: dict[tuple[object, str], list[Code]] = defaultdict(list)
        for code in self.everything:
            for name, value in _bindings(code):
                scope = code.function if name.isidentifier() and not isinstance(code.node, ast.Return) else None
                self._sources[scope, name] += [code.part(each) for each in (value, *code.conditions)]
        self._bind_parameters()

    def statement_at(self, file: str, line: int) -> Code | None:
        statements = (code for code in reversed(self.everything) if isinstance(code.node, ast.stmt))
        return next((code for code in statements if code.file == file and line in code.lines), None)

    def sources_of(self, start: Iterable[Code]) -> Iterator[Code]:
        """Give these expressions, their parts, and all that the names in them were set from."""
        waiting, seen = list(start), set()
        while waiting:
            code = waiting.pop()
            node = code.node
            if node in seen or getattr(node, "attr", "") in _LAYOUT:
                continue
            seen.add(node)
            yield code
            waiting += map(code.part, ast.iter_child_nodes(node))
            if isinstance(node, ast.Name):
                waiting += self._sources.get((code.function, node.id)) or self._sources.get((None, node.id), [])
            elif isinstance(node, ast.Attribute):
                waiting += self._sources.get((None, f".{node.attr}"), [])

    def _bind_parameters(self) -> None:
        """Take any argument of a function's calls for any of its parameters."""
        given: dict[str, list[Code]] = defaultdict(list)
        for code in self.everything:
            if isinstance(code.node, ast.Call):
                arguments = [*code.node.args, *(each.value for each in code.node.keywords)]
                given[name_of(code.node.func)] += map(code.part, arguments)
        for code in self.everything:
            if isinstance(code.node, ast.arg) and code.function and code.node.arg != "self":
                self._sources[code.function, code.node.arg] += given[code.function.name]


def name_of(node: ast.AST) -> str:
    return getattr(node, "attr", "") or getattr(node, "id", "")


def _walk(code: Code) -> Iterator[Code]:
    yield code
    node = code.node
    if isinstance(node, _FUNCTIONS):
        code = Code(node, code.file, node)
    elif isinstance(node, (ast.If, ast.While)):
        code = Code(node, code.file, code.function, (*code.conditions, node.test))
    for child in ast.iter_child_nodes(node):
        yield from _walk(code.part(child))


def _bindings(code: Code) -> Iterator[tuple[str, ast.AST]]:
    """Give the names that a node sets or adds to, each with what it is set from. An attribute's starts with a dot."""
    node = code.node
    if isinstance(node, ast.Assign):
        yield from ((name, node.value) for target in node.targets for name in _names(target))
    elif isinstance(node, (ast.AugAssign, ast.AnnAssign, ast.NamedExpr)) and node.value:
        yield from ((name, node.value) for name in _names(node.target))
    elif isinstance(node, (ast.For, ast.comprehension)):
        yield from ((name, node.iter) for name in _names(node.target))
    elif isinstance(node, ast.withitem) and node.optional_vars:
        yield from ((name, node.context_expr) for name in _names(node.optional_vars))
    elif isinstance(node, ast.Return) and node.value and code.function:
        yield from ((name, node.value) for name in (code.function.name, f".{code.function.name}"))
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _ADDS_TO:
        yield from ((name, value) for name in _names(node.func.value) for value in node.args)


def _names(target: ast.AST) -> Iterator[str]:
    if isinstance(target, ast.Name):
        yield target.id
    elif isinstance(target, ast.Attribute):
        yield f".{target.attr}"
    elif isinstance(target, (ast.Subscript, ast.Starred)):
        yield from _names(target.value)
    elif isinstance(target, (ast.Tuple, ast.List)):
        for element in target.elts:
            yield from _names(element)
