"""Abstract values for what the project itself defines: modules, functions, classes and their instances."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import libcst as cst

from ftfix.analysis.data import Dataset
from ftfix.analysis.scopes import Scope
from ftfix.analysis.sites import Site
from ftfix.analysis.values import UNKNOWN, Call, Entry, Member, Ref, Thing, Value, merge

MOVES_MODULE = {"to", "cuda", "cpu", "half", "float", "bfloat16"}  # and returns it
SETS_MODE = {"train", "eval"}
GIVES_WEIGHTS = {"parameters", "named_parameters"}


@dataclass(eq=False)
class Deferred(Value):
    """An import that is followed only once its name is used."""

    load: Callable[[], Value]
    loaded: Value | None = None


def forced(value: Value) -> Value:
    if not isinstance(value, Deferred):
        return value
    if value.loaded is None:
        value.loaded = UNKNOWN  # in a cycle, that is what the inner import gets
        value.loaded = forced(value.load())
    return value.loaded


@dataclass(eq=False)
class Module(Value):
    scope: Scope[Value]

    def attribute(self, name: str, site: Site) -> Value:
        return forced(self.scope.names.get(name, UNKNOWN))

    def set_attribute(self, entry: Entry) -> None:
        self.scope.bind(entry.name, entry.value, entry.site.time if entry.site else 0)


@dataclass(eq=False)
class Function(Value):
    node: cst.FunctionDef | cst.Lambda
    site: Site  # of its definition
    closure: Scope[Value]
    defaults: dict[str, Value]
    decorators: set[str] = field(default_factory=set)
    owner: Class | None = None
    named: bool = False  # the script reads its name, to call it or to pass it on
    named_unguarded: bool = False  # and not only under a guard

    @property
    def truth(self) -> bool:
        return True

    def bound_to(self, instance: Value, site: Site) -> Value:
        if "staticmethod" in self.decorators:
            return self
        first = self.owner if "classmethod" in self.decorators and self.owner else instance
        return Partial(self, Call("", site, [Entry("", first)]))


@dataclass(eq=False)
class Partial(Value):
    """A callable with some arguments given: a bound method, or `functools.partial`."""

    function: Value
    given: Call

    def escape(self) -> None:
        for value in self.given.values:
            value.escape()


@dataclass(eq=False)
class Class(Value):
    name: str
    bases: list[Value]
    scope: Scope[Value]
    fields: list[str] | None = None  # of a dataclass

    def lineage(self) -> Iterator[Value]:
        return iter(self._lineage)

    @cached_property
    def _lineage(self) -> list[Value]:
        """Python's order, in which a class comes after all of its subclasses."""
        found: list[Value] = [self]
        lines = [*(list(base.lineage()) if isinstance(base, Class) else [base] for base in self.bases), self.bases]
        while lines := [line for line in lines if line]:
            free = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
            found.append(next(free, lines[0][0]))
            lines = [[each for each in line if each is not found[-1]] for line in lines]
        return found

    def find(self, name: str, after: Class | None = None) -> Value | None:
        classes = [base for base in self.lineage() if isinstance(base, Class)]
        classes = classes[classes.index(after) + 1 :] if after in classes else classes
        return next((base.scope.names[name] for base in classes if name in base.scope.names), None)

    @property
    def library_base(self) -> Ref | None:
        """The only library class among its bases. With several, it is not known which takes the arguments."""
        bases = {base.name: base for base in self.lineage() if isinstance(base, Ref)}
        bases = {name: base for name, base in bases.items() if not name.startswith(("abc.", "typing.", "builtins."))}
        return next(iter(bases.values())) if len(bases) == 1 else None

    def attribute(self, name: str, site: Site) -> Value:
        found = self.find(name)
        if isinstance(found, Function) and "classmethod" in found.decorators:
            return found.bound_to(self, site)
        return found or UNKNOWN

    def set_attribute(self, entry: Entry) -> None:
        self.scope.names[entry.name] = entry.value


@dataclass(eq=False)
class Parsed(Thing):
    """A library's dataclass that a parser filled. Its class is known, as `call.name`, and its values are not.

    One stands for all the objects of a class, so that it does not matter which way of parsing a run takes.
    """

    subclass: Class | None = None
    rewritten: bool = False  # it may have attributes of any name
    held_until: int = 0  # the time of the last read before it escaped

    def member(self, path: str) -> Value:
        return UNKNOWN

    def attribute(self, name: str, site: Site) -> Value:
        self.held_until = self.held_until if self.escaped else site.time
        return super().attribute(name, site)

    def set_attribute(self, entry: Entry) -> None:
        entry.value.escape()
        self.assignments.append(entry)

    def rewrite(self) -> None:
        self.escaped = self.rewritten = True


@dataclass(eq=False)
class Instance(Thing):
    """An object of the project's class, or a plain namespace. `base` is its library half, such as a Trainer."""

    of: Class | None = None
    base: Value | None = None
    rows: Dataset | None = None  # what its `__getitem__` gives, once it has been used as a dataset

    @property
    def is_module(self) -> bool:
        base = self.of.library_base if self.of else None
        return base is not None and base.path == "torch.nn.Module"

    def attribute(self, name: str, site: Site) -> Value:
        if entry := self.assigned(name):
            return entry.value
        found = self.of.find(name) if self.of else None
        if isinstance(found, Function):
            return found.bound_to(self, site) if not found.decorators & {"property", "cached_property"} else UNKNOWN
        if found is None and (name in MOVES_MODULE or (self.is_module and name in SETS_MODE | GIVES_WEIGHTS)):
            return Member(self, name)
        if found is None and self.of and (self.of.find("__getattr__") or self.of.find("__getattribute__")):
            return Member(UNKNOWN, name)
        return found or (self.base.attribute(name, site) if self.base else Member(UNKNOWN, name))

    def set_attribute(self, entry: Entry) -> None:
        super().set_attribute(entry)
        if self.base:
            self.base.set_attribute(entry)

    def rewrite(self) -> None:
        (self.base or UNKNOWN).rewrite()
        self.escape()

    def merged(self, other: Value) -> Value | None:
        if not (isinstance(other, Instance) and isinstance(self.base, Parsed) and other.base is self.base):
            return None
        names = dict.fromkeys(entry.name for entry in (*self.assignments, *other.assignments))
        fields = [Entry(name, merge([self.member(name), other.member(name)])) for name in names]
        return Instance(self.call, self.of, self.base, assignments=fields, escaped=self.escaped or other.escaped)

    def members_holding(self, value: Value, time: int) -> Iterator[str]:
        then = {entry.name: entry.value for entry in self.assignments if not entry.site or entry.site.time <= time}
        return (name for name, held in then.items() if held is value)

    def escape(self) -> None:
        if not self.escaped:
            self.escaped = True
            for value in [self.base or UNKNOWN, *(entry.value for entry in self.assignments)]:
                value.escape()


def rows_of(value: Value) -> Dataset | None:
    """Return the columns that a loader or a trainer gets from this value."""
    dataset = value.rows if isinstance(value, Instance) else value
    return dataset if isinstance(dataset, Dataset) and not (dataset.transformed or dataset.frame) else None


@dataclass(eq=False)
class Super(Value):
    instance: Instance
    after: Class

    def attribute(self, name: str, site: Site) -> Value:
        found = self.instance.of.find(name, self.after) if self.instance.of else None
        return found.bound_to(self.instance, site) if isinstance(found, Function) else Member(self, name)
