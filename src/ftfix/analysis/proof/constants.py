"""Whether the constants that the libraries get are written in the script, and not worked out by the interpreter."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.proof.program import Program, binds, name_of
from ftfix.analysis.proof.script import Script
from ftfix.analysis.values import Const, Map, Seq, Thing

# No f-string is among them: the interpreter leaves its escapes as they are written.
_JOINS_ITS_PARTS = ast.List | ast.Tuple | ast.Dict | ast.UnaryOp | ast.BinOp


def worked_out(script: Script, until: int) -> Iterator[ast.AST]:
    """Yield the arguments up to this time whose known value comes from a loop, a choice, a call or the like."""
    for call in script.facts.calls:
        if call.site.time > until or not (isinstance(call.receiver, Thing) or call.name.split(".")[0] in LIBRARIES):
            continue
        for entry in (*call.args, *call.kwargs.values()):
            is_known = type(entry.value) in (Const, Seq, Map)
            if is_known and entry.site and (node := script.node(entry.site)) and not _is_written(script.program, node):
                yield node


def changes_in_place(program: Program) -> Iterator[ast.AugAssign]:
    """Yield each `x += y` and the like, unless `x` starts as a constant. Any other value may be shared."""
    for change in program.all(ast.AugAssign):
        names = program.mentions(change.target) if isinstance(change.target, ast.Name) else [change.target]
        starts = [program.parent(each) for each in names if binds(each)]
        values = [getattr(each, "value", None) for each in starts if not isinstance(each, ast.AugAssign)]
        if not (values and all(isinstance(each, ast.Constant | ast.JoinedStr) for each in values)):
            yield change


def _is_written(program: Program, node: ast.AST, depth: int = 0) -> bool:
    if isinstance(node, ast.Name):
        writers = [each for each in program.mentions(node) if binds(each)]
        if len(writers) != 1 or depth > 5:
            return False
        statement = program.parent(writers[0])
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
            return isinstance(writers[0], ast.arg)
        return _is_written(program, statement.value, depth + 1)
    if isinstance(node, ast.Subscript):
        items = map(program.parent, program.mentions(node.value))
        is_changed = any(isinstance(each, ast.Subscript) and binds(each) for each in items)
        return isinstance(node.slice, ast.Constant) and not is_changed and _is_written(program, node.value, depth)
    if isinstance(node, ast.Call):
        return bool(program.paths(node.func)) or (node.func in program.builtin("dict") and not node.args)
    if isinstance(node, _JOINS_ITS_PARTS):
        parts = (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
        return all(_is_written(program, each, depth) for each in parts)
    if isinstance(node, ast.Attribute):
        return not any(map(_converts_its_default, program.all(ast.Call)))
    return isinstance(node, ast.Constant)


def _converts_its_default(call: ast.Call) -> bool:
    """argparse gives a default that is a text to the option's `type`."""
    given = {each.arg: each.value for each in call.keywords}
    is_usual = "type" not in given or name_of(given["type"]) in ("str", "int", "float", "Path")
    return name_of(call.func) == "add_argument" and "default" in given and not is_usual
