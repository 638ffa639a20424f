"""Whether a parser is sure to get an option, and to treat it as its dataclasses say."""

import re
from dataclasses import replace

import libcst as cst

from ftfix.knowledge.api import Call, Case, Entry, FlagEntry, Hit, Node, Parser, Site

# The listed methods of a parser, each with the keywords that leave the other options as they are.
_METHODS = {
    "parse_args_into_dataclasses": r"args|look_for_args_file",
    "parse_args_and_config": r"args",
    "parse_args": r"args",
    "parse_dict": r"args",
    "parse_json_file": r"json_file",
    "parse_yaml_file": r"yaml_file",
    "add_argument": r"type|default|help|choices|required|metavar|action",
}
_ACTIONS = ("store", "store_true", "store_false")
# A field's metadata goes to argparse. Only these two keys leave the other options as they are.
_METADATA = ('"help"', "'help'", '"choices"', "'choices'")
_ONLY_READS_ARGV = re.compile(r"len\(sys\.argv\)|sys\.argv\[-?\d+\]")
_CHOOSES_HOW_TO_PARSE = re.compile(
    r"""(len\(sys\.argv\) *[=>]=? *[12]|sys\.argv\[-?1\]\.endswith\([^a-z]*(\.(json|ya?ml)[^a-z]*)+\)"""
    r"""|__name__ == ["']__main__["']|and|or|[\s()])+"""
)
_MAY_WRITE = re.compile(r"(shutil|subprocess)\..*|(.*\.)?(dump|safe_dump|write\w*|to_json\w*|chdir|system|rename)")


def held_to_plain_parsing(case: Case, hit: Hit, parser: Parser, entry: Entry) -> Hit:
    """Make the hit a warning unless the option reaches the parser in the plain way."""
    call = parser.readers.get(entry)
    if case.match or call is None or hit.only_if:
        return hit
    if not (_is_plain(case, parser) and _gets_it_as_written(case, call, entry)):
        return replace(hit, only_if="the parser gets this option and refuses it")
    # Where the script itself holds the option or names its file, the whole way to the call can be proven.
    if isinstance(entry.place, Site) or any(value.as_(str) for value in call.values):
        return replace(hit, raised_at=call.site)
    return hit if _is_reached(call) else replace(hit, only_if="the run gets to the parser")


def _is_plain(case: Case, parser: Parser) -> bool:
    made = parser.made
    if made is None or made.assignments or any(name not in _METHODS for name, _ in made.reads):
        return False
    return all(map(_is_plain_call, made.calls)) and _has_plain_fields(case)


def _is_plain_call(call: Call) -> bool:
    if not (call.complete and all(re.fullmatch(_METHODS.get(call.name, ""), name) for name in call.kwargs)):
        return False
    if call.name != "add_argument":
        return len(call.args) <= 1
    are_flags = all((each.value.as_(str) or "").startswith("--") for each in call.args)
    return are_flags and call.value("action", None, "store").as_(str) in _ACTIONS


def _has_plain_fields(case: Case) -> bool:
    for unit in case.facts.units:
        for field in Node(unit, unit.tree).calls("field") if "metadata" in unit.code else ():
            if metadata := field.argument("metadata"):
                items = metadata.syntax.elements if isinstance(metadata.syntax, cst.Dict) else [metadata.syntax]
                if any(metadata.part(getattr(each, "key", each)).code not in _METADATA for each in items):
                    return False
    return True


def _gets_it_as_written(case: Case, call: Call, entry: Entry) -> bool:
    if isinstance(entry, FlagEntry):
        codes = (_ONLY_READS_ARGV.sub("", unit.code) for unit in case.facts.units)
        # A list of flags in the code can be changed in too many ways.
        return entry.editor is not None and not any(re.search(r"\bargv\b", code) for code in codes)
    earlier = (each for each in case.facts.calls if each.site.time < call.site.time)
    return isinstance(entry.place, Site) or not any(_MAY_WRITE.fullmatch(each.name) for each in earlier)


def _is_reached(call: Call) -> bool:
    """Say whether only `__main__` and the usual choice between flags and a config stand before the call."""
    if call.site.guard.uncalled or Node.at(call.site).inside(cst.IfExp, cst.BooleanOperation):
        return False
    way = [Node(step.unit, step.statement) for step in call.site.steps]
    returns = [end for node in way for end in node.scope.find(cst.Return) if _comes_first(end, node)]
    return all(map(_is_usual_step, [*way, *(outer for end in returns for outer in end.ancestors())]))


def _comes_first(end: Node, node: Node) -> bool:
    return end.scope.syntax is node.scope.syntax and end.span.end <= node.span.start


def _is_usual_step(node: Node) -> bool:
    if isinstance(node.syntax, cst.If):
        return bool(_CHOOSES_HOW_TO_PARSE.fullmatch(node.part(node.syntax.test).code))
    return not node.is_a(cst.For, cst.While, cst.With, cst.Try, cst.Match)
