"""Paths, and the local files that a script reads by itself: configs, and rows of JSON Lines or CSV."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import PurePath

from ftfix.analysis.configs import Syntax, read_config
from ftfix.analysis.data import TextCell
from ftfix.analysis.machine import Machine
from ftfix.analysis.sites import Site
from ftfix.analysis.tables import read_table
from ftfix.analysis.values import UNKNOWN, Call, Const, Map, Seq, Value
from ftfix.errors import InputError

_LOADERS: dict[str, Syntax] = {
    **dict.fromkeys(("json.load", "json.loads"), "json"),
    **dict.fromkeys(("yaml.safe_load", "yaml.load", "yaml.full_load"), "yaml"),
}


@dataclass(eq=False)
class FilePath(Const):
    """A `pathlib` path, which stands for its string wherever one is wanted."""

    def joined(self, other: Value) -> Value:
        name = other.as_(str)
        return UNKNOWN if name is None else FilePath(os.path.join(str(self.value), name), self.assumed)

    def attribute(self, name: str, site: Site) -> Value:
        return FilePath(str(PurePath(str(self.value)).parent), self.assumed) if name == "parent" else UNKNOWN


@dataclass(eq=False)
class Contents(Value):
    """An open file, or the text that was read from it."""

    path: str | None

    def element(self) -> Value:
        return _Line(self.path) if self.path else UNKNOWN


@dataclass(eq=False)
class _Line(Value):
    """Any one line of a file."""

    path: str


def function(machine: Machine, call: Call) -> Value | None:
    first = call.value("file", 0)
    path = first.as_(str)
    if call.name in ("pathlib.Path", "os.path.join"):
        result: Value = UNKNOWN if path is None else FilePath(path)
        for part in call.args[1:]:
            result = result.joined(part.value) if isinstance(result, FilePath) else UNKNOWN
        return result
    if call.name in ("os.path.dirname", "os.path.abspath"):
        return UNKNOWN if path is None else Const(os.path.dirname(path) if call.last == "dirname" else path)
    if call.name == "builtins.open":
        return UNKNOWN if path is None and machine.config is None else Contents(path)
    if call.name == "json.loads" and isinstance(first, _Line) and len(call.values) == 1:
        return _any_row(machine, first.path, "json")
    if call.name == "csv.DictReader" and isinstance(first, Contents) and first.path and len(call.values) == 1:
        return Seq([_any_row(machine, first.path, "csv")], complete=False)
    if call.name in _LOADERS:
        return load_file(machine, first.path, _LOADERS[call.name]) if isinstance(first, Contents) else UNKNOWN
    return None


def method(machine: Machine, call: Call) -> Value | None:
    receiver = call.receiver
    if isinstance(receiver, Contents):
        return receiver if call.name in ("read", "readlines", "splitlines") else UNKNOWN
    if isinstance(receiver, _Line):
        return receiver if call.name in ("strip", "rstrip") and not call.values else UNKNOWN
    if not isinstance(receiver, FilePath):
        return None
    if call.name in ("open", "read_text", "read_bytes"):
        return Contents(str(receiver.value))
    if call.name == "with_name":
        return FilePath(os.path.dirname(str(receiver.value))).joined(call.value("name", 0))
    return receiver if call.name in ("resolve", "absolute") else UNKNOWN


def _any_row(machine: Machine, name: str, kind: str) -> Value:
    """One dict that stands for each row. Python's own reader of CSV leaves every value as text."""
    table = read_table(machine.folder_with(name) / name, kind) or {}
    texts = {column for column, rows in table.items() if kind == "csv" or {*map(type, rows)} == {str}}
    return Map.of({column: TextCell() if column in texts else UNKNOWN for column in table}, complete=False)


def load_file(machine: Machine, name: str | None, syntax: Syntax) -> Value:
    """Read a config. YAML whose name is not known is the one that the user says the script reads."""
    path = machine.config if syntax == "yaml" else None
    if name is not None:
        path = machine.folder_with(name) / name
    if path is None or not os.path.isfile(path):
        return UNKNOWN
    if path.is_absolute() and not machine.root.is_absolute() and path.is_relative_to(os.getcwd()):
        path = path.relative_to(os.getcwd())  # as the user would name it
    try:
        return read_config(machine.workspace.read(path), syntax)
    except InputError:
        return UNKNOWN
