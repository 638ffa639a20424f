"""Renaming, rewriting and deleting the flags and config keys that a parser is given."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial

from ftfix.knowledge.api import (
    CannotEdit,
    Case,
    Const,
    Edit,
    Entry,
    FlagEntry,
    Parser,
    insert_option,
    remove_option,
    rename_option,
    replace_option,
)

from ..faults import Fault
from ..migrations import Migration, old_fields
from . import losses
from .fields import declare_again, is_read
from .packing import expects_old_packing
from .repair import Repair, is_constant, is_dispensable


def option_repair(case: Case, parser: Parser, fault: Fault) -> Repair:
    """Fix every place that gives the option, so that a flag still overrides the config's key."""
    row = fault.migration or Migration(fault.name.owner, fault.name.name)
    entries, rivals = parser.entries(fault.name.name), parser.entries(fault.successor)
    assumes = ""
    edits: Callable[[], list[Edit]]
    if row.wraps == "dict":
        return Repair(partial(_gather, parser, row))
    if row.wraps or row.keeps or fault.moved_to:
        return Repair()
    if row.weighs_loss and entries[-1].value.truth is not False:
        return Repair(partial(losses.as_options, parser, row), losses.assumption(row))
    if row.old in old_fields() and is_read(case, row.old):
        return Repair(partial(declare_again, case, row.old))
    if row.becomes is not None:
        edits = partial(_switch, entries, rivals, row)
    elif fault.successor:
        edits = partial(_rename, entries, rivals, fault.successor, row)
    elif is_dispensable(fault, entries[-1].value):
        harmless = any(is_constant(entries[-1].value, value) for value in (None, row.harmless))
        edits, assumes = partial(_each, remove_option, entries), "" if harmless else row.loses
    else:
        return Repair()
    return Repair(lambda: edits() + _keep_old_packing(case, parser, fault), assumes)


def _each(edit: Callable[[Entry], list[Edit]], entries: Iterable[Entry]) -> list[Edit]:
    return [each for entry in entries for each in edit(entry)]


def _gather(parser: Parser, row: Migration) -> list[Edit]:
    """Flags that are now the keys of one flag, which takes JSON."""
    entries = [entry for entry in parser.given if re.fullmatch(row.gathers, entry.name)]
    values = {}
    for entry in entries:
        if not (isinstance(entry, FlagEntry) and isinstance(entry.value, Const)) or parser.entries(row.new):
            raise CannotEdit
        values[entry.name] = entry.value.value
    return _each(remove_option, entries[:-1]) + replace_option(entries[-1], row.new, json.dumps(values))


def _switch(entries: list[Entry], rivals: list[Entry], row: Migration) -> list[Edit]:
    *overridden, last = entries
    if last.value.truth is False:
        return _each(remove_option, entries)
    if rivals or not is_constant(last.value, True):
        raise CannotEdit
    return _each(remove_option, overridden) + replace_option(last, row.new, row.becomes)


def _rename(entries: list[Entry], rivals: list[Entry], new: str, row: Migration) -> list[Edit]:
    value, is_ratio = entries[-1].value, row.old.endswith("_ratio")
    if is_ratio and (value.as_(float) or value.as_(int) or 0) >= 1:
        raise CannotEdit  # it would be read as one step
    if rivals:
        # A count of steps overruled the ratio, unless it was 0.
        old_counted = rivals[-1].value.truth is False if is_ratio else row.old_wins and not value.is_none
        if is_ratio and rivals[-1].value.truth is None:
            raise CannotEdit
        if not old_counted and (is_ratio or value.is_none):
            return _each(remove_option, entries)
        if not old_counted:
            raise CannotEdit

    def renamed(entry: Entry) -> list[Edit]:
        if entry.value.is_none and row.if_none is not None:
            return replace_option(entry, new, row.if_none)
        return rename_option(entry, new)

    return _each(remove_option, rivals) + _each(renamed, entries)


def _keep_old_packing(case: Case, parser: Parser, fault: Fault) -> list[Edit]:
    packing = parser.entries("packing")
    if not packing or packing[-1].value.truth is False or parser.entries("packing_strategy"):
        return []
    if ("trl", "SFTConfig") not in parser.owners or "packing" in parser.own or not expects_old_packing(case, fault):
        return []
    return insert_option(packing[-1], "packing_strategy", "wrapped")
