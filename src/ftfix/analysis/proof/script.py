"""What all the proofs for one script share: its facts, its syntax, and the way from one to the other."""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ftfix.analysis.facts import Facts
from ftfix.analysis.proof.earlier import Earlier
from ftfix.analysis.proof.exits import clean_exits, possible_exits, training
from ftfix.analysis.proof.forks import Forks
from ftfix.analysis.proof.language import unlisted
from ftfix.analysis.proof.program import Definition, Program
from ftfix.analysis.proof.stock import changes_to_libraries, unread_code
from ftfix.analysis.sites import Place, Site
from ftfix.analysis.values import Call, Entry


@dataclass(frozen=True)
class Script:
    facts: Facts

    @cached_property
    def program(self) -> Program:
        return Program(self.facts.units)

    @cached_property
    def forks(self) -> Forks:
        return Forks(self.program, self.facts)

    @cached_property
    def earlier(self) -> Earlier:
        return Earlier(self.program)

    @cached_property
    def unlisted(self) -> list[ast.AST]:
        program = self.program
        return [*unlisted(program), *changes_to_libraries(program), *unread_code(program, self.facts.packages)]

    @cached_property
    def respelled(self) -> list[str]:
        """The words that Python reads as other ones if they are names, such as those with a ligature."""
        words = (word for unit in self.facts.units if not unit.code.isascii() for word in re.findall(r"\w+", unit.code))
        return [word for word in words if word.isidentifier() and not unicodedata.is_normalized("NFKC", word)]

    @cached_property
    def training(self) -> list[ast.AST]:
        return list(training(self.program))

    @cached_property
    def clean_exits(self) -> list[ast.AST]:
        return list(clean_exits(self.program))

    @cached_property
    def possible_exits(self) -> list[ast.AST]:
        return list(possible_exits(self.program))

    @cached_property
    def runnable(self) -> set[ast.AST]:
        """The statements that running the file may lead to."""
        return self.earlier.than(())

    @cached_property
    def is_imported(self) -> bool:
        """Whether it runs nothing by itself, so that its functions are there to be called from elsewhere."""
        trains = not self.runnable.isdisjoint(map(self.program.statement, self.training))
        return not (self.facts.runs_by_itself or trains)

    def node(self, site: Site) -> ast.AST | None:
        return self.program.at(site.span)

    def nodes(self, sites: Iterable[Site]) -> Iterator[ast.AST]:
        return filter(None, map(self.node, sites))

    def takers(self, place: Place) -> list[tuple[Call, Entry]]:
        """Return the calls that get the argument at this place, which may be written far from them."""
        entries = ((call, entry) for call in self.facts.calls for entry in (*call.args, *call.kwargs.values()))
        return [(call, entry) for call, entry in entries if _is_at(entry, place)]

    def path(self, site: Site) -> list[ast.AST]:
        """Return the innermost statement of each call under way, and then the site's own node."""
        program = self.program
        steps = [step for step, inner in zip(site.steps, site.steps[1:], strict=False) if inner.scope is not step.scope]
        statements = [program.at(step.span) for step in steps]
        own = self.node(site)
        if own and site.steps and not program.holds(last := program.at(site.step.span) or own, own):
            statements.append(last)  # a lambda has no statement of its own
        callers = [each for each in statements if each and not isinstance(each, Definition)]
        return [*(part for each in callers for part in _calls_in(each)), *filter(None, [own])]


def sites_among(*places: Place | None) -> list[Site]:
    return [place for place in places if isinstance(place, Site)]


def _calls_in(statement: ast.AST) -> list[ast.AST]:
    """Return the calls that a statement makes itself, since it is not known which of them is under way."""
    parts = [each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr | ast.withitem)]
    calls: list[ast.AST] = [each for part in parts for each in ast.walk(part) if isinstance(each, ast.Call)]
    return calls or [statement]


def _is_at(entry: Entry, place: Place) -> bool:
    return entry.place is place or entry.written is place or getattr(entry.value.resolved(), "place", None) is place
