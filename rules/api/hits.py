"""Each faulty use in a script, with its wording and its fix."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ftfix.knowledge.api import Call, Case, Certainty, Hit, Model, Node, Safe, Site, Span, Thing

from .faults import Fault
from .fixes.attributes import attribute_repair, read_repair
from .fixes.fallbacks import fallback_repair
from .fixes.imports import import_repair
from .fixes.keywords import keyword_repair
from .fixes.repair import Repair
from .fixes.rewrites import code_rewrites
from .fixes.spreads import spread_repair
from .uses import (
    AttributeUse,
    FailedRead,
    KeywordUse,
    attribute_uses,
    failed_read,
    hidden_keywords,
    import_uses,
    keyword_uses,
)
from .wording import describe

_TAKES_ANY_KEYWORD = re.compile(
    r"(?i)SequenceClassification .*(bart|mvp|bigbird.pegasus)|MultipleChoice .*(xlm(?!.roberta)|flaubert)|zaya|\brag\b"
)
_WRITES_A_CONFIG = re.compile(r"to_json_file|dump|write\w*")


def keyword_hits(case: Case, state: str) -> Iterator[Hit]:
    for use in keyword_uses(case):
        if use.fault.absence.state == state:
            hit = fault_hit(use.fault, use.entry.place or use.call.site, keyword_repair(case, use), "TypeError")
            yield _if_receiver_is_known(_if_it_is_read(case, hit, use), use.call)
    for fault, call in hidden_keywords(case):
        if fault.absence.state == state:
            yield fault_hit(fault, call.site, spread_repair(case, Node.at(call.site), fault), "TypeError")


def import_hits(case: Case, state: str) -> Iterator[Hit]:
    for use in import_uses(case):
        if use.fault.absence.state == state:
            hit = fault_hit(use.fault, use.site, import_repair(case, use), use.error)
            # A project may keep such a function for those who have the newer release.
            optional = state == "too new" and use.site.guard.uncalled and not case.match
            yield replace(hit, certainty=Certainty.PROBABLE) if optional else hit
            if state == "removed" and use.imported and case.match and not use.fault.successor:
                repair = fallback_repair(case, use.imported)
                yield from [fault_hit(use.fault, use.site, repair, use.error)] if repair.edits else []


def attribute_hits(case: Case, state: str) -> Iterator[Hit]:
    read = failed_read(case)
    # The error's own patch takes in all the reads that are written alike.
    failed = read.fault.name.name if read else ""
    uses = [use for use in attribute_uses(case) if not (use.is_parsed and use.fault.name.name == failed)]
    for use in uses:
        if use.fault.absence.state == state:
            hit = fault_hit(use.fault, use.site, attribute_repair(case, use), "AttributeError")
            if use.may_be_set:
                hit = replace(hit, only_if="the code that was given this object does not set it")
            if use.is_assignment:
                hit = replace(hit, raises=False, assumes=hit.assumes or "the setting should have an effect")
            yield _if_receiver_is_known(hit, use.call)
    if read and read.fault.absence.state == state and all(use.fault.name.name != read.fault.name.name for use in uses):
        yield fault_hit(read.fault, read.nodes[0].span, read_repair(case, read), "AttributeError")
    fault = failed_attribute(case, uses, read)
    if fault and fault.absence.state == state:
        yield from (fault_hit(fault, each.place, each.repair, "AttributeError") for each in code_rewrites(case))


def failed_attribute(case: Case, uses: list[AttributeUse], read: FailedRead | None) -> Fault | None:
    """The attribute that the error names, if the history knows it."""
    faults = [use.fault for use in uses] + ([read.fault] if read else [])
    return next((each for each in faults if case.match and each.name.name == case.match.subject), None)


def _if_it_is_read(case: Case, hit: Hit, use: KeywordUse) -> Hit:
    """Some loaders of datasets skip a keyword that is None, and some models skip any."""
    if use.fault.name.owner == "from_pretrained" and isinstance(model := use.call.result, Model):
        return replace(hit, only_if="this model refuses it") if _may_take_any(case, model, use.entry.name) else hit
    value = use.entry.value
    may_be_skipped = use.call.last == "load_dataset" and (value.is_none or value.truth is None)
    return replace(hit, only_if="the loader does not skip it as None") if may_be_skipped else hit


def _may_take_any(case: Case, model: Model, keyword: str) -> bool:
    """Say whether the model's class has `**kwargs`, or its saved config may have a setting of this name."""
    kind = f"{model.class_name} {model.checkpoint.model_type if model.checkpoint else model.name}"
    if _TAKES_ANY_KEYWORD.search(kind):
        return True
    if model.checkpoint:
        return keyword in model.checkpoint.settings
    return any(
        _WRITES_A_CONFIG.fullmatch(call.last) and call.site.time < model.call.site.time for call in case.facts.calls
    )


def _if_receiver_is_known(hit: Hit, call: Call | None) -> Hit:
    is_guessed = call is not None and call.receiver is not None and not isinstance(call.receiver, Thing)
    return replace(hit, only_if="this object is a tokenizer") if is_guessed else hit


def fault_hit(fault: Fault, place: Site | Span, repair: Repair, error: str) -> Hit:
    wording = describe(fault)
    is_ignored = fault.migration is not None and fault.migration.ignored
    assumes = _assumption(fault, repair) or ("the option should have an effect" if is_ignored else "")
    return Hit(
        place,
        [wording["cause"]],
        repair.edits,
        assumes,
        raises=not is_ignored,
        errors=(error,),
        subject=fault.name.name,
        wording=wording,
        safe_because=Safe.CRASHES,
    )


def _assumption(fault: Fault, repair: Repair) -> str:
    """Say what the fix takes for granted. Only a fix that is proven to keep the old results assumes nothing."""
    name, row = fault.name.name, fault.migration
    keeps_name = fault.successor.rpartition(".")[2] == name
    if fault.absence.state == "too new":
        return f"you are staying on this version of {fault.absence.package}"
    if fault.absence.state == "unknown" and not keeps_name:
        return f"`{fault.successor}` is the intended name"
    only_moved = fault.name.kind == "import" and keeps_name and row is None
    if repair.assumes or repair.needs_no_migration or only_moved or (row and row.safe):
        return repair.assumes
    if row and row.loses:
        return row.loses
    if fault.moved_to:
        return f"`{fault.successor}` does in {fault.moved_to} what it did in {fault.name.owner}"
    return f"`{fault.successor}` does what `{name}` did" if fault.successor else f"the run does not need `{name}`"
