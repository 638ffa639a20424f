"""An option that was the weight of a second loss, which trl now takes in a list of losses."""

from ftfix.knowledge.api import (
    CannotEdit,
    Edit,
    Entry,
    Parser,
    code_of,
    insert_option,
    replace_option,
)

from ..migrations import Migration
from ..uses import KeywordUse
from .repair import exchange, is_constant, or_default, source_of

_DEFAULT_LOSS = "sigmoid"


def assumption(row: Migration) -> str:
    return f"trl's `{row.weighs_loss}` loss may stand for the term that `{row.old}` added"


def as_keywords(use: KeywordUse, row: Migration) -> list[Edit]:
    call, first = use.call, use.call.kwargs.get("loss_type")
    if not call.complete or "loss_weights" in call.kwargs or (first and not is_constant(first.value, _name(first))):
        raise CannotEdit
    losses = source_of([_name(first), row.weighs_loss], call.site)
    weights = f"[1.0, {or_default(code_of(use.entry), use.entry, 0.0)}]"
    old = [each for each in call.kwargs.values() if each in (first, use.entry)]
    return exchange(call, old, {"loss_type": losses, "loss_weights": weights})


def as_options(parser: Parser, row: Migration) -> list[Edit]:
    (entry, *others), firsts = parser.entries(row.old), parser.entries("loss_type")
    weight = entry.value.as_(float) or entry.value.as_(int)
    if weight is None or others or firsts[1:] or parser.entries("loss_weights") or "loss_type" in parser.own:
        raise CannotEdit
    losses = [_name(next(iter(firsts), None)), row.weighs_loss]
    named = replace_option(firsts[0], "loss_type", losses) if firsts else insert_option(entry, "loss_type", losses)
    return named + replace_option(entry, "loss_weights", [1.0, weight])


def _name(loss_type: Entry | None) -> str:
    name = loss_type.value.as_(str) if loss_type else _DEFAULT_LOSS
    if name is None:
        raise CannotEdit
    return name
