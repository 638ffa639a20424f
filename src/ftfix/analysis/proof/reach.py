"""Whether a run calls the functions on the way to some place."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from ftfix.analysis.data import Dataset, Splits
from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.proof.earlier import Path
from ftfix.analysis.proof.forks import Forks
from ftfix.analysis.proof.handlers import Handlers
from ftfix.analysis.proof.program import Definition, Function, binds, is_command, is_special, name_of, unusual_methods

_PLAIN_DECORATORS = re.compile(
    r"staticmethod|classmethod|dataclasses\.dataclass|functools\.(cache|lru_cache)"
    r"|click\.(option|argument)|torch\.(no_grad|inference_mode)|torch\.distributed\.elastic\..*\.record"
)
# Each calls the function that it gets first.
_RUNNERS = ("fire.Fire", "typer.run", "absl.app.run")


class Reach:
    """A file that `is_imported` runs nothing by itself, so its functions are there to be called from elsewhere."""

    def __init__(self, forks: Forks, handlers: Handlers, *, is_imported: bool) -> None:
        self.forks, self.handlers, self.is_imported = forks, handlers, is_imported
        self.program = forks.program

    def obstacles(self, path: Path) -> Iterator[ast.AST]:
        """Yield what may keep the script from the last of these nodes, or save it there. The others call it."""
        for node in path:
            yield from self._in_function(node)
        # The interpreter reads a function that is stored or handed on, but a run may never call it.
        for function in map(self.program.scope, path[1:]):
            if not (self.is_imported or isinstance(function, ast.Module)):
                mentions = self._mentions(function)
                yield from [] if mentions and all(map(self._is_run, mentions)) else [function]
        yield from self._in_callers(path[0], set())

    def _in_function(self, node: ast.AST) -> Iterator[ast.AST]:
        program, scope = self.program, self.program.scope(node)
        yield from self.forks.untaken(node)
        yield from self.handlers.around(node)
        yield from self._replacements(scope)
        # A call of a generator or a coroutine runs none of its code.
        if not isinstance(scope, ast.Module):
            yield from (each for each in program.all(ast.Yield, ast.YieldFrom) if program.holds(scope, each))
        for outer in program.ancestors(node):
            if isinstance(outer, Definition):
                yield from (each for each in outer.decorator_list if not self._is_plain_decorator(each))
                yield from self.forks.untaken(outer)
                yield from [outer] if isinstance(outer, ast.AsyncFunctionDef) else []

    def _replacements(self, function: ast.AST) -> Iterator[ast.AST]:
        """Yield what may be called in this function's place: anything else that gets its name, or its class's."""
        program, owner = self.program, self.program.parent(function)
        if not isinstance(function, Function):
            return
        if not isinstance(owner, ast.ClassDef):
            yield from self._namesakes(function)
            return
        yield from self._namesakes(owner)
        yield from (each for each in owner.bases if not self._is_library_class(each))
        # Python and the libraries choose among related classes, and among special methods, by rules of their own.
        yield from (*program.family(owner)[1:], *unusual_methods(owner))
        if function.name == "__init__":
            yield from (each for each in owner.body if name_of(each) == "__init__" and each is not function)
        elif is_special(function.name):
            yield function
        else:
            others = (each for each in program.named(function.name) if binds(each) and each is not function)
            yield from (each for each in others if isinstance(each, ast.Attribute) or program.holds(owner, each))
            yield from self._private_overrides(owner)

    def _is_library_class(self, base: ast.AST) -> bool:
        return name_of(base) == "object" or any(path.split(".")[0] in LIBRARIES for path in self.program.paths(base))

    def _namesakes(self, definition: ast.AST) -> Iterator[ast.AST]:
        program = self.program
        for each in program.mentions(definition):
            is_its_import = isinstance(each, ast.alias) and program.is_own(program.imported(each))
            is_apart = program.unit_of(each).path != program.unit_of(definition).path
            is_method = isinstance(program.parent(program.statement(each)), ast.ClassDef)
            if binds(each) and each is not definition and not (is_its_import or is_apart or is_method):
                yield each

    def _private_overrides(self, made: ast.ClassDef) -> Iterator[ast.AST]:
        """Yield the private methods that only a base class can be calling."""
        private = (each for each in made.body if name_of(each).startswith("_") and not is_special(name_of(each)))
        return (each for each in private if made.bases and not self.program.reads(each))

    def _in_callers(self, node: ast.AST, seen: set[ast.AST]) -> Iterator[ast.AST]:
        """For a function whose call the interpreter did not see, look at every place that names it."""
        function = self.program.scope(node)
        if isinstance(function, ast.Module) or function in seen:
            return
        seen.add(function)
        owner, mentions = self.program.parent(function), self._mentions(function)
        if isinstance(owner, ast.ClassDef) and name_of(function) != "__init__":
            # The interpreter would have seen a call on any other of its objects.
            mentions = [each for each in mentions if name_of(vars(each)["value"]) in ("self", "cls", owner.name)]
        is_used = (
            mentions
            or self._is_the_command(function)
            or (self.is_imported and not name_of(function).startswith("test"))
        )
        if not is_used or (name_of(function) != "__init__" and len(self.program.definitions(function)) > 1):
            yield function
        for mention in mentions:
            if not self._is_run(mention):
                yield mention
            yield from self._in_function(mention)
            yield from self._in_callers(mention, seen)

    def _mentions(self, function: ast.AST) -> list[ast.AST]:
        """Return the places that name a function. A constructor runs if its class is used."""
        program = self.program
        if name_of(function) != "__init__":
            return program.reads(function)
        reads = program.reads(program.parent(function))
        return [each for each in reads if not isinstance(program.parent(each), ast.arg | Function)]

    def _is_the_command(self, function: ast.AST) -> bool:
        """Of several commands, none is sure to be used."""
        commands = [each for each in self.program.all(ast.FunctionDef) if any(map(is_command, each.decorator_list))]
        return commands == [function] and any(map(self.program.call_of, self._applications(function)))

    def _applications(self, command: ast.AST) -> list[ast.AST]:
        """Return the mentions of the `app` in `@app.command()`."""
        callees = (getattr(each, "func", each) for each in vars(command)["decorator_list"] if is_command(each))
        return [mention for each in callees for mention in self.program.named(name_of(self.program.root(each)))]

    def _is_run(self, mention: ast.AST) -> bool:
        user = self.program.parent(mention)
        if isinstance(user, ast.keyword) and user.arg == "function":
            user = self.program.parent(user)
        elif isinstance(user, ast.Call) and mention not in (user.func, *user.args[:1]):
            return False
        if not isinstance(user, ast.Call):
            return False
        commands = (each for made in self.program.definitions(mention) for each in made.decorator_list)
        if any(map(is_command, commands)):  # with arguments, it may only print its help
            return user.func is mention and not (user.args or user.keywords)
        is_mapped = isinstance(user.func, ast.Attribute) and user.func.attr == "map" and self._maps_rows(user)
        has_runner = any(path in _RUNNERS for path in self.program.paths(user.func))
        return user.func is mention or is_mapped or (has_runner and len(user.args) == 1 and not user.keywords)

    def _maps_rows(self, call: ast.Call) -> bool:
        """Say whether this `map` is a dataset's. Those of pools, frames and the script's classes may call nothing."""
        calls = (each for each in self.forks.facts.calls if each.last == "map")
        receivers = [each.receiver for each in calls if self.program.at(each.site.span) is call]
        return bool(receivers) and all(isinstance(each, Dataset | Splits) for each in receivers)

    def _is_plain_decorator(self, decorator: ast.AST) -> bool:
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        if isinstance(callee, ast.Name) and self.program.definitions(callee):
            return False
        names = self.program.paths(callee) or [name_of(callee)]
        return is_command(decorator) or all(map(_PLAIN_DECORATORS.fullmatch, names))
