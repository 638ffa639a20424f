"""Replacing attributes and methods."""

import re
from functools import partial

import libcst as cst

from ftfix.knowledge.api import Call, CannotEdit, Case, Edit, Node, is_text, literal, rename

from ..faults import Fault
from ..migrations import old_fields
from ..uses import AttributeUse, FailedRead
from .definitions import ASSUMES
from .fields import declare_again, old_default
from .repair import Repair, name_arguments, source_of
from .token_lists import encode_tokens, reads_tokens

# What followed the texts by position. The tokenizer itself takes `text_target` there.
_OPTIONS = ["add_special_tokens", "padding", "truncation", "max_length", "stride"]
_RATIO_ALONE = "the script sets no warm-up in steps as well"


def attribute_repair(case: Case, use: AttributeUse) -> Repair:
    row, new = use.fault.migration, use.fault.successor
    if use.call and new == "__call__":
        return _encoding_repair(case, use.call)
    if use.call and new == "text_target":
        return Repair(partial(_pass_as_targets, case, use.call))
    if new and not use.call and (row is None or row.only_renames):
        assumes = _RATIO_ALONE if use.fault.name.name.endswith("_ratio") else ""
        return Repair(lambda: [use.site.span.replaced(new)], assumes)
    if use.is_assignment:
        return Repair()
    read = Node.at(use.site).parent
    if use.is_parsed and (declared := _declared_again(case, use.fault)):
        return declared
    return _field_repair(use.fault, [read]) if read.is_a(cst.Attribute) and not use.call else Repair()


def read_repair(case: Case, read: FailedRead) -> Repair:
    row, name = read.fault.migration, read.fault.name.name
    if row and row.only_renames and row.owner != "PreTrainedTokenizerBase":
        renames = [node.span.replaced(node.code.removesuffix(name) + row.new) for node in read.nodes]
        return Repair(lambda: renames, _RATIO_ALONE if name.endswith("_ratio") else "")
    return _declared_again(case, read.fault) or _field_repair(read.fault, read.nodes)


def _declared_again(case: Case, fault: Fault) -> Repair | None:
    """Give the field back to the parser's class. That keeps its flag, which a default at the read would lose."""
    try:
        edits = declare_again(case, fault.name.name)
    except CannotEdit:
        return None
    return Repair(lambda: edits, fault.migration.loses if fault.migration else "")


def _field_repair(fault: Fault, reads: list[Node]) -> Repair:
    """For a field of the training arguments that did not just get a new name."""
    row, name = fault.migration, fault.name.name
    if row and row.default is not None:
        return Repair(lambda: [node.span.replaced(repr(row.default)) for node in reads], row.loses)
    if name in old_fields():
        assumes = f"the script can work with the old default of `{name}`"
        return Repair(lambda: [node.span.replaced(_with_default(node)) for node in reads], assumes)
    if row is None or row.becomes is None:
        return Repair()
    tests = (
        (node, f"{node.code.removesuffix(name)}{row.new} == {source_of(row.becomes, node.span)}") for node in reads
    )
    edits = [node.span.replaced(test if node.parent.is_a(cst.If, cst.Arg) else f"({test})") for node, test in tests]
    return Repair(lambda: edits, f"`{row.new}` tells what `{name}` did")


def _with_default(read: Node) -> str:
    assert read.owner
    return f"getattr({read.owner.code}, {literal(read.name, read.span)}, {old_default(read.name)})"


def _encoding_repair(case: Case, call: Call) -> Repair:
    """`encode_plus` read a list or a tuple as one sequence, where the tokenizer itself reads a batch."""
    edits, text = partial(_call_directly, call), call.value("text", 0).resolved()
    if call.last == "encode_plus" and reads_tokens(call):
        return Repair(partial(encode_tokens, case, call), ASSUMES)
    if not call.complete:
        return Repair(edits, "the options are given by name, and one text is a string")
    if "return_overflowing_tokens" in call.kwargs:
        return Repair(edits, "the script takes a row for each window, as the fast tokenizers gave")
    if call.last == "batch_encode_plus" or is_text(text) or call.value("is_split_into_words").truth:
        return Repair(edits)
    return Repair(edits, "the text is one string, and not a list of tokens or a pair")


def _receiver_of(call: Call) -> cst.BaseExpression:
    node = call.site.node
    if not isinstance(node, cst.Call) or not isinstance(node.func, cst.Attribute) or node.func.attr.value != call.last:
        raise CannotEdit
    return node.func.value


def _call_directly(call: Call) -> list[Edit]:
    receiver = call.site.part(_receiver_of(call)).span
    end = receiver.text.index(call.last, receiver.end) + len(call.last)
    batch = call.kwargs.get("batch_text_or_text_pairs")
    edits = [receiver.between(receiver.end, end).replaced(""), *(rename(batch, "text") if batch else [])]
    texts = 1 if call.last == "batch_encode_plus" else 2
    return edits + name_arguments(call.args[texts:], _OPTIONS)


def _pass_as_targets(case: Case, call: Call) -> list[Edit]:
    """Unwrap the `with` block, and have each call of the tokenizer in it say that it encodes targets."""
    block, tokenizer = call.site.step, call.site.part(_receiver_of(call)).span.code
    statement = block.statement
    if not isinstance(statement, cst.With) or len(statement.items) > 1:
        raise CannotEdit
    inside = {each.site.node: each for each in case.facts.calls if block in each.site.steps and each is not call}
    encodings = [each for each in inside.values() if each.site.span.code.startswith(f"{tokenizer}(")]
    whole = block.span
    header, _, body = whole.code.partition("\n")
    uses = len(re.findall(rf"(?<![\w.]){re.escape(tokenizer)}\b(?!\.\w+_token)", body))
    if not header.rstrip().endswith(":") or len(encodings) != uses or re.search("'''|\"\"\"", body):
        raise CannotEdit
    if any(len(each.args) != 1 or each.args[0].site is None for each in encodings):
        raise CannotEdit
    offset = whole.start + len(header) + 1
    for start in sorted((each.args[0].site.span.start for each in encodings if each.args[0].site), reverse=True):
        body = f"{body[: start - offset]}text_target={body[start - offset :]}"
    inner = call.site.part(statement.body.body[0]).span.indent
    return [whole.replaced(re.sub(rf"(?m)^{inner}", whole.indent, body).lstrip().replace("\r\n", "\n"))]
