"""An index of a project's syntax, which says where each name is written and read without interpreting anything."""

from __future__ import annotations

import ast
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.syntax import Unit
from ftfix.source.documents import split_lines
from ftfix.source.spans import Span

N = TypeVar("N", bound=ast.AST)

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef

PARSES_FLAGS = re.compile(r"parse_(known_)?(intermixed_)?args")
PLAIN_SPECIAL_METHODS = re.compile(r"__(init|post_init|getitem|len|iter|call|enter|exit|repr|str|eq|hash)__")


class Program:
    """The names of modules and classes share one scope here, so a name may have more writers than it really has."""

    def __init__(self, units: Sequence[Unit]) -> None:
        """Raises SyntaxError for code that is newer than this Python."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the user's invalid escapes
            self._trees = {unit: ast.parse(unit.python) for unit in units}
        self.script: list[ast.AST] = [tree for unit, tree in self._trees.items() if unit.path == units[0].path]
        self._parents: dict[ast.AST, ast.AST] = {}
        self._by_type: dict[type, list[ast.AST]] = defaultdict(list)
        self._named: dict[str, list[ast.AST]] = defaultdict(list)
        self._variables: dict[str, dict[ast.AST | None, list[ast.AST]]] = {}
        waiting: list[ast.AST] = [*self._trees.values()]
        while waiting:
            node = waiting.pop()
            self._by_type[type(node)].append(node)
            if name := name_of(node):
                self._named[name].append(node)
            for child in ast.iter_child_nodes(node):
                self._parents[child] = node
                waiting.append(child)

    def all(self, *kinds: type[N]) -> list[N]:
        return [node for kind in kinds for node in self._by_type[kind] if isinstance(node, kind)]

    def named(self, name: str) -> list[ast.AST]:
        """Return every variable, attribute, keyword, parameter, import and definition that has this name."""
        return self._named.get(name, [])

    def names(self) -> Iterable[tuple[str, list[ast.AST]]]:
        return self._named.items()

    def builtin(self, name: str) -> list[ast.AST]:
        """Return the reads of this name that may mean the builtin: no function around them has such a variable."""
        found: list[ast.AST] = []
        for node in self.named(name):
            if isinstance(node, ast.Name) and not binds(node):
                writers = [each for each in self.mentions(node) if binds(each)]
                if not writers or any(isinstance(getattr(each, "ctx", None), ast.Del) for each in writers):
                    found.append(node)
        return found

    def reads(self, definition: ast.AST) -> list[ast.AST]:
        """Return the places outside a function or a class that may mean it."""
        if isinstance(definition, ast.Lambda):
            return [definition]
        is_method = isinstance(self.parent(definition), ast.ClassDef)
        found = (each for each in self.named(name_of(definition)) if isinstance(each, ast.Name | ast.Attribute))
        found = (each for each in found if not binds(each) and not self.holds(definition, each))
        return [each for each in found if isinstance(each, ast.Attribute) == is_method]

    def definitions(self, node: ast.AST) -> list[Definition]:
        """Return the project's functions and classes that have this name, or that of this call's callee."""
        name = name_of(node.func if isinstance(node, ast.Call) else node)
        return [each for each in self.named(name) if isinstance(each, Definition)]

    def at(self, span: Span) -> ast.AST | None:
        """Return the innermost statement, expression or keyword that holds the span. None if it is not Python."""
        unit = next((unit for unit in self._trees if (unit.path, unit.cell) == (span.path, span.cell)), None)
        if unit is None:
            return None
        where, lines = span.location, split_lines(unit.text)
        start = where.line, len(lines[where.line - 1][: where.column - 1].encode())
        end = where.end_line, len("".join(lines[where.end_line - 1 : where.end_line])[: where.end_column - 1].encode())
        found: ast.AST = self._trees[unit]
        while inner := next((each for each in _placed(found) if start_of(each) <= start < end_of(each)), None):
            if end > end_of(inner) and not isinstance(inner, ast.stmt):
                break
            found = inner
        return found

    def parent(self, node: ast.AST) -> ast.AST:
        return self._parents.get(node, node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            node = self._parents[node]
            yield node

    def holds(self, outer: ast.AST, node: ast.AST) -> bool:
        return outer is node or outer in self.ancestors(node)

    def is_later(self, node: ast.AST, other: ast.AST) -> bool:
        """Say whether the node is in a later top-level statement of the same file, and so cannot have run yet."""
        (unit, line), (other_unit, other_line) = self._top(node), self._top(other)
        return unit.path == other_unit.path and (unit.cell or 0, line) > (other_unit.cell or 0, other_line)

    def _top(self, node: ast.AST) -> tuple[Unit, int]:
        *inner, tree = node, *self.ancestors(node)
        return self.unit_of(node), start_of(inner[-1] if inner else tree)[0]

    def unit_of(self, node: ast.AST) -> Unit:
        *_, tree = node, *self.ancestors(node)
        return next(unit for unit, each in self._trees.items() if each is tree)

    def scope(self, node: ast.AST) -> ast.AST:
        """Return the function or the module whose code this is."""
        return next(
            (each for each in self.ancestors(node) if isinstance(each, Function | ast.Lambda | ast.Module)), node
        )

    def statement(self, node: ast.AST) -> ast.AST:
        return next((each for each in (node, *self.ancestors(node)) if isinstance(each, ast.stmt)), node)

    def parts(self, statement: ast.AST) -> Iterator[ast.AST]:
        """Yield all that is in a statement, but not in the statements inside it."""
        waiting = [statement]
        while waiting:
            yield (node := waiting.pop())
            waiting += [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.stmt)]

    def call_of(self, callee: ast.AST) -> ast.Call | None:
        parent = self.parent(callee)
        return parent if isinstance(parent, ast.Call) and parent.func is callee else None

    def mentions(self, name: ast.AST) -> list[ast.AST]:
        """Return every place that reads or binds this very variable."""
        if name_of(name) not in self._variables:
            self._variables[name_of(name)] = self._by_owner(name_of(name))
        variables = self._variables[name_of(name)]
        return variables.get(self._owner(name, variables), [])

    def _by_owner(self, name: str) -> dict[ast.AST | None, list[ast.AST]]:
        """Sort a name's places by the function whose variable they mean. None stands for the modules."""
        found = [each for each in self.named(name) if not isinstance(each, ast.Attribute | ast.keyword)]
        shared = {self.scope(each) for each in self.all(ast.Global, ast.Nonlocal) if name in vars(each)["names"]}
        owners = {self.scope(each) for each in found if binds(each)} - shared
        variables: dict[ast.AST | None, list[ast.AST]] = {owner: [] for owner in owners}
        for each in found:
            variables.setdefault(self._owner(each, owners), []).append(each)
        return variables

    def _owner(self, node: ast.AST, owners: Container[ast.AST | None]) -> ast.AST | None:
        functions = (each for each in self.ancestors(node) if isinstance(each, Function | ast.Lambda))
        return next((each for each in functions if each in owners), None)

    def paths(self, node: ast.AST) -> list[str]:
        """Return the dotted names that this stands for, if it is an imported name or an attribute of one."""
        if isinstance(node, ast.Attribute):
            return [f"{path}.{node.attr}" for path in self.paths(node.value)]
        if not isinstance(node, ast.Name) or not any(isinstance(each, ast.alias) for each in self.named(node.id)):
            return []
        return [self.imported(each) for each in self.mentions(node) if isinstance(each, ast.alias)]

    def imported(self, alias: ast.alias) -> str:
        """Return the dotted name of what an import binds. That of a relative one starts with a dot."""
        statement = self.parent(alias)
        if isinstance(statement, ast.ImportFrom):
            return f"{'.' * statement.level}{statement.module or ''}.{alias.name}"
        return alias.name if alias.asname else alias.name.partition(".")[0]

    @cached_property
    def imported_uses(self) -> list[tuple[ast.AST, str]]:
        """Each use of an imported name, with all its attributes, and the dotted name that it may stand for."""
        names = dict.fromkeys(map(name_of, self.all(ast.alias)))
        uses = (self.whole(each) for name in names for each in self.named(name) if isinstance(each, ast.Name))
        return [(use, path) for use in uses for path in dict.fromkeys(self.paths(use))]

    def modules_of(self, alias: ast.alias) -> list[ast.AST]:
        """Return the project's modules that this import may run."""
        words = {*self.imported(alias).split("."), *alias.name.split(".")}
        return [tree for unit, tree in self._trees.items() if _module_name(unit) in words and tree not in self.script]

    def is_own(self, path: str) -> bool:
        """Say whether this dotted name leads into one of the project's modules."""
        package = path.partition(".")[0]
        is_foreign = package in LIBRARIES or package in sys.stdlib_module_names
        return not package or (not is_foreign and not self._module_names.isdisjoint(path.split(".")))

    @cached_property
    def _module_names(self) -> set[str]:
        return {_module_name(unit) for unit, tree in self._trees.items() if tree not in self.script}

    def family(self, made: ast.ClassDef) -> list[ast.ClassDef]:
        """Return the class and those of the project that it is tied to by inheritance, in either direction."""
        found = [made]
        for known in found:
            for each in self.all(ast.ClassDef):
                is_tied = each.name in map(name_of, known.bases) or known.name in map(name_of, each.bases)
                if is_tied and each not in found:
                    found.append(each)
        return found

    def whole(self, node: ast.AST) -> ast.AST:
        """Return `a.b.c` for its `a`."""
        while isinstance(self.parent(node), ast.Attribute):
            node = self.parent(node)
        return node

    def root(self, node: ast.AST) -> ast.AST:
        """Return `a` for `a.b.c`."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return node


def _module_name(unit: Unit) -> str:
    return unit.path.parent.name if unit.path.stem == "__init__" else unit.path.stem


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def name_of(node: ast.AST) -> str:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.arg | ast.keyword):
        return node.arg or ""
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return (node.name or "") if isinstance(node, Definition | ast.ExceptHandler) else ""


def unusual_methods(made: ast.ClassDef) -> list[ast.stmt]:
    """Return the special methods that may change how the class is made, or which method a call finds."""
    special = (each for each in made.body if is_special(name_of(each)))
    return [each for each in special if not PLAIN_SPECIAL_METHODS.fullmatch(name_of(each))]


def binds(node: ast.AST) -> bool:
    """Say whether this sets or deletes a name, an attribute or an item."""
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        return not isinstance(node.ctx, ast.Load)
    return not isinstance(node, ast.keyword)


def text_of(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def start_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def is_command(decorator: ast.AST) -> bool:
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    return name_of(callee) == "command" or ast.unparse(callee) == "hydra.main"


def _placed(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nearest parts that have a position. A comprehension's clause, for one, has none."""
    for child in ast.iter_child_nodes(node):
        yield from [child] if hasattr(child, "lineno") else _placed(child)
