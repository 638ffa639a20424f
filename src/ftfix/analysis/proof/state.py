"""Whether the interpreter has followed all that happens to the tokenizers, models, data and trainers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from ftfix.analysis.data import Dataset, Field, Splits
from ftfix.analysis.definitions import Class, Instance
from ftfix.analysis.facts import Facts, Store
from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.proof import listed
from ftfix.analysis.proof.program import PLAIN_SPECIAL_METHODS
from ftfix.analysis.sites import Site
from ftfix.analysis.training import Scores, Tokenizer, Tokens, Trainer
from ftfix.analysis.values import UNKNOWN, Call, Const, Entry, Map, Member, Ref, Seq, Thing, Value


def unfollowed(facts: Facts, until: int) -> Iterator[Site]:
    """Yield what is not listed, and may have happened by this time or may have misled the interpreter."""
    yield from facts.unfollowed
    yield from _late_changes(facts, until)
    for store in facts.stores:
        matters = _is_before(facts, store.site, until) or _is_followed_object(store.owner)
        if matters and not _is_plain_store(facts, store):
            yield store.site
    for instance in facts.all(Instance):
        if instance.of and instance.call.site.time <= until and not _is_plain_class(instance.of):
            yield instance.call.site
    for call in facts.calls:
        if _is_before(facts, call.site, until):
            if not _is_plain_call(facts, call):
                yield call.site
        elif call.name in listed.CHANGES_IN_PLACE:
            yield call.site


def _is_plain_class(made: Class) -> bool:
    bases = list(made.lineage())
    names = [name for base in bases if isinstance(base, Class) for name in base.scope.names if name.startswith("__")]
    others = [base for base in bases if not isinstance(base, Class)]
    is_known = all(isinstance(base, Ref) and base.path.partition(".")[0] in listed.PLAIN_BASES for base in others)
    return is_known and all(map(PLAIN_SPECIAL_METHODS.fullmatch, names))


def _is_before(facts: Facts, site: Site, until: int) -> bool:
    return site.time <= until or _runs_at_any_time(facts, site)


def _runs_at_any_time(facts: Facts, site: Site) -> bool:
    """Say whether this is in a function that was passed on, and whose call was not seen."""
    return site.time > facts.ended and not site.guard.uncalled


def _is_followed_object(value: Value) -> bool:
    if isinstance(value, Member):
        return _is_followed_object(value.owner) and not re.search(r"_(token|id|size|length|path)$", value.path)
    if isinstance(value, Instance):
        return value.base is not None and _is_followed_object(value.base)
    if isinstance(value, Thing):
        return value.call.name.startswith(("transformers.", "trl.", "peft."))
    return isinstance(value, Dataset | Splits | Tokens | Scores | Field)


def _is_plain_store(facts: Facts, store: Store) -> bool:
    owner, name = store.owner, store.name
    if isinstance(owner, Ref):
        return owner.path.startswith(("os.environ", "torch")) or "Attention" in owner.path
    if isinstance(owner, Instance):
        is_settings = not (owner.of and owner.of.library_base)
        return not _is_followed_object(owner) and not (is_settings and _runs_at_any_time(facts, store.site))
    if name is None:
        is_known = isinstance(owner, Map | Seq | Dataset | Splits | Tokens)
        return is_known and not (_runs_at_any_time(facts, store.site) and _is_older(owner, store))
    if isinstance(owner, Member) and owner.resolved() is UNKNOWN:
        name = f"{owner.path}.{name}"
        owner = owner.owner
    pattern = listed.ATTRIBUTES.get(type(owner.resolved() if isinstance(owner, Member) else owner))
    return bool(pattern and re.fullmatch(pattern, name)) and not _runs_at_any_time(facts, store.site)


def _is_older(owner: Value, store: Store) -> bool:
    """Say whether the function got this container from outside."""
    return not any(value is owner for value in store.site.step.scope.names.values())


def _is_plain_call(facts: Facts, call: Call) -> bool:
    changes = bool(listed.CHANGES_ITS_OBJECT.fullmatch(call.last)) and not listed.HARMLESS_CHANGES.fullmatch(call.name)
    receiver = call.receiver
    if call.last.endswith("_hook"):  # it may change what a module gets or gives
        return False
    if receiver is None:
        return _is_plain_function(call, changes=changes)
    if isinstance(receiver, Instance) and receiver.base:
        receiver = receiver.base
    if isinstance(receiver, Dataset | Splits):
        return is_plain_data_call(call) and not (changes and _runs_at_any_time(facts, call.site))
    if isinstance(receiver, Map | Seq | Const):
        return not (changes and _runs_at_any_time(facts, call.site) and isinstance(receiver, Map))
    if type(receiver) is Thing and not _is_followed_object(receiver):
        return _is_plain_use_of(receiver, call, changes=changes)
    if pattern := listed.METHODS.get(type(receiver)):
        options = listed.ENCODING_OPTIONS if isinstance(receiver, Tokenizer) else listed.RUN_OPTIONS
        is_run = bool(re.fullmatch(r"__call__|generate|(batch_)?encode(_plus)?", call.name))
        is_listed = bool(re.fullmatch(pattern, call.name)) and _has_only(
            call, options if is_run else listed.OTHER_OPTIONS
        )
        is_listed &= not (isinstance(receiver, Trainer) and call.name == "train" and call.args)  # it may resume
        return is_listed and not (changes and _runs_at_any_time(facts, call.site))
    return not changes and not (call.name == "__call__" and any(map(_holds_followed_object, call.values)))


def _is_plain_use_of(other: Thing, call: Call, *, changes: bool) -> bool:
    """A layer may work in place, and a wrapper may be given further parts."""
    if other.call.name.startswith("torch.nn."):
        return not changes and (call.name != "__call__" or other.call.last.endswith(("Loss", "DataParallel")))
    only_reads = other.call.name.startswith(("logging.", "evaluate."))
    return only_reads or not any(map(_holds_followed_object, call.values))


def is_plain_data_call(call: Call) -> bool:
    return _has_only(call, listed.DATA_METHODS.get(call.name, listed.OTHER_DATA_OPTIONS))


def _is_plain_function(call: Call, *, changes: bool) -> bool:
    if call.name == "builtins.setattr":
        return call.value("name", 1).as_(str) in ("model_parallel", "is_parallelizable")
    options = next((options for name, options in listed.FUNCTIONS.items() if re.fullmatch(name, call.name)), None)
    if changes and (call.name.partition(".")[0] in LIBRARIES or any(map(_holds_followed_object, call.values))):
        return False
    if options is None:
        if listed.MAY_CHANGE_ANY_VALUE.fullmatch(call.name):
            return all(type(value.resolved()) in (Const, Ref) for value in call.values)
        return not any(map(_holds_followed_object, call.values)) and not any(map(_is_shared, _entries(call)))
    return _has_only(call, options) and not any(map(_is_bound_change, call.values))


def _has_only(call: Call, options: str) -> bool:
    is_closed = call.complete or re.fullmatch(options, "any keyword") is not None
    positions = next((count for name, count in listed.POSITIONS.items() if re.fullmatch(name, call.name)), math.inf)
    return is_closed and len(call.args) <= positions and all(re.fullmatch(options, name) for name in call.kwargs)


def _is_bound_change(value: Value) -> bool:
    return isinstance(value, Member) and bool(listed.CHANGES_ITS_OBJECT.fullmatch(value.path.rpartition(".")[2]))


def _entries(call: Call) -> list[Entry]:
    return [*call.args, *call.kwargs.values()]


def _is_shared(entry: Entry) -> bool:
    """Say whether this is a list or a dict that is not written in the call, so that other code may see it change."""
    is_in_place = entry.site is not None and entry.site.span.code.startswith(("[", "{"))
    return isinstance(entry.value, Seq | Map) and not is_in_place


def _late_changes(facts: Facts, until: int) -> Iterator[Site]:
    """Yield the changes to a list or a dict that a library already has. The rules see only what it holds in the end."""
    given: dict[Value, int] = {}
    for call in facts.calls:
        if call.site.time <= until and call.name.partition(".")[0] in LIBRARIES:
            for value in call.values:
                if type(value) in (Seq, Map):
                    given.setdefault(value, call.site.time)
    changes: list[tuple[Value | None, Site]] = [(store.owner, store.site) for store in facts.stores]
    changes += [(call.receiver, call.site) for call in facts.calls if listed.CHANGES_ITS_OBJECT.fullmatch(call.last)]
    return (site for owner, site in changes if owner and site.time > given.get(owner, math.inf))


def _holds_followed_object(value: Value) -> bool:
    inner = value.items if isinstance(value, Seq) else value.values.values() if isinstance(value, Map) else ()
    return any(_is_followed_object(each) or _is_bound_change(each) for each in (value, *inner))
