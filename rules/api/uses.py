"""The imports, keywords and attributes in a script that its versions lack."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import libcst as cst
from libcst.helpers import get_full_name_for_node

from ftfix.knowledge.api import (
    UNKNOWN,
    Arguments,
    Call,
    Case,
    Class,
    Entry,
    Function,
    Import,
    Instance,
    Model,
    Node,
    Parsed,
    Site,
    Thing,
    Tokenizer,
    Trainer,
    Value,
    imports_of,
)
from ftfix.versions.history import PACKAGES
from ftfix.versions.lookup import Libraries, Name

from .faults import Fault, explain, fault_in, home_of

# These tokenizers keep methods that the others lost.
_OWN_METHODS = re.compile(r"(?i)layout|markup|tapas|udop|mistralcommon|roc.?bert|pop2piano")
_PREPARES_BATCHES = re.compile(r"(?i)nllb|seamless")  # with `prepare_seq2seq_batch`
_ONLY_READS = re.compile(r"(transformers|trl)\.\w*Trainer|trl\.get_\w+|builtins\.print|(.*\.)?(info|debug)")
_OLD_INPUTS = {"masked_lm_labels", "lm_labels", "past", "decoder_cached_states", "decoder_past_key_value_states"}
_TOKENIZERS_ALONE = {"encode_plus", "batch_encode_plus", "as_target_tokenizer", "pad_to_max_length"}


@dataclass(frozen=True)
class KeywordUse:
    fault: Fault
    call: Call
    entry: Entry


@dataclass(frozen=True)
class ImportUse:
    fault: Fault
    site: Site
    imported: Import | None  # None where the name is written as an attribute of its module
    error: str = "AttributeError"
    is_star: bool = False  # then the site is the module's name in `from module import *`


@dataclass(frozen=True)
class AttributeUse:
    fault: Fault
    site: Site
    call: Call | None = None
    is_assignment: bool = False  # which raises nothing
    may_be_set: bool = False  # by code that was not followed
    is_parsed: bool = False  # so the attribute was a flag too


@dataclass(frozen=True)
class FailedRead:
    """An attribute that an error names, of an object that reading the script could not follow."""

    fault: Fault
    nodes: list[Node]  # the one that failed, and then those of its file or class that are written alike


def keyword_uses(case: Case) -> Iterator[KeywordUse]:
    libraries = Libraries(case.versions)
    for call in case.facts.calls:
        callee = _callee(case, call) if call.kwargs and not case.is_guarded(call.site, "TypeError") else None
        if callee is None:
            continue
        for keyword, entry in call.kwargs.items():
            # Unsloth patches trl's classes to take the old keywords. An error shows that it was not imported.
            is_refused = case.match is not None and case.match.subject == keyword
            if callee[0] == "trl" and "unsloth" in case.facts.packages and not is_refused:
                continue
            fault = _fault(case, libraries, Name("keyword", *callee, keyword))
            if fault and not (entry.site and entry.site.guard.tested and not call.site.guard.tested):
                yield KeywordUse(fault, call, entry)


def hidden_keywords(case: Case) -> Iterator[tuple[Fault, Call]]:
    """The keyword that an error names, where it reaches a failing call through a `**` that was not followed."""
    name = case.match.subject if case.match else ""
    for call in {each.site.node: each for each in case.failing_calls()}.values() if name else ():
        callee = None if call.complete or name in call.kwargs else _callee(case, call)
        if callee and (fault := _fault(case, Libraries(case.versions), Name("keyword", *callee, name))):
            yield fault, call


def import_uses(case: Case) -> Iterator[ImportUse]:
    libraries, reported = Libraries(case.versions), set[str]()
    for imported in imports_of(case.facts):
        fault = _path_fault(case, libraries, imported.path, imported.site)
        reported.add(imported.path)
        if fault and not case.is_guarded(imported.site, error := _import_error(imported, fault)):
            yield ImportUse(fault, imported.site, imported, error)
    for statement in {site.node: site for site in case.facts.imports}.values():
        node = statement.node
        if isinstance(node, cst.ImportFrom) and isinstance(node.names, cst.ImportStar) and node.module:
            path = "" if node.relative else get_full_name_for_node(node.module) or ""
            fault = _path_fault(case, libraries, path, statement)
            is_whole = fault is not None and path == f"{fault.name.owner}.{fault.name.name}"
            if fault and is_whole and not case.is_guarded(statement, "ModuleNotFoundError"):
                yield ImportUse(fault, statement.part(node.module), None, "ModuleNotFoundError", is_star=True)
    for ref, site in case.facts.references:
        parent = ref.path.rpartition(".")[0]
        if ref.path in reported or _path_fault(case, libraries, parent, site):
            continue
        fault = _path_fault(case, libraries, ref.path, site)
        if fault and not case.is_guarded(site, "AttributeError"):
            yield ImportUse(fault, site, None)


def lost_imports(case: Case) -> list[Import]:
    """List the imports that were removed and have no successor."""
    lost = (use for use in import_uses(case) if use.fault.absence.state == "removed" and not use.fault.successor)
    return [use.imported for use in lost if use.imported]


def attribute_uses(case: Case) -> Iterator[AttributeUse]:
    libraries = Libraries(case.versions)
    things: list[Thing] = [*case.facts.all(Arguments), *case.facts.all(Parsed), *case.facts.trainers]
    for thing in things:
        package, _, owner = thing.call.name.partition(".")
        is_parsed = isinstance(thing, Parsed)
        assigned = [(entry.name, entry.key) for entry in thing.assignments if isinstance(entry.key, Site)]
        # A script may well keep its own values on these objects.
        own = {name for name, _ in assigned if isinstance(thing, Trainer) or not _is_renamed(libraries, thing, name)}
        own |= {name for name, _ in assigned} & {name for name, _ in thing.reads}
        if any(instance.base is thing for instance in case.facts.all(Instance)):  # a subclass may read any of them
            own = {name for name, _ in assigned}
        for attribute, site in [*thing.reads, *assigned]:
            given = attribute in own or attribute in thing.call.kwargs.keys() - {"tokenizer"}
            if given or case.is_guarded(site, "AttributeError"):
                continue
            name = Name("attribute", package, owner, attribute)
            fault = _fault(case, libraries, name) if libraries.ever_had(name) else None
            if not (fault and (fault.migration or libraries.ever_had(replace(name, kind="keyword")))):
                continue
            is_assignment = (attribute, site) in assigned
            if not (isinstance(thing, Parsed) and _may_be_own(case, thing, attribute, is_assignment=is_assignment)):
                yield AttributeUse(fault, site, None, is_assignment, _may_be_set(case, thing, site), is_parsed)
    for call in case.facts.calls:
        if _is_tokenizers(case, call) and not case.is_guarded(call.site, "AttributeError"):
            name = Name("attribute", "transformers", "PreTrainedTokenizerBase", call.last)
            fault = _fault(case, libraries, name) if libraries.ever_had(name) else None
            if fault and fault.migration:
                yield AttributeUse(fault, call.site, call)


def _may_be_own(case: Case, parsed: Parsed, attribute: str, *, is_assignment: bool) -> bool:
    """Whether the script may keep a value of its own under this name, by a way that was not followed."""
    if case.match and case.match.subject == attribute and not is_assignment:
        return False
    facts, (package, _, owner) = case.facts, parsed.call.name.partition(".")
    if is_assignment:  # its trainer or its callbacks may read it
        return any(re.search(rf"\.{attribute}\b(?! *=[^=])", unit.code) for unit in facts.units)
    classes = "|".join(each for _, each in Libraries(case.versions).lineage(package, owner))
    is_patched = any(re.fullmatch(rf"\w+\.({classes})\.({attribute}|\*|__\w+)", each) for each in facts.patches.names)
    if is_patched or is_shadowed(package, parsed.call.site):
        return True
    is_stored = any(each.name == attribute and not isinstance(each.owner, Thing) for each in facts.stores)
    return parsed.rewritten or is_stored or any(each.name == attribute for each in parsed.assignments)


def _may_be_set(case: Case, thing: Thing, site: Site) -> bool:
    if not isinstance(thing, Parsed) or site.loops or site.time > thing.held_until:
        return is_given_away(case, thing)
    return _may_be_changed_by([call for call in _takers(case, thing) if call.site.time < site.time])


def is_given_away(case: Case, thing: Thing) -> bool:
    return thing.escaped or _may_be_changed_by(_takers(case, thing))


def _takers(case: Case, thing: Thing) -> list[Call]:
    def is_it(value: Value) -> bool:
        return value is thing or (isinstance(thing, Parsed) and isinstance(value, Instance) and value.base is thing)

    return [call for call in case.facts.calls if any(map(is_it, call.values))]


def _may_be_changed_by(takers: list[Call]) -> bool:
    # A trainer hands it on to the script's own hooks.
    if any(not call.value("callbacks").is_none or getattr(call.result, "subclass", None) for call in takers):
        return True
    return not all(_ONLY_READS.fullmatch(call.name) for call in takers)


def failed_read(case: Case) -> FailedRead | None:
    match = case.match
    if match is None or "instance" not in match.groups or not match.chain.user_frames:
        return None
    fault, frame = _attribute_fault(case, match.groups["instance"], match.subject), match.chain.user_frames[-1]
    if fault is None:
        return None
    for unit in case.facts.units:
        whole = Node(unit, unit.tree)
        failed = [node for node in _reads(whole, match.subject) if node.span.shows(frame.line, frame.code)]
        if len({node.code for node in failed}) == 1:
            scope = (failed[0].inside(cst.ClassDef) if failed[0].code.startswith("self.") else None) or whole
            alike = [node for node in _reads(scope, match.subject) if node.code == failed[0].code]
            return FailedRead(fault, list(dict.fromkeys([failed[0], *alike])))
    return None


def _reads(scope: Node, attribute: str) -> list[Node]:
    if attribute not in scope.unit.text:
        return []
    return [node for node in scope.find(cst.Attribute) if node.code.endswith(f".{attribute}")]


def _attribute_fault(case: Case, owner: str, attribute: str) -> Fault | None:
    """The script's own subclass of a trainer or of the arguments lacks what its base does."""
    libraries = Libraries(case.versions)
    if package := libraries.package_of(owner):
        classes = [(package, owner)]
    else:
        used = {"Trainer": case.facts.trainers, "TrainingArguments": case.facts.parsers}
        bases = (each.library_base for each in case.facts.all(Class) if each.name == owner)
        lineage = (owner, *(base.name for base in bases if base))
        kinds = (base for base, made in used.items() if made and any(name.endswith(base) for name in lineage))
        classes = [("transformers", base) for base in kinds]
        # Reading finds no trainer where the script chooses its class as it runs.
        bases = (each.library_base for each in case.facts.all(Class) if each.name == owner)
        classes += [("transformers", "Trainer") for base in bases if base and base.name == "transformers.Trainer"]
    names = (Name("attribute", *each, attribute) for each in classes)
    return next(filter(None, (_fault(case, libraries, name) for name in names if libraries.ever_had(name))), None)


def _import_error(imported: Import, fault: Fault) -> str:
    """Return the class that the import raises: a missing module has one of its own."""
    from_import = imported.statement.span.code.startswith("from")
    lacks_name = from_import and imported.path.endswith(f".{fault.name.name}")
    return "ImportError" if lacks_name else "ModuleNotFoundError"


def _is_renamed(libraries: Libraries, thing: Thing, attribute: str) -> bool:
    package, _, owner = thing.call.name.partition(".")
    fault = explain(libraries, Name("attribute", package, owner, attribute))
    return bool(fault.migration and fault.migration.new)


def _fault(case: Case, libraries: Libraries, name: Name) -> Fault | None:
    """The error, where there is one, is trusted over the versions."""
    if case.match and case.match.subject == name.name and libraries.ever_had(name):
        fault = explain(libraries, name)
        return fault if fault.absence.release else None
    return fault_in(libraries, name)


def _callee(case: Case, call: Call) -> tuple[str, str] | None:
    """The package and the owner of a call's keywords, as the history and the migrations name them."""
    receiver = call.receiver
    if isinstance(call.result, Model) and call.result.call is call:
        return "transformers", "from_pretrained"
    if call.result is UNKNOWN and case.match and Node.at(call.site).name == "from_pretrained":
        # The script chooses or defines the class, so only an error shows that it is a model.
        return ("transformers", "from_pretrained") if call in case.failing_calls() else None
    if call.result is UNKNOWN and (chosen := _class_in_error(case, call)):
        return chosen
    if isinstance(receiver, Model) and call.name in ("__call__", "forward") and receiver.stock:
        return "transformers", "forward"
    if _gives_old_inputs(case, call):
        return "transformers", "forward"
    if call.last in ("__call__", "encode", "encode_plus", "batch_encode_plus") and _is_tokenizers(case, call):
        return "transformers", "tokenizer"
    if (isinstance(receiver, Trainer) and receiver.plain and call.name == "train") or _train_in_error(case, call):
        return "transformers", "Trainer.train"
    package, _, owner = call.name.partition(".")
    if receiver is not None or package not in PACKAGES or is_shadowed(package, call.site):
        return None
    # Only those that take no keywords of a same-named class in another module.
    has_namesake = package == "trl" and ("Collator" in owner or _shares_its_name(case, call))
    return (package, owner) if owner.isidentifier() and not (has_namesake or _is_stand_in(case, call)) else None


def _shares_its_name(case: Case, call: Call) -> bool:
    """Whether this class is from one of trl's side modules, and trl itself has one of that name."""
    paths = (ref.path for ref, _ in case.facts.references if ref.name == call.name)
    is_aside = any(path.startswith(("trl.experimental.", "trl.scripts.")) for path in paths)
    return is_aside and bool(Libraries(case.versions).works(Name("import", "trl", "trl", call.last)))


def _is_stand_in(case: Case, call: Call) -> bool:
    """Whether this is private, or one of the stand-ins for a missing package, which take any keyword."""
    paths = (ref.path for ref, _ in case.facts.references if ref.name == call.name)
    return call.last.startswith("_") or any(".dummy_" in path for path in paths)


def _gives_old_inputs(case: Case, call: Call) -> bool:
    """Whether an unknown object is called with a keyword of the old models, which none of the project's own takes."""
    old = _OLD_INPUTS & call.kwargs.keys()
    if not old or call.result is not UNKNOWN or "transformers" not in case.facts.packages:
        return False
    node = Node.at(call.site)
    own = (Node.at(each.site) for each in case.facts.all(Function))
    callable_here = (each for each in own if each.name in ("forward", node.name) and not each.holds(node))
    return node.name != "self" and not any(old & {*each.parameters} for each in callable_here)


def _train_in_error(case: Case, call: Call) -> bool:
    """Whether the error shows that this is Trainer's own `train`, on an object whose class reading did not find."""
    match = case.match
    if match is None or match.subject not in call.kwargs or not match.chain.user_frames:
        return False
    frame, refused_by = match.chain.user_frames[-1], (match.groups.get("owner"), match.groups.get("function"))
    is_train = refused_by == ("Trainer", "train") and Node.at(call.site).name == "train"
    return is_train and call.site.span.shows(frame.line, frame.code)


def _class_in_error(case: Case, call: Call) -> tuple[str, str] | None:
    """The class that refused a keyword, where the script chooses it as it runs: `trainer_class(tokenizer=...)`."""
    match = case.match
    if match is None or match.subject not in call.kwargs or match.groups.get("function", "").strip("_") != "init":
        return None
    owner, frames = match.groups.get("owner", ""), match.chain.user_frames
    package = Libraries(case.versions).package_of(owner)
    if not (package and frames and call.site.span.shows(frames[-1].line, frames[-1].code)):
        return None
    # Another choice may be a class of the script's own, which still takes the old name.
    for own in case.facts.all(Class):
        init = own.find("__init__")
        is_heir = own.name == owner or (own.library_base is not None and own.library_base.name.endswith(owner))
        if is_heir and isinstance(init, Function) and match.subject in Node(init.site.unit, init.node).parameters:
            return None
    return package, owner


def _is_tokenizers(case: Case, call: Call) -> bool:
    """Whether a method is called on an ordinary tokenizer, which an unknown object is if all in the script are."""
    if isinstance(call.receiver, Tokenizer):
        tokenizers = [call.receiver] if call.name == call.last else []
    elif call.receiver and not isinstance(call.receiver, Thing) and _TOKENIZERS_ALONE & {call.last, *call.kwargs}:
        tokenizers = case.facts.all(Tokenizer)
        if not tokenizers and "transformers" in case.facts.packages:  # the script picks its class from a table
            is_special = any(_OWN_METHODS.search(unit.code) for unit in case.facts.units)
            return not is_special and not case.facts.mentions(
                "def encode_plus", "def batch_encode_plus", "def as_target"
            )
    else:
        return False
    names = " ".join(f"{each.class_name} {each.name}" for each in tokenizers)
    prepares = call.last == "prepare_seq2seq_batch" and _PREPARES_BATCHES.search(names)
    return bool(tokenizers) and not (prepares or _OWN_METHODS.search(names))


def _path_fault(case: Case, libraries: Libraries, path: str, site: Site) -> Fault | None:
    """The first step of a dotted path that is missing."""
    package, *steps = path.split(".")
    if package not in PACKAGES:
        return None
    for count, step in enumerate(steps):
        if case.facts.patches.covers(".".join([package, *steps[: count + 1]])):
            return None
        name = Name("import", package, ".".join([package, *steps[:count]]), step)
        fault = _fault(case, libraries, name)
        if fault is None:
            is_a_module = f"{name.owner}.{step}" in libraries.names(package, "modules")
            if not is_a_module and count < len(steps) - 2:  # the history does not know what lies deep inside it
                return None
            continue
        if is_shadowed(package, site) or (fault.absence.state == "unknown" and not fault.successor):
            return None
        if count == len(steps) - 1 or fault.absence.state == "too new":
            return fault
        return replace(fault, successor=_new_path(libraries, fault, steps[count + 1 :]))
    return None


def _new_path(libraries: Libraries, fault: Fault, inside: list[str]) -> str:
    """Find where a name is now, if its module is what went."""
    row = fault.migration
    if row and row.by_hand:
        return ""
    if home := home_of(libraries, fault.name.package, inside[-1]):
        return f"{home}.{inside[-1]}"
    return ".".join([row.new, *inside]) if row and row.new else ""


def is_shadowed(package: str, site: Site) -> bool:
    """Many projects have a `datasets` of their own."""
    folder, files = site.unit.path.parent, (f"{package}.py", f"{package}/__init__.py")
    return any(os.path.isfile(base / file) for base in (folder, folder / "..") for file in files)
