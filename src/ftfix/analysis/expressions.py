"""Evaluating expressions."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import libcst as cst

from ftfix.analysis.constants import constant, fold
from ftfix.analysis.data import Element, Masked, is_text
from ftfix.analysis.definitions import Function, forced
from ftfix.analysis.facts import Store, Test
from ftfix.analysis.guards import expects_error
from ftfix.analysis.library import guess_import
from ftfix.analysis.library.files import FilePath
from ftfix.analysis.machine import Machine
from ftfix.analysis.probes import Probe, combined, is_vague, lists_features, merge_choices, probe_in, probe_made_by
from ftfix.analysis.scopes import Scope
from ftfix.analysis.tensors import Length, Shifted
from ftfix.analysis.training import Tokens
from ftfix.analysis.values import (
    UNKNOWN,
    Call,
    Const,
    Entry,
    Items,
    Map,
    Member,
    Ref,
    Seq,
    Text,
    Thing,
    Unbound,
    Value,
    merge,
)

MAX_CONSTANT = 100_000

_SINGLETONS = {"True": True, "False": False, "None": None}
_TRUE_IF_NEWER = {cst.GreaterThan: True, cst.GreaterThanEqual: True, cst.LessThan: False, cst.LessThanEqual: False}


def decided(value: Value) -> bool | None:
    """Return which way a condition goes, if no command line or caller can make it go the other."""
    const = value.resolved()
    return None if isinstance(const, Const) and const.assumed else value.truth


def join_text(parts: list[Value]) -> Value:
    consts = [const for part in parts if isinstance(const := part.resolved(), Const)]
    if len(consts) < len(parts) or any(isinstance(part, Member) for part in parts):
        return Text(parts[:100])
    text = "".join(str(const.value) for const in consts)
    return Const(text, any(const.assumed for const in consts)) if len(text) < MAX_CONSTANT else Text([])


class Expressions(Machine):
    def evaluate(self, node: cst.BaseExpression) -> Value:
        probes = self.frame.probes
        before = len(probes)
        value = self._expression_handlers.get(type(node), self._unmodelled)(node)
        if len(probes) > before and is_vague(value):
            value = combined(probes[before:])
        if probe := probe_in(value, node.value if type(node) is cst.Name else ""):
            probes[before:] = [probe]
        return value

    def condition(self, node: cst.BaseExpression) -> tuple[Value, Probe | None]:
        """Evaluate a test, and also return the probe that it depends on."""
        before = len(self.frame.probes)
        value = self._tested(node)
        read = self.frame.probes[before:]
        return value, combined(read) if read else None

    def _unmodelled(self, node: cst.BaseExpression) -> Value:
        self.evaluate_within(node)
        return UNKNOWN

    def evaluate_within(self, node: cst.CSTNode) -> None:
        """Evaluate the children of a node whose value is not modelled, since the calls among them still happen."""
        for child in node.children:
            if isinstance(child, cst.BaseExpression):
                self.evaluate(child)
            else:
                self.evaluate_within(child)

    @cached_property
    def _expression_handlers(self) -> dict[type[cst.CSTNode], Callable[[Any], Value]]:
        return {
            cst.Name: self._name,
            cst.Attribute: self._attribute,
            cst.Subscript: self._subscript,
            cst.Call: self._call,
            cst.Lambda: self.define,
            cst.Dict: self._dict,
            cst.FormattedString: self._formatted,
            cst.ConcatenatedString: lambda node: join_text([self.evaluate(node.left), self.evaluate(node.right)]),
            cst.BinaryOperation: self._binary,
            cst.BooleanOperation: self._boolean,
            cst.UnaryOperation: self._unary,
            cst.Comparison: self._comparison,
            cst.IfExp: self._conditional,
            cst.NamedExpr: self._named,
            **dict.fromkeys((cst.Integer, cst.Float, cst.SimpleString), self._literal),
            **dict.fromkeys((cst.List, cst.Tuple, cst.Set), self._sequence),
            **dict.fromkeys((cst.ListComp, cst.SetComp, cst.GeneratorExp, cst.DictComp), self._comprehension),
        }

    def assign(self, target: cst.BaseExpression, value: Value, written: cst.CSTNode | None = None) -> None:
        if isinstance(target, cst.Name):
            self.bind(target.value, value)
        elif isinstance(target, cst.Attribute):
            owner, site = self.evaluate(target.value), self.site(target.attr)
            self.note_assignment(owner, target)
            self.facts.stores.append(Store(owner, target.attr.value, site))
            owner.set_attribute(Entry(target.attr.value, value, "assignment", site, site.part(written or target)))
        elif isinstance(target, cst.Subscript):
            owner, (key, key_node) = self.evaluate(target.value).resolved(), self._key(target)
            site = self.site(key_node)
            self.facts.patches.note_item(owner, key)
            self.facts.stores.append(Store(owner, None, site))
            owner.set_item(key, Entry("", value, "assignment", site, site.part(written or target)))
        elif isinstance(target, cst.Tuple | cst.List):
            items = _unpacked(value, target)
            if items is None:
                value.escape()
                items = [probe_in(value) or UNKNOWN] * len(target.elements)
            for element, item in zip(target.elements, items, strict=True):
                self.assign(element.value, item)

    def define(self, node: cst.FunctionDef | cst.Lambda) -> Function:
        parameters = (*node.params.posonly_params, *node.params.params, *node.params.kwonly_params)
        defaults = {p.name.value: self.evaluate(p.default) for p in parameters if p.default}
        function = Function(node, self.site(node), self.frame.scope, defaults)
        self.facts.made.append(function)
        return function

    def _name(self, node: cst.Name) -> Value:
        name = node.value
        if name in _SINGLETONS:
            return Const(_SINGLETONS[name])
        if bound := self.frame.scope.lookup(name):
            found = forced(bound)
            if isinstance(found, Ref):
                self.facts.references.append((found, self.site(node)))
            elif isinstance(found, Function):
                found.named = True
                found.named_unguarded |= not self.guard.covers()
            return found
        if hasattr(builtins, name):
            return Ref(f"builtins.{name}")
        return (guess_import(name) if self.guess_imports else None) or Unbound(name, self.site(node))

    def _literal(self, node: cst.Integer | cst.Float | cst.SimpleString) -> Value:
        return Const(constant(node.value), place=self.site(node))

    def _formatted(self, node: cst.FormattedString) -> Value:
        parts: list[Value] = []
        for part in node.parts:
            if isinstance(part, cst.FormattedStringExpression):
                value = self.evaluate(part.expression)
                parts.append(UNKNOWN if part.format_spec or part.conversion or part.equal else value)
            elif isinstance(part, cst.FormattedStringText):
                parts.append(Const(part.value))
        return join_text(parts)

    def _attribute(self, node: cst.Attribute) -> Value:
        owner = self.evaluate(node.value)
        site = self.site(node.attr)
        found = self.read_property(owner, node.attr.value, site) or owner.attribute(node.attr.value, site)
        if isinstance(found, Ref):
            if found.path == "sys.argv" and self.argv:
                return Seq([Const(argument) for argument in self.argv])
            self.facts.references.append((found, self.site(node)))
        return Member(owner, node.attr.value) if found is UNKNOWN else found

    def _key(self, node: cst.Subscript) -> tuple[Value, cst.CSTNode]:
        index = node.slice[0].slice
        if len(node.slice) == 1 and isinstance(index, cst.Index):
            return self.evaluate(index.value), index.value
        for element in node.slice:
            self.evaluate_within(element)
        return UNKNOWN, node

    def _subscript(self, node: cst.Subscript) -> Value:
        owner, offset = self.evaluate(node.value), _offset(node.slice[-1].slice)
        if offset == "copy" and len(node.slice) == 1 and isinstance(owner, Tokens):
            return replace(owner)
        if offset in ("head", "tail") and not isinstance(owner, Seq | Const | Text):
            return Shifted(offset, self.site(node))
        before = len(self.frame.probes)
        key = self._key(node)[0]
        self.looks_up_by_release |= any(probe.about_libraries for probe in self.frame.probes[before:])
        self.facts.keys.append((key, self.steps))
        return owner.item(key)

    def _sequence(self, node: cst.List | cst.Tuple | cst.Set) -> Value:
        result = Seq([])
        for element in node.elements:
            value = self.evaluate(element.value)
            if not isinstance(element, cst.StarredElement):
                result.items.append(value)
            elif isinstance(value, Seq) and value.complete and len(value.items) < MAX_CONSTANT:
                result.items += value.items
            else:
                result.complete = False
        return result

    def _dict(self, node: cst.Dict) -> Value:
        result = Map()
        for element in node.elements:
            value = self.evaluate(element.value)
            if not isinstance(element, cst.DictElement):
                result.update(value.resolved())
            elif (name := self.evaluate(element.key).as_(str)) is not None:
                site = self.site(element.key)
                result.entries[name] = Entry(name, value, "item", site, site.part(element.value))
            else:
                result.complete = False
                value.escape()
        return result

    def _comprehension(self, node: cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp) -> Value:
        with self.entering(replace(self.frame, scope=Scope(self.frame.scope))), ExitStack() as conditions:
            loop: cst.CompFor | None = node.for_in
            filtered = False
            while loop:
                source = self.evaluate(loop.iter)
                if isinstance(node, cst.DictComp) and isinstance(source, Items) and not (loop.ifs or loop.inner_for_in):
                    return self._rebuild(node, loop.target, source.owner)
                self.assign(loop.target, source.element())
                for condition in loop.ifs:
                    filtered = True
                    conditions.enter_context(self.guarding(self.condition(condition.test)[1] is not None))
                loop = loop.inner_for_in
            if isinstance(node, cst.DictComp):
                self.evaluate(node.key)
                self.evaluate(node.value).escape()
                return UNKNOWN
            element = self.evaluate(node.elt)
        if isinstance(element, Element):
            return UNKNOWN if filtered else element.field
        return element if isinstance(element, Text | Masked) else Seq([element], complete=False)

    def _rebuild(self, node: cst.DictComp, target: cst.BaseExpression, old: Map) -> Value:
        """Evaluate `{key: value.to(device) for key, value in batch.items()}`, one entry at a time."""
        new = Map(complete=old.complete)
        for name, entry in list(old.entries.items()):
            self.assign(target, Seq([Const(name), entry.value]))
            new.set_item(self.evaluate(node.key), Entry(name, self.evaluate(node.value)))
        return new

    def _call(self, node: cst.Call) -> Value:
        function = self.evaluate(node.func)
        with self.guarding(expects_error(node)):
            arguments = [(argument, self.evaluate(argument.value)) for argument in node.args]
        call = Call("", self.site(node))
        for argument, value in arguments:
            written = call.site.part(argument.value)
            if argument.keyword:
                name = argument.keyword.value
                call.kwargs[name] = Entry(name, value, "argument", call.site.part(argument.keyword), written)
            elif not argument.star:
                if call.complete:  # otherwise its position is not known
                    call.args.append(Entry("", value, "argument", None, written))
                else:
                    value.escape()
            elif argument.star == "**" and isinstance(spread := value.resolved(), Map):
                for name, entry in spread.entries.items():
                    if not (entry.site and entry.site.excludes(call.site)):
                        call.kwargs[name] = entry
                call.complete &= spread.complete
            elif argument.star == "*" and isinstance(value, Seq) and value.complete:
                call.args += [Entry("", item) for item in value.items]
            else:
                call.complete = False
        if probe := probe_made_by(function, call):
            self.frame.probes.append(probe)
        return self.call(function, call)

    def _binary(self, node: cst.BinaryOperation) -> Value:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        if isinstance(node.operator, cst.Divide) and isinstance(left, FilePath):
            return left.joined(right)
        if isinstance(node.operator, cst.Add):
            if isinstance(left, Seq) and isinstance(right, Seq) and len(left.items) < MAX_CONSTANT:
                return Seq(left.items + right.items, left.complete and right.complete)
            if any(is_text(side.field if isinstance(side, Element) else side) for side in (left, right)):
                return join_text([left, right])
        if isinstance(left, Length) and isinstance(node.operator, cst.Divide | cst.FloorDivide):
            return replace(left, divisor=right)
        if counted := next((side for side in (left, right) if isinstance(side, Length)), None):
            return counted
        numbers = all(abs(side.as_(int) or side.as_(float) or 2**40) < 2**40 for side in (left, right))
        return fold(node.operator, left, right) if numbers else UNKNOWN

    def _comparison(self, node: cst.Comparison) -> Value:
        tested, probe = self.condition(node.left)
        left = tested.resolved()
        right, *more = [self.evaluate(target.comparator).resolved() for target in node.comparisons]
        test = node.comparisons[0].operator
        if more:
            return UNKNOWN
        if probe and type(test) in _TRUE_IF_NEWER:
            return Probe(probe.about_libraries, _TRUE_IF_NEWER[type(test)])
        if isinstance(left, Probe):
            return Probe(left.about_libraries)
        if isinstance(test, cst.In | cst.NotIn) and lists_features(right):
            return Probe()
        if isinstance(test, cst.Is | cst.IsNot) and right.is_none and isinstance(left, Thing | Map | Seq | Function):
            return Const(isinstance(test, cst.IsNot))
        if isinstance(right, Map) and (entry := right.entries.get(left.as_(str) or "")):
            entry.read_elsewhere = True
        return fold(test, left, right)

    def _tested(self, node: cst.BaseExpression) -> Value:
        value = self.evaluate(node)
        self.facts.tests.append(Test(self.site(node), value.truth))
        return value

    def _unary(self, node: cst.UnaryOperation) -> Value:
        value = self._tested(node.expression)
        if isinstance(node.operator, cst.Not):
            if probe := probe_in(value):
                return probe.negated()
            return UNKNOWN if decided(value) is None else Const(not value.truth)
        return fold(cst.Subtract(), Const(0), value) if isinstance(node.operator, cst.Minus) else UNKNOWN

    def _boolean(self, node: cst.BooleanOperation) -> Value:
        left, probe = self.condition(node.left)
        stops_at = isinstance(node.operator, cst.Or)
        if decided(left) is stops_at:
            return left
        if decided(left) is not None:
            return self.evaluate(node.right)
        with self.perhaps(), self.guarding(probe is not None):
            return merge([left, self._tested(node.right)])

    def _conditional(self, node: cst.IfExp) -> Value:
        test, probe = self.condition(node.test)
        truth = decided(test)
        if truth is not None:
            return self.evaluate(node.body if truth else node.orelse)
        with self.perhaps(), self.guarding(probe is not None):
            values = [self.evaluate(node.body), self.evaluate(node.orelse)]
        if any(value.as_(int) == -100 for value in values):
            return Masked(self.site(node))
        return merge_choices(values, probe)

    def _named(self, node: cst.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.facts.unfollowed.append(self.site(node))  # in a comprehension, it binds a name outside
        self.assign(node.target, value)
        return value


def _unpacked(value: Value, target: cst.Tuple | cst.List) -> list[Value] | None:
    """Return the value for each of the target's elements, if they fit."""
    if not (isinstance(value, Seq) and value.complete):
        return None
    items, spare = list(value.items), len(value.items) - len(target.elements) + 1
    for index, element in enumerate(target.elements):
        if isinstance(element, cst.StarredElement) and spare >= 0:
            items[index : index + spare] = [Seq(items[index : index + spare])]
    return items if len(items) == len(target.elements) else None


def _offset(index: cst.BaseSlice) -> Literal["copy", "head", "tail"] | None:
    """Return which of `[:]`, `[:-1]` and `[1:]` this is."""
    if not isinstance(index, cst.Slice) or index.step:
        return None
    lower, upper = index.lower, index.upper
    if lower is None and upper is None:
        return "copy"
    if upper is None and isinstance(lower, cst.Integer) and lower.value == "1":
        return "tail"
    last = upper.expression if isinstance(upper, cst.UnaryOperation) else None
    return "head" if lower is None and isinstance(last, cst.Integer) and last.value == "1" else None
