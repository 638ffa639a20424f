from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import (
    Arguments,
    Case,
    Certainty,
    Class,
    Const,
    Entry,
    Hit,
    Parser,
    certain_if,
    replace_option,
    set_constant,
)
from ftfix.versions.lookup import Libraries, Name

from ..parsing import held_to_plain_parsing

OLD, NEW = "adamw_hf", "adamw_torch"
ASSUMES = "the AdamW of torch can take its place"


def on_code(case: Case) -> Iterator[Hit]:
    has_own_adamw = Libraries(case.versions).works(Name("import", "transformers", "transformers", "AdamW"))
    if has_own_adamw is not False and not case.match:
        return
    for arguments in case.facts.all(Arguments):
        entry = arguments.call.kwargs.get("optim")
        if entry and entry.value.as_(str) == OLD and not case.is_guarded(arguments.call.site, "ValueError"):
            yield _at_constant(entry)
    for parser in case.facts.parsers:
        given = parser.entries("optim")
        defaults = [entry for entry in parser.defaults if entry.name == "optim"]
        if given and given[-1].value.as_(str) == OLD and parser.owners and (defaults or "optim" not in parser.own):
            hit = Hit(
                given[-1].place,
                [f"`optim` is {OLD}."],
                partial(replace_option, given[-1], "optim", NEW),
                ASSUMES,
                errors=("ValueError",),
                only_if="" if _checks_it(case, parser) else "the library's own arguments get this value",
            )
            yield held_to_plain_parsing(case, hit, parser, given[-1])
        elif not given:
            yield from (_at_constant(entry) for entry in defaults if entry.value.as_(str) == OLD)


def _checks_it(case: Case, parser: Parser) -> bool:
    """Say whether the value goes straight to the `__post_init__` of TrainingArguments, which refuses it."""
    libraries = Libraries(case.versions)
    is_taken = any(libraries.works(Name("keyword", *owner, "optim")) for owner in parser.owners)
    has_own_check = any(each.library_base and each.find("__post_init__") for each in case.facts.all(Class))
    return is_taken and parser.complete and not has_own_check


def _at_constant(entry: Entry) -> Hit:
    """Report it where the value is written, which may be an option's default."""
    const = entry.value.resolved()
    assert isinstance(const, Const)
    certainty = certain_if(not const.assumed or const.in_force, otherwise=Certainty.PROBABLE)
    fix = partial(set_constant, entry, NEW)
    is_written_here = entry.site is not None and entry.site.span.code.strip("\"'") == OLD
    return Hit(
        const.place or entry.place,
        [f"`optim` is {OLD}."],
        fix,
        ASSUMES,
        certainty=certainty,
        errors=("ValueError",),
        only_if="" if is_written_here else "this value reaches the training arguments",
    )
