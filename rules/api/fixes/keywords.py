"""Renaming, rewriting and deleting keywords."""

import re
from dataclasses import replace
from functools import partial

import libcst as cst

from ftfix.knowledge.api import (
    CannotEdit,
    Case,
    Edit,
    Entry,
    Node,
    Site,
    Thing,
    Trainer,
    code_at,
    code_of,
    insert_after,
    literal,
    operand_of,
    remove,
    rename,
    set_code,
    set_value,
    spell,
)

from ..migrations import Migration
from ..uses import KeywordUse
from . import losses
from .configs import move_repair
from .packing import keep_old_packing
from .repair import Repair, exchange, is_certainly, is_constant, is_dispensable, or_default, source_of


def keyword_repair(case: Case, use: KeywordUse) -> Repair:
    repair = _repair(case, use)
    edits = repair.edits
    if edits is None or (use.fault.moved_to and not is_constant(use.entry.value, None)):
        return repair
    return replace(repair, edits=lambda: edits() + keep_old_packing(case, use))


def _repair(case: Case, use: KeywordUse) -> Repair:
    fault, value = use.fault, use.entry.value
    row = fault.migration or Migration(fault.name.owner, fault.name.name)
    if fault.moved_to and isinstance(use.call.result, Trainer):
        return move_repair(case, use.call.result, use.entry, fault)
    if row.wraps:
        return Repair(partial(_wrap, case, use, row))
    if row.weighs_loss and not is_certainly(value, False) and not _later_uses(use):
        return Repair(partial(losses.as_keywords, use, row), losses.assumption(row))
    if row.becomes is not None:
        return Repair(partial(_switch, use, row))
    if row.needs_file and row.new not in use.call.kwargs and _may_be_any_folder(use.entry):
        assumes = f"a folder without `{row.needs_file}` holds only the weights, and the model has those already"
        return Repair(partial(_rename_if_found, case, use, row), assumes)
    if fault.successor and not fault.moved_to:
        return Repair(partial(_rename, use, row), _doubt_about_rival(use, row))
    if is_dispensable(fault, value) and not row.moves:
        harmless = is_constant(value, None) or (row.harmless is not None and is_constant(value, row.harmless))
        return Repair(partial(_delete, use), "" if harmless else row.loses)
    return Repair()


def _doubt_about_rival(use: KeywordUse, row: Migration) -> str:
    """Where both names are given different values, only a row that says which one counted makes the choice safe."""
    rival = use.call.kwargs.get(use.fault.successor)
    if rival is None or row.old_wins or row.old.endswith("_ratio") or _agree(use.entry, rival):
        return ""
    is_unset = is_constant(use.entry.value, None) or is_constant(rival.value, None)
    return "" if is_unset else f"the value of `{rival.name}` is the one to keep"


def _agree(entry: Entry, rival: Entry) -> bool:
    return bool(entry.written and rival.written and entry.written.span.code == rival.written.span.code)


def _later_uses(use: KeywordUse) -> list[Site]:
    """Where the script reads or sets the attribute that the keyword used to make."""
    made, name = use.call.result, use.entry.name
    if not isinstance(made, Thing) or isinstance(made, Trainer):
        return []
    assigned = [entry.key for entry in made.assignments if entry.name == name and isinstance(entry.key, Site)]
    sites = [site for read, site in made.reads if read == name] + assigned
    return list({site.node: site for site in sites}.values())


def _delete(use: KeywordUse) -> list[Edit]:
    """If the script reads the value later, it becomes a plain attribute of the object."""
    if not _later_uses(use):
        return remove(use.entry)
    step = use.call.site.step
    if not isinstance(step.simple, cst.Assign) or step.simple.value is not use.call.site.node:
        raise CannotEdit
    target = use.call.site.part(step.simple.targets[0].target).span.code
    return remove(use.entry) + insert_after(step, f"{target}.{use.entry.name} = {code_at(use.entry, use.call.site)}")


def _rename(use: KeywordUse, row: Migration) -> list[Edit]:
    entry, new = use.entry, use.fault.successor
    is_ratio = entry.name.endswith("_ratio")
    if is_ratio and (entry.value.as_(float) or entry.value.as_(int) or 0) >= 1:
        raise CannotEdit  # it would be read as one step
    if rival := use.call.kwargs.get(new):
        return _settle(use, rival, row)
    edits = rename(entry, new)
    if row.if_none is not None and is_constant(entry.value, None):
        edits += set_value(entry, row.if_none)
    elif row.if_none is not None and entry.site:
        code = or_default(code_of(entry), entry, row.if_none)
        if code != code_of(entry):
            edits += set_code(entry, code)
    return edits + [site.span.replaced(new) for site in _later_uses(use)]


def _may_be_any_folder(entry: Entry) -> bool:
    if any(is_constant(entry.value, each) for each in (None, True, False)):
        return False
    text = entry.value.as_(str) or ""
    return not (is_constant(entry.value, text) and re.search(r"checkpoint-\d+/?$", text))


def _rename_if_found(case: Case, use: KeywordUse, row: Migration) -> list[Edit]:
    """The old keyword took any folder. The new one fails on a folder without this file."""
    entry, site = use.entry, use.call.site
    if entry.form != "argument" or not isinstance(entry.written, Site):
        return _rename(use, row)
    value, folder = Node.at(entry.written), operand_of(entry)
    test = folder
    if isinstance(choice := value.syntax, cst.IfExp) and value.part(choice.orelse).code == "None":
        value, test = value.part(choice.body), _operand(value.part(choice.test))
        folder = _operand(value)
    if value.find(cst.Call):
        return _rename(use, row)  # the value cannot be written several times
    os, importing = spell(case.facts, site, "os")
    found = f"{os}.path.isfile({os}.path.join({folder}, {literal(row.needs_file, site)}))"
    return importing + exchange(use.call, [entry], {row.new: f"{folder} if {test} and {found} else None"})


def _operand(node: Node) -> str:
    return f"({node.code})" if node.is_a(cst.BooleanOperation, cst.IfExp, cst.NamedExpr) else node.code


def _settle(use: KeywordUse, rival: Entry, row: Migration) -> list[Edit]:
    """Both names are given. One of them won wherever it was set to something."""
    winner, loser = (use.entry, rival) if row.old_wins else (rival, use.entry)
    if _later_uses(use):
        raise CannotEdit
    if _agree(winner, loser):
        return remove(use.entry)
    if is_certainly(winner.value, True) or is_certainly(loser.value, False):
        return remove(loser)
    if is_certainly(winner.value, False):
        return remove(winner)
    if not row.old.endswith("_ratio"):
        raise CannotEdit
    return set_code(rival, f"{operand_of(rival)} or {code_of(use.entry)}") + remove(use.entry)


def _switch(use: KeywordUse, row: Migration) -> list[Edit]:
    """`old=True` becomes `new=value`."""
    entry, call = use.entry, use.call
    if _later_uses(use):
        raise CannotEdit
    # A variable stays in charge where it can, so that changing it still has an effect.
    has_off = row.otherwise is not None or row.new == "attn_implementation"
    is_variable = entry.form == "argument" and code_of(entry) not in ("True", "False", "None")
    stays = is_variable and has_off and row.new not in call.kwargs
    if (is_certainly(entry.value, False) and not stays) or (row.new == "padding" and row.new in call.kwargs):
        return remove(entry)
    if row.new in call.kwargs:
        raise CannotEdit
    if row.new == "padding" and "max_length" not in call.kwargs:
        if not call.complete or len(call.args) > 2:
            raise CannotEdit
        return rename(entry, row.new)  # without a length, it padded to the longest row
    if entry.form != "argument":
        if not is_certainly(entry.value, True) or row.keeps:
            raise CannotEdit
        return rename(entry, row.new) + set_value(entry, row.becomes)
    code = source_of(row.becomes, call.site)
    if is_variable and not has_off:
        raise CannotEdit
    if is_variable:
        code = f"{code} if {_condition(entry)} else {literal(row.otherwise, call.site)}"
    kept = {name: source_of(value, call.site) for name, value in row.keeps.items() if name not in call.kwargs}
    return exchange(call, [entry], {row.new: code} | kept)


def _condition(entry: Entry) -> str:
    code = code_of(entry)
    if code.startswith("True if ") and code.endswith(" else False"):
        return code.removeprefix("True if ").removesuffix(" else False")
    return f"({code})" if " if " in code else code


def _wrap(case: Case, use: KeywordUse, row: Migration) -> list[Edit]:
    """Keywords that now go inside an object: `load_in_8bit=True`, in a BitsAndBytesConfig."""
    call, entry = use.call, use.entry
    quantizes = row.new == "quantization_config"
    if quantizes and is_certainly(entry.value, False):
        return remove(entry)
    rival = call.kwargs.get(row.new)
    if rival and not quantizes:
        raise CannotEdit
    if rival and _is_an_object(rival):  # an old release used the config and ignored the switch
        return remove(entry)
    inner = [each for name, each in call.kwargs.items() if re.fullmatch(row.gathers, name)]
    if row.wraps == "dict":
        items = ", ".join(f"{literal(each.name, call.site)}: {code_of(each)}" for each in inner)
        return exchange(call, inner, {row.new: f"{{{items}}}"})
    callee, importing = spell(case.facts, call.site, row.wraps)
    code = f"{callee}({', '.join(f'{each.name}={code_of(each)}' for each in inner)})"
    switches = [each for each in inner if each.name.startswith("load_in_") and code_of(each) != "False"]
    if quantizes and all(code_of(each) != "True" for each in switches):
        code += f" if {' or '.join(map(_condition, switches))} else None"
    if rival and not is_constant(rival.value, None):  # the switch counted only where the config was None
        code = f"{operand_of(rival)} or ({code})" if code.endswith(" else None") else f"{operand_of(rival)} or {code}"
    return importing + exchange(
        call, [each for each in call.kwargs.values() if each in (*inner, rival)], {row.new: code}
    )


def _is_an_object(entry: Entry) -> bool:
    """Whether the value is never None, also where it is a choice between several."""
    if isinstance(entry.value, Thing):
        return True
    return isinstance(entry.written, Site) and _is_new_config(Node.at(entry.written))


def _is_new_config(node: Node) -> bool:
    if isinstance(node.syntax, cst.IfExp):
        return _is_new_config(node.part(node.syntax.body)) and _is_new_config(node.part(node.syntax.orelse))
    if node.is_a(cst.Name):
        # A second binding, or a parameter of that name, may leave it None on another path.
        bindings, function = node.bindings(), node.inside(cst.FunctionDef)
        if len(bindings) != 1 or (function and node.name in function.parameters):
            return False
        assignment = bindings[0].syntax
        return isinstance(assignment, cst.Assign) and _is_new_config(node.part(assignment.value))
    return node.is_a(cst.Call) and node.name == "BitsAndBytesConfig"
