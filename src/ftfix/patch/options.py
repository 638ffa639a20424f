"""Changing an option of a parser where it is given: as a flag, or as a config's key."""

from __future__ import annotations

import json

from ftfix.analysis.parsers import FlagEntry
from ftfix.analysis.values import Entry
from ftfix.errors import CannotEdit
from ftfix.findings import Edit
from ftfix.launch.flags import FlagEditor
from ftfix.patch.edits import remove, rename, set_value


def rename_option(entry: Entry, name: str) -> list[Edit]:
    if not isinstance(entry, FlagEntry):
        return rename(entry, name)
    if entry.editor:
        return entry.editor.renamed(name)
    if entry.key is None or entry.name not in entry.key.span.code:
        raise CannotEdit
    return [entry.key.span.replaced(entry.key.span.code.replace(entry.name, name, 1))]


def remove_option(entry: Entry) -> list[Edit]:
    return _editor(entry).removed() if isinstance(entry, FlagEntry) else remove(entry)


def replace_option(entry: Entry, name: str, value: object) -> list[Edit]:
    if isinstance(entry, FlagEntry):
        return _editor(entry).replaced([f"--{name}", *map(str, value if isinstance(value, list) else [value])])
    return (rename(entry, name) if name != entry.name else []) + set_value(entry, value)


def insert_option(following: Entry, name: str, value: str | list[str]) -> list[Edit]:
    if isinstance(following, FlagEntry):
        return _editor(following).preceded_by([f"--{name}", *(value if isinstance(value, list) else [value])])
    if following.form not in ("json", "yaml") or following.key is None:
        raise CannotEdit
    key = following.key.span
    gap = f"\n{key.indent}" if key.starts_line else " "
    if following.form == "yaml" and key.starts_line:
        return [key.inserted(key.start, f"{name}: {json.dumps(value) if isinstance(value, list) else value}{gap}")]
    return [key.inserted(key.start, f"{json.dumps(name)}: {json.dumps(value)},{gap}")]


def _editor(entry: FlagEntry) -> FlagEditor:
    if entry.editor is None:
        raise CannotEdit
    return entry.editor
