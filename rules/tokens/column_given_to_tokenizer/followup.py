import re
from collections.abc import Iterator

import libcst as cst

from ftfix.knowledge.api import Certainty, ErrorCase, Hit, Node, failing_lines, origins

_AN_ARRAY = re.compile(r"\.(values|to_numpy\(\))$|^\w+\.(as)?array\(")
_A_COLUMN = re.compile(r"""[\w\])](\.\w+|\[["'][^\]]+\])$""")
_OPTIONS = ("padding", "truncation", "max_length", "return_tensors", "add_special_tokens")


def on_error(case: ErrorCase) -> Iterator[Hit]:
    """`batch_encode_plus` took any column. Reading may not show that a value is one."""
    lines = failing_lines(case)
    known = {encoding.call.site.node for encoding in case.facts.encodings}
    for call in (call for line in lines[:1] for call in line.find(cst.Call)):
        if call.syntax not in known and not any(map(call.argument, _OPTIONS)):
            continue
        texts = (call.argument("text", 0), call.argument("text_pair", 1))
        columns = [text for text in texts if text and _may_be_a_column(case, text, lines[1:])]
        if columns:
            edits = [each.span.replaced(f"list({each.code})") for each in columns]
            evidence = [f"`{columns[0].code}` may be a dataset's column, which is no list."]
            yield Hit(columns[0].span, evidence, edits.copy, "this is a column of texts", certainty=Certainty.SUSPECTED)


def _may_be_a_column(case: ErrorCase, text: Node, callers: list[Node]) -> bool:
    caller = next((call for line in callers[:1] for call in line.calls(text.scope.name)), None)
    values = [each.definition() for each in origins(text, caller)] if text.is_a(cst.Name) else [text]
    if any(_AN_ARRAY.search(each.code) for each in values):
        return True
    # A function that is called for each row reads one value with the same syntax.
    by_row = re.compile(r"__getitem__|_map_single|\bapply|comp>")
    is_whole = not any(by_row.search(frame.function) for frame in case.match.chain.frames) and not text.inside(cst.For)
    return is_whole and "pandas" in case.facts.packages and any(_A_COLUMN.search(each.code) for each in values)
