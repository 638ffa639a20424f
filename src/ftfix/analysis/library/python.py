"""Built-in functions, and the methods of lists, dicts and strings."""

from __future__ import annotations

from dataclasses import replace

from ftfix.analysis.data import ColumnNames, Field
from ftfix.analysis.definitions import Instance, Partial
from ftfix.analysis.machine import Machine
from ftfix.analysis.tensors import Length
from ftfix.analysis.training import Tokens
from ftfix.analysis.values import NONE, UNKNOWN, Call, Const, Entry, Items, Map, Seq, Text, Value


def function(machine: Machine, call: Call) -> Value | None:
    first = call.args[0].value.resolved() if call.args else NONE
    match call.name:
        case "builtins.dict":
            result = Map(complete=call.complete)
            result.update(first if call.args else Map())
            result.entries |= call.kwargs
            return result
        case "builtins.list" | "builtins.tuple" | "copy.copy" | "copy.deepcopy":
            return _copy(first)
        case "builtins.len":
            return Const(len(first.items)) if isinstance(first, Seq) and first.complete else Length(first)
        case "builtins.str":
            return first if first.as_(str) is not None else Text([])
        case "builtins.int" | "builtins.float":
            known = isinstance(first, Length) or first.as_(int if call.last == "int" else float) is not None
            return first if known else UNKNOWN
        case "typing.cast":
            return call.value("val", 1)
        case "builtins.setattr":
            _set_attribute(call)
        case "dataclasses.replace":
            first.escape()
            return UNKNOWN
        case "builtins.vars" | "builtins.getattr" | "builtins.map":
            for value in call.values:
                value.escape()
            return UNKNOWN
        case "functools.partial":
            return Partial(first, replace(call, args=call.args[1:]))
        case "types.SimpleNamespace" | "argparse.Namespace":
            return Instance(call, assignments=list(call.kwargs.values()))
        case "builtins.zip" | "builtins.enumerate" | "builtins.sorted" | "builtins.reversed" | "builtins.iter":
            # The items go on to code that is not followed.
            for value in call.values:
                for item in value.items if isinstance(value, Seq) else [value.element()]:
                    item.escape()
    return UNKNOWN if call.name.startswith("builtins.") else None


def method(machine: Machine, call: Call) -> Value | None:
    receiver = call.receiver
    if isinstance(receiver, Map):
        return _dict_method(receiver, call)
    if call.name in ("copy", "clone", "tolist", "to_list") and isinstance(receiver, Seq | Tokens | Field):
        return _copy(receiver)
    if isinstance(receiver, Tokens) and call.name in ("append", "extend", "insert", "pop", "remove"):
        receiver.escape()
    if isinstance(receiver, Seq):
        if call.name not in ("index", "count"):
            receiver.items, receiver.complete = receiver.items + call.values, False
        return UNKNOWN
    if isinstance(receiver, Const) and isinstance(receiver.value, str):
        if call.name in ("lower", "upper", "strip") and not call.args:
            return Const(getattr(receiver.value, call.name)(), receiver.assumed)
        return Text([receiver, *call.values]) if call.name in ("format", "join") else UNKNOWN
    return None


def _set_attribute(call: Call) -> None:
    owner, name = call.value("obj", 0), call.value("name", 1).as_(str)
    if name is None:
        owner.rewrite()
    else:
        owner.set_attribute(Entry(name, UNKNOWN, written=call.site))
    for value in call.values:
        value.escape()


def _dict_method(receiver: Map, call: Call) -> Value:
    key = call.value("key", 0)
    name = key.as_(str)
    if call.name == "copy":
        return _copy(receiver)
    if call.name == "update":
        receiver.update(key.resolved() if call.args else Map())
        receiver.update(Map(call.kwargs, call.complete))
        return NONE
    if call.name in ("get", "pop") and name is not None:
        absent = receiver.complete and name not in receiver.entries
        value = call.value("default", 1) if absent else receiver.item(key)
        if call.name == "pop":
            receiver.entries.pop(name, None)
            receiver.complete &= call.site.certain
        return value
    if call.name == "setdefault" and name is not None:
        receiver.entries.setdefault(name, Entry(name, call.value("default", 1) if receiver.complete else UNKNOWN))
        return receiver.item(key)
    if call.name == "items":
        return Items(receiver)
    if call.name == "values":
        Items(receiver).escape()
    elif call.name != "keys":
        receiver.escape()
    return UNKNOWN


def _copy(value: Value) -> Value:
    if isinstance(value, Seq):
        return Seq(list(value.items), value.complete)
    if isinstance(value, Map):
        return replace(value, entries=dict(value.entries))
    if isinstance(value, Tokens):
        return replace(value)
    return value if isinstance(value, Field | ColumnNames | Text) else UNKNOWN
