"""Command-line parsers and dataclass fields: the classes of what is parsed, and the defaults."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from ftfix.analysis.definitions import Class, Function, Instance, Parsed
from ftfix.analysis.machine import Machine
from ftfix.analysis.values import UNKNOWN, Call, Const, Entry, Ref, Seq, Thing, Value, merge

_FILLS_DATACLASSES = {
    "parse_args_into_dataclasses",
    "parse_args_and_config",
    "parse_dict",
    "parse_json_file",
    "parse_yaml_file",
}
_DECIDES_ATTRIBUTES = ("__init__", "__new__", "__getattr__", "__getattribute__")


@dataclass(eq=False)
class _Outputs(Seq):
    """The tuple that a parser gives. A script may choose among several ways to parse before it unpacks one."""

    def merged(self, other: Value) -> Value | None:
        if not (isinstance(other, Seq) and len(other.items) == len(self.items)):
            return None
        return _Outputs(list(map(merge, zip(self.items, other.items, strict=True))), self.complete and other.complete)


def function(machine: Machine, call: Call) -> Value | None:
    if call.name == "dataclasses.field":
        return call.kwargs["default"].value if "default" in call.kwargs else UNKNOWN
    return None


def method(machine: Machine, call: Call) -> Value | None:
    parser = call.receiver
    if not isinstance(parser, Thing) or not parser.call.name.endswith(("ArgumentParser", "trl.TrlParser")):
        return None
    if call.name in ("add_argument_group", "add_mutually_exclusive_group"):
        return parser
    if call.name in ("parse_args", "parse_known_args"):
        declared = [] if parser.called("set_defaults") else parser.called("add_argument")
        options = [_option(each, machine.argv) for each in declared]
        namespace = Instance(call, assignments=[option for option in options if option])
        return namespace if call.name == "parse_args" else Seq([namespace, UNKNOWN])
    return _outputs(machine, parser, call) if call.name in _FILLS_DATACLASSES else None


def _outputs(machine: Machine, parser: Thing, call: Call) -> Value:
    types = parser.call.value("dataclass_types", 0).resolved()
    classes = types.items if isinstance(types, Seq) and types.complete else [types]
    if not call.complete or not any(isinstance(each, Class | Ref) for each in classes):
        return UNKNOWN
    keeps_defaults = call.name == "parse_args_into_dataclasses" and not call.values and len(machine.argv or ()) < 2
    outputs = [_parsed(machine, each, call, keeps_defaults=keeps_defaults) for each in classes]
    if call.name.startswith("parse_args"):
        # A namespace of the flags that the script added may follow, and then the words that nothing took.
        outputs += [UNKNOWN] * bool(parser.called("add_argument"))
        if call.value("return_remaining_strings", 1, False).truth:
            outputs += [UNKNOWN] * (2 if call.value("separate_remaining_strings", 3, False).truth else 1)
    return _Outputs(outputs)


def _option(call: Call, argv: list[str] | None) -> Entry | None:
    flags = [flag for entry in call.args if (flag := entry.value.as_(str))]
    name = call.value("dest").as_(str) or next((flag for flag in flags if flag.startswith("--")), None)
    words = [word for given in argv or () for word in (given.split("=", 1) if given[:2] == "--" else [given])]
    given = [following for word, following in pairwise([*words, ""]) if word in flags]
    value = _typed(given[-1], call) if given else _assumed(call.value("default"), argv)
    return Entry(name.lstrip("-").replace("-", "_"), value) if name else None


def _typed(word: str, call: Call) -> Value:
    kind = call.value("type")
    if {"action", "nargs"} & set(call.kwargs):
        return UNKNOWN
    if isinstance(kind, Ref) and kind.path == "builtins.int" and word.isdecimal():
        return Const(int(word), assumed=True)
    return (
        Const(word, assumed=True)
        if kind.is_none or (isinstance(kind, Ref) and kind.path == "builtins.str")
        else UNKNOWN
    )


def _parsed(machine: Machine, made: Value, call: Call, *, keeps_defaults: bool) -> Value:
    if not isinstance(made, Class):
        return _library_half(machine, made, None, call) or UNKNOWN
    finish, base = made.find("__post_init__"), _library_half(machine, made.library_base, made, call)
    fields = made.fields or []
    if keeps_defaults and made.fields is not None and not finish:
        defaults = [Entry(name, _assumed(made.find(name) or UNKNOWN, machine.argv)) for name in fields]
        return Instance(call, made, base, assignments=defaults)
    if base is None:
        return UNKNOWN
    declared = (item for each in made.lineage() if isinstance(each, Class) for item in each.scope.names.items())
    names = dict.fromkeys([*fields, *(name for name, value in declared if not isinstance(value, Function))])
    instance = Instance(call, made, base, assignments=[Entry(name, Value()) for name in names])
    if isinstance(finish, Function):
        machine.call(finish.bound_to(instance, call.site), Call("", call.site))
    return instance


def _library_half(machine: Machine, base: Value | None, own: Class | None, call: Call) -> Parsed | None:
    if not isinstance(base, Ref) or not base.name.startswith(("transformers.", "trl.")):
        return None
    if machine.facts.patches.covers(base.path):
        return None
    is_read = own is None or all(isinstance(each, Class | Ref) for each in own.lineage())
    if not is_read or (own and any(map(own.find, _DECIDES_ATTRIBUTES))):
        return None
    for known in machine.facts.all(Parsed):
        if known.call.name == base.name and known.subclass is own:
            return known
    parsed = Parsed(Call(base.name, call.site, complete=False), own)
    machine.facts.made.append(parsed)
    return parsed


def _assumed(default: Value, argv: list[str] | None) -> Value:
    """A default of None says only that the user is to give the value."""
    if isinstance(default, Seq) and argv is not None:
        return default
    if not isinstance(default, Const) or default.value is None:
        return Value()
    return replace(default, assumed=True, in_force=argv is not None)
