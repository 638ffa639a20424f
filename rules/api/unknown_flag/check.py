import re
from collections.abc import Iterator
from dataclasses import replace

from ftfix.knowledge.api import Case, Entry, FlagEntry, Hit, Parser
from ftfix.versions.lookup import Libraries, Name

from ..faults import Fault, explain, fault_in
from ..fixes.options import option_repair
from ..hits import fault_hit
from ..parsing import held_to_plain_parsing

# What a dataclass that could not be followed is likely to be built on.
_USUAL_OWNERS = [("transformers", "TrainingArguments"), ("trl", "ModelConfig"), ("trl", "SFTConfig")]


def on_code(case: Case) -> Iterator[Hit]:
    libraries = Libraries(case.versions)
    unfollowed = _unfollowed(case)
    for parser in [*case.facts.parsers, *filter(None, [unfollowed])]:
        for entry in {entry.name: entry for entry in parser.given}.values():
            fault = _fault(case, libraries, parser, entry)
            if fault and entry.place:
                hit = fault_hit(fault, entry.place, option_repair(case, parser, fault), "ValueError")
                if parser is unfollowed:
                    hit = replace(hit, assumes=hit.assumes or "the parser gets the option from this place")
                hit = _weighed(replace(hit, errors=(), at_once=True), parser, entry)
                yield held_to_plain_parsing(case, hit, parser, entry)


def _unfollowed(case: Case) -> Parser | None:
    """A parser with the options that an error may be about, and that reading did not follow to the script's own."""
    if case.match is None or "HfArgumentParser" not in case.match.error.message:
        return None
    parsers, is_about_keys = case.facts.parsers, "keys" in case.match.error.message
    followed = {entry.name for parser in parsers for entry in parser.given}
    alike = (each for each in case.facts.offered() if isinstance(each, FlagEntry) != is_about_keys)
    owners = [owner for parser in parsers for owner in parser.owners]
    own = {name for parser in parsers for name in parser.own}
    return Parser(owners, own, complete=False, given=[each for each in alike if each.name not in followed])


def _fault(case: Case, libraries: Libraries, parser: Parser, entry: Entry) -> Fault | None:
    """An error that names the option is proof. Without one, none of the parser's classes may take it."""
    names = [Name("keyword", package, owner, entry.name) for package, owner in parser.owners]
    if case.match:
        refused = re.findall(r"\w[\w-]*", case.match.error.message)
        if entry.name not in (word.replace("-", "_") for word in refused):
            return None
        hidden = [] if parser.complete else [Name("keyword", *owner, entry.name) for owner in _USUAL_OWNERS]
        faults = [explain(libraries, name) for name in names + hidden]
    elif not parser.complete or _is_accepted(libraries, parser, entry):
        return None
    else:
        faults = [fault for name in names if (fault := fault_in(libraries, name))]
        if len(faults) < len(names):
            return None
    # A key of one trainer's config is no key of another's, and may be the script's own in a third.
    known = [replace(each, successor="", moved_to="") if each.moved_to else each for each in faults]
    known.sort(key=lambda fault: (not fault.migration, not fault.absence.release, not fault.successor))
    return next((fault for fault in known if fault.absence.release or fault.successor), None)


def _is_accepted(libraries: Libraries, parser: Parser, entry: Entry) -> bool:
    accepted = parser.own.union(*(libraries.siblings(Name("keyword", *owner, "")) for owner in parser.owners))
    if not isinstance(entry, FlagEntry):
        return entry.name in parser.own
    # argparse takes the start of a name for the whole, and `--no_x` for a switch that is on by default.
    is_start = any(name.startswith(entry.name) and name != entry.name for name in accepted)
    is_negation = any(f"no_{name}".startswith(entry.name) for name in accepted)
    return is_start or is_negation or entry.name in parser.own


def _weighed(hit: Hit, parser: Parser, entry: Entry) -> Hit:
    if entry in parser.ignored:
        evidence = [*hit.evidence, "The script's parser ignores keys that it does not know, so this one has no effect."]
        return replace(hit, evidence=evidence, raises=False, assumes=hit.assumes or "the key should have an effect")
    if parser.guessed:
        evidence = [
            *hit.evidence,
            "The keys are those of a trl recipe. To be certain, also name the script that reads it.",
        ]
        assumes = hit.assumes or f"the script that reads this file has no `{entry.name}` of its own"
        return replace(hit, evidence=evidence, raises=False, assumes=assumes)
    # argparse takes an unknown word with a space in it for a value.
    if isinstance(entry, FlagEntry) and (entry.editor is None or " " in entry.editor.flag.words[0].text):
        return replace(hit, only_if="the parser reads this as a flag")
    return hit
