"""What every proof needs: the libraries are unchanged, a run gets to the fault, and the error ends it."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ftfix.analysis.data import Dataset, Splits
from ftfix.analysis.proof.earlier import Path
from ftfix.analysis.proof.handlers import Handlers
from ftfix.analysis.proof.program import Function, name_of, start_of
from ftfix.analysis.proof.reach import Reach
from ftfix.analysis.proof.rows import keeps_its_rows
from ftfix.analysis.proof.script import Script
from ftfix.analysis.proof.state import is_plain_data_call
from ftfix.analysis.sites import Site
from ftfix.analysis.values import Call


@dataclass(frozen=True)
class Route:
    """The sites that a run must pass in order to crash. `written` is the fault's place, if it is not among them."""

    script: Script
    sites: list[Site]
    written: ast.AST | None = None

    @cached_property
    def _paths(self) -> list[Path]:
        paths: list[Path] = [path for path in map(self.script.path, self.sites) if path]
        return [*paths, [self.written]] if self.written else paths

    @cached_property
    def _code(self) -> set[ast.AST]:
        return {statement for path in self._paths for statement in self.script.earlier.than(path)}

    def earlier(self, nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
        """Yield those of the nodes that may run before the crash."""
        return (node for node in nodes if self.script.program.statement(node) in self._code)

    def doubts(self, errors: Sequence[str] = ()) -> Iterator[str]:
        """`errors` are the classes that the fault raises, where they are known."""
        script, handlers = self.script, Handlers(self.script.program, errors)
        for path in self._paths:
            yield from _passed(Reach(script.forks, handlers, is_imported=script.is_imported).obstacles(path))
            function = script.program.scope(path[0])
            if isinstance(function, Function) and not script.is_imported and function.body[0] not in script.runnable:
                yield from _passed([function])
        yield from _passed(self._exits(handlers))
        yield from harmless(self.earlier(script.unlisted))
        yield from (f"the spelling of `{word}` makes no difference here" for word in script.respelled)
        yield from self._row_doubts()

    def _exits(self, handlers: Handlers) -> Iterator[ast.AST]:
        script = self.script
        has_trained = any(self.earlier(script.training))
        for end in self.earlier([*script.clean_exits, *(script.possible_exits if has_trained else ())]):
            is_on_the_way = any(self._starts(end, node) for path in self._paths for node in path)
            if not (is_on_the_way or any(map(handlers.is_rare, script.program.ancestors(end)))):
                yield end

    def _starts(self, end: ast.AST, node: ast.AST) -> bool:
        """Say whether this is `sys.exit(main())` or `app.run(main)`, for the function that holds the node."""
        program = self.script.program
        call = program.call_of(end) or end
        if not isinstance(call, ast.Call) or call.keywords or len(call.args) != 1:
            return False
        return program.reads(program.scope(node)) == [getattr(call.args[0], "func", call.args[0])]

    def _row_doubts(self) -> Iterator[str]:
        """A function under `map` is not called if there are no rows, or if its result is cached or never read."""
        facts, program = self.script.facts, self.script.program
        scopes = {program.scope(node) for path in self._paths for node in path} - {*program.all(ast.Module)}
        for call in facts.calls:
            is_on_data = isinstance(call.receiver, Dataset | Splits) or call.last == "map"
            if not (is_on_data and (node := self.script.node(call.site))):
                continue
            names = set(map(name_of, ast.walk(node))) - {""}
            given = (each for each in scopes if name_of(each) in names or program.holds(node, each))
            is_mapped = call.last == "map" and (any(given) or self._runs_inside(call))
            if (is_mapped or call.site in self.sites) and not keeps_its_rows(facts, call):
                yield f"the dataset on line {start_of(node)[0]} has rows"
            if is_mapped and (is_lazy(self.script, self.sites) or not is_plain_data_call(call)):
                yield f"the `map` on line {start_of(node)[0]} calls its function"

    def _runs_inside(self, call: Call) -> bool:
        step = call.site.step
        return any(step in site.steps[:-1] and site.step.scope is not step.scope for site in self.sites)


def is_lazy(script: Script, sites: Sequence[Site]) -> bool:
    """Say whether the code is mapped over a stream, so that it runs only if the rows are read."""
    is_mapped = any(site.step.scope is not site.steps[0].scope for site in sites if site.steps)
    is_mapped |= any(isinstance(script.program.scope(node), ast.Lambda) for node in script.nodes(sites))
    return is_mapped and script.facts.mentions("streaming", "to_iterable_dataset")


def harmless(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (f"line {start_of(node)[0]} ({_shown(node)}) makes no difference here" for node in nodes)


def _passed(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (f"line {start_of(node)[0]} ({_shown(node)}) does not guard this code" for node in nodes)


def _shown(node: ast.AST) -> str:
    line = ast.unparse(node).strip().partition("\n")[0]
    return f"`{line}`" if len(line) <= 50 else f"`{line[:47]}...`"
